"""What the Given and When steps of betting do: they make requests that the table must accept."""

import re
from decimal import Decimal
from typing import Any

from shoecert.scenarios.party import as_dealt
from shoecert.scenarios.scenario import NotApplicable
from shoecert_engine import InputError, Rules, Table
from shoecert_engine.hands import DECLINE, HIT, STAND
from shoecert_engine.money import EXACT, ZERO, add, format_amount

from . import betting_words, words
from .attempts import transfer_request
from .draft import Draft, Move, Named
from .play_steps import dealer_shows, decline_unwritten
from .state import State

BUTTONS = {"confirms": "confirm", "undoes": "undo", "cancels": "cancel", "repeats": "repeat"}
AGAINST_19 = {"wins": "K Q", "pushes": "T 9", "loses": "J 8"}


def _do(state: State, **request: Any) -> dict[str, Any]:
    state.session.require_no_round()
    return state.session.do(state.step, **request)


def _table(state: State) -> Table:
    return state.session.table(state.step)


def balance(state: State, players: str, amount: str) -> None:
    session = state.session
    if session.sent:
        raise InputError("balances are given before any other betting step")
    for name in betting_words.names(players):
        if name in session.balances:
            raise InputError(f"{name} has a balance already")
        session.balances[name] = format_amount(betting_words.amount(state.rules, amount))


def needs(state: State, rounds: str | None) -> None:
    if rounds is None:
        _need_timer(state)
    elif 0 < state.rules.idle_rounds <= int(rounds):
        raise NotApplicable(f"needs idle_rounds to be over {rounds}, and it is {state.rules.idle_rounds}")


def _need_timer(state: State) -> None:
    if not state.rules.betting_seconds:
        raise NotApplicable("needs a betting timer, and betting_seconds is 0")


def seats(state: State, player: str, verb: str, seats: str) -> None:
    for seat in betting_words.seats(seats):
        if verb == "leaves":
            _do(state, op="leave", player=player, seat=seat)
        else:
            state.needs_seats(seat, 1 + sum(held.player == player for held in _table(state).seats))
            state.session.warned[player] = "warning" in _do(state, op="sit", player=player, seat=seat)


def bet(
    state: State,
    player: str,
    verb: str | None,
    amount: str | None,
    seats: str | None,
    lowered: str | None,
    by: str | None,
) -> None:
    rules = state.rules
    size = betting_words.amount(rules, amount or by or "")
    for seat in betting_words.seats(seats or lowered or ""):
        if lowered:
            _do(state, op="lower", player=player, seat=seat, amount=format_amount(size))
            continue
        total = EXACT.add(size, next((held.bet for held in _table(state).seats if held.seat == seat), ZERO))
        if rules.max_bet is not None and total > rules.max_bet:
            raise NotApplicable(f"needs max_bet to be {format_amount(total)} or more")
        for chip in _chips(rules, size) if verb == "bets" else [size]:
            state.needs(chip in rules.chips or not rules.chips, f"a chip of {format_amount(chip)}")
            _do(state, op="chip", player=player, seat=seat, amount=format_amount(chip))


def _chips(rules: Rules, amount: Decimal) -> list[Decimal]:
    chips = betting_words.chips_up_to(rules, amount)
    if add(chips) != amount:
        raise NotApplicable(f"needs chips that make up {format_amount(amount)}, largest first")
    return chips


def press(state: State, player: str, verb: str) -> None:
    _do(state, op=BUTTONS[verb], player=player)


def connection(state: State, player: str, verb: str) -> None:
    _at_any_time(state, {"op": verb.removesuffix("s"), "player": player})


def transfer(state: State, player: str, verb: str, amount: str) -> None:
    state.session.open_lines.add(state.step.line)
    _at_any_time(state, transfer_request(state, player, verb == "withdraws", amount))


