"""Profiles, protocol files, plans and feature files, as people type and paste them."""

import pytest

from shoecert import load_profile
from shoecert.scenarios.features import compile_features
from shoecert.scenarios.planning.model import load_plan
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_drivers.toml_file import read_toml
from shoecert_engine.errors import InputError


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def test_a_no_break_space_is_a_space_except_inside_text(saved):
    text = "a\xa0=\xa01\xa0# it's\nb\u3000= \"x\\\"\xa0y\"\nc =\xa0'x\xa0y'\nd = '''it's\n\xa0'''\ne\xa0= 2\n"
    assert read_toml(saved(text), "profile") == {
        "a": 1,
        "b": 'x"\xa0y',
        "c": "x\xa0y",
        "d": "it's\n\xa0",
        "e": 2,
    }


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("```toml", "block of code"),
        ("peek = \u201cace\u201d", "straight"),
        ('log = "C:\\Users\\bj.jsonl"', "single quotes"),
        ("stand_on_21 = True", "small letters"),
        ("payout_unit = 0,5", "decimal point"),
        ("peek = ace", 'text in "quotes"'),
    ],
)
def test_a_slip_in_toml_is_shown_with_its_line_and_its_cure(saved, line, cure):
    with pytest.raises(InputError, match=f"line 2.*{cure}") as refused:
        load_profile(saved(f'extends = "live"\n{line}\n'))
    assert line in str(refused.value)


def test_a_wrong_extends_names_the_file_that_has_it(saved):
    with pytest.raises(InputError, match=r"file\.toml: there is no profile 'lve'"):
        load_profile(saved('extends = "lve"\n'))


def test_a_setting_added_under_a_heading_is_told_where_to_go(saved):
    with pytest.raises(InputError, match=r"decks.*above the first \[heading\]"):
        load_profile(saved('extends = "live"\n[assumed]\nmax_hands = { default = 3 }\ndecks = 6\n'))


def test_a_pattern_with_a_no_break_space_is_refused_since_it_would_match_nothing(saved):
    with pytest.raises(InputError, match="burn holds a no-break"):
        load_protocol(str(saved("pattern = 'CARD (?P<code>..)'\nburn = 'BURN\xa0(?P<code>..)'\n")))


def test_a_plan_that_is_not_json_names_the_line(saved):
    with pytest.raises(InputError, match="at line 3"):
        load_plan(saved('{\n"rounds": [],\n}\n', "plan.json"))


def test_a_feature_file_may_have_no_break_spaces(saved):
    text = "Feature: Pasted\n  @play @LIVE-10\n  Scenario: One hand\n    When seat 1 stands\n"
    (scenario,) = compile_features([saved(text.replace(" ", "\xa0"), "pasted.feature")])
    assert (scenario.name, scenario.tags, scenario.steps[0].text) == (
        "One hand",
        ("play", "LIVE-10"),
        "seat 1 stands",
    )
