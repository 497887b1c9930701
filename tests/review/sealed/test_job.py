"""shoecert report: one verdict from a job's runs."""

import json
from decimal import Decimal

import pytest

from shoecert.core.reasons import blocking
from shoecert.core.result import ScenarioResult
from shoecert.judge.shoe.aligner import LINK_DOWN
from shoecert.judge.tally import ROUNDS_UNCHECKED
from shoecert.runs.job.covering import is_covered
from shoecert.runs.missed import NO_BETTING
from shoecert.runs.stored import read_run
from shoecert_drivers.logs.records import as_json
from shoecert_engine.cards import DECK
from tests.review.sealed.making import HARDWARE, forge, made, recorded, rehash
from tests.runs.stats.dealing import Table
from tests.support import hand, round_of, sampled, seat, settled, write_log

BETTING = ["LIVE-01", "LIVE-02", "LIVE-03", "LIVE-04"]


@pytest.fixture
def report(cli, lab, tmp_path):
    """With the test of the reader as the last run."""
    return lambda *arguments: cli("report", *arguments, lab / "reader", "--json", "--out", tmp_path / "job")


@pytest.mark.exhaustive
def test_a_job_passes_once_every_clause_is_met_on_the_table(report, lab, cli, tmp_path):
    result = report(lab / "whole", lab / "asked").json
    assert (result["verdict"], result["job"]["uncovered"]) == ("PASS", [])
    watched, asked, _ = result["job"]["coverage"]["LIVE-01"]
    assert (watched["passed"], asked["passed"] > 0) == (0, True)
    assert cli("verify", tmp_path / "job").code == 0


@pytest.mark.exhaustive
def test_the_engine_and_an_emulator_cover_no_clause(report, lab, tmp_path):
    game = "--profile", lab / "game.toml"
    engine = made(tmp_path / "engine", "spec", "run", *game, "--tags", "LIVE-01", "--explore", "3")
    emulated = made(
        tmp_path / "emulated", "audit", *recorded(tmp_path, 9, False), *game, "--declare", "emulator"
    )
    result = report(engine, emulated).json
    assert [run["verdict"] for run in result["job"]["runs"]] == ["PASS"] * 3
    assert (result["verdict"], len(result["job"]["uncovered"])) == ("INCONCLUSIVE", 28)


def test_clauses_without_evidence_are_named(report, lab):
    result = report(lab / "whole").json
    assert (result["verdict"], result["job"]["uncovered"]) == ("INCONCLUSIVE", BETTING)


def test_a_live_game_needs_a_dealer_and_a_reader_on_hardware(cli, lab, tmp_path):
    game, order = ("--profile", lab / "game.toml"), ("--protocol", "barcode", "--order")
    (tmp_path / "few").write_text("\n".join(DECK[:51]) + "\n")
    (tmp_path / "one.jsonl").write_text(json.dumps(round_of("T 9", seat(hand("T T", "stand", "20")))))
    (tmp_path / "one.txt").write_text("TS\nTH\nTD\n9C\n")
    one_round = tmp_path / "one.jsonl", "--shoe", tmp_path / "one.txt", "--protocol", "barcode", *HARDWARE
    weak = {
        "no-reader": [
            ("shoe", "test", lab / "deck.txt", *order, lab / "deck.txt"),
            ("shoe", "test", lab / "deck.txt", *order, lab / "deck.txt", "--declare", "emulator"),
            ("shoe", "test", tmp_path / "few", *order, tmp_path / "few", *HARDWARE),
            ("shoe", "test", lab / "deck.txt", "--protocol", "barcode", "--decks", "1", *HARDWARE),
        ],
        "no-dealer": [("audit", lab / "whole.jsonl", *game), ("audit", *one_round, *game)],
    }
    for code, others in (("no-reader", ["whole"]), ("no-dealer", ["reader"])):
        runs = [made(tmp_path / f"{code}{n}", *command) for n, command in enumerate(weak[code])]
        result = cli("report", *runs, lab / "asked", lab / others[0], "--json", "--out", tmp_path / code).json
        assert {run["verdict"] for run in result["job"]["runs"]} == {"PASS"}
        assert [each["code"] for each in result["reasons"] if each["level"] == "blocking"] == [code]


def test_two_part_shoes_cover_each_other(report, lab):
    assert report(lab / "first", lab / "rest", lab / "asked").json["verdict"] == "PASS"


