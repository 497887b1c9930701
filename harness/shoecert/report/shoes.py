"""The shoes of a job, as the terminal and the report word them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from shoecert.core.reasons import counted
from shoecert.core.result import JobShoe, ShoeTest
from shoecert.runs.reader.bounds import percent


def shoe_name(shoe: JobShoe | ShoeTest) -> str:
    firmware = f", firmware {shoe.firmware}" if shoe.firmware else ""
    return (f"Shoe {shoe.serial}" if shoe.serial else "Unnamed shoe") + firmware


def minute(stamp: str) -> str:
    return stamp[:16].replace("T", " ")


def shoe_line(shoe: JobShoe) -> str:
    """When it was last tested, and what is known of it beside that outcome."""
    earlier = shoe.no_go - (shoe.outcome == "NO-GO")
    parts = [f"{minute(shoe.last_run)} UTC", "emulator" * shoe.emulator]
    if earlier:
        parts.append(counted(earlier, "earlier NO-GO"))
    elif shoe.error_rate_bound is not None:
        parts.append(f"error rate under {percent(shoe.error_rate_bound)}")
    return ", ".join(filter(None, parts))


def shoe_counts(shoes: Sequence[JobShoe]) -> Iterator[str]:
    for noun, some in (
        ("shoe", [shoe for shoe in shoes if shoe.serial and not shoe.emulator]),
        ("emulated shoe", [shoe for shoe in shoes if shoe.serial and shoe.emulator]),
    ):
        # A shoe with runs of several kinds has several lines, and its worst comes first.
        worst = {(shoe.serial or "").upper(): shoe for shoe in reversed(some)}
        if counts := Counter[str](shoe.outcome for shoe in reversed(worst.values())):
            yield f"{counted(len(worst), noun)}, as last tested: {_listed(counts)}"
    if counts := Counter[str](shoe.outcome for shoe in shoes if not shoe.serial):
        yield f"{counted(counts.total(), 'run')} with no serial number: {_listed(counts)}"
    if mended := sum(shoe.outcome == "GO" and shoe.no_go > 0 for shoe in shoes):
        yield f"{counted(mended, 'shoe')} had a NO-GO before the last GO"


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {outcome}" for outcome, count in counts.items())
