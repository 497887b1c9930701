"""Compares a table's turns and refusals with the engine's."""

from dataclasses import replace

from shoecert.judge.difference import Difference
from shoecert.judge.rounds.logged_party import described
from shoecert_drivers.tables.replies import Reply, TurnReply
from shoecert_engine.decisions import NO_INSURANCE, refusal
from shoecert_engine.hands import ACTIONS, DECLINE, HAND_ACTIONS, HIT, INSURE, STAND
from shoecert_engine.round import INSURANCE_OFFER, Round
from shoecert_engine.settings import SETTINGS, Affects, parse_setting, settings_that

ACTION_TOPICS = {"split": "split-pair", INSURE: "insurance-offer", DECLINE: "insurance-offer"}
_DECIDED_BY = {"peek": "peek", "insurance-offer": "insurance"}
_OFFER_VALUES = [
    (name, parse_setting(name, value))
    for name in settings_that(Affects.OFFERS)
    for value in SETTINGS[name].values
]


def turn_difference(engine: Round, reply: Reply) -> Difference | None:
    """`engine` has made the same moves as the table, whose reply holds a turn or the round."""
    due, told = engine.turn, reply.turn
    if due is None and told is None:
        return None
    if due is not None and told is not None and (due.seat, due.hand) == (told.seat, told.hand):
        return None if set(due.offered) == set(told.offered) else _offers_differ(engine, told)
    if told is not None and (ended := _asked_when_ended(engine, told)):
        return ended
    assert due is not None
    hand = _hand(engine, due.seat, due.hand)
    asked = f"asked seat {told.seat}, hand {told.hand}" if told else "ended the round"
    if due.offered == INSURANCE_OFFER:
        topic, cause, what = "insurance-offer", "insurance not offered under an ace", "the offer of insurance"
    elif told is None and engine.deal.dealer.blackjack:
        topic, cause, what = "peek", "a round ended by a peek that the rules do not have", "a decision"
    else:
        topic = "seat-order" if told and told.seat != due.seat else "ace" if "A" in hand else HIT
        cause, what = "a hand that was not asked in its turn", "a decision"
    text = f"{hand} was due {what}, but the table {asked}"
    setting = allowed_by(engine, HIT) if topic in (HIT, "ace") else _DECIDED_BY.get(topic)
    offered = ", ".join(due.offered)
    return Difference(
        "decision", topic, cause, text, offered, "not asked", due.seat, due.hand, setting=setting
    )


def allowed_by(engine: Round, action: str) -> str | None:
    """The setting under another value of which the hand in turn could not take this action."""
    if engine.turn is None or action not in HAND_ACTIONS:
        return None
    seat = engine.seat(engine.turn.seat)
    hand = seat.hands[engine.turn.hand - 1]
    for name, value in _OFFER_VALUES:
        refused = refusal(replace(engine.rules, **{name: value}), seat, hand, action)
        # That a lower cap would end the hand is no reason to cite the cap.
        if refused and refused.setting == name and refused.topic != "card-cap":
            return name
    return None


def _hand(engine: Round, seat: int, place: int) -> str:
    return f"{described(engine.seat(seat).hands[place - 1])} against {engine.deal.dealer.cards[0]}"


def _offers_differ(engine: Round, told: TurnReply) -> Difference:
    due = engine.turn
    assert due is not None
    hand = _hand(engine, due.seat, due.hand)
    extra = [action for action in told.offered if action not in due.offered]
    missing = [action for action in due.offered if action not in told.offered]
    setting = None
    if due.offered == INSURANCE_OFFER and missing:
        topic, cause, setting = "insurance-offer", "insurance not offered under an ace", "insurance"
        text = (
            f"{hand} was due the offer of insurance, but was offered {', '.join(told.offered) or 'nothing'}"
        )
    elif extra:
        refused = engine.refusal(extra[0])
        assert refused is not None
        known = extra[0] in ACTIONS
        topic, cause = (
            refused.topic,
            f"{extra[0]} offered, but {refused.reason}" if known else "an unknown offer",
        )
        text, setting = f"{hand} was offered {extra[0][:40]}, but {refused.reason}", refused.setting
    else:
        topic, cause = ACTION_TOPICS.get(missing[0], missing[0]), f"{missing[0]} not offered when due"
        text = f"{hand} was due the offer to {' and '.join(missing)}, but did not get it"
        setting = allowed_by(engine, missing[0])
    offers = ", ".join(due.offered), ", ".join(told.offered)
    return Difference("decision", topic, cause, text, *offers, due.seat, due.hand, setting=setting)


def _asked_when_ended(engine: Round, told: TurnReply) -> Difference | None:
    seat = next((seat for seat in engine.deal.seats if seat.number == told.seat), None)
    offered, setting = ", ".join(told.offered), None
    if seat is None or not 1 <= told.hand <= len(seat.hands):
        topic, hand, reason = "seat-order", f"hand {told.hand}", "there is no such hand in play"
    elif set(told.offered) == set(INSURANCE_OFFER) and not engine.rules.insurance:
        (topic, reason, setting), hand = NO_INSURANCE, _hand(engine, told.seat, told.hand)
    elif set(told.offered) == set(INSURANCE_OFFER) and engine.deal.dealer.cards[0][0] != "A":
        topic, hand, reason = "insurance-offer", _hand(engine, told.seat, told.hand), "no ace is up"
    elif len(seat.hands[told.hand - 1].cards) > 1 and (
        refused := refusal(engine.rules, seat, seat.hands[told.hand - 1], STAND)
        or refusal(engine.rules, seat, seat.hands[told.hand - 1], HIT)
    ):
        if engine.turn is not None and engine.turn.offered == INSURANCE_OFFER:
            return None
        (topic, reason, setting), hand = refused, _hand(engine, told.seat, told.hand)
    elif engine.turn is None:
        topic, hand, reason = "dealer-turn", _hand(engine, told.seat, told.hand), "the round is over"
    else:
        return None
    text = f"{hand} was offered {offered}, but {reason}"
    return Difference(
        "decision",
        topic,
        f"a hand was asked, but {reason}",
        text,
        "no turn",
        offered,
        told.seat,
        told.hand,
        setting=setting,
    )
