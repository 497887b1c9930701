"""What the Given and When steps of play do: they write the round's draft."""

import re
from decimal import Decimal

from shoecert.scenarios.scenario import NotApplicable
from shoecert_engine import Bet, InputError, Turn
from shoecert_engine.hands import DECLINE, DOUBLE, EVEN_MONEY, HIT, INSURE, SPLIT, STAND, SURRENDER, TIME_OUT
from shoecert_engine.money import parse_amount
from shoecert_engine.settings import parse_setting, plain

from . import words
from .draft import Move, Named, needs_no_step, turn_of
from .state import State

VERBS = {
    "hits": HIT,
    "keeps hitting": HIT,
    "stands": STAND,
    "stands if asked": STAND,
    "doubles": DOUBLE,
    "splits": SPLIT,
    "surrenders": SURRENDER,
    "takes insurance": INSURE,
    "declines insurance": DECLINE,
    "takes even money": EVEN_MONEY,
    "declines even money": DECLINE,
    "declines to surrender": DECLINE,
    "times out": TIME_OUT,
}
_DECLINES = {
    "declines insurance": (INSURE, EVEN_MONEY),
    "declines even money": (EVEN_MONEY,),
    "declines to surrender": (SURRENDER,),
}
_CARDS_DRAWN = {HIT: 1, DOUBLE: 1, SPLIT: 2}
DECISION = rf"{words.HAND} (?P<verb>{'|'.join(VERBS)})(?: and draws (?P<cards>{words.CARDS}))?"


def setting(state: State, name: str, values: str) -> None:
    listed = values.removeprefix("not ").removesuffix(" or more")
    wanted = [parse_setting(name, value.strip('"')) for value in re.split(r",? or |, ", listed)]
    actual, negated, at_least = (
        getattr(state.rules, name),
        values.startswith("not "),
        values.endswith(" or more"),
    )
    if at_least and not all(type(value) in (int, Decimal) for value in wanted):
        raise InputError(f"'or more' goes with a number, and not with {name} {listed}")
    matches = (actual is None or actual >= min(wanted)) if at_least else actual in wanted
    if matches == negated:
        asked = " or ".join(map(_spelt, wanted)) if listed == values else values
        raise NotApplicable(f"needs {name} to be {asked}, and it is {_spelt(actual)}")


def _spelt(value: object) -> str:
    return str(plain(value)).lower()


def _named(state: State, cards: str | None) -> list[Named]:
    return [Named(card, state.step) for card in words.cards(cards)]


def _once(already: object, what: str) -> None:
    if already:
        raise InputError(f"this round already has {what}: 'When the next round begins' starts another")


def currency_of(state: State, code: str | None) -> str | None:
    if code:
        state.for_the_engine("the table protocol has no currencies")
    return code


def bet(
    state: State, seat: str, player: str | None, stake: str, currency: str | None, cards: str | None
) -> None:
    draft, number, opening = state.draft, int(seat), _named(state, cards)
    _once(number in draft.bets, f"a bet on seat {number}")
    if len(opening) not in (0, 2):
        raise InputError(f"a seat is dealt two cards, not {len(opening)}")
    draft.bets[number] = (
        Bet(number, parse_amount(stake), player, currency=currency_of(state, currency)),
        state.step,
    )
    draft.opening[number] = opening
    state.needs_seats(number, sum(bool(player) and bet.player == player for bet, _ in draft.bets.values()))
    draft.fixed_seating |= player is not None


def dealer_shows(state: State, up: str, hidden: str) -> None:
    _once(state.draft.dealer, "the dealer's cards")
    state.draft.dealer = _named(state, f"{up} {hidden}")
    state.draft.dealer_step = state.draft.dealer_step or state.step


def name_dealer_draws(state: State, cards: str | None) -> None:
    _once(state.draft.dealer_draws is not None, "the dealer's draws")
    state.draft.dealer_draws = _named(state, cards)
    state.draft.dealer_step = state.step


def dealer_would_draw(state: State, cards: str) -> None:
    name_dealer_draws(state, cards)
    state.draft.dealer_may_stop = True


def shoe(state: State, cards: str) -> None:
    _once(state.draft.shoe, "a shoe")
    state.draft.shoe = _named(state, cards)
    state.draft.fixed_seating = True


def decide(state: State, seat: str, hand: str | None, verb: str, cards: str | None = None) -> None:
    action, drawn = VERBS[verb], words.cards(cards)
    if verb == "keeps hitting":
        if not drawn:
            raise InputError("name a card for each hit, as in 'keeps hitting and draws 2 3 4'")
        for card in drawn:
            decide(state, seat, hand, "hits", card)
        return
    due = _CARDS_DRAWN.get(action, 0)
    if action == TIME_OUT:
        known = state.rules.timeout_decision != "any"
        state.needs(known, "timeout_decision to be stand or hit-to-11, and it is any")
    elif drawn and len(drawn) != due:
        what = "even money" if action == EVEN_MONEY else f"a {action}"
        raise InputError(f"{what} draws {('no card', 'one card', 'two cards')[due]}, not {len(drawn)}")
    place = int(hand) if hand else None
    move = Move(
        state.step, int(seat), place, action, tuple(drawn), "if asked" in verb, _DECLINES.get(verb, ())
    )
    if state.step_by_step:
        _decide_now(state, move)
    else:
        state.draft.events.append(move)


def _decide_now(state: State, move: Move) -> None:
    seat, round_ = move.seat, state.session.table(state.step).round
    if round_ is None:
        raise InputError("cards and decisions need a round: put 'When the round is dealt' first")
    if move.cards:
        raise InputError("the shoe of this round names its cards: leave out 'and draws'")
    turn = turn_of(round_, seat)
    if turn and move.hand not in (None, turn.hand):
        raise InputError(f"it is the turn of hand {turn.hand} of seat {seat}")
    if turn and move.action in turn.offered and not move.answers(turn.offered):
        raise InputError(f"seat {seat} is offered only {', '.join(turn.offered)}")
    if turn or not move.if_asked:
        state.session.do(state.step, op="act", seat=seat, action=move.action)
        decline_unwritten(state)


def decline_unwritten(state: State) -> None:
    """In a round that is played step by step, pass the turns that the seat's next decision does not answer."""
    round_ = state.session.table(state.step).round
    while round_ and (turn := round_.turn):
        hand = round_.seat(turn.seat).hands[0]
        if not needs_no_step(state.rules, hand, turn.offered) or _is_answered_later(state, turn):
            return
        state.session.do(state.step, op="act", seat=turn.seat, action=DECLINE)


def _is_answered_later(state: State, turn: Turn) -> bool:
    steps, attempts = state.scenario.steps, [f"seat {turn.seat} tries to {each}" for each in turn.offered]
    for step in steps[steps.index(state.step) + 1 :]:
        text = " ".join(step.text.split())
        if text in attempts:
            return True
        if (found := re.fullmatch(DECISION, text)) and int(found["seat"]) == turn.seat:
            return turn.offered[0] in _DECLINES.get(found["verb"], (VERBS[found["verb"]],))
    return False


def next_round(state: State) -> None:
    state.end_round()
