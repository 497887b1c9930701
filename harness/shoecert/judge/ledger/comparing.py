"""Compares one round's transactions with its wagers, player by player."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from shoecert.core.reasons import Reason, blocking
from shoecert.judge.difference import Difference
from shoecert_drivers.logs.currencies import one_currency
from shoecert_drivers.logs.ledger import Transaction
from shoecert_drivers.logs.mapping.model import DEBIT, REFUND
from shoecert_engine.errors import InputError
from shoecert_engine.money import EXACT, add, format_amount, format_money

from .dues import Due, Dues

OTHER_CURRENCY = blocking(
    "ledger-currency",
    "the ledger and the log do not give a player's money in one currency",
    "Export both in the currency of the bet.",
)
REFUNDED_UNSEEN = blocking(
    "ledger-refunded-bet",
    "the ledger has a bet that was refunded in full, and this log does not show bets that were handed back",
    "Audit the event log, which shows them.",
)
STAKES_UNSEEN = blocking(
    "ledger-added-stakes",
    "the ledger has more staked than the log, which has no decisions to show a double or insurance",
    "Export the decisions, or each hand's final stake.",
)
DEBITS, RETURNS, NET = "debits", "credits and refunds", "net"
_CAUSES = {
    DEBITS: "debits that differ from the stakes",
    RETURNS: "credits that differ from what was returned",
    NET: "transactions that differ from a resettled result",
}
MONEY_CAUSES = frozenset(_CAUSES.values())
WRONG_DEBITS = _CAUSES[DEBITS]
_THE_TABLE_SAYS = {DEBITS: "{} was staked", RETURNS: "{} was returned", NET: "the result as resettled was {}"}
_SOURCES_NAMED = 3


@dataclass(slots=True)
class Account:
    """One player's part of a round, in one currency. With no `player`, that of all its players."""

    player: str | None
    currency: str | None
    wagers: list[Due]
    rows: list[Transaction]


@dataclass(slots=True)
class Mismatch:
    account: Account
    side: str
    due: Decimal
    moved: Decimal
    may_lack_rows: bool
    """Whether more rows could put it right."""

    @property
    def overpaid(self) -> Decimal:
        excess = EXACT.subtract(self.moved, self.due)
        return EXACT.minus(excess) if self.side == DEBITS else excess

    def difference(self) -> Difference:
        player, currency = self.account.player, self.account.currency
        rows = [row for row in self.account.rows if self.side == NET or _side_of(row) == self.side]
        sources = ", ".join(row.source for row in rows[:_SOURCES_NAMED])
        sources += " and others" * (len(rows) > _SOURCES_NAMED)
        what = "a net" if self.side == NET else self.side
        has = f"{what} of {format_money(self.moved, currency)}" if rows else f"no {_none_of(self.side)}"
        whose = f"player {player!r}" if player else "all the players"
        said = _THE_TABLE_SAYS[self.side].format(format_money(self.due, currency))
        return Difference(
            "wallet",
            None,
            _CAUSES[self.side],
            f"the ledger has {has} for {whose}{f' ({sources})' if rows else ''}, but {said}",
            format_amount(self.due),
            format_amount(self.moved),
            self.account.wagers[0].seat if player and self.account.wagers else None,
            overpaid=self.overpaid,
            under_any_rules=True,
            currency=currency,
            player=player,
        )


def _side_of(row: Transaction) -> str:
    return DEBITS if row.type == DEBIT else RETURNS


def _none_of(side: str) -> str:
    return {DEBITS: "debit", RETURNS: "credit or refund", NET: "transaction"}[side]


class Comparison:
    def __init__(self, dues: Dues, rows: Sequence[Transaction]) -> None:
        self.mismatches: list[Mismatch] = []
        self.unknown: dict[str | None, Reason] = {}
        """By player, why not all could be compared. Under None, it holds for everyone."""
        self.agreed = 0
        """The accounts with no mismatch."""
        self._dues, self._handed_back = dues, list(dues.handed_back or ())
        if dues.unknown and not dues.wagers:
            self.unknown[None] = dues.unknown
            return
        for account in self._accounts(rows):
            found = self._compare(account)
            self.mismatches += found
            self.agreed += not found

    def _accounts(self, rows: Sequence[Transaction]) -> Iterator[Account]:
        named = self._dues.names_players
        players: dict[str | None, tuple[list[Due], list[Transaction]]] = defaultdict(lambda: ([], []))
        for due in self._dues.wagers:
            players[due.player if named else None][0].append(due)
        for row in rows:
            players[row.player if named else None][1].append(row)
        for player, (wagers, own) in players.items():
            staked_in, moved_in = {due.currency for due in wagers}, {row.currency for row in own}
            try:
                yield Account(player, one_currency(sorted(filter(None, staked_in | moved_in))), wagers, own)
            except InputError:
                if None in staked_in | moved_in or (wagers and not moved_in <= staked_in):
                    self.unknown[player] = OTHER_CURRENCY
                    continue
                for currency in sorted(filter(None, staked_in | moved_in)):
                    in_it = [due for due in wagers if due.currency == currency]
                    yield Account(player, currency, in_it, [row for row in own if row.currency == currency])

    def _compare(self, account: Account) -> list[Mismatch]:
        staked = _total([due.staked for due in account.wagers])
        returned = _total([due.returned for due in account.wagers])
        debits = add(row.amount for row in account.rows if row.type == DEBIT)
        credits = add(row.amount for row in account.rows if row.type != DEBIT)
        if staked is None or returned is None:
            assert self._dues.unknown is not None
            self.unknown[account.player] = self._dues.unknown
            if self._dues.resettled:
                return []
        elif self._dues.resettled:
            due, net = EXACT.subtract(returned, staked), EXACT.subtract(credits, debits)
            return [] if due == net else [Mismatch(account, NET, due, net, True)]
        elif debits > staked and self._explains_excess(
            account, EXACT.subtract(debits, staked), EXACT.subtract(credits, returned)
        ):
            return []
        return [
            Mismatch(
                account, side, due, moved, moved < due or EXACT.subtract(moved, due) in self._handed_back
            )
            for side, due, moved in ((DEBITS, staked, debits), (RETURNS, returned, credits))
            if due is not None and due != moved
        ]

    def _explains_excess(self, account: Account, debited: Decimal, credited: Decimal) -> bool:
        """Whether money beyond the wagers is a bet that was handed back, or may be one that the log omits."""
        if debited == credited and debited in self._handed_back:
            self._handed_back.remove(debited)
        elif debited == credited == add(self._handed_back):
            self._handed_back.clear()
        elif credited in (0, debited) and any(due.may_be_more for due in account.wagers):
            self.unknown[account.player] = STAKES_UNSEEN
        elif self._dues.handed_back is None and debited == credited <= _refunds(account):
            self.unknown[account.player] = REFUNDED_UNSEEN
        else:
            return False
        return True


def _refunds(account: Account) -> Decimal:
    return add(row.amount for row in account.rows if row.type == REFUND)


def _total(amounts: list[Decimal | None]) -> Decimal | None:
    known = [amount for amount in amounts if amount is not None]
    return add(known) if len(known) == len(amounts) else None
