"""Places the amounts of a log whose records are rounds, seats or hands."""

import re
from collections import Counter
from decimal import Decimal

from ..mapping.model import AMOUNT, KINDS, NET
from ..rows import HAND_MARK, bare
from .columns import Column, listed, named
from .contents import amounts_in
from .other_bets import other_bets
from .placing import Placing
from .vocabulary import LOOSE, NAMES

_LEVELS = ("seat", "hand")


def place_amounts(draft: Placing) -> list[str]:
    """Gives the questions about the stake, which are needed only where a double can be misread."""
    seat, hand = draft.sections["seat"], draft.sections["hand"]
    paid = _place(draft, LOOSE["net"], "net") or _place(draft, LOOSE["returned"] + LOOSE["won"], "returned")
    staked = [found for _ in _LEVELS if (found := _place(draft, LOOSE["stake"], "stake"))]
    if paid and "returned" in (fields := draft.sections[paid[0]]) and "net" not in fields:
        if any(amount < 0 for amount in amounts_in(draft.values(paid[0], "returned"))):
            fields["net"] = fields.pop("returned")
        elif not _has_stake_in_it(draft, *paid):
            draft.ask(f"{paid[1].shown} is taken to include the stake that comes back. Does it?")
    if ("balance_before" in seat) != ("balance_after" in seat):
        draft.release("seat", seat.pop("balance_before", None) or seat.pop("balance_after"))
    is_paid = paid or seat.keys() & {"net", "returned", "balance_after"}
    is_staked = "stake" in seat or "stake" in hand
    if is_staked and not is_paid:
        draft.ask("Which column holds what was paid? Give it as returned or as net.")
    if is_paid and not is_staked:
        draft.ask("What was staked? Under [seat], give stake a column, or { value = 1 }.")
    if len(staked) != 1 or ("stake" in seat and "stake" in hand):
        return []
    if "stake" in hand and ("actions" not in hand or _payments_exceed_stake(draft)):
        column = hand.pop("stake")
        first = f"{hand['each']} | [0].{column.query}" if "each" in hand else column
        seat["stake"] = Column(column.keys, first)
    meaning = "a hand's final stake, a double included" if "stake" in hand else "the seat's opening stake"
    return [f"{staked[0][1].shown} is taken as {meaning}. Is it?"]


def _place(draft: Placing, names: list[str], key: str) -> tuple[str, Column] | None:
    own_row = draft.options["row"] == "hand" or "each" in draft.sections["hand"]
    for section in ("hand", "seat"):
        if column := draft.find(section, names, NET):
            several = any(re.search(r"^\[|\|", str(value)) for value in draft.pools[section][column])
            level = "hand" if section == "hand" and (own_row or several or HAND_MARK in column) else "seat"
            if key not in draft.sections[level]:
                draft.sections[level][key] = column
                draft.take(section, column)
                return level, column
    return None


def _multiples(draft: Placing, level: str, key: str) -> Counter[Decimal]:
    """How often a payment is each multiple of the stake beside it."""
    stakes, payments = draft.values(level, "stake"), draft.values(level, key)
    pairs = [list(amounts_in(pair)) for pair in zip(stakes, payments, strict=False)]
    return Counter(abs(pair[1]) / pair[0] for pair in pairs if len(pair) == 2 and pair[0])


def _has_stake_in_it(draft: Placing, level: str, column: Column) -> bool:
    """Wins are far more frequent than pushes, or than doubles that win."""
    multiples = _multiples(draft, level, "returned")
    name = column.names[-1]
    return name == "returned" or (name in LOOSE["returned"] and multiples[Decimal(2)] > multiples[Decimal(1)])


def _payments_exceed_stake(draft: Placing) -> bool:
    """Whether some hand won or lost more than its stake column allows."""
    net = "net" in draft.sections["hand"]
    return Decimal(2 if net else 4) in _multiples(draft, "hand", "net" if net else "returned")


def place_other_bets(draft: Placing) -> None:
    for section, placed, columns, pool in other_bets(draft.pools["seat"], draft.free("seat")):
        draft.take("seat", *columns)
        if "returned" in placed and any(amount < 0 for amount in amounts_in(pool[placed["returned"]])):
            placed["net"] = placed.pop("returned")
        draft.bets[section].append(placed)
        asked = [
            f"{listed(columns)}: taken as a {'side bet' if section == 'side_bet' else 'bet behind'}. Is it one?"
        ]
        if section == "side_bet":
            asked += ["Does its name agree with the profile's?"]
        if "returned" in placed:
            asked += [f"Does {placed['returned']} include the stake that comes back?"]
        if section == "behind":
            asked += ["Are these the backer's opening stake, and the sum paid on all the seat's hands?"]
        if "each" in placed and (rest := [key for key in pool if key not in placed.values()]):
            asked += [f"Not placed in it: {listed(rest)}."]
        draft.ask(" ".join(asked))
    for column in named(draft.free("seat"), LOOSE["fee"]):
        draft.take("seat", column)
        draft.leave_unchecked(f"The fee in {column.shown}.")


def place_units(draft: Placing) -> None:
    # A seat's own currency stands before the one that the round's sums are reported in.
    if "currency" not in draft.sections["seat"] or None in draft.values("seat", "currency"):
        draft.place("round", "currency", NAMES["seat"]["currency"])
    draft.guess_units(
        [(level, key) for level in _LEVELS for key, kind in KINDS[level].items() if kind in (AMOUNT, NET)],
        [value for level in _LEVELS for value in draft.values(level, "stake")],
        [value for level in ("round", "seat") for value in draft.values(level, "currency")],
    )
    hand = draft.sections["hand"]
    if column := hand.get("outside_rules"):
        numbers = set(amounts_in(draft.values("hand", "outside_rules")))
        if numbers and numbers <= {0, 1} and "multiplier" not in bare(column):
            hand["outside_rules"] = {"column": column, "yes": ["1"], "no": ["0"]}
        draft.ask(f"{column.shown} is taken to mark hands that are paid outside the rules. Does it?")
