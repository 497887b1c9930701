"""Each fault written from the protocol: what a sound table does, and what the faulty one does."""

import json

import pytest

from shoecert import load_profile
from shoecert_drivers.tables.simulated import PROTOCOL_FAULTS
from tests.drivers.simulated_scripts import (
    BET,
    TWO_SEATS,
    VIP,
    WON,
    check_fault,
    new_table,
    replies_to,
    table_after,
)

AGAIN = "chip Ann 1 10; confirm Ann"
BOB = "sit Bob 2; chip Bob 2 20"
WIN = "start T9T9; act 1 stand"
LOSS = "start T979; act 1 stand"

# The script, its right and wrong endings, then any settings.
BETTING = {
    "chip-raises-dealt-hand": (
        f"{BET}; start T9T9; !chip Ann 1 5; act 1 stand", "settled 110 50 1A=0", "settled 115 50 1A=0"),
    "late-chip-plays": (
        "sit Ann 1; wait 20; !chip Ann 1 5; start T9T9", "settled 100 50 1A=0", "playing 95 50 1A=5"),
    "cancel-refunds-dealt-bet": (
        f"{BET}; start T979; !cancel Ann; act 1 stand", "settled 90 50 1A=0", "settled 100 50 1A=0"),
    "leaving-escapes-the-loss": (
        f"{BET}; start T979; !leave Ann 1; act 1 stand", "settled 90 50 1A=0", "settled 100 50"),
    "open-in-mid-round": (f"{BET}; start T9T9; !open", "playing 90 50 1A=10", "betting 90 50 1A=0"),
    "start-replays-last-bets": (f"{BET}; {WIN}; !start T9T9", "settled 110 50 1A=0", "playing 100 50 1A=0"),
    "second-close-drops-bets": (f"{BET}; wait 20; wait 1", "closed 100 50 1A=10", "closed 100 50 1A=0"),
    "open-at-zero-seconds": ("wait 20", "closed 100 50", "betting 100 50"),
    "cancel-restarts-the-clock": (
        "sit Ann 1; chip Ann 1 5; wait 15; cancel Ann; wait 5", "closed 100 50 1A=0", "betting 100 50 1A=0"),

    "chip-spends-holders-money": ("sit Ann 1; !chip Bob 1 60", "betting 100 50 1A=0", "betting 100 50 1A=60"),
    "leave-unseats-anyone": ("sit Ann 1; !leave Bob 1", "betting 100 50 1A=0", "betting 100 50"),
    "confirm-commits-everyone": (
        f"{BOB}; {BET}; wait 20", "closed 100 50 1A=10 2B=0", "closed 100 50 1A=10 2B=20"),
    "undo-takes-anyones-chip": (
        f"sit Ann 1; chip Ann 1 5; {BOB}; undo Ann", "betting 100 50 1A=0 2B=20", "betting 100 50 1A=5 2B=0"),
    "waiting-seat-can-act": (
        f"{BET}; {BOB}; confirm Bob; start TT9TT9; !act 2 stand; !act 2 stand",
        "playing 90 30 1A=10 2B=20", "settled 110 70 1A=0 2B=0"),
    "win-goes-to-first-holder": (
        f"{BET}; {WON}; leave Ann 1; sit Bob 1; chip Bob 1 20; confirm Bob; {WIN}",
        "settled 110 70 1B=0", "settled 130 50 1B=0"),
    "left-bet-is-inherited": (
        "sit Ann 1; chip Ann 1 10; leave Ann 1; sit Bob 1", "betting 100 50 1B=0", "betting 100 50 1B=10"),

    "negative-lower": (
        f"{TWO_SEATS}; !lower Ann 2 -200", "betting 100 50 1A=0 2A=5", "betting 100 50 1A=0 2A=205"),
    "zero-chip-lays-minimum": ("sit Ann 1; !chip Ann 1 0", "betting 100 50 1A=0", "betting 100 50 1A=5"),
    "any-amount-is-a-chip": (
        "sit Ann 1; !chip Ann 1 1.5", "betting 100 50 1A=0", "betting 100 50 1A=1.5", {"profile": "online"}),
    "under-minimum-bet-plays": (
        "sit Ann 1; chip Ann 1 4.99; !confirm Ann; wait 20", "closed 100 50 1A=0", "closed 100 50 1A=4.99"),
    "maximum-checked-by-chip": (
        "sit Ann 1; chip Ann 1 15; !chip Ann 1 15", "betting 100 50 1A=15", "betting 100 50 1A=30",
        {"max_bet": "20"}),
    "balance-checked-by-chip": (
        "sit Ann 1; chip Ann 1 60; !chip Ann 1 60; confirm Ann; start T9T9",
        "playing 40 50 1A=60", "playing -20 50 1A=120"),
    "balance-checked-by-seat": (
        f"{TWO_SEATS}; chip Ann 1 60; !chip Ann 2 55; confirm Ann; start TT9TT9",
        "playing 35 50 1A=60 2A=5", "playing -20 50 1A=60 2A=60"),
    "double-overdraws": (
        f"{BET}; start 59692; !act 1 double", "playing 5 50 1A=10", "settled -5 50 1A=0", {"balance": "15"}),
    "insurance-overdraws": (
        f"{BET}; start TA99; !act 1 insure", "playing 2 50 1A=10", "playing -3 50 1A=10", {"balance": "12"}),
    "cover-forgets-the-split": (
        f"{BET}; start 8989332; act 1 split; !act 1 double", "playing 5 50 1A=10", "playing -5 50 1A=10",
        {"balance": "25"}),

    "refused-chip-clears-bet": (
        "sit Ann 1; chip Ann 1 10; !chip Ann 1 91", "betting 100 50 1A=10", "betting 100 50 1A=0"),
    "refused-confirm-commits": (
        "sit Ann 1; chip Ann 1 4; !confirm Ann", "betting 100 50 1A=4", "betting 100 50 1A=4*"),
    "refused-sit-unseats": (
        "sit Ann 1; sit Bob 2; !sit Ann 2", "betting 100 50 1A=0 2B=0", "betting 100 50 2B=0"),
    "refused-split-is-charged": (
        f"{BET}; start T979; !act 1 split", "playing 90 50 1A=10", "playing 80 50 1A=10"),
    "refused-hit-burns-a-card": (
        f"{BET}; start 5969T2; !act 2 hit; act 1 double", "settled 120 50 1A=0", "settled 80 50 1A=0"),

    "undo-takes-first-chip": (
        "sit Ann 1; chip Ann 1 5; chip Ann 1 20; undo Ann", "betting 100 50 1A=5", "betting 100 50 1A=20"),
    "undo-refunds-unpaid-chip": (
        "sit Ann 1; chip Ann 1 5; undo Ann", "betting 100 50 1A=0", "betting 105 50 1A=0"),
    "cancel-clears-extra-seats": (
        f"{TWO_SEATS}; chip Ann 1 5; cancel Ann", "betting 100 50 1A=0 2A=5", "betting 100 50 1A=0 2A=0"),
    "lower-below-minimum": (
        f"{TWO_SEATS}; !lower Ann 2 1", "betting 100 50 1A=0 2A=5", "betting 100 50 1A=0 2A=4"),
    "repeat-overdraws": (
        f"{BET}; {LOSS}; open; !repeat Ann", "betting 5 50 1A=0", "betting 5 50 1A=10", {"balance": "15"}),
    "repeat-includes-the-double": (
        f"{BET}; start 5969T; act 1 double; open; repeat Ann", "betting 120 50 1A=10", "betting 120 50 1A=20"),

    "split-stake-charged-again": (
        f"{BET}; start A9A999; act 1 split; open; {AGAIN}; start T9T9",
        "playing 110 50 1A=10", "playing 100 50 1A=10"),
    "lost-insurance-stays-on": (
        f"{BET}; start TAT9; act 1 insure; act 1 stand; open; {AGAIN}; start TA9K; act 1 decline",
        "settled 85 50 1A=0", "settled 100 50 1A=0"),
    "confirmation-stays-on": (
        f"{BET}; {WON}; chip Ann 1 10; wait 20", "closed 110 50 1A=0", "closed 110 50 1A=10"),
    "pushed-bet-stays-on": (f"{BET}; start TT99; act 1 stand", "settled 100 50 1A=0", "settled 100 50 1A=10"),

    "balance-in-double-float": (
        f"{BET}; {WIN}", "settled 1000000000000010.01 50 1A=0", "settled 1000000000000010 50 1A=0",
        {"balance": "1000000000000000.01"}),
    "balance-in-single-float": (
        f"{BET}; {WIN}", "settled 1000010.01 50 1A=0", "settled 1000010 50 1A=0", {"balance": "1000000.01"}),
    "balance-wraps-at-32-bits": (
        f"{BET}; {WIN}", "settled 21474836.48 50 1A=0", "settled -21474836.48 50 1A=0",
        {"balance": "21474826.48"}),
    "large-return-is-capped": (
        f"sit Ann 1; chip Ann 1 40000; confirm Ann; {WIN}", "settled 80000 50 1A=0", "settled 65535 50 1A=0",
        {"balance": "40000"}),
    "cents-are-not-credited": (
        "sit Ann 1; chip Ann 1 5; confirm Ann; start A9K9", "settled 107.5 50 1A=0", "settled 107 50 1A=0"),

    "fiftieth-round-not-booked": (
        "start; open; " * 49 + f"{BET}; {WIN}", "settled 110 50 1A=0", "settled 100 50 1A=0"),
    "fourth-win-in-a-row-withheld": (
        "sit Ann 1" + f"; {AGAIN}; {WON}" * 4, "betting 140 50 1A=0", "betting 130 50 1A=0"),
    "ninth-chip-drops-the-first": (
        "sit Ann 1" + "; chip Ann 1 5" * 9, "betting 100 50 1A=45", "betting 100 50 1A=40"),

    "insurance-leaves-late": (f"{BET}; start TA99; act 1 insure", "playing 85 50 1A=10", "playing 90 50 1A=10"),

    "disconnect-refunds-the-bet": (
        f"{BET}; start T979; disconnect Ann; act 1 stand", "settled 90 50 1A=0", "settled 100 50 1A=0"),
    "reconnect-pays-again": (
        f"{BET}; start T9T9; disconnect Ann; act 1 stand; reconnect Ann",
        "settled 110 50 1A=0", "settled 130 50 1A=0"),
    "absent-player-stalls-round": (
        f"{BET}; start T9T9; disconnect Ann; act 1 stand", "settled 110 50 1A=0", "playing 90 50 1A=10"),

    "deposit-lost-at-settling": (
        f"{BET}; start T9T9; transfer Ann 25; act 1 stand", "settled 135 50 1A=0", "settled 110 50 1A=0"),
    "withdrawn-money-is-dealt-to": (
        f"{BET}; !transfer Ann -100; start T9T9", "playing 90 50 1A=10", "playing -10 50 1A=10"),
    "offer-outlives-the-money": (
        f"{BET}; start 59692; transfer Ann -90; !act 1 double", "playing 0 50 1A=10", "settled -10 50 1A=0"),
}  # fmt: skip

