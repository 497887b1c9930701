"""Judges an episode by making the same requests of the engine."""

from collections.abc import Iterator, Set

from shoecert.core.reasons import blocking
from shoecert.judge.difference import Difference
from shoecert.judge.rounds.logged_party import described
from shoecert_drivers.tables.engine_table import EngineTable
from shoecert_drivers.tables.replies import Reply, check_reply
from shoecert_engine.cards import Card
from shoecert_engine.round import Round
from shoecert_engine.settings import Rules

from .hidden_cards import hidden_card_shown
from .player import Request, told
from .records import MISDEALT, judge_record
from .transcript import ASIDE, OPEN, Exchanges
from .turns import ACTION_TOPICS, asks_the_same, turn_difference
from .verdicts import EpisodeVerdict
from .views import view_difference

DEAL_REFUSED = blocking(
    "deal-refused", "the table refused to deal ({said})", "If it has bet limits, set min_bet and max_bet."
)
NOT_ALLOWED = blocking("deal-not-allowed", "the rules do not allow this deal ({rule})")
NOT_FINISHED = blocking("round-not-finished", "the round was not played to its end")


def compare_play(verdict: EpisodeVerdict, rules: Rules, last_round: Set[Card]) -> None:
    """A round of play. The betting scenarios in the evidence of 0.1.0 are judged this way too."""
    said, engine, last = verdict.went.said, EngineTable(rules), "the reset"
    is_play = bool(said) and said[0][0]["op"] == "deal"
    dealt: Request = {}
    in_step: dict[str, Difference] = {}
    """The differences after which the two went on together."""
    for step, (request, reply) in enumerate(said):
        if step == 0 and not reply.ok:
            verdict.unchecked = DEAL_REFUSED(said=str(reply.reason)[:120])
            break
        before, due = engine.round, engine.handle(request)
        if step == 0 and not due["ok"]:
            verdict.unchecked = NOT_ALLOWED(rule=due["reason"])
            break
        dealt = request if "cards" in request and reply.ok else dealt
        difference = _compare_step(engine, before, request, due, reply, last)
        difference = difference or _compare_progress(engine, request, due, reply)
        last = last if request["op"] == "look" else "the round" if reply.round else told(request)
        if difference is not None and reply.ok == due["ok"] and _same_turn(due, reply):
            in_step.setdefault(difference.cause, difference)
        elif difference is not None:
            if not any(_one_fault(offer, difference) for offer in in_step.values()):
                verdict.differences.append(difference)
            verdict.judged_in_part = verdict.replay is None or not is_play
            # The record that play ends in may show the cause, or what it cost.
            ending = [later.round for asked, later in said[step:] if later.round and asked["op"] != "look"]
            if ending and is_play and verdict.replay is None:
                _add_record(verdict, rules, dealt, ending[0], None)
            break
        elif reply.ok and reply.round is not None and request["op"] != "look":
            _add_record(verdict, rules, dealt, reply.round, engine.round)
            if verdict.differences and not (is_play and verdict.replay):
                break
        if engine.round and (
            shown := hidden_card_shown(engine.round, reply, request["op"], last_round, verdict.is_unrelated)
        ):
            in_step.setdefault(shown.cause, shown)
    else:
        if is_play and verdict.replay is None:
            verdict.unchecked = verdict.unchecked or NOT_FINISHED
    if misdealt := [difference for difference in verdict.differences if difference.cause == MISDEALT]:
        verdict.differences, verdict.judged_in_part = misdealt, True
    else:
        verdict.differences[:0] = in_step.values()
    if not is_play:
        verdict.differences = [_citing(difference, verdict) for difference in verdict.differences]


