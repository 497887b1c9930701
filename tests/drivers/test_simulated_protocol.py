"""The simulated table's protocol and betting, against results worked out from the rules."""

import random

import pytest

from shoecert import load_profile
from shoecert_drivers.tables.simulated import FAULTS, SimulatedTable
from tests.drivers.simulated_scripts import BET, FIELDS, TWO_SEATS, WON, look, request_for, table_after
from tests.drivers.simulated_wagers import WAGER_FAULTS
from tests.support import sampled


@pytest.mark.parametrize(
    ("script", "options", "bets"),
    [
        ("!sit Ann 0; !sit Ann 8; !sit Eve 1; sit Ann 7; !sit Bob 7; !chip Bob 7 5", {}, {7: "0"}),
        ("sit Ann 1; !sit Ann 2", {"profile": "live"}, {1: "0"}),
        (f"{TWO_SEATS}; sit Ann 3; !sit Ann 4", {}, {1: "0", 2: "5", 3: "5"}),
        ("sit Ann 1; !sit Ann 2", {"balance": "9.99"}, {1: "0"}),
        (TWO_SEATS, {"balance": "10"}, {1: "0", 2: "5"}),
        ("sit Ann 1; chip Ann 1 96; !sit Ann 2; chip Ann 1 4; !chip Ann 1 1", {}, {1: "100"}),
        ("sit Ann 1; chip Ann 1 20; !chip Ann 1 1; !chip Ann 1 0", {"max_bet": "20"}, {1: "20"}),
        (f"{TWO_SEATS}; !leave Ann 1; wait 9; leave Ann 2; leave Ann 1", {}, {}),
        (f"{TWO_SEATS}; wait 10; !leave Ann 2; wait 9; sit Ann 3", {}, {1: "0", 2: "5", 3: "5"}),
        (f"{TWO_SEATS}; chip Ann 2 7; !lower Ann 2 8; lower Ann 2 7; !lower Ann 1 1", {}, {1: "0", 2: "5"}),
        (f"{TWO_SEATS}; !undo Ann; chip Ann 1 7; chip Ann 1 2; chip Ann 2 1; undo Ann", {}, {1: "7", 2: "6"}),
        (f"{TWO_SEATS}; chip Ann 1 7; chip Ann 1 2; cancel Ann; !cancel Ann", {}, {1: "0", 2: "5"}),
        ("sit Ann 1; !confirm Ann; chip Ann 1 4; !confirm Ann; chip Ann 1 1; confirm Ann", {}, {1: "5"}),
        (f"{BET}; !chip Ann 1 5; !undo Ann; !cancel Ann; !leave Ann 1; wait 20; !sit Bob 2", {}, {1: "10"}),
        (f"{TWO_SEATS}; chip Ann 1 9; chip Ann 2 9; wait 20; !confirm Ann", {}, {1: "0", 2: "5"}),
        (f"{TWO_SEATS}; wait 99", {"unconfirmed_extra_seat": "removed"}, {1: "0", 2: "0"}),
        (f"{BET}; sit Ann 2; chip Ann 2 9; wait 20", {}, {1: "10", 2: "5"}),
        (f"{BET}; sit Ann 2; chip Ann 2 9; confirm Ann; wait 20", {}, {1: "10", 2: "14"}),
        (f"{BET}; !open; start T9T9; !sit Bob 2; !open; !start T9T9; act 1 stand; !start T9T9", {}, {1: "0"}),
        (f"{BET}; !start T9; start T9T9; !act 1 hit; act 1 stand; open; repeat Ann", {}, {1: "10"}),
        (f"{BET}; start 5969T; act 1 double; open; chip Ann 1 3; repeat Ann", {}, {1: "10"}),
        (f"sit Bob 2; !repeat Bob; {BET}; {WON}; repeat Ann; undo Ann", {}, {1: "0", 2: "0"}),
        (f"{BET}; start T979; act 1 stand; open; !repeat Ann", {"balance": "19"}, {1: "0"}),
        (f"{TWO_SEATS}; start T979; act 2 stand; open", {"balance": "15"}, {1: "0", 2: "5"}),
        (f"{TWO_SEATS}; start T979; act 2 stand; open", {"balance": "14"}, {1: "0"}),
        ("sit Ann 1; start; open; start; open; start", {}, {1: "0"}),
        ("sit Ann 1; start; open; start; open; start; open", {}, {}),
        (
            f"{TWO_SEATS}; !chip Ann 1 2; chip Ann 2 5; chip Ann 1 25; chip Ann 2 1; undo Ann; undo Ann",
            {"profile": "online-multihand"},
            {1: "0", 2: "5"},
        ),
        (
            "sit Ann 1; wait 999; chip Ann 1 5; confirm Ann",
            {"profile": "online-multihand"},
            {1: "5"},
        ),
        ("sit Ann 1; chip Ann 1 9; wait 20", {"faults": ["unconfirmed-bet-played"]}, {1: "9"}),
        (
            f"{TWO_SEATS}; sit Ann 3; sit Ann 4; !sit Ann 5",
            {"faults": ["fourth-seat-granted"]},
            {1: "0", 2: "5", 3: "5", 4: "5"},
        ),
        (f"{TWO_SEATS}; wait 19; leave Ann 2", {"faults": ["unseat-in-last-ten-seconds"]}, {1: "0"}),
    ],
)
def test_betting(script, options, bets):
    assert {seat["seat"]: seat["bet"] for seat in look(table_after(script, **options))["seats"]} == bets


