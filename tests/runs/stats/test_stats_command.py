"""`shoecert stats` as its users run it."""

import json

import pytest

from shoecert.runs.stats.judging import StatsOptions, judge_statistics
from shoecert_drivers.logs.records import as_json
from shoecert_drivers.shoes.events import CardRead, Gap, Unread
from tests.report.samples import page_of
from tests.runs.stats.dealing import Table, repeating, values_only
from tests.support import hand, round_of, seat, session, settled, write_log

LIVE = settled("live")


def log_of(path, table, **size):
    return write_log(path / "rounds.jsonl", map(as_json, table.rounds(1, **size)))


def capture_of(path, table, shoes):
    cards = [card for _, burned, own in table.play(1, shoes=shoes) for card in (*burned, *own)]
    (path / "cards.txt").write_text("".join(f"{card}\n" for card in cards), encoding="ascii", newline="\n")
    return ("--shoe", path / "cards.txt", "--protocol", "barcode"), len(cards)


def test_a_failed_run_verifies_and_fails_its_job(cli, tmp_path):
    log = log_of(tmp_path, Table(LIVE, shuffle=repeating, name="<b>t</b>"), shoes=8)
    ran = cli("stats", log, "--profile", "live", "--out", tmp_path / "stats")
    assert ran.code == 1
    assert "Repeated sequences (cards that continue" in ran.out
    assert cli("audit", log, "--profile", "live", "--out", tmp_path / "audit").code == 0
    job = cli("report", tmp_path / "audit", tmp_path / "stats", "--out", tmp_path / "job")
    assert job.code == 1
    assert "runs/2-stats (statistics): FAIL" in job.out
    assert cli("verify", tmp_path / "job").code == 0
    html = (tmp_path / "job/report.html").read_text(encoding="utf-8")
    assert "Run 2: Repeated sequences" in html.partition("</header>")[0]
    for folder in ("stats", "job"):
        page = page_of(tmp_path / folder)
        assert [tag for tag, _ in page.tags].count("svg") == 6
        assert "<b>t</b>" in page.text
        assert "99.41" in page.text


def test_a_run_that_ignores_shuffles_verifies(cli, tmp_path):
    log = log_of(tmp_path, Table(LIVE), shoes=2)
    ran = cli("stats", log, "--profile", "live", "--ignore-shuffles", "--json", "--out", tmp_path / "out")
    assert ran.json["statistics"]["shoes"] == 0
    assert cli("verify", tmp_path / "out").code == 0


def test_what_is_left_out_is_counted_once_and_said(cli, tmp_path):
    won = seat(hand("T K", "stand", "20"), side_bets=[{"name": "pairs", "stake": "5", "returned": "60"}])
    first = round_of("9 9", won, burned=3)
    void = round_of("4 4", seat(hand("2 3", "", "10")), number=2, void="misdeal")
    log = write_log(
        tmp_path / "log.jsonl", [first, first, first | {"resettled": "again"}, void, {"round": "3"}]
    )
    ran = cli("stats", log, "--profile", "live", "--json", "--out", tmp_path / "out")
    found, said = ran.json["statistics"], "\n".join(ran.json["not_checked"])
    assert (ran.code, found["rounds"], found["cards"], found["returns"]["net"]["amount"]) == (3, 1, 4, "10")
    for words in (
        "1 unreadable",
        "1 repeated",
        "1 resettlement",
        "1 void",
        "1 side bet",
        "3 burned",
        "no shoe id",
    ):
        assert words in said
    assert {t["test"] for t in found["tests"] if t["status"] == "not_run"} >= {"suit", "card", "overlap"}


@pytest.mark.parametrize("fault", ["dealer-stands-on-16", "push-loses"])
def test_a_table_that_breaks_a_rule_is_sent_to_the_audit(cli, tmp_path, fault):
    log = write_log(tmp_path / "log.jsonl", session(LIVE, 300, faults=[fault])[0])
    ran = cli("stats", log, "--profile", "live", "--json")
    assert ran.code == 3
    assert "run 'shoecert audit'" in ran.json["inconclusive"][0]
    assert (ran.json["statistics"]["returns"]["wrong_payments"]["percent"] < 0) == (fault == "push-loses")


