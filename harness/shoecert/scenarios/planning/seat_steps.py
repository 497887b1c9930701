"""What the script tells a seat and its backers to do. It names no card and no result."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from shoecert_engine.decisions import PEEK
from shoecert_engine.hands import DECLINE, EVEN_MONEY, INSURE, STAND, SURRENDER, TIME_OUT, Seat

from .dealing import Turn
from .model import PlannedBacker, PlannedBet

_BEFORE_PLAY = {
    INSURE: ("take insurance", "no insurance"),
    EVEN_MONEY: ("take even money", "no even money"),
    SURRENDER: ("surrender before the peek", "no surrender"),
}


def seat_steps(bet: PlannedBet, seat: Seat, asked: Sequence[Turn]) -> Iterator[str]:
    yield f"Seat {bet.seat}: stake {bet.stake}; {_decisions(seat, asked)}"
    for side_bet in bet.side_bets:
        yield f"Seat {bet.seat}, side bet: stake {side_bet.stake}; on {side_bet.name}"
    for backer in bet.behind:
        yield f"Seat {bet.seat}, behind: stake {backer.stake}; {'; '.join(_choices(backer, seat))}"


def _decisions(seat: Seat, asked: Sequence[Turn]) -> str:
    said = [
        _BEFORE_PLAY[turn.offered[0]][turn.action == DECLINE] for turn in asked if DECLINE in turn.offered
    ]
    for number, hand in enumerate(seat.hands, 1):
        actions = [turn.action for turn in asked if turn.hand is hand and DECLINE not in turn.offered]
        # Silence here would tell the table that the dealer has blackjack.
        if hand.closed_by == PEEK and not hand.blackjack:
            actions = [STAND]
        if actions:
            runs = [(action, len(list(run))) for action, run in groupby(actions)]
            words = [action if times == 1 else f"{action} {times} times" for action, times in runs]
            words = ["let the time run out" if word == TIME_OUT else word for word in words]
            said.append((f"hand {number}: " if number > 1 else "") + ", ".join(words))
    return "; ".join(said) or "no decision"


def _choices(backer: PlannedBacker, seat: Seat) -> Iterator[str]:
    yield f"by {backer.player}"
    if backer.follows is not None:
        followed = " and ".join(f"{action}s" for action in backer.follows) or "nothing"
        yield f"follow {followed}{' only' * (len(backer.follows) == 1)}"
    if any(each.insurance_offered for _, each in seat.backers):
        yield _BEFORE_PLAY[INSURE][not backer.insures]
