"""The short cut for usual rounds gives what the full reader gives, or nothing."""

import json
import random
import re
from decimal import Decimal
from unittest.mock import patch

import pytest

from shoecert_drivers.logs.exact_json import loads
from shoecert_drivers.logs.parse import parse_in_full
from shoecert_drivers.logs.records import HandRecord, RoundRecord, SeatRecord
from shoecert_drivers.logs.usual_rounds import usual_line, usual_object
from shoecert_engine.errors import InputError

HAND = {"cards": ["TH", "9"], "actions": ["stand"], "stake": "10", "returned": 20}
BARE = {"round": "1", "dealer": ["AS", "7D"], "seats": [{"seat": 1, "stake": "10", "hands": [HAND]}]}
FULL = {
    "format": 1,
    "round": 7,
    "table": "Zürich 1",
    "shoe": "S1",
    "time": "2026-03-01T20:15:00+01:00",
    "dealer_id": "D4",
    "burned": 1,
    "currency": "CAD",
    "dealer": ["AS", "7D"],
    "seats": [
        {
            "seat": 1,
            "stake": 10,
            "player": "ann",
            "currency": "$",
            "insurance_offered": True,
            "insurance": {"stake": 2.5, "returned": 0},
            "side_bets": [{"name": "Perfect Pairs", "stake": "1", "returned": "0"}],
            "hands": [HAND],
        },
        {"seat": 2, "stake": "5", "player": None, "insurance": None, "side_bets": [], "hands": [HAND, HAND]},
    ],
}
LINES = [json.dumps(BARE), json.dumps(FULL), json.dumps(FULL, ensure_ascii=False, separators=(",", " :"))]
_KEY = re.compile(r'"\w+" ?: ?')
_TOKEN = re.compile(r'"[^"]*"|[\w.]+|\[\]')
ODD_VALUES = [
    *("null", "true", "false", "0", "-0", "1", "2", "-1", "1.0", "1e1", "1001", "1e999999999999999999999"),
    *("9" * 30, "9" * 5000, "NaN", "[]", "{}", '{"stake": 0, "returned": 0}', "[" * 3000 + "]" * 3000),
    *('""', '" "', '"n/a"', '"#REF!"', '" x "', '"a:b"', '"0"', '"1,500"', '"€5"', '"10H"', '"th"', '"EUR"'),
    *('"cash-out"', '"even-money"', '"Hit"', '"stake"', '"void"', '"\\ud800"', '"\udc80"', f'"{"7" * 501}"'),
    *(json.dumps(["2S"] * 101), json.dumps(["hit"] * 101)),
]


def agrees(line):
    """Whether the short cut took the line. If so, its record is the full reader's, down to each amount's digits."""
    quick = usual_line(line, "log:1")
    try:
        data = loads(line)
    except InputError:
        assert quick is None, line
        return False
    if found := [record for record in (quick, usual_object(data, "log:1")) if record]:
        with patch("shoecert_drivers.logs.parse.usual_seats", return_value=None):
            assert set(map(repr, found)) == {repr(parse_in_full(data, "log:1"))}, line
        assert repr(parse_in_full(data, "log:1")) == repr(found[0]), line
    return quick is not None


def test_a_plain_line_gives_its_record():
    hand = HandRecord(["TH", "9"], ("stand",), Decimal(10), Decimal(20))
    expected = RoundRecord("1", ["AS", "7D"], [SeatRecord(1, Decimal(10), [hand])], "log:1")
    assert usual_line(LINES[0] + "\n", "log:1") == expected


@pytest.mark.parametrize("line", LINES)
def test_every_usual_key_is_taken(line):
    assert agrees(line)


@pytest.mark.parametrize("line", LINES)
def test_no_key_may_be_given_twice(line):
    for key in _KEY.finditer(line):
        _, end = json.JSONDecoder().raw_decode(line, key.end())
        twice = f"{line[:end]}, {line[key.start() :]}"
        assert json.loads(twice) == json.loads(line)
        assert usual_line(twice, "") is None, key


def test_a_colon_written_as_an_escape_hides_no_repeated_key():
    assert usual_line('{"round": "2", "time": "20\\u003a15", ' + LINES[0][1:], "") is None


def changed(line, token, value):
    return line[: token.start()] + value + line[token.end() :]


def test_an_odd_value_anywhere_is_read_alike_or_left():
    line = LINES[1]
    taken = [agrees(changed(line, token, value)) for token in _TOKEN.finditer(line) for value in ODD_VALUES]
    assert set(taken) == {True, False}


def test_a_damaged_line_is_read_alike_or_left():
    chooser, taken = random.Random(1), set()
    for _ in range(3000):
        line = chooser.choice(LINES)
        start = chooser.randrange(len(line))
        put = chooser.choice(["", "", *' ,:"0.-\\\t\0\ufeff'])
        taken.add(agrees(line[:start] + put + line[start + chooser.choice([0, 1, 1, 12]) :]))
    assert taken == {True, False}
