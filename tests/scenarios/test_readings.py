"""The playing scenarios hold under every reading of the open settings, and no clause drops out."""

import random

import pytest

from shoecert.core.profile import built_in_profiles, load_profile
from shoecert.scenarios.features import built_in_features, compile_features
from shoecert.scenarios.runner import run_scenario

PLAY = [scenario for scenario in compile_features(built_in_features()) if "play" in scenario.tags]
PROFILES = [load_profile(name) for name in built_in_profiles()]
COMBINATIONS = 4


def readings(profile):
    """Each other reading by itself, then seeded mixtures."""
    open_settings = profile.open_settings
    singles = [{name: value} for name, values in open_settings.items() for value in values[1:]]
    rng = random.Random(profile.name)
    mixtures = [
        {name: rng.choice(values) for name, values in open_settings.items()} for _ in range(COMBINATIONS)
    ]
    return [{}, *singles, *mixtures]


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", built_in_profiles())
def test_no_reading_fails_a_scenario_or_leaves_a_clause_unchecked(name):
    profile = load_profile(name)
    scenarios = [scenario for scenario in PLAY if scenario.belongs_to(profile)]
    clauses = {clause.id for clause in profile.clauses if clause.kind == "play"}
    # A profile that only adds seats shares its scenarios with a smaller one, which tries every reading.
    smaller = [other for other in PROFILES if len(other.clauses) < len(profile.clauses)]
    own = [scenario for scenario in scenarios if not any(map(scenario.belongs_to, smaller))]
    for reading in readings(profile):
        rules = profile.rules.changed(**reading)
        chosen = own if len(reading) == 1 else scenarios
        outcomes = [run_scenario(scenario, rules) for scenario in chosen]
        assert [str(outcome) for outcome in outcomes if outcome.status == "failed"] == [], reading
        checked = {tag for outcome in outcomes if outcome.script for tag in outcome.scenario.clauses}
        shared = {clause.id for other in smaller for clause in other.clauses} if chosen is own else set()
        assert clauses - shared - checked == set(), reading
