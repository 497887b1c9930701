"""Works out which definition each of a log's side bets has, and the odds that its lines pay."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from pydantic import ValidationError

from shoecert.core.paytables import MOST_SIDE_BETS, Paytable, SideBetEntry, shipped_paytables
from shoecert.core.profile import Profile
from shoecert.judge.rounds.shape import misfit, split_history
from shoecert_drivers.logs.records import RoundRecord, SeatRecord
from shoecert_engine.cards import total
from shoecert_engine.errors import InputError
from shoecert_engine.money import Ratio
from shoecert_engine.payouts import paid_at
from shoecert_engine.settings import Rules
from shoecert_engine.side_bets import LOST, PUSH, Line, SideBet

from .model import CLEAR_MAJORITY, InferredBet, InferredLine, WhyNot

_MOST_NAMES, _PAYMENTS_KEPT, _PAYMENTS_TRIED, _RESPLITS_KEPT = 2 * MOST_SIDE_BETS, 500, 6, 2000
_LARGEST_PER, _LONGEST_ODDS = 10, 999_999
_FEWEST_WINS, _NEAR_CERTAIN = 3, 9
"""With no name to go by, a definition must explain so many wins, and so many for each bet that it does not."""


class _Payment(NamedTuple):
    stake: Decimal
    returned: Decimal
    currency: str | None


class _Tally:
    """What one bet of the log was paid, by the line that it meets under one definition."""

    def __init__(self, paytable: Paytable, bet: SideBet) -> None:
        self.paytable, self.bet = paytable, bet
        self.paid: defaultdict[Line, Counter[_Payment]] = defaultdict(Counter)
        self.vague = 0

    def add(self, line: Line | None, payment: _Payment) -> None:
        if line is None:
            self.vague += 1
        elif line is not LOST or payment.returned:
            paid = self.paid[line]
            if len(paid) < _PAYMENTS_KEPT or payment in paid:
                paid[payment] += 1

    def wins_agree(self, times: int) -> bool:
        """Whether the bets that meet a line are those that returned something, all but one in so many."""
        right = sum(
            n for line, paid in self.paid.items() for each, n in paid.items() if line.pays and each.returned
        )
        return right >= times * (sum(paid.total() for paid in self.paid.values()) - right)


class _LoggedBet:
    def __init__(self, tallies: list[_Tally], own: bool) -> None:
        self.tallies, self.own = tallies, own
        self.names: dict[str, str] = {}
        self.placed = 0


class SideBets:
    """Takes every round of the log, and keeps a bounded count of payments."""

    def __init__(self, base: Profile) -> None:
        self._base = base
        shipped = [
            each for each in shipped_paytables() if not any(o.is_called(each.name) for o in base.side_bets)
        ]
        self._known = {each.name: (each, each.for_engine()) for each in (*base.side_bets, *shipped)}
        self._bets: dict[str, _LoggedBet] = {}
        self._by_name: dict[str, _LoggedBet] = {}
        self._resplit: list[tuple[RoundRecord, SeatRecord]] = []

    def __bool__(self) -> bool:
        return bool(self._bets)

    def add(self, record: RoundRecord) -> None:
        for seat in record.seats if len(record.dealer) > 1 else ():
            if not seat.side_bets or misfit(seat):
                continue
            for told in seat.side_bets:
                if told.stake and (bet := self._named(told.name)):
                    bet.placed += 1
            # Which two cards such a seat opened with depends on `resplit_plays`, which is not known yet.
            if len(seat.hands) > 2 and len(self._resplit) < _RESPLITS_KEPT:
                self._resplit.append((record, seat))
            else:
                self._count(record, seat, self._base.rules)

    def count_resplit_seats(self, rules: Rules) -> None:
        for record, seat in self._resplit:
            self._count(record, seat, rules)
        self._resplit.clear()

    @property
    def resplit_rounds(self) -> list[RoundRecord]:
        return [record for record, _ in self._resplit]

    def _named(self, name: str) -> _LoggedBet | None:
        spelt = " ".join(name.casefold().split())
        if spelt not in self._by_name and len(self._by_name) < _MOST_NAMES:
            own = self._base.rules.side_bet(name)
            shipped = next((each.name for each in shipped_paytables() if each.is_called(name)), None)
            key = f"own {own.name}" if own else f"shipped {shipped}" if shipped else f"other {spelt}"
            if key not in self._bets:
                known = [self._known[own.name]] if own else self._known.values()
                self._bets[key] = _LoggedBet([_Tally(*each) for each in known], own is not None)
            self._by_name[spelt] = self._bets[key]
            self._bets[key].names[spelt] = name
        return self._by_name.get(spelt)

    def _count(self, record: RoundRecord, seat: SeatRecord, rules: Rules) -> None:
        dealer = record.dealer
        held = [hand.cards for hand in seat.hands]
        opening = (split_history(seat, rules, held)[0][1] if held[1:] else held[0])[:2]
        blackjacks = total(opening) == 21, total(dealer[:2]) == 21
        for told in seat.side_bets:
            if told.stake and told.returned is not None and (logged := self._named(told.name)):
                payment = _Payment(told.stake, told.returned, told.currency or seat.currency)
                for tally in logged.tallies:
                    cards = tally.bet.cards_of(opening, dealer)
                    tally.add(tally.bet.line_on(cards, *blackjacks, record.any_ten), payment)

    def worked_out(self, rules: Rules) -> list[InferredBet]:
        """With winnings rounded as `rules` say. The entries, taken together, can be added to the base profile."""
        found: list[InferredBet] = []
        for logged in self._bets.values():
            options = self._options(logged, rules)
            entries = [bet.entry for bet in found if bet.entry]
            usable = next(
                (bet for bet in options if not bet.entry or self._loads([*entries, bet.entry])), None
            )
            found.append(usable or _unknown(logged, "name"))
        return found

    def _loads(self, entries: list[SideBetEntry]) -> bool:
        try:
            self._base.with_side_bets(entries)
        except InputError:
            return False
        return True

    def _options(self, logged: _LoggedBet, rules: Rules) -> Iterator[InferredBet]:
        """One finding, in the ways that a profile may say it."""
        names = [*logged.names.values()]
        named = next((each for each in logged.tallies if _is_meant(each.paytable, names[0])), None)
        if logged.own or (named and named.wins_agree(CLEAR_MAJORITY)):
            tally = named or logged.tallies[0]
            bet = _inferred(logged, tally, rules)
            bet.found_by = "profile" if logged.own else "name"
        else:
            tallies = [each for each in logged.tallies if each.wins_agree(_NEAR_CERTAIN)]
            fits = [(_inferred(logged, each, rules), each) for each in tallies]
            fits = [
                (bet, each)
                for bet, each in fits
                if bet.explained >= max(_FEWEST_WINS, _NEAR_CERTAIN * bet.unexplained)
            ]
            if not fits:
                yield _unknown(logged, "cards")
                return
            bet, tally = min(
                fits, key=lambda fit: (fit[0].unexplained, len(fit[0].changes), len(fit[0].lines))
            )
            bet.found_by = "cards"
        if tally.vague * CLEAR_MAJORITY > bet.explained and not logged.own:
            yield _unknown(logged, "suits")
            return
        entry = {"include": tally.paytable.name, "pays": bet.changes}
        if logged.own:
            yield bet.model_copy(
                update={"entry": SideBetEntry.model_validate(entry) if bet.changes else None}
            )
            return
        if all(map(tally.paytable.is_called, names)):
            yield bet.model_copy(update={"entry": SideBetEntry.model_validate(entry)})
        try:
            renamed = SideBetEntry.model_validate(entry | {"name": names[0], "also_called": names[1:]})
        except ValidationError:
            return
        yield bet.model_copy(update={"name": renamed.name, "entry": renamed})


def _is_meant(paytable: Paytable, name: str) -> bool:
    """A profile's own bet may have a shipped one's name, and lack that one's other names."""
    shipped = (each for each in shipped_paytables() if paytable.is_called(each.name))
    return any(each.is_called(name) for each in (paytable, *shipped))


