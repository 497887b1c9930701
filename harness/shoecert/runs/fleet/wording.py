"""The fleet in words, which the terminal and the console share."""

from collections.abc import Iterator, Sequence

from shoecert.core.reasons import counted

from .firmware import FEWEST_SHOES, Version
from .listing import Status

MEANINGS: dict[Status, str] = {
    "NO-GO": "not to be used until a check gives GO",
    "unreadable": "the newest record cannot be used, so check again",
    "worse": "the latest checks are faulty more often than chance explains",
    "recheck": "the last check was withdrawn, so check again",
    "overdue": "no GO in the last {days}",
    "emulator": "only an emulator was checked, which says nothing of a shoe",
    "fit": "the last check was a GO, within {days}",
}
TRENDS = {
    "worse": f"getting worse, as {MEANINGS['worse']}.",
    "unclear": "unclear. It has a recent fault, but chance could explain that.",
    "steady": "steady. Faulty checks are not shown to be growing more common.",
    "too-few": "too few checks to tell.",
}


def meaning_of(status: Status, days: int) -> str:
    return MEANINGS[status].format(days=counted(days, "day"))


def comparisons(versions: Sequence[Version]) -> Iterator[tuple[str, bool]]:
    """Each sentence, and whether it blames a firmware."""
    for each in versions:
        if each.worse_than:
            yield f"{each.firmware} is worse than {', '.join(each.worse_than)}, across shoes.", True
        if each.more_faults_than:
            more = f"{each.firmware} has more faulty checks than {', '.join(each.more_faults_than)}"
            yield f"{more}, but too few shoes show it to blame the firmware.", False
    if any(each.compared_with for each in versions) and not any(each.worse_than for each in versions):
        yield "None is shown to be worse than another, which does not prove them alike.", False
    if untested := [each.firmware for each in versions if not each.compared_with]:
        needs = f"two versions need {FEWEST_SHOES} shoes each, checked with packs of one size"
        yield f"Too little to tell on {', '.join(untested)}: {needs}.", False
