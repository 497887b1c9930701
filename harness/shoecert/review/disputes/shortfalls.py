"""What each player of one round was left short of, after its resettlements and by the wallet."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from shoecert.judge.difference import Difference
from shoecert.judge.ledger.comparing import MONEY_CAUSES, WRONG_DEBITS
from shoecert.judge.rounds.cut_off import with_last_row_doubted
from shoecert.judge.rounds.replay import replay
from shoecert.judge.verdict import FAILED, UNCHECKED, RoundVerdict
from shoecert_drivers.logs.currencies import codes_of
from shoecert_drivers.logs.records import BET_BEHIND, MONEY, RoundRecord, SeatRecord
from shoecert_drivers.logs.timeline import NO_TIMELINE
from shoecert_engine.money import EXACT, ZERO, add
from shoecert_engine.settings import Rules

from .holders import Holder, backer_holder, holders_in, seat_holder, side_bet_holder
from .model import Wager
from .steps import replayed

_UNNAMED = "one or more seats"


class Debt(NamedTuple):
    holder: Holder
    amount: Decimal
    seat: int | None


class Shortfall(NamedTuple):
    debts: list[Debt]
    undecided: bool
    """Whether something in the round has no amount, or was not checked, so that more may be owed."""


@dataclass
class _Bet:
    """A seat's main game, a side bet or a bet behind, as it was last settled."""

    holder: Holder
    seat: int
    short: list[Decimal] = field(default_factory=list)
    """For each of its hands, and its insurance, that was wrong. Negative where too much was paid."""


@dataclass
class _Account:
    """One player's part of the round, in one currency."""

    seat: int | None
    short: list[Decimal] = field(default_factory=list)
    by_balance: Decimal | None = None
    by_ledger: Decimal | None = None
    """What the wallet gave beyond what the table says, as is `by_balance`. Both show the same loss."""

    @property
    def owed(self) -> Decimal:
        """The wallet may make good a short payment, and need not follow one that was too high."""
        under, over = add(a for a in self.short if a > 0), add(a.copy_abs() for a in self.short if a < 0)
        beyond = (self.by_balance or ZERO) if self.by_ledger is None else self.by_ledger
        if beyond < 0:
            beyond = min(EXACT.add(beyond, over), ZERO)
        return max(EXACT.subtract(under, beyond), ZERO)


def shortfall_of(rules: Rules, verdict: RoundVerdict) -> Shortfall:
    record = verdict.entry
    if verdict.status != FAILED or not isinstance(record, RoundRecord):
        return Shortfall([], verdict.status == UNCHECKED)
    if MONEY in record.lacks:
        return Shortfall([], True)
    settled = _Settled(rules)
    for each in (record, *record.resettlements):
        settled.add(each)
    accounts = settled.accounts()
    for difference in verdict.differences:
        if difference.kind == "wallet" and difference.cause in MONEY_CAUSES:
            settled.undecided |= not _post(accounts, record, difference)
    debts = [Debt(holder, owed, each.seat) for holder, each in accounts.items() if (owed := each.owed)]
    voided_later = verdict.replay is not None and verdict.replay.voided_later and record.void is None
    doubts = settled.undecided, voided_later, verdict.why_unchecked
    return Shortfall(debts, any(doubts) or not all(map(_has_amount, verdict.differences)))


def _has_amount(difference: Difference) -> bool:
    if difference.kind == "wallet":
        return difference.overpaid is not None or difference.cause in MONEY_CAUSES
    return difference.kind == "payout" or _is_wrong_charge(difference)


def _is_wrong_charge(difference: Difference) -> bool:
    return difference.kind == "stake" and difference.topic != "bet-limits"


