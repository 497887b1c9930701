import json
import shutil

import pytest

from shoecert.runs.firmware.judging import FirmwareRun, judge_firmware
from shoecert.scenarios.firmware.checks import Action

RUN = ("spec", "run", "--json", "--shoe", "emulator", "--protocol")


def having(result, status):
    return {each["clauses"][0] for each in result["scenario_results"] if each["status"] == status}


@pytest.mark.parametrize(
    ("protocol", "inexpressible"),
    [
        ("angel-eye", set()),
        ("beetek", {"SHOE-04", "SHOE-05", "SHOE-08"}),
        ("barcode", {"SHOE-04", "SHOE-05", "SHOE-07", "SHOE-08"}),
        ("rfid", {"SHOE-05", "SHOE-06", "SHOE-07", "SHOE-08"}),
    ],
)
def test_the_sound_emulator_passes(cli, protocol, inexpressible):
    ran = cli(*RUN, protocol)
    assert (ran.code, having(ran.json, "not_applicable")) == (0, inexpressible)
    assert ran.json["scenarios"]["passed"] == 11 - len(inexpressible)
    assert {each["declared"] for each in ran.json["evidence"]} == {"emulator"}
    assert all(clause in " ".join(ran.json["not_checked"]) for clause in inexpressible)


@pytest.mark.parametrize(
    ("fault", "protocol", "clause", "named"),
    [
        ("swaps-6-and-9", "rfid", "SHOE-01", "card 6 (6S) was misread as 9S"),
        ("swap@3", "beetek", "SHOE-01", "cards 3 and 4 (3S 4S) were swapped"),
        ("drops-like-cards", "barcode", "SHOE-02", "was dropped"),
        ("noise@2", "beetek", "SHOE-03", "formed no message"),
        ("bad-checksum@2", "rfid", "SHOE-04", "bad checksum"),
        ("sequence-gap@3", "angel-eye", "SHOE-05", "sequence gap"),
        ("stalls-at-wrap", "angel-eye", "SHOE-05", "card 10 (TD) was dropped"),
        ("guesses-unread", "beetek", "SHOE-06", "was given the value"),
        ("ignores-burn", "beetek", "SHOE-07", "marked as burned: none"),
        ("replays-after-restart", "beetek", "SHOE-08", "an extra JD"),
        ("drops-fast", "beetek", "SHOE-09", "card 4 (3H) was dropped"),
        ("chatters-when-idle", "angel-eye", "SHOE-10", "while left alone"),
    ],
)
def test_each_fault_is_caught_by_its_scenario(cli, fault, protocol, clause, named):
    ran = cli(*RUN, protocol, "--fault", fault, "--tags", clause)
    (finding,) = ran.json["findings"]
    assert (ran.code, finding["kind"], finding["clause"]) == (1, "shoe", clause)
    assert named.lower() in finding["message"].lower()


def test_a_lost_link_leaves_only_its_scenario_not_run(cli):
    ran = cli(*RUN, "beetek", "--fault", "disconnect@9", "--tags", "SHOE-01 or SHOE-02")
    assert (ran.code, having(ran.json, "not_run"), having(ran.json, "passed")) == (
        3,
        {"SHOE-01"},
        {"SHOE-02"},
    )
    assert "went down" in ran.json["inconclusive"][0]


def test_a_moved_folder_gives_the_same_result(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = cli(*RUN, "beetek", "--fault", "drops-fast", "--out", "run", "--junit", "junit.xml")
    moved = shutil.move(tmp_path / "run", tmp_path / "moved")
    job = FirmwareRun(**json.loads((moved / "run.json").read_text(encoding="utf-8"))["job"])
    assert json.loads(judge_firmware(job, moved).to_json()) == ran.json
    assert having(ran.json, "failed") == {"SHOE-09"}
    assert "was dropped" in (tmp_path / "junit.xml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ((*RUN, "beetek", "--table", "exec:x"), "--table"),
        ((*RUN, "beetek", "--declare", "hardware"), "--declare"),
        (("spec", "run", "--shoe", "emulator"), "--protocol"),
        (("spec", "run", "--fault", "drop"), "--shoe"),
        (("spec", "run", "--shoe", __file__, "--protocol", "beetek"), "is a file"),
    ],
)
def test_what_cannot_start_is_refused(cli, arguments, named):
    ran = cli(*arguments)
    assert ran.code == 2
    assert named in ran.err


def test_own_features_are_linted_and_outlines_run(cli, tmp_path):
    text = """@SHOE-01
Feature: Own
  Scenario Outline: Reads <card>
    When the operator draws <card>
    Then the shoe reports exactly what was drawn
    Examples:
      | card |
      | 6S   |
      | KD   |
"""
    file = tmp_path / "own.feature"
    file.write_text(text, encoding="utf-8")
    ran = cli(*RUN, "beetek", "--features", file, "--fault", "swaps-6-and-9")
    assert [each["status"] for each in ran.json["scenario_results"]] == ["failed", "passed"]
    file.write_text(text.replace("KD", "K").replace("exactly", "just"), encoding="utf-8")
    linted = cli("spec", "lint", "--features", file)
    assert "a shoe reads suits too" in linted.out
    assert "did you mean 'the shoe reports exactly what was drawn'" in linted.out
    assert cli(*RUN, "beetek", "--features", file).code == 2


@pytest.mark.parametrize(
    ("cards", "lengths"),
    [
        ("9S 2S KS 3S", [4]),  # A natural.
        ("6S 2S KS 3S AS", [5]),  # The player stands on 6, and the banker draws on 5.
        ("2S 3S KS QS 8S", [5]),  # A banker's 3 stands against a third card of 8.
        ("2S 6S KS QS 7S", [6]),  # A banker's 6 draws against a 7, so a spare is added.
    ],
)
def test_draws_are_filled_to_whole_baccarat_rounds(cards, lengths):
    action = Action("draw", tuple(cards.split())).in_whole_rounds()
    assert [len(each) for each in action.rounds()] == lengths
