"""Cuts a session down for as long as a table still shows the same cause. Every edit is tried on the table."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from decimal import Decimal
from itertools import islice

from shoecert.judge.difference import Difference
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

    def shrink(self, played: Sequence[Exchanges], cause: str) -> tuple[SessionCase, Difference] | None:
        """None if the cause does not show again when the session is played anew."""
        self._cause, self._limit = cause, min(self._requests + _MOST_FOR_ONE, MOST_REQUESTS)
        reset, *sent = as_sent(played)
        whole = SessionCase(reset.request["balances"], sent)
        starts = _later_starts(whole, played)
        # The first tries are made whatever is left of the budget, since they gain the most.
        found = self._first(
            [*islice(starts, 2), *_after_plain_rounds(whole, played), *starts, whole], spare=4
        )
        edits: tuple[_Edit, ...] = (
            _fewer_plain_rounds,
            _fewer_players,
            _fewer_seats,
            _fewer_rounds,
            _plain_rounds,
            _fewer_requests,
            self._plain_amounts,
        )
        before = None
        while found and found[0] != before:
            before = found[0]
            for edit in edits:
                while smaller := self._first(edit(found[0])):
                    found = smaller
        return found

    def _first(self, cases: Iterable[SessionCase], spare: int = 0) -> tuple[SessionCase, Difference] | None:
        for tried, case in enumerate(cases):
            if self._session.lost or (self._requests >= self._limit and tried >= spare):
                break
            if found := self._showing(case):
                return found
        return None

    def _showing(self, case: SessionCase) -> tuple[SessionCase, Difference] | None:
        """The case up to the request at which the cause shows, if it does."""
        episode = case.episode(self._rules)
        self._requests += len(episode.requests) + 1
        went = self._session.play(episode, "shrunk", None, self._rules)
        if went is None or went.lost:
            return None
        verdict = EpisodeVerdict(RoundRecord("", [], [], ""), None, [], went=went)
        for place, _ in WalletJudge(verdict, self._as_read, self._bound).steps():
            if found := next((each for each in verdict.differences if each.cause == self._cause), None):
                lead, end = len(case.leading(self._rules)), sum(at <= place for _, at in scripted([went]))
                return case._replace(sent=as_sent([went])[lead:end]), found
        return None

    def _plain_amounts(self, case: SessionCase) -> Iterator[SessionCase]:
        least = self._rules.min_bet
        plain = [format_amount(EXACT.multiply(least, count)) for count in _PLAIN_MINIMUMS]
        for player, balance in case.balances.items():
            for other in plain[: plain.index(balance)] if balance in plain else plain:
                yield case._replace(balances={**case.balances, player: other})
        for place, each in enumerate(case.sent):
            if each.op == "chip" and Decimal(each.request["amount"]) > least:
                yield _replaced(
                    case, place, place + 1, [Sent(each.request | {"amount": format_amount(least)})]
                )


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
    if len(openings) <= _FEW_ROUNDS:
        return
    start, table = openings[-1]
    mains = [held for held in table.seats if not held.extra and held.player in whole.balances]
    for held in sorted(mains, key=lambda held: Decimal(whole.balances[held.player]))[-1:]:
        for result in AGAINST_19:
            plain = PlainRounds(held.player, held.seat, result, len(played) - 1)
            yield SessionCase(whole.balances, [*_seated(table), *whole.sent[start:]], plain)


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


def _plain_rounds(case: SessionCase) -> Iterator[SessionCase]:
    """A round of one seat becomes four cards and a stand."""
    for start, each in enumerate(case.sent):
        if len(each.by_seat) != 1 or len(each.request["cards"]) <= len(plain_cards("wins")):
            continue
        end = next((at for at in range(start, len(case.sent)) if case.sent[at].op == "open"), len(case.sent))
        acts = [at for at in range(start, end) if case.sent[at].op == "act"]
        stand = Sent({"op": "act", "seat": next(iter(each.by_seat)), "action": STAND})
        for result in AGAINST_19:
            for kept in ((), acts[-1:]):
                deal, last = (
                    Sent(each.request | {"cards": plain_cards(result)}),
                    acts[-1] if acts else start + 1,
                )
                before = [case.sent[at] for at in range(start + 1, last) if at not in acts]
                after = [case.sent[at] for at in range(last, end) if at not in acts or at in kept]
                yield _replaced(case, start, end, [deal, *before, stand, *after])


def _fewer_requests(case: SessionCase) -> Iterator[SessionCase]:
    count = len(case.sent)
    for size in _halves(count // 2):
        for end in range(count - 1, 0, -size):
            yield _replaced(case, max(end - size, 0), end)
