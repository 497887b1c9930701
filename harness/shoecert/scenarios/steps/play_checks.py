"""What the Then steps of play do: each leaves a check to be tried at its moment in the round."""

from decimal import Decimal

from shoecert_engine import Round
from shoecert_engine.cards import Card, same_card
from shoecert_engine.hands import INSURE, Hand, Seat
from shoecert_engine.money import EXACT, ZERO, add, format_amount, parse_amount

from . import words
from .attempts import attempt
from .draft import Moment, Untrue, turn_of
from .play_steps import name_dealer_draws
from .state import State


def _require(holds: object, found: str) -> None:
    if not holds:
        raise Untrue(found)


def _same(cards: list[Card], others: list[Card]) -> bool:
    return len(cards) == len(others) and all(map(same_card, cards, others))


def _hand(seat: Seat, place: str | None) -> Hand:
    count = len(seat.hands)
    _require(
        place or count == 1, f"seat {seat.number} has {count} hands: write 'hand 1 of seat {seat.number}'"
    )
    _require(int(place or 1) <= count, f"seat {seat.number} has no hand {place}")
    return seat.hands[int(place or 1) - 1]


def _shown(hand: Hand) -> str:
    worth = "blackjack" if hand.blackjack else f"{'soft' if hand.soft else 'hard'} {hand.total}"
    return f"{' '.join(hand.cards)} ({worth})"


def _asked(round_: Round, seat: int) -> str:
    if turn := turn_of(round_, seat):
        return f"hand {turn.hand} of seat {seat} is offered {', '.join(turn.offered)}"
    return f"seat {seat} is asked nothing more"


def offered(state: State, seat: str, hand: str | None, how: str, actions: str) -> None:
    number, named = int(seat), words.actions(actions)

    def verify(round_: Round) -> None:
        turn, found = turn_of(round_, number), _asked(round_, number)
        if how == "not offered" and INSURE in named:
            _require(not round_.seat(number).insurance_offered, f"seat {number} is offered insurance")
            if named == words.actions("insurance"):
                return
        if turn is None or int(hand or turn.hand) != turn.hand:
            raise Untrue(found)
        given = set(turn.offered)
        holds = {"offered": named <= given, "offered only": named == given, "not offered": not named & given}
        _require(holds[how], found)

    state.expect(Moment.SEAT, verify, number)


def asked_nothing(state: State, seat: str, hand: str | None) -> None:
    def verify(round_: Round) -> None:
        turn = turn_of(round_, int(seat))
        _hand(round_.seat(int(seat)), hand or "1")
        _require(turn is None or (hand and turn.hand > int(hand)), _asked(round_, int(seat)))

    state.expect(Moment.SEAT, verify, int(seat))


def refused(state: State, seat: str, hand: str | None, action: str, out_of_turn: str | None) -> None:
    number = int(seat)
    if state.step_by_step:
        attempt(state, {"op": "act", "seat": number, "action": action}, is_refused=True)
        return

    def verify(round_: Round) -> None:
        turn, found = turn_of(round_, number), _asked(round_, number)
        _hand(round_.seat(number), hand or "1")
        if out_of_turn:
            _require(round_.turn, "the round is over")
        _require(turn is None or (not out_of_turn and int(hand or turn.hand) == turn.hand), found)
        _require(round_.refusal(action, number), found)

    state.expect(Moment.TABLE if out_of_turn else Moment.SEAT, verify, number, action)


def whose_turn(state: State, seat: str, hand: str | None) -> None:
    def verify(round_: Round) -> None:
        turn = round_.turn
        if turn is None:
            raise Untrue("the round is over")
        _require(
            (turn.seat, turn.hand) == (int(seat), int(hand or turn.hand)),
            f"it is the turn of hand {turn.hand} of seat {turn.seat}",
        )

    state.expect(Moment.TABLE, verify, int(seat))


def holds(
    state: State,
    seat: str | None,
    hand: str | None,
    cards: str | None,
    softness: str | None,
    total: str | None,
    standing: str | None,
) -> None:
    named = words.cards(cards)

    def verify(round_: Round) -> None:
        held = _hand(round_.seat(int(seat)), hand) if seat else round_.deal.dealer
        if named:
            true = _same(named, held.cards)
        elif total:
            true = held.total == int(total) and softness in (None, "soft" if held.soft else "hard")
        elif standing and standing.endswith("timed out"):
            true = held.timed_out == (standing == "timed out")
            _require(true, f"the hand has {'' if held.timed_out else 'not '}timed out")
        else:
            true = held.total > 21 if standing == "bust" else held.blackjack == (standing == "blackjack")
        _require(true, f"the hand is {_shown(held)}")

    state.expect(Moment.SEAT if seat else Moment.END, verify, int(seat) if seat else None)


def dealer_draws(state: State, cards: str | None, end: str | None, total: str | None) -> None:
    name_dealer_draws(state, cards)
    named = words.cards(cards)

    def verify(round_: Round) -> None:
        dealer = round_.deal.dealer
        found = f"the dealer ends with {_shown(dealer)}"
        _require(_same(named, dealer.cards[2:]), found)
        _require((dealer.total > 21) == (end == "busts"), found)
        _require(total is None or int(total) == dealer.total, found)

    state.expect(Moment.END, verify)


def draw_order(state: State, cards: str) -> None:
    named = words.cards(cards)

    def verify(round_: Round) -> None:
        _require(_same(named, round_.deal.drawn), f"the order is {' '.join(round_.deal.drawn)}")

    state.draft.fixed_seating = True
    state.expect(Moment.END, verify)


def net_words(net: Decimal) -> str:
    return f"{'wins' if net > 0 else 'loses'} {format_amount(net.copy_abs())}" if net else "breaks even"


def settled(
    state: State, seat: str, hand: str | None, result: str, amount: str | None, part: str | None
) -> None:
    expected = words.net(result, amount)

    def verify(round_: Round) -> None:
        _require(not (hand and part), f"write either 'hand {hand}' or 'on {part}', not both")
        verify_nets(round_, round_.seat(int(seat)), f"seat {seat}", hand, part, result, expected)

    state.expect(Moment.END, verify, int(seat))


def verify_nets(
    round_: Round, played: Seat, who: str, hand: str | None, part: str | None, result: str, expected: Decimal
) -> None:
    """`part` is `insurance`, `each hand` or `the hands`. With no part or hand, it is the hands and insurance."""
    nets = {
        f"hand {place} of {who}, {_shown(each)},": EXACT.subtract(each.returned, each.stake)
        for place, each in enumerate(played.hands, 1)
        if not hand or each is _hand(played, hand)
    }
    if part == "insurance":
        if played.insured is None:
            raise Untrue(f"{who} has no insurance")
        nets = {"the insurance": EXACT.subtract(played.insurance_returned, played.insured)}
    elif not hand and part != "each hand":
        # A win and a loss that cancel are not a push.
        nets = (nets if result == "pushes" else {}) | {who: add(nets.values()) if part else played.net}
    for wager, net in nets.items():
        if net != expected:
            raise Untrue(f"{wager} {net_words(net)} against {_shown(round_.deal.dealer)}")


def staked(state: State, seat: str, hand: str | None, amount: str, insurance: str | None) -> None:
    expected = parse_amount(amount)

    def verify(round_: Round) -> None:
        played = round_.seat(int(seat))
        stake = _hand(played, hand).stake if hand else played.staked
        found = (played.insured or ZERO) if insurance else stake
        _require(found == expected, f"the stake is {format_amount(found)}")

    state.expect(Moment.SEAT, verify, int(seat))
