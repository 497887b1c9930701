"""An inference as a profile file."""

import json
from collections.abc import Iterator
from itertools import groupby
from textwrap import wrap

from shoecert.core.profile import setting_line, toml_value
from shoecert.core.reasons import counted
from shoecert_drivers.text import printable
from shoecert_engine.settings import Plain

from .digest import ENOUGH
from .model import Candidate, Inference, Inferred, InferredBet, InferredLine, Misfit

_WIDTH = 108
_UNDECIDED = (
    "Not decided, with the values that remain possible. These stay as the extended profile has them. A log "
    "shows what was played and not what was refused, so a play that nobody made may still be allowed."
)
_REOPENED = (
    "Not decided, but the extended profile's value does not fit. These are open settings, and each default "
    "is only one value that fits."
)
_FOUND_BY = {
    "profile": "The extended profile defines it.",
    "name": "It was found by its name.",
    "cards": "It was found by which cards win, so a line that was not seen may be no part of it.",
}
_WHY_NOT = {
    "cards": "no known definition was shown to win on the same cards",
    "suits": "the log does not give the suits or ranks that it needs",
    "name": "a profile cannot hold a bet of that name beside the others",
}


def summary(inference: Inference) -> str:
    rounds = inference.rounds
    parts = [f"Rounds that fit this profile: {rounds.fit:,} of {rounds.fit + rounds.misfit:,}."]
    if not rounds.fit + rounds.misfit:
        parts = ["No played round could be read, so nothing was inferred."]
    if unknown := [repr(bet.name) for bet in inference.side_bets if bet.why_not]:
        more = f" and {len(unknown) - 5} more" * (len(unknown) > 5)
        parts.append(f"Side bets that could not be worked out: {', '.join(unknown[:5])}{more}.")
    if rounds.with_unknown_bets:
        parts.append(
            f"Rounds that an audit leaves unchecked until those are defined: {rounds.with_unknown_bets:,}."
        )
    if rounds.unreadable:
        parts.append(f"Records that could not be judged: {rounds.unreadable:,}.")
    if rounds.void:
        parts.append(f"Void or seatless rounds: {rounds.void:,}.")
    return " ".join(parts)


def profile_text(inference: Inference) -> str:
    return "\n".join(_lines(inference)) + "\n"


def _lines(inference: Inference) -> Iterator[str]:
    rounds, settings = inference.rounds, inference.settings
    yield setting_line("extends", inference.extends)
    yield from _paragraph(f"Inferred from a log. {inference.note}")
    yield from _comment(summary(inference))
    if rounds.misfit:
        yield from _comment("Only the rounds that fit are used to rule values out.")
    if len(inference.tables) > 1:
        yield from _comment(f"Tables taken as one: {', '.join(inference.tables)}. --table picks one.")
    yield from _examples(
        "No setting was found that explains these along with the rest", inference.misfits, rounds.misfit
    )
    yield from _examples("Not judged", inference.unreadable, rounds.unreadable)
    yield from _list("Against the rulebook:", inference.departures)

    def having(*statuses: str) -> dict[str, Inferred]:
        return {name: each for name, each in settings.items() if each.status in statuses}

    if given := having("given"):
        yield from _paragraph("Given with --set, and not inferred.")
        yield from (setting_line(name, each.value) for name, each in given.items())
    if decided := having("decided"):
        sampled = rounds.weighed < rounds.fit
        among = f" Counts are among {rounds.weighed:,} rounds, picked to hold every kind." * sampled
        yield from _paragraph(f"Decided: the other values that were tried do not fit.{among}")
        for name, each in decided.items():
            yield f"{setting_line(name, each.value)}  # {_evidence(each)}"
    unsettled = having("undecided", "contested")
    if left := {name: each for name, each in unsettled.items() if not each.reopened}:
        yield from _paragraph(_UNDECIDED)
        yield from (f"#   {name}: {_remaining(each)}" for name, each in left.items())
    if unseen := having("not-shown"):
        yield from _paragraph(f"A log cannot show: {', '.join(unseen)}.")
    if reopened := {name: each for name, each in unsettled.items() if each.reopened}:
        yield from _paragraph(_REOPENED)
        yield "[assumed]  # Add your own settings above this line."
        for name, each in reopened.items():
            # A value that fits only with other changes, or only some rounds, is no reading of this profile.
            others = [c.value for c in each.candidates if not c.rounds_against and c.value != each.value]
            readings = f", readings = [{', '.join(map(toml_value, others))}]" if others else ""
            yield f"{name} = {{ default = {toml_value(each.value)}{readings} }}  # {_remaining(each)}"
    for code, values in inference.currencies.items():
        yield from _paragraph(
            "The table's values do not fit this currency. A limit is as far as the stakes went."
        )
        yield f"[currency.{code if code.isascii() and code.isalnum() else _quoted(code)}]"
        yield from (setting_line(name, value) for name, value in values.items())
    for bet in inference.side_bets:
        yield from _side_bet(bet)