def _at_any_time(state: State, request: dict[str, Any]) -> None:
    step = state.step

    def send(table: Table) -> None:
        state.session.do(step, **request)

    state.at_table(send)


def pass_time(state: State, seconds: str) -> None:
    _at_any_time(state, {"op": "wait", "seconds": int(seconds)})


def wait(state: State, seconds: str | None) -> None:
    _need_timer(state)
    wanted, left = int(seconds or 0), _table(state).seconds_left
    if wanted > state.rules.betting_seconds:
        raise NotApplicable(f"needs betting_seconds to be {wanted} or more")
    if left is None or left < wanted:
        raise InputError(f"only {left} seconds remain" if left else "betting is closed")
    if left > wanted:
        _do(state, op="wait", seconds=int(left) - wanted)


def deal(state: State) -> None:
    session, table = state.session, _table(state)
    session.require_no_round()
    if state.draft != Draft():
        raise InputError("a round's cards and decisions come after this step")
    if table.phase == "settled":
        raise InputError("this round is over: 'When betting opens' comes before the next")
    state.draft.bets = {bet.seat: (bet, state.step) for bet in table.bets_that_play()}
    if state.draft.bets:
        session.dealt_by = state.step
    else:
        session.start(state.step)


def deal_from(state: State, cards: str) -> None:
    state.session.require_no_round()
    state.session.start(state.step, words.cards(cards))
    decline_unwritten(state)


def dealt(state: State, seat: str, cards: str) -> None:
    draft, number, opening = state.draft, int(seat), words.cards(cards)
    if number not in draft.bets:
        raise InputError(f"seat {seat} has no bet in a round that has been dealt")
    if draft.opening.get(number):
        raise InputError(f"seat {seat} has its cards already")
    if len(opening) != 2:
        raise InputError(f"a seat is dealt two cards, not {len(opening)}")
    draft.opening[number] = [Named(card, state.step) for card in opening]


def play(state: State, results: str) -> None:
    deal(state)
    playing = list(state.draft.bets)
    named = dict(re.findall(r"(every seat|[0-9]+) (wins|loses|pushes)", results))
    for who in named:
        if not playing or (who.isdigit() and int(who) not in playing):
            raise InputError(f"seat {who} has no bet in this round" if who.isdigit() else "no seat plays")
    for seat in playing:
        dealt(state, str(seat), AGAINST_19[named.get(str(seat), named.get("every seat", "pushes"))])
        state.draft.events.append(Move(state.step, seat, None, STAND))
    if playing:
        dealer_shows(state, "9", "T")
        state.end_round()


def open_betting(state: State) -> None:
    if state.session.dealt_by:
        state.end_round()
    _do(state, op="open")


def play_many(state: State, player: str, result: str, amount: str, seat: str, count: str) -> None:
    for _ in range(int(count)):
        bet(state, player, "bets", amount, seat, None, None)
        press(state, player, "confirms")
        play(state, f"{betting_words.seats(seat)[0]} {result}")
        open_betting(state)


def play_over_hole_cards(state: State, player: str, seat: str, cards: str) -> None:
    for hole in words.cards(cards):
        bet(state, player, "bets", "the minimum", seat, None, None)
        press(state, player, "confirms")
        first, second = as_dealt(state.rules, ["AH", hole])
        deal_from(state, f"2S {first} 3D {second} 4H KS KD")
        round_ = _table(state).round
        assert round_ is not None
        while turn := round_.turn:
            has_hit = any(action == HIT for _, action in round_.history)
            action = DECLINE if DECLINE in turn.offered else STAND if has_hit else HIT
            _do(state, op="act", seat=turn.seat, action=action)
        open_betting(state)


def idle(state: State, count: str | None, short: str | None) -> None:
    if count is None and not state.rules.idle_rounds:
        raise NotApplicable("needs an idle limit, and idle_rounds is 0")
    for _ in range(int(count) if count else state.rules.idle_rounds - bool(short)):
        play(state, "")
        open_betting(state)
