"""Compares a table's turns and refusals with the engine's."""

from collections.abc import Sequence
from dataclasses import replace

from shoecert.judge.difference import Difference
from shoecert.judge.rounds.logged_party import described
from shoecert_drivers.tables.replies import Reply, TurnReply
from shoecert_engine.cards import POINTS
from shoecert_engine.decisions import NO_INSURANCE, Refusal, peeks, refusal
from shoecert_engine.hands import (
    ACTIONS,
    DECLINE,
    EVEN_MONEY,
    HAND_ACTIONS,
    HIT,
    INSURE,
    STAND,
    SURRENDER,
    TIME_OUT,
    Hand,
)
from shoecert_engine.round import INSURANCE_OFFER, Round
from shoecert_engine.settings import SETTINGS, Affects, parse_setting, settings_that

ACTION_TOPICS = {"split": "split-pair", INSURE: "insurance-offer", DECLINE: "insurance-offer"}
_DECIDED_BY = {"peek": "peek", "insurance-offer": "insurance"}
_OFFER_VALUES = [
    (name, parse_setting(name, value))
    for name in settings_that(Affects.OFFERS)
    for value in SETTINGS[name].values
]


_EARLY_OFFERS = {EVEN_MONEY: ("even money", "even_money"), SURRENDER: ("early surrender", "surrender")}
"""The turns before play other than insurance: the words for each, and its setting."""


def question_in(offered: Sequence[str]) -> str | None:
    """For a turn before play, the action that it is about. None for a turn of play."""
    if DECLINE not in offered and INSURE not in offered:
        return None
    return next((action for action in (INSURE, *_EARLY_OFFERS) if action in offered), INSURE)


def asks_the_same(due: Sequence[str], told: Sequence[str]) -> bool:
    """Whether play can go on together, though the offers differ."""
    questions = {question_in(due), question_in(told)}
    return len(questions) == 1 or questions.isdisjoint(_EARLY_OFFERS)


def turn_difference(engine: Round, reply: Reply) -> Difference | None:
    """`engine` has made the same moves as the table, whose reply holds a turn or the round."""
    due, told = engine.turn, reply.turn
    if due is None and told is None:
        return None
    same_hand = due is not None and told is not None and (due.seat, due.hand) == (told.seat, told.hand)
    if due and told and same_hand and set(due.offered) == set(told.offered):
        return None
    if found := (told and (_asked_after_time_out(engine, told) or _offer_not_due(engine, told))) or (
        _offer_not_made(engine, told, same_hand)
    ):
        return found
    if told and same_hand:
        return _offers_differ(engine, told)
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


def _held(engine: Round, told: TurnReply) -> Hand | None:
    hands = next((seat.hands for seat in engine.deal.seats if seat.number == told.seat), [])
    return hands[told.hand - 1] if 1 <= told.hand <= len(hands) else None


def _unwanted_turn(told: TurnReply, topic: str, cause: str, text: str, setting: str | None) -> Difference:
    offered = ", ".join(told.offered)
    return Difference(
        "decision", topic, cause, text, "no turn", offered, told.seat, told.hand, setting=setting
    )


def _asked_after_time_out(engine: Round, told: TurnReply) -> Difference | None:
    if not ((hand := _held(engine, told)) and hand.timed_out):
        return None
    text = "the hand was asked again after its time ran out, but the table decides for it until it ends"
    return _unwanted_turn(told, TIME_OUT, "a hand was asked after its time-out", text, "timeout_decision")


def _offer_not_due(engine: Round, told: TurnReply) -> Difference | None:
    """Even money, or an early surrender, for a hand that has no such turn to come."""
    rules, hand, question = engine.rules, _held(engine, told), question_in(told.offered)
    if hand is None or question not in _EARLY_OFFERS:
        return None
    up = POINTS[engine.deal.dealer.cards[0]]
    if any(turn.seat == told.seat and question_in(turn.offered) == question for turn, _ in engine.history):
        why = "the seat had answered that"
    elif question == EVEN_MONEY and not (rules.even_money and hand.blackjack and up == 1):
        why = "it is only for a blackjack under an ace" if rules.even_money else "this game has no even money"
    elif question == EVEN_MONEY:
        return None
    elif rules.surrender != "early":
        why = f"this game has {'no' if rules.surrender == 'none' else 'only late'} surrender"
    elif hand.blackjack:
        why = "a blackjack does not surrender"
    elif rules.hole_card == "none" or up not in (1, 10) or not peeks(rules, up):
        why = "the dealer does not peek under this card"
    else:
        return None
    what, setting = _EARLY_OFFERS[question]
    text = f"{_hand(engine, told.seat, told.hand)} was offered {what}, but {why}"
    return _unwanted_turn(told, question, f"{what} offered, but {why}", text, setting)


def _offer_not_made(engine: Round, told: TurnReply | None, same_hand: bool) -> Difference | None:
    """Even money, or an early surrender, that was due now."""
    due = engine.turn
    if due is None or (question := question_in(due.offered)) not in _EARLY_OFFERS:
        return None
    assert question is not None
    (what, setting), offered = _EARLY_OFFERS[question], ", ".join(due.offered)
    if told and same_hand:
        observed = ", ".join(told.offered) or "nothing"
        did, fault = f"offered {observed}", "offered wrongly" if question in told.offered else "not offered"
    else:
        observed = "not asked"
        did, fault = f"asked seat {told.seat}, hand {told.hand}" if told else "ended the round", "not offered"
    hand = _hand(engine, due.seat, due.hand)
    text = f"{hand} was due the offer of {what} ({' or '.join(due.offered)}), but the table {did}"
    return Difference(
        "decision", question, f"{what} {fault}", text, offered, observed, due.seat, due.hand, setting=setting
    )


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
        refused = engine.refusal(extra[0]) or Refusal(TIME_OUT, "a time-out is never among the offers")
        known = extra[0] in (*ACTIONS, EVEN_MONEY)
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
    held, setting = _held(engine, told), None
    if held is None:
        topic, hand, reason = "seat-order", f"hand {told.hand}", "there is no such hand in play"
    elif set(told.offered) == set(INSURANCE_OFFER) and not engine.rules.insurance:
        (topic, reason, setting), hand = NO_INSURANCE, _hand(engine, told.seat, told.hand)
    elif set(told.offered) == set(INSURANCE_OFFER) and engine.deal.dealer.cards[0][0] != "A":
        topic, hand, reason = "insurance-offer", _hand(engine, told.seat, told.hand), "no ace is up"
    elif len(held.cards) > 1 and (
        refused := refusal(engine.rules, engine.seat(told.seat), held, STAND)
        or refusal(engine.rules, engine.seat(told.seat), held, HIT)
    ):
        if engine.turn is not None and engine.turn.offered == INSURANCE_OFFER:
            return None
        (topic, reason, setting), hand = refused, _hand(engine, told.seat, told.hand)
    elif engine.turn is None:
        topic, hand, reason = "dealer-turn", _hand(engine, told.seat, told.hand), "the round is over"
    else:
        return None
    text = f"{hand} was offered {', '.join(told.offered)}, but {reason}"
    return _unwanted_turn(told, topic, f"a hand was asked, but {reason}", text, setting)
