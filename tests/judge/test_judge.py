"""Money and play, judged from the log alone."""

import copy
import random
from decimal import Decimal
from itertools import pairwise

import pytest

from shoecert import load_profile
from shoecert_drivers.tables.simulated import FAULTS
from shoecert_engine.cards import DECK
from tests.support import (
    blamed,
    flat,
    hand,
    judged,
    random_profile,
    round_of,
    sampled,
    seat,
    session,
    settled,
)

WIN = seat(hand("T T", "stand", "20"))
SPLIT = [hand("8 T", "split stand", "20"), hand("8 5", "stand", "0")]


@pytest.mark.parametrize(
    ("record", "found"),
    [
        (round_of("T 8", seat(hand("T T", "stand", "19.99"))), [("payout", "LIVE-22", "20", "19.99")]),
        (
            round_of("9 9", seat(hand("A K", "", "25.0000000000000001"))),
            [("payout", "LIVE-21", "25", "25.0000000000000001")],
        ),
        (
            round_of("T 7", seat(hand("8 T", "split stand", "0"), hand("8 5", "stand", "20"))),
            [("payout", "LIVE-22", "20", "0"), ("payout", "LIVE-22", "0", "20")],
        ),
        (
            round_of("T 8", seat(hand("T T", "stand", "21")), seat(hand("T 9", "stand", "19"), number=2)),
            [("payout", "LIVE-22", "20", "21"), ("payout", "LIVE-22", "20", "19")],
        ),
        (round_of("T 6", WIN), [("dealer", "LIVE-19", "draw on 16", "stand on 16")]),
        (round_of("T 7 2", WIN), [("dealer", "LIVE-20", "stand on 17", "draw on 17")]),
        (round_of("T 7 4", WIN), [("dealer", "LIVE-20", "stand on 17", "draw on 17")]),
        (round_of("T", WIN), [("deal", "LIVE-05", "2 cards", "1 card")]),
        (round_of("T 8", seat(hand("T 5 5", "stand", "20"))), [("deal", "LIVE-05", "2 cards", "3 cards")]),
        (round_of("T 8", seat(hand("5 6 9", "double", "20"))), [("stake", "LIVE-12", "20", "10")]),
        (
            round_of("T 8", seat(hand("5 4 2 9", "double hit", "40", "20"))),
            [("decision", "LIVE-12", "no hit", "hit")],
        ),
        (
            round_of("T 8", seat(hand("T 5 5", "stand hit", "20"))),
            [("decision", "LIVE-10", "no more actions", "stand, hit")],
        ),
        (
            round_of("T 7", seat(hand("9 T", "split", "20"), hand("8 5", "", "0"))),
            [("decision", "LIVE-13", "no split", "split")],
        ),
        (
            round_of("T 7", seat(hand("8 T", "stand", "20"), hand("8 5", "", "0"))),
            [("deal", "LIVE-14", "1", "2")],
        ),
        (
            round_of("T 8", WIN | {"insurance": {"stake": "5", "returned": "0"}}),
            [("decision", "LIVE-25", "not offered", "sold")],
        ),
        (
            round_of("A 8", WIN | {"insurance_offered": False}),
            [("decision", "LIVE-25", "offered", "not offered")],
        ),
        (
            round_of("A 8", WIN | {"insurance": {"stake": "4", "returned": "0"}}),
            [("stake", "LIVE-26", "5", "4")],
        ),
        (round_of("T 8", WIN | {"returned": "21"}), [("payout", "LIVE-22", "20", "21")]),
        (round_of("T 8", WIN | {"seat": 8}), [("decision", "LIVE-01", "seats 1 to 7", "8")]),
        (
            round_of("T 8", seat(hand("T T", "", "8", "4"), stake="4")),
            [("stake", "LIVE-02", "at least 5", "4")],
        ),
        (round_of("T A", seat(hand("T T", "", "0"))), [("decision", "LIVE-18", "a decision", "none")]),
        (round_of("A T", seat(hand("T T", "stand", "0"))), [("decision", "LIVE-18", "no stand", "stand")]),
        (round_of("T", seat(hand("T", "", "0")), void="misdeal"), [("payout", None, "10", "0")]),
    ],
)
def test_one_fault_is_named(record, found):
    result = judged([record], settled())
    assert [(f.kind, f.clause, f.expected, f.observed) for f in result.findings] == found
    assert result.verdict == "FAIL"


@pytest.mark.parametrize(
    "record",
    [
        round_of("T 8", seat(hand("T T", "", "20"))),
        round_of("T 8", WIN, void=0),
        round_of("T 8", WIN, void="False"),
        round_of("T 8", seat(hand("A K", "stand", "25"))),
        round_of("A K", seat(hand("A K", "stand", "10"))),
        round_of("T 8", seat(hand("T 5 T", "hit stand", "0"))),
        round_of("T 8", seat(hand("5 6 9", "double stand", "40", "20"))),
        round_of("T 8", WIN | {"insurance": {"stake": 0, "returned": 0}, "anything": [1]}),
        round_of("10h 8", seat(hand("10 t♥", "Stand", 20, 10), stake=10)),
        round_of("A K", seat(hand("T T", "", None), insurance={"stake": "5"}, returned="15")),
    ],
)
def test_what_the_format_allows_passes(record):
    assert judged([record], settled()).verdict == "PASS"


