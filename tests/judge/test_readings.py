"""Open settings, and the settings that explain a failure."""

import random

import pytest

from shoecert import load_profile
from tests.support import PROFILES, blamed, flat, hand, judged, round_of, sampled, seat, session, settled

LIVE = load_profile("live")


def under_a_ten(number, peeked):
    return round_of("K A", seat(hand("T 9", "" if peeked else "stand", "0")), number=number)


def test_a_table_that_follows_the_default_passes_with_the_assumption_listed():
    result = judged([under_a_ten(1, peeked=False)], LIVE)
    assert (result.verdict, result.assumptions) == ("PASS", {"peek": "ace"})


def test_another_reading_is_unresolved_until_the_profile_settles_it():
    records = [under_a_ten(1, peeked=True), round_of("T 8", seat(hand("T T", "stand", "20")), number=2)]
    result = judged(records, LIVE)
    assert (result.verdict, blamed(result)) == ("INCONCLUSIVE", [("1", "unresolved")])
    assert (result.rounds.passed, result.rounds.unchecked) == (1, 1)
    assert result.profile_lines == ['peek = "ace-and-ten"']
    assert judged(records, load_profile("live", ["peek=ace-and-ten"])).verdict == "PASS"
    assert judged(records, load_profile("live", ["peek=ace"])).verdict == "FAIL"


@pytest.mark.parametrize(
    ("peeks", "found"),
    [
        ([True, False], [("1", "decision")]),
        ([True, False, True], [("1", "unresolved"), ("2", "decision"), ("3", "unresolved")]),
    ],
)
def test_one_reading_here_and_another_there_fails(peeks, found):
    result = judged([under_a_ten(number, peeked) for number, peeked in enumerate(peeks, 1)], LIVE)
    assert (result.verdict, blamed(result), result.explained_by) == ("FAIL", found, None)


def test_a_stated_setting_is_no_reading():
    result = judged([round_of("6 A 4", seat(hand("T 8", "stand", "0")))], LIVE)
    assert (result.verdict, result.explained_by) == ("FAIL", {"dealer_hits_soft_17": True})


@pytest.mark.parametrize("name", sampled(PROFILES))
@pytest.mark.parametrize("seed", sampled(range(8)))
def test_a_sound_table_never_fails_whatever_its_reading(name, seed):
    profile, chance = load_profile(name), random.Random(seed)
    reading = {key: chance.choice(values) for key, values in profile.open_settings.items()}
    reading |= {"decks": 8}
    records, events = session(profile.with_settings(reading), 250, seed, strategy="random")
    result = judged(records, profile, flat(events))
    assert result.rounds.failed == 0
    assert judged(records, profile.with_settings(result.unresolved), flat(events)).verdict == "PASS"


@pytest.mark.parametrize("pays", sampled(["6:5", "5:4"]))
def test_the_fewest_changes_explain_a_failure(pays):
    records, events = session(settled(blackjack_pays=pays, dealer_hits_soft_17=True), 400)
    result = judged(records, LIVE, flat(events))
    assert result.explained_by == {"blackjack_pays": pays, "dealer_hits_soft_17": True}


def test_a_dealer_who_only_sometimes_hits_soft_17_is_not_explained():
    hits, _ = session(settled(dealer_hits_soft_17=True), 300, seed=3, table="a")
    stands, _ = session(settled(), 300, seed=4, table="b")
    result = judged(hits + stands, LIVE)
    assert (result.verdict, result.explained_by) == ("FAIL", None)
