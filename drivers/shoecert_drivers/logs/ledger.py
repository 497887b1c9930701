"""Reads a wallet's ledger: a row for each transaction."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from zlib import crc32

from shoecert_engine.errors import InputError
from shoecert_engine.money import EXACT, ZERO

from .amounts import currency_of
from .currencies import within
from .mapping.extract import Extractor, Fields
from .mapping.load import load_mapping
from .mapping.model import CREDIT, DEBIT, KINDS, REFUND, Locator, Mapping, Section
from .mapping.scope import Scope
from .mapping.units import cent_factor
from .mapping.values import spelling
from .own_columns import as_cells, other_columns
from .readers import TABLES, format_name, object_rows, table_rows
from .rows import Columns, OnUnread, Row, ignore_unread

ROWS_TO_KNOW_A_LEDGER = 5000
"""The first rows, which show how it signs its amounts and whether it lists the newest first."""
_OWN = Section({key: Locator(kind, (key,)) for key, kind in KINDS["transaction"].items() if key != "skip"})
_NEEDED = ("transaction", "round", "player", "type", "amount")
_COLUMNS = Columns(_NEEDED, tuple(_OWN.locators), "name the ledger's columns with --ledger-mapping")
_TYPES = {name: name for name in (DEBIT, CREDIT, REFUND)}
_TRANSFERS = {"deposit": CREDIT, "withdrawal": DEBIT, "withdraw": DEBIT}
_NAMES = ("table", "shoe", "round", "player")


@dataclass(slots=True)
class Transaction:
    source: str
    table: str | None = None
    shoe: str | None = None
    round: str | None = None
    """None for a row that only moves the balance."""
    player: str | None = None
    id: str | None = None
    type: str | None = None
    """None for a row with no round that may move the balance either way."""
    amount: Decimal = ZERO
    """What a debit took, or what another row gave. A negative credit takes a payment back."""
    balance: Decimal | None = None
    currency: str | None = None
    checksum: int = 0
    """Of the whole row, with the columns that are not read."""
    may_be_cut: str | None = None
    """`balance` or `amount`, where that ends a file that has no line end."""
    problem: str | None = None
    """Why the row cannot be read. It then has only the names that can be trusted."""

    def balance_after(self, before: Decimal, stated: Decimal | None) -> Decimal:
        """Where the row may move the balance either way, it is the way that the `stated` balance shows."""
        lowered = EXACT.subtract(before, self.amount)
        if self.type == DEBIT or (self.type is None and stated == lowered < before):
            return lowered
        return EXACT.add(before, self.amount)


def read_ledger(
    path: Path, mapping_file: Path | None = None, unread: OnUnread = ignore_unread
) -> Iterator[Transaction]:
    """Raises `InputError` at once for a file that is no ledger. A bad row is a transaction with a `problem`."""
    mapping = _ledger_mapping(mapping_file)
    name = format_name(path, None, mapping)
    if name in TABLES:
        wanted = _COLUMNS if mapping.own_layout else Columns(mapping.columns, advice="correct the mapping")
        rows = table_rows(path, name, mapping, wanted, unread)
    else:
        rows = object_rows(path, name, mapping, unread)
    reader = _Reader(mapping, path.name, unread)
    transactions = filter(None, map(reader.transaction, rows))
    first = list(islice(transactions, ROWS_TO_KNOW_A_LEDGER))
    _check_first_rows(first, path.name, reader.has_types)
    debits = [each.amount for each in first if each.type == DEBIT and each.round and each.amount]
    negative = 2 * sum(amount < 0 for amount in debits) > len(debits)
    return (_with_debit_signed(each, negative) for each in chain(first, transactions))


def ledger_caveats(mapping_file: Path) -> Iterator[str]:
    """What a reconciliation through this mapping cannot show."""
    mapping = _ledger_mapping(mapping_file)
    yield from mapping.unchecked
    if skip := mapping.transaction.locators.get("skip"):
        yield f"The rows of the ledger that its mapping skips by {skip.columns[0]!r}."
    if others := [word for word, meaning in mapping.types.items() if not meaning]:
        yield f"Transactions that the ledger's mapping takes for no wager: {', '.join(others)}."


def _ledger_mapping(path: Path | None) -> Mapping:
    mapping = load_mapping(path) if path else Mapping()
    if path and not mapping.own_layout and mapping.row != "transaction":
        raise InputError(f'mapping {path.name} is of a log: a ledger\'s has row = "transaction"')
    return replace(mapping, row="transaction")


def _check_first_rows(first: list[Transaction], name: str, has_types: bool) -> None:
    if first and all(each.problem for each in first):
        raise InputError(f"ledger {name} cannot be read. At {first[0].source}, {first[0].problem}")
    of_rounds = [each for each in first if each.round and each.amount]
    credits = [each.amount for each in of_rounds if each.type == CREDIT]
    if not has_types and len(credits) == len(of_rounds) > 0:
        raise InputError(
            f"ledger {name} has no negative amount, so nothing tells a debit from a credit: "
            "name the column of its type in the mapping"
        )
    if len(credits) > 1 and max(credits) < 0:
        raise InputError(f"ledger {name} has only negative credits: export what a player got as positive")


def _with_debit_signed(transaction: Transaction, debits_are_negative: bool) -> Transaction:
    if transaction.type == DEBIT and transaction.amount:
        if transaction.round and (transaction.amount < 0) != debits_are_negative:
            transaction.problem = "its sign is not that of the other debits, so it may take or give"
        transaction.amount = transaction.amount.copy_abs()
    return transaction


class _Reader:
    def __init__(self, mapping: Mapping, name: str, unread: OnUnread) -> None:
        self._mapping, self._name, self._unread = mapping, name, unread
        self._extractor = Extractor(mapping)
        self._section = _OWN if mapping.own_layout else mapping.transaction
        self._types = _TYPES | mapping.types
        self._header: tuple[str, ...] = ()
        self.has_types = "type" in self._section

    def transaction(self, row: Row) -> Transaction | None:
        if row.damage or not isinstance(row.data, dict):
            return Transaction(row.source, problem=row.damage or "it is not a JSON object")
        checksum = crc32(repr([*row.data.values()]).encode())
        # Only a table's cells can be remembered, since a JSON value may be a list.
        read = self._extractor.fields if row.header else self._extractor.plain_fields
        if self._mapping.own_layout:
            try:
                row = row if row.header else as_cells(row)
            except InputError as error:
                return Transaction(row.source, problem=str(error))
            if row.header != self._header:
                self._check_other_columns(row.header)
        scope = Scope(row, (*row.outer, row.data), 0)
        try:
            fields = read(self._section, scope)
            if fields.get("skip"):
                return None
            if "player" not in fields and self._extractor.is_total(row, self._section.locators["player"]):
                self._unread(f"the row of totals at {row.source}")
                return None
            return self._read(row, fields, checksum)
        except InputError as error:
            names = {} if row.open_cells else self._legible_names(scope)
            return Transaction(row.source, **names, problem=str(error))

    def _check_other_columns(self, header: tuple[str, ...]) -> None:
        self._header = header
        others, nearly_ours = other_columns(header, _COLUMNS, frozenset(_OWN.locators), of_play=False)
        for column in others:
            self._unread(f"{column} of {self._name}")
        for problem in nearly_ours.values():
            raise InputError(f"ledger {self._name}: {problem}")

    def _read(self, row: Row, fields: Fields, checksum: int) -> Transaction:
        for key in ("player", "amount"):
            if key not in fields:
                raise InputError(f"its {key} is missing")
        kind, round_id = self._type_and_round(fields)
        amount, balance, mapping = fields["amount"], fields.get("balance"), self._mapping
        marked = {"currency": fields.get("currency"), "stake": amount, "returned": balance}
        currency = within(currency_of(marked), mapping.currency)
        if mapping.cents:
            factor = cent_factor(currency, mapping.cents)
            amount, balance = EXACT.multiply(amount, factor), balance and EXACT.multiply(balance, factor)
        table, shoe, player, name = map(fields.get, ("table", "shoe", "player", "transaction"))
        cut = self._cut_field(row, fields) if row.open_cells else None
        return Transaction(
            row.source, table, shoe, round_id, player, name, kind, amount, balance, currency, checksum, cut
        )

    def _type_and_round(self, fields: Fields) -> tuple[str | None, str | None]:
        round_id, word = fields.get("round"), fields.get("type")
        if not self.has_types:
            return DEBIT if fields["amount"] < 0 else CREDIT, round_id
        kind = self._types.get(spelling(word or ""))
        if round_id is None or kind == "":
            return kind or _TRANSFERS.get(spelling(word or "")), None
        if kind is None:
            what = f"{word[:30]!r} is not the type of a round's transaction" if word else "it has no type"
            raise InputError(f"{what}: use debit, credit or refund, or give its meaning under [types]")
        return kind, round_id

    def _cut_field(self, row: Row, fields: Fields) -> str | None:
        """A cut amount or balance can only make a difference on its own row. A cut round id names another round."""
        cut = {key for key, each in self._section.locators.items() if set(row.open_cells) & {each.cell}}
        if "round" in cut or len(cut - fields.keys()) > 1:
            raise InputError("it has no line end and may be cut off: if it is whole, end its line")
        return "balance" if cut == {"balance"} else "amount" if cut else None

    def _legible_names(self, scope: Scope) -> Fields:
        names: Fields = {}
        for key in self._section.locators.keys() & _NAMES:
            with suppress(InputError):
                names |= self._extractor.plain_fields(Section({key: self._section.locators[key]}), scope)
        return names
