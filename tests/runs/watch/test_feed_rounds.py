"""When a feed's rounds are given out, as its lines come one at a time."""

import gc
import json
import random

import pytest

from shoecert.judge.rounds.replay import replay
from shoecert_drivers.logs.feed_rounds import GRACE_SECONDS, Edge, FeedRounds
from shoecert_drivers.logs.feed_shapes import InPlay
from shoecert_drivers.logs.jsonl import parse_raw
from shoecert_drivers.logs.mapping.load import load_mapping
from shoecert_drivers.logs.mapping.model import Mapping
from shoecert_drivers.logs.readers import read_log
from shoecert_drivers.logs.records import RoundRecord
from shoecert_drivers.tables.simulated import play_shift
from tests.drivers.logs.support import EXAMPLES, as_text, own_rows, played, saved
from tests.feeds.support import SPLIT, TWO_SEATS, as_csv, as_lines, changed, events
from tests.feeds.test_vendors import XML, XML_MAPPING
from tests.support import sampled, settled

LIVE = settled()


def is_right(record, profile=LIVE):
    return isinstance(record, RoundRecord) and not replay(profile.rules, record).differences


def feed_of(mapping=None, profile=LIVE, joined_late=False):
    layout = load_mapping(mapping) if mapping else Mapping()
    return FeedRounds("log", layout, lambda record: is_right(record, profile), joined_late=joined_late)


def given(text, feed=None):
    """Each round, with the number of the line after which it was given."""
    feed = feed or feed_of()
    lines = enumerate(text.splitlines(), 1)
    return [(number, each.entry) for number, line in lines for each in feed.add([line])]


def rounds(*scripts, **more):
    return [row for number, script in enumerate(scripts, 1) for row in events(script, number, **more)]


def hand_rows():
    return (EXAMPLES / "hand-rows.csv").read_text(encoding="utf-8"), (EXAMPLES / "hand-rows.toml").read_text()


BY_POSITION = """
row = "round"
[round]
round = { position = true }
dealer = "house"
[seat]
seat = { value = 1 }
[hand]
cards = "cards"
actions = "moves"
"""
ROWS = rounds("burn;" + TWO_SEATS, "burn 2C;" + SPLIT, changed(TWO_SEATS, "; end", "; burn; end"), SPLIT)
FEEDS = {
    "events": lambda: (as_lines(ROWS), None),
    "events in CSV": lambda: (f"Night shift\n\n{as_csv(ROWS)}", None),
    "a new header": lambda: (
        as_csv(ROWS[:30]) + as_csv([dict(reversed(r.items())) for r in ROWS[30:]]),
        None,
    ),
    "flat rows": lambda: (as_text(own_rows(played(4))), None),
    "hand rows": hand_rows,
    "rounds": lambda: (as_lines(played(3)), None),
    "rounds by position": lambda: ("house,cards,moves\nTS 9D,KH QH,stand\n9S 9H,KD 7C,stand\n", BY_POSITION),
    "xml": lambda: ("".join(XML).replace(" game", "\n game"), XML_MAPPING),
    "xml with a root": lambda: (f"<log>\n{''.join(XML)}</log>\n", f'records = "log"{XML_MAPPING}'),
}


@pytest.mark.parametrize("kind", FEEDS)
def test_line_by_line_a_feed_gives_the_rounds_of_its_file(tmp_path, kind):
    text, mapping = FEEDS[kind]()
    mapping = mapping and saved(tmp_path, mapping, "mapping.toml")
    feed = feed_of(mapping)
    entries = [entry for _, entry in given(text, feed)] + [e.entry for e in feed.finish(interrupted=False)]
    assert entries == [*map(parse_raw, read_log(saved(tmp_path, text), None, mapping))]
    assert len(entries) > 1 and all(isinstance(entry, RoundRecord) for entry in entries)


def test_a_burn_after_a_rounds_end_counts_before_the_next():
    rows = rounds(f"burn; {TWO_SEATS}; burn; burn", SPLIT)
    assert [entry.burned for _, entry in given(as_lines(rows))] == [1, 2]


def test_a_round_is_given_at_its_end_though_another_table_is_in_play():
    one, two = rounds(TWO_SEATS, TWO_SEATS, table="a"), rounds(SPLIT, SPLIT, table="b")
    rows = sorted(one + two, key=lambda row: row["time"])
    ends = [(n, row["table"], row["round"]) for n, row in enumerate(rows, 1) if row["event"] == "end"]
    assert [(n, entry.table, entry.round) for n, entry in given(as_lines(rows))] == ends


