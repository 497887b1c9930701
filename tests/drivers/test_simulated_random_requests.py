"""Seeded requests, sensible and not, against what must hold at any sound table."""

import json
import re
from decimal import Decimal
from random import Random

import pytest

from shoecert import load_profile
from shoecert_drivers.tables.simulated import CHOICES, FAULTS, SOUND_TABLES, SimulatedTable
from tests.drivers.simulated_scripts import look
from tests.support import PROFILES, sampled

OPS = {
    "betting": {
        "sit": 4, "chip": 10, "confirm": 6, "start": 0.5, "leave": 1, "lower": 2, "undo": 1, "cancel": 1,
        "repeat": 2, "wait": 1,
    },
    "closed": {"start": 12, "chip": 4, "wait": 2},
    "playing": {"act": 30},
    "settled": {"open": 20, "act": 2},
}  # fmt: skip
AT_ANY_TIME = dict.fromkeys([*OPS["betting"], "open", "act", "transfer", "disconnect"], 0.5) | {
    "reconnect": 3
}
AMOUNTS = ["5", "5", "5", "25", "25", "1", "100", "0", "-5", "0.001", "7.5"]
BALANCES = ["12", "30", "60", "100", "1000"]
TABLES = {"plain": (), **SOUND_TABLES, "every-choice": tuple(CHOICES)}


def exchanges(table, seats, seed, count):
    """Each request with its reply, and the looks before and after it."""
    chance = Random(seed)
    table.handle({"op": "reset", "balances": {name: chance.choice(BALANCES) for name in ("Ann", "Bob")}})
    before, turn = look(table), None
    for number in range(count):
        weights = AT_ANY_TIME | OPS[before["phase"]]
        if any(seat["confirmed"] for seat in before["seats"]):
            weights["start"] = 12
        request = {
            "op": chance.choices(list(weights), list(weights.values()))[0],
            "player": chance.choice(["Ann", "Ann", "Bob"]),
            "seat": chance.randint(1, min(seats, 4)),
            "amount": chance.choice(AMOUNTS),
            "seconds": chance.choice([1, 5, 10, 20]),
            "action": chance.choice(["hit", "stand", "double", "split", "insure"]),
            "round": str(number),
            "cards": chance.choices(chance.choice(["A23456789T", "AT", "8A3"]), k=chance.choice([6, 99, 99])),
        }
        if before["seats"] and request["op"] != "sit" and chance.random() < 0.8:
            held = chance.choice(before["seats"])
            request |= {"player": held["player"], "seat": held["seat"]}
        if turn and request["op"] == "act" and chance.random() < 0.8:
            request |= {"seat": turn["seat"], "action": chance.choice(sorted(turn["offered"]))}
        if request["op"] == "transfer" and chance.random() < 0.3:
            request["amount"] = "-" + before["balances"][request["player"]]
        reply = json.loads(json.dumps(table.handle(request)))
        turn, after = reply.get("turn", turn), look(table)
        yield request, reply, before, after
        before = after


def stated(seen):
    """The part of a look that the protocol defines."""
    return seen["phase"], seen["seconds_left"], seen["balances"], seen["seats"]


def wagers_of(record):
    return [
        each for seat in record["seats"] for each in filter(None, [*seat["hands"], seat.get("insurance")])
    ]


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("profile", sampled(["live-vip", "online-multihand", "live", "online"]))
def test_what_must_hold_does(profile, name):
    values, rounds = load_profile(profile, {"max_bet": "60"}).values, 0
    for seed in range(12):
        money = round_id = None
        table = SimulatedTable(values, choices=TABLES[name])
        for request, reply, before, after in exchanges(table, values["seats"], seed, 250):
            op, balances = request["op"], [Decimal(each) for each in after["balances"].values()]
            money = sum(map(Decimal, before["balances"].values())) if money is None else money
            if not reply["ok"]:
                assert stated(after) == stated(before), request
            elif op == "transfer":
                money += Decimal(request["amount"])
            elif op == "start":
                round_id = request["round"]
            elif op in ("chip", "lower"):
                assert before["phase"] == "betting" and Decimal(request["amount"]) >= 0
            if record := reply.get("round"):
                assert record["round"] == round_id
                assert all(Decimal(seat["stake"]) >= Decimal(values["min_bet"]) for seat in record["seats"])
                money += sum(Decimal(each["returned"]) - Decimal(each["stake"]) for each in wagers_of(record))
                rounds += 1
            assert after["phase"] == "playing" or sum(balances) == money, request
            assert min(balances) >= 0, request
            assert all(0 <= Decimal(seat["bet"]) <= 60 for seat in after["seats"])
    assert rounds > 20


@pytest.mark.parametrize("profile", sampled(PROFILES))
def test_a_fault_that_does_not_apply_changes_nothing(profile):
    values = load_profile(profile).values
    idle = [name for name, fault in FAULTS.items() if not fault.applies(values)]
    for seed in range(12):
        sound, faulty = (
            list(exchanges(SimulatedTable(values, faults), values["seats"], seed, 250))
            for faults in ([], idle)
        )
        assert sound == faulty


@pytest.mark.parametrize("seed", sampled(range(200), 20))
def test_any_faults_and_choices_together_answer_every_request(seed):
    chance = Random(seed)
    values = load_profile(chance.choice(PROFILES)).values
    faults = chance.sample(sorted(FAULTS), chance.choice([3, 10, 40, len(FAULTS)]))
    table = SimulatedTable(values, faults, chance.choice(list(TABLES.values())))
    for _, reply, _, after in exchanges(table, values["seats"], seed, 300):
        assert reply["ok"] or reply["reason"]
        assert all(re.fullmatch(r"-?\d+(\.\d+)?", balance) for balance in after["balances"].values())
