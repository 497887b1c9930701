"""shoecert report, on the records of shoe check."""

import re

import pytest

from tests.review.sealed.making import failing_audit, made
from tests.runs.fleet.records import MISREAD, SORTED, check, of_release_0_1, record


@pytest.fixture
def report(cli, tmp_path):
    return lambda *arguments: cli("report", *arguments, "--out", tmp_path / "job")


def page_one(tmp_path):
    page = (tmp_path / "job/report.html").read_text(encoding="utf-8")
    return re.search('<header class="sheet cover.*?</header>', page, re.S)[0]


def shoes(ran):
    return [(each["serial"], each["firmware"], each["outcome"]) for each in ran.json["job"]["shoes"]]


def test_a_records_folder_needs_no_profile_and_each_shoe_is_named(
    records, report, cli, tmp_path, soon_after_release_0_1
):
    ran = report(of_release_0_1(records), "--json")
    assert (ran.code, shoes(ran)) == (1, [("OLD-1", "1.1", "NO-GO"), ("OLD-2", "1.0", "GO")])
    bounds = [each["error_rate_bound"] for each in ran.json["job"]["shoes"]]
    assert bounds == [None, pytest.approx(1 - 0.05 ** (1 / 52))]
    for words in ("Shoe OLD-1, firmware 1.1", "NO-GO", "under 5.6%", "no certificate of a table or a game"):
        assert words in page_one(tmp_path)
    assert cli("verify", tmp_path / "job").code == 0


@pytest.mark.exhaustive
def test_a_no_go_does_not_hide_among_many_shoes(records, report, cli, tmp_path):
    for number in range(1, 46):
        check(cli, records, f"<b>{number}", "1.0", MISREAD if number == 44 else SORTED)
    check(cli, records, "<b>44", "1.0")
    check(cli, records, "<b>45", "1.0", SORTED[:30])
    ran = report(records)
    assert (ran.code, re.findall(r"- (\S+): Shoe <b>(\d+)", ran.out)[:3]) == (
        1,
        [("NO-GO", "45"), ("GO", "44"), ("GO", "1")],
    )
    assert all(
        words in page_one(tmp_path) for words in ("Shoe &lt;b&gt;45", "1 earlier NO-GO", "1 NO-GO, 44 GO")
    )
    assert cli("verify", tmp_path / "job").code == 0
    assert "shoe-test-_B_44" in cli("export", tmp_path / "job").out


@pytest.mark.exhaustive
def test_one_shoes_folder_passes_and_an_emulator_adds_nothing_to_it(records, report, cli):
    check(cli, records, "B", "1.0", MISREAD)
    for cards, declared in ((SORTED, "hardware"), (SORTED, "hardware"), (MISREAD, "emulator")):
        check(cli, records, "A", "1.0", cards, "--declare", declared)
    ran = report(records / "shoe-A", "--json")
    found = [(each["emulator"], each["cards"]) for each in ran.json["job"]["shoes"]]
    assert (ran.code, found) == (0, [(False, 104)])
    assert "emulator-left-out" in [reason["code"] for reason in ran.json["reasons"]]


@pytest.mark.exhaustive
def test_a_withdrawn_check_stands_in_the_way_until_the_shoe_is_checked_again(
    records, cli, tmp_path, monkeypatch
):
    monkeypatch.setattr("shoecert.cli.prompts.can_ask", lambda: True)
    monkeypatch.setattr("shoecert.cli.prompts.ask", lambda _: "y")
    check(cli, records, "A", "1.0", [SORTED[1], SORTED[0], *SORTED[2:]])
    ran = cli("report", records, "--json", "--out", tmp_path / "before")
    assert (ran.code, shoes(ran)) == (3, [("A", "1.0", "withdrawn")])
    check(cli, records, "A")
    ran = cli("report", records, "--json", "--out", tmp_path / "after")
    assert (ran.code, shoes(ran), ran.json["job"]["shoes"][0]["errors"]) == (0, [("A", "1.0", "GO")], 0)
    assert cli("verify", tmp_path / "after").code == 0


@pytest.mark.exhaustive
def test_a_shoe_that_only_alarms_is_a_no_go_with_no_bound(records, report, cli, tmp_path):
    (dump := tmp_path / "dump").write_text(
        "".join(f"[Game]<Card:{card}><W0x01>[Game]<Alarm:E1 Jam>" for card in SORTED)
    )
    cli(
        "shoe",
        "check",
        dump,
        "--protocol",
        "beetek",
        "--serial",
        "A",
        "--firmware",
        "1",
        "--records",
        records,
    )
    assert shoes(report(records, "--json")) == [("A", "1", "NO-GO")]
    pages = [page.read_text(encoding="utf-8") for page in (tmp_path / "job").rglob("report.html")]
    assert ["5.6%" in page for page in pages] == [False, False]
    (firmware,) = cli("shoe", "list", "--json", "--records", records).json["firmware"]
    assert (firmware["faulty_checks"], firmware["errors"]) == (1, 0)


@pytest.mark.exhaustive
def test_emulators_alone_certify_nothing(records, report, cli, tmp_path):
    check(cli, records, "A", "1.0", SORTED, "--declare", "emulator")
    firmware = made(tmp_path / "firmware", "spec", "run", "--shoe", "emulator", "--protocol", "beetek")
    ran = report(records, firmware, "--json")
    assert (ran.code, len(shoes(ran)), "Not a certificate" in page_one(tmp_path)) == (3, 2, True)
    assert cli("verify", tmp_path / "job").code == 0


@pytest.mark.exhaustive
def test_what_is_left_out_of_a_records_folder_rules_out_a_pass(records, report, cli, tmp_path):
    for serial in "ABC":
        check(cli, records, serial)
    next(records.glob("shoe-B/*/inputs/*")).write_text("AS")
    (next(records.glob("shoe-C/*")) / "UNFINISHED.txt").touch()
    record(records, "D", 9)
    ran = report(records, "--days", 7, "--json")
    assert (ran.code, shoes(ran)) == (3, [("A", "1.0", "GO")])
    said = " ".join(ran.json["inconclusive"])
    assert all(words in said for words in ("shoe-B/", "shoe-C/", "7 days: D."))
    assert cli("verify", tmp_path / "job").code == 0


@pytest.mark.exhaustive
def test_a_games_report_names_its_shoes(records, report, cli, tmp_path):
    check(cli, records, "SN-7", "2.1")
    ran = report(failing_audit(tmp_path), records, "--json")
    assert (ran.json["profile"], shoes(ran)) == ("live", [("SN-7", "2.1", "GO")])
    assert "Shoe SN-7, firmware 2.1" in page_one(tmp_path)
    assert cli("verify", tmp_path / "job").code == 0


def test_nothing_to_report_on_and_too_much(records, report, monkeypatch):
    for day in (9, 10):
        record(records, "A", day)
    ran = report(records, "--days", 7)
    assert (ran.code, "no check to report on" in ran.err) == (2, True)
    monkeypatch.setattr("shoecert.review.job.gathering.MOST_RUNS", 0)
    monkeypatch.setattr("shoecert.review.job.gathering.MOST_SHOE_RUNS", 1)
    ran = report(records)
    assert (ran.code, "--days" in ran.err) == (2, True)
