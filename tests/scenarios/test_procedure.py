"""The scenarios on a dealer's procedure: they can fail, cover each breach, and never count for a table."""

from contextlib import nullcontext
from functools import cache
from pathlib import Path
from random import Random

import pytest

from shoecert import load_profile
from shoecert.judge.evidence import Remarks
from shoecert.judge.recorded import RecordedPlay
from shoecert.runs.suite.driving.session import InProcess
from shoecert.scenarios.clauses import traced
from shoecert.scenarios.features import compile_text
from shoecert.scenarios.lint import problems
from shoecert.scenarios.runner import run_scenario
from shoecert.scenarios.selection import prove
from shoecert.scenarios.steps import procedure
from shoecert.scenarios.steps.forms import match, settings_asked
from shoecert_drivers.tables.simulated import BREACHES, SimulatedTable, play_shift
from tests.feeds.support import entries_of
from tests.support import built_in_scenarios, sampled

LIVE = load_profile("live")
HOUSE = {
    "decks": 4,
    "burn_new_shoe": 5,
    "burn_new_dealer": 2,
    "max_penetration": 60,
    "rounds_after_cut_card": 1,
    "decision_seconds": 20,
}
ROUND = "seat 1 stakes 10 and is dealt T 4; the dealer shows 7 over a hidden K; seat 1 hits and draws 5; seat 1 stands"
EARLY = "the log has the 5 before the hit of seat 1"
SOUND, UNASKED = "the audit finds no breach", "the audit finds a card before its decision"


def feature(steps, tags="@engine @play @hit"):
    return f"Feature: F\n{tags}\nScenario: S\n" + "".join(f"* {step}\n" for step in steps.split("; "))


def run(*args):
    (scenario,) = compile_text(feature(*args), Path("own.feature"))
    return run_scenario(scenario, LIVE.rules)


def own_scenarios():
    return [each for each in built_in_scenarios() if "procedure" in each.tags]


@cache
def causes_in_a_shift():
    profile = load_profile("live", HOUSE)
    asked = {2 + 2 * place: name for place, name in enumerate(BREACHES)}
    shift = list(play_shift(profile.terms, 150, 1, breaches=asked, strategy="random"))
    entries = entries_of([event for played in shift for event in played.events])
    verdicts = RecordedPlay(lambda: entries, None, (None, None)).judge(profile.rules, Remarks())
    return {
        played.breach: [each.cause for each in verdict.differences]
        for played, verdict in zip(shift, verdicts, strict=True)
    }


@pytest.mark.parametrize("name", BREACHES)
def test_each_simulated_breach_has_a_scenario_of_its_sort(name):
    breach, tagged = BREACHES[name], traced([each for each in own_scenarios() if name in each.tags], LIVE)
    assert tagged
    for scenario in tagged:
        assert breach.clause in scenario.clauses or breach.setting in settings_asked(scenario)
        expected = match(scenario.steps[-1].text)[1]["breach"]
        assert [procedure.BREACHES[expected]] == causes_in_a_shift()[name]


@pytest.mark.parametrize(
    ("steps", "at", "message"),
    [
        (f"{ROUND}; {UNASKED}", UNASKED, "it finds no breach"),
        (f"{ROUND}; {EARLY}; {SOUND}", SOUND, "5 was dealt 1 second before the decision to hit"),
        (f"{ROUND}; {EARLY}; the audit finds cards out of order", "out of order", "before the decision"),
        (f"{ROUND}; {EARLY}; the next round begins; {ROUND}; {EARLY}; {UNASKED}", UNASKED, "in round 1"),
        (
            f"{ROUND}; the log has the reveal before the stand of seat 1; {EARLY}; {UNASKED}",
            UNASKED,
            "hole card",
        ),
        (f"{ROUND}; {EARLY}; seat 1 wins 10", EARLY, "nothing checks it"),
        (f"{ROUND}; {SOUND}; {EARLY}; {SOUND}", EARLY, "in no round"),
        (f"{ROUND}; the log has the 9 before the reveal; {SOUND}", "the 9", "not in this round's log"),
        (f"{ROUND.replace('K', 'T')}; the log has the T before the 4; {SOUND}", "the T", "more than once"),
        (f"{ROUND}; the log has the T before the first card; {SOUND}", "the T", "one event"),
        (f"{ROUND}; the log has 10 of the bet of seat 1 after the T; {SOUND}", "10 of", "below the stake"),
        (f"{ROUND}; the log has seat 1 timed out after 2 seconds; {SOUND}", "timed", "does not time out"),
        (f"{ROUND}; the house sets decks to 1; {SOUND}", "the house", "before the first bet"),
        (f"the house sets burn_new_shoe to many; {ROUND}; {SOUND}", "the house", "burn_new_shoe"),
        (f"Ann has a balance of 50; {SOUND}", SOUND, "betting scenario"),
    ],
)
def test_what_is_untrue_or_unclear_fails_at_its_step(steps, at, message):
    outcome = run(steps)
    assert outcome.status == "failed"
    assert at in outcome.step.text
    assert message in outcome.message


def test_a_breach_must_cite_a_topic_of_its_scenario():
    assert run(f"{ROUND}; {EARLY}; {UNASKED}").status == "passed"
    assert "cites the topic hit" in run(f"{ROUND}; {EARLY}; {UNASKED}", "@engine @play @deal").message


def test_the_steps_need_the_engine_tag(tmp_path):
    steps, file = f"{ROUND}; {EARLY}; {UNASKED}", tmp_path / "own.feature"
    file.write_text(feature(steps, "@play @hit"))
    assert ["@engine" in problem.message for problem in problems([file], [LIVE])] == [True, True]
    assert "@engine" in run(steps, "@play @hit").message


def test_they_count_neither_for_a_table_nor_against_it(cli, monkeypatch):
    link = nullcontext(InProcess(SimulatedTable(LIVE.terms)))
    monkeypatch.setattr("shoecert.runs.suite.run.open_table", lambda *_, **__: link)
    tags = "procedure or (play and LIVE-06)"
    result = cli("spec", "run", "--profile", "live", "--table", "exec:table", "--tags", tags, "--json").json
    assert result["verdict"] == "PASS"
    assert result["scenarios"]["not_applicable"] >= len(own_scenarios())
    assert result["clauses"]["LIVE-03"]["passed"] == result["clauses"]["LIVE-04"]["passed"] == 0
    assert any("dealer's procedure" in line for line in result["not_checked"])


GAMES = {
    "hole_card": ("first", "second", "none"),
    "seat_order": ("ascending", "descending"),
    "split_deal": ("both-first", "one-at-a-time"),
    "split_plays": ("first", "second"),
    "peek": ("ace", "ace-and-ten", "never"),
    "surrender": ("none", "late", "early"),
    "timeout_decision": ("any", "stand", "hit-to-11"),
    "shuffle": ("per-shoe", "per-round"),
    "decks": (1, 8),
}


@pytest.mark.parametrize("seed", sampled(range(12)))
def test_they_hold_in_a_house_with_its_own_procedure_and_game(seed):
    rng = Random(seed)
    profile = load_profile("live", HOUSE | {name: rng.choice(values) for name, values in GAMES.items()})
    outcomes = prove(traced(own_scenarios(), profile), profile)
    assert [str(each) for each in outcomes if each.status == "failed"] == []
    assert [str(each) for each in outcomes if each.status != "passed" and "needs" not in each.message] == []
