"""A planned round's script, laid out for a small screen."""

from rich.text import Text

from shoecert.runs.watch.run import RoundDue
from shoecert.runs.watch.script import SeatScript
from shoecert.scenarios.planning.model import PlannedCheck

from .console import text
from .screen import Screen

Blocks = list[list[Text]]


def check_lines(screen: Screen, number: int | None, check: PlannedCheck) -> list[Text]:
    margin = text("  " if number is None else f"    CHECK {number}  ", "bold cyan")
    return screen.lines(" ".join(check.steps), "cyan", margin)


def script_parts(screen: Screen, due: RoundDue, room: int) -> tuple[Blocks, Blocks]:
    """What to do while bets are open, and then in play. It is all one part if that is plain and fits."""
    script, title = due.script, f"Planned round {due.planned.round}"
    width = max(len(seat.stake) for seat in script.seats)

    def heading(words: str) -> list[Text]:
        return screen.lines(words, "bold")

    def stake(seat: SeatScript) -> str:
        return f"  Seat {seat.seat}  stake {seat.stake:<{width}}  "

    def play(seat: SeatScript, margin: str) -> list[Text]:
        checks = (line for each in seat.checks for line in check_lines(screen, *each))
        return [*screen.lines(", ".join(seat.turns), "", margin), *checks]

    before = [screen.lines(note, "", "  ") for note in script.notes]
    before += (check_lines(screen, *each) for each in script.while_betting)
    after = [check_lines(screen, *each) for each in script.after_play]
    if after:
        after[0][:0] = screen.lines("After the last decision:", "", "  ")
    opening = [[Text(), *heading(f"{title}: " + ("while bets are open" if script.while_betting else "bets"))]]
    playing = [
        heading(f"{title}: play"),
        *(play(seat, f"  Seat {seat.seat}  ") for seat in script.seats),
        *after,
    ]
    if due.in_play:
        return [], playing
    if not any(seat.other_wagers for seat in script.seats):
        rows = [play(seat, stake(seat)) for seat in script.seats]
        top = opening if script.while_betting else [[Text(), *heading(title)]]
        whole = [*top, *before, *rows, *after]
        if sum(map(len, whole)) <= room:
            return [], whole
    stakes = (screen.lines("; ".join(seat.other_wagers), "", stake(seat)) for seat in script.seats)
    return [*opening, *before, *stakes], playing
