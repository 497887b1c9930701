"""Statistics, for a person at a terminal."""

from rich.console import Console
from rich.text import Text

from shoecert.core.profile import setting_line
from shoecert.core.reasons import counted
from shoecert.core.statistics import Group, Outcome, Statistics
from shoecert.runs.stats import wording

from .console import bullets, heading, say, text

_STYLES = {"rejected": "bold red", "unresolved": "bold yellow", "not_run": "dim"}
_SHOWN = {"table": 10, "dealer": 10, "shoe": 3, "capture": 1}


def show_statistics(out: Console, statistics: Statistics) -> None:
    _show_return(out, statistics)
    heading(out, "Tests, each by its measure nearest the limit, in standard deviations")
    for test in statistics.tests:
        say(out, _test_line(test), indent=2)
    for kind, most in _SHOWN.items():
        if groups := [group for group in statistics.groups if group.kind == kind][:most]:
            count = statistics.group_counts[kind]
            some = f": the {len(groups)} of {counted(count, kind)} nearest a limit" if count > most else ""
            title = "The capture by itself" if kind == "capture" else f"By {kind}{some}"
            bullets(out, title, [*map(_group_line, groups)])
    readings = sorted(statistics.theory.readings or (), key=lambda each: -abs(each.change_percent))
    bullets(
        out,
        "What the rules leave open, in points of return to the player",
        [f"{each.change_percent:+.4f}  {setting_line(each.setting, each.value)}" for each in readings],
    )


def _show_return(out: Console, statistics: Statistics) -> None:
    heading(out, wording.return_line(statistics))
    if (found := statistics.returns) is None:
        return
    rows = [*wording.parts(found), ("The players’ result", found.net)]
    width = max(len(wording.money(part.amount)) for _, part in rows)
    for name, part in rows:
        say(out, f"{part.percent:+8.3f}%  {wording.money(part.amount):>{width}}  {name}", indent=2)
    say(
        out,
        f"On opening stakes of {wording.money(found.staked)}. But for chance, the return would be "
        f"{found.expected_percent:.2f}%. The interval is at {wording.level(statistics.confidence)}.",
        "dim",
        2,
    )


def _test_line(test: Outcome) -> Text:
    status = text(f"{wording.STATUS_WORDS[test.status]:<11}", _STYLES.get(test.status, ""))
    if test.worst is None:
        return Text.assemble(status, " " * 16, text(test.title, "dim"))
    worst = test.worst
    return Text.assemble(
        status,
        text(f"{worst.deviation:+5.1f} of {worst.limit:<6.1f} {test.title} ({wording.measured(worst)})"),
    )


def _group_line(group: Group) -> str:
    parts = [counted(group.rounds, "round") if group.rounds else counted(group.cards, "card")]
    if group.actual_percent is not None:
        parts.append(f"return {group.actual_percent:.1f}% ± {group.margin_percent:.1f}")
    if group.worst and (worst := group.worst.worst):
        status = wording.STATUS_WORDS[group.worst.status].lower()
        parts.append(f"{status} ({group.worst.title}, {worst.deviation:+.1f} of {worst.limit:.1f})")
    return f"{wording.group_name(group)}: {', '.join(parts)}"
