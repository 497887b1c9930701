import io
import json
import subprocess
import sys

import pytest

from shoecert import load_profile
from shoecert.core.profile import Profile
from shoecert.runs.checklist.judging import ChecklistRun, judge_checklist
from shoecert.scenarios.checklist.items import catalogue
from shoecert.scenarios.checklist.short_set import short_set
from shoecert.scenarios.checklist.wording import instruction
from shoecert.scenarios.features import built_in_features

FEATURE = """
Feature: A small checklist

  @betting @LIVE-01
  Scenario: A seat is not shared
    Given Ann and Bob each have a balance of 20 minimums
    When Ann sits at seat 2
    Then Bob tries to sit at seat 2 and is refused
    And seat 2 is held by Ann

  @play @LIVE-12 @LIVE-22
  Scenario: No double after a hit
    Given the setting double_after_hit is false
    And seat 1 stakes 10 and is dealt 2 3
    And the dealer shows 7 over a hidden T
    Then seat 1 tries to split and is refused
    When seat 1 hits and draws 6
    Then seat 1 tries to double and is refused
    When seat 1 stands
    Then seat 1 loses 10

  @betting @engine @LIVE-01
  Scenario: Only for the engine
    Given Ann has a balance of 100
    Then Ann tries to sit at seat 0 and is refused

  @play @LIVE-22
  Scenario: Nothing is refused
    Given seat 1 stakes 10 and is dealt T 9
    And the dealer shows 7 over a hidden T
    When seat 1 stands
    Then seat 1 wins 10
"""
START = ("--profile", "live", "--features", "mine")


