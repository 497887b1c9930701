import json

import pytest
import typer
from typer.testing import CliRunner

from shoecert import load_profile
from shoecert.cli.lint import lint_command, steps_command
from shoecert.scenarios.exploring.generate import generate
from shoecert.scenarios.exploring.writer import feature_text, scenario_text
from shoecert.scenarios.lint import lint, problems
from shoecert.scenarios.steps.forms import FORMS
from shoecert_engine import InputError

LIVE = load_profile("live")
GIVEN = "Given seat 1 stakes 10 and is dealt A K\nAnd the dealer shows 9 over a hidden 9\n"
SOUND = f"Feature: f\n@play @LIVE-21\nScenario: one\n{GIVEN}Then seat 1 wins 15\n"
FAULTY = """Feature: f
@play @LIVE-99
Scenario: one
Given the setting peak is ace
And the setting peek is sometimes
And seat 1 stakes 10 and is dealt A Z
Then the sun shines
@play @betting
Scenario: one
Given seat 1 stakes 10
@LIVE-21
Scenario Outline: rows
Then seat 1 wins <won>
Examples:
| paid |
| 1 |
| 2 |
"""


def found(tmp_path, text, **how):
    (tmp_path / "x.feature").write_text(text, **{"encoding": "utf-8"} | how)
    return [f"{each.line} {each.message}" for each in problems([tmp_path], [LIVE])]


def run(command, *args):
    app = typer.Typer()
    app.command()(command)
    return CliRunner().invoke(app, list(map(str, args)))


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        (
            FAULTY,
            [
                "3 there is no clause LIVE-99",
                "4 there is no setting 'peak'",
                "5 peek cannot be 'sometimes'",
                "6 'Z' is not a card",
                "7 no step form reads like 'the sun shines'",
                "9 the scenario names no clause",
                "9 the scenario checks nothing",
                "9 the scenario is tagged both",
                "13 <won> has no column",
                "16 the scenario is tagged neither",
                "17 the scenario is tagged neither",
            ],
        ),
        (SOUND.replace("Then", "Than") + "Adn x\nAnd y\n", ["6 'Than", "7 'Adn", "8 no step form"]),
        (SOUND + "Examples:\n| a |\n| 1 | 2 |\n| 3 |\n", ["9 '| 1 | 2 |' has more or fewer cells"]),
        (SOUND + "Examples:\n| a | a |\n| 1 | 2 |\n", ["7 two columns"]),
        (SOUND + "@play\n", ["7 the file ends too soon"]),
        ("", []),
        ("# language: xx\n" + SOUND, ["1 '# language: xx' names no Gherkin language"]),
        ("Funktionalität: f\nSzenario: x\n", ["1 'Funktionalität: f' is not Gherkin here: begin"]),
    ],
)
def test_every_problem_is_given_with_its_line(tmp_path, text, starts):
    messages = found(tmp_path, text)
    assert [message[: len(start)] for message, start in zip(messages, starts, strict=True)] == starts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_encoding_line_ending_and_language(tmp_path, encoding):
    german = SOUND.replace("Feature", "# language: de\nFunktionalität").replace("Scenario", "Szenario")
    german = german.replace("Given", "Gegeben sei").replace("And", "Und").replace("Then", "Dann")
    for text in (SOUND, german):
        assert found(tmp_path, text, encoding=encoding, newline="\r\n") == []
    assert "read as a description" in found(tmp_path, german.replace("Gegeben", "Gegebn"))[0]


def test_written_scenarios_are_clean(tmp_path):
    scenarios = [scenario_text(LIVE, case, "a <round>") for case in generate(LIVE.rules, 15, 5)]
    assert found(tmp_path, feature_text("Found", scenarios)) == []


def test_a_clause_needs_an_applicable_scenario(tmp_path):
    found(tmp_path, SOUND.replace("Given", "Given the setting peek is never\nAnd"))
    report = lint([tmp_path], [LIVE])
    assert ("live", "LIVE-21", 1, 0) in report.coverage
    assert len(report.problems) == len(LIVE.clauses)
    assert len(lint([tmp_path], [LIVE.with_settings({"peek": "never"})]).problems) == len(LIVE.clauses) - 1


def test_the_command_on_another_rulebook(tmp_path):
    book = tmp_path / "own.toml"
    book.write_text(
        'extends = "live"\ninherit_clauses = false\n[[clause]]\nid = "OWN-1"\ntext = "x"', "utf-8"
    )
    options = ("--profile", book, "--features", tmp_path)
    found(tmp_path, SOUND.replace("LIVE-21", "OWN-1"))
    clean = run(lint_command, *options)
    assert (clean.exit_code, clean.stdout.splitlines()[-1]) == (0, "No problem in 1 scenario from 1 file")
    found(tmp_path, "")
    faulty = run(lint_command, *options, "--json")
    assert faulty.exit_code == 1
    said = json.loads(faulty.stdout)
    assert [each["line"] for each in (*said["notes"], *said["problems"])] == [1, None]
    with pytest.raises(InputError, match="check the path"):
        problems([tmp_path / "absent"], [LIVE])


def test_steps_lists_every_form():
    shown = run(steps_command).stdout
    assert all(f"{form.keyword} {form.example}" in shown for form in FORMS)
