"""Recognises a feed in which a round is many messages, and joins them as its reader will."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

from ..mapping.extract import IDENTITY
from ..rows import SEAT_MARK, bare
from ..timeline import BET, BETS_CLOSED, BETS_OPEN, PAYOUT
from .columns import OUTSIDE, Column, Keys, Pool, Record, distinct, is_by_seat, literal, named, pool_of
from .contents import cards_in, holds_times
from .levels import Levels, card_columns, is_dealers, part_of, places_of_cards
from .placing import Placing
from .vocabulary import EVENTS, LOOSE, NAMES, meaning_of

_MONEY = {name for key in ("stake", "net", "returned", "won", "amount") for name in LOOSE[key]}
_MOST_SORTS = 40


def repeated_id(draft: Placing, pool: Pool, levels: Levels) -> Column | None:
    """The round's id, if its records give the round again and again, or each a part of it."""
    spread = levels.pools["round"]
    whole = "seat" in levels.each or any(SEAT_MARK in column for column in spread)
    dealers = [c for c in card_columns(spread) if is_dealers(c) or whole]
    hands = [cards_in(value) for value in spread[dealers[0]]] if dealers else []
    places = [column.keys for column in places_of_cards(pool)]
    bare_of_cards = [not any(_has(record, keys) for keys in places) for record in draft.sample.records]
    where = [pool[column] for key in ("table", "shoe") for column in named(pool, NAMES["round"][key])]

    def rounds_by(column: Column) -> list[list[int]]:
        rounds: dict[str, list[int]] = {}
        for place, value in enumerate(pool[column]):
            if type(value) in (str, int):
                rounds.setdefault(str([value, *(each[place] for each in where)]), []).append(place)
        return list(rounds.values())

    def is_repeated(places: list[int]) -> bool:
        shown = {tuple(hands[place]) for place in places if place < len(hands) and hands[place]}
        in_parts = not draft.sample.is_table and len({bare_of_cards[place] for place in places}) > 1
        return (
            len({cards[0] for cards in shown}) < 2
            and len(places) > 1
            and (whole or in_parts or len(shown) > 1)
        )

    by_name = named(pool, NAMES["round"]["round"], 3)
    for column in (
        by_name or [c for c in pool if _comes_in_runs(pool[c]) and not holds_times(c, pool[c])][:20]
    ):
        if (rounds := rounds_by(column)) and sum(map(is_repeated, rounds)) > len(rounds) / 2:
            return column
    return None


def _has(record: Record, keys: Keys) -> bool:
    return any(
        isinstance(part := part_of(record, keys[:end]), list) or (part and end == len(keys))
        for end in range(1, len(keys) + 1)
    )


def _comes_in_runs(values: list[Any]) -> bool:
    runs = [word for word, _ in groupby(str(value) for value in values if type(value) in (str, int))]
    return 1 < len(runs) == len(set(runs))


def last_states(draft: Placing, pool: Pool, round_id: Column) -> list[Record]:
    """Each round as its last messages leave it. Those that later ones would hide get a name under [messages]."""
    pairs = list(zip(pool[round_id], draft.sample.records, strict=True))
    rounds: dict[str, list[Record]] = {}
    for value, message in pairs:
        if value is not None:
            rounds.setdefault(str(value), []).append(message)
    identity = {round_id.keys[0], OUTSIDE} | {
        c.keys[0] for k in IDENTITY for c in named(pool, NAMES["round"][k])
    }
    kept = _kept_apart(draft, pool, list(rounds.values()), identity)
    standing = _standing(draft, round_id, [message for value, message in pairs if value is None])
    states = []
    for messages in rounds.values():
        state = dict(standing)
        for message in messages:
            name, seat = kept.get(id(message), (None, None))
            own = {
                k: v for k, v in message.items() if name and k not in identity and (seat or _matters(k, v))
            }
            state |= {key: value for key, value in message.items() if key not in own}
            if name:
                state[name] = state.get(name, {}) | {str(part_of(message, seat.keys)): own} if seat else own
        states.append(state)
    _place_betting(draft, pool, list(rounds.values()))
    return states


def _matters(key: str, value: Any) -> bool:
    return (
        isinstance(value, dict | list) or bare(key) in _MONEY or len(list(filter(None, cards_in(value)))) > 1
    )


def _paths(value: Any, keys: Keys = ()) -> Iterator[Keys]:
    """Of its cards and amounts, whichever the seat."""
    if isinstance(value, dict):
        by_seat = is_by_seat(value)
        for key, each in value.items():
            yield from _paths(each, keys if by_seat else (*keys, key))
    elif isinstance(value, list):
        for each in value:
            yield from _paths(each, keys)
    elif keys and (
        bare(keys[-1]) in _MONEY or (isinstance(value, str) and len(value) > 1 and any(cards_in(value)))
    ):
        yield keys