@pytest.fixture
def checklist(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/small.feature").write_text(FEATURE)

    def run(answers, *options, start=START):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{each}\n" for each in answers)))
        return cli("checklist", *start, "--json", *options)

    return run


def statuses(ran):
    return [each["status"] for each in ran.json["scenario_results"]]


def judged_again(folder):
    job = ChecklistRun.model_validate(json.loads((folder / "run.json").read_text())["job"])
    return judge_checklist(job, folder, Profile.model_validate_json((folder / "profile.json").read_text()))


def test_the_short_set_tries_a_missing_wager_where_another_game_would_offer_it():
    profile = load_profile("live", {"insurance": False, "double_on": "none"})
    items = short_set(catalogue(built_in_features(), profile, "play", like_cards=True).items, profile)
    said = [" ".join(line.text for line in item.lines) for item in items]
    assert any("shows an ace" in each and "cannot insure" in each for each in said)
    assert any("gets 6 5" in each and "cannot double" in each for each in said)


def test_all_yes_passes_on_the_operators_word_and_is_kept_without_out(checklist, tmp_path):
    ran = checklist("yyy")
    assert (ran.code, statuses(ran)) == (0, ["passed", "passed"])
    assert [each["role"] for each in ran.json["evidence"]] == ["operator"]
    assert "pipe" in ran.json["evidence"][0]["transport"]
    passed = {name for name, counts in ran.json["clauses"].items() if counts["passed"]}
    assert passed == {"LIVE-01", "LIVE-12", "LIVE-13"}, "nobody was asked about the payout"
    (folder,) = tmp_path.glob("checklist-*")
    assert json.loads((folder / "result.json").read_text()) == ran.json


def test_an_instruction_gives_the_maximum_as_an_amount():
    rules = load_profile("live", ["max_bet=500"]).rules
    assert instruction("Ann bets the maximum less 5 on seat 1", rules) == (
        "As Ann, bet the maximum less 5 (495) on seat 1."
    )


def test_steps_are_instructions_with_cards_and_amounts(checklist):
    shown = checklist("y").err
    for words in ("20 minimums (100)", "1. As Ann, sit at seat 2.", "2. CHECK Bob cannot sit at seat 2."):
        assert words in shown
    assert "Arrange the shoe, from the top: 2 7 3 T 6." in shown


@pytest.mark.parametrize(
    "answers", [[], ["y"], ["y", "s"], ["y", "", "yes but"], ["y", "quit", "y"], ["?"] * 99]
)
def test_skipped_or_unanswered_is_never_a_pass(checklist, answers):
    ran = checklist(answers)
    assert (ran.code, statuses(ran)[1]) == (3, "not_run")


@pytest.mark.parametrize(
    ("answers", "options", "code", "kind", "clause"),
    [
        (["n"], [], 1, "scenario", "LIVE-01"),
        (["y", "n 1"], [], 1, "decision", "LIVE-13"),
        (["y", "n", "3"], [], 3, "unresolved", "LIVE-12"),
        (["y", "n 3"], ["--set", "double_after_hit=false"], 1, "decision", "LIVE-12"),
    ],
)
def test_a_no_is_a_finding_unless_its_step_leans_on_an_open_setting(
    checklist, answers, options, code, kind, clause
):
    ran = checklist(answers, *options)
    assert (ran.code, [(each["kind"], each["clause"]) for each in ran.json["findings"]]) == (
        code,
        [(kind, clause)],
    )


def test_notes_files_and_corrections_are_kept_and_the_folder_stands_alone(checklist, tmp_path):
    (tmp_path / "a shot.png").write_bytes(b"\x89PNG")
    (tmp_path / "bench.toml").write_text('operator = "tech 1"\ntable = "bj-7"\n')
    answers = [
        "attach nothing.png",
        "attach mine",
        "attach 'a shot.png'",
        "n 2",
        "he sat \x1b[2J",
        "",
        "back",
        "y",
    ]
    ran = checklist([*answers, "y", "y"], "--out", "out", "--bench", "bench.toml")
    assert (ran.code, ran.err.count("Not taken")) == (0, 2)
    assert "no, then yes" in ran.json["listed"][0]
    assert (
        'note: "he sat \\x1b[2J"; attached: inputs/a shot.png' in ran.json["scenario_results"][0]["message"]
    )
    assert ran.json["evidence"][0]["name"] == "tech 1"
    (tmp_path / "mine/small.feature").unlink()
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    assert json.loads(judged_again(moved).to_json()) == ran.json
    (moved / "inputs/a shot.png").write_bytes(b"another")
    assert judged_again(moved).verdict == "INCONCLUSIVE"


def test_a_damaged_correction_does_not_leave_a_pass(checklist, tmp_path):
    assert checklist(["y", "y", "1", "n 2"], "--out", "out").code == 1
    journal = tmp_path / "out/inputs/checklist.journal"
    journal.write_bytes(journal.read_bytes()[:-30])
    assert judged_again(tmp_path / "out").verdict == "INCONCLUSIVE"


@pytest.mark.exhaustive
def test_resuming_after_a_kill_asks_only_what_is_left(checklist, tmp_path):
    command = [sys.executable, "-m", "shoecert", "checklist", *START, "--out", "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        print("y", file=process.stdin, flush=True)
        assert any(line.startswith("Item 2") for line in process.stderr)
        process.kill()
    with (tmp_path / "out/inputs/checklist.journal").open("a") as journal:
        journal.write('{"source": "oper')
    refused = checklist("", "--resume", "--out", "out", "--set", "peek=never")
    assert (refused.code, "not as this checklist was started" in refused.err) == (2, True)
    ran = checklist("yy", "--resume", "--out", "out", start=())
    assert (ran.code, "Item 1" in ran.err) == (0, False)
    assert "sealed" in checklist("", "--resume", "--out", "out").err


@pytest.mark.parametrize(
    ("options", "cure"), [(["--resume"], "needs --out"), (["--tags", "engine"], "check --tags")]
)
def test_a_run_that_cannot_start_leaves_nothing(checklist, tmp_path, options, cure):
    ran = checklist("", *options)
    assert (ran.code, cure in ran.err, list(tmp_path.glob("checklist-*"))) == (2, True, [])


def test_the_short_set_covers_every_betting_clause_and_kind_of_refusal():
    profile = load_profile("live-vip")
    items = catalogue(built_in_features(), profile, None, like_cards=True).items
    short = short_set(items, profile)
    assert len(short) <= 40 < len(items)
    betting = {f"LIVE-0{n}" for n in range(1, 5)} | {f"VIP-{n:02}" for n in range(1, 14)}
    assert betting <= {clause for item in short if item.is_betting for clause in item.clauses}
    assert {kind for item in items for kind in item.kinds} == {kind for item in short for kind in item.kinds}
    said = " ".join(line.text for item in short for line in item.lines)
    for words in ("undo the", "cancel the", "repeat the", "cannot leave", "idle limit", "cannot surrender"):
        assert words in said


def test_the_newer_turns_are_worded_as_a_person_can_try_them():
    profile = load_profile("live", {"even_money": True, "timeout_decision": "hit-to-11"})
    items = catalogue(built_in_features(), profile, "even-money or time-out", like_cards=True).items
    said = {line.text for item in items for line in item.lines}
    assert "Seat 1 cannot take even money." in said
    assert "On seat 1, let the time run out. The table draws K." in said
    assert not [text for text in said if "even-money" in text or "time-out" in text]
