"""Writes a session as a Gherkin scenario that makes the same requests again."""

from collections.abc import Iterator, Sequence, Set
from decimal import Decimal

from shoecert.core.profile import Profile
from shoecert.core.rulebook import clause_tag
from shoecert.judge.difference import Difference
from shoecert.runs.suite.driving.player import LOOK, Request, stacked_shoe
from shoecert.runs.suite.driving.transcript import Exchanges
from shoecert.runs.suite.driving.turns import question_in
from shoecert.runs.suite.driving.verdicts import EpisodeVerdict
from shoecert.scenarios.exploring.writer import Line, decision_words, written
from shoecert.scenarios.scenario import MUST_HOLD
from shoecert.scenarios.steps.betting_steps import BUTTONS
from shoecert_drivers.logs.records import RoundRecord
from shoecert_drivers.tables.engine_table import EngineTable
from shoecert_drivers.tables.replies import check_reply
from shoecert_engine import Rules
from shoecert_engine.cards import Card
from shoecert_engine.hands import DECLINE, EVEN_MONEY, SURRENDER
from shoecert_engine.money import format_amount

from .duties import Duty
from .judging import WalletJudge
from .session_case import SessionCase

_PRESSES = {op: verb for verb, op in BUTTONS.items()}
_WORDS = {
    "sit": ("sits at seat {seat}", "sit at seat {seat}"),
    "leave": ("leaves seat {seat}", "leave seat {seat}"),
    "chip": ("puts a chip of {amount} on seat {seat}", "put a chip of {amount} on seat {seat}"),
    "lower": ("lowers seat {seat} by {amount}", "lower seat {seat} by {amount}"),
    "deposit": ("deposits {amount}", "deposit {amount}"),
    "withdraw": ("withdraws {amount}", "withdraw {amount}"),
    **{op: (_PRESSES.get(op, f"{op}s"), op) for op in (*_PRESSES, "disconnect", "reconnect")},
}
"""Each request as done, and as tried."""
_FEWEST_CARDS = 4


def session_text(profile: Profile, bound: Set[str], case: SessionCase, name: str, found: Difference) -> str:
    """An indented scenario, for `feature_text`. Its outcomes are the engine's."""
    played = _OnTheEngine(profile.rules, case)
    lines = [("Given", f"{player} has a balance of {balance}") for player, balance in case.balances.items()]
    if plain := case.plain:
        bet = f"a bet of the minimum on seat {plain.seat} in {plain.rounds} round{'s' * (plain.rounds != 1)} running"
        lines += [
            ("When", f"{plain.player} sits at seat {plain.seat}"),
            ("When", f"{plain.player} {plain.result} {bet}"),
        ]
    verdict = EpisodeVerdict(RoundRecord("", [], [], ""), None, [], went=played.went)
    steps = list(WalletJudge(verdict, profile.rules, bound).steps())
    for place, duty in steps[len(case.leading(profile.rules)) :]:
        request, reply = played.went.said[place]
        lines.append(
            _line(request, reply.ok, duty, played.shoes.get(place, []), played.offers.get(place, ()))
        )
    lines += [*played.outcome(found.seat), *played.last_answer()]
    clause = found.clause_in(profile) or profile.clause_for("balance")
    tags = ("betting", MUST_HOLD, clause_tag(clause) if clause else "balance")
    return written(profile, tags, name, lines, played.settings_used)


class _OnTheEngine:
    def __init__(self, rules: Rules, case: SessionCase) -> None:
        self.went, self._engine = Exchanges(wallet=True, lost=None), EngineTable(rules)
        self.shoes: dict[int, list[Card]] = {}
        """By the place of each `start`, the cards that the engine or the table took."""
        self.offers: dict[int, tuple[str, ...]] = {}
        """By the place of each request in mid-round, what the hand in turn was offered."""
        self.settings_used: set[str] = set()
        dealt_at = 0
        ended = {id(each.request) for each in case.sent if each.by_seat}
        for request in (*case.leading(rules), *(each.request for each in case.sent)):
            place = len(self.went.said)
            if self._engine.round and self._engine.round.turn:
                self.offers[place] = self._engine.round.turn.offered
            if request["op"] == "start":
                self.shoes[place] = request["cards"][: None if id(request) in ended else _FEWEST_CARDS]
                request = request | {"cards": stacked_shoe(request["cards"], "")}
            if self._ask(request) and request["op"] == "start":
                dealt_at = place
            self._ask(LOOK)
            if round_ := self._engine.round:
                self.shoes[dealt_at] = max(self.shoes[dealt_at], list(round_.deal.drawn), key=len)
                self.settings_used |= round_.deal.settings_used

    def _ask(self, request: Request) -> bool:
        reply = check_reply(request["op"], self._engine.handle(request))
        self.went.said.append((request, reply))
        return reply.ok

    def last_answer(self) -> Iterator[Line]:
        """A scenario declines such a turn at once unless a later step answers it, which would skip the attempts."""
        turn = self._engine.round.turn if self._engine.round else None
        if turn and _is_declined_unless_answered(turn.offered):
            yield "When", f"seat {turn.seat} {decision_words(DECLINE, turn.offered)}"

    def outcome(self, seat: int | None) -> Iterator[Line]:
        table = self._engine.table
        assert table is not None
        for held in table.seats:
            if held.seat == seat:
                yield (
                    "Then",
                    f"seat {seat} has {f'a bet of {format_amount(held.bet)}' if held.bet else 'no bet'}",
                )
        for player, balance in table.balances.items():
            yield "Then", f"the balance of {player} is {format_amount(balance)}"


def _is_declined_unless_answered(offered: Sequence[str]) -> bool:
    return question_in(offered) in (EVEN_MONEY, SURRENDER)


def _line(
    request: Request, accepted: bool, duty: Duty | None, cards: list[Card], offered: Sequence[str]
) -> Line:
    """A request is written as done, or as refused, only where every sound table does so."""
    who, done, tried = _words(request, cards, offered)
    is_answer = request["op"] == "act" and _is_declined_unless_answered(offered)
    if accepted and (duty.accept if duty else is_answer or request["op"] in ("transfer", "start", "open")):
        return "When", f"{who} {done}".strip() if request["op"] != "open" else done
    if not accepted and duty and not duty.accept and (request["op"] != "act" or request["seat"] > 0):
        return "Then", f"{who} tries to {tried} and is refused"
    return "When", f"{who} tries to {tried}"


def _words(request: Request, cards: list[Card], offered: Sequence[str]) -> tuple[str, str, str]:
    op = request["op"]
    if op == "act":
        return f"seat {request['seat']}", decision_words(request["action"], offered), request["action"]
    if op == "wait":
        return "", "1 second passes" if request["seconds"] == 1 else f"{request['seconds']} seconds pass", ""
    if op == "start":
        return "the dealer", f"deals from a shoe of {' '.join(cards)}", "deal"
    if op == "open":
        return "the dealer", "betting opens", "open betting"
    if op == "transfer":
        amount = Decimal(request["amount"])
        op, request = (
            "withdraw" if amount < 0 else "deposit",
            request | {"amount": format_amount(amount.copy_abs())},
        )
    done, tried = (words.format(**request) for words in _WORDS[op])
    return request["player"], done, tried
