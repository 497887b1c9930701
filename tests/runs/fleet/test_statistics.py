"""The trend of a shoe, and the comparison of firmware."""

import random
from datetime import UTC, datetime
from itertools import combinations
from math import comb

import pytest

from shoecert.runs.fleet.checks import Check
from shoecert.runs.fleet.firmware import _across_shoes, _Shoe, compare_firmware
from shoecert.runs.fleet.trend import chance, trends
from tests.support import sampled

WHEN = datetime(2026, 1, 1, tzinfo=UTC)


def checks(marks, serial="A", firmware="1", pack=52, emulator=False):
    """Oldest first: a digit for the errors, `a` for alarms alone, `s` for cut short, `w` for withdrawn."""
    found = []
    for mark in marks:
        errors = int(mark) if mark.isdigit() else 2 * (mark == "w")
        verdict = "FAIL" if errors else "PASS" if mark == "0" else "INCONCLUSIVE"
        withdrawn, cards = "a slip" if mark == "w" else None, 30 if mark == "s" else pack
        found.append(Check(serial, firmware, WHEN, verdict, withdrawn, emulator, pack, cards, errors, ""))
    return found


def shoes(firmware, *marks, **more):
    return [c for n, each in enumerate(marks) for c in checks(each, f"{firmware}-{n}", firmware, **more)]


@pytest.mark.parametrize("size", sampled([(8, 3), (12, 1), (11, 6), (14, 4), (6, 6)]))
def test_the_chance_is_the_share_of_orders_that_are_as_striking(size):
    total, faulty = size

    def least_tail(places):
        tails = []
        for latest in range(1, total + 1):
            seen = sum(place < latest for place in places)
            ways = sum(comb(latest, k) * comb(total - latest, faulty - k) for k in range(seen, faulty + 1))
            tails.append(ways if seen * total > faulty * latest else comb(total, faulty))
        return min(tails)

    orders = {places: least_tail(places) for places in combinations(range(total), faulty)}
    for places, least in orders.items():
        share = sum(other <= least for other in orders.values()) / len(orders)
        assert chance([place in places for place in range(total)]) == pytest.approx(share)


@pytest.mark.parametrize(
    ("marks", "trend"),
    [
        ("0000000000111", "worse"),
        ("0000000000aaa", "worse"),
        ("0000000000sss", "steady"),
        ("0000000000www", "steady"),
        ("0" * 50 + "9", "unclear"),
        ("0" * 40 + "11111" + "00000", "steady"),
        ("1110000000000", "steady"),
        ("0011", "too-few"),
    ],
)
def test_trend(marks, trend):
    assert trends({"A": checks(marks)}) == {"A": trend}


def test_a_change_to_a_larger_pack_is_no_trend():
    assert trends({"A": checks("0" * 30) + checks("110111", pack=416)})["A"] != "worse"


def test_a_large_fleet_asks_for_more_evidence_only_where_others_have_faults_too():
    late = {"A": checks("0000000111")}
    assert trends(late | {str(n): checks("0" * 10) for n in range(99)})["A"] == "worse"
    assert trends(late | {str(n): checks("0100010000") for n in range(99)})["A"] == "unclear"


def found(*groups):
    versions = compare_firmware([check for group in groups for check in group])
    return {each.firmware: (each.compared_with, each.worse_than, each.more_faults_than) for each in versions}


SOUND = shoes("old", *["0000000000"] * 5, "0000100000")


def test_firmware_that_fails_across_shoes_is_worse():
    new = shoes("new", "0101101010", "1100101001", "0011010100", "1010011010")
    assert list(found(SOUND, new).items()) == [("new", (["old"], ["old"], [])), ("old", (["new"], [], []))]


def test_one_bad_shoe_or_one_bad_check_does_not_condemn_its_firmware():
    assert found(SOUND, shoes("new", "9" * 50, *["0" * 10] * 3))["new"] == (["old"], [], ["old"])
    assert found(SOUND, shoes("new", "0009000000", *["0" * 10] * 3))["new"] == (["old"], [], [])


def test_too_little_to_tell():
    assert found(SOUND, shoes("new", "1" * 50, "1" * 50))["new"] == ([], [], [])
    assert found(SOUND, shoes("new", *["1" * 10] * 5, pack=416))["new"] == ([], [], [])
    assert "new" not in found(SOUND, shoes("new", *["1" * 10] * 5, emulator=True), shoes("new", *["www"] * 5))


def test_a_new_firmware_with_one_clean_check_on_each_shoe_does_not_condemn_the_old():
    assert found(shoes("old", *["1" + "0" * 19] * 10), shoes("new", *"0" * 10))["old"] == (["new"], [], [])


@pytest.mark.exhaustive
def test_the_t_tests_agree_with_scipy():
    from scipy.stats import ttest_ind

    rng = random.Random(1)
    for _ in range(50):
        a, b = ([_Shoe(20, rng.randint(0, most)) for _ in range(rng.randint(4, 12))] for most in (15, 9))
        shares = [[shoe.share for shoe in group] for group in (a, b)]
        both = [ttest_ind(*shares, equal_var=equal, alternative="greater").pvalue for equal in (True, False)]
        assert _across_shoes(a, b) == pytest.approx(max(both))


@pytest.mark.exhaustive
def test_sound_fleets_of_unlike_shoes_are_rarely_marked():
    worse_shoe = worse_firmware = 0
    for rng in map(random.Random, range(200)):
        fleet = {}
        for number in range(60):
            own = rng.betavariate(0.3, 3)
            marks = [str(rng.randint(1, 8) * (rng.random() < own)) for _ in range(30)]
            fleet[str(number)] = checks(marks, str(number), "new" if number < 5 else "old")
        worse_shoe += "worse" in trends(fleet).values()
        worse_firmware += any(worse for _, worse, _ in found(*fleet.values()).values())
    # 5% of 200, and two standard errors.
    assert max(worse_shoe, worse_firmware) <= 16