def _quoted(name: str) -> str:
    """TOML has no escapes in pairs, which JSON gives some characters. A name holds none that needs one."""
    return json.dumps(name, ensure_ascii=False)


def _side_bet(bet: InferredBet) -> Iterator[str]:
    placed = f"The side bet {bet.name!r} was placed {counted(bet.placed, 'time')}."
    if bet.why_not:
        yield from _paragraph(
            f"{placed} It could not be worked out: {_WHY_NOT[bet.why_not]}. Define it here."
        )
        return
    yield from _paragraph(f"{placed} {_FOUND_BY[bet.found_by or 'profile']}")
    for line in bet.lines:
        yield from _comment(f"{line.name}: {_odds(line)}", "  ")
    if bet.paid_on_no_line:
        yield from _comment(f"No line: {counted(bet.paid_on_no_line, 'payment')} that no odds explain", "  ")
    if entry := bet.entry:
        yield "[[side_bet]]"
        yield f"include = {_quoted(entry.include or '')}"
        if entry.name:
            yield f"name = {_quoted(entry.name)}"
            yield f"also_called = [{', '.join(map(_quoted, entry.also_called or ()))}]"
        if entry.pays:
            yield f"pays = {{ {', '.join(f'{_quoted(name)} = {_quoted(odds)}' for name, odds in entry.pays.items())} }}"


def _odds(line: InferredLine) -> str:
    if line.status == "not-seen":
        return f"not seen, so {line.pays} is only the definition's"
    text = line.pays + f" in place of {line.defined}" * (line.pays != line.defined)
    if line.status == "contested":
        payments = counted(line.explained + line.unexplained, "payment")
        return f"not decided; {text} explains {line.explained:,} of {payments}"
    against = f" against {line.unexplained:,}" * bool(line.unexplained)
    text += f", by {counted(line.explained, 'payment')}{against}"
    return text + "; other odds round to the same" * (line.status == "undecided")


def _comment(text: str, indent: str = "") -> Iterator[str]:
    lines = wrap(
        printable(text),
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=indent * 2,
        break_on_hyphens=False,
        break_long_words=False,
    )
    return (f"# {line}" for line in lines)


def _paragraph(text: str) -> Iterator[str]:
    yield ""
    yield from _comment(text)


def _list(title: str, items: list[str]) -> Iterator[str]:
    if items:
        yield from _paragraph(title)
    for item in items:
        yield from _comment(item, "  ")


def _examples(title: str, examples: list[Misfit], total: int) -> Iterator[str]:
    more = f" ({len(examples)} of {total:,}; an audit lists them all)" * (total > len(examples))
    return _list(f"{title}{more}:", [f"{example.source}: {example.message}" for example in examples])


def _evidence(setting: Inferred) -> str:
    others = [each for each in setting.candidates if not each.possible]
    counts = [each.rounds_against for each in others]
    at_least = "at least " * (min(counts) >= ENOUGH or min(counts) < max(counts))
    which = toml_value(others[0].value) if len(others) == 1 else "each other value"
    text = f"{which} is ruled out by {at_least}{counted(min(counts), 'round')}"
    also = [each.value for each in setting.candidates if each.possible and each.value != setting.value]
    text += "".join(f"; {toml_value(value)} fits too" for value in also)
    return "; ".join([text, *(f"but {_needed(each)}" for each in others if each.rounds_only_for)])


def _needed(candidate: Candidate) -> str:
    return f"{toml_value(candidate.value)} would fit {counted(candidate.rounds_only_for, 'other round')}"


def _remaining(setting: Inferred) -> str:
    if setting.bound:
        return setting.bound
    possible = [each for each in setting.candidates if each.possible]
    if setting.status == "contested":
        ways = [
            f"{_needed(each)} and fail {each.rounds_against:,}" for each in possible if each.rounds_only_for
        ]
        return f"the table is not consistent: in place of {toml_value(setting.value)}, {'; '.join(ways)}"
    text = _values([each.value for each in possible if not each.needs])
    for names in dict.fromkeys(tuple(each.needs) for each in possible if each.needs):
        values = _values([each.value for each in possible if tuple(each.needs) == names])
        text += f"; {values} with another {' and '.join(names)}"
    return text


def _values(values: list[Plain]) -> str:
    """The values, with runs of whole numbers as ranges."""
    if not all(type(value) is int for value in values):
        return ", ".join(map(toml_value, values))
    runs = [[v for _, v in run] for _, run in groupby(enumerate(values), lambda at: int(at[1]) - at[0])]
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
