"""Damage costs the round that it is in, and never leaves a changed or partial round."""

import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoecert_drivers.logs.drafting.guesses import Draft, as_toml
from shoecert_drivers.logs.drafting.sample import sample_of
from shoecert_drivers.toml_file import read_toml
from shoecert_engine.errors import InputError
from tests.drivers.logs.support import EXAMPLES, as_text, own_rows, played, read, saved
from tests.drivers.logs.test_formats import edited, workbook
from tests.support import sampled

ROUND = 2
DAMAGE = {
    "cut after its id": (lambda line: line[: len(line) // 2], 1),
    "a bad amount": (
        lambda line: line.replace(",10,", ",ten,").replace(",25,", ",x,").replace("stand", "?"),
        1,
    ),
    "a cell too many": (lambda line: line + ",", 1),
    "an open quote": (lambda line: line[:12] + line[12:].replace(",", ',"', 1), 1),
    "written twice": (lambda line: f"{line}\n{line}", 1),
    "noise": (lambda line: "\x01\x02 noise", 3),
    "no id": (lambda line: ",".join("" if n == ROUND else c for n, c in enumerate(line.split(","))), 3),
}


@pytest.mark.parametrize("without", sampled([("rows", "hand"), ()]))
@pytest.mark.parametrize("way", DAMAGE)
@pytest.mark.parametrize("length", sampled([3, 5]))
def test_a_damaged_row_anywhere(tmp_path, way, without, length):
    records, (spoil, most) = played(length), DAMAGE[way]
    lines = as_text(own_rows(records, without)).splitlines()
    for place in range(1, len(lines)):
        if (spoilt := spoil(lines[place])) == lines[place]:
            continue
        rounds, bad = read(saved(tmp_path, "\n".join([*lines[:place], spoilt, *lines[place + 1 :]])))
        lost = [record["round"] for record in records if record not in rounds]
        assert bad and all(record in records for record in rounds)
        assert lines[place].split(",")[ROUND] in lost and len(lost) <= (most if without else 1)


@pytest.mark.parametrize("column", sampled([ROUND, 0, 1]))
def test_a_mistyped_id_leaves_no_partial_round(tmp_path, column):
    records = [record | {"table": "t1"} for record in played(5)]
    rows = own_rows(records, ("rows",))
    shared = [
        n for n in range(2, len(rows) - 1) if rows[n][ROUND] in (rows[n - 1][ROUND], rows[n + 1][ROUND])
    ]
    assert shared
    for place in shared:
        changed = [list(row) for row in rows]
        changed[place][column] = "77"
        rounds, bad = read(saved(tmp_path, as_text(changed)))
        assert bad and all(record in records for record in rounds)


def test_two_stray_quotes_do_not_swallow_the_rows_between(tmp_path):
    rows = own_rows(played(5))
    lines = as_text(rows).splitlines()
    lines[1], lines[-1] = '"' + lines[1], '"' + lines[-1]
    rounds, _ = read(saved(tmp_path, "\n".join(lines)))
    assert rounds == played(5)[1:-1]


@pytest.mark.exhaustive
def test_a_file_cut_anywhere_gives_whole_rounds_only(tmp_path):
    text = as_text(own_rows(played(3)))
    ends = [place + 1 for place, mark in enumerate(text) if mark == "\n"][1:]
    for end in [end - back for end in ends for back in (0, 1, 2, 11, 60)]:
        assert all(record in played(3) for record in read(saved(tmp_path, text[:end]))[0])
    packed = gzip.compress(as_text(own_rows(played(), ("rows",))).encode())
    for end in range(len(packed) // 2, len(packed), 41):
        rounds, bad = read(saved(tmp_path, packed[:end]))
        assert bad and all(record in played() for record in rounds)


@pytest.mark.parametrize(
    ("old", "new"),
    [('"dealer"', 'dealer"'), ("}]}]}", "}]}]"), ("]", ""), ('"dealer"', '"round": 1, "dealer"')],
)
def test_a_broken_record_in_an_array_costs_that_round(tmp_path, old, new):
    texts = [json.dumps(record) for record in played(5)]
    texts[2] = texts[2].replace(old, new, 1)
    rounds, (bad,) = read(saved(tmp_path, "[\n" + ",\n".join(texts) + "\n]", "a.json"))
    assert rounds == played(5)[:2] + played(5)[3:] and bad.source == "a.json:4"


def test_an_array_cut_between_records_is_not_whole(tmp_path):
    rounds, (bad,) = read(saved(tmp_path, json.dumps(played(3))[:-1]))
    assert rounds == played(3) and "cut off" in bad.problem


SCRAPS = [
    b"",
    *(bytes([c]) for c in b'",;\n[]{}:|-.0\0\xff'),
    b"null",
    b"1e999999999",
    b"[[",
    b"true",
    b"{seat}",
]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(SCRAPS)), min_size=1, max_size=4
)


def mutated(data, edits):
    for where, cut, scrap in edits:
        at = int(where * 7919 * len(data)) % (len(data) or 1)
        data = data[:at] + scrap + data[at + cut :]
    return data


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def survives(log, mapping=None):
    """Only a plain refusal may escape, and whatever is read or drafted can be written."""
    with suppress(InputError):
        rounds, bad = read(log, mapping)
        assert json.dumps(rounds) and all(record.source and record.problem for record in bad)
    try:
        draft = as_toml(Draft(sample_of(log, None)), log.name)
    except InputError:
        return
    assert read_toml(saved(log.parent, draft, "draft.toml"), "draft")["row"]


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["hand-rows.csv", "nested.json"])
@settings(max_examples=40)
@given(edits=EDITS, in_mapping=st.booleans())
def test_fuzzed_vendor_logs_and_mappings(folder, name, edits, in_mapping):
    files = [(EXAMPLES / name).read_bytes(), (EXAMPLES / name).with_suffix(".toml").read_bytes()]
    files[in_mapping] = mutated(files[in_mapping], edits)
    survives(saved(folder, files[0]), saved(folder, files[1], "mapping.toml"))


@pytest.mark.parametrize("way", sampled(["jsonl", "csv", "array", "gzip"]))
@settings(max_examples=25)
@given(edits=EDITS)
def test_fuzzed_own_logs(folder, way, edits):
    table = as_text(own_rows(played(2))).encode()
    data = {"csv": table, "gzip": gzip.compress(table, mtime=0), "array": json.dumps(played(2)).encode()}
    survives(saved(folder, mutated(data.get(way) or "\n".join(map(json.dumps, played(2))).encode(), edits)))


@pytest.mark.exhaustive
@settings(max_examples=20)
@given(edits=EDITS, old=st.sampled_from([b"", b"<v>", b't="', b'r="2"', b"<sheetData>", b"<sheet "]))
def test_fuzzed_workbooks(folder, edits, old):
    data = workbook([[int(c) if c.isdigit() else c for c in row] for row in own_rows(played(1))])
    survives(saved(folder, edited(data, old, old + edits[0][2]) if old else mutated(data, edits)))
