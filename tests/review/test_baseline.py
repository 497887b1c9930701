import json
import tarfile
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

import pytest

from shoecert.review.retest import revisions
from shoecert.runs.stored import open_run
from tests.support import sampled
from tests.vendor import ADDRESS, FEATURE, SHORT_BLACKJACK, Table, lost_at, without

NOTHING_NEW, NEW, UNUSABLE, LESS = 0, 1, 2, 3
EXPLORED = ("--explore", 2, "--seed", 1)
SPLIT = """\
Feature: Split

  @play @LIVE-22
  Scenario: Both halves of a split win
    Given seat 1 stakes 10 and is dealt 9S 9H
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws T and A
    And seat 1 stands
    And seat 1 stands
    Then seat 1 wins 10 on each hand
"""


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    """Runs the small suite on a table, from a folder of its own."""
    monkeypatch.chdir(tmp_path)
    Path("small.feature").write_text(FEATURE)

    def on(table, *options):
        address = ("--table", ADDRESS) if table and table.plug_in(monkeypatch) else ()
        return cli("spec", "run", "--features", "small.feature", *address, *options)

    return on


@pytest.fixture
def held(run):
    """The second table's run, with the first one's as its baseline."""

    def to_the_first(old, new, before=(), now=None):
        assert run(old, *before, "--out", "old").code != UNUSABLE
        ran = run(new, *(before if now is None else now), "--baseline", "old", "--json", "--junit", "ci.xml")
        is_red = any(each.tag in ("failure", "error") for each in ElementTree.parse("ci.xml").iter())
        assert is_red == (ran.code != NOTHING_NEW)
        return ran

    return to_the_first


def names(ran, outcome, by):
    return [change["name"] for change in ran.json["baseline"][outcome] if change["by"] == by]


def shortfalls(ran):
    assert ran.code == LESS
    return {reason["code"] for reason in ran.json["baseline"]["tested_less"]}


def short_paying(wanted):
    """A blackjack gets 1 too little, if `wanted` of its round's id and its seat."""

    def edit(request, reply):
        for seat in reply["round"]["seats"] if request["op"] != "look" and "round" in reply else ():
            hand = seat["hands"][0]
            is_blackjack = Decimal(hand["returned"]) == Decimal(hand["stake"]) * Decimal("2.5")
            if is_blackjack and wanted(reply["round"]["round"], seat["seat"]):
                hand["returned"] = str(Decimal(hand["returned"]) - 1)

    return edit


@pytest.mark.parametrize("tags", sampled(["play", "play or betting"]))
def test_a_known_failure_exits_0_and_is_still_a_fail_in_the_evidence(cli, held, tags):
    options = ("--tags", tags, "--explore", 4)
    tables = Table(SHORT_BLACKJACK), Table(SHORT_BLACKJACK)
    ran = held(*tables, (*options, "--seed", 1), (*options, "--out", "new"))
    assert (ran.code, ran.json["verdict"]) == (NOTHING_NEW, "FAIL")
    assert names(ran, "known", "cause") == ["a winning blackjack underpaid (LIVE-21)"]
    assert json.loads(Path("new/run.json").read_text())["job"]["seed"] == 1
    assert json.loads(Path("new/result.json").read_text())["verdict"] == "FAIL"
    assert ElementTree.parse("new/junit.xml").find(".//failure") is not None
    assert "returned 22" in "".join(each.text or "" for each in ElementTree.parse("ci.xml").iter("skipped"))
    assert cli("verify", "new").code == 0


def test_a_fix_and_more_testing_are_welcome(held):
    ran = held(Table(SHORT_BLACKJACK), Table(), ("--tags", "play"), EXPLORED)
    assert (ran.code, len(names(ran, "fixed", "scenario"))) == (NOTHING_NEW, 2)


@pytest.mark.exhaustive
def test_a_new_failure_is_named_and_outranks_testing_less(run, held):
    ran = held(Table(SHORT_BLACKJACK), Table(SHORT_BLACKJACK, "push-loses"), (), ("--tags", "play"))
    assert (ran.code, names(ran, "new", "scenario")) == (NEW, ["A tie pushes (small.feature)"])
    failed = ElementTree.parse("ci.xml").findall(".//failure/..")
    assert [case.get("name").split(" (")[0] for case in failed] == ["A tie pushes", "verdict", "baseline"]
    screen = run(Table("push-loses"), "--tags", "LIVE-22", "--baseline", "old").out
    assert "A tie pushes" in screen.partition("\nNew\n")[2]


PLACES = {
    "another scenario": (lambda id, seat: id == "1", lambda id, seat: id in ("1", "3"), 0),
    "another seat of a failing scenario": (lambda id, seat: seat == 1, lambda id, seat: True, 0),
    "a generated round": (lambda id, seat: id == "1", lambda id, seat: id == "1" or id[0] == "x", 12),
    "a session": (lambda id, seat: id == "1", lambda id, seat: id == "1" or id[0] == "s", 40),
}


@pytest.mark.parametrize("place", sampled(list(PLACES)))
def test_a_known_cause_in_a_new_place_is_new(held, place):
    old, new, rounds = PLACES[place]
    ran = held(
        Table(edit=short_paying(old)), Table(edit=short_paying(new)), ("--explore", rounds, "--seed", 3)
    )
    assert (ran.code, names(ran, "new", "cause")) == (NEW, [])


