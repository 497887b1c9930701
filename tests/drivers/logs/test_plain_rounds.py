"""The short cut for plain rounds of flat CSV gives what reading row by row gives."""

import copy
import pickle
import random
from functools import cache
from itertools import product
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoecert_drivers.logs import readers
from shoecert_drivers.logs.flat_csv import COLUMNS
from shoecert_drivers.logs.jsonl import parse_raw
from shoecert_drivers.logs.mapping import applying
from shoecert_drivers.logs.mapping.model import Mapping
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.records import as_json
from shoecert_engine.errors import InputError
from tests.drivers.logs.support import as_text, own_rows, read, saved
from tests.support import hand, round_of, sampled, seat, session
from tests.wagers.support import with_bets

CELLS = ("", "", " ", "-", "0", "1", "2", "3", "7.0", "1.500", "2,5", "€5", "1e-7", "x", "#N/A", "yes", "no")
CELLS += ("EUR", "AS", "AS KD", "10h 7", "?? 5D", "stand", "split stand", "insure", "decline stand", "total")
CELLS += ("'=a", 'a "b", c', "a\nb", "é", "7H>8H", "double", "\x01", "2S " * 101, "x" * 1100)


@cache
def rounds():
    """With every kind of row, at two tables that take turns now and then."""
    chooser = random.Random(1)
    records = session(with_bets("21+3", "Bust It"), 150, seed=3, strategy="random")[0]
    for number, record in enumerate(records):
        record |= {
            "table": "ab"[number % 50 > 35 and number % 2],
            "time": str(60 * number),
            "dealer_id": "d1",
        }
        del record["seats"][chooser.choice([1, 1, 2, 7]) :]
        for each in record["seats"]:
            each |= chooser.choice([{}, {"player": "p"}, {"player": "Smith, J", "currency": "EUR"}])
            if chooser.random() < 0.1:
                each["behind"] = [{"player": "q", "stake": "2", "returned": "4", "follows": ["split"]}]
            if chooser.random() < 0.6:
                each.pop("side_bets", None)
    return records


@cache
def table_of_rounds():
    return own_rows(rounds())


def change_rows(header, rows, chooser):
    place, column = chooser.randrange(len(rows)), chooser.choice(header)
    row, other, cell = (
        rows[place],
        rows[place - chooser.choice([1, 1, 2, 9]) % len(rows)],
        chooser.choice(CELLS),
    )
    own_round = [each for each in rows if each["round"] == row["round"]]
    match chooser.randrange(11):
        case 0:
            row[column] = cell
        case 1:
            row[chooser.choice([name for name in header if row.get(name)] or header)] = cell
        case 2:
            for each in own_round:
                each[column] = cell
        case 3:
            key = chooser.choice(["table", "shoe", "round", "dealer", "seat", "time"])
            for each in chooser.choice([[row], own_round]):
                each[key] = chooser.choice([other[key], other[key], "", row[key] + "1"])
        case 4:
            rows.insert(place + chooser.choice([0, 1, 5, 400]), dict(row))
        case 5:
            rows.insert(chooser.randrange(len(rows)), rows.pop(place))
        case 6:
            del rows[place : place + (len(rows) > 1)]
        case 7:
            row |= {key: value for key, value in other.items() if value and not row[key]}
        case 8:
            rows += [each | {chooser.choice(["resettled", "void"]): "yes"} for each in own_round]
        case 9:
            for each in own_round:
                each["dealer"], each["round"] = other["dealer"], each["round"] + chooser.choice(["", "", "0"])
        case 10:
            row["round"] = ""


def change_lines(lines, chooser):
    place = chooser.randrange(len(lines))
    line = lines[place]
    cut = chooser.randrange(len(line) + 1)
    lines[place] = chooser.choice(
        [
            line[:cut],
            line[:cut] + "\n",
            line[cut:],
            line[:cut] + chooser.choice([",", '"', "\udcff", "\n"]) + line[cut:],
            line + "\n",
            line + lines[0],
            line + lines[0].replace("seat_stake", "bet"),
            line + "Total" + "," * line.count(",") + "\n",
        ]
    )


