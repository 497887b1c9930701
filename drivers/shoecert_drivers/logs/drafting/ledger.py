"""Drafts the mapping of a wallet's transactions."""

from ..mapping.model import CREDIT, DEBIT, ID, NET, REFUND
from ..rows import bare
from .columns import distinct, filled
from .contents import amounts_in
from .placing import Placing
from .vocabulary import LOOSE, NAMES, TRANSACTIONS, meaning_of

OWN_TYPES = (DEBIT, CREDIT, REFUND)
_MOST_TYPES = 30


def place_ledger(draft: Placing) -> bool:
    """False if the records, which have no cards, are no ledger either."""
    pool = draft.sample.pool()
    draft.pools, fields = {"transaction": pool}, draft.sections["transaction"]
    for section, key in (
        ("round", "round"),
        ("round", "table"),
        ("round", "shoe"),
        ("seat", "player"),
        ("seat", "currency"),
    ):
        draft.place("transaction", key, NAMES[section][key], ID)
    if not draft.place("transaction", "transaction", LOOSE["transaction"][:-3], ID):
        draft.place("transaction", "transaction", LOOSE["transaction"])
    draft.place("transaction", "balance", LOOSE["balance"], NET)
    draft.place("transaction", "amount", [*LOOSE["amount"], "transactionamount", "delta", "change"], NET)
    for column in draft.free("transaction"):
        words = distinct(pool[column])
        meanings = {word: meaning_of(word, TRANSACTIONS) for word in words[:_MOST_TYPES]}
        if len(words) <= _MOST_TYPES and {DEBIT, CREDIT} <= set(meanings.values()):
            draft.put("transaction", "type", column)
            draft.give_meanings("types", {w: m for w, m in meanings.items() if bare(w) not in OWN_TYPES})
            break
    amounts = filled(draft.values("transaction", "amount"))
    is_signed = any(amount < 0 for amount in amounts_in(amounts))
    if not (
        amounts and fields.keys() & {"round", "player"} and fields.keys() & {"type", "transaction", "balance"}
    ):
        return False
    draft.options["row"], draft.shape = "transaction", "a record for each transaction of a wallet"
    if "type" not in fields:
        draft.ask(
            "An amount below zero is taken as a debit, and any other as a credit. Is that right?"
            if is_signed
            else "Which column tells a debit from a credit? Give it as type, and its words under [types]."
        )
    for key in ("round", "player"):
        if key not in fields:
            draft.ask(f"Which column holds the {key}? Give it as {key} under [transaction].")
    money = [("transaction", "amount"), ("transaction", "balance")]
    draft.guess_units(money, amounts, filled(draft.values("transaction", "currency")))
    return True
