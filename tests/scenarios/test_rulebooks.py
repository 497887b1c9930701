"""The built-in scenarios under a client's own rulebook."""

import io
import json
import re
from contextlib import nullcontext
from pathlib import Path
from random import Random

import pytest

from shoecert import Profile, load_profile
from shoecert.core.profile import toml_value
from shoecert.runs.suite.driving.session import InProcess
from shoecert.scenarios.clauses import traced
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.selection import prove
from shoecert.scenarios.tags import tagged
from shoecert.tools.power import Bench
from shoecert_drivers.tables.simulated import SimulatedTable
from shoecert_engine import InputError
from shoecert_engine.settings import SETTINGS
from shoecert_engine.topics import TOPICS
from tests.support import built_in_scenarios, sampled

CLUB = Path(__file__).with_name("club.toml")
DOUBLE_AFTER_SPLIT = {
    "round": "1",
    "dealer": ["7H", "TC"],
    "seats": [
        {
            "seat": 1,
            "stake": "10",
            "hands": [
                {
                    "cards": ["8H", "3D", "TS"],
                    "actions": ["split", "double"],
                    "stake": "20",
                    "returned": "40",
                },
                {"cards": ["8D", "TD"], "actions": ["stand"], "stake": "10", "returned": "20"},
            ],
        }
    ],
}


@pytest.fixture(scope="module")
def club():
    return traced(built_in_scenarios(), load_profile(CLUB))


@pytest.fixture
def on_a_table(cli, monkeypatch):
    """Runs the suite under the club's rulebook, on a table that plays it but for these settings."""

    def run(*options, **settings):
        link = InProcess(SimulatedTable(load_profile(CLUB).values | settings))
        monkeypatch.setattr("shoecert.runs.suite.run.open_table", lambda *_, **__: nullcontext(link))
        return cli("spec", "run", "--profile", CLUB, "--table", "exec:simulated", "--json", *options)

    return run


def test_a_sound_table_passes_and_an_untested_clause_gets_no_credit(on_a_table):
    ran = on_a_table()
    assert (ran.code, ran.json["findings"], ran.json["scenarios"]["not_run"]) == (0, [], 0)
    assert [clause for clause, counts in ran.json["clauses"].items() if not counts["passed"]] == ["8"]
    assert {"clauses-untried", "topics-unmapped"} <= {reason["code"] for reason in ran.json["reasons"]}


@pytest.mark.parametrize(
    "fault",
    sampled(
        [
            ("double_after_split", True, "4.2(b)"),
            ("double_on", "10-11", "4.2(a)"),
            ("blackjack_pays", "3:2", "3"),
            ("dealer_hits_soft_17", False, "Rule 5 ii"),
            ("at_max_cards", "stand", "vi"),
        ]
    ),
)
def test_a_faulty_table_fails_under_the_clause_that_holds_the_setting(on_a_table, fault):
    setting, value, clause = fault
    ran = on_a_table("--tags", clause, **{setting: value})
    assert (ran.code, ran.json["causes"][0]["clause"]) == (1, clause)


def test_an_audit_cites_the_clause_that_holds_the_setting(cli, tmp_path):
    (tmp_path / "log.jsonl").write_text(json.dumps(DOUBLE_AFTER_SPLIT) + "\n")
    ran = cli("audit", tmp_path / "log.jsonl", "--profile", CLUB, "--json", "--out", tmp_path / "out")
    assert [finding["clause"] for finding in ran.json["findings"]] == ["4.2(b)"]
    (tmp_path / "x.feature").write_text(cli("show", tmp_path / "out", "1", "--gherkin").out, "utf-8")
    ran = cli("spec", "run", "--profile", CLUB, "--features", tmp_path / "x.feature", "--json")
    assert (ran.code, ran.json["clauses"]["4.2(b)"]["passed"]) == (0, 1)


def test_a_profile_stored_by_the_first_release_cites_as_it_did():
    stored = Profile(**load_profile(CLUB).model_dump(exclude={"cites_by_setting"}))
    assert stored.clause_for("double", "double_after_split") == "4.2(a)"


def test_clauses_that_share_a_topic_are_each_traced_to_what_their_setting_decides(club):
    clauses = {scenario.name: scenario.clauses for scenario in club}
    assert clauses["A double on 4 5 that draws 8 loses 20"] == ("4.2(a)",)
    assert "4.2(b)" in clauses["Neither half doubles where the table forbids it"]


def test_play_needs_no_clause_and_betting_does(club):
    assert any("insurance-win" in scenario.topics and not scenario.clauses for scenario in club)
    assert {each.clauses for each in club if each.is_betting and not each.must_hold} == {("§7",)}
    assert any(each.must_hold and not each.clauses for each in club)


def test_a_scenario_that_a_setting_rules_out_says_which(club):
    names = ("A blackjack on 6 wins 9", "Seat 6 alone hits and wins")
    proven = prove([scenario for scenario in club if scenario.name in names], load_profile(CLUB))
    assert [(each.status, each.message) for each in proven] == [
        ("not_applicable", 'it assumes blackjack_pays = "3:2"'),
        ("not_applicable", "needs seats to be 6 or more, and it is 5"),
    ]


