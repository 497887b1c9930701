"""How `spec run --baseline` ends."""

import json
from typing import NoReturn

from rich.console import Console

from shoecert.core.resources import tool_version
from shoecert.core.result import Result
from shoecert.review.baseline import BaselineResult
from shoecert.review.retest.model import Change

from . import options as opt
from .views.brief import show_brief
from .views.console import badge, bullets, console, say
from .views.result import show_result

_SHOWN, _SHOWN_IF_VERBOSE = 5, 1000
_NEXT = {
    "NEW FAILURES": "Next: fix what is new. To accept it, make a run with --out the baseline.",
    "TESTED LESS": "Next: test all that the baseline did. To accept less, make a run with --out the baseline.",
}


def end_against(against: BaselineResult, result: Result, output: opt.Output) -> NoReturn:
    if output.as_json:
        opt.print_json(json.loads(result.to_json()) | {"baseline": against.model_dump(mode="json")})
    else:
        out = console()
        if output.verbose:
            show_result(out, result)
        else:
            show_brief(out, result, next_step=False)
        _show(out, against, result, _SHOWN_IF_VERBOSE if output.verbose else _SHOWN)
    output.end(against.exit_code)


def _show(out: Console, against: BaselineResult, result: Result, most: int) -> None:
    """The worst comes last, where the eye is when the output stops."""
    bullets(out, "Known from the baseline", _causes(against.known), most)
    bullets(out, "Fixed", _causes(against.fixed), most)
    bullets(out, "Not seen, and not shown to be fixed", _causes(against.not_retested), most)
    bullets(out, "Tested less than the baseline", [reason.text for reason in against.tested_less], most)
    bullets(out, "New", [str(change) for change in against.new], most)
    out.print()
    # Green is kept for a table that passes.
    colour = "INCONCLUSIVE" if result.verdict != "PASS" == against.as_verdict else against.as_verdict
    say(out, badge(against.outcome, colour, f"against {against.folder}; {against.summary}"))
    if against.new and against.shoecert != tool_version():
        say(
            out,
            f"shoecert {against.shoecert} made the baseline, so what is new may be an old defect newly seen.",
        )
    if against.outcome in _NEXT:
        say(out, _NEXT[against.outcome])
    elif result.verdict != "PASS":
        say(out, f"The exit code is 0, but the table's verdict is still {result.verdict}.")
    elif against.fixed:
        say(out, "Next: make a run with --out the baseline, so that what is fixed cannot come back unseen.")


def _causes(changes: list[Change]) -> list[str]:
    return [str(change) for change in changes if change.by == "cause"]
