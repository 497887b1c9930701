"""All valid Gherkin runs. Each text pays a blackjack 15, which is right, and `WRONG` makes one of them 16."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

BET, DEALER = "seat 1 stakes 10 and is dealt A K", "the dealer shows 9 over a hidden 9"
HEAD = "@play @LIVE-21\nFeature: Odds\n"
BODY = f"Given {BET}\nAnd {DEALER}\nThen seat 1 wins 15\n"
WRONG = f"Given {BET}\nAnd {DEALER}\nThen seat 1 wins 16\n"
OUTLINE = BODY.replace("15", "<won>")
TAGS = [
    "skip",
    "xfail",
    "skipif",
    "usefixtures",
    "parametrize",
    "filterwarnings",
    "_x",
    "skip(a)",
    "WIP",
    "BUG-7",
]

# Each file's text, and how many of its scenarios pass and fail.
FILES = {
    "first_steps": (
        HEAD + "".join(f"Scenario: {word}\n{BODY.replace('Given', word)}" for word in ("And", "But", "*")),
        (3, 0),
    ),
    "background": (
        f"{HEAD}Background:\n* {BET}\nScenario: a\nBut {DEALER}\n* seat 1 wins 15\n"
        f"Scenario: b\nAnd {DEALER}\nAnd seat 1 wins 16\n",
        (1, 1),
    ),
    "rules": (
        f"@play\nFeature: Odds\nBackground:\nGiven {BET}\n"
        f"@LIVE-21\nRule: won\nBackground:\nAnd {DEALER}\nExample: same\nThen seat 1 wins 15\n"
        "@push\nRule: tied\nBackground:\nAnd the dealer shows K over a hidden A\nExample: same\nThen seat 1 pushes\n"
        "Rule: with no scenario\nBackground:\n",
        (2, 0),
    ),
    "template": (
        f"@play\nFeature: Odds\nScenario Template: wins <won>\n{OUTLINE}"
        "@LIVE-21 @skip\nScenarios: right\n| won |\n| 15 |\n@LIVE-22 @xfail\nExamples: wrong\n| won |\n| 16 |\n| 17 |\n"
        "Examples: no rows\n| won |\nExamples: no table\n",
        (1, 2),
    ),
    "arguments": (
        f'{HEAD}Scenario Outline: <note>\nGiven {BET}\n| <note> |\nAnd {DEALER}\n"""text\nScenario: <note>\n"""\n'
        "Then seat 1 wins <won (net)>\n```\n@skip\n```\n"
        "Examples:\n| won (net) | note | [ |\n| 15 | a \\| b \\\\ c \\n <d> | |\n",
        (1, 0),
    ),
    "prose": (
        f"# a comment\n{HEAD}  Given time, all is told.\n  Here seat 1 wins 15\n\n@win # and a comment\n"
        f"Scenario: a #1\n  Any text.\n# Then seat 1 wins 16\n{BODY}",
        (1, 0),
    ),
    "french": (
        f"# language: fr\n@play @LIVE-21\nFonctionnalité: Gains\nPlan du scénario: été\nEt que {BET}\n"
        f"Mais {DEALER}\nAlors seat 1 wins <gain>\nExemples:\n| gain |\n| 15 |\n| 16 |\n",
        (1, 1),
    ),
    "japanese": (
        f"# language: ja\n@play @LIVE-21\n機能: 配当\nシナリオ: 勝ち\nかつ{BET}\nかつ{DEALER}\nならばseat 1 wins 15\n",
        (1, 0),
    ),
    "same_names": (
        f"{HEAD}Scenario: a\n{WRONG}Scenario: a\n{BODY}Scenario:\n{BODY}Scenario:\n{WRONG}",
        (2, 2),
    ),
    "no_scenario": (f"{HEAD}Background:\nGiven {BET}\n", (0, 0)),
    "no_feature": ("# To be written.\n", (0, 0)),
    "tags": (HEAD + "".join(f"@{tag}\nScenario: {tag}\n{WRONG}" for tag in TAGS), (0, len(TAGS))),
}


@pytest.fixture(params=[("utf-8", "\n"), ("utf-8-sig", "\r\n")], ids=["plain", "BOM and CRLF"])
def folder(request, tmp_path):
    encoding, newline = request.param
    (tmp_path / "own").mkdir()
    for name, (text, _) in FILES.items():
        (tmp_path / f"own/{name}.feature").write_text(text, encoding=encoding, newline=newline)
    return tmp_path / "own"


def tallied(outcomes):
    """From each scenario's file and whether it passed."""
    return {name: tuple(outcomes.count((name, passed)) for passed in (True, False)) for name in FILES}


