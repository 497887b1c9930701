"""The simulated table's optional requests, and the wallet faults from public reports."""

import pytest

from tests.drivers.simulated_scripts import (
    BET,
    check_fault,
    new_table,
    replies_to,
    summary,
    table_after,
)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("transfer Ann 0.01; transfer Bob -50; !transfer Bob -0.01; !transfer Eve 1", "betting 100.01 0"),
        (f"{BET}; !transfer Ann -91; transfer Ann -90; start T9T9", "playing 0 50 1A=10"),
        (f"{BET}; wait 20; !transfer Ann -91", "closed 100 50 1A=10"),
        (f"{BET}; start T9T9; transfer Ann 5; act 1 stand", "settled 115 50 1A=0"),
        (f"{BET}; start T979; !transfer Ann -91; transfer Ann -90; act 1 stand", "settled 0 50 1A=0"),
        (f"{BET}; start 8989TT; transfer Ann -81; !act 1 double; !act 1 split", "playing 9 50 1A=10"),
        (f"{BET}; start TA9K; transfer Ann -86; !act 1 insure; act 1 decline", "settled 4 50 1A=0"),
        (f"{BET}; start T9T9; disconnect Ann; act 1 stand", "settled 110 50 1A=0"),
        (f"{BET}; start 5969T; disconnect Ann; reconnect Ann; act 1 double", "settled 120 50 1A=0"),
        ("disconnect Ann; !sit Ann 1; reconnect Ann; sit Ann 1; !disconnect Eve", "betting 100 50 1A=0"),
    ],
)
def test_optional_requests(script, expected):
    assert summary(table_after(script)) == expected


def test_running_out_of_cards_after_a_deposit_keeps_the_round_as_it_was():
    script = f"{BET}; start TA69; transfer Ann 50; !act 1 hit; !act 1 insure; act 1 stand"
    assert summary(table_after(script, balance="10")) == "settled 50 50 1A=0"


@pytest.mark.parametrize(
    ("name", "script", "right", "wrong"),
    [
        (
            "negative-chip",
            "sit Ann 1; !chip Ann 1 -10; !confirm Ann; start T979; !act 1 stand",
            "settled 100 50 1A=0",
            "settled 110 50 1A=0",
        ),
        (
            "confirm-charges-again",
            f"{BET}; confirm Ann; start T9T9",
            "playing 90 50 1A=10",
            "playing 80 50 1A=10",
        ),
        (
            "deal-drops-the-hand",
            f"{BET}; start T979; !start T9T9; act 1 stand",
            "settled 90 50 1A=0",
            "settled 110 50 1A=0",
        ),
        (
            "late-stand-pays-again",
            f"{BET}; start T9T9; act 1 stand; !act 1 stand",
            "settled 110 50 1A=0",
            "settled 130 50 1A=0",
        ),
        (
            "win-lost-on-disconnect",
            f"{BET}; start T9T9; disconnect Ann; act 1 stand; reconnect Ann",
            "settled 110 50 1A=0",
            "settled 90 50 1A=0",
        ),
        (
            "wallet-emptied-loss-free",
            f"{BET}; start T979; transfer Ann -90; act 1 stand",
            "settled 0 50 1A=0",
            "settled 10 50 1A=0",
        ),
        (
            "wallet-emptied-loss-free",
            f"{BET}; start T979; !transfer Ann -100; act 1 stand",
            "settled 90 50 1A=0",
            "settled 0 50 1A=0",
        ),
    ],
)
def test_reported_fault(name, script, right, wrong):
    check_fault(name, script, right, wrong, {})


def test_the_stand_that_pays_again_is_still_refused():
    table = new_table(faults=["late-stand-pays-again"])
    assert not replies_to(f"{BET}; start T9T9; act 1 stand; act 1 stand", table)[-1]["ok"]


@pytest.mark.parametrize(("faults", "extra"), [([], {}), (["hole-card-shown"], {"dealer": ["9", "Q"]})])
def test_hole_card_shown(faults, extra):
    reply = replies_to(f"{BET}; start 293Q4; act 1 hit", new_table(faults=faults))[-1]
    assert reply == {"ok": True, "turn": {"seat": 1, "hand": 1, "offered": ["hit", "stand"]}} | extra
