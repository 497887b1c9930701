from pathlib import Path
from random import Random

import pytest

from shoecert.core.profile import built_in_profiles, load_profile
from shoecert.scenarios.clauses import traced
from shoecert.scenarios.features import compile_text
from shoecert.scenarios.runner import run_scenario
from shoecert.scenarios.script import Script
from shoecert.scenarios.steps.forms import BETTING_FORMS, match
from shoecert_drivers.tables.engine_table import EngineTable
from tests.support import built_in_scenarios, sampled

VIP = load_profile("live-vip").rules

SEATED = "Ann has a balance of 100; Ann sits at seat 3"
BET = f"{SEATED}; Ann bets 10 on seat 3"
DEALT = f"{BET}; Ann confirms; the round is dealt; seat 3 is dealt T 9; the dealer shows 8 over a hidden T"


def run(steps, **settings):
    text = "Feature: f\n@LIVE-02\nScenario: s\n" + "".join(f"* {step}\n" for step in steps.split("; "))
    (scenario,) = compile_text(text, Path("f.feature"))
    return run_scenario(scenario, VIP.changed(**settings))


EXPECTATIONS = [
    (
        f"{SEATED}; ?",
        "Ann tries to sit at seat 8 and is refused",
        "Ann tries to sit at seat 7 and is refused",
    ),
    (
        f"{SEATED}; ?",
        "Ann tries to bet on seat 2 and is refused",
        "Ann tries to bet on seat 3 and is refused",
    ),
    (
        f"{SEATED}; ?",
        "the dealer tries to open betting and is refused",
        "the dealer tries to deal and is refused",
    ),
    (
        f"{DEALT}; seat 3 stands; ?",
        "the dealer tries to deal and is refused",
        "the dealer tries to open betting and is refused",
    ),
    (f"{SEATED}; ?", "seat 3 is held by Ann", "seat 3 is held by Bob"),
    (f"{SEATED}; ?", "seat 3 is held by Ann as the main seat", "seat 3 is held by Ann as an extra seat"),
    (f"{SEATED}; ?", "seats 1 and 2 are free", "seats 2 and 3 are free"),
    (f"{SEATED}; ?", "seat 3 has no bet", "seat 2 has no bet"),
    (f"{SEATED}; ?", "Ann is not warned", "Ann is warned"),
    (f"{SEATED}; Ann sits at seat 4; ?", "Ann is warned", "Ann is not warned"),
    (f"{BET}; ?", "seat 3 has a bet of 2 minimums", "seat 3 has a bet of 2 minimums plus 0.01"),
    (f"{BET}; ?", "seat 3 has an unconfirmed bet of 10", "seat 3 has a confirmed bet of 10"),
    (f"{BET}; ?", "betting is open with the full time left", "betting is open with 19 seconds left"),
    (f"{BET}; ?", "betting is open", "no seat plays"),
    (f"{BET}; the time runs out; ?", "betting is closed", "betting is open"),
    (f"{DEALT}; ?; seat 3 stands", "the balance of Ann is 90", "the balance of Ann is 110"),
    (f"{DEALT}; seat 3 stands; ?", "the balance of Ann is 110", "the balance of Ann is 90"),
    (f"{DEALT}; seat 3 stands; ?", "only seat 3 plays", "only seats 3 and 4 play"),
    (f"{DEALT}; seat 3 stands; ?", "seat 3 wins 10", "seat 3 loses 10"),
]


@pytest.mark.parametrize(("steps", "right", "wrong"), EXPECTATIONS)
def test_a_wrong_expectation_fails_at_its_own_step(steps, right, wrong):
    assert run(steps.replace("?", right)).status == "passed"
    outcome = run(steps.replace("?", wrong))
    assert (outcome.status, outcome.step.text) == ("failed", wrong)


def test_every_betting_check_is_shown_to_fail():
    shown = {match(wrong)[0] for _, _, wrong in EXPECTATIONS}
    assert shown >= {form for form in BETTING_FORMS if form.keyword == "Then"}


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (f"{SEATED}; Bob tries to sit at seat 3 and is refused", "Bob has no balance"),
        (f"{SEATED}; Bob has a balance of 5", "before any other"),
        (f"{SEATED}; Ann sits at seat 3", "seat 3 is taken"),
        (f"{SEATED}; 5 seconds remain; 6 seconds remain", "only 5 seconds"),
        (f"{SEATED}; seat 3 stands", "need a round"),
        (f"{BET}; a round is played and seat 3 wins", "no bet"),
        (DEALT, "unfinished"),
        (f"{DEALT}; seat 3 stands; Ann confirms", "betting opens"),
        (f"{DEALT}; seat 3 stands; seat 4 stakes 10", "the players place the bets"),
        ("seat 1 stakes 10; Ann has a balance of 100", "cannot follow"),
    ],
)
def test_a_scenario_that_makes_no_sense_fails(steps, message):
    outcome = run(f"{steps}; seat 7 is free")
    assert outcome.status == "failed"
    assert message in outcome.message


def test_the_script_has_every_request_in_order():
    script = run(
        f"{DEALT}; Ann tries to cancel and is refused; seat 3 tries to split and is refused; seat 3 stands; "
        "Ann tries to undo and is refused; betting opens; 11 seconds remain"
    ).script
    assert script.requests == (
        {"op": "reset", "balances": {"Ann": "100"}},
        {"op": "sit", "player": "Ann", "seat": 3},
        {"op": "chip", "player": "Ann", "seat": 3, "amount": "10"},
        {"op": "confirm", "player": "Ann"},
        {"op": "start", "round": "1", "cards": ["T", "8", "9", "T"]},
        {"op": "cancel", "player": "Ann"},
        {"op": "act", "seat": 3, "action": "split"},
        {"op": "act", "seat": 3, "action": "stand"},
        {"op": "undo", "player": "Ann"},
        {"op": "open"},
        {"op": "wait", "seconds": 9},
    )
    assert script.request_lines == (5, 5, 6, 7, 8, 11, 12, 13, 14, 15, 16)
    assert Script.model_validate_json(script.model_dump_json()) == script


def replay(rules, scenario, script):
    """A fresh table refuses the requests of the "is refused" steps, and accepts those that are no attempt."""
    table, texts = EngineTable(rules), {step.line: step.text for step in scenario.steps}
    for line, request in zip(script.request_lines, script.requests, strict=True):
        accepted, text = table.handle(request)["ok"], "" if request["op"] == "reset" else texts[line]
        if text.endswith(" is refused") or " tries to " not in text:
            assert accepted != text.endswith(" is refused"), (scenario.name, request)


@pytest.mark.parametrize("name", sampled(built_in_profiles()))
def test_every_betting_clause_is_covered_under_any_reading_minimum_timer_and_idle_limit(name):
    profile, random = load_profile(name), Random(3)
    needed = {clause.id for clause in profile.clauses if clause.kind == "betting"}
    scenarios = [each for each in traced(built_in_scenarios(), profile) if each.is_betting]
    for turn in range(8):
        reading = {setting: random.choice(values) for setting, values in profile.open_settings.items()}
        reading["min_bet"] = (1, 3, 25, 100)[turn % 4]
        if profile.rules.betting_seconds:
            reading |= {"betting_seconds": random.choice((11, 12, 60)), "idle_rounds": (1, 2, 5)[turn % 3]}
        rules, covered = profile.rules.changed(**reading), set()
        for scenario in scenarios:
            outcome = run_scenario(scenario, rules)
            assert outcome.status != "failed", f"{outcome} under {reading}"
            if outcome.script:
                covered.update(scenario.clauses)
                replay(rules, scenario, outcome.script)
        assert covered >= needed
