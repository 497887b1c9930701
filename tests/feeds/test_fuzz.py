"""Whatever a feed holds, a reader gives rounds, bad records or one plain error."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoecert.report.timeline import chart_of, moments
from shoecert_drivers.logs.mapping.paths import check_path, find
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.records import RoundRecord, as_json
from shoecert_drivers.logs.timeline import EVENTS
from shoecert_engine.errors import InputError
from tests.drivers.logs.support import EXAMPLES
from tests.feeds.support import SPLIT, TWO_SEATS, as_csv, as_lines, audited, entries_of, events, judged
from tests.feeds.test_vendors import JOINED, XML, XML_MAPPING, _messages
from tests.support import settled

PROFILES = [
    settled(decision_seconds=5, burn_new_shoe=1),
    settled(split_plays="second", hole_card="first", resplit_plays="last", max_hands=4, surrender="early"),
    settled(hole_card="none", split_deal="one-at-a-time", even_money=True, bet_behind="chooses"),
]
TRIES = [25, pytest.param(600, marks=pytest.mark.exhaustive)]
SOUND = events(SPLIT) + events(TWO_SEATS, 2)
_WORDS = [
    "dealer",
    "1",
    "2",
    "3",
    "0",
    "-1",
    "8S",
    "AS",
    "**",
    "",
    "split",
    "double",
    "insurance",
    "behind",
    "1e400",
]
_WORDS += ["hit", "stand", "insure", "surrender", "cash-out", "yes", "EUR", "9" * 20, "9999-12-31", *EVENTS]
VALUES = st.recursive(
    st.sampled_from(_WORDS) | st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["cards", "t", "value", "0"]), inner)
    ),
    max_leaves=4,
)
COLUMNS = "time round shoe event seat hand card action wager amount timed_out id player currency".split()  # noqa: SIM905
STEPS = st.lists(
    st.tuples(
        st.sampled_from(["set", "set", "drop", "copy", "drop kind"]),
        st.integers(0, 99),
        st.sampled_from(COLUMNS),
        st.sampled_from(_WORDS) | VALUES,
    ),
    min_size=1,
    max_size=6,
)


@pytest.mark.parametrize("tries", TRIES)
def test_events_changed_at_random(tries):
    @settings(max_examples=tries)
    @given(STEPS, st.sampled_from(PROFILES))
    def run(steps, profile):
        rows = list(SOUND)
        for what, place, column, value in steps:
            row = rows[place % len(rows)]
            if what == "set":
                rows[place % len(rows)] = row | {column: value}
            elif what == "copy":
                rows.insert(place * 7 % len(rows), row | {"time": rows[place * 3 % len(rows)]["time"]})
            else:
                rows = [
                    r for r in rows if r is not row and (what == "drop" or r["event"] != row["event"])
                ] or rows
        result = judged(rows, profile)
        assert result.verdict != "PASS" or not result.findings
        for entry in entries_of(rows):
            if isinstance(entry, RoundRecord):
                record = as_json(entry)
                assert as_json(parse_round(json.loads(json.dumps(record)))) == record
                assert chart_of(record, result.findings)
                assert len(moments(record, result.findings)) == len(entry.timeline)

    run()


@pytest.mark.parametrize("tries", [8, pytest.param(150, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize(
    ("text", "mapping"),
    [
        (as_csv(SOUND), None),
        ("".join(XML[19:]), XML_MAPPING),
        (as_lines({"body": json.dumps(each | {"game": 1})} for each in _messages(40)), JOINED),
    ],
    ids=["csv", "xml", "messages"],
)
def test_text_changed_at_random(tmp_path, text, mapping, tries):
    @settings(max_examples=tries)
    @given(st.integers(0, len(text)), st.integers(0, 30), st.text("<>/&\"'\\{}[],\n\0 a1", max_size=6))
    def run(place, lost, added):
        with suppress(InputError):
            result = audited(tmp_path, text[:place] + added + text[place + lost :], PROFILES[0], mapping)
            assert result.verdict != "PASS" or not result.findings

    run()


def _places(data):
    for key, value in (
        data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    ):
        yield data, key
        yield from _places(value)


@pytest.mark.parametrize("tries", [8, pytest.param(200, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("name", ["snapshots", "game-history"])
def test_a_real_message_with_one_value_changed(shared, tmp_path, name, tries):
    line = (shared / f"data/evolution-{name}.jsonl").read_text().splitlines()[8 if name == "snapshots" else 1]
    mapping = (EXAMPLES / f"evolution-{name.removeprefix('game-')}.toml").read_text()

    @settings(max_examples=tries)
    @given(st.integers(0, 999), VALUES)
    def run(place, value):
        message = json.loads(line)
        places = list(_places(message))
        holder, key = places[place % len(places)]
        holder[key] = value
        assert audited(tmp_path, as_lines([message]), PROFILES[0], mapping).rounds.total <= 1

    run()


_QUERY_PARTS = [
    "a",
    "b",
    ".",
    "[",
    "]",
    "?",
    "*",
    "|",
    "==",
    "<",
    "&",
    "`1`",
    "'x'",
    "(",
    ")",
    ",",
    "@",
    "{",
    "}",
    ":",
]
_QUERY_PARTS += [
    "total(",
    "length(",
    "sort_by(",
    "sum(",
    "merge(",
    "keys(",
    "to_string(",
    "[::0]",
    "!",
    "0",
    '"a"',
]


@pytest.mark.parametrize("tries", [100, pytest.param(3000, marks=pytest.mark.exhaustive)])
def test_any_query_on_any_value(tries):
    @settings(max_examples=tries)
    @given(st.lists(st.sampled_from(_QUERY_PARTS), min_size=1, max_size=7).map("".join), VALUES)
    def run(query, value):
        data = {"a": [{"b": value, "a": 1}, value], "b": value}
        before = json.dumps(data)
        with suppress(InputError):
            check_path(query)
            find(data, query)
        assert json.dumps(data) == before

    run()
