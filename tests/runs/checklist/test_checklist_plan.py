"""A checklist that leaves most of its items to the rounds of a plan, and its stacking sheet."""

import io
import json
import re
import sys

import pytest

from shoecert import load_profile
from shoecert.scenarios.checklist.items import catalogue
from shoecert.scenarios.checklist.short_set import short_set, shown_by
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.planning.checks import proven_checks
from shoecert.scenarios.planning.planner import make_plan
from shoecert.scenarios.planning.remainder import to_ask

FEATURE = """
Feature: Two refusals
  @play @LIVE-12
  Scenario: No double after a hit
    Given seat 1 stakes 10 and is dealt 2 3
    And the dealer shows 7 over a hidden T
    When seat 1 hits and draws 6
    Then seat 1 tries to double and is refused
    When seat 1 stands

  @play @LIVE-13
  Scenario: Unlike cards
    Given seat 1 stakes 10 and is dealt 9 T
    And the dealer shows 8 over a hidden K
    Then seat 1 tries to split and is refused
    When seat 1 stands
"""
CHECK = {
    "name": "A hand that has hit cannot double",
    "source": "plan-checks",
    "clauses": ["LIVE-12"],
    "turn": 2,
    "steps": ["Seat 3 has no offer to double, and cannot."],
}
ROUND = {
    "round": "1",
    "cards": ["4", "9", "2", "T", "5"],
    "bets": [{"seat": 3, "stake": "5"}],
    "actions": [{"seat": 3, "action": "hit"}, {"seat": 3, "action": "stand"}],
}


@pytest.fixture
def checklist(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two.feature").write_text(FEATURE)
    (tmp_path / "shoe").mkdir()

    def run(*options, check=CHECK):
        (tmp_path / "shoe/plan.json").write_text(json.dumps({"rounds": [ROUND | {"checks": [check]}]}))
        monkeypatch.setattr(sys, "stdin", io.StringIO("y\n" * 3))
        return cli("checklist", "--profile", "live", "--features", "two.feature", "--json", *options)

    return run


def test_it_asks_what_the_plan_leaves_and_defers_the_rest(checklist, cli, tmp_path):
    result = checklist("--plan", "shoe", "--out", "out").json
    assert [(each["name"], each["observed"]) for each in result["scenario_results"]] == [
        ("Refusals only: Unlike cards", True)
    ]
    (deferred,) = result["deferred"]
    assert (deferred["name"], deferred["source"], deferred["status"]) == (
        CHECK["name"],
        "plan-checks",
        "not_run",
    )
    assert "checks-deferred" in {reason["code"] for reason in result["reasons"]}
    (tmp_path / "shoe/plan.json").unlink()
    assert cli("verify", "out").code == 0


@pytest.mark.parametrize(
    ("change", "settings"),
    [
        ({"turn": 1}, ()),
        ({"steps": ["Look at the table."]}, ()),
        ({}, ("--set", "hole_card=first", "--set", "seats=2")),
    ],
)
def test_a_check_that_does_not_hold_in_its_round_spares_no_item(checklist, change, settings):
    result = checklist("--plan", "shoe", *settings, check=CHECK | change).json
    assert (len(result["scenario_results"]), result.get("deferred")) == (2, None)


def test_the_sheet_has_each_items_packet_and_asks_nothing(checklist, tmp_path):
    def packets(name, *options):
        assert checklist("--sheet", name, *options).code == 0
        rows = re.findall('<div class="cards">.*', (tmp_path / name).read_text(encoding="utf-8"))
        return [re.findall(r">(\w+)</span>", row) for row in rows]

    assert packets("all.html") == [["2", "7", "3", "10", "6"], ["9", "8", "10", "K"]]
    assert packets("left.html", "--plan", "shoe") == [["9", "8", "10", "K"]]
    assert "exists already" in checklist("--sheet", "all.html").err
    assert "give one of them" in checklist("--plan", "shoe", "--all").err
    assert not list(tmp_path.glob("checklist-*"))


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["live", "live-vip", "online"])
def test_the_checks_and_the_remaining_items_cover_what_the_short_set_does(name):
    profile = load_profile(name)
    plan, every = make_plan(profile), catalogue(built_in_features(), profile, None, like_cards=True).items
    short, asked = short_set(every, profile), to_ask(every, profile, every=False, plan=plan)
    assert [item.name for item in asked.items] == [item.name for item in plan.checklist]
    assert len(asked.items) < len(short) - 8
    shown = {each for item in asked.items for each in shown_by(item, profile)}
    shown.update(
        *(fold.shows for fold in proven_checks(profile, plan.rounds) if fold.check in asked.relied_on)
    )
    assert shown >= {each for item in short for each in shown_by(item, profile)}
    tried = {clause for each in (*asked.items, *asked.relied_on) for clause in each.clauses}
    assert tried >= {clause for item in short for clause in item.clauses} & {*profile.clauses_of("betting")}
