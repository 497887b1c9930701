"""Side bets, bets behind and the later settings at a sound simulated table, worked out from the rules."""

import hashlib
import json
from collections import Counter

import pytest

from shoecert import load_profile
from shoecert_drivers.tables.simulated import SOUND_TABLES, SimulatedTable, play_session
from tests.drivers.simulated_scripts import BET, summary, table_after
from tests.drivers.simulated_wagers import (
    SIDE_BETS,
    act,
    backer,
    bet,
    deal,
    line,
    played,
    returns,
    side_bet,
    terms,
)

EARLY = {"surrender": "early"}
EVERYTHING = EARLY | {"even_money": True, "timeout_decision": "hit-to-11"}


@pytest.mark.parametrize(
    ("cards", "conditions", "won", "lost"),
    [
        ("seat", {"same_rank": True}, "K 9 K 9", "K 9 T 9"),
        ("seat", {"same_suit": False}, "KS 9 2C 9", "KS 9 2S 9"),
        ("seat", {"same_suit": True}, "KS 9 2S 9", "K 9 2 9"),
        ("seat", {"same_colour": True}, "KH 9 2D 9", "KH 9 2 9"),
        ("seat", {"straight": True}, "A 9 K 9", "A 9 A 9"),
        ("seat", {"suit": "H"}, "KH 9 2H 9", "KH 9 2D 9"),
        ("seat", {"dealer_blackjack": False}, "9 T 9 6 5", "9 T 9 A"),
        ("seat+up", {"straight": True}, "3 2 A T 9", "K 2 A T 9"),
        ("seat+up", {"ranks": "T 7 7"}, "7 7 T T", "7 7 K T"),
        ("seat+up", {"total": 21}, "A 9 A 9", "A 8 A 9"),
        ("dealer", {"total": 22}, "9 T 9 6 6", "9 T 9 6 7"),
        ("dealer", {"bust": False, "count": 3}, "9 T 9 6 A", "9 T 9 6 6"),
        ("dealer", {"count_from": 3}, "9 T 9 2 2 3", "9 T 9 7"),
        ("dealer", {"seat_blackjack": True}, "A 9 K 9", "T 9 K 9"),
    ],
)
def test_each_condition(cards, conditions, won, lost):
    defined = [side_bet("own", cards, line("3:1", **conditions))]
    records = [played(each, bets=[bet("own")], side_bet=defined)[0] for each in (won, lost)]
    assert [returns(record, "side_bets") for record in records] == ["8", "0"]


def test_the_record_of_every_kind_of_wager():
    bets = [bet(behind=[backer("split", insures=True)]) | {"side_bets": [{"name": "PAIR BET", "stake": "2"}]}]
    record, _ = played("4 A 4 7 2 T 3 T", "N N P O", bets, **EVERYTHING)
    hands = [
        {"cards": ["4", "2", "3", "T"], "actions": ["split", "hit", "hit", "stand"], "timed_out": True},
        {"cards": ["4", "T"], "actions": ["stand"]},
    ]
    insurance = {"stake": "10", "returned": "0"}
    assert record["seats"] == [
        {
            "seat": 1,
            "stake": "10",
            "insurance_offered": True,
            "hands": [
                hands[0] | {"stake": "10", "returned": "20"},
                hands[1] | {"stake": "10", "returned": "0"},
            ],
            "side_bets": [{"name": "PAIR BET", "stake": "2", "returned": "14"}],
            "behind": [
                {"player": "b", "stake": "20", "returned": "40", "follows": ["split"], "insurance": insurance}
            ],
        }
    ]


def test_under_follows_a_backer_has_no_choice():
    record, _ = played("9 9 9 8 2 T T", "P D", [bet(behind=[backer()])], bet_behind="follows")
    assert record["seats"][0]["behind"] == [{"player": "b", "stake": "20", "returned": "120"}]


@pytest.mark.parametrize(
    ("changes", "asked"),
    [
        ({}, ["1 even-money", "2 insure", "2 surrender", "2 hit"]),
        ({"insurance": False}, ["1 even-money", "2 surrender", "2 hit"]),
        ({"peek": "never"}, ["1 even-money", "2 insure", "2 hit"]),
    ],
)
def test_the_order_of_turns_before_play(changes, asked):
    record, turns = played("A T A K 6 9", bets=[bet(), bet(seat=2)], **EVERYTHING | changes)
    assert [f"{turn['seat']} {turn['offered'][0]}" for turn in turns] == asked
    assert ("surrender" in turns[-1]["offered"]) == ("2 surrender" not in asked)
    first = record["seats"][0]
    assert (first["insurance_offered"], first["hands"][0]["actions"]) == (False, [])