def changed_logs(folder, chooser):
    """Some of the rounds, changed in a few places and saved in one or more files, and a mapping."""
    header, *cells = table_of_rounds()
    start = chooser.randrange(len(cells) - 1)
    rows = [
        dict(zip(header, row, strict=True)) for row in cells[start : start + chooser.choice([12, 40, 300])]
    ]
    dropped = chooser.choice([0, 0, 0.1, 0.5, 1])
    header = [name for name in header if name in COLUMNS.required or chooser.random() >= dropped]
    header = [name for name in header if name != "rows" or chooser.random() < 0.6]
    header += chooser.choice([[], [], [], [], ["note"], ["format"], ["voided"], [""]])
    if chooser.random() < 0.5:
        chooser.shuffle(header)
    rows = [dict.fromkeys(header, "") | row for row in rows]
    for _ in range(chooser.choice([0, 1, 2, 6])):
        change_rows(header, rows, chooser)
    cut = chooser.randrange(len(rows))
    pages = chooser.choice([[rows], [rows], [rows], [rows[:cut], rows[cut:]], [rows, rows[cut:]]])
    paths = []
    for number, page in enumerate(pages):
        dialect = {"delimiter": chooser.choice(",,,;\t"), "quoting": chooser.choice([0, 0, 0, 1])}
        text = as_text([header, *([row[name] for name in header] for row in page)], **dialect)
        lines = text.splitlines(keepends=True)
        for _ in range(chooser.choice([0, 0, 1, 3])):
            change_lines(lines, chooser)
        text = chooser.choice(["", "\ufeff"]) + "".join(lines).replace("\n", chooser.choice(["\n", "\r\n"]))
        text = text[: len(text) - chooser.choice([0, 0, 0, 1, 3])]
        paths.append(saved(folder, text.encode("utf-8", "surrogateescape"), f"log:{number}.csv"))
    options = [{}, {}, {}, {"decimal": ","}, {"short_rows": True}, {"fill_down": True}, {"cents": True}]
    return paths, Mapping(**chooser.choice(options))


def outcome(paths, mapping):
    """As text, so that 5 and 5.0 differ."""
    unread = []
    try:
        entries = [repr(parse_raw(raw)) for raw in readers.read_logs(paths, "csv", mapping, unread.append)]
    except InputError as error:
        return str(error)
    return entries, sorted(unread)


def check_both_ways(*logs):
    with patch.object(readers, "has_short_cut", return_value=False):
        row_by_row = outcome(*logs)
    assert outcome(*logs) == row_by_row


@pytest.mark.parametrize("batch", sampled(range(20)))
def test_changed_logs_read_alike_both_ways(tmp_path, batch):
    for seed in range(15 * batch, 15 * batch + 15):
        check_both_ways(*changed_logs(tmp_path, random.Random(seed)))


@pytest.mark.exhaustive
@settings(max_examples=60)
@given(chooser=st.randoms(use_true_random=False))
def test_any_changes_read_alike_both_ways(tmp_path_factory, chooser):
    check_both_ways(*changed_logs(tmp_path_factory.mktemp("logs"), chooser))


@pytest.mark.parametrize("changed", sampled([(0, 1), (0,), (1,), (2,), (0, 1, 2)], quick=0))
def test_any_cell_in_any_column_reads_alike_both_ways(tmp_path, changed):
    bets = [{"name": "21+3", "stake": "1", "returned": "0"}]
    split = seat(hand("8S TD", "split stand", "20"), hand("8H 9D", "stand", "10"), side_bets=bets)
    header, *own = own_rows([round_of("AS 6D", split)])
    rows = [header]
    for number, (column, cell) in enumerate(product(range(len(header)), CELLS)):
        for place, row in enumerate(own):
            rows.append([*row[:2], str(number), *row[3:]])
            if place in changed:
                rows[-1][column] = cell
    check_both_ways([saved(tmp_path, as_text(rows))], Mapping())


