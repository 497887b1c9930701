"""The gaps that remain after all of a job's runs."""

import re
from dataclasses import replace

import pytest

from shoecert.core.reasons import blocking, gap, routine
from shoecert.core.result import (
    ClauseCounts,
    Input,
    Job,
    Result,
    ScenarioResult,
    WagerCounts,
)
from shoecert.runs.checklist.judging import ChecklistRun
from shoecert.runs.job.gap_wording import RULES
from shoecert.runs.job.gaps import remaining_gaps
from shoecert.runs.stored import open_run

CHECK = ScenarioResult(name="A late bet", source="bets.feature:3", clauses=(), status="not_run")


@pytest.fixture(scope="module")
def run(runs):
    """Makes a run of a kind, which gives these reasons, or gaps with these codes."""
    audit, suite, reader = (open_run(runs[name]) for name in ("fail", "engine", "sound shoe"))
    kinds = {
        "log": (audit, ["log"]),
        "witnessed": (audit, ["log", "shoe"]),
        "suite": (suite, ["table"]),
        "checklist": (replace(audit, kind=ChecklistRun(features=[], items=[], journal="j")), ["operator"]),
        "reader": (reader, ["shoe"]),
    }

    def make(kind, *reasons, declared="undeclared", verdict="PASS", **fields):
        like, roles = kinds[kind]
        result = Result(
            verdict=verdict,
            evidence=[Input(role=role, name="x", transport="file", declared=declared) for role in roles],
            reasons=[gap(each, f"About {each}.") if isinstance(each, str) else each for each in reasons],
            shoe_test=like.result.shoe_test,
            **fields,
        )
        how = like.kind.model_copy(update={"table": "t", "transcript": "t"}) if kind == "suite" else like.kind
        return replace(like, kind=how, result=result)

    return make


@pytest.fixture
def gaps(failed):
    def left(*runs):
        job = Job(runs=[], coverage={}, uncovered=[], unsettled=[])
        named = {f"runs/{number}-run": each for number, each in enumerate(runs, 1)}
        reasons = [*remaining_gaps(named, failed.profile, job)]
        assert len({each.text for each in reasons}) == len(reasons)
        return {each.code: each.text for each in reasons}

    return left


CLOSED = [
    ("log", "unseen-in-a-log", "suite"),
    ("log", "unseen-in-a-log", "checklist"),
    ("log", "no-shoe", "witnessed"),
    ("witnessed", "same-reader", "reader"),
    ("checklist", "operator-only", "log"),
    ("checklist", "short-set", "suite"),
    ("suite", "software-only", "log"),
    ("suite", "no-sessions", "suite"),
    ("reader", "no-identity", "reader"),
]


@pytest.mark.parametrize(("kind", "code", "other"), CLOSED)
def test_only_a_real_run_that_left_nothing_undone_closes_a_gap(run, gaps, kind, code, other):
    first = run(kind, code)
    assert code in gaps(first)
    assert code not in gaps(first, run(other))
    assert code in gaps(first, run(other, declared="emulator"))
    assert code in gaps(first, run(other, blocking("cut", "It was cut off."), verdict="INCONCLUSIVE"))


def test_a_run_with_no_codes_does_not_show_that_it_lacks_a_gap(run, gaps):
    assert "no-sessions" in gaps(run("suite", "no-sessions"), run("suite", "uncoded"))


def test_an_unknown_code_stays_and_is_said_once(run, gaps):
    left = gaps(run("log", "brand-new"), run("suite", "brand-new"), run("checklist"), run("reader"))
    assert left["brand-new"] == "About brand-new."


def test_bookkeeping_is_no_gap(run, gaps):
    left = gaps(run("suite", "clauses-untried", "other-values", "stakes-moved"), run("log", "clauses-unseen"))
    assert list(left) == ["shuffle-untested"]


def test_counts_are_added_up_and_the_worst_comes_first(run, gaps):
    def lacking(count):
        return run("log", routine("no-maximum", "x"), gap("no-money", "{count}", count=count))

    left = gaps(lacking(3), lacking(4))
    assert next(iter(left.items())) == (
        "partial-run",
        "The stakes and payments of 7 rounds, whose log has no money.",
    )
    assert [*left][-1] == "no-maximum"


def test_what_the_plan_left_out_is_said_once_and_a_suite_does_not_show_the_dealer(run, gaps):
    planned = run("witnessed", gap("not-planned", "One thing."), gap("not-planned", "Another."))
    assert "not-planned" in gaps(planned)
    left = gaps(planned, run("suite"))
    assert "not-planned" not in left and left["dealer-unseen"].startswith("The dealer")


def test_a_watchs_unasked_checks_need_a_checklist_or_a_suite(run, gaps):
    watch = run("witnessed", deferred=[CHECK])
    assert "1 check" in gaps(watch, watch)["checks-unasked"]
    assert "checks-unasked" not in gaps(watch, run("checklist")) | gaps(watch, run("suite"))
    attended = run("witnessed", scenario_results=[CHECK.model_copy(update={"status": "passed"})])
    assert "checks-unasked" not in gaps(watch, attended)


def test_lines_of_a_side_bet_are_added_up_over_runs(run, gaps):
    def paid(**lines):
        return run("log", "lines-unseen", wagers={"Pairs": WagerCounts(right=1, lines=lines)})

    assert gaps(paid(a=1, b=0, c=0), paid(a=0, b=1, c=0))["lines-unseen"].endswith(": c in Pairs.")
    assert "lines-unseen" not in gaps(paid(a=1, b=0), paid(a=0, b=1))


def test_procedure_that_another_log_shows_is_closed(run, gaps):
    def unshown(*settings):
        return run("log", gap("procedure-not-shown", "{settings}", settings=settings))

    left = gaps(unshown("burn_new_shoe", "max_penetration"), unshown("burn_new_shoe"))
    assert left["procedure-not-shown"].endswith(": the burn at a new shoe.")


def test_clauses_that_only_an_operator_saw_are_named(run, gaps):
    once = ClauseCounts(passed=1)
    asked, logged = run("checklist", clauses={"A": once, "B": once}), run("log", clauses={"B": once})
    assert " of A: " in gaps(asked, logged)["observed-only"]


def test_a_failed_run_that_was_cut_short_is_a_gap(run, gaps):
    assert "failed-in-part" in gaps(run("suite", blocking("table-lost", "Lost."), verdict="FAIL"))


def test_no_code_has_two_rules_and_no_rule_words_a_flag_or_a_setting(run, gaps):
    codes = [(rule.subject, code) for rule in RULES for code in rule.codes]
    assert len(set(codes)) == len(codes)
    said = [gap(code, "Plain.", count=2, events="2 voids", settings=["burn_new_shoe"]) for _, code in codes]
    texts = gaps(run("log", *said), run("reader", *said)).values()
    assert len(texts) > 40 and not re.search(r"--|@|_|\{|shoecert", " ".join(texts))


def test_a_failed_run_still_closes_the_gaps_on_what_it_saw(run, gaps):
    asked = run("checklist", gap("operator-only", "Only the operator's word."))
    assert "operator-only" not in gaps(asked, run("log", blocking("unplayed", "Cut."), verdict="FAIL"))