def test_an_inconclusive_run_holds_up_the_job(report, lab, tmp_path):
    (tmp_path / "cut.jsonl").write_text('{"round": "1", "dea')
    cut = made(tmp_path / "cut", "audit", tmp_path / "cut.jsonl", "--profile", lab / "game.toml")
    result = report(lab / "whole", lab / "asked", cut).json
    assert result["verdict"] == "INCONCLUSIVE" and "3-audit" in result["inconclusive"][0]


def test_one_failing_run_fails_it(report, lab, audited):
    result = report(lab / "whole", lab / "asked", audited).json
    assert (result["verdict"], [finding["observed"] for finding in result["findings"]]) == ("FAIL", ["777"])


def _short_of_aces(lab, tmp_path):
    table = Table(settled(), 7, shuffle=lambda rng, decks, _: rng.sample(NO_ACES * decks, 48 * decks))
    return "stats", write_log(tmp_path / "log.jsonl", [*map(as_json, table.rounds(1, shoes=3))])


def _reader(read):
    def command(lab, tmp_path):
        for name, cards in (("order", DECK), ("read", read)):
            (tmp_path / name).write_text("".join(f"{card}\n" for card in cards))
        return "shoe", "test", tmp_path / "read", "--protocol", "barcode", "--order", tmp_path / "order"

    return command


NO_ACES = [card for card in DECK if card[0] != "A"]
OTHER_RUNS = {
    "statistics that reject": (_short_of_aces, "FAIL"),
    "too few statistics": (lambda lab, _: ("stats", lab / "whole.jsonl"), "INCONCLUSIVE"),
    "a reader that misreads": (_reader(["9C", *DECK[1:]]), "FAIL"),
    "a reader that says nothing": (_reader([]), "INCONCLUSIVE"),
    "a fault on an emulator": (
        lambda _, tmp_path: ("audit", *recorded(tmp_path), "--declare", "emulator"),
        "FAIL",
    ),
    "emulated firmware with a fault": (
        lambda *_: ("spec", "run", "--shoe", "emulator", "--protocol", "barcode", "--fault", "drop"),
        "FAIL",
    ),
    "a checklist left unanswered": (lambda *_: ("checklist", "--tags", "LIVE-01"), "INCONCLUSIVE"),
}


@pytest.mark.parametrize("name", sampled(OTHER_RUNS))
def test_any_kind_of_run_takes_a_pass_from_its_job(report, lab, tmp_path, name):
    command, verdict = OTHER_RUNS[name]
    arguments = command(lab, tmp_path)
    game = ("--profile", lab / "game.toml") * (arguments[0] != "shoe")
    result = report(lab / "whole", lab / "asked", made(tmp_path / "run", *arguments, *game)).json
    assert (result["verdict"], result["job"]["runs"][2]["verdict"]) == (verdict, verdict)
    assert bool(result["findings"]) == (verdict == "FAIL")


def test_a_job_cannot_hide_a_run_inside_another_job(report, cli, lab, audited, tmp_path):
    cli("report", audited, "--out", tmp_path / "inner")
    ran = report(lab / "whole", lab / "asked", tmp_path / "inner")
    assert ran.code == 2 and "name the runs" in ran.err


@pytest.mark.parametrize(("clauses", "covered"), [(("LIVE-01",), True), (("LIVE-12",), False), ((), False)])
def test_a_checklist_covers_only_the_betting_whose_clauses_it_tried(lab, clauses, covered):
    suite, asked = read_run(lab / "whole"), read_run(lab / "asked")
    asked.result.clauses = {"LIVE-01": asked.result.clauses["LIVE-01"]}
    missed = {"status": "not_run", "reason": NO_BETTING.code, "clauses": clauses}
    suite.result.scenario_results = [ScenarioResult(name="A bet", source="own.feature:3", **missed)]
    suite.result.verdict = "INCONCLUSIVE"
    assert is_covered(suite, [suite, asked], settled()) == covered


def test_open_settings_are_unsettled_until_a_profile_settles_them(cli, lab, tmp_path):
    run = made(tmp_path / "run", "audit", lab / "whole.jsonl", "--profile", "live")
    assert "peek" in cli("report", run, "--json", "--out", tmp_path / "a").json["job"]["unsettled"]
    settling = "report", run, "--json", "--profile", lab / "game.toml"
    assert cli(*settling, "--out", tmp_path / "b").json["job"]["unsettled"] == []
    other = cli(*settling, "--set", "peek=never", "--out", tmp_path / "c").json
    assert any('judged with peek = "ace"' in line for line in other["inconclusive"])


