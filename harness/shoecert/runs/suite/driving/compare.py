"""Judges an episode by making the same requests of the engine."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from shoecert.core.reasons import blocking
from shoecert.core.result import ScenarioResult
from shoecert.judge.difference import Difference
from shoecert.judge.rounds.logged_party import described
from shoecert.judge.rounds.replay import replay
from shoecert.judge.verdict import PASSED, VOID, RoundVerdict
from shoecert.scenarios.scenario import Scenario
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.records import BadRecord, RoundRecord
from shoecert_drivers.tables.engine_table import EngineTable
from shoecert_drivers.tables.replies import Reply, check_reply
from shoecert_engine.cards import Card
from shoecert_engine.errors import InputError
from shoecert_engine.round import Round
from shoecert_engine.settings import Rules

from .outcomes import MISDEALT, misdealt, misrecorded, view_difference
from .player import Request
from .transcript import Exchanges
from .turns import ACTION_TOPICS, turn_difference

DEAL_REFUSED = blocking(
    "deal-refused", "the table refused to deal ({said})", "If it has bet limits, set min_bet and max_bet."
)
NOT_ALLOWED = blocking("deal-not-allowed", "the rules do not allow this deal ({rule})")
NOT_FINISHED = blocking("round-not-finished", "the round was not played to its end")


@dataclass(frozen=True)
class Origin:
    """The scenario that an episode came from."""

    name: str | None
    source: str
    clauses: tuple[str, ...] = ()

    @classmethod
    def of(cls, scenario: Scenario | ScenarioResult) -> "Origin":
        return cls(scenario.name, scenario.source, scenario.clauses)


@dataclass(slots=True)
class EpisodeVerdict(RoundVerdict):
    went: Exchanges = field(default_factory=Exchanges)
    origin: Origin = Origin(None, "")

    @property
    def status(self) -> str:
        # A betting scenario has been checked though it may deal no round.
        status = super(EpisodeVerdict, self).status
        return PASSED if status == VOID else status

    @property
    def kept_in_step(self) -> bool:
        """Whether the replies are known to have answered their own requests, and not earlier ones."""
        return self.unchecked is None and all(d.kind in ("payout", "dealer") for d in self.differences)


def judge_episode(rules: Rules, went: Exchanges, origin: Origin) -> EpisodeVerdict:
    record = RoundRecord(went.round_id, [], [], origin.source)
    verdict = EpisodeVerdict(record, None, [], scenario=origin.name, went=went, origin=origin)
    if went.lost is not None:
        # Its replies may have been out of step with the requests, so they prove nothing.
        verdict.unchecked = blocking("table-lost", went.lost)
        return verdict
    engine = EngineTable(rules)
    shoe: Sequence[Card] = ()
    last = "the reset"
    wrong_offers: dict[str, Difference] = {}
    for step, (request, reply) in enumerate(went.said):
        if step == 0 and not reply.ok:
            verdict.unchecked = DEAL_REFUSED(said=str(reply.reason)[:120])
            break
        shoe = request.get("cards", shoe)
        before, due = engine.round, engine.handle(request)
        if step == 0 and not due["ok"]:
            verdict.unchecked = NOT_ALLOWED(rule=due["reason"])
            break
        difference = _compare_step(engine, before, request, due, reply, last)
        last = last if request["op"] == "look" else "the round" if reply.round else _told(request)
        if difference is not None and reply.ok == due["ok"] and _same_turn(due, reply):
            # The two are still in step, so what follows can be compared too.
            wrong_offers.setdefault(difference.cause, difference)
        elif difference is not None:
            if not any(_one_fault(offer, difference) for offer in wrong_offers.values()):
                verdict.differences.append(difference)
            # The record that play ends in may show the cause, or what it cost.
            ending = [
                later.round for asked, later in went.said[step:] if later.round and asked["op"] != "look"
            ]
            if ending and went.said[0][0]["op"] == "deal":
                _judge_record(verdict, rules, None, ending[0], shoe)
            break
        elif reply.ok and reply.round is not None:
            _judge_record(verdict, rules, engine.round, reply.round, shoe)
        if verdict.differences:
            break
    else:
        if went.said and went.said[0][0]["op"] == "deal" and verdict.replay is None:
            verdict.unchecked = verdict.unchecked or NOT_FINISHED
    if not any(difference.cause == MISDEALT for difference in verdict.differences):
        verdict.differences[:0] = wrong_offers.values()
    if origin.clauses and went.said and went.said[0][0]["op"] == "reset":
        verdict.differences = [_citing(difference, origin) for difference in verdict.differences]
    return verdict


def _same_turn(due: Request, reply: Reply) -> bool:
    turn = due.get("turn")
    return bool(turn and reply.turn and (turn["seat"], turn["hand"]) == (reply.turn.seat, reply.turn.hand))


def _one_fault(offer: Difference, later: Difference) -> bool:
    """Whether the table merely went on to allow what it had wrongly offered."""
    return later.observed == "allowed" and (offer.seat, offer.topic) == (later.seat, later.topic)


def _citing(difference: Difference, origin: Origin) -> Difference:
    """In a betting scenario, the scenario knows best which clause is at stake."""
    about_money = difference.topic is not None and difference.kind in ("payout", "dealer")
    return difference if about_money else difference._replace(clause=origin.clauses[0])


def _compare_step(
    engine: EngineTable, before: Round | None, request: Request, due: Request, reply: Reply, last: str
) -> Difference | None:
    op, seat = request["op"], request.get("seat")
    if due["ok"] != reply.ok:
        doing = request["action"] if op == "act" else op
        what, setting = _told(request), None
        if reply.ok:
            if op == "act" and before is not None and any(bet.seat == seat for bet in before.bets):
                place = before.turn.hand if before.turn and before.turn.seat == seat else 0
                what += f" on {described(before.seat(int(seat or 0)).hands[place - 1])}"
                setting = refused.setting if (refused := before.refusal(doing, seat)) else None
            text = f"the table allowed {what}, but {due['reason']}"
            cause = f"{doing} allowed, but {due['reason']}" if op == "act" else f"{doing} allowed wrongly"
            return Difference(
                "decision", due.get("topic"), cause, text, "refused", "allowed", seat, setting=setting
            )
        text = f"the table refused {what} ({str(reply.reason)[:120]}), but the rules allow it"
        topic = ACTION_TOPICS.get(doing, doing) if op == "act" else None
        return Difference("decision", topic, f"{doing} refused wrongly", text, "allowed", "refused", seat)
    if not reply.ok:
        return None
    if op == "look":
        view = check_reply(op, due).table
        assert view is not None and reply.table is not None
        return view_difference(view, reply.table, last)
    if due.get("warning") and not reply.warning:
        text = f"{_told(request)} raised no warning, but an extra seat must"
        return Difference("decision", None, "no warning on an extra seat", text, "a warning", "none", seat)
    if op not in ("deal", "act", "start"):
        return None
    dealt, was_due = reply.turn is not None or reply.round is not None, "turn" in due or "round" in due
    if dealt != was_due:
        states = ("a round", "no round") if was_due else ("no round", "a round")
        text = f"the table dealt {states[1]}, but {'a' if was_due else 'no'} bet was due to play"
        return Difference("decision", "confirm", "the wrong bets played", text, *states)
    return turn_difference(engine.round, reply) if engine.round and dealt else None


def _told(request: Request) -> str:
    if request["op"] == "act":
        return str(request["action"])
    details = [f"{key} {request[key]}" for key in ("player", "seat", "amount", "seconds") if key in request]
    return str(request["op"]) + (f" ({', '.join(details)})" if details else "")


def _judge_record(
    verdict: EpisodeVerdict, rules: Rules, engine: Round | None, data: Request, shoe: Sequence[Card]
) -> None:
    """`engine` is the engine's round if the table kept in step with it."""
    source = verdict.entry.source
    try:
        record = parse_round(data | {"round": verdict.went.round_id}, source)
    except InputError as error:
        record = BadRecord(source, str(error))
    if isinstance(record, BadRecord) or record.void is not None:
        problem = record.problem if isinstance(record, BadRecord) else f"the table voided it ({record.void})"
        text = f"the table's record was not judged: {problem}"
        verdict.differences.append(Difference("record", None, "a record that cannot be read", text))
        return
    replayed = replay(rules, record)
    verdict.entry, verdict.replay, verdict.witnessed = record, replayed, True
    if engine is not None:
        verdict.differences += misrecorded(engine, record)
    # Offers and refusals were seen at first hand, which is better than what a record implies of them.
    found = [d for d in replayed.differences if d.kind != "decision" or not replayed.in_order]
    if wrong_cards := misdealt(replayed, shoe):
        # With other cards the turns differ too, and that is the same fault.
        verdict.differences = [wrong_cards]
    elif engine is not None and not verdict.differences:
        found = [
            d
            for d in replayed.differences
            if d in found or (d.topic == "insurance-offer" and _offered(engine))
        ]
    verdict.differences += found


def _offered(engine: Round) -> bool:
    """Whether no balance kept a seat from insuring, so that the record's word on the offer can be held to."""
    return len({seat.insurance_offered for seat in engine.deal.seats}) == 1 and (
        engine.deal.seats[0].insurance_offered == (engine.deal.dealer.cards[0][0] == "A")
    )
