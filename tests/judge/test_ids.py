"""Shoe ids, round numbers and seat numbers, as tables really give them."""

import random

import pytest

from tests.drivers.logs.support import as_text, own_rows, saved
from tests.support import blamed, flat, hand, judged, round_of, seat, session, settled, write_log

PROFILE = settled()


def win(number=1, place=1, returned="20", **more):
    return round_of("9H TC", seat(hand("TS KD", "stand", returned), number=place), number=number, **more)


def shoes(names, rounds=5, restart=False, hours=None):
    """Each round takes one of the eight copies of its cards. `hours` is the time from shoe to shoe."""
    return [
        win(n + 1 if restart else count * rounds + n + 1, shoe=name)
        | ({} if hours is None else {"time": 1_772_000_000 + count * hours * 3600 + n * 60})
        for count, name in enumerate(names)
        for n in range(rounds)
    ]


def in_milliseconds(log):
    return [record | {"time": record["time"] * 1000} for record in log]


@pytest.mark.parametrize(
    ("log", "verdict"),
    [
        (shoes("1212"), "PASS"),
        (shoes("121", hours=1), "PASS"),
        (shoes("11", hours=24), "PASS"),
        (in_milliseconds(shoes("11", hours=24)), "PASS"),
        (shoes("1212", hours=24)[::-1], "PASS"),
        (shoes("1212", restart=True, hours=1), "PASS"),
        (shoes("11", restart=True, hours=24), "PASS"),
        (shoes("11"), "FAIL"),
        (shoes("11", hours=5), "FAIL"),
        (in_milliseconds(shoes("11", hours=1)), "FAIL"),
        (shoes("121", rounds=9), "FAIL"),
        ([win(n, shoe="2" if n == 5 else "1") for n in range(10)], "INCONCLUSIVE"),
        ([win(n, shoe="" if n == 5 else "1") for n in range(10)], "FAIL"),
        (shoes("121", restart=True), "INCONCLUSIVE"),
        (shoes("12", hours=1) * 2, "INCONCLUSIVE"),
        (shoes("12", restart=True, hours=24) * 2, "INCONCLUSIVE"),
        ([*shoes("12", restart=True, hours=1), win(3, shoe="1", time=1_772_900_000)], "INCONCLUSIVE"),
    ],
)
def test_a_shoe_id_may_come_round_again(log, verdict):
    assert judged(log, PROFILE).verdict == verdict


def test_taking_an_id_for_a_new_shoe_is_said():
    assert any("came round again (2 times)" in line for line in judged(shoes("1212"), PROFILE).not_checked)


@pytest.mark.parametrize("seed", range(20))
def test_a_log_in_no_order_cannot_hide_a_ninth_copy(seed):
    log = shoes("1", rounds=9) + [win(n, shoe=str(n // 8)) for n in range(16, 40)]
    random.Random(seed).shuffle(log)
    assert judged(log, PROFILE).verdict != "PASS"


def test_a_table_with_two_shoes_in_turn_passes_beside_its_capture():
    records, events = session(PROFILE, 150, seed=3)
    assert len({record["shoe"] for record in records}) > 3
    log = [record | {"shoe": ("red", "blue")[int(record["shoe"]) % 2]} for record in records]
    assert judged(log, PROFILE, flat(events)).verdict == "PASS"


@pytest.mark.parametrize(
    ("rounds", "gaps"),
    [
        ("1 2 4 5 9", "3; 6 to 8"),
        ("R-1 R-2 R-4", "R-3"),
        ("5 4 2 1", "3"),
        ("1 3 2 4", None),
        ("x y z", None),
        ("/1/1 /1/2 /2/1 /2/3", "2"),
        ("/1/1 /1/2 /2/4 /2/5", "3"),
        ("a//1 b//2 a//3 b//4", None),
        ("a//1 b//2 a//4 b//5", "3 at table a"),
        ("a//1 b//1 a//2 b//2 b//3 a//4", "3 at table a"),
        ("a//1 a//2 b//500 b//501", None),
    ],
)
def test_gaps_in_round_numbers_are_said(rounds, gaps):
    names = [f"//{each}".split("/")[-3:] for each in rounds.split()]
    result = judged([win(number, table=table, shoe=shoe) for table, shoe, number in names], PROFILE)
    said = [reason.fields["gaps"] for reason in result.reasons if reason.code == "round-number-gaps"]
    assert (result.verdict, said) == ("PASS", [gaps] * bool(gaps))


def test_seat_0_fails_nothing_and_hides_nothing():
    result = judged([win(n, place=n) for n in range(7)], PROFILE)
    assert (result.verdict, result.findings) == ("INCONCLUSIVE", [])
    assert "counts seats from 0" in result.inconclusive[0]
    assert blamed(judged([win(place=0, returned="10")], PROFILE)) == [("1", "payout")]
    assert blamed(judged([win(place=8)], PROFILE)) == [("1", "decision")]
    eight = round_of("9H TC", *(seat(hand("TS KD", "stand", "20"), number=n) for n in range(8)))
    assert judged([eight], PROFILE).verdict == "FAIL"


@pytest.mark.parametrize("as_csv", [False, True])
@pytest.mark.parametrize(("seats", "code"), [(7, 0), (8, 1)])
def test_a_mapping_says_that_seats_count_from_0(cli, tmp_path, as_csv, seats, code):
    records = [win(n, place=n) for n in range(seats)]
    text = as_text(own_rows(records, without=("rows",)))
    log = saved(tmp_path, text) if as_csv else write_log(tmp_path / "log", records)
    mapping = saved(tmp_path, "first_seat = 0", "mapping.toml")
    assert cli("audit", log, "--profile", "live", "--mapping", mapping).code == code
