"""A log that is out of order blames nobody, and excuses nothing else."""

import copy
import random

import pytest

from shoecert_drivers.shoes.events import Gap
from tests.support import blamed, flat, judged, sampled, session, settled

PROFILE = settled()
COUNT = 70


@pytest.fixture(scope="module")
def dealt():
    return session(PROFILE, COUNT, seed=3)


def named(records, naming):
    """The rounds under other ids. Only `time` and `shoe` show the order where the ids do not."""
    records, in_shoe = copy.deepcopy(records), {}
    for place, record in enumerate(records):
        in_shoe[record["shoe"]] = in_shoe.get(record["shoe"], 0) + 1
        record.pop("time", None)
        record["round"] = {
            "counted": str(place + 1),
            "restarting": str(in_shoe[record["shoe"]]),
            "wrapping": str((place + 990) % 1000),
            "random": str(random.Random(place).randrange(10**9)),
        }.get(naming, f"{random.Random(place).getrandbits(40):x}z")
        if naming == "timed":
            record["time"] = f"2026-03-01T{10 + place // 60}:{place % 60:02}:00Z"
    return records


def swapped(records, place):
    return [*records[:place], records[place + 1], records[place], *records[place + 2 :]]


DISORDERS = {
    "two swapped": lambda records: swapped(records, 10),
    "the first two": lambda records: swapped(records, 0),
    "the last two": lambda records: swapped(records, COUNT - 2),
    "files by name": lambda records: records[:20] + records[45:] + records[20:45],
    "newest first": lambda records: records[::-1],
    "shuffled": lambda records: random.Random(1).sample(records, COUNT),
}


@pytest.mark.parametrize("naming", sampled(["restarting", "counted", "timed"]))
@pytest.mark.parametrize("disorder", DISORDERS)
def test_disorder_is_named_and_blames_nobody(dealt, disorder, naming):
    result = judged(DISORDERS[disorder](named(dealt[0], naming)), PROFILE, flat(dealt[1]))
    assert (result.verdict, result.findings) == ("INCONCLUSIVE", [])
    (reason,) = result.inconclusive
    assert "out of playing order" in reason


def moved(records, place, to):
    records = list(records)
    records.insert(to, records.pop(place))
    return records


def partly(events):
    """A capture of rounds 11 to 60, with the link down during 31 to 33."""
    return [*flat(events[10:30]), Gap("unplugged"), *flat(events[33:60])]


@pytest.mark.parametrize("naming", sampled(["counted", "timed"]))
@pytest.mark.parametrize(("place", "to"), [(9, 10), (2, 20), (60, 59), (65, 45), (31, 20), (31, 40)])
def test_a_displaced_round_that_the_capture_does_not_cover_blames_nobody(dealt, naming, place, to):
    result = judged(moved(named(dealt[0], naming), place, to), PROFILE, partly(dealt[1]))
    assert (result.verdict, result.findings) == ("INCONCLUSIVE", [])


@pytest.mark.parametrize("lost", [slice(2, 3), slice(None)], ids=["a card", "a round"])
@pytest.mark.parametrize(("place", "to", "faulty"), [(2, 20, 15), (2, 20, 21), (65, 45, 50)])
def test_faults_that_such_a_round_is_moved_past_stand(dealt, place, to, faulty, lost):
    events = copy.deepcopy(dealt[1])
    del events[faulty][lost]
    result = judged(moved(named(dealt[0], "counted"), place, to), PROFILE, partly(events))
    assert blamed(result) == [(str(faulty + 1), "shoe")]


def test_a_displaced_round_that_the_capture_should_hold_and_does_not_is_blamed(dealt):
    events = copy.deepcopy(dealt[1])
    events[15].clear()
    result = judged(moved(named(dealt[0], "counted"), 15, 20), PROFILE, partly(events))
    assert blamed(result) == [("16", "shoe")]


def test_faults_beside_a_swap_stand(dealt):
    records, events = named(dealt[0], "counted"), copy.deepcopy(dealt[1])
    records[10]["seats"][0]["hands"][0]["returned"] = "0.07"
    del events[12][2], records[30]
    result = judged(swapped(records, 10), PROFILE, flat(events))
    assert blamed(result) == [("11", "payout"), ("13", "shoe"), ("32", "shoe")]
    assert "round 11 (log:12) follows round 12 (log:11)" in result.inconclusive[0]


@pytest.mark.parametrize("naming", sampled(["restarting", "wrapping", "random", "words"]))
@pytest.mark.parametrize("fault", ["a card dropped", "a round unseen", "a round unlogged"])
def test_ids_that_only_look_disordered_excuse_nothing(dealt, naming, fault):
    second_shoe = next(n for n, record in enumerate(dealt[0]) if record["shoe"] != dealt[0][0]["shoe"])
    for place in (9, 10, second_shoe - 1, second_shoe + 1):
        records, events = named(dealt[0], naming), copy.deepcopy(dealt[1])
        if fault == "a round unlogged":
            del records[place]
        else:
            del events[place][slice(2, 3) if fault == "a card dropped" else slice(None)]
        result = judged(records, PROFILE, flat(events))
        assert (blamed(result), result.inconclusive) == ([(records[place]["round"], "shoe")], [])


def test_numbers_that_go_backwards_in_playing_order_pass(dealt):
    assert judged(named(dealt[0], "wrapping"), PROFILE, flat(dealt[1])).verdict == "PASS"
