"""The open settings, as questions that the table's maker answers in a TOML file."""

import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from shoecert.core.open_settings import settings_to_settle
from shoecert.core.profile import Profile, toml_value
from shoecert_drivers.text import printable
from shoecert_drivers.toml_file import read_settings
from shoecert_engine.settings import SETTINGS, Plain

_WIDTH = 100


def questionnaire(profile: Profile) -> str:
    return "\n".join(_lines(profile)) + "\n"


def _lines(profile: Profile) -> Iterator[str]:
    asked = settings_to_settle(profile)
    yield from _comment(f"Questions for the maker of: {profile.title or profile.name}")
    if asked:
        yield from _comment(
            "The rule document does not settle these points. Write what the table does between the quotes, "
            "and leave blank what you do not know. The table will be tested against your answers."
        )
    else:
        yield "# None is open."
    yield "format = 1"
    for number, name in enumerate(asked, 1):
        meaning, readings = SETTINGS[name].meaning, profile.open_settings[name]
        values = [toml_value(value).strip('"') for value in _in_order(readings)]
        clauses = [clause.id for clause in profile.clauses if name in clause.settings]
        yield ""
        yield from _comment(
            f"{number}. {meaning[0].upper()}{meaning[1:]}" + f" ({', '.join(clauses)})" * bool(clauses)
        )
        for defect in (each for each in profile.defects if each.setting == name):
            yield from _comment(defect.problem)
        yield from _comment(f"One of: {', '.join(values)}" if values[1:] else f"For example: {values[0]}")
        yield f'{name} = ""'


def _in_order(readings: tuple[Plain, ...]) -> list[Plain]:
    return sorted(readings) if all(type(each) is int for each in readings) else [*readings]


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(printable(text), _WIDTH)]


def answers_in(path: Path) -> dict[str, Any]:
    """A profile that only gives settings will do too."""
    given = read_settings(path, "questionnaire", [*SETTINGS, "extends"])
    return {name: value for name, value in given.items() if name in SETTINGS and str(value).strip()}
