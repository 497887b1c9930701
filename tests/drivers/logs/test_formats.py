import csv
import gzip
import io
import json
import zipfile
from importlib.metadata import EntryPoint, EntryPoints

import openpyxl
import pytest

from shoecert_drivers import plug_ins
from shoecert_drivers.logs.amounts import read_amount
from shoecert_drivers.logs.fields import read_card
from shoecert_drivers.logs.readers import check_log
from shoecert_engine.errors import InputError
from tests.drivers.logs.support import as_text, own_rows, played, read, saved
from tests.support import hand, round_of, seat

ONE = "round,dealer,seat,seat_stake,cards,actions,stake,returned"


def workbook(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def edited(data, old, new):
    result = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as to,
    ):
        for name in source.namelist():
            to.writestr(name, source.read(name).replace(old, new))
    return result.getvalue()


def one_row(returned, stake=10):
    return [ONE.split(","), [1, "9H TC", 1, stake, "TS KD", "stand", stake, returned]]


SAVINGS = {
    "jsonl": lambda records, _: "\n".join(map(json.dumps, records)),
    "array": lambda records, _: json.dumps(records),
    "indented": lambda records, _: json.dumps(records, indent=2),
    "indented objects": lambda records, _: "\n".join(json.dumps(r, indent=1) for r in records),
    "array of lines": lambda records, _: "[\n" + ",\n".join(map(json.dumps, records)) + "\n]",
    "document": lambda records, _: json.dumps({"about": {"by": [1]}, "rounds": records, "end": True}),
    "csv": lambda _, rows: as_text(rows),
    "tabs in UTF-16": lambda _, rows: as_text(rows, delimiter="\t").encode("utf-16"),
    "marked and quoted": lambda _, rows: as_text(rows, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "German": lambda _, rows: (
        "sep=;\r\n" + as_text(rows, delimiter=";").replace(".5", ",5").replace("\n", "\r\n")
    ),
    "titled": lambda _, rows: as_text(
        [["Night, late"], [], [c.upper() for c in rows[0]], [""] * 9, *rows[1:]]
    ),
    "joined": lambda _, rows: as_text([*rows[:4], rows[0], *rows[4:], ["Total", *[""] * (len(rows[0]) - 1)]]),
    "sorted by seat": lambda _, rows: as_text([rows[0], *sorted(rows[1:], key=lambda row: row[10])]),
    "xlsx": lambda _, rows: workbook([["Notes"]], [["A title"], *rows[:9]], [rows[0], *rows[9:]]),
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("way", SAVINGS)
def test_each_way_of_saving_gives_the_same_rounds(tmp_path, way, packed):
    content = SAVINGS[way](played(), own_rows(played()))
    content = content if isinstance(content, bytes) else content.encode()
    rounds, bad = read(saved(tmp_path, gzip.compress(content) if packed else content))
    if way == "sorted by seat":
        rounds.sort(key=lambda record: int(record["round"]))
    assert (rounds, bad) == (played(), [])


def test_windows_text_and_a_quoted_line_break(tmp_path):
    text = f'{ONE},player\n1,9h 10c,1,€10,10s kd,Stand,"10,00 €",20,"Zoë\nsecond, line"\n'
    expected = round_of(
        "9H TC", seat(hand("TS KD", "stand", "20"), player="Zoë\nsecond, line", currency="EUR")
    )
    assert read(saved(tmp_path, text.encode("cp1252"))) == ([expected], [])


@pytest.mark.parametrize("text", ["10h", "T♥", "t♥️", "H10", "♥T", "ten of hearts", "10-H"])
def test_a_card_as_people_write_it(tmp_path, text):
    record = round_of("9H TC", seat(hand("TS KD", "stand", "$20.00")))
    record["dealer"][1] = text
    (found,), _ = read(saved(tmp_path, json.dumps(record)))
    assert found == round_of("9H TH", seat(hand("TS KD", "stand", "20"), currency="$"))


@pytest.mark.parametrize("text", ["1", "11", "-5", "HH", "AHKD", "", "T T"])
def test_what_is_no_card_is_not_guessed(text):
    with pytest.raises(InputError):
        read_card(text)


@pytest.mark.parametrize(
    ("text", "amount"),
    [("1,234.50", "1234.5"), ("1.234,50", "1234.5"), ("1 234", "1234"), ("1.000.000", "1e6"), ("5-", "-5")],
)
def test_amounts_with_one_reading(text, amount):
    assert read_amount(text, signed=True) == read_amount(amount, signed=True)


@pytest.mark.parametrize(("written", "decimal"), [("1,000", "."), ("1.000", ",")])
def test_an_ambiguous_amount_is_named_and_a_mapping_settles_it(tmp_path, written, decimal):
    table = saved(tmp_path, as_text(one_row(written, 500), delimiter=";"), "a.csv")
    lines = saved(tmp_path, json.dumps(round_of("9H TC", seat(hand("TS KD", "stand", written + " €")))), "b")
    for log, source in ((table, "a.csv:2"), (lines, "b:1")):
        (), (bad,) = read(log)
        assert bad.source == source and written in bad.problem and "decimal =" in bad.problem
        (record,), () = read(log, f'decimal = "{decimal}"')
        assert record["seats"][0]["hands"][0]["returned"] == "1000"


@pytest.mark.parametrize(("number", "amount"), [(0.1 + 0.2, "0.3"), (1000.1 - 1000, "0.1"), (1.125, "1.125")])
def test_a_workbook_number_has_no_binary_dust(tmp_path, number, amount):
    (record,), () = read(saved(tmp_path, workbook(one_row(number))), 'decimal = ","')
    assert record["seats"][0]["hands"][0]["returned"] == amount


@pytest.mark.parametrize(("cached", "amount"), [(b"", None), (b"0", None), (b"20", "20")])
def test_a_formula_counts_only_by_its_saved_value(tmp_path, cached, amount):
    data = edited(edited(workbook(one_row("=D2*2")), b"<v />", b"<v></v>"), b"<v></v>", b"<v>%s</v>" % cached)
    rounds, bad = read(saved(tmp_path, data))
    assert [r["seats"][0]["hands"][0]["returned"] for r in rounds] == [amount] * (amount is not None)
    assert ["formula" in record.problem for record in bad] == [True] * (amount is None)


def test_a_sheet_that_understates_its_size_is_read_whole(tmp_path):
    data = edited(workbook(one_row(20)), b'ref="A1:H2"', b'ref="A1:A1"')
    assert len(read(saved(tmp_path, data))[0]) == 1


def test_play_on_a_sheet_with_no_header_is_not_passed_over(tmp_path):
    _, bad = read(saved(tmp_path, workbook(one_row(20), one_row(20)[1:])))
    assert "no header" in bad[-1].problem


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (lambda: gzip.compress(b"\n" * (33 << 20), 4), "times its size"),
        pytest.param(
            lambda: edited(workbook(one_row(20)), b"<sheetData>", b" " * (33 << 20) + b"<sheetData>"),
            "limit",
            marks=pytest.mark.exhaustive,
        ),
        (lambda: ONE + ",x" * 2000 + "\n", "2,000 columns"),
        (lambda: ONE + ",Stake\n", "two columns"),
        (lambda: "a,b,c\n1,2,3\n", "log inspect"),
        (lambda: b"PK\x03\x04 no more", "not a readable xlsx"),
        (lambda: b"\xd0\xcf\x11\xe0", "save it as xlsx"),
    ],
)
def test_a_file_that_cannot_be_a_log_is_refused(tmp_path, content, said):
    log = saved(tmp_path, content())
    for attempt in (check_log, read):
        with pytest.raises(InputError, match=said):
            attempt(log)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (lambda: "[" * 100_000, "nested too deeply"),
        (lambda: '[{"round": "' + "x" * (1 << 20) + '"}]', "longer than"),
        (lambda: f"{ONE}\n" + "x" * (1 << 21), "longer than"),
        (lambda: as_text(one_row("1e999999")), "limit for an amount"),
        (lambda: as_text(one_row(20)).replace("TS KD", "2 " * 101), "limit is 100"),
        pytest.param(lambda: f"{ONE}\n" + "1,,,,,,,\n" * 20_001, "20,000 rows", marks=pytest.mark.exhaustive),
    ],
)
def test_a_record_past_a_limit_is_not_judged(tmp_path, content, said):
    (), (bad,) = read(saved(tmp_path, content()))
    assert said in bad.problem


