"""Decks, and a shoe test of what a shoe sent for them."""

from shoecert import ShoeSource
from shoecert.review.sealing import run_and_seal
from shoecert.runs.reader.run import Pack, run_shoe_test

UP, ACE_HIGH = "A23456789TJQK", "23456789TJQKA"


def by_suit(suits, runs=(UP,) * 4):
    return [rank + suit for suit, run in zip(suits, runs, strict=True) for rank in run]


SORTED = by_suit("SHDC")
NEW_DECK = by_suit("SDCH", (UP, UP, UP[::-1], UP[::-1]))


def changed(place, *cards, removing=1):
    return [*SORTED[: place - 1], *cards, *SORTED[place - 1 + removing :]]


def beetek(cards):
    """Each is a card, or bytes to send as they are."""
    return b"".join(c if isinstance(c, bytes) else f"[Game]<Card:{c}>\r\n".encode() for c in cards)


def judge(folder, data, protocol="beetek", options=None, pack=None, **more):
    (folder / "dump").write_bytes(data)
    source = ShoeSource(str(folder / "dump"), protocol, options or {})
    return run_and_seal(lambda kept: run_shoe_test(kept, source, pack or Pack(order="sorted"), **more))


def blockers(result):
    return [reason.code for reason in result.reasons_at("blocking")]
