"""What a shoe test adds to a result, for a person at a terminal."""

from rich.console import Console

from shoecert.core.result import ShoeTest
from shoecert.runs.reader.bounds import percent

from .console import bullets, heading, say


def bound_sentence(errors: int, trials: int, bound: float, confidence: float = 0.95) -> str:
    made = f"{errors:,} error{'' if errors == 1 else 's'} in {trials:,} cards"
    return f"{made}: the error rate is under {percent(bound)}, at {confidence:.0%} confidence."


def show_shoe_test(out: Console, test: ShoeTest, *, failed: bool) -> None:
    confused = [f"{each.card} read as {each.read_as}: {each.count}" for each in test.confusions]
    bullets(out, "Cards that get confused", confused, most=12)
    errors = [f"{each.kind} after card {each.after_card}: {each.text}" for each in test.link_errors]
    bullets(out, "Link errors and alarms", errors, most=12)
    if failed:
        return  # A bound beside a failure would read as a pass.
    if test.trials:
        heading(
            out, "What this proves" + ("" if test.identity_checked else ", of errors that change the counts")
        )
        say(out, bound_sentence(test.errors, test.trials, test.error_rate_bound, test.confidence), indent=2)
    if test.max_error_rate is not None:
        say(out, f"Under {percent(test.max_error_rate)} takes {test.reads_needed:,} reads.", indent=2)