def test_a_capture_is_tested_alone_and_never_pooled_with_its_log(cli, tmp_path):
    table = Table(LIVE, shuffle=repeating)
    shoe, cards = capture_of(tmp_path, table, 8)
    alone = cli(
        "stats", *shoe, "--profile", "live", "--declare", "emulator", "--json", "--out", tmp_path / "out"
    )
    assert (alone.code, alone.json["statistics"]["cards"], alone.json["statistics"]["returns"]) == (
        1,
        cards,
        None,
    )
    assert "Not a certificate" in page_of(tmp_path / "out").text
    assert cli("verify", tmp_path / "out").code == 0
    shoe, cards = capture_of(tmp_path, Table(LIVE), 4)
    both = cli("stats", log_of(tmp_path, Table(LIVE), shoes=4), *shoe, "--profile", "live", "--json")
    found = both.json["statistics"]
    assert (both.code, found["cards"], found["groups"][-1]["cards"]) == (3, cards - 4, cards)


def test_marked_burns_start_shoes_and_a_gap_loses_the_pack_until_the_next():
    events = [
        [*(CardRead(card, burn=True) for card in burned), *map(CardRead, own)]
        for _, burned, own in Table(LIVE).play(1, shoes=5)
    ]
    events[3] += [Gap("link down"), Unread("smudged")]
    result = judge_statistics(LIVE, None, events, StatsOptions(burn_starts_shoe=True))
    assert result.statistics.shoes == 5
    assert [line[:14] for line in result.inconclusive] == [
        "1 card that th",
        "Whatever left ",
        "Too little dat",
    ]
    assert any("whose shoe is not known" in line for line in result.not_checked)


@pytest.mark.parametrize(
    "records",
    [
        [],
        [round_of("T 7", seat(hand("T 9", "stand", "2e29", "1e29"), stake="1e29"), table="t", dealer_id="d")],
        [round_of("T", seat(hand("T 9 4", "stand", "0")))],
    ],
)
def test_odd_logs_are_inconclusive_and_still_get_a_report(cli, tmp_path, records):
    log = write_log(tmp_path / "log.jsonl", records)
    assert cli("stats", log, "--profile", "live", "--out", tmp_path / "out").code == 3
    assert "nan" not in page_of(tmp_path / "out").text.split()


def test_more_copies_than_the_pack_holds_are_said_and_still_tested(cli, tmp_path):
    aces = round_of("AS " * 7, seat(hand("AS " * 11, "hit " * 9, "20")), shoe="1")
    ran = cli("stats", write_log(tmp_path / "log.jsonl", [aces]), "--profile", "live", "--json")
    assert ran.code == 1
    assert "More copies of a card than 8 decks can hold" in ran.json["inconclusive"][0]


def test_stored_floats_are_short_enough_to_be_the_same_on_any_processor():
    result = judge_statistics(LIVE, Table(LIVE, spelling=values_only).rounds(1, shoes=3))
    floats = []
    json.loads(result.to_json(), parse_float=floats.append)
    assert max(len(text.partition("e")[0].replace(".", "").strip("-0")) for text in floats) <= 7


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((), "nothing to test"),
        (("LOG", "--confidence", "99"), "such as 0.99"),
        (("LOG", "--confidence", "nan"), "such as 0.99"),
        (("LOG", "--cards-per-shoe", "300"), "add --shoe"),
        (("LOG", "--table", "other"), "no table 'other'"),
        (("--shoe", "missing.bin"), "is not a file"),
        (("--shoe", "LOG", "--protocol", "barcode", "--cards-per-shoe", "417"), "give 1 to 416"),
        (("--shoe", "LOG", "--protocol", "barcode", "--table", "t"), "are for a log"),
    ],
)
def test_a_wrong_option_is_refused_with_what_to_do(cli, tmp_path, arguments, said):
    log = log_of(tmp_path, Table(LIVE, name="t"), rounds=2)
    ran = cli("stats", "--profile", "live", *(log if each == "LOG" else each for each in arguments))
    assert ran.code == 2
    assert said in ran.err