EXPECTED = {name: counts for name, (_, counts) in FILES.items()}


def test_spec_run_gives_each_scenario_its_own_outcome(cli, folder):
    result = cli("spec", "run", "--features", folder, "--json").json
    assert result["scenarios"]["total"] == result["scenarios"]["passed"] + result["scenarios"]["failed"]
    outcomes = [
        (each["source"].removeprefix("own/").partition(".")[0], each["status"] == "passed")
        for each in result["scenario_results"]
    ]
    assert tallied(outcomes) == EXPECTED
    passed_over = [each["fields"] for each in result["reasons"] if each["code"] == "passed-over"]
    assert {each["first"]: each["count"] for each in passed_over} == {
        "own/arguments.feature:4": 3,
        "own/no_feature.feature:1": 2,
        "own/prose.feature:3": 1,
        "own/template.feature:16": 2,
    }


def test_lint_finds_no_problem_and_plan_stacks_the_true_ones(cli, folder, tmp_path):
    files = [part for name in FILES for part in ("--features", folder / f"{name}.feature")]
    linted = cli("spec", "lint", *files, "--profile", "live", "--json")
    assert (linted.code, linted.json["problems"], len(linted.json["notes"])) == (0, [], 8)
    for name, (_, failing) in EXPECTED.items():
        if failing:
            (folder / f"{name}.feature").unlink()
    assert cli("plan", "--profile", "live", "--features", folder, "--out", tmp_path / "plan").code == 0


def test_a_run_of_no_scenario_is_no_pass(cli, tmp_path):
    (tmp_path / "x.feature").write_text(FILES["no_scenario"][0])
    assert cli("spec", "run", "--features", tmp_path, "--out", tmp_path / "run").code == 3
    assert cli("verify", tmp_path / "run").code == 0


FIRMWARE = """\ufeff# language: de
@skip @SHOE-09 @BUG-7
Funktionalität: Lesen
Grundlage:
Regel: schnell
@xfail
Beispiel: gleich
{steps}
Szenariogrundriss: gleich
{steps}
Beispiele:
| a |
| 1 |
Beispiele:
"""


@pytest.mark.parametrize(
    ("fault", "status"), [((), "passed"), (("--fault", "drop@2", "--fault", "drop@6"), "failed")]
)
def test_firmware_scenarios_take_the_same_gherkin(cli, tmp_path, fault, status):
    steps = "Und the operator draws TS AH TD 2C\n* the shoe reports exactly what was drawn"
    (tmp_path / "x.feature").write_text(FIRMWARE.format(steps=steps), encoding="utf-8", newline="\r\n")
    ran = cli(
        "spec", "run", "--shoe", "emulator", "--protocol", "barcode", "--features", tmp_path, *fault, "--json"
    )
    assert [each["status"] for each in ran.json["scenario_results"]] == [status] * 2


MODULE = """
from pathlib import Path
from shoecert import load_profile
from shoecert.scenarios.plugin import scenario_tests

pytest_plugins = ["shoecert.scenarios.plugin"]
globals().update(scenario_tests([Path("own")], [load_profile("live")]))
"""


@pytest.mark.exhaustive
def test_under_pytest_a_tag_selects_and_does_nothing_else(folder):
    (folder.parent / "test_it.py").write_text(MODULE)

    def outcomes(*more):
        options = "--strict-markers --disable-plugin-autoload -p pytest_bdd.plugin --junitxml=out.xml"
        line = [sys.executable, "-m", "pytest", *options.split(), *more]
        subprocess.run(line, cwd=folder.parent, env=os.environ | {"PYTEST_ADDOPTS": ""}, capture_output=True)
        cases = list(ElementTree.parse(folder.parent / "out.xml").iter("testcase"))
        assert {child.tag for case in cases for child in case} == {"failure"}
        return [
            (next(name for name in FILES if case.get("name").startswith(f"test_{name}_")), len(case) == 0)
            for case in cases
        ]

    assert tallied(outcomes()) == EXPECTED
    assert sorted(outcomes("-m", "skip")) == [("tags", False), ("template", True)]
