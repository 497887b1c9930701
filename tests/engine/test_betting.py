"""What the engine does where the clauses are silent, so that no scenario can say it."""

from random import Random

import pytest

from shoecert.core.profile import built_in_profiles, load_profile
from shoecert_drivers.tables.engine_table import EngineTable
from tests.support import sampled


class Desk:
    def __init__(self, profile="live-vip", **settings):
        self.table = EngineTable(load_profile(profile).rules.changed(**settings))
        self.table.handle({"op": "reset", "balances": {"Ann": "100"}})

    def do(self, steps):
        """Ann's requests, as `chip 1 5; undo`. Gives the topic that refused the last, or None."""
        reply = {"ok": True}
        for step in steps.split("; "):
            assert reply["ok"], reply
            op, *values = step.split()
            request = {"op": op, "player": "Ann", "round": "1", "cards": ["T"] * 8, "action": "stand"}
            if values:
                request |= {"seat": int(values[0]), "seconds": int(values[0]), "amount": values[-1]}
            reply = self.table.handle(request)
        return reply.get("topic")

    def bets(self):
        return {seat["seat"]: seat["bet"] for seat in self.table.handle({"op": "look"})["table"]["seats"]}


@pytest.mark.parametrize(
    ("steps", "topic"),
    [
        ("sit 1; confirm", "confirm"),
        ("sit 1; chip 1 4.99; confirm", "bet-limits"),
        ("sit 1; chip 1 50; chip 1 0.01", "bet-limits"),
        ("sit 1; chip 1 -5", "chips"),
        ("sit 1; undo", "main-seat"),
        ("sit 1; sit 2; cancel", "main-seat"),
        ("sit 1; sit 2; leave 1", "main-seat"),
        ("sit 1; chip 1 10; lower 1 5", "main-seat"),
        ("sit 1; sit 2; lower 2 0", "chips"),
        ("sit 1; repeat", "repeat"),
        ("sit 1; chip 1 5; confirm; chip 1 5", "confirm"),
        ("sit 1; chip 1 5; confirm; undo", "confirm"),
        ("sit 1; sit 2; confirm; leave 2", "confirm"),
        ("sit 1; wait 20; open", "round-running"),
        ("sit 1; start; start", "round-running"),
        ("sit 1; chip 1 5; confirm; start; open", "round-running"),
    ],
)
def test_refusals_name_their_topic(steps, topic):
    assert Desk(max_bet=50).do(steps) == topic


@pytest.mark.parametrize(
    ("profile", "steps", "bets"),
    [
        ("live-vip", "sit 1; chip 1 10; chip 1 5; leave 1; sit 1", {1: "0"}),
        ("live-vip", "sit 1; sit 2; chip 1 10; chip 2 5; undo", {1: "0", 2: "10"}),
        ("live-vip", "sit 1; chip 1 10; confirm; sit 2; chip 2 5; wait 99", {1: "10", 2: "5"}),
        ("live-vip", "sit 1; chip 1 10; confirm; sit 2; chip 2 5; confirm; wait 99", {1: "10", 2: "10"}),
        ("live-vip", "sit 1; chip 1 5; chip 1 5; confirm; start; act 1; open; repeat; undo", {1: "0"}),
        ("live-vip", "sit 1; chip 1 5; confirm; start; act 1; open; start; open; repeat", {1: "5"}),
        ("online-multihand", "sit 1; sit 2; chip 2 5; chip 1 5; chip 2 1; undo; undo", {1: "0", 2: "5"}),
        ("online-multihand", "sit 1; sit 2; chip 2 5; chip 1 5; wait 99; cancel; leave 1", {2: "0"}),
    ],
)
def test_what_stays_on_the_seats(profile, steps, bets):
    desk = Desk(profile)
    assert desk.do(steps) is None
    assert desk.bets() == bets


@pytest.mark.parametrize("name", sampled(built_in_profiles()))
def test_in_any_order_a_refusal_changes_nothing_and_no_balance_is_overdrawn(name):
    random, table = Random(5), EngineTable(load_profile(name).rules)
    ops = ["sit", "chip", "confirm", "act", "act"] * 3 + ["leave", "lower", "undo", "cancel", "repeat"]
    ops += ["wait", "start", "open", "open"]
    settled = 0
    for count in range(6000):
        request = {
            "op": {1: "deal", 3: "reset"}.get(count % 200) or random.choice(ops),
            "balances": {"Ann": "30", "Bob": "12"},
            "bets": [{"seat": 1, "stake": "5"}],
            "player": random.choice(["Ann", "Ann", "Bob"]),
            "seat": random.choice([0, 1, 1, 1, 2, 3]),
            "amount": random.choice(["1", "5", "5", "25"]),
            "seconds": random.randrange(12),
            "round": str(count),
            "cards": random.choices("A5589T", k=random.choice([3, 5, 40, 40])),
            "action": random.choice(["hit", "stand", "double", "split", "insure", "decline"]),
        }
        before, reply, after = (table.handle(each) for each in ({"op": "look"}, request, {"op": "look"}))
        assert reply["ok"] or after == before
        if after["ok"]:
            settled += "round" in reply
            assert not any(balance.startswith("-") for balance in after["table"]["balances"].values())
    assert settled > 5
