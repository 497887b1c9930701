"""Page one of a job: what a regulator reads."""

from dataclasses import replace
from pathlib import Path

import pytest

from shoecert import load_profile
from shoecert.core.statements import Withdrawal
from shoecert.report.game import game_lines
from shoecert.report.page import report_html
from shoecert.runs.stored import open_run
from tests.report.samples import (
    HOSTILE,
    Page,
    attestation,
    cover_of,
    crowded_job,
    page_of,
    with_job,
)
from tests.review.sealed.making import made
from tests.support import hand, round_of, seat, write_log

STUDIO = Path(__file__).parents[2] / "examples/rulebooks/studio.toml"


@pytest.fixture(scope="module")
def job(runs):
    return open_run(runs["job"])


@pytest.fixture(scope="module")
def stated(job):
    """Page one and the whole text. The job's audit failed LIVE-21, passed LIVE-22 and never met the others."""
    attested = [
        attestation("LIVE-01", "holds", attachments={"attachments/seats.png": "ab" * 32}),
        attestation("LIVE-02", "out-of-scope", "The studio has no second seats.", "B. Smith"),
        attestation("LIVE-03", "fails", "The timer runs on."),
        attestation("LIVE-21", "holds"),
        attestation("LIVE-22", "holds"),
    ]
    withdrawn = [Withdrawal(run="4-watch", id="f00d", verdict="FAIL", reason="the shoe was stacked wrongly")]
    html = report_html(with_job(job, attested=attested, withdrawn=withdrawn))
    return cover_of(html), Page(html).text


def test_the_game_is_told_in_five_lines():
    assert game_lines(load_profile(STUDIO)) == {
        "Pack": "8 decks; shuffled between shoes; dealt by hand; 7 seats; the dealer has a hole card.",
        "Dealer": "stands on all 17s; checks for blackjack under an ace; "
        "a blackjack found after play takes all stakes.",
        "Player": "double on any two cards; no double after a split; split cards of equal value, to 2 hands; "
        "one card to split aces; no surrender; a time-out stands.",
        "Payments": "blackjack 3:2; insurance 2:1; stakes from 5 to 5000; rounded down to 0.01; "
        "other amounts in JPY.",
        "Other bets": "Perfect Pairs, up to 25:1; 21+3, up to 100:1; "
        "bets behind, which may follow doubles and splits.",
    }


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ({}, "8 decks*;", "3:2*"),
        ({"decks": 6}, "6 decks;", "8 decks"),
        ({"hole_card": "none", "peek": "never"}, "no hole card", "checks for"),
        ({"peek": "ace-and-ten"}, "under an ace or a ten.", "found after play"),
        ({"max_hands": 1}, "no split", "split aces"),
        (
            {"max_hands": 4, "resplit_aces": True, "hit_split_aces": True},
            "may hit or split again",
            "one card",
        ),
        ({"insurance": False}, "no insurance", "2:1"),
        ({"surrender": "late", "dealer_hits_soft_17": True}, "late surrender", "stands on all"),
    ],
)
def test_the_lines_follow_the_rules_and_mark_what_is_assumed(settings, said, unsaid):
    text = " ".join(game_lines(load_profile("live", settings)).values())
    assert (said in text, unsaid in text) == (True, False)


def test_a_failed_job_says_what_failed(runs):
    text = cover_of((runs["job"] / "report.html").read_text(encoding="utf-8"))
    assert "does not keep to LIVE-" in text and "The card reader failed its test." in text
    assert "A winning blackjack underpaid (LIVE-21): once, in run 1." in text
    assert "odds on a winning blackjack: 6:5" in text
    assert "The return to player: it was not worked out for this game." in page_of(runs["job"]).text


def test_a_cause_that_two_runs_found_is_said_once(job):
    coverage = {clause: counts[:1] * 2 for clause, counts in job.result.job.coverage.items()}
    twice = with_job(job, runs=job.result.job.runs[:1] * 2, coverage=coverage, shoes=[])
    text = cover_of(report_html(twice))
    assert text.count("blackjack underpaid") == 1
    assert "(LIVE-21): 2 times, in runs 1 and 2." in text