def test_look_and_the_warning():
    table = table_after(f"{BET}; wait 8")
    assert table.handle(request_for("sit Ann 3")) == {"ok": True, "warning": True}
    seats = [
        {"seat": 1, "player": "Ann", "extra": False, "bet": "10", "confirmed": True},
        {"seat": 3, "player": "Ann", "extra": True, "bet": "5", "confirmed": False},
    ]
    balances = {"Ann": "100", "Bob": "50"}
    assert look(table) == {"phase": "betting", "seconds_left": 12, "balances": balances, "seats": seats}
    assert table.handle(request_for("sit Bob 4")) == {"ok": True}


@pytest.mark.parametrize(
    ("script", "balance", "phase", "left"),
    [
        ("wait 20", "100", "closed", "100"),
        ("start T9T9", "100", "playing", "90"),
        ("start A9K9", "100", "settled", "115"),
        ("start 898923; act 1 split", "20", "playing", "0"),
        ("start 898923; !act 1 split; !act 1 double", "19", "playing", "9"),
        ("start TA99; act 1 insure", "15", "playing", "0"),
        ("start TA99; !act 1 insure", "14", "playing", "4"),
        ("start TA9K; act 1 insure", "100", "settled", "100"),
        ("start 2929345; act 1 hit; act 1 hit; act 1 hit; !act 1 hit; act 1 stand", "100", "settled", "90"),
    ],
)
def test_balances(script, balance, phase, left):
    seen = look(table_after(f"{BET}; {script}", balance=balance))
    assert (seen["phase"], seen["balances"]["Ann"], seen["seconds_left"]) == (phase, left, None)


def test_a_deal_drops_the_balances_and_a_refused_one_drops_nothing():
    table = table_after(f"{BET}; start 5969T", balance="10")
    deal = {"op": "deal", "round": "2", "cards": list("5969T"), "bets": [{"seat": 1, "stake": "500"}]}
    assert not table.handle(deal | {"cards": ["5"]})["ok"]
    assert look(table)["phase"] == "playing"
    assert "double" in table.handle(deal)["turn"]["offered"]
    assert table.handle(request_for("act 1 double"))["round"]["seats"][0]["hands"][0]["returned"] == "2000"


def test_malformed_requests_are_refused():
    chance, table = random.Random(1), table_after(BET)
    junk = [None, True, -1, 1.5, "", "-5", "9" * 5000, [], [[]], {}, {"Ann": None}, [{"seat": []}]]
    names = ["player", "seat", "amount", "cards", "bets", "action", "round", "protocol"]
    before = look(table)
    for op in [*FIELDS, "deal", "hello", "undo", "reset", "settle", None, []] * 50:
        reply = table.handle({"op": op} | {name: chance.choice(junk) for name in names})
        assert not reply["ok"] and reply["reason"]
    assert not table.handle([])["ok"]
    assert look(table) == before


def random_rounds(table, seats):
    """Few ranks to a shoe, so that pairs, aces and long hands are common."""
    chance = random.Random(1)
    for _ in range(600):
        ranks = chance.choice(["A23456789TK", "ATK", "AAAT9", "A2", "56T", "A6T", "2", "789T"])
        bets = [{"seat": seat + 1, "stake": "10"} for seat in range(chance.randint(1, min(seats, 2)))]
        yield (reply := table.deal("1", lambda ranks=ranks: chance.choice(ranks), bets))
        while turn := reply.get("turn"):
            weights = [5 if action == "hit" else 2 for action in turn["offered"]]
            yield (reply := table.act(turn["seat"], chance.choices(turn["offered"], weights)[0]))


@pytest.mark.parametrize(
    "settings",
    [
        {"peek": "ace"},
        {"peek": "ace-and-ten"},
        {"insurance": False, "double_on": "none", "split_plays": "second"},
    ],
)
@pytest.mark.parametrize("profile", sampled(["live", "live-vip", "online", "online-multihand"]))
def test_a_fault_of_play_applies_exactly_where_it_can_show(profile, settings):
    values = load_profile(profile, settings).values
    sound = list(random_rounds(SimulatedTable(values), values["seats"]))
    # Those that need a wager or a setting which this game lacks are many, and are tried together.
    idle = [name for name in WAGER_FAULTS if not FAULTS[name].applies(values)]
    assert list(random_rounds(SimulatedTable(values, idle), values["seats"])) == sound
    for name, fault in FAULTS.items():
        if fault.shows_in in ("play", "offers") and name not in idle:
            pairs = zip(sound, random_rounds(SimulatedTable(values, [name]), values["seats"]), strict=False)
            assert any(one != other for one, other in pairs) == fault.applies(values), name