def compare_betting(verdict: EpisodeVerdict, rules: Rules) -> None:
    """What a betting scenario asks for beyond what must hold. Its turns and records have been judged."""
    engine, has_choice = EngineTable(rules), False
    for request, reply, look, is_open in _scripted_steps(verdict.went):
        before, due, look_request = engine.round, engine.handle(request), {"op": "look"}
        # A table's offers may follow money that was moved in mid-round, and the engine's do not.
        has_choice = is_open or (has_choice and request["op"] == "act")
        difference = None
        if not is_open or request["op"] in ("act", "start"):
            difference = _compare_step(engine, before, request, due, reply, "")
        last = "the round" if reply.round else told(request)
        due_look = engine.handle(look_request)
        if look.table and look.table.phase == "settled":
            # A table may free a seat now or when betting opens.
            held = {each.seat for each in look.table.seats}
            due_look["table"]["seats"] = [each for each in due_look["table"]["seats"] if each["seat"] in held]
        difference = difference or _compare_step(engine, None, look_request, due_look, look, last)
        if difference and has_choice:
            verdict.chose_otherwise = True
        elif difference:
            verdict.differences.append(_citing(difference, verdict))
        if difference:
            return


def _scripted_steps(went: Exchanges) -> Iterator[tuple[Request, Reply, Reply, bool]]:
    """Each request of the scenario, its reply, the last look before the next, and whether its outcome is open."""
    places = [
        place
        for place, (request, _) in enumerate(went.said)
        if request["op"] != "look" and went.roles.get(place) != ASIDE
    ]
    for place, following in zip(places, [*places[1:], len(went.said)], strict=True):
        yield *went.said[place], went.said[following - 1][1], went.roles.get(place) == OPEN


def _add_record(
    verdict: EpisodeVerdict, rules: Rules, dealt: Request, data: Request, engine: Round | None
) -> None:
    offers_bind = engine is not None and _all_could_insure(engine)
    verdict.add(judge_record(rules, dealt, data, verdict.blank_record, engine, offers_bind=offers_bind))


def _all_could_insure(engine: Round) -> bool:
    due = engine.rules.insurance and engine.deal.dealer.cards[0][0] == "A"
    asked = (seat for seat in engine.deal.seats if not (engine.rules.even_money and seat.hands[0].blackjack))
    return all(seat.insurance_offered == due for seat in asked)


def _same_turn(due: Request, reply: Reply) -> bool:
    turn, asked = due.get("turn"), reply.turn
    if not (turn and asked) or (turn["seat"], turn["hand"]) != (asked.seat, asked.hand):
        return False
    return asks_the_same(turn["offered"], asked.offered)


def _one_fault(offer: Difference, later: Difference) -> bool:
    """Whether the table merely went on to allow what it had wrongly offered."""
    return later.observed == "allowed" and (offer.seat, offer.topic) == (later.seat, later.topic)


def _citing(difference: Difference, verdict: EpisodeVerdict) -> Difference:
    """In a betting scenario, the scenario knows best which clause is at stake."""
    about_money = difference.topic is not None and difference.kind in ("payout", "dealer")
    clauses = verdict.origin.clauses
    return difference if about_money or not clauses else difference._replace(clause=clauses[0])


def _compare_step(
    engine: EngineTable, before: Round | None, request: Request, due: Request, reply: Reply, last: str
) -> Difference | None:
    op, seat = request["op"], request.get("seat")
    if due["ok"] != reply.ok:
        doing = request["action"] if op == "act" else op
        what, setting = told(request), None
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
        text = f"{told(request)} raised no warning, but an extra seat must"
        return Difference("decision", None, "no warning on an extra seat", text, "a warning", "none", seat)
    return None


def _compare_progress(engine: EngineTable, request: Request, due: Request, reply: Reply) -> Difference | None:
    if not reply.ok or request["op"] not in ("deal", "act", "start"):
        return None
    dealt, was_due = reply.turn is not None or reply.round is not None, "turn" in due or "round" in due
    if dealt != was_due:
        states = ("a round", "no round") if was_due else ("no round", "a round")
        text = f"the table dealt {states[1]}, but {'a' if was_due else 'no'} bet was due to play"
        return Difference("decision", "confirm", "the wrong bets played", text, *states)
    return turn_difference(engine.round, reply) if engine.round and dealt else None
