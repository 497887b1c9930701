"""shoe list and shoe history."""

import csv
import json
import shutil
from datetime import UTC, datetime

import pytest
from jsonschema import Draft202012Validator

from shoecert.runs.fleet.listing import fleet_of
from shoecert.runs.fleet.records import read_records
from shoecert.tools.schemas.catalogue import schema_of
from tests.runs.fleet.records import of_release_0_1, record, seal


@pytest.fixture
def shoe(cli, records):
    return lambda *arguments: cli("shoe", *arguments, "--records", records)


def listed(records, days=7):
    now = datetime.now(UTC)
    return fleet_of(read_records(records, now), now, days)


def states(records, days=7):
    return [(each.serial, each.status) for each in listed(records, days).shoes]


def test_troubled_shoes_come_first_and_only_a_real_go_makes_one_fit(records, shoe):
    for serial in ("SN-10", "SN-9", "failed", "cut short", "slipped"):
        record(records, serial, 6)
    record(records, "failed", 1, errors=2)
    record(records, "failed", 0.5, verdict="INCONCLUSIVE", withdrawn="two cards swapped")
    record(records, "failed", 0, declared="emulator")
    record(records, "cut short", 1, verdict="INCONCLUSIVE", trials=30)
    record(records, "slipped", 1, errors=2, withdrawn="two cards swapped")
    record(records, "old", 8)
    record(records, "old", 0, declared="emulator")
    record(records, "bench", 0, declared="emulator")
    assert states(records) == [
        ("cut short", "NO-GO"),
        ("failed", "NO-GO"),
        ("slipped", "recheck"),
        ("old", "overdue"),
        ("bench", "emulator"),
        ("SN-9", "fit"),
        ("SN-10", "fit"),
    ]
    assert ("old", "fit") in states(records, days=9)
    shoes = {each.serial: each for each in listed(records).shoes}
    assert [shoes[name].error_rate_bound for name in ("failed", "cut short", "slipped")] == [None] * 3
    assert (shoes["slipped"].errors, shoes["slipped"].withdrawn, shoes["old"].cards) == (0, 1, 52)
    ran = shoe("list")
    assert (ran.code, max(map(len, ran.out.splitlines()[:8])) <= 80) == (0, True)
    assert shoe("list", "--strict").code == 1
    assert [shoe("history", name, "--strict").code for name in ("sn-9", "old")] == [0, 3]
    history = shoe("history", "failed").out
    assert all(word in history for word in ("withdrawn", "two cards swapped", "emulator"))


def test_the_bound_is_of_the_present_firmware_and_the_json_fits_its_schema(records, shoe):
    record(records, "A", 4, errors=3)
    for day in (3, 2):
        record(records, "a", day, firmware="2.0")
    fleet, history = shoe("list", "--json").json, shoe("history", "A", "--json").json
    (row,) = fleet["shoes"]
    assert (fleet["format"], row["firmware"], row["cards"], row["errors"]) == (1, "2.0", 104, 0)
    assert row["error_rate_bound"] == pytest.approx(1 - 0.05 ** (1 / 104))
    assert [(each["errors"], each["error_rate_bound"] is None) for each in history["firmware"]] == [
        (3, True),
        (0, False),
    ]
    Draft202012Validator(schema_of("shoe-list")).validate(fleet)
    Draft202012Validator(schema_of("shoe-history")).validate(history)


def test_a_shoe_that_is_getting_worse_has_no_bound_even_after_a_go(records):
    for day in range(20):
        record(records, "A", day, errors=int(1 <= day <= 5))
    (found,) = listed(records).shoes
    assert (found.status, found.last_outcome, found.error_rate_bound) == ("worse", "GO", None)


def newer(folder):
    (folder / "result.json").write_text('{"format": 2, "verdict": ["of another shape"]}')
    seal(folder)


def edited(folder):
    path = folder / "result.json"
    path.write_text(path.read_text().replace("FAIL", "PASS"))


