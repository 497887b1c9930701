"""What each of the simulated table's sound choices changes."""

import pytest

from shoecert_drivers.tables.simulated import CHOICES, SOUND_TABLES
from tests.drivers.simulated_scripts import (
    BET,
    TWO_SEATS,
    WON,
    look,
    new_table,
    replies_to,
    summary,
    table_after,
)

# A script that only a table with the choice follows, and how it ends.
BETTING = {
    "refuses-second-confirm": (f"{BET}; !confirm Ann; sit Ann 2; confirm Ann", "betting 100 50 1A=10* 2A=5*"),
    "accepts-empty-confirm": ("!confirm Ann; sit Ann 1; confirm Ann; chip Ann 1 5", "betting 100 50 1A=5"),
    "accepts-zero-amounts": (
        f"{TWO_SEATS}; chip Ann 1 0; lower Ann 2 0; !chip Bob 1 0; !undo Ann", "betting 100 50 1A=0 2A=5"),
    "accepts-needless-take-backs": ("!undo Ann; sit Ann 1; undo Ann; cancel Ann; repeat Ann", "betting 100 50 1A=0"),
    "accepts-second-open": (f"!open; {BET}; {WON}; wait 15; open; wait 5; !open", "closed 110 50 1A=0"),
    "refuses-parts-of-a-cent": (
        f"{TWO_SEATS}; chip Ann 2 0.01; !chip Ann 1 0.001; !lower Ann 2 0.001; !transfer Ann 0.001",
        "betting 100 50 1A=0 2A=5.01"),
    "change-withdraws-confirmation": (
        f"{BET}; sit Ann 2; confirm Ann; !chip Ann 1 500; !leave Ann 2; chip Ann 2 1",
        "betting 100 50 1A=10 2A=6"),
    "confirmed-seat-can-be-left": (f"{BET}; !undo Ann; leave Ann 1; start", "settled 100 50"),
    "seats-change-between-rounds": (
        f"{BET}; start T9T9; !sit Bob 2; act 1 stand; sit Bob 2; !sit Bob 3; !chip Bob 2 5; leave Ann 1",
        "settled 110 50 2B=0"),
    "repeat-lays-the-same-chips": (
        f"sit Ann 1; chip Ann 1 7; chip Ann 1 3; confirm Ann; {WON}; repeat Ann; undo Ann",
        "betting 110 50 1A=7"),
    "refuses-transfers-in-play": (
        f"{BET}; transfer Ann 1; start T9T9; !transfer Ann 1; act 1 stand; transfer Ann 1",
        "settled 112 50 1A=0"),
    "refuses-needless-connection-requests": (
        "!reconnect Ann; disconnect Ann; !disconnect Ann; reconnect Ann", "betting 100 50"),
    "disconnect-clears-chips": (
        f"{BET}; sit Bob 2; chip Bob 2 5; disconnect Ann; disconnect Bob", "betting 100 50 1A=10* 2B=0"),
    "no-disconnect": ("!disconnect Ann; !reconnect Ann; transfer Ann 1", "betting 101 50"),
    "no-transfer": ("disconnect Ann; !transfer Ann 1", "betting 100 50"),
}  # fmt: skip


@pytest.mark.parametrize("name", BETTING)
def test_choice_in_betting(name):
    script, ending = BETTING[name]
    assert summary(table_after(script, choices=[name])) == ending
    plain, chosen = (replies_to(f"{script}; look", new_table(choices=choices)) for choices in ([], [name]))
    assert plain != chosen


@pytest.mark.parametrize(
    ("name", "cards", "uncovered"),
    [
        ("offers-uncovered-double-and-split", "8989TT", ["double", "split"]),
        ("offers-uncovered-insurance", "TA99", ["insure"]),
    ],
)
def test_what_the_balance_cannot_cover_is_offered_and_refused(name, cards, uncovered):
    table = table_after(BET, balance="14", choices=[name])
    dealt, *refusals = replies_to(f"start {cards}" + "".join(f"; act 1 {each}" for each in uncovered), table)
    assert set(uncovered) < set(dealt["turn"]["offered"])
    assert not any(reply["ok"] for reply in refusals)
    assert summary(table) == "playing 4 50 1A=10"


def last_reply(script, name):
    return replies_to(f"{BET}; {script}", new_table(choices=[name]))[-1]


def test_two_decimals():
    (seat,) = last_reply("start AA9K; act 1 insure", "two-decimals")["round"]["seats"]
    assert seat["insurance"] == {"stake": "5.00", "returned": "15.00"}
    assert summary(table_after("sit Ann 1; chip Ann 1 0.125", choices=["two-decimals"])) == (
        "betting 100.00 50.00 1A=0.125"
    )


def test_tens_in_digits():
    record = last_reply("start T9KT; act 1 stand", "tens-in-digits")["round"]
    assert (record["dealer"], record["seats"][0]["hands"][0]["cards"]) == (["9", "10"], ["10", "K"])


@pytest.mark.parametrize(("hole_card", "actions", "returned"), [("9", [], "20"), ("A", ["stand"], "0")])
def test_brief_records(hole_card, actions, returned):
    hand = {"cards": ["T", "T"], "actions": actions, "stake": "10", "returned": returned}
    record = last_reply(f"start TTT{hole_card}; act 1 stand", "brief-records")["round"]
    assert record["seats"] == [{"seat": 1, "stake": "10", "hands": [hand]}]


def test_lists_backwards():
    assert last_reply("start T979", "lists-backwards")["turn"]["offered"] == ["double", "stand", "hit"]
    assert [seat["seat"] for seat in look(table_after(TWO_SEATS, choices=["lists-backwards"]))["seats"]] == [
        2,
        1,
    ]


def test_extra_keys():
    first, _, second = replies_to("look; !open; look", new_table(choices=["extra-keys"]))
    assert second["table"]["serial"] == first["table"]["serial"] + 2


def test_shows_open_cards():
    face_up = {"dealer": ["9"], "hands": [{"seat": 1, "cards": ["T", "7"], "total": 17}]}
    assert last_reply("start T97Q", "shows-open-cards")["turn"]["face_up"] == face_up
    assert last_reply("start T97Q; look", "shows-open-cards")["table"]["face_up"] == face_up


def test_the_sound_tables_share_out_every_choice():
    assert sorted(name for names in SOUND_TABLES.values() for name in names) == sorted(CHOICES)