@pytest.mark.parametrize(("tag", "won"), [("blackjack-pays", 13), ("3", 15)])
def test_a_wrong_scenario_is_not_excused(cli, tmp_path, tag, won):
    (tmp_path / "x.feature").write_text(
        f"Feature: f\n@play @{tag}\nScenario: s\nGiven seat 1 stakes 10 and is dealt A K\n"
        f"And the dealer shows 9 over a hidden 9\nThen seat 1 wins {won}\n"
    )
    ran = cli("spec", "run", "--profile", CLUB, "--features", tmp_path, "--json")
    assert (ran.code, [finding["clause"] for finding in ran.json["findings"]]) == (1, ["3"])


def test_any_clause_id_can_be_a_tag_and_a_first_step_may_follow_the_background(cli, tmp_path):
    (tmp_path / "x.feature").write_text(
        "@play\nFeature: f\nBackground:\nGiven seat 1 stakes 10 and is dealt A K\n"
        "@Rule_5_ii @4.2(a) @vi\nScenario: s\nAnd the dealer shows 9 over a hidden 9\n* seat 1 wins 12\n"
    )
    ran = cli("spec", "run", "--profile", CLUB, "--features", tmp_path, "--json")
    assert (ran.code, ran.json["scenario_results"][0]["clauses"]) == (0, ["Rule 5 ii", "4.2(a)", "vi"])


@pytest.mark.parametrize(
    ("expression", "holds"),
    [
        ("4.2(a)", lambda tags: "4.2(a)" in tags),
        ("not(@4.2(A))and double", lambda tags: "4.2(a)" not in tags and "double" in tags),
        ("(rule 5 ii,vi) and not ace", lambda tags: tags & {"Rule 5 ii", "vi"} and "ace" not in tags),
        ("§7 or 3", lambda tags: tags & {"§7", "3"}),
    ],
)
def test_a_tag_expression_takes_clause_ids_as_they_are_written(club, expression, holds):
    chosen = tagged(club, expression)
    assert chosen == [each for each in club if holds({*each.tags, *each.clauses})] != []


@pytest.mark.parametrize(
    ("expression", "words"),
    [("4.2(c)", "no tag '4.2.c.'"), ("", "cannot be read"), ("3 vi", "cannot be read")],
)
def test_a_bad_tag_expression_is_refused(club, expression, words):
    with pytest.raises(InputError, match=words):
        tagged(club, expression)


@pytest.mark.exhaustive
def test_plan_checklist_and_lint(cli, tmp_path, monkeypatch):
    plan = cli("plan", "--profile", CLUB, "--out", tmp_path / "plan", "--json").json
    assert set(plan["clauses"]) == {"3", "4.2(a)", "4.2(b)", "Rule 5 ii", "vi"}
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n" * 50))
    ran = cli("checklist", "--profile", CLUB, "--out", tmp_path / "checklist", "--json")
    assert (ran.code, ran.json["clauses"]["§7"]["passed"] > 0, ran.json["clauses"]["8"]["passed"]) == (
        0,
        True,
        0,
    )
    (problem,) = cli("spec", "lint", "--profile", CLUB, "--json").json["problems"]
    assert problem["message"].startswith("8 of club has no scenario")


def test_a_new_rulebook_loads_as_it_is_and_with_every_setting_and_topic_in_use(cli, tmp_path):
    path = tmp_path / "new.toml"
    assert [cli("rules", "new", "--out", path).code for _ in range(2)] == [0, 2]
    assert "peek" in load_profile(path).open_settings
    names = "|".join([*SETTINGS, *TOPICS])
    path.write_text(re.sub(rf"(?m)^# (?=({names}) = [^{{])", "", path.read_text()))
    profile = load_profile(path)
    assert (profile.open_settings, set(profile.topics)) == ({}, set(TOPICS))


_UNLISTED = {
    "min_bet": ("0.5", "1", "2.5", "25"),
    "max_bet": ("none", "100", "5000"),
    "chips": ("any", "1 5 25 100", "0.5 2 10"),
    "betting_seconds": (0, 5, 12, 60),
    "unseat_lock_seconds": (0, 5, 10, 30),
    "max_void_percent": (0, 10, 50),
    "burn_new_shoe": ("unchecked", 0, 1, 5),
    "burn_new_dealer": ("unchecked", 0, 1, 3),
    "max_penetration": ("unchecked", 50, 75, 90),
    "rounds_after_cut_card": ("unchecked", 0, 1),
    "decision_seconds": ("unchecked", 5, 15),
}


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", range(8))
def test_a_sound_table_passes_under_a_random_rulebook(tmp_path, seed):
    random, lines = Random(seed), ["[stated]"]
    for name, setting in SETTINGS.items():
        values = _UNLISTED.get(name) or setting.values or setting.usual
        value = random.choice(values) if random.random() < (0.3, 1)[seed % 2] else setting.default
        lines.append(f"{name} = {toml_value(value)}")
    lines += ["[topics]", *(f'{topic} = ["1"]' for topic in TOPICS), '[[clause]]\nid = "1"\ntext = "All."']
    (tmp_path / "random.toml").write_text("\n".join(lines))
    profile = load_profile(tmp_path / "random.toml")
    proven = prove(traced(built_in_scenarios(), profile), profile)
    assert [(each.scenario.name, each.message) for each in proven if each.status == "failed"] == []
    assert Bench(profile, built_in_features(), None).false_alarms == []
