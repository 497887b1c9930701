"""Builders that several test modules share."""

import copy
import csv
import json
import random
from ast import literal_eval
from decimal import Decimal
from functools import cache

import pytest

from shoecert import load_profile
from shoecert.judge.recorded import RecordedPlay, binding_limits
from shoecert.runs.audit import judge_play
from shoecert.scenarios.features import built_in_features, compile_features
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.shoes.events import CardRead
from shoecert_drivers.tables.simulated import play_session
from shoecert_engine.settings import SETTINGS

PROFILES = ["live", "live-vip", "online", "online-multihand"]
HOUSE_RULES = [{"split_plays": "second"}, {"insurance": False}, {"double_on": "none"}]
"""Values that no built-in profile has or leaves open, and that rule out many scenarios."""


def sampled(values, quick=1):
    """Parameters of which only the first few run without `-m exhaustive`."""
    marks = [()] * quick + [pytest.mark.exhaustive] * len(values)
    return [pytest.param(value, marks=mark) for value, mark in zip(values, marks, strict=False)]


def settled(name="live", **changes):
    """A profile with no open setting, so that every difference is a finding."""
    profile = load_profile(name)
    return profile.with_settings({key: profile.values[key] for key in profile.open_settings} | changes)


def random_profile(seed):
    chooser = random.Random(seed)
    changes = {name: chooser.choice(s.values) for name, s in SETTINGS.items() if s.values}
    changes["max_cards"] = chooser.choice([0, 0, 3, 4, 5, 8])
    changes["decks"] = chooser.choice([2, 6, 8])
    return settled("live", **changes)


def session(profile, rounds, seed=1, faults=(), **options):
    """A simulated table's records, and its shoe's events by round."""
    played = list(play_session(profile.terms, rounds, seed, faults, **options))
    events = [[CardRead(c, burn=True) for c in p.burned] + [CardRead(c) for c in p.cards] for p in played]
    return [p.record for p in played], events


def flat(events_by_round):
    return [event for events in events_by_round for event in events]


def judged(records, profile, events=None, batch=97):
    """The result of auditing records and shoe events that are held in memory."""
    entries = [parse_round(record, f"log:{line}") for line, record in enumerate(records, 1)]
    batches = (
        None if events is None else lambda: (events[n : n + batch] for n in range(0, len(events), batch))
    )
    return judge_play(RecordedPlay(lambda: entries, batches, binding_limits(profile)), profile)


def blamed(result):
    return [(finding.round, finding.kind) for finding in result.findings]


def write_log(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def write_features(folder, *names):
    """Each file has one scenario, with a stake of its own."""
    for stake, name in enumerate(names, 10):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(
            f"@play @LIVE-21\nFeature: Payment\n  Scenario: A win on {stake}\n"
            f"    Given seat 1 stakes {stake} and is dealt T T\n    And the dealer shows 9 over a hidden 8\n"
            f"    When seat 1 stands\n    Then seat 1 wins {stake}\n"
        )
    return folder


def hand(cards, actions, returned, stake="10"):
    return {"cards": cards.split(), "actions": actions.split(), "stake": stake, "returned": returned}


def seat(*hands, number=1, stake="10", **more):
    return {"seat": number, "stake": stake, "hands": list(hands), **more}


def round_of(dealer, *seats, number=1, **more):
    return copy.deepcopy({"round": str(number), "dealer": dealer.split(), "seats": list(seats), **more})


OUTSIDE_SETTINGS = {
    "dealer_hits_soft_17": True,
    "peek": "ace-and-ten",
    "dealer_draws": "always",
    "max_hands": 4,
    "split_deal": "one-at-a-time",
    "resplit_plays": "last",
    "surrender": "late",
    "stand_on_21": False,
    "min_bet": 1,
}


def outside_rounds(shared):
    """The outside simulator's rounds, in the round-log format."""
    words = {"H": "hit", "S": "stand", "D": "double", "P": "split", "R": "surrender"}

    def names(values):
        return [{11: "A", 10: "T"}.get(value, str(value)) for value in values]

    with (shared / "data/outside-simulator-rounds.csv").open(encoding="utf-8", newline="") as file:
        for number, row in enumerate(csv.DictReader(file), 1):
            hands = [
                {
                    "cards": names(cards),
                    "actions": [words[a] for a in taken if a != "N"],
                    "stake": 1 + ("D" in taken),
                }
                for cards, taken in zip(
                    literal_eval(row["player_final"]), literal_eval(row["actions_taken"]), strict=True
                )
            ]
            returned = sum(hand["stake"] for hand in hands) + Decimal(row["win"])
            seats = [{"seat": 1, "stake": 1, "hands": hands, "returned": str(returned)}]
            yield {
                "round": number,
                "shoe": row["shoe_id"],
                "dealer": names(literal_eval(row["dealer_final"])),
                "seats": seats,
            }


@cache
def built_in_scenarios():
    return compile_features(built_in_features())