def test_with_no_end_a_round_is_given_at_its_last_payout_once_the_first_has_shown_that():
    script = changed(TWO_SEATS, "; end", "")
    size = len(events(script))
    assert [number for number, _ in given(as_lines(rounds(*[script] * 3)))] == [size + 1, 2 * size, 3 * size]


def test_rows_of_hands_wait_for_the_next_round_unless_they_are_counted():
    rows = own_rows(played(3))
    numbers = [row[rows[0].index("round")] for row in rows]
    starts = [numbers.index(name) + 1 for name in ("2", "3")]
    assert [n for n, _ in given(as_text(own_rows(played(3), without=["rows"])))] == starts
    assert [n for n, _ in given(as_text(rows))] == [starts[0] - 1, starts[1] - 1, len(rows)]


def test_a_round_that_looks_wrong_waits_a_little_for_a_late_event():
    rows = events(changed(TWO_SEATS, "bet 2 20", "bet 2 5; bet 2 15"))
    late = rows.pop(2)
    feed = feed_of()
    assert not given(as_lines(rows), feed)
    assert [is_right(entry) for _, entry in given(as_lines([late]), feed)] == [True]
    feed = feed_of()
    assert not given(as_lines(rows), feed)
    assert [is_right(each.entry) for each in feed.add([], GRACE_SECONDS)] == [False]


@pytest.mark.parametrize("seed", sampled(range(10)))
def test_late_and_repeated_events_make_no_sound_round_look_wrong(seed):
    chance = random.Random(seed)
    shift = list(play_shift(LIVE.terms, 20, seed, void_share=0.05))
    # Only the order of rows tells events of one time apart, so each is given a time of its own.
    rows = [
        row | {"time": f"{row['time'][:-1]}{place:03}Z"}
        for each in shift
        for place, row in enumerate(each.events)
    ]
    for _ in range(30):
        place = chance.randrange(len(rows) - 10)
        rows.insert(place + chance.randint(1, 9), rows.pop(place) if chance.random() < 0.7 else rows[place])
    feed = feed_of()
    entries = [entry for _, entry in given(as_lines(rows), feed)] + [
        e.entry for e in feed.add([], GRACE_SECONDS)
    ]
    assert [entry.round for entry in entries] == [each.record["round"] for each in shift]
    assert all(map(is_right, entries))


@pytest.mark.parametrize("skipped", range(1, len(events(TWO_SEATS)), 3))
def test_a_first_round_is_told_from_one_that_lost_its_opening(skipped):
    rows = events(TWO_SEATS)[skipped:] + events(SPLIT, 2) + events(TWO_SEATS, 3)[skipped:] + events(SPLIT, 4)
    for joined_late in (True, False):
        feed = feed_of(joined_late=joined_late)
        edges = [each.edge for line in as_lines(rows).splitlines() for each in feed.add([line])]
        assert edges == [Edge.JOINED_LATE if joined_late else None, None, None, None]


@pytest.mark.exhaustive
def test_no_part_of_a_real_round_is_given_out(shared):
    profile = settled(seat_order="descending", min_bet=1, seats_per_player=3)
    console = as_lines(json.loads((shared / "data/evolution-console-feed.json").read_bytes()))
    snapshots = (shared / "data/evolution-snapshots.jsonl").read_text(encoding="utf-8")
    for text, name, whole in ((console, "feed", 5), (snapshots, "snapshots", 3)):
        feed = feed_of(EXAMPLES / f"evolution-{name}.toml", profile)
        # Long pauses, so that nothing is saved by the wait for late records.
        steps = enumerate(text.splitlines())
        out = [
            each.entry for n, line in steps for each in (*feed.add([line], 10 * n), *feed.add([], 10 * n + 9))
        ]
        assert sum(is_right(entry, profile) for entry in out) == whole
        assert sum(isinstance(entry, RoundRecord) for entry in out) == whole


@pytest.mark.exhaustive
def test_no_round_is_kept_once_it_is_given():
    feed = feed_of()
    assert len(given(as_lines(rounds(*[TWO_SEATS] * 50)), feed)) == 50
    gc.collect()
    assert not any(type(each) is InPlay for each in gc.get_objects())
