"""A planned round as its operator is to play it, with each check at its turn. It names no card and no result."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from shoecert.scenarios.planning.model import PlannedBet, PlannedCheck, PlannedRound
from shoecert_engine.hands import DECLINE, EVEN_MONEY, INSURE, TIME_OUT

_WORDS = {
    DECLINE: "decline the offer",
    INSURE: "take insurance",
    EVEN_MONEY: "take even money",
    TIME_OUT: "let the time run out",
}
Numbered = tuple[int, PlannedCheck]


@dataclass(frozen=True)
class SeatScript:
    seat: int
    stake: str
    other_wagers: list[str]
    turns: list[str]
    """Its decisions, with `CHECK N` before the one at which that is tried."""
    checks: list[Numbered]


@dataclass(frozen=True)
class Script:
    notes: list[str]
    while_betting: list[Numbered]
    seats: list[SeatScript]
    after_play: list[Numbered]


def script_of(planned: PlannedRound, *, with_checks: bool) -> Script:
    checks = list(enumerate(planned.checks, 1)) if with_checks else []
    return Script(
        # The seats' own steps say what the bets and actions do.
        [step for step in planned.steps if not step.startswith("Seat ")],
        [each for each in checks if each[1].turn is None],
        [_seat_script(planned, bet, checks) for bet in planned.bets],
        [each for each in checks if (each[1].turn or 0) > len(planned.actions)],
    )


def _seat_script(planned: PlannedRound, bet: PlannedBet, checks: list[Numbered]) -> SeatScript:
    own = [(turn, each.action) for turn, each in enumerate(planned.actions, 1) if each.seat == bet.seat]
    words, tried = [], []
    for turn, action in own:
        tried += (now := [each for each in checks if each[1].turn == turn])
        words += [*(f"CHECK {number}" for number, _ in now), _WORDS.get(action, action)]
    if all(action in (INSURE, DECLINE) for _, action in own):
        # Silence here would tell the table that the dealer has blackjack.
        words.append("stand if asked")
    runs = [(word, len(list(run))) for word, run in groupby(words)]
    turns = [word if times == 1 else f"{word} {times} times" for word, times in runs]
    return SeatScript(bet.seat, bet.stake, [*_other_wagers(planned, bet)], turns, tried)


def _other_wagers(planned: PlannedRound, bet: PlannedBet) -> Iterator[str]:
    yield from (f"{each.stake} on {each.name}" for each in bet.side_bets)
    offered = any(turn.action in (INSURE, EVEN_MONEY, DECLINE) for turn in planned.actions)
    for backer in bet.behind:
        choices = [] if backer.follows is None else [f"follows {' and '.join(backer.follows) or 'nothing'}"]
        choices += ["insures" if backer.insures else "no insurance"] * (offered or backer.insures)
        yield f"{backer.stake} behind by {backer.player}" + f" ({', '.join(choices)})" * bool(choices)