def _kept_apart(
    draft: Placing, pool: Pool, rounds: list[list[Record]], identity: set[str]
) -> dict[int, tuple[str, Column | None]]:
    """By the `id` of each message that needs a name: that name, and where it has its seat if it is of one."""
    seat = next(iter(named(pool, NAMES["seat"]["seat"])), None)
    labels = (c for c in named(pool, LOOSE["sort"], 3) if 1 < len(distinct(pool[c])) <= _MOST_SORTS)
    label = max(labels, key=lambda column: -pool[column].count(None), default=None)
    sorts: dict[tuple[str, str], list[Record]] = {}
    lasting: set[Keys] = set()
    for messages in rounds:
        lasting.update(_paths({key: value for message in messages for key, value in message.items()}))
        for message in messages:
            if label and isinstance(word := part_of(message, label.keys), str):
                sorts.setdefault((word, f"{label.query} == {literal(word)}"), []).append(message)
            elif key := next((k for k, v in message.items() if k not in identity and _matters(k, v)), None):
                sorts.setdefault((key, Column((key,)).query), []).append(message)
    paths = {
        sort: {p for m in messages[-50:] for p in _paths(m) if p[0] not in identity}
        for sort, messages in sorts.items()
    }
    staked, paid = (
        {p for sort in sorts if meaning_of(sort[0], EVENTS) == what for p in paths[sort]}
        for what in (BET, PAYOUT)
    )
    shared = {p[0] for own in paths.values() for p in own - lasting} | {p[0] for p in staked & paid}
    kept: dict[int, tuple[str, Column | None]] = {}
    for (word, when), messages in list(sorts.items())[:_MOST_SORTS]:
        by = seat if seat and all(part_of(message, seat.keys) is not None for message in messages) else None
        if paths[word, when] and (by or (label and any(path[0] in shared for path in paths[word, when]))):
            name = _named(draft, word, {"when": when, "by": by.query} if by else when)
            kept |= {id(message): (name, by) for message in messages}
    if any(by for _, by in kept.values()):
        draft.ask(
            "Of each sort under [messages], a seat's last counts. Has it all the seat's hands and bets?"
        )
    return kept


def _named(draft: Placing, word: str, pick: Any) -> str:
    name = "last_" + re.sub(r"[^a-z0-9]+", "_", word[:40].lower())
    taken = {bare(key) for record in draft.sample.records for key in record} | set(
        map(bare, draft.sections["messages"])
    )
    while bare(name) in taken:
        name += "x"
    draft.sections["messages"][name] = pick
    return name


def _standing(draft: Placing, round_id: Column, messages: list[Record]) -> Record:
    """Messages of no round that say who sits where."""
    pool, state = pool_of(messages), {}
    for column in named(pool, LOOSE["seats"][:-1])[:1]:
        name = _named(draft, column.keys[-1], f"{column.query} && !{round_id.query}")
        state[name] = {
            column.keys[0]: [m for m in messages if part_of(m, column.keys) is not None][-1][column.keys[0]]
        }
    return state


def _place_betting(draft: Placing, pool: Pool, rounds: list[list[Record]]) -> None:
    """The messages that open and close betting. They count only where the cards have times too."""
    for label in [column for column in pool if len(distinct(pool[column])) <= _MOST_SORTS]:
        words = {meaning_of(word, EVENTS): word for word in reversed(distinct(pool[label]))}
        if BETS_CLOSED not in words:
            continue
        own = pool_of([m for ms in rounds for m in ms if part_of(m, label.keys) == words[BETS_CLOSED]])
        time = next((c for c in own if c.keys[0] != OUTSIDE and holds_times(c, own[c])), None)
        if not time:
            continue
        phases = [
            [(w, part_of(m, time.keys)) for m in ms if isinstance(w := part_of(m, label.keys), str)]
            for ms in rounds
        ]
        opened, closed = words.get(BETS_OPEN), words[BETS_CLOSED]
        # Where each message is the whole table, the last one of a phase is later than its start.
        if places_of_cards(own) or any(
            part_of(m, label.keys) == closed and any(_paths(m)) for ms in rounds for m in ms
        ):
            return
        if any((opened, at) in phase for phase in phases for word, at in phase if word == closed):
            following = Counter(b for p in phases for (a, _), (b, _) in pairwise(p) if a == closed != b)
            closed = following.most_common(1)[0][0] if following else closed
            draft.ask(
                f"Some {words[BETS_CLOSED]} messages bear the time of {opened}, so {closed} is taken as the close "
                "of betting. Is it?"
            )
        for key, word in (("bets_opened", opened), ("bets_closed", closed)):
            if word:
                name = _named(draft, word, f"{label.query} == {literal(word)}")
                draft.sections["round"][key] = Column((name, *time.keys))
        return
