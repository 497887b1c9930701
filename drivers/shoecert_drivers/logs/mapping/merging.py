"""Joins a round's rows into one set of fields, and refuses a round that may not be whole."""

from collections import Counter
from typing import Any

from shoecert_engine.errors import InputError

from .extract import Fields
from .model import Mapping

_LISTS = frozenset({"seats", "hands", "side_bets", "behind", "corrected"})


def settlements(rows: list[Fields]) -> list[list[int]]:
    """Which rows make each record: one, or two where a resettlement repeats every hand of the round."""
    if not any("resettled" in row for row in rows):
        return [list(range(len(rows)))]
    first, second = (
        [n for n, row in enumerate(rows) if ("resettled" in row) == flag] for flag in (False, True)
    )
    hands = [
        Counter(
            (seat.get("seat"), hand.get("actions", []).count("split"))
            for n in half
            for seat in rows[n]["seats"]
            for hand in seat["hands"]
        )
        for half in (first, second)
    ]
    return [first, second] if hands[0] and hands[0] == hands[1] else [list(range(len(rows)))]


def merged(rows: list[Fields], mapping: Mapping) -> Fields:
    whole: Fields = {}
    seats: dict[Any, Fields] = {}
    number = None
    for row in rows:
        _agree(whole, row, "the round")
        if changes := row.get("corrected"):
            known = whole.setdefault("corrected", [])
            known += [change for change in changes if change not in known]
        for part in row["seats"]:
            number = part.get("seat", number if mapping.fill_down else None)
            if (seat := seats.get(number)) is None:
                if not (part["side_bets"] or part["behind"]):
                    # The usual seat: nothing to agree with yet, and no repeated bets to drop.
                    seats[number] = part | {"hands": [*part["hands"]], "side_bets": [], "behind": []}
                    continue
                seat = seats[number] = {"hands": [], "side_bets": [], "behind": []}
            if mapping.row == "seat" and seat["hands"] and part["hands"]:
                raise InputError(f"seat {number} has two rows")
            _agree(seat, part, f"seat {number}")
            seat["hands"] += part["hands"]
            for bets in ("side_bets", "behind"):
                # A seat's bets are often repeated on each of its hands.
                seat[bets] += [bet for bet in part[bets] if not (part["hands"] and bet in seat[bets])]
    if whole.get("rows", len(rows)) != len(rows):
        raise InputError(f"the round should have {whole['rows']} rows, and has {len(rows)}")
    if not (seats or "rows" in whole or "void" in whole):
        raise InputError("its rows have no seat")
    if mapping.row == "hand" and "rows" not in whole and "void" not in whole:
        for number, seat in seats.items():
            _check_splits(number, seat["hands"])
    return whole | {"seats": list(seats.values())}


def _agree(whole: Fields, part: Fields, what: str) -> None:
    for key, value in part.items():
        # Each row may have the time of its own settlement.
        if key not in _LISTS and whole.setdefault(key, value) != value and key != "time":
            raise InputError(f"the rows of {what} differ on {key}: {_shown(whole[key])} and {_shown(value)}")


def _shown(value: Any) -> str:
    return repr((" ".join(value) if isinstance(value, list) else str(value))[:40])


def _check_splits(number: int | None, hands: list[Fields]) -> None:
    due = 1 + sum(hand.get("actions", []).count("split") for hand in hands)
    if hands and len(hands) != due:
        raise InputError(
            f"the splits of seat {number} make {due} hand{'s' * (due > 1)}, and the log has {len(hands)}: "
            "a row is lost or repeated"
        )