@pytest.mark.parametrize("returns", [("0", "10"), ("10", "0")])
def test_either_split_hand_may_bear_the_one_stake_lost(returns):
    record = round_of("T A", seat(hand("8 T", "split stand", returns[0]), hand("8 5", "stand", returns[1])))
    assert judged([record], settled(dealer_blackjack_takes="original")).verdict == "PASS"


def test_an_assumed_bet_limit_is_not_held_against_a_table():
    assert (
        judged([round_of("T 8", seat(hand("T T", "", "2", "1"), stake="1"))], load_profile("live")).verdict
        == "PASS"
    )


def test_a_fourth_seat_is_found():
    seats = [WIN | {"seat": number, "player": "p"} for number in (1, 2, 3, 4)]
    assert judged([round_of("T 8", *seats[:3])], settled("live-vip")).verdict == "PASS"
    assert [f.clause for f in judged([round_of("T 8", *seats)], settled("live-vip")).findings] == ["VIP-02"]


def test_voids_are_counted_apart_and_listed():
    void = round_of("T", seat(hand("T", "", "10")), void="card exposed", number=2)
    result = judged(
        [round_of("T 8", WIN), void, round_of("", number=3), round_of("T 8", WIN, number=4, burned=2)],
        settled(),
    )
    assert (result.verdict, result.rounds.passed, result.rounds.void) == ("PASS", 2, 2)
    assert ["card exposed" in result.listed[0], "2 cards burned" in result.listed[1]] == [True, True]


@pytest.mark.parametrize(
    ("rounds", "cards", "shoes", "blame"),
    [(2, "TS 9", "11", ["2"]), (2, "TS 9", "12", []), (4, "K Q", "1111", []), (5, "T T", "11111", ["5"])],
)
def test_more_copies_than_the_pack_holds(rounds, cards, shoes, blame):
    dealers = ["T J"] * 5 if "9" not in cards else ["9 T"] * 5
    records = [
        round_of(dealers[n], seat(hand(cards, "", "10")), number=n + 1, shoe=shoes[n]) for n in range(rounds)
    ]
    assert blamed(judged(records, settled(decks=1))) == [(number, "shoe") for number in blame]


@pytest.mark.parametrize("name", sampled(["online-multihand", "live"]))
@pytest.mark.exhaustive
def test_every_fault_of_the_simulated_table_that_shows_in_play_fails(name, monkeypatch):
    monkeypatch.setattr("shoecert.judge.conclude._explain", lambda *_: None)
    profile = settled(name, peek="ace-and-ten")
    rare = {"ninth-card", "split-needs-same-rank", "no-insurance-on-natural", "doubled-21-tie-wins"}
    for fault in sorted(set(FAULTS) - rare):
        if FAULTS[fault].shows_in in ("play", "offers") and FAULTS[fault].applies(profile.values):
            sessions = (session(profile, 150, seed, [fault], strategy="random") for seed in range(40))
            assert any(judged(log, profile, flat(cards)).verdict == "FAIL" for log, cards in sessions), fault


@pytest.mark.parametrize("seed", sampled(range(60), 20))
def test_a_sound_table_passes_under_any_rules(seed):
    profile = random_profile(seed)
    records, events = session(profile, 60, seed, strategy="random")
    result = judged(records, profile, flat(events))
    assert (result.verdict, result.findings) == ("PASS", [])


def changes_to(record, following, chance):
    """Each way of changing one amount or one card of a record."""
    wagers = [(s, "stake") for s in record["seats"]]
    for entry in record["seats"]:
        for wager in entry["hands"] + ([entry["insurance"]] if "insurance" in entry else []):
            wagers += [(wager, "stake"), (wager, "returned")]
    for holder, key in wagers:
        yield holder, key, str(Decimal(holder[key]) + Decimal(chance.choice(["0.01", "1", "10"])))
    # An added card that also opens the following round could be the fault of either.
    opening = following["seats"][0]["hands"][0]["cards"][0]
    for holder, key in [(record, "dealer")] + [(h, "cards") for s in record["seats"] for h in s["hands"]]:
        cards = holder[key]
        place = chance.randrange(len(cards))
        other = chance.choice([card for card in DECK if card not in (cards[place], opening)])
        yield holder, key, [*cards[:place], other, *cards[place + 1 :]]
        yield holder, key, [*cards, other]
        yield holder, key, cards[:-1]


@pytest.mark.parametrize("seed", sampled(range(12), 3))
def test_any_one_change_to_money_or_cards_fails_that_round_alone(seed, monkeypatch):
    monkeypatch.setattr("shoecert.judge.conclude._explain", lambda *_: None)
    profile, chance = random_profile(seed), random.Random(seed)
    records, events = session(profile, 7, seed, strategy="random")
    for record, following in pairwise(records[1:5]):
        for holder, key, value in changes_to(record, following, chance):
            original, holder[key] = holder[key], value
            result = judged(copy.deepcopy(records), profile, flat(events))
            holder[key] = original
            assert (result.verdict, {f.round for f in result.findings}) == ("FAIL", {record["round"]}), (
                key,
                value,
            )
