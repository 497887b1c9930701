"""A round's moves from the opening of bets to its end, and the ways in which sound tables vary them."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from ..layout import Seat, Wager
from ..money import write_amount
from .moves import Move, NotedRound

_CHIPS_SHARE = 0.25
_EARLY_SHARE = 0.2


@dataclass
class Script:
    betting: list[Move]
    deal: list[Move]
    before_play: list[Move]
    turns: list[Move]
    dealer: list[Move]
    """The hole card's reveal, then the draws."""
    ending: list[Move]
    hole: Move | None

    def moves(self) -> list[Move]:
        return [*self.betting, *self.deal, *self.before_play, *self.turns, *self.dealer, *self.ending]


def script_of(played: NotedRound, void: str | None) -> Script:
    bets = [bet for seat in played.seats for bet in _opening_bets(seat)]
    payouts = [payout for seat in played.seats for payout in _payouts(played, seat)]
    reveal = [Move("reveal", card=played.hole.card)] if played.hole and not void else []
    return Script(
        betting=[Move("bets-open"), *bets, Move("bets-closed")],
        deal=played.deal,
        before_play=played.before_play,
        turns=played.turns,
        dealer=[*reveal, *played.dealer_draws()],
        ending=[*([Move("void", reason=void)] if void else []), *payouts, Move("end")],
        hole=played.hole,
    )


def _opening_bets(seat: Seat) -> Iterator[Move]:
    number = str(seat.number)
    yield Move("bet", number, amount=write_amount(seat.stake))
    for bet in seat.side_bets:
        yield Move("bet", number, wager=bet.name, amount=write_amount(bet.stake))
    for backer in seat.behind:
        yield Move(
            "bet", number, wager="behind", amount=write_amount(backer.stake), player=backer.player or ""
        )


def _payouts(played: NotedRound, seat: Seat) -> Iterator[Move]:
    def payout(on: Wager, wager: str = "", hand: str = "", player: str = "") -> Move:
        amount = write_amount(on.returned)
        return Move("payout", str(seat.number), hand, wager=wager, amount=amount, player=player)

    if seat.insurance:
        yield payout(seat.insurance, "insurance")
    for hand in seat.hands:
        yield payout(hand, hand=played.numbers[hand])
    for bet in seat.side_bets:
        yield payout(bet, bet.name)
    for backer in seat.behind:
        yield payout(backer, "behind", player=backer.player or "")


def is_opening_bet(move: Move) -> bool:
    return move.event == "bet" and not move.wager


def take_chip(bet: Move, rng: Random) -> Move | None:
    """Lower a bet by part of its amount, and give that part as a bet of its own."""
    amount = Fraction(bet.amount)
    if amount < 2:
        return None
    chip = rng.choice([chip for chip in (1, 5, 25, 100) if chip < amount])
    bet.amount = write_amount(amount - chip)
    return Move("bet", bet.seat, amount=str(chip))


def vary(script: Script, rng: Random) -> None:
    """Change what the rules leave free."""
    bets = script.betting[1:-1]
    chips = [take_chip(bet, rng) for bet in bets if is_opening_bet(bet) and rng.random() < _CHIPS_SHARE]
    bets += filter(None, chips)
    rng.shuffle(bets)
    script.betting[1:-1] = bets
    _decide_early(script.turns, rng)
    if script.hole and script.dealer:
        _vary_hole_card(script, script.hole, rng)


def _decide_early(turns: list[Move], rng: Random) -> None:
    """Bring forward the first decision of some seats, with the stake that it adds."""
    seen = set()
    for place, move in enumerate(list(turns)):
        is_first = move.seat not in seen
        seen.add(move.seat)
        if place and is_first and not move.timed_out and rng.random() < _EARLY_SHARE:
            end = place + (2 if move.action in ("double", "split") else 1)
            early = turns[place:end]
            for each in early:
                each.is_early = True
            del turns[place:end]
            to = rng.randrange(place)
            turns[to:to] = early


def _vary_hole_card(script: Script, hole: Move, rng: Random) -> None:
    way = rng.choice(("known when dealt", "empty until shown", "timed when shown"))
    if way == "empty until shown":
        hole.card = ""
    elif way == "timed when shown":
        script.deal.remove(hole)
        script.dealer[0].after = 0
        script.dealer.insert(0, hole)