def test_a_document_larger_than_the_window_is_streamed(tmp_path):
    records = [record | {"note": "x" * 300_000} for record in played()]
    text = json.dumps({"other": [{"x": "y" * 600_000}] * 3, "games": records})
    assert read(saved(tmp_path, text), 'records = "games"') == (played(), [])


def plug_in_reader(path):
    for number, word in enumerate(path.read_text("utf-8").split(), 1):
        yield f"{path.name}:{number}", played()[int(word)]


def test_a_plug_in_reads_its_own_format_and_answers_for_its_failures(tmp_path, monkeypatch):
    entry = EntryPoint("acme", f"{__name__}:plug_in_reader", "shoecert.log_readers")
    monkeypatch.setattr(plug_ins, "entry_points", lambda group: EntryPoints([entry]).select(group=group))
    assert read(saved(tmp_path, "0 1"), log_format="Acme") == (played()[:2], [])
    with pytest.raises(InputError, match="log format acme failed"):
        read(saved(tmp_path, "0 x"), log_format="acme")
    with pytest.raises(InputError, match="did you mean 'acme'"):
        read(saved(tmp_path, "0"), log_format="acne")


@pytest.mark.parametrize("encodings", [("utf-8", "cp1252"), ("cp1252", "utf-8"), ("utf-8-sig", "cp1252")])
def test_exports_joined_in_two_encodings_are_named_and_not_garbled(tmp_path, encodings):
    rows = [f"{number},TH 9C,1,10,TS KD,stand,10,20,Köln\n" for number in range(20)]
    first, second = (f"{ONE},table\n" + "".join(part) for part in (rows[:10], rows[10:]))
    rounds, bad = read(saved(tmp_path, first.encode(encodings[0]) + second.encode(encodings[1])))
    assert {record["table"] for record in rounds} == {"Köln"}
    assert len(bad) >= 10 and all("mixes UTF-8" in record.problem for record in bad[-10:])


def test_rows_under_a_header_in_another_encoding_are_not_read_by_the_first(tmp_path):
    first = f"{ONE},table\n1,TH 9C,1,10,TS KD,stand,10,20,Köln\n".encode("cp1252")
    second = ONE.replace("stake,returned", "returned,stake") + ",table\n"
    second += "".join(f"{number},TH 9C,1,10,TS KD,stand,20,10,Bonn\n" for number in range(2, 6))
    rounds, bad = read(saved(tmp_path, first + second.encode("utf-8-sig")))
    assert bad and all(record["seats"][0]["hands"][0]["stake"] == "10" for record in rounds)
