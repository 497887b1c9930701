"""A profile, for a person at a terminal."""

from rich.console import Console

from shoecert.core.profile import ASSUMED, Profile, setting_line, toml_value
from shoecert.core.rulebook import Defect
from shoecert_engine.settings import SETTINGS

from .console import bullets, heading, say


def show_profile(out: Console, profile: Profile) -> None:
    say(out, f"{profile.name}: {profile.title} (rulebook version {profile.version or 'not given'})", "bold")
    heading(out, "Clauses")
    for clause in profile.clauses:
        say(out, f"- {clause.id}  {clause.text}", indent=2)
    heading(out, "Settings")
    lines = {name: setting_line(name, value) for name, value in profile.values.items()}
    for name, line in lines.items():
        entry = profile.settings[name]
        origin = entry.origin
        if origin == ASSUMED:
            others = ", ".join(map(toml_value, entry.readings[1:]))
            origin = "assumed, open" + (f"; also {others}" if others else "")
        say(out, f"{line:<40} {origin}", "yellow" if entry.origin == ASSUMED else "", indent=2)
        say(out, SETTINGS[name].meaning, "dim", indent=6)
    bullets(out, "Departures from the rulebook", [str(departure) for departure in profile.departures])
    bullets(out, "Defects in the rule document", [describe_defect(d) for d in profile.defects])


def describe_defect(defect: Defect) -> str:
    parts = [f"{', '.join(defect.clauses)}: {defect.problem}"]
    if defect.reading:
        parts.append(f"Binding reading: {defect.reading}")
    if defect.setting:
        parts.append(f"See the setting {defect.setting}.")
    return " ".join(parts)