def test_a_job_keeps_each_runs_own_gaps_and_its_dealers(runs):
    text = page_of(runs["job"]).text
    assert all(line in text for line in open_run(runs["fail"]).result.not_checked)
    assert "Run 1: Audit of recorded play Dealers" in text


def test_attestations_and_a_withdrawn_failure_are_on_page_one(stated):
    cover, _ = stated
    assert "On the word of A. Jones, and not by test: LIVE-01." in cover
    assert "LIVE-02: The studio has no second seats. (B. Smith)" in cover
    assert "LIVE-03: attested to fail by A. Jones. The timer runs on." in cover
    assert "failed in a test, which outranks that: LIVE-21." in cover
    assert "A run that had failed was withdrawn: The shoe was stacked wrongly" in cover
    assert "1 attested to fail, 1 attested, 1 out of scope" in cover


def test_the_matrix_never_shows_an_attestation_as_a_test(stated):
    _, text = stated
    for cell in ("– – Attested by A. Jones", "– – Out of scope by B. Smith", "Failed outranks the word of"):
        assert cell in text
    assert f"attachments/seats.png {'ab' * 32} A. Jones 2026-03-04" in text
    assert "4-watch f00d the shoe was stacked wrongly FAIL" in text


def test_every_clause_out_of_scope_is_named_though_its_reason_has_no_room(job):
    clauses = job.profile.clause_ids
    attested = [attestation(clause, "out-of-scope", f"Not {clause} here. " * 9) for clause in clauses]
    text = cover_of(report_html(with_job(job, attested=attested)))
    listed = text.partition(f"Out of scope ({len(clauses)})")[2].partition("What was not checked")[0]
    assert all(clause in listed for clause in clauses)
    assert "For the reasons in section" in listed


@pytest.mark.exhaustive
def test_what_people_state_stays_text(job):
    tags = [tag for tag, _ in Page(report_html(crowded_job(job, HOSTILE))).tags]
    assert (tags.count("style"), tags.count("script"), tags.count("img")) == (1, 0, 0)


def test_software_that_was_declared_real_is_called_so(runs):
    run = open_run(runs["pass"])
    table = run.result.evidence[0].model_copy(
        update={"role": "table", "name": "acme 4", "transport": "exec:acme --port 9", "declared": "hardware"}
    )
    text = cover_of(report_html(replace(run, result=run.result.model_copy(update={"evidence": [table]}))))
    assert "Table software acme 4 declared real" in text
    assert "shoe to be real" not in text


@pytest.mark.exhaustive
def test_returns_are_no_certificate_alone_and_no_column_in_a_job(runs, tmp_path):
    returns = made(tmp_path / "rtp", "rtp", "--profile", "live")
    text = page_of(returns).text
    assert "Not a certificate" in text and "Clause matrix" not in text
    # Insurance pays 2:1 on the 128 tens among 415 cards.
    assert f"insurance {300 * 128 / 415:.4f}%." in text and "Worked out from the rules" in text
    text = page_of(made(tmp_path / "job", "report", runs["fail"], returns)).text
    assert "2. Return to player Worked out from the rules, with no table no verdict" in text
    assert "Requirement Run 1 audit Result" in text
    assert "not worked out" not in text


@pytest.mark.exhaustive
def test_statistics_on_a_few_rounds_give_no_figures_and_say_so_once(tmp_path):
    log = write_log(tmp_path / "log.jsonl", [round_of("9H TD", seat(hand("TS QH", "stand", "20")))])
    stats = made(tmp_path / "stats", "stats", log, "--profile", "live")
    for folder in (stats, made(tmp_path / "job", "report", stats)):
        text = cover_of((folder / "report.html").read_text(encoding="utf-8")).lower()
        assert (text.count("too little"), "±" in text, "confidence" in text) == (1, False, False)


def test_a_pass_says_where_it_rests_on_a_persons_word(job):
    run = with_job(job, attested=[attestation("LIVE-01", "holds"), attestation("LIVE-02", "out-of-scope")])
    run.result.verdict = "PASS"
    assert "a person’s word for 1 clause. Part of the game is out of scope." in cover_of(report_html(run))
