"""A scenario tagged @engine counts neither for a table nor against it."""

import shlex
import sys

from shoecert import load_profile
from shoecert.review.sealing import run_and_seal
from shoecert.runs.suite.run import SuiteOptions, run_suite
from shoecert.scenarios.lint import lint
from shoecert.tools.power import Bench

LIVE = load_profile("live")
FAULT = "blackjack-pays-6-to-5"
BLACKJACK = """Feature: f
@play @LIVE-21 {tag}
Scenario: one
Given seat 1 stakes 10 and is dealt A K
And the dealer shows 9 over a hidden 9
Then seat 1 wins 15
"""


def features(folder, tag):
    (folder / "x.feature").write_text(BLACKJACK.format(tag=tag), encoding="utf-8")
    return [folder]


def test_it_neither_fails_a_table_nor_passes_one(tmp_path):
    command = [sys.executable, "-m", "shoecert", "table", "emulate", "--profile", "live", "--fault", FAULT]
    options = SuiteOptions(features(tmp_path, "@engine"), table=f"exec:{shlex.join(command)}")
    result = run_and_seal(lambda folder: run_suite(folder, LIVE, options))
    assert (result.verdict, result.rounds.total, result.scenarios.not_applicable) == ("INCONCLUSIVE", 0, 1)
    assert any("1 scenario tagged @engine" in line for line in result.not_checked)
    assert result.inconclusive == ["No scenario was run, so nothing was checked."]


def test_it_runs_on_the_engine(tmp_path):
    options = SuiteOptions(features(tmp_path, "@engine"))
    assert run_and_seal(lambda folder: run_suite(folder, LIVE, options)).scenarios.passed == 1


def test_it_adds_no_power_and_covers_no_clause(tmp_path):
    for tag, count in (("", 1), ("@engine", 0)):
        paths = features(tmp_path, tag)
        assert len(list(Bench(LIVE, paths, None).catching(FAULT))) == count
        assert sum(row.scenarios for row in lint(paths, [LIVE]).coverage) == count
