import re
import shlex
import socket
import sys
from pathlib import Path

import pytest

# Imported here, since pytester forgets each module that a run of its own imports.
import shoecert.pytest_plugin.collecting  # noqa: F401
from tests.vendor import ADDRESS, FEATURE, SHORT_BLACKJACK, Table, lost_at, without

pytest_plugins = ["pytester"]

SMALL = "--shoecert-features=small.feature"
ON_A_TABLE = (SMALL, f"--shoecert-table={ADDRESS}")
IN_A_CLASS = """
import pytest
from shoecert.pytest_plugin import TableTests

@pytest.fixture
def shoecert_table():
    {}

class TestRules(TableTests):
    pass
"""


@pytest.fixture
def vendor(pytester, monkeypatch):
    """Runs pytest in a vendor's folder."""
    (pytester.path / "small.feature").write_text(FEATURE)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(table, *options):
        if table:
            table.plug_in(monkeypatch)
        return pytester.runpytest_inprocess("-p", "shoecert.pytest_plugin", "--assert=plain", *options)

    return run


def test_each_scenario_is_a_test_and_the_suite_is_played_once(cli, vendor):
    ran = vendor(table := Table(SHORT_BLACKJACK), *ON_A_TABLE, "--shoecert-out=evidence", "-rA")
    ran.assert_outcomes(passed=2, failed=3)
    ran.stdout.fnmatch_lines(["*returned 22, but 25 was due*", "PASSED *test_scenario?small_a_tie_pushes?"])
    assert table.greetings == 1
    assert cli("verify", "evidence").code == 0


@pytest.mark.exhaustive
def test_the_scenarios_of_a_side_bet_are_tests_too(pytester, vendor):
    pytester.makefile(".toml", game='extends = "live"\n[[side_bet]]\ninclude = "Any Pair"')
    table = f"exec:{shlex.quote(sys.executable)} -m shoecert table emulate --profile game.toml"
    options = (f"--shoecert-table={table}", "--shoecert-profile=game.toml", "--shoecert-tags=paytable")
    # Two lines, a loss and the verdict.
    vendor(None, *options).assert_outcomes(passed=4)


def test_a_class_takes_its_table_from_a_fixture_and_its_options_from_the_ini_file(pytester, vendor):
    pytester.makeini("[pytest]\nshoecert_features = small.feature\nshoecert_explore = 3\nshoecert_seed = 1")
    pytester.makepyfile(test_rules=IN_A_CLASS.format(f"return {ADDRESS!r}"))
    vendor(Table()).assert_outcomes(passed=6)
    vendor(Table(), "-k", "LIVE-22").assert_outcomes(passed=1, deselected=5)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return None", "address is None"),
        ("pytest.skip('no server')", "no server"),
        ("1 / 0", "ZeroDivision"),
    ],
)
def test_a_fixture_that_gives_no_table_fails(pytester, vendor, body, said):
    pytester.makepyfile(test_rules=IN_A_CLASS.format(body))
    ran = vendor(None, SMALL, "--tb=line")
    ran.assert_outcomes(failed=5)
    assert said in ran.stdout.str()


def test_a_table_that_is_not_named_or_not_there_fails_every_test(vendor):
    vendor(None, SMALL).assert_outcomes(failed=5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        vendor(None, SMALL, f"--shoecert-table={address}").assert_outcomes(failed=5)


def test_an_inconclusive_run_is_never_green(vendor):
    vendor(Table(edit=lost_at("3")), *ON_A_TABLE).assert_outcomes(passed=2, failed=3)
    for more in (["--shoecert-out=old"], ["--shoecert-baseline=old"], ["-k", "tie"]):
        assert vendor(Table(edit=without("betting")), *ON_A_TABLE, *more).ret == pytest.ExitCode.TESTS_FAILED


@pytest.mark.exhaustive
def test_what_a_baseline_knows_is_an_expected_failure(vendor):
    vendor(Table(SHORT_BLACKJACK), *ON_A_TABLE, "--shoecert-out=old")
    options = (*ON_A_TABLE, "--shoecert-baseline=old")
    vendor(Table(SHORT_BLACKJACK), *options).assert_outcomes(passed=2, xfailed=3)
    vendor(Table("natural-pays-even"), *options).assert_outcomes(passed=2, failed=3)
    vendor(Table(), *options, "--shoecert-tags=play").assert_outcomes(passed=3, failed=1)


@pytest.mark.parametrize(
    "option", ["profile=lve", "explore=-1", "timeout=soon", "baseline=missing", "tags=x"]
)
def test_a_wrong_option_is_a_usage_error(vendor, option):
    assert vendor(None, *ON_A_TABLE, f"--shoecert-{option}").ret == pytest.ExitCode.USAGE_ERROR


def test_workers_of_one_run_share_its_result(pytester, vendor):
    # What xdist gives each worker: the run's id, and a folder beside the others'.
    pytester.makeconftest("def pytest_configure(config): config.workerinput = {'testrunuid': 'one'}")
    table = Table(SHORT_BLACKJACK)
    for worker in ("gw0", "gw1"):
        vendor(table, *ON_A_TABLE, f"--basetemp={worker}").assert_outcomes(passed=2, failed=3)
    assert table.greetings == 1


def test_a_run_that_does_not_ask_loads_nothing_more(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makeini("[pytest]\nshoecert_explore = 3")
    pytester.makepyfile(
        """
        import sys

        def test_own():
            loaded = {name for name in sys.modules if name.startswith(("shoecert", "pydantic"))}
            assert loaded == {"shoecert", "shoecert.pytest_plugin", "shoecert.pytest_plugin.options"}
        """
    )
    # By the name of its entry point.
    pytester.runpytest_subprocess("-p", "shoecert").assert_outcomes(passed=1)


@pytest.mark.exhaustive
def test_the_manuals_example_passes(pytester):
    page = (Path(__file__).parents[2] / "docs/pytest.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"^```\w+\n# (\S+)\n(.*?)^```", page, re.M | re.S):
        (pytester.path / name).parent.mkdir(exist_ok=True)
        (pytester.path / name).write_text(text)
    ran = pytester.runpytest_subprocess("-q", timeout=120)
    assert ran.ret == pytest.ExitCode.OK
    ran.stdout.fnmatch_lines(["shoecert: PASS*"])