class _Settled:
    """Each bet stands as the latest record that holds it has it."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._bets: dict[Hashable, _Bet] = {}
        self._balances: dict[int, Decimal] = {}
        self.undecided = False

    def add(self, record: RoundRecord) -> None:
        played, found = _as_due(self._rules, record)
        bets = {place: bet for seat in played.seats for place, bet in self._settle_anew(seat)}
        paid = [each for each in found if each.kind == "payout"]
        charged = list(filter(_is_wrong_charge, found))
        wagers = replayed(self._rules, played)[1] if charged else []
        on_one_sum: set[int | None] = set()
        for charge in charged:
            payment = next((each for each in paid if _wager_of(each) == _wager_of(charge)), None)
            wager = _wager_charged(wagers, charge)
            if payment is not None:
                paid.remove(payment)
                short = add([_excess(charge), _excess(payment).copy_negate()])
            elif wager is None or None in (wager.due, wager.stake_due, wager.paid):
                self.undecided = True
                continue
            elif wager.wager == "in all" and charge.seat in on_one_sum:
                continue
            else:
                on_one_sum.update([charge.seat] * (wager.wager == "in all"))
                short = EXACT.subtract(_net(wager.due, wager.stake_due), _net(wager.paid, wager.stake))
            bets[_bet_of(charge)].short.append(short)
        for payment in paid:
            bets[_bet_of(payment)].short.append(_excess(payment).copy_negate())
        self._balances |= {seat.seat: ZERO for seat in played.seats if seat.wallet_net is not None}
        self._balances |= {d.seat or 0: _excess(d) for d in found if d.kind == "wallet"}

    def _settle_anew(self, seat: SeatRecord) -> Iterator[tuple[Hashable, _Bet]]:
        """The seat's bets with nothing short, each under the name that `_bet_of` gives it."""
        main = self._bets.get(seat.seat)
        if main:  # A resettlement need not repeat the player or the currency.
            player, currency = seat.player or main.holder.player, seat.currency or main.holder.currency
            seat = replace(seat, player=player, currency=currency)
        self._bets[seat.seat] = _Bet(seat_holder(seat), seat.seat)
        yield (seat.seat, False, None), self._bets[seat.seat]
        met: Counter[Hashable] = Counter()
        for behind, placed in ((False, seat.side_bets), (True, seat.behind)):
            for number, told in enumerate(placed, 1):
                bet = _Bet(backer_holder(seat, number) if behind else side_bet_holder(seat, told), seat.seat)
                name = seat.seat, behind, told.name.casefold(), bet.holder.player or told.stake
                met[name] += 1
                if told.returned is not None or (name, met[name]) not in self._bets:
                    self._bets[name, met[name]] = bet
                yield (seat.seat, behind, number), bet

    def accounts(self) -> dict[Holder, _Account]:
        accounts: dict[Holder, _Account] = {}
        for bet in self._bets.values():
            accounts.setdefault(bet.holder, _Account(bet.seat)).short += bet.short
        moved: dict[Holder, list[Decimal]] = defaultdict(list)
        for seat, beyond in self._balances.items():
            moved[self._bets[seat].holder].append(beyond)
        for holder, amounts in moved.items():
            accounts[holder].by_balance = add(amounts)
        return accounts


def _as_due(rules: Rules, record: RoundRecord) -> tuple[RoundRecord, list[Difference]]:
    """The round without any card that the dealer should not have drawn, and its differences then."""
    while True:
        again = replay(rules, record)
        record, found = again.as_played or record, with_last_row_doubted(record, again.differences)
        if not any(each.kind == "dealer" and not each.stood_early for each in found):
            return replace(record, timeline=NO_TIMELINE), found
        record = replace(record, dealer=record.dealer[:-1], timeline=NO_TIMELINE, lacks=())


def _bet_of(difference: Difference) -> Hashable:
    return difference.seat, difference.wager == BET_BEHIND, difference.wager_number


def _wager_of(difference: Difference) -> Hashable:
    return _bet_of(difference), difference.hand, (difference.topic or "").startswith("insurance")


def _wager_charged(wagers: list[Wager], charge: Difference) -> Wager | None:
    """The seat's one sum stands for a wager that has no return of its own."""
    name = "hand" if charge.hand else "insurance behind" if charge.wager else "insurance"
    own = {(w.wager, w.hand, w.number): w for w in wagers if w.seat == charge.seat}
    wager = own.get((name, charge.hand, charge.wager_number))
    return wager if charge.wager or (wager and wager.paid is not None) else own.get(("in all", None, None))


def _excess(difference: Difference) -> Decimal:
    return _net(difference.observed, difference.expected)


def _net(amount: str | None, less: str | None) -> Decimal:
    assert amount is not None
    assert less is not None
    return EXACT.subtract(Decimal(amount), Decimal(less))


def _post(accounts: dict[Holder, _Account], record: RoundRecord, mismatch: Difference) -> bool:
    """Enter a ledger's difference in its player's account. False if it is not known whose that is."""
    holder = Holder(mismatch.player, mismatch.currency)
    is_known = mismatch.player is not None or len({(h.player, h.place) for h in holders_in(record)}) == 1
    if mismatch.player is None:
        holder = next(holders_in(record)) if is_known else Holder(place=_UNNAMED)
        holder = holder._replace(currency=mismatch.currency)
    if holder not in accounts:
        # The ledger may name a currency where the log has none, or only a sign.
        own = [each for each in accounts if each._replace(currency=holder.currency) == holder]
        is_same = len(own) == 1 and accounts[own[0]].by_ledger is None and _may_be(own[0], holder)
        accounts[holder] = accounts.pop(own[0]) if is_same else _Account(mismatch.seat)
        if not is_known:
            accounts[holder].short = [
                a for h, each in accounts.items() if _may_be(h, holder) for a in each.short if a < 0
            ]
    beyond = _excess(mismatch).copy_negate() if mismatch.cause == WRONG_DEBITS else _excess(mismatch)
    accounts[holder].by_ledger = EXACT.add(accounts[holder].by_ledger or ZERO, beyond)
    return is_known


def _may_be(logged: Holder, posted: Holder) -> bool:
    return logged.currency is None or posted.currency in codes_of(logged.currency)