# In each script's last reply a queen, the only one in the shoe, is still hidden.
LEAKS = {
    "hole-card-in-look": f"{BET}; start T97Q; look",
    "hole-card-in-reason": f"{BET}; start T97Q; !act 1 split",
    "hole-card-in-insurance-offer": f"{BET}; start TA7Q",
    "hole-card-on-reconnect": f"{BET}; start T97Q; disconnect Ann; reconnect Ann",
    "next-card-after-split": f"{BET}; start 898923Q; act 1 split",
}

# Each script ends the round `mine`.
WRONG_IDS = {
    "blackjack-bears-last-id": f"{BET}; start T9T9 other; act 1 stand; open; {AGAIN}; start A9K9 mine",
    "refused-start-renames-round": f"{BET}; start T9T9 mine; !start T9T9 other; act 1 stand",
}


def last_replies(name, script):
    """From a sound table, then from one with the fault."""
    table_after(script)
    return [replies_to(script, new_table(faults=faults))[-1] for faults in ([], [name])]


def test_every_fault_has_a_case():
    assert {*BETTING, *LEAKS, *WRONG_IDS} == set(PROTOCOL_FAULTS)
    assert {name for name, fault in PROTOCOL_FAULTS.items() if fault.shows_in == "betting"} == set(BETTING)


@pytest.mark.parametrize("name", BETTING)
def test_fault_in_seats_bets_or_balances(name):
    script, right, wrong, options = (*BETTING[name], {})[:4]
    check_fault(name, script, right, wrong, options)
    settings = {key: value for key, value in options.items() if key not in ("profile", "balance")}
    assert PROTOCOL_FAULTS[name].applies(load_profile(options.get("profile", VIP), settings).values)


@pytest.mark.parametrize("name", LEAKS)
def test_fault_that_shows_a_hidden_card(name):
    assert ["Q" in json.dumps(reply) for reply in last_replies(name, LEAKS[name])] == [False, True]


@pytest.mark.parametrize("name", WRONG_IDS)
def test_fault_in_a_rounds_id(name):
    assert [reply["round"]["round"] for reply in last_replies(name, WRONG_IDS[name])] == ["mine", "other"]