NARROW = "table,round,dealer,seat,seat_stake,cards,actions,stake,returned\n"


def narrow_row(table, name, dealer, number=1, stake=5):
    return f"{table},{name},{dealer},{number},5,TS 9S,stand,{stake},10\n"


@pytest.mark.parametrize("between", sampled([100, 99, 101, 98], quick=2))
def test_a_damaged_row_puts_the_same_tables_in_doubt(tmp_path, between):
    rows = [narrow_row("far", 1, "TD 7D", number) for number in (1, 2, 3)]
    rows += [narrow_row("near", 1 + place // 4, "TD 8D", 1 + place % 4) for place in range(between)]
    rows += [
        "cut off\n",
        narrow_row("near", 90, "TH 8D"),
        *(narrow_row("far", 2, "TH 7D", n) for n in (1, 2)),
    ]
    check_both_ways([saved(tmp_path, NARROW + "".join(rows))], Mapping())


@pytest.mark.parametrize("batch", sampled(range(6)))
def test_mistyped_ids_are_found_alike_both_ways(tmp_path, batch):
    chooser, rows = random.Random(batch), []
    for name in range(1, 150):
        dealer = f"TD {chooser.choice('789')}{chooser.choice('SH')}"
        for number in range(1, chooser.choice([2, 3, 4])):
            own = name + chooser.choice([*[0] * 12, -2, -1, 1, 2, 500])
            table, stake = chooser.choice([*"a" * 15, "b", ""]), chooser.choice([*[5] * 9, "x"])
            rows.append(narrow_row(table, own, chooser.choice([*[dealer] * 9, ""]), number, stake))
    check_both_ways([saved(tmp_path, NARROW + "".join(rows))], Mapping())


def read_counting(path):
    """The rounds, the bad records, and the ids of the rounds that were read row by row."""
    with patch.object(applying, "_records", wraps=applying._records) as slow:
        return *read(path), [call.args[0][0].identity.round for call in slow.call_args_list]


@pytest.mark.parametrize("without", [(), ("rows", "hand", "unreadable", "void", "corrected")])
def test_plain_rounds_take_the_short_cut(tmp_path, without):
    text = "\ufeff" + as_text(row[::-1] for row in own_rows(rounds(), without)).replace("\n", "\r\n")
    expected = [as_json(parse_round(record)) for record in rounds()]
    assert read_counting(saved(tmp_path, text)) == (expected, [], [])


def test_odd_rounds_leave_the_others_to_the_short_cut(tmp_path):
    records = copy.deepcopy(rounds())
    records[9]["void"] = "misdeal"
    rows = own_rows(records)
    lost = next(row for row in rows[1:] if int(row[2]) > 90 and row[-1] == "3")
    rows.remove(lost)
    good, bad, slow = read_counting(saved(tmp_path, as_text(rows)))
    assert (len(good), [each.round for each in bad], slow) == (149, [lost[2]], ["10", lost[2]])


def test_a_changed_record_leaves_the_others_as_they_were(tmp_path):
    bets = [{"name": "21+3", "stake": "1", "returned": "0"}]
    alike = seat(hand("TS 9S", "stand", "20"), insurance={"stake": "5", "returned": "0"}, side_bets=bets)
    records = [round_of("AS 7D", alike, number=number) for number in (1, 2)]
    first, second = readers.read_log(saved(tmp_path, as_text(own_rows(records))))
    changed = parse_raw(first).seats[0]
    changed.hands[0].cards.clear()
    changed.insurance.stake = changed.side_bets[0].stake = 0
    for raw in (second, pickle.loads(pickle.dumps(second))):
        assert as_json(parse_raw(raw)) == as_json(parse_round(records[1]))
