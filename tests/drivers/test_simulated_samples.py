"""The simulated table against rounds that were settled elsewhere."""

import json
import tomllib
from decimal import Decimal

from shoecert_drivers.tables.simulated import SimulatedTable
from tests.drivers.simulated_wagers import terms


def shoe_for(seat, dealer):
    """The cards of one seat alone against the dealer, with at most one split."""
    first, *others = (hand["cards"] for hand in seat["hands"])
    if not others:
        return [first[0], dealer[0], first[1], dealer[1], *first[2:], *dealer[2:]]
    (second,) = others
    return [
        first[0],
        dealer[0],
        second[0],
        dealer[1],
        first[1],
        second[1],
        *first[2:],
        *second[2:],
        *dealer[2:],
    ]


def replay(table, seat, dealer):
    behind = [each | {"insures": "insurance" in each} for each in seat.get("behind", [])]
    reply = table.deal("1", shoe_for(seat, dealer), [seat | {"behind": behind}])
    scripts = [list(hand["actions"]) for hand in seat["hands"]]
    while turn := reply.get("turn"):
        if "insure" in turn["offered"]:
            action = "insure" if "insurance" in seat else "decline"
        else:
            script = scripts[turn["hand"] - 1]
            action = script.pop(0) if script else "stand"
        reply = table.act(seat["seat"], action)
    return reply["round"]


def money(seat):
    holders = [seat, *seat.get("behind", [])]
    insurances = [holder["insurance"] for holder in holders if "insurance" in holder]
    wagers = [*seat["hands"], *seat.get("side_bets", []), *holders[1:], *insurances]
    return [(wager.get("name"), Decimal(wager["stake"]), Decimal(wager["returned"])) for wager in wagers]


def test_every_seat_of_the_sample_is_paid_as_logged(shared):
    folder = shared / "samples/wagers"
    defined = tomllib.loads((folder / "side-bets.toml").read_text(encoding="utf-8"))["side_bet"]
    table = SimulatedTable(terms(side_bet=defined, dealer_draws="always", bet_behind="chooses"))
    rounds = [json.loads(text) for text in (folder / "rounds.jsonl").read_text(encoding="utf-8").splitlines()]
    assert len(rounds) == 120
    for logged in rounds:
        for seat in logged["seats"]:
            record = replay(table, seat, logged["dealer"])
            assert record["dealer"] == logged["dealer"]
            assert money(record["seats"][0]) == money(seat), (logged["round"], seat["seat"])