@pytest.mark.exhaustive
def test_runs_on_different_software_do_not_add_up(report, lab, tmp_path):
    runs = []
    for digit in "ab":
        (tmp_path / "details.toml").write_text(f'client = "Studio"\n[software]\ngame = "{digit * 64}"')
        audit = (
            "audit",
            lab / "whole.jsonl",
            "--profile",
            lab / "game.toml",
            "--details",
            tmp_path / "details.toml",
        )
        runs.append(made(tmp_path / digit, *audit))
    result = report(lab / "whole", lab / "asked", *runs).json
    assert (result["verdict"], result["inconclusive"]) == (
        "INCONCLUSIVE",
        ["The details give different hashes for game."],
    )
    assert json.loads((tmp_path / "job/run.json").read_text())["details"]["client"] == "Studio"


def test_runs_that_cannot_go_together_leave_nothing_behind(report, lab, folder, tmp_path):
    online = made(tmp_path / "online", "audit", lab / "whole.jsonl", "--profile", "online")
    forge(folder, "result.json", lambda result: result.update(verdict="PASS"))
    for other, why in ((lab / "whole", "one run"), (online, "each game"), (folder, "does not verify")):
        ran = report(lab / "whole", other)
        assert ran.code == 2 and why in ran.err
        assert not (tmp_path / "job").exists()


def test_a_run_forged_inside_a_job_is_caught(report, audited, cli, tmp_path):
    report(audited)
    inner = tmp_path / "job/runs/1-audit"
    (inner / "junit.xml").write_text("<testsuites/>")
    rehash(inner)
    rehash(tmp_path / "job")
    ran = cli("verify", tmp_path / "job")
    assert ran.code == 1 and "In runs/1-audit: junit.xml" in ran.out


@pytest.mark.exhaustive
def test_the_job_cannot_name_another_item_than_was_tested(report, lab, tmp_path):
    for version in "12":
        (tmp_path / version).write_text(f"item_version = {version}")
    audit = "audit", lab / "whole.jsonl", "--profile", lab / "game.toml", "--details", tmp_path / "1"
    runs = lab / "whole", lab / "asked", made(tmp_path / "run", *audit)
    assert report(*runs, "--details", tmp_path / "2").json["verdict"] == "INCONCLUSIVE"


def test_a_log_that_was_not_held_to_the_bet_limits_does_not_pass_a_job_that_has_them(report, lab, tmp_path):
    loose = made(tmp_path / "run", "audit", lab / "whole.jsonl", "--profile", "live")
    result = report(lab / "whole", lab / "asked", loose).json
    assert result["verdict"] == "INCONCLUSIVE" and "bet limits" in result["inconclusive"][0]


def test_rounds_never_played_do_not_excuse_another_unchecked_round(report, lab, tmp_path):
    records = [json.loads(line) for line in (lab / "first.jsonl").read_text().splitlines()]
    other_deal = records[0] | {"resettled": "review", "dealer": [], "seats": [], "void": "review"}
    feed = "--log", write_log(tmp_path / "log.jsonl", [*records, other_deal]), "--idle", "0.2"
    first = made(tmp_path / "run", "watch", "--profile", lab / "game.toml", "--plan", lab / "plan", *feed)
    assert json.loads((first / "result.json").read_text())["rounds"]["unchecked"] == 1
    assert report(first, lab / "rest", lab / "asked").json["verdict"] == "INCONCLUSIVE"


def test_a_top_up_covers_a_round_that_strayed_from_the_script(report, lab, tmp_path):
    records = [json.loads(line) for line in (lab / "whole.jsonl").read_text().splitlines()]
    seat = records[0]["seats"][0]
    for wager in (seat, *seat["hands"], seat.get("insurance", {})):
        wager.update({key: str(2 * Decimal(wager[key])) for key in ("stake", "returned") if key in wager})
    feed = "--log", write_log(tmp_path / "log.jsonl", records), "--rounds", len(records)
    strayed = made(tmp_path / "run", "watch", "--profile", lab / "game.toml", "--plan", lab / "plan", *feed)
    job = report(strayed, lab / "first", lab / "asked").json
    assert (job["verdict"], job["job"]["runs"][0]["verdict"]) == ("PASS", "INCONCLUSIVE")


@pytest.mark.parametrize(
    "reason",
    [
        blocking("no-cards", "The capture holds no dealt card."),
        ROUNDS_UNCHECKED(which="Round 99", why=LINK_DOWN),
        blocking("not-given-yet", "3 scenarios not run: only the wording is that of a missed scenario."),
    ],
)
def test_only_missed_scenarios_can_be_covered(lab, reason):
    first, rest = read_run(lab / "first"), read_run(lab / "rest")
    assert is_covered(first, [first, rest], settled())
    first.result.add_reasons([reason])
    assert not is_covered(first, [first, rest], settled())
