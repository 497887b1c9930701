from collections import Counter
from decimal import Decimal

import pytest

from shoecert import load_profile
from shoecert.scenarios.exploring.generate import generate, legal_stakes, trace
from shoecert.scenarios.exploring.shrink import shrink
from shoecert_drivers.tables.simulated import SimulatedTable
from shoecert_drivers.tables.wagers import bet_request
from shoecert_engine import InputError
from shoecert_engine.topics import PLAYING_TOPICS
from tests.support import random_profile
from tests.wager_games import NEW_RULES, SIX_BETS, game, random_game

LIVE = load_profile("live")


def replies(profile, case, faults=()):
    table, bets = SimulatedTable(profile.terms, faults), [bet_request(bet) for bet in case.bets]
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
    not_in_this_game = {"several-seats", "side-bets", "bets-behind", "even-money", "time-out"}
    assert {topic for each in traces for topic in each.deal.arose} == set(PLAYING_TOPICS) - not_in_this_game
    seats = [seat for each in traces for seat in each.deal.seats]
    assert {seat.number for seat in seats} == set(range(1, rules.seats + 1))
    assert sum(len(seat.hands) == 4 for seat in seats) >= 10
    assert sum(len(seat.hands[0].cards) == 8 for seat in seats) >= 10
    assert sum(bool(made.tries) for each in traces for made in each.decisions) >= 50


@pytest.mark.exhaustive
def test_every_line_and_every_kind_of_wager_comes_up():
    profile = game(*SIX_BETS, bet_behind="chooses", **NEW_RULES)
    traces = [trace(profile.rules, case) for case in generate(profile.rules, 1000, 1)]
    seats = [seat for each in traces for seat in each.deal.seats]
    met = {(wager.bet.name, wager.line.name) for seat in seats for wager in seat.side_bets}
    assert met >= {(bet.name, line.name) for bet in profile.side_bets for line in bet.lines}
    split = [backing for seat in seats if len(seat.hands) > 1 for backing, _ in seat.backers]
    assert len({(each.follows, each.insures) for each in split}) == 8
    answers = {(made.offered[0], made.action) for each in traces for made in each.decisions}
    assert answers >= {(offer, each) for offer in ("even-money", "surrender") for each in (offer, "decline")}
    drawn = {len(made.cards) for each in traces for made in each.decisions if made.action == "time-out"}
    assert drawn >= {0, 1, 2}


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", range(6))
def test_rounds_with_other_wagers_are_whole_and_shrink_to_whole_ones(seed):
    profile = random_game(seed).with_settings({"decks": 1 + seed % 2, "bet_behind": "chooses", **NEW_RULES})
    cases = list(generate(profile.rules, 60, seed))
    for case in cases:
        assert_legal(profile, case)

    def differs(candidate):
        assert_legal(profile, candidate)
        return any(bet.behind for bet in candidate.bets) and "time-out" in [act for _, act in candidate.acts]

    small = shrink(profile.rules, max(filter(differs, cases), key=lambda case: len(case.bets)), differs)
    assert [each.stake for bet in small.bets for each in (*bet.side_bets, *bet.behind)] == [10]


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