def _unknown(logged: _LoggedBet, why: WhyNot) -> InferredBet:
    return InferredBet(name=next(iter(logged.names.values()))[:80], placed=logged.placed, why_not=why)


def _inferred(logged: _LoggedBet, tally: _Tally, rules: Rules) -> InferredBet:
    return InferredBet(
        name=tally.paytable.name,
        placed=logged.placed,
        lines=[_odds_paid(line, tally.paid.get(line, Counter()), rules) for line in tally.bet.lines],
        paid_on_no_line=tally.paid.get(LOST, Counter()).total(),
    )


def _odds_paid(line: Line, paid: Counter[_Payment], rules: Rules) -> InferredLine:
    """The defined odds stand unless others explain more payments, and over half of them."""
    assert line.pays is not None

    def explained(odds: Ratio) -> int:
        return sum(
            times
            for each, times in paid.items()
            if paid_at(rules.in_currency(each.currency), each.stake, odds)[0] == each.returned
        )

    # Rounding blurs the odds least on the largest stakes.
    tried = [
        *sorted(paid, key=paid.__getitem__, reverse=True)[:_PAYMENTS_TRIED],
        *sorted(paid, key=lambda each: -each.stake)[:_PAYMENTS_TRIED],
    ]
    near = sorted(
        {odds for each in tried for odds in _odds_near(each)}, key=lambda odds: (odds.per, odds.wins)
    )
    counts = {odds: explained(odds) for odds in (line.pays, *near)}
    best = max(counts, key=counts.__getitem__)
    best = best if 2 * counts[best] > paid.total() else line.pays
    right, wrong = counts[best], paid.total() - counts[best]
    alone = [*counts.values()].count(right) == 1
    return InferredLine(
        name=line.name,
        pays=Line("", best).odds,
        defined=line.odds,
        status="not-seen"
        if not paid
        else "contested"
        if wrong * CLEAR_MAJORITY > right
        else "decided"
        if alone
        else "undecided",
        explained=right,
        unexplained=wrong,
    )


def _odds_near(payment: _Payment) -> Iterator[Ratio]:
    paid = Fraction(payment.returned) / Fraction(payment.stake) - 1
    if not paid:
        yield PUSH
    for per in range(1, _LARGEST_PER + 1):
        for wins in {floor(paid * per), ceil(paid * per)}:
            if 0 < wins <= _LONGEST_ODDS:
                yield Ratio(*Fraction(wins, per).as_integer_ratio())