def test_the_same_hands_short_by_other_amounts_are_new(cli, held):
    ran = held(Table(SHORT_BLACKJACK), Table("natural-pays-even"), (), ("--out", "new"))
    assert (ran.code, names(ran, "new", "cause")) == (NEW, [])
    retest = cli("diff", "old", "new", "--json")
    assert (retest.code, len(retest.json["changed"])) == (1, 2)


@pytest.mark.parametrize(
    ("table", "before", "now", "code"),
    [
        (Table, (), ("--tags", "LIVE-21"), "fewer-scenarios"),
        (Table, EXPLORED, ("--explore", 1), "fewer-rounds"),
        (Table, EXPLORED, (*EXPLORED, "--tags", "play"), "fewer-session-rounds"),
        (lambda: Table(edit=without("betting")), ("--tags", "play"), None, "capability-dropped"),
        (lambda: Table(edit=lost_at("x2")), EXPLORED, None, "table-lost"),
        (lambda: Table(max_hands=4), (), ("--set", "max_hands=4"), "other-setting"),
        (Table, ("--set", "peek=ace"), (), "setting-opened"),
        (lambda: None, (), None, "other-subject"),
    ],
)
def test_a_run_that_tested_less_never_passes(held, table, before, now, code):
    assert code in shortfalls(held(Table(), table(), before, now))


@pytest.mark.exhaustive
def test_a_scenario_may_move_but_not_be_weakened(run):
    run(Table(SHORT_BLACKJACK), "--out", "old")
    head, *scenarios = FEATURE.split("\n\n")
    Path("small.feature").write_text("\n\n".join([head, *reversed(scenarios)]))
    assert run(Table(SHORT_BLACKJACK), "--baseline", "old").code == NOTHING_NEW
    Path("small.feature").write_text(
        FEATURE.replace("T 9", "T 8").replace("9 over a hidden T", "8 over a hidden T")
    )
    assert shortfalls(run(Table(SHORT_BLACKJACK), "--baseline", "old", "--json")) == {"fewer-scenarios"}


@pytest.mark.parametrize(("released", "code"), [(True, NOTHING_NEW), (False, LESS)])
def test_only_a_release_may_revise_and_withdraw_scenarios(run, monkeypatch, released, code):
    run(Table(), "--out", "old")
    Path("small.feature").write_text(
        FEATURE.replace("seat 3", "seat 4").replace("A tie pushes", "Equal hands")
    )
    monkeypatch.setattr(revisions, "built_in_features", lambda: [Path("small.feature")])
    if released:
        monkeypatch.setitem(revisions.RELEASED_SUITES, revisions.suite_digest(open_run(Path("old"))), "0.0")
    assert run(Table(), "--baseline", "old").code == code
    assert run(Table(), "--baseline", "old", "--tags", "play").code == LESS


def test_what_the_baseline_could_not_run_either_is_excused(held):
    ran = held(Table(edit=without("betting")), Table(edit=without("betting")))
    assert (ran.code, ran.json["verdict"]) == (NOTHING_NEW, "INCONCLUSIVE")


@pytest.mark.exhaustive
def test_a_defect_that_a_known_one_masks_is_new(run):
    Path("small.feature").write_text(SPLIT)
    run(Table(split_plays="second"), "--out", "old")
    assert run(Table(split_plays="second"), "--baseline", "old").code == NOTHING_NEW
    ran = run(Table("win-pays-half", split_plays="second"), "--baseline", "old", "--json")
    assert {finding["kind"] for finding in ran.json["findings"]} == {"deal"}
    assert (ran.code, names(ran, "new", "cause")) == (NEW, ["a win underpaid (LIVE-22)"])


def test_a_lost_table_is_never_excused(held):
    assert "table-lost" in shortfalls(held(Table(edit=lost_at("3")), Table(edit=lost_at("3"))))


def test_an_unusable_baseline_is_refused_before_the_table_is_greeted(cli, run):
    run(Table(), "--out", "edited")
    Path("edited/findings.jsonl").write_text("{}\n")
    cli("spec", "run", "--profile", "online", "--tags", "ONLINE-15", "--out", "other-game")
    Path("empty.jsonl").write_text("")
    cli("audit", "empty.jsonl", "--profile", "live", "--out", "audit")
    for folder in ("missing", "small.feature", ".", "edited", "other-game", "audit"):
        Path("ci.xml").write_text("<testsuites/>")
        ran = run(table := Table(), "--baseline", folder, "--out", "new", "--junit", "ci.xml")
        assert (ran.code, table.greetings) == (UNUSABLE, 0), folder
        assert not Path("new").exists() and not Path("ci.xml").exists()


def test_a_baseline_sealed_by_0_1_0(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with tarfile.open(Path(__file__).parent / "sealed/kept/0.1.0.tar.gz") as kept:
        kept.extractall("job", filter="data")
    old = Path("job/runs/3-spec-run")
    options = ("--table", ADDRESS, "--features", old / "features", "--explore", 5, "--baseline", old)
    for fault, code in ((SHORT_BLACKJACK, NOTHING_NEW), ("natural-pays-even", NEW)):
        Table(fault).plug_in(monkeypatch)
        ran = cli("spec", "run", *options, "--tags", "play")
        assert ran.code == code, ran.out
