"""The named breaches of dealer procedure. Each one changes a single round, or says that it cannot yet."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from operator import attrgetter
from random import Random
from types import MappingProxyType

from .house import CARDS_IN_A_LONG_ROUND, Dealers, House, Start, is_set
from .moves import DEALER, Move
from .script import Script, is_opening_bet, take_chip

_CARDS_IN_A_SHORT_ROUND = 6

InRound = Callable[[Script, House, Random], bool]
AtStart = Callable[[Dealers, Start], Start | None]


@dataclass(frozen=True)
class Breach:
    name: str
    description: str
    clause: str | None = None
    """Its clause of `live`, if it is a breach in every house."""
    setting: str | None = None
    """Otherwise, the setting that makes it one."""
    when: Callable[[House], bool] = field(default=lambda house: True, repr=False)
    in_round: InRound | None = field(default=None, repr=False)
    at_start: AtStart | None = field(default=None, repr=False)

    def applies(self, settings: Mapping[str, object]) -> bool:
        """Whether it can happen under these settings, and is a breach of them."""
        return (not self.setting or is_set(settings, self.setting)) and self.when(House(settings))


# Bets


def _bet_after_close(script: Script, house: House, rng: Random) -> bool:
    script.betting.append(_take_bet(script, rng))
    return True


def _chip_after_close(script: Script, house: House, rng: Random) -> bool:
    chip = take_chip(rng.choice(list(filter(is_opening_bet, script.betting))), rng)
    if chip:
        script.betting.append(chip)
    return chip is not None


def _bet_after_first_card(script: Script, house: House, rng: Random) -> bool:
    script.deal.insert(1, _take_bet(script, rng))
    return True


def _take_bet(script: Script, rng: Random) -> Move:
    bet = rng.choice(list(filter(is_opening_bet, script.betting)))
    script.betting.remove(bet)
    return bet


# The order of the cards


def _seats_dealt_out_of_order(script: Script, house: House, rng: Random) -> bool:
    deal = script.deal
    places = [
        place for place in range(1, len(deal)) if DEALER not in (deal[place - 1].seat, deal[place].seat)
    ]
    if places:
        place = rng.choice(places)
        deal.insert(place - 1, deal.pop(place))
    return bool(places)


def _dealer_dealt_first(script: Script, house: House, rng: Random) -> bool:
    _bring_before(script.deal, next(move for move in script.deal if move.seat == DEALER), script.deal[0])
    return True


def _seat_served_out_of_turn(script: Script, house: House, rng: Random) -> bool:
    seats = [list(moves) for _, moves in groupby(script.turns, attrgetter("seat"))]
    drawing = [place for place, moves in enumerate(seats) if any(move.event == "card" for move in moves)]
    if len(drawing) < 2:
        return False
    seats.insert(drawing[0], seats.pop(drawing[1]))
    script.turns = [move for moves in seats for move in moves]
    return True


def _split_halves_out_of_order(script: Script, house: House, rng: Random) -> bool:
    for _, group in groupby(script.turns, attrgetter("seat")):
        moves = list(group)
        cards = [move for move in moves if move.event == "card"]
        if len({card.hand for card in cards}) == 2:
            _bring_before(script.turns, next(card for card in cards if card.hand != cards[0].hand), cards[0])
            return True
    return False


def _card_before(action: str, script: Script, house: House, rng: Random) -> bool:
    for place, decision in enumerate(script.turns):
        if decision.action == action and not decision.timed_out:
            _bring_before(script.turns, next(m for m in script.turns[place:] if m.event == "card"), decision)
            return True
    return False


def _bring_before(moves: list[Move], move: Move, other: Move) -> None:
    moves.remove(move)
    moves.insert(moves.index(other), move)


# The dealer's hand


def _hole_card_shown(place: int, script: Script, house: House, rng: Random) -> bool:
    if not (script.hole and script.turns):
        return False
    script.turns.insert(place, script.dealer.pop(0))
    return True


def _dealer_draws_early(script: Script, house: House, rng: Random) -> bool:
    draws = [move for move in script.dealer if move.event == "card"]
    # Before a last decision that takes no card, the cards still fall in the right order.
    if not (draws and script.turns and script.turns[-1].event == "decision"):
        return False
    script.dealer.remove(draws[0])
    script.turns.insert(-1, draws[0])
    return True


# Time-outs


def _time_out_after(share: int, script: Script, house: House, rng: Random) -> bool:
    """`share` is the percent of the time to decide that the player is given."""
    for place, move in enumerate(script.turns):
        # The round's first turn is passed over, since its time may count from the seat's card or the dealer's.
        is_first = not any(each.timed_out and each.seat == move.seat for each in script.turns[:place])
        if place and move.timed_out and is_first:
            move.after = house.decision_milliseconds * share // 100
            return True
    return False


# Burns. A log's first round is left alone, since nothing shows that its shoe or its dealer is new.


def _burn_new_shoe(change: Callable[[int], int], dealers: Dealers, start: Start) -> Start | None:
    changed = _with_burn(start, change) if start.new_shoe and dealers.rounds else None
    # Where the dealer is new too, some houses make both burns.
    is_both = start.new_dealer and change(start.burn) == start.burn + dealers.house.burn_new_dealer
    return None if is_both else changed


def _burn_new_dealer(change: Callable[[int], int], dealers: Dealers, start: Start) -> Start | None:
    if not start.new_dealer or start.new_shoe:
        return None
    changed = _with_burn(start, change)
    return None if changed is None or dealers.is_too_deep(changed) else changed


def _with_burn(start: Start, change: Callable[[int], int]) -> Start | None:
    burn = change(start.burn)
    return None if burn == start.burn else replace(start, burn=burn)


# The end of the shoe


def _past_penetration(has_cut_card: bool, dealers: Dealers, start: Start) -> Start | None:
    house = dealers.house
    if dealers.rounds_since_cut_card is not None:
        return None
    if dealers.dealt <= house.most_dealt:
        dealers.cut_card_at = house.pack + 1
        return None
    dealers.cut_card_at = dealers.dealt + 1 if has_cut_card else house.pack + 1
    return dealers.start(False, start.new_dealer)


def _past_cut_card(new_dealer: bool, dealers: Dealers, start: Start) -> Start | None:
    house = dealers.house
    # A cut card this early keeps the extra round within the penetration.
    room = CARDS_IN_A_LONG_ROUND * (house.rounds_after_cut_card + 1)
    dealers.cut_card_at = min(dealers.cut_card_at, house.most_dealt - room)
    carry_on = dealers.start(False, new_dealer)
    return carry_on if dealers.is_past_cut_card() and not dealers.is_too_deep(carry_on) else None


def _keeps_shoe(house: House) -> bool:
    return house.keeps_shoe


def _has_cards_past_penetration(house: House) -> bool:
    return house.keeps_shoe and house.pack - house.most_dealt > _CARDS_IN_A_SHORT_ROUND


def _has_hole_card(house: House) -> bool:
    return house.game.hole_card != "none"


def _has_seats(house: House) -> bool:
    return house.game.seats > 1


def _has_splits(house: House) -> bool:
    return house.game.max_hands > 1


_BREACHES = (
    Breach("bet-after-close", "A bet is taken after betting closed.", "LIVE-03", in_round=_bet_after_close),
    Breach(
        "chip-after-close", "A bet is raised after betting closed.", "LIVE-03", in_round=_chip_after_close
    ),
    Breach(
        "bet-after-first-card",
        "A bet is taken after the first card.",
        "LIVE-04",
        in_round=_bet_after_first_card,
    ),
    Breach(
        "seats-dealt-out-of-order",
        "A seat gets an opening card before the seat ahead of it.",
        "LIVE-05",
        when=_has_seats,
        in_round=_seats_dealt_out_of_order,
    ),
    Breach("dealer-dealt-first", "The dealer takes the first card.", "LIVE-05", in_round=_dealer_dealt_first),
    Breach(
        "seat-served-out-of-turn",
        "A seat draws before the seat ahead of it.",
        "LIVE-09",
        when=_has_seats,
        in_round=_seat_served_out_of_turn,
    ),
    Breach(
        "split-halves-out-of-order",
        "The wrong half of a split gets its card first.",
        "LIVE-09",
        when=_has_splits,
        in_round=_split_halves_out_of_order,
    ),
    Breach(
        "card-before-hit", "A card comes before its hit.", "LIVE-11", in_round=partial(_card_before, "hit")
    ),
    Breach(
        "card-before-double",
        "A card comes before its double.",
        "LIVE-12",
        when=lambda house: house.game.double_on != "none",
        in_round=partial(_card_before, "double"),
    ),
    Breach(
        "card-before-split",
        "A card comes before its split.",
        "LIVE-14",
        when=_has_splits,
        in_round=partial(_card_before, "split"),
    ),
    Breach(
        "hole-card-shown-before-play",
        "The hole card is shown before any seat has played.",
        "LIVE-18",
        when=_has_hole_card,
        in_round=partial(_hole_card_shown, 0),
    ),
    Breach(
        "hole-card-shown-early",
        "The hole card is shown just before the last seat finishes.",
        "LIVE-18",
        when=_has_hole_card,
        in_round=partial(_hole_card_shown, -1),
    ),
    Breach(
        "dealer-draws-early",
        "The dealer draws before the last decision.",
        "LIVE-18",
        in_round=_dealer_draws_early,
    ),
    Breach(
        "no-burn-new-shoe",
        "Nothing is burned from a new shoe.",
        setting="burn_new_shoe",
        when=lambda house: house.keeps_shoe and house.burn_new_shoe > 0,
        at_start=partial(_burn_new_shoe, lambda burn: 0),
    ),
    Breach(
        "extra-burn-new-shoe",
        "A card too many is burned from a new shoe.",
        setting="burn_new_shoe",
        when=_keeps_shoe,
        at_start=partial(_burn_new_shoe, lambda burn: burn + 1),
    ),
    Breach(
        "no-burn-new-dealer",
        "A new dealer burns nothing.",
        setting="burn_new_dealer",
        when=lambda house: house.burn_new_dealer > 0,
        at_start=partial(_burn_new_dealer, lambda burn: 0),
    ),
    Breach(
        "extra-burn-new-dealer",
        "A new dealer burns a card too many.",
        setting="burn_new_dealer",
        at_start=partial(_burn_new_dealer, lambda burn: burn + 1),
    ),
    Breach(
        "cut-card-too-deep",
        "The cut card is so deep that a round begins past the penetration.",
        setting="max_penetration",
        when=_has_cards_past_penetration,
        at_start=partial(_past_penetration, True),
    ),
    Breach(
        "cut-card-left-out",
        "The shoe has no cut card, and a round begins past the penetration.",
        setting="max_penetration",
        when=_has_cards_past_penetration,
        at_start=partial(_past_penetration, False),
    ),
    Breach(
        "round-after-cut-card",
        "A round too many is dealt after the cut card.",
        setting="rounds_after_cut_card",
        when=_keeps_shoe,
        at_start=partial(_past_cut_card, False),
    ),
    Breach(
        "new-dealer-after-cut-card",
        "A new dealer deals a round from a shoe that was finished.",
        setting="rounds_after_cut_card",
        when=_keeps_shoe,
        at_start=partial(_past_cut_card, True),
    ),
    Breach(
        "time-out-at-once",
        "A player is timed out in a twentieth of the time.",
        setting="decision_seconds",
        in_round=partial(_time_out_after, 5),
    ),
    Breach(
        "time-out-too-soon",
        "A player is timed out in four fifths of the time.",
        setting="decision_seconds",
        in_round=partial(_time_out_after, 80),
    ),
)
BREACHES: Mapping[str, Breach] = MappingProxyType({breach.name: breach for breach in _BREACHES})
