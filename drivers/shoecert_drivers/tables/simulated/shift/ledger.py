"""The wallet's own transactions, with each player's running balance."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal

from .moves import Move

LEDGER_COLUMNS = ("transaction", "table", "shoe", "round", "player", "type", "amount", "balance")
_DEPOSIT = Decimal(5000)


class Ledger:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._count = 0
        self._balances: dict[str, Decimal] = defaultdict(lambda: _DEPOSIT)

    def rows(self, moves: Iterable[Move], record: Mapping[str, str]) -> Iterator[dict[str, str]]:
        """A debit for each bet, after a deposit if it needs one, and a row for each amount that came back."""
        for move in moves:
            if not move.amount or not (amount := Decimal(move.amount)):
                continue
            if move.event == "payout":
                yield self._row(record, move.player, "refund" if "void" in record else "credit", amount)
                continue
            if amount > self._balances[move.player]:
                yield self._row({}, move.player, "credit", amount + _DEPOSIT)
            yield self._row(record, move.player, "debit", amount)

    def _row(self, record: Mapping[str, str], player: str, kind: str, amount: Decimal) -> dict[str, str]:
        self._count += 1
        self._balances[player] += -amount if kind == "debit" else amount
        return {
            "transaction": f"{self._prefix}t{self._count}",
            "table": record.get("table", ""),
            "shoe": record.get("shoe", ""),
            "round": record.get("round", ""),
            "player": player,
            "type": kind,
            "amount": f"{amount:f}",
            "balance": f"{self._balances[player]:f}",
        }
