"""Exports that were paged, joined or cut, and what a log holds that must not be dropped in silence."""

import json

import pytest

from shoecert_drivers.logs.jsonl import parse_raw
from shoecert_drivers.logs.readers import read_logs
from shoecert_drivers.logs.records import OPEN_END, BadRecord, as_json
from tests.drivers.logs.support import as_text, own_rows, played, read, saved
from tests.drivers.logs.test_formats import workbook
from tests.support import hand, round_of, sampled, seat, write_log

HEADER = "round,dealer,seat,seat_stake,cards,actions,stake,returned"


def read_pages(folder, *pages):
    paths = [saved(folder, as_text(rows), f"{n}.csv") for n, rows in enumerate(pages)]
    entries = list(map(parse_raw, read_logs(paths)))
    return [None if isinstance(entry, BadRecord) else as_json(entry) for entry in entries]


@pytest.fixture
def audit(cli):
    return lambda *more: cli("audit", *more, "--profile", "live", "--json").json


@pytest.mark.parametrize("size", [1, 2, 5])
@pytest.mark.parametrize("without", [(), ("rows", "hand")])
def test_pages_of_any_size_are_one_export(tmp_path, size, without):
    header, *rows = own_rows(played(), without)
    pages = [[header, *rows[start : start + size]] for start in range(0, len(rows), size)]
    assert read_pages(tmp_path, *pages) == played()


def test_a_file_given_twice_repeats_its_rounds_in_their_place(tmp_path):
    rows = own_rows(played(), ("rows",))
    assert read_pages(tmp_path, rows, rows) == played() * 2


def test_a_later_file_that_uses_the_ids_anew_is_not_joined(tmp_path):
    def day(number, second_dealer):
        seats = [seat(hand("TS KD", "stand", "20"), number=number)]
        return own_rows([round_of("9H TC", *seats), round_of(second_dealer, *seats, number=2)], ("rows",))

    rounds = read_pages(tmp_path, day(1, "8H TC"), day(2, "7H TC"))
    assert [[each["seat"] for each in record["seats"]] for record in rounds] == [[1], [1], [2], [2]]


def test_half_a_round_that_the_next_page_has_whole_is_not_judged(tmp_path):
    record = next(record for record in played() if len(record["seats"]) > 1)
    rows = own_rows([record], ("rows",))
    assert read_pages(tmp_path, rows[:2], rows) == [None]


@pytest.mark.parametrize("save", [as_text, workbook])
def test_a_second_header_is_adopted(tmp_path, save):
    first, second = own_rows(played()[:4], ("time", "rows")), own_rows(played()[4:])
    assert read(saved(tmp_path, save(first + [row[::-1] for row in second] + first[:1]))) == (played(), [])


def test_rows_under_a_header_that_lacks_a_column_are_not_read_by_the_old_one(tmp_path):
    second = own_rows(played()[4:8])
    second[0] = ["bet" if name == "stake" else name for name in second[0]]
    rounds, (bad,) = read(saved(tmp_path, as_text(own_rows(played()[:4]) + second + own_rows(played()[8:]))))
    assert rounds == played()[:4] + played()[8:] and "no column 'stake'" in bad.problem


@pytest.mark.parametrize("last", sampled(HEADER.split(",")[::-1], 3))
def test_a_sound_file_cut_in_its_last_cell_never_fails(tmp_path, audit, last):
    whole = ["12", "TH 2C 3D 4S", "2", "100", "2S 9D KD", "double", "200", "400"]
    above = ["12", "TH 2C 3D 4S", "1", "10", "TS KD", "stand", "10", "20"]
    order = sorted(range(8), key=lambda place: HEADER.split(",")[place] == last)
    text = as_text([[row[place] for place in order] for row in (HEADER.split(","), above, whole)])[:-1]
    assert audit(saved(tmp_path, text, "a.csv"))["verdict"] == "PASS"
    for lost in range(1, len(whole[order[-1]]) + 1, 2):
        assert audit(saved(tmp_path, text[:-lost], "a.csv"))["verdict"] != "FAIL", text[:-lost]