@pytest.mark.parametrize(
    ("script", "balance"),
    [
        ("start AAKK; act 1 even-money", 110),
        ("start AAK9; act 1 even-money", 110),
        ("start TA6K; act 1 decline; act 1 surrender", 95),
        ("start TA6K; act 1 insure; !act 1 time-out; act 1 surrender", 105),
        ("start 5969T; !act 2 time-out; act 1 time-out", 110),
    ],
)
def test_the_wallet(script, balance):
    assert summary(table_after(f"{BET}; {script}", **EVERYTHING)) == f"settled {balance} 50 1A=0"


@pytest.mark.parametrize(
    ("placed", "changes", "reason"),
    [
        (bet("lottery"), {}, "no side bet 'lottery'"),
        (bet("pair 0"), {}, "above 0"),
        (bet(behind=[backer(stake="-5")]), {}, "above 0"),
        (bet(behind=[backer()]), {"bet_behind": "unchecked"}, "no bets behind"),
        (bet(behind=[backer("hit")]), {}, "follows cannot be"),
        (bet(behind=[backer(insures="no")]), {}, "insures cannot be"),
        (bet() | {"side_bets": ["pair"]}, {}, "a list of objects"),
        (bet() | {"side_bets": [{"name": "pair"}]}, {}, "plain decimal"),
    ],
)
def test_a_refused_deal_leaves_the_round_in_play(placed, changes, reason):
    table = SimulatedTable(terms(**changes))
    deal(table, "T 9 T 9", [bet()])
    reply = deal(table, "T 9 6 9", [placed])
    assert not reply["ok"] and reason in reply["reason"]
    assert not act(table, "O")["ok"]  # The game has no rule for a time-out.
    assert returns(act(table, "S")["round"], "hands") == "20"


def test_an_action_that_runs_out_of_cards_keeps_every_wager():
    table = SimulatedTable(terms(**EVERYTHING))
    deal(table, "2 A 2 9 3", [bet("pair", behind=[backer(insures=True)])])
    assert [act(table, letter)["ok"] for letter in "NNO"] == [True, True, False]
    record = act(table, "S")["round"]
    assert (returns(record, "side_bets"), returns(record, "behind")) == ("14", "0 +10/0")
    assert record["seats"][0]["hands"] == [
        {"cards": ["2", "2"], "actions": ["stand"], "stake": "10", "returned": "0"}
    ]


def test_choices_reach_the_new_wagers():
    table = SimulatedTable(terms(**EVERYTHING), choices=[*SOUND_TABLES["minimal"], "two-decimals"])
    capabilities = table.handle({"op": "hello", "protocol": 1})["capabilities"]
    assert capabilities == ["play", "betting", "side-bets", "bets-behind", "time-outs"]
    deal(table, "T A T 8", [bet("pair", behind=[backer(insures=True)])])
    record = [act(table, letter) for letter in "NNO"][-1]["round"]
    assert (returns(record, "side_bets"), returns(record, "behind")) == ("14.00", "40.00 +10.00/0.00")
    assert record["seats"][0]["hands"][0]["actions"] == ["stand"]


@pytest.mark.parametrize("strategy", ["sensible", "random"])
def test_a_session_uses_every_wager(strategy):
    session = play_session(terms(**EVERYTHING), 100, 1, strategy=strategy)
    seats = [seat for each in session for seat in each.record["seats"]]
    backers = [each for seat in seats for each in seat.get("behind", [])]
    assert {each["name"] for seat in seats for each in seat.get("side_bets", [])} == {
        each["name"] for each in SIDE_BETS
    }
    assert {len(seat.get("behind", [])) for seat in seats} == {0, 1, 2}
    assert len({tuple(each["follows"]) for each in backers}) == 4
    assert any("insurance" in each for each in backers)
    assert any(hand.get("timed_out") for seat in seats for hand in seat["hands"])


def test_a_session_with_every_side_bet_on_every_seat():
    seats = (
        seat for each in play_session(terms(), 10, 1, every_side_bet=True) for seat in each.record["seats"]
    )
    assert Counter(len(seat["side_bets"]) for seat in seats).keys() == {len(SIDE_BETS)}


def test_seeded_play_without_the_new_settings_is_what_it_was():
    """The digest was taken before the table had them."""
    records = [each.record for each in play_session(load_profile("live").values, 50, 1, strategy="random")]
    assert hashlib.sha256(json.dumps(records).encode()).hexdigest()[:16] == "55acbcfb76a8fd13"
