"""The built-in scenarios, with nothing explored, against the simulated table's faults beyond the main game."""

import pytest

from shoecert import load_profile
from shoecert.core.paytables import SideBetEntry
from shoecert.runs.suite.driving.session import InProcess
from shoecert.scenarios.features import built_in_features
from shoecert.tools.power import Bench
from shoecert_drivers.tables.simulated import FAULTS, SimulatedTable
from tests.wager_games import NEW_RULES, SIX_BETS, game

TAGS = "play and (side-bets or bets-behind or time-out or even-money or surrender or card-cap)"
OTHER_RULES = {"max_hands": 4, "max_cards": 5, "bet_behind": "chooses"}
OWN_BET = SideBetEntry(
    name="Odd ones",
    cards="seat",
    lines=[
        {"name": "Unsuited 13", "pays": "7:2", "total": 13, "same_suit": False},
        {"name": "Seven", "pays": "3:1", "total": 7},
    ],
)
GAMES = {
    "six bets": game(*SIX_BETS, bet_behind="chooses"),
    "follows": game(bet_behind="follows"),
    "two bets": game("Perfect Pairs", "21+3"),
    "new rules": game(
        "Perfect Pairs", "Bust It", peek="ace-and-ten", at_max_cards="win-always", **NEW_RULES, **OTHER_RULES
    ),
    "no peek": game(
        "Lucky Ladies",
        double_after_hit=True,
        payout_unit="1",
        hole_card="none",
        dealer_blackjack_takes="original",
        at_max_cards="win-always",
        **NEW_RULES,
        **OTHER_RULES,
    ),
    "late surrender": game(
        "Royal Match",
        surrender="late",
        timeout_decision="stand",
        even_money=True,
        insurance=False,
        at_max_cards="win",
        payout_unit="1",
        rounding="up",
        **OTHER_RULES,
    ),
    "own bet": game(surrender="late").with_side_bets([OWN_BET]),
    "one deck": game(*SIX_BETS, bet_behind="chooses", decks=1),
}
# Those that show in the main game are swept with the built-in profiles.
PLAIN = [load_profile(name).terms for name in ("live-vip", "online-multihand")]
NEW = [name for name, fault in FAULTS.items() if not any(map(fault.applies, PLAIN))]


def missed_under(profile, tags=TAGS):
    bench = Bench(profile, built_in_features(), tags)
    applicable = [
        name for name in NEW if FAULTS[name].shows_in != "betting" and FAULTS[name].applies(profile.terms)
    ]
    return applicable, [name for name in applicable if not any(bench.catching(name))], bench.false_alarms


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", GAMES)
def test_each_fault_that_applies_is_caught_and_the_sound_table_passes(name):
    applicable, missed, false_alarms = missed_under(GAMES[name])
    assert applicable
    assert (missed, false_alarms) == ([], [])


@pytest.mark.exhaustive
def test_the_sound_table_passes_the_whole_suite_and_explored_rounds(run_on, monkeypatch):
    profile = GAMES["no peek"]
    monkeypatch.setattr("shoecert.cli.spec.load_profile", lambda *_: profile)
    ran = run_on(InProcess(SimulatedTable(profile.terms)), "--explore", 60, "--seed", 1)
    assert (ran.code, ran.json["findings"], ran.json["scenarios"]["not_run"]) == (0, [], 0)
