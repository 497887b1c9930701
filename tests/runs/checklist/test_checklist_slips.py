"""An operator at a terminal, who mistypes, presses Ctrl-C and has 24 lines."""

import shlex

import pytest

from tests.runs.checklist.test_checklist import FEATURE, START, statuses
from tests.runs.terminal import Terminal


@pytest.fixture
def checklist(cli, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()

    def run(answers, *arguments, feature=FEATURE):
        (tmp_path / "mine/small.feature").write_text(feature)
        terminal = Terminal(monkeypatch, capsys, answers)
        return cli(*arguments or ("checklist", *START, "--out", "my out"), "--json"), terminal

    return run


@pytest.mark.parametrize(
    ("answers", "outcome"),
    [
        (["n", "n", "y", "y", "y"], ["passed", "passed"]),
        (["n 2", "", "y", "", "", "y", "y"], ["failed", "passed"]),
        pytest.param(["n 2", "y", "", "", "y", "1", "y", "y"], ["passed"] * 2, marks=pytest.mark.exhaustive),
        pytest.param(["n 2"], ["not_run", "not_run"], marks=pytest.mark.exhaustive),
    ],
    ids=["taken back", "confirmed", "corrected at the end", "never confirmed"],
)
def test_a_no_counts_once_it_is_confirmed(checklist, answers, outcome):
    assert statuses(checklist(answers)[0]) == outcome


def test_ctrl_c_leaves_it_to_be_resumed_by_the_command_that_it_prints(checklist, tmp_path):
    ran, _ = checklist(["y", KeyboardInterrupt])
    assert (ran.code, ran.out, (tmp_path / "my out/result.json").exists()) == (130, "", False)
    program, *arguments = shlex.split(ran.err.splitlines()[-1])
    ran, _ = checklist(["y", "y"], *arguments)
    assert (program, ran.code, statuses(ran)) == ("shoecert", 0, ["passed", "passed"])


def test_every_step_of_a_long_item_is_on_the_screen_before_a_yes_counts(checklist):
    steps = "".join("    And seat 2 is held by Ann\n" for _ in range(30))
    feature = FEATURE.replace("    Then Bob tries to sit", f"{steps}    Then Bob tries to sit")
    ran, terminal = checklist(["y"] * 5, feature=feature)
    assert statuses(ran) == ["passed", "passed"]
    assert terminal.scrolled_away == []
    assert "33. CHECK" in terminal.screens[2]
