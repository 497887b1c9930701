from collections import Counter
from decimal import Decimal

import pytest

from shoecert import load_profile
from shoecert.scenarios.exploring.generate import generate, legal_stakes, trace
from shoecert.scenarios.exploring.shrink import shrink
from shoecert_drivers.tables.simulated import SimulatedTable
from shoecert_engine import InputError
from shoecert_engine.topics import PLAYING_TOPICS
from tests.support import random_profile

LIVE = load_profile("live")


def replies(profile, case, faults=()):
    table = SimulatedTable(profile.values, faults)
    bets = [{"seat": bet.seat, "stake": f"{bet.stake:f}"} for bet in case.bets]
    said = [table.deal("1", [*case.cards, *["TD"] * 60], bets), *(table.act(*act) for act in case.acts)]
    return [reply for reply in said if reply["ok"]], table.drawn


def assert_legal(profile, case):
    """By the simulated table, which shares no code with the engine."""
    accepted, drawn = replies(profile, case)
    assert "round" in accepted[-1]
    assert tuple(drawn) == case.cards
    assert max(Counter(case.cards).values()) <= profile.rules.decks


@pytest.mark.parametrize("seed", range(8))
def test_rounds_are_whole_and_fit_the_pack(seed):
    profile = random_profile(seed).with_settings({"decks": 1 + seed % 2})
    for case in generate(profile.rules, 60, seed):
        assert_legal(profile, case)


def test_a_seed_repeats_its_rounds():
    assert list(generate(LIVE.rules, 9, 1)) == list(generate(LIVE.rules, 20, 1))[:9]
    assert list(generate(LIVE.rules, 9, 1)) != list(generate(LIVE.rules, 9, -1))


def test_rare_situations_are_common():
    rules = load_profile("online-multihand").rules.changed(surrender="late")
    traces = [trace(rules, case) for case in generate(rules, 400, 1)]
    assert {topic for each in traces for topic in each.deal.arose} == set(PLAYING_TOPICS) - {"several-seats"}
    seats = [seat for each in traces for seat in each.deal.seats]
    assert {seat.number for seat in seats} == set(range(1, rules.seats + 1))
    assert sum(len(seat.hands) == 4 for seat in seats) >= 10
    assert sum(len(seat.hands[0].cards) == 8 for seat in seats) >= 10
    assert sum(bool(made.tries) for each in traces for made in each.decisions) >= 50


def test_stakes_are_sums_of_chips_within_the_limits():
    assert legal_stakes(LIVE.rules.changed(chips="5 7", min_bet=11, max_bet=14)) == [12, 14]
    assert Decimal("10.01") in legal_stakes(LIVE.rules)
    with pytest.raises(InputError, match="widen the limits"):
        legal_stakes(LIVE.rules.changed(chips="5", min_bet=6, max_bet=9))


@pytest.mark.parametrize(
    ("fault", "most_cards"),
    [("only-one-ace-demoted", 6), ("several-aces-all-low", 6), ("dealer-ace-never-demoted", 6)],
)
def test_a_fault_shrinks_to_one_seat_and_few_cards(fault, most_cards):
    def differs(case):
        assert_legal(LIVE, case)
        return replies(LIVE, case, [fault]) != replies(LIVE, case)

    found = [case for case in generate(LIVE.rules, 150, 3) if len(case.bets) > 2 and differs(case)]
    assert len(found) >= 3
    for case in found[:3]:
        small = shrink(LIVE.rules, case, differs)
        assert differs(small)
        assert [(bet.seat, bet.stake) for bet in small.bets] == [(1, 10)]
        assert len(small.cards) <= most_cards, small


@pytest.mark.parametrize("seed", range(6))
def test_candidates_are_legal_and_within_the_budget(seed):
    profile = random_profile(seed)
    case = max(generate(profile.rules, 20, seed), key=lambda each: len(each.acts))
    seen = []

    def differs(candidate):
        assert_legal(profile, candidate)
        seen.append(candidate)
        return len(seen) % 15 == 0

    shrink(profile.rules, case, differs, budget=60)
    assert 0 < len(seen) <= 60
    assert shrink(profile.rules, case, lambda _: True, budget=0) == case
