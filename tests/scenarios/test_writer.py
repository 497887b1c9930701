from pathlib import Path

import pytest

from shoecert import load_profile
from shoecert.scenarios.exploring.from_log import case_of
from shoecert.scenarios.exploring.generate import generate, trace
from shoecert.scenarios.exploring.writer import feature_text, scenario_text
from shoecert.scenarios.features import compile_text
from shoecert.scenarios.runner import run_scenario
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.records import record_of
from shoecert_drivers.tables.wagers import bets_in
from shoecert_engine import InputError
from tests.support import PROFILES, hand, random_profile, round_of, sampled, seat
from tests.wager_games import NEW_RULES, game, random_game

LIVE = load_profile("live")


def logged(dealer, *seats):
    return case_of(LIVE.rules, parse_round(round_of(dealer, *seats), "log:1"))


WITH_WAGERS = [game("Royal Match", bet_behind="chooses", **NEW_RULES), *map(random_game, range(4))]


@pytest.mark.parametrize(
    "profile",
    sampled([LIVE, *WITH_WAGERS, *map(load_profile, PROFILES[1:]), *map(random_profile, range(6))], 2),
)
def test_a_written_round_plays_the_same_again(profile):
    cases = list(generate(profile.rules, 10, len(str(profile.values))))
    text = feature_text("Found", [scenario_text(profile, case, "same name") for case in cases])
    for case, scenario in zip(cases, compile_text(text, Path("x.feature")), strict=True):
        outcome = run_scenario(scenario, profile.rules)
        assert outcome.status == "passed", str(outcome)
        (played,) = outcome.script.rounds
        assert played.cards == case.cards
        assert tuple((act.seat, act.action) for act in played.acts) == case.acts
        assert sorted(bets_in(played.deal_request(""))) == list(case.bets)
        deal = trace(profile.rules, case).deal
        again = case_of(profile.rules, record_of(deal))
        assert again.cards == case.cards
        assert record_of(trace(profile.rules, again).deal) == record_of(deal)


def test_a_forbidden_decision_becomes_a_refused_attempt():
    case = logged("TS 8S", seat(hand("2S 3S 4S TH", "hit double", "40", stake="20")))
    assert scenario_text(LIVE, case, "Late double", ["LIVE-12"]) == (
        "  @play @LIVE-12\n"
        "  Scenario: Late double\n"
        "    Given the setting double_after_hit is false\n"
        "    And seat 1 stakes 10 and is dealt 2S 3S\n"
        "    And the dealer shows TS over a hidden 8S\n"
        "    Then seat 1 is offered only hit, stand and double\n"
        "    When seat 1 hits and draws 4S\n"
        "    Then seat 1 is offered only hit and stand\n"
        "    And seat 1 tries to double and is refused\n"
        "    When seat 1 stands\n"
        "    Then the dealer draws nothing\n"
        "    And seat 1 loses 10\n"
    )


def test_a_log_short_of_a_due_card_is_refused():
    with pytest.raises(InputError, match=r"round 1 .* a card that the log does not have"):
        logged("T 6", seat(hand("T 9", "stand", "20")))


def test_names_stay_text():
    name = "x\n  @LIVE-99\r  Scenario: y\u2028Then seat 1 wins 5\x1b[0m"
    case = logged("T 8", seat(hand("T 9", "stand", "20"), player=name))
    text = feature_text(name, [scenario_text(LIVE, case, name)])
    (scenario,) = compile_text(text, Path("x.feature"))
    assert run_scenario(scenario, LIVE.rules).status == "passed"
    assert "LIVE-99" not in scenario.tags
    assert "\x1b" not in text
    with pytest.raises(InputError, match="has no clause"):
        scenario_text(LIVE, case, "x", [name])
