"""The built-in scenarios hold on the engine under every built-in profile and reading, and cover each clause."""

import random
from collections import Counter

import pytest

from shoecert import load_profile
from shoecert.scenarios.clauses import traced
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.runner import run_scenario
from shoecert.scenarios.selection import prove, select
from shoecert.scenarios.steps.forms import settings_asked
from tests.support import HOUSE_RULES, PROFILES, built_in_scenarios, sampled

COMBINATIONS = 4


def covered(scenarios, rules):
    outcomes = [run_scenario(scenario, rules) for scenario in scenarios]
    assert [str(outcome) for outcome in outcomes if outcome.status == "failed"] == []
    passed = [each.scenario for each in outcomes if each.status == "passed" and not each.scenario.engine_only]
    return {clause for scenario in passed for clause in scenario.clauses}


@pytest.mark.parametrize("name", PROFILES)
def test_every_scenario_holds_and_every_clause_has_one(name):
    profile = load_profile(name)
    scenarios = traced(built_in_scenarios(), profile)
    assert covered(scenarios, profile.rules) == {clause.id for clause in profile.clauses}


@pytest.mark.parametrize("name", sampled(PROFILES))
@pytest.mark.parametrize("changes", sampled(HOUSE_RULES), ids=str)
def test_a_house_rule_fails_no_scenario_and_has_scenarios_of_its_own(name, changes):
    profile = load_profile(name, changes)
    outcomes = prove(traced(built_in_scenarios(), profile), profile)
    assert [str(each) for each in outcomes if each.status == "failed"] == []
    passed = (each.scenario for each in outcomes if each.status == "passed")
    assert any(changes.keys() <= settings_asked(scenario) for scenario in passed)


OTHER_WAGERS = {"even_money": True, "surrender": "early", "at_max_cards": "win-always", "max_cards": 6}
STUDIOS = [
    {"bet_behind": "chooses", "timeout_decision": "hit-to-11", "hole_card": "none", "dealer_draws": "always"},
    {"bet_behind": "follows", "timeout_decision": "stand", "peek": "ace-and-ten", "split_plays": "second"},
    {"bet_behind": "chooses", "timeout_decision": "stand", "insurance": False, "double_after_split": False},
]


@pytest.mark.parametrize("changes", sampled(STUDIOS), ids=str)
def test_the_rules_of_a_studio_fail_no_scenario_and_rule_out_few(changes):
    profile = load_profile("live-vip", OTHER_WAGERS | changes)
    outcomes = prove(traced(built_in_scenarios(), profile), profile)
    assert [str(each) for each in outcomes if each.status == "failed"] == []
    passed = [each.scenario for each in outcomes if each.status == "passed"]
    assert set().union(*map(settings_asked, passed)) >= {*OTHER_WAGERS, "bet_behind", "timeout_decision"}
    assert sum(not settings_asked(each) for each in passed) > 0.75 * sum(
        not settings_asked(each.scenario) for each in outcomes
    )


@pytest.mark.parametrize(
    ("tag", "changes"),
    [
        ("bets-behind", {"bet_behind": "follows"}),
        ("even-money", {"even_money": True}),
        ("time-out", {"timeout_decision": "stand"}),
    ],
)
def test_a_game_without_a_rule_is_not_given_its_scenarios(tag, changes):
    without, having = (
        select(built_in_features(), load_profile("live", each), f"{tag} and not engine")
        for each in ({}, changes)
    )
    assert (without, len(having) > 20) == ([], True)


def test_each_is_tagged_by_topic_and_stands_once():
    scenarios = built_in_scenarios()
    assert [each.name for each in scenarios if not each.topics] == []
    steps = Counter(tuple(step.text for step in each.steps) for each in scenarios)
    assert [texts for texts, count in steps.items() if count > 1] == []
    titles = Counter(title for title, _ in {(each.title, each.path) for each in scenarios})
    assert [title for title, count in titles.items() if count > 1] == []


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", PROFILES)
def test_no_reading_fails_a_scenario_of_play_or_leaves_a_clause_unchecked(name):
    profile, rng = load_profile(name), random.Random(name)
    scenarios = [each for each in traced(built_in_scenarios(), profile) if not each.is_betting]
    open_settings = profile.open_settings
    readings = [
        {key: rng.choice(values) for key, values in open_settings.items()} for _ in range(COMBINATIONS)
    ]
    readings += [{key: value} for key, values in open_settings.items() for value in values[1:]]
    for reading in readings:
        clauses = covered(scenarios, profile.rules.changed(**reading))
        assert clauses >= {clause.id for clause in profile.clauses if clause.kind == "play"}, reading
