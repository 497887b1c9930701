"""Cuts a session down for as long as a table still shows the same cause. Every edit is tried on the table."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from decimal import Decimal

from shoecert.judge.difference import Difference
from shoecert.runs.suite.driving.player import play_out
from shoecert.runs.suite.driving.session import Session
from shoecert.runs.suite.driving.transcript import Exchanges
from shoecert.runs.suite.driving.verdicts import EpisodeVerdict
from shoecert.scenarios.steps.betting_steps import AGAINST_19
from shoecert_drivers.logs.records import RoundRecord
from shoecert_drivers.tables.replies import TableView
from shoecert_engine import Rules
from shoecert_engine.cards import same_card
from shoecert_engine.hands import STAND
from shoecert_engine.money import EXACT, ZERO, format_amount

from .judging import WalletJudge
from .session_case import PlainRounds, Sent, SessionCase, as_sent, plain_cards, scripted

MOST_REQUESTS = 60_000
"""For all the sessions of a run, looks aside."""
_MOST_FOR_ONE = 20_000
_FEW_ROUNDS = 5
_PLAIN_MINIMUMS = (20, 400)

_Edit = Callable[[SessionCase], Iterable[SessionCase]]


class Shrinker:
    """`rules` are the profile's, and `as_read` the reading that the table follows."""

    def __init__(self, session: Session, rules: Rules, as_read: Rules, bound: Set[str]) -> None:
        self._session, self._rules, self._as_read, self._bound = session, rules, as_read, bound
        self._requests = self._limit = 0
        self._cause = ""
        self._found: tuple[SessionCase, Difference] | None = None

    def shrink(self, played: Sequence[Exchanges], cause: str) -> tuple[SessionCase, Difference] | None:
        """None if the cause does not show again when the session is played anew."""
        self._cause, self._found = cause, None
        reset, *sent = as_sent(played)
        whole = SessionCase(reset.request["balances"], sent)
        later = list(_later_starts(whole, played))
        # These gain the most, so they are tried whatever is left of the budget.
        if not any(map(self._shows, [*later[:2], *_after_plain_rounds(whole, played), *later[2:], whole])):
            return None
        self._limit = min(self._requests + _MOST_FOR_ONE, MOST_REQUESTS)
        edits: tuple[_Edit, ...] = (
            _without_refusals,
            _fewer_plain_rounds,
            _fewer_players,
            _fewer_seats,
            _fewer_rounds,
            self._plain_rounds,
        )
        before = None
        while self._case != before:
            before = self._case
            for edit in edits:
                self._apply(edit)
            self._drop_requests()
            self._apply(self._plain_amounts)
        return self._found

    @property
    def _case(self) -> SessionCase:
        assert self._found is not None
        return self._found[0]

    def _apply(self, edit: _Edit) -> None:
        while self._requests < self._limit and any(self._takes(case) for case in edit(self._case)):
            pass

    def _drop_requests(self) -> None:
        """In runs that halve, from the end. The last request is the one that shows the cause."""
        for size in _halves(len(self._case.sent) // 2):
            end = len(self._case.sent) - 1
            while end > 0:
                self._takes(_replaced(self._case, max(end - size, 0), end))
                end = min(end - size, len(self._case.sent) - 1)

    def _takes(self, case: SessionCase) -> bool:
        before = self._case
        return self._requests < self._limit and case != before and self._shows(case) and self._case != before

    def _shows(self, case: SessionCase) -> bool:
        """If the case shows the cause, keep it up to the request that does."""
        episode = case.episode(self._rules)
        self._requests += len(episode.requests) + 1
        went = self._session.play(episode, "shrunk", None, self._rules)
        if went is None or went.lost:
            return False
        verdict = EpisodeVerdict(RoundRecord("", [], [], ""), None, [], went=went)
        for place, _ in WalletJudge(verdict, self._as_read, self._bound).steps():
            if found := next((each for each in verdict.differences if each.cause == self._cause), None):
                lead, end = len(case.leading(self._rules)), sum(at <= place for _, at in scripted([went]))
                self._found = case._replace(sent=as_sent([went, self._played_out(went)])[lead:end]), found
                return True
        return False

    def _played_out(self, went: Exchanges) -> Exchanges:
        """The rest of the last round, whose record tells which seat got which card."""
        replies = [reply for request, reply in went.said if reply.ok and request["op"] in ("start", "act")]
        return self._session.converse(
            lambda ask: play_out(ask, replies[-1]) if replies else None, Exchanges()
        )

    def _plain_rounds(self, case: SessionCase) -> Iterator[SessionCase]:
        """In a round, every seat stands on two cards with the same result."""
        sent = case.sent
        for start, each in enumerate(sent):
            if not each.by_seat or len(each.request["cards"]) <= len(plain_cards("wins", len(each.by_seat))):
                continue
            end = next((at for at in range(start, len(sent)) if sent[at].op == "open"), len(sent))
            last = max((at for at in range(start, end) if sent[at].op == "act"), default=start + 1)
            seats = sorted(each.by_seat, reverse=self._as_read.seat_order == "descending")
            stands = [Sent({"op": "act", "seat": seat, "action": STAND}) for seat in seats]
            before = [other for other in sent[start + 1 : last] if other.op != "act"]
            for result in AGAINST_19:
                deal = Sent(each.request | {"cards": plain_cards(result, len(seats))})
                yield _replaced(case, start, last, [deal, *before, *stands])

    def _plain_amounts(self, case: SessionCase) -> Iterator[SessionCase]:
        least = self._rules.min_bet
        plain = [format_amount(EXACT.multiply(least, count)) for count in _PLAIN_MINIMUMS]
        for player, balance in case.balances.items():
            for simpler in plain[: plain.index(balance)] if balance in plain else plain:
                yield case._replace(balances={**case.balances, player: simpler})
        for place, each in enumerate(case.sent):
            if each.op != "chip":
                continue
            amount, following = Decimal(each.request["amount"]), case.sent[place + 1 : place + 2]
            if amount > least:
                yield _replaced(case, place, place + 1, [_chip(each, least)])
            for other in following if not self._rules.chips else ():
                if other.op == "chip" and _chip(other, amount).request == _chip(each, amount).request:
                    both = EXACT.add(amount, Decimal(other.request["amount"]))
                    yield _replaced(case, place, place + 2, [_chip(each, both)])


def _chip(like: Sent, amount: Decimal) -> Sent:
    return Sent(like.request | {"amount": format_amount(amount)})


def _replaced(case: SessionCase, start: int, end: int, new: Iterable[Sent] = ()) -> SessionCase:
    return case._replace(sent=[*case.sent[:start], *new, *case.sent[end:]])


def _openings(played: Sequence[Exchanges]) -> list[tuple[int, TableView]]:
    """For each betting period but the first: where its requests begin, and the table as it opened."""
    found, phase = [], ""
    for number, (went, place) in enumerate(scripted(played)):
        if table := next((look.table for _, look in went.said[place + 1 : place + 2]), None):
            if table.phase == "betting" and phase == "settled":
                found.append((number, table))
            phase = table.phase
    return found


def _seated(table: TableView) -> list[Sent]:
    seats = sorted(table.seats, key=lambda held: held.extra)
    return [Sent({"op": "sit", "player": held.player, "seat": held.seat}) for held in seats]


def _later_starts(whole: SessionCase, played: Sequence[Exchanges]) -> Iterator[SessionCase]:
    """The last few periods alone, on a table that is set as they found it."""
    openings = _openings(played)
    for back in range(1, min(len(openings), _FEW_ROUNDS) + 1):
        start, table = openings[-back]
        balances = {name: format_amount(max(table.balances.get(name, ZERO), ZERO)) for name in whole.balances}
        yield SessionCase(balances, [*_seated(table), *whole.sent[start:]])


def _after_plain_rounds(whole: SessionCase, played: Sequence[Exchanges]) -> Iterator[SessionCase]:
    """For a fault that takes many rounds: as many plain ones, and then the last period."""
    openings = _openings(played)
    if len(played) < 3 or not openings:
        return
    start, table = openings[-1]
    mains = [held for held in table.seats if not held.extra and held.player in whole.balances]
    for held in sorted(mains, key=lambda held: Decimal(whole.balances[held.player]))[-1:]:
        for tail in ([], [*_seated(table), *whole.sent[start:]]):
            for result in AGAINST_19:
                plain = PlainRounds(held.player, held.seat, result, len(played) - bool(tail))
                yield SessionCase(whole.balances, tail, plain)


def _halves(count: int) -> Iterator[int]:
    while count:
        yield count
        count //= 2


def _fewer_plain_rounds(case: SessionCase) -> Iterator[SessionCase]:
    if plain := case.plain:
        for fewer in _halves(plain.rounds - 1):
            yield case._replace(plain=plain._replace(rounds=plain.rounds - fewer))


def _fewer_players(case: SessionCase) -> Iterator[SessionCase]:
    for player in case.balances if len(case.balances) > 1 else ():
        if case.plain is None or case.plain.player != player:
            seats = {each.request["seat"] for each in case.sent if each.op == "sit" and _by(each, player)}
            balances = {name: balance for name, balance in case.balances.items() if name != player}
            for gone in (seats, set[int]()):
                sent = [each for each in _without_seats(case.sent, gone) if not _by(each, player)]
                yield case._replace(balances=balances, sent=sent)


def _by(sent: Sent, player: str) -> bool:
    return sent.request.get("player") == player


def _fewer_seats(case: SessionCase) -> Iterator[SessionCase]:
    for seat in sorted({each.request["seat"] for each in case.sent if each.op == "sit"}):
        yield case._replace(sent=list(_without_seats(case.sent, {seat})))


def _without_seats(sent: Iterable[Sent], seats: Set[int]) -> Iterator[Sent]:
    """Their cards go too, so that the other seats keep theirs."""
    for each in sent:
        if each.op == "start":
            cards = list(each.request["cards"])
            for card in (card for seat in seats for card in each.by_seat.get(seat, ())):
                if same := [held for held in cards if same_card(card, held)]:
                    cards.remove(same[0])
            yield Sent(each.request | {"cards": cards}, each.by_seat)
        elif each.request.get("seat") not in seats:
            yield each


def _fewer_rounds(case: SessionCase) -> Iterator[SessionCase]:
    """Each keeps the seats that were taken in it."""
    ends = [0, *(place + 1 for place, each in enumerate(case.sent) if each.op == "open")]
    for size in _halves(len(ends) - 1):
        for start, end in zip(ends[::size], ends[size::size], strict=False):
            yield _replaced(case, start, end, (each for each in case.sent[start:end] if each.op == "sit"))


def _without_refusals(case: SessionCase) -> Iterator[SessionCase]:
    yield case._replace(sent=[*(each for each in case.sent[:-1] if not each.was_refused), *case.sent[-1:]])