def emptied(folder):
    for file in list(folder.iterdir()):
        file.unlink()


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda folder: (folder / "UNFINISHED.txt").touch(), "unfinished"),
        (lambda folder: (folder / "run.json").write_bytes(b"\xff{"), "damaged"),
        (lambda folder: (folder / "manifest.json").unlink(), "damaged"),
        (edited, "damaged"),
        (emptied, "damaged"),
        (newer, "newer-format"),
    ],
)
def test_a_shoe_whose_newest_record_cannot_be_used_is_not_fit(records, spoil, problem):
    for serial in ("A", "mended"):
        record(records, serial, 3)
    for serial in ("A", "mended", "never read"):
        spoil(record(records, serial, 2, errors=1))
    record(records, "mended", 1)
    fleet = listed(records)
    assert [each.problem for each in fleet.unusable] == [problem] * 3
    assert [(each.status, each.error_rate_bound is None, each.unusable_records) for each in fleet.shoes] == [
        ("unreadable", True, 1),
        ("unreadable", True, 1),
        ("fit", False, 1),
    ]


def test_a_go_dated_in_the_future_hides_no_no_go(records):
    record(records, "A", -30)
    record(records, "A", 1, errors=1)
    assert (states(records), listed(records).unusable[0].problem) == ([("A", "NO-GO")], "future-date")


def test_serials_that_share_a_folder_stay_apart(records):
    record(records, "A/1", 3)
    last = record(records, "A_1", 2, errors=1)
    assert states(records) == [("A_1", "NO-GO"), ("A/1", "fit")]
    edited(last)
    assert states(records) == [("A_1", "unreadable"), ("A/1", "fit")]
    record(records, "A_1", 4)
    emptied(last)
    assert states(records) == [("A/1", "unreadable"), ("A_1", "unreadable")]


def test_copies_count_once_and_strays_are_named(records, shoe):
    first = record(records, "A", 1)
    shutil.copytree(first, first.with_name("the same again"))
    (records / "notes.txt").touch()
    (records / ".DS_Store").touch()
    (first.parent / "photos").mkdir()
    fleet = listed(records)
    assert (fleet.shoes[0].status, fleet.shoes[0].cards) == ("fit", 52)
    assert (fleet.copies, fleet.strays) == (["shoe-A/the same again"], ["notes.txt", "shoe-A/photos"])
    assert "notes.txt" in shoe("list").out
    assert states(first.parent) == [("A", "fit")]


def test_names_stay_text_in_csv_and_on_the_screen(records, shoe):
    serial = '=HYPERLINK("x"),\x1b[2J[bold]' + "9" * 60
    record(records, serial, 1, firmware="@SUM(A1)" + "x" * 40)
    (records / "shoe-B/20260101-000000-01").mkdir(parents=True)
    for arguments in (["list"], ["history", serial]):
        row = list(csv.DictReader(shoe(*arguments, "--csv").out.splitlines()))[-1]
        assert (row["serial"][:3], row["firmware"][:3], row["errors"]) == ("'=H", "'@S", "0")
        out = shoe(*arguments).out
        assert ("\x1b" in out, "[bold]" + "9" * 60 in out) == (False, True)
    assert "shoe-B/20260101-000000-01" in shoe("list", "--csv").err


def test_no_records_and_no_such_shoe(records, shoe, cli, monkeypatch):
    empty = shoe("list", "--json")
    assert (empty.code, empty.json["shoes"], "No check" in empty.err) == (0, [], True)
    assert shoe("list", "--strict").code == 3
    missing = cli("shoe", "list", "--records", records / "typo")
    assert (missing.code, "does not exist" in missing.err) == (2, True)
    record(records, "SN-010", 1)
    monkeypatch.setenv("SHOECERT_RECORDS", str(records))
    unknown = cli("shoe", "history", "sn 10")
    assert (unknown.code, "did you mean 'SN-010'" in unknown.err) == (2, True)


def test_records_of_release_0_1_are_counted(records, shoe, soon_after_release_0_1):
    of_release_0_1(records)
    fleet = json.loads(shoe("list", "--json").out)
    assert [
        (each["serial"], each["status"], each["firmware"], each["errors"]) for each in fleet["shoes"]
    ] == [
        ("OLD-1", "NO-GO", "1.1", 1),
        ("OLD-2", "fit", "1.0", 0),
    ]
    assert [(each["firmware"], each["cards"]) for each in fleet["firmware"]] == [("1.0", 104), ("1.1", 52)]
