import os
import shutil
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import pytest

from shoecert.core.profile import built_in_profiles, load_profile
from shoecert.scenarios.clauses import traced
from shoecert.scenarios.features import built_in_features, compile_features
from shoecert.scenarios.plugin import scenario_tests
from shoecert.scenarios.runner import run_scenario
from shoecert_engine import InputError

PROFILES = [load_profile(name) for name in built_in_profiles()]
STEPS = "Given seat 1 stakes 10 and is dealt A♠ K\nAnd the dealer shows 9 over a hidden 9\n"
SOUND = f"Scenario: one\n{STEPS}Then seat 1 wins 15\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Feature: f\nScenario: one\n", "2: the scenario has no steps"),
        (f"Feature: f\n{SOUND.replace('Given', 'Gvien')}", "2: .* is read as a description"),
        (f"Feature: f\n{SOUND.replace('Scenario', 'Scenaro')}{SOUND}", "1: .* is read as a description"),
        (f"Feature: f\n{SOUND.replace('Then', 'Than')}", "5: 'Than seat 1 wins 15' is not Gherkin"),
        (f"# language: de\nFunktionalität: f\n{SOUND}", "2: .* is read as a description"),
        (f"Feature: f\n@LIVE-21 @LIVE-99\n{SOUND}", "3: there is no clause LIVE-99"),
        (f"Feature: f\n@double @HOUSE-4\n{SOUND}", "3: there is no clause HOUSE-4"),
        (f"Feature: f\n@split-acez\n{SOUND}", "3: the scenario names no clause or topic.*'split-aces'"),
        (f"Feature: f\n@LIVE-99\n{SOUND}", "3: there is no clause LIVE-99"),
        (f"Feature: f\n@LIVE-21 @ONLINE-21\n{SOUND}", "3: no one rulebook has all"),
    ],
)
def test_what_would_pass_in_silence_is_refused(tmp_path, text, message):
    (tmp_path / "x.feature").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=f"x.feature:{message}"):
        scenario_tests([tmp_path], PROFILES)


def test_a_folder_with_no_features_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no"):
        compile_features([tmp_path])


OUTLINE = f"""Feature: f
Background:
{STEPS}
Scenario Outline: pays <won>
Then seat 1 wins <won>
@LIVE-21
Examples:
| won |
| 15  |
| 12  |
@ONLINE-21
Examples:
| won |
| 15  |
@LIVE-21
Scenario: no check
Given the dealer would draw 2
@LIVE-21
Scenario: unknown step
Then the sun shines
"""

MODULE = """
from pathlib import Path
import pytest
from shoecert.core.profile import built_in_profiles, load_profile
from shoecert.scenarios.plugin import scenario_tests

pytest_plugins = ["shoecert.scenarios.plugin"]
profiles = [load_profile(name) for name in built_in_profiles()]
globals().update(scenario_tests([Path.cwd()], profiles))

@pytest.fixture(autouse=True)
def label(shoecert_case, record_property):
    record_property("case", f"{shoecert_case.scenario.path.name} {shoecert_case.id}")
"""


@pytest.mark.exhaustive
def test_pytest_bdd_collects_what_applies_and_agrees_with_the_runner(tmp_path):
    (tmp_path / "wide.feature").write_text(OUTLINE, encoding="utf-16", newline="\r\n")
    (tmp_path / "marked.feature").write_text(f"@LIVE-21\nFeature: f\n{SOUND}", encoding="utf-8-sig")
    shutil.copy(built_in_features()[0] / "dealing.feature", tmp_path)
    (tmp_path / "test_it.py").write_text(MODULE, encoding="utf-8")
    options = "--strict-markers --disable-plugin-autoload -p pytest_bdd.plugin --junitxml=out.xml"
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options.split()],
        cwd=tmp_path,
        env=os.environ | {"PYTEST_ADDOPTS": ""},
        capture_output=True,
    )
    assert done.returncode == 1, done.stdout
    statuses = {"failure": "failed", "skipped": "not_applicable", "properties": "passed"}
    by_pytest = Counter(
        (case.find("properties/property").get("value"), statuses[case[-1].tag])
        for case in ElementTree.parse(tmp_path / "out.xml").iter("testcase")
    )
    direct = Counter(
        (f"{scenario.path.name} {profile.name}-{scenario.line}", status)
        for profile in PROFILES
        for scenario in traced(compile_features([tmp_path]), profile)
        if (status := run_scenario(scenario, profile.rules).status) != "not_applicable"
    )
    assert by_pytest == direct
    own = Counter(status for case, status in direct if case.startswith(("wide", "marked")))
    assert own == {"passed": 6, "failed": 6}
    assert b"wide.feature:7: pays 12: Then seat 1 wins 12: seat 1 wins 15 against" in done.stdout
