"""Joins a round's rows into one set of fields, and refuses a round that may not be whole."""

from collections import Counter
from typing import Any

from shoecert_engine.errors import InputError

from ..currencies import one_currency
from .extract import Fields
from .model import BETS, GROUP, Mapping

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
    # A bet's row among the resettled ones, but not marked, would be added to the first record.
    early, late = (_lone_bets([rows[n] for n in first if (n > second[0]) == flag]) for flag in (False, True))
    is_repeat = hands[0] and hands[0] == hands[1] and early.isdisjoint(late)
    return [first, second] if is_repeat else [list(range(len(rows)))]


def _lone_bets(rows: list[Fields]) -> set[tuple[Any, ...]]:
    """The bets that stand on rows of their own, without what they were paid."""
    return {
        (seat.get("seat"), bets, bet.get("name"), bet.get("player"), bet.get("stake"))
        for row in rows
        for seat in row["seats"]
        for bets in BETS
        for bet in (() if seat["hands"] else seat[bets])
    }


def merged(rows: list[Fields], mapping: Mapping) -> Fields:
    whole: Fields = {}
    seats: dict[Any, Fields] = {}
    beside_hands: dict[tuple[Any, ...], Fields] = {}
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
            for bets in BETS:
                if part["hands"] and part[bets]:
                    seat[bets] += _not_yet_given(part[bets], number, bets, beside_hands, mapping)
                else:
                    seat[bets] += part[bets]
    if "resettled" in whole:
        before, after = (
            _lone_bets([r for r in rows if ("resettled" in r) == flag]) for flag in (False, True)
        )
        if not before.isdisjoint(after):
            raise InputError("a bet is given again as resettled: repeat and mark every row of the round")
    if whole.get("rows", len(rows)) != len(rows):
        raise InputError(f"the round should have {whole['rows']} rows, and has {len(rows)}")
    if not (seats or "rows" in whole or "void" in whole):
        raise InputError("its rows have no seat")
    if mapping.row == "hand" and mapping.has_decisions and "rows" not in whole and "void" not in whole:
        for number, seat in seats.items():
            check_splits(number, seat["hands"])
    return whole | {"seats": list(seats.values())}


def _not_yet_given(
    listed: list[Fields], seat: Any, bets: str, given: dict[tuple[Any, ...], Fields], mapping: Mapping
) -> list[Fields]:
    """A seat's bets are often repeated beside each of its hands. Two on one row are never the same bet."""
    new: list[Fields] = []
    on_row: Counter[object] = Counter()
    for bet in listed:
        label = bet.get("name" if bets == "side_bets" else "player")
        # In a vendor's columns, unlike amounts may be those of one backer on each hand.
        by_place = bets == "behind" and not mapping.own_layout
        name = (label, bet.get("player")) if label else bet[GROUP] if by_place else _content(bet)
        on_row[name] += 1
        known = given.setdefault((seat, bets, name, on_row[name]), own := bet.copy())
        if known is own:
            new.append(own)
            continue
        what = f"the side bet {_shown(label)}" if bets == "side_bets" else "a bet behind"
        try:
            _agree(known, bet | {GROUP: known[GROUP]}, f"{what} on seat {seat}")
        except InputError as error:
            raise InputError(f"{error}. Give a bet's whole amounts, and not a part for each hand") from None
    return new


def _agree(whole: Fields, part: Fields, what: str) -> None:
    for key, value in part.items():
        # Each row may have the time of its own settlement.
        if key not in _LISTS and whole.setdefault(key, value) != value and key != "time":
            if key != "currency":
                raise InputError(
                    f"the rows of {what} differ on {key}: {_shown(whole[key])} and {_shown(value)}"
                )
            try:
                whole[key] = one_currency([whole[key], value])
            except InputError as error:
                raise InputError(f"{what}: {error}") from None


def _content(bet: Fields) -> frozenset[tuple[str, Any]]:
    return frozenset((key, tuple(v) if isinstance(v, list) else v) for key, v in bet.items())


def _shown(value: Any) -> str:
    return repr((" ".join(value) if isinstance(value, list) else str(value))[:40])


def check_splits(number: int | None, hands: list[Fields]) -> None:
    due = 1 + sum(hand.get("actions", []).count("split") for hand in hands)
    if hands and len(hands) != due:
        raise InputError(
            f"the splits of seat {number} make {due} hand{'s' * (due > 1)}, and the log has {len(hands)}: "
            "a row is lost or repeated"
        )
