"""Whether a step that a table did not follow rests on an open setting."""

from collections.abc import Iterator
from dataclasses import replace

from shoecert.core.profile import Profile
from shoecert.scenarios.runner import run_scenario
from shoecert.scenarios.scenario import Scenario, Step
from shoecert.scenarios.steps import play_checks
from shoecert_engine.errors import InputError
from shoecert_engine.settings import SETTINGS, Plain

from .items import CONDITIONS, Item, form_of

# A step that quotes one of these moves with it, so it holds on the engine under any value.
_QUOTED = {"betting_seconds": "the full time", "idle_rounds": "the idle limit"}


def settings_used(item: Item, step: Step | None, profile: Profile) -> list[str]:
    """The open settings under another value of which the step would not hold. None is the whole item."""
    scenario = next(
        (
            part
            for part in _parts(item.scenario, step)
            if run_scenario(part, profile.rules).status == "passed"
        ),
        item.scenario,
    )
    found = []
    for name, readings in profile.open_settings.items():
        # A refusal item names no stake.
        usual = SETTINGS[name].usual if item.is_betting else ()
        quoted = name in _QUOTED and any(_QUOTED[name] in each.text for each in scenario.steps)
        if quoted or any(_breaks(scenario, profile, name, value) for value in (*readings[1:], *usual)):
            found.append(name)
    return found


def _parts(scenario: Scenario, asked: Step | None) -> Iterator[Scenario]:
    """Ever more of the scenario, so that a setting which bears only on other steps excuses nothing."""
    steps = [step for step in scenario.steps if form_of(step).run not in CONDITIONS]
    if asked is not None:
        checks = [step for step in steps[steps.index(asked) :] if form_of(step).keyword == "Then"]
        needed = [
            step
            for step in steps
            if step in checks[:1]
            or form_of(step).keyword != "Then"
            or form_of(step).run is play_checks.dealer_draws
        ]
        for end in range(needed.index(asked) + 1, len(needed) + 1):
            yield replace(scenario, steps=tuple(needed[:end]))
    yield replace(scenario, steps=tuple(steps))


def _breaks(scenario: Scenario, profile: Profile, name: str, value: Plain) -> bool:
    try:
        return run_scenario(scenario, profile.rules.changed(**{name: value})).status != "passed"
    except InputError:
        return False