@pytest.mark.parametrize(
    ("rows", "kinds"),
    [
        ("1,TH 9C,1,10,TS KD,stand,10,2", ["record"]),
        ("1,TH 9C,1,25,AS KD,,25,62", ["record"]),
        ("1,TH 9C,1,10,TS KD,stand,10,2\n", ["payout"]),
        ('1,TH 9C,1,10,TS KD,stand,10,"2"', ["payout"]),
        ("1,TH 9C,1,10,TS KD,stand,10,10", ["payout"]),
        ("1,TH 9C,1,10,TS KD,stand,10,0", ["payout"]),
        ("1,TH 9C,1,10,TS KD,stand,10,2\n1,TH 9C,2,10,TS KD,stand,10,20", ["payout"]),
        ("1,TH 9C,1,10,TS KD,stand,10,2\n1,TH 9C,2,10,TS KD,stand,10,2", ["payout", "record"]),
        ("1,TH 9C,1,10,TS TD,split,10,2\n1,TH 9C,1,10,TH QD,stand,10,20", ["payout"]),
    ],
)
def test_only_what_a_cut_could_cause_is_doubted(tmp_path, audit, rows, kinds):
    result = audit(saved(tmp_path, f"{HEADER}\n{rows}", "a.csv"))
    assert [finding["kind"] for finding in result["findings"]] == kinds
    assert result["verdict"] == ("FAIL" if "payout" in kinds else "INCONCLUSIVE")
    assert ("may be cut off" in result["findings"][-1]["message"]) == ("record" in kinds)


def test_a_log_cannot_claim_to_be_cut(tmp_path, audit):
    record = round_of("9H TC", seat(hand("TS KD", "stand", "2")), **{OPEN_END: ["a", [["returned", 1]]]})
    assert audit(write_log(tmp_path / "a.jsonl", [record]))["verdict"] == "FAIL"


def test_keys_beside_the_rounds_are_named(tmp_path, audit):
    log = saved(tmp_path, json.dumps({"by": "x", "rounds": played(2), "disputed": played(1)}), "a.json")
    (unread,) = (reason for reason in audit(log)["reasons"] if reason["code"] == "unread-parts")
    assert "the key 'by' beside the rounds of a.json, the key 'disputed' beside" in unread["text"]
    nested = saved(tmp_path, json.dumps({"days": [{"games": played(1), "held": []}]}), "b.json")
    unread = []
    list(read_logs([nested], None, saved(tmp_path, 'records = "days.games"', "m.toml"), unread.append))
    assert set(unread) == {f"the key 'held' beside the rounds of {nested.name}"}


@pytest.mark.parametrize("way", ["jsonl", "respelt", "csv"])
@pytest.mark.parametrize(
    ("stake", "returned", "mixed"),
    [
        ("10 EUR", "20 JPY", True),
        ("€10", "$20", True),
        ("A$10", "20 USD", True),
        ("€10", "20 eur", False),
        ("$10", "20 CAD", False),
        ("£10", "20", False),
    ],
)
def test_a_seat_keeps_to_one_currency(tmp_path, way, stake, returned, mixed):
    other = seat(hand("TS KD", "stand", "20 CHF"), number=2)
    text = json.dumps(round_of("TH 9C", seat(hand("TS KD", "stand", returned, stake)), other))
    if way == "csv":
        text = f"{HEADER}\n1,TH 9C,1,10,TS KD,stand,{stake},{returned}\n1,TH 9C,2,10,TS KD,stand,10,20 CHF\n"
    rounds, bad = read(saved(tmp_path, text), 'decimal = "."' if way == "respelt" else None)
    assert (len(rounds), len(bad)) == ((0, 1) if mixed else (1, 0))
    assert all("different currencies" in record.problem for record in bad)
