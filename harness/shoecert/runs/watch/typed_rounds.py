"""A planned round at a table with no feed: the operator types what the dealer did and paid.

Nothing said here shows the dealer's planned cards or an amount that is due.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from shoecert.core.events import Ask, agrees
from shoecert.core.profile import Profile
from shoecert.judge.recorded import binding_limits
from shoecert.judge.rounds.replay import replay
from shoecert.scenarios.planning.model import PlannedRound
from shoecert_drivers.journal import JournalWriter, Mark, read_journal
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.records import RoundRecord, as_json, record_of
from shoecert_engine import InputError, Rules
from shoecert_engine.cards import Card, parse_cards, same_card
from shoecert_engine.money import format_amount, parse_amount
from shoecert_engine.side_bets import DEALER as ON_THE_DEALER
from shoecert_engine.side_bets import SEAT, SUIT_CONDITIONS

from .deviations import scripted, stack_deviation

SOURCE = "operator"
ENTRY, CORRECTION, RECORD, AMENDED = "entry", "correction", "record", "amended"
DEALER = "dealer's cards"
_MOST_CARDS, _LONGEST_REASON = 30, 400
_ITEMS_AT_ONCE = 14


class OtherPacket(Exception):
    """The round that was played is not the one being typed."""

    def __init__(self, name: str) -> None:
        self.name = name


@dataclass
class _Item:
    name: str
    about: str = ""
    wager: dict[str, Any] | None = None
    """The hand or other wager of the record that the amount belongs to. None for the dealer's cards."""
    value: str | None = None

    @property
    def seat(self) -> str:
        return " ".join(self.name.split()[:2]) if self.wager else ""


def typed_versions(journal_path: Path) -> list[list[dict[str, Any]]]:
    """Each round's record as a `RoundForm` first gave it, and as amended. One never confirmed has none."""
    rounds: list[list[dict[str, Any]]] = []
    for entry in read_journal(journal_path):
        if isinstance(entry, Mark) and entry.source == SOURCE and entry.kind in (RECORD, AMENDED):
            try:
                record = json.loads(entry.text)
                if entry.kind == RECORD:
                    rounds.append([{**record}])
                else:
                    next(each for each in rounds if each[0]["round"] == record["round"]).append(record)
            except (ValueError, RecursionError, TypeError, KeyError, StopIteration):
                raise InputError(
                    f"a typed round in {journal_path} is damaged: use an unchanged copy"
                ) from None
    return rounds


def typed_records(journal_path: Path) -> Iterator[dict[str, Any]]:
    return (versions[-1] for versions in typed_versions(journal_path))


def _scripted_seats(planned: PlannedRound, profile: Profile) -> list[dict[str, Any]]:
    try:
        played = scripted(profile.rules, planned)
        if played.turn:
            raise InputError(f"seat {played.turn.seat} has no decision")
    except InputError as error:
        raise InputError(
            f"round {planned.round} of the plan cannot be played under {profile.name} ({error}): "
            "use the profile and settings that it was planned with"
        ) from None
    seats: list[dict[str, Any]] = as_json(record_of(played.deal))["seats"]
    for seat in seats:
        seat.pop("insurance_offered", None)  # Nobody is asked about it, so it is no observation.
    return seats


def _items(seats: list[dict[str, Any]]) -> Iterator[_Item]:
    yield _Item(DEALER)
    for seat in seats:
        name = f"seat {seat['seat']}"
        for number, hand in enumerate(seat["hands"], 1):
            about = f"{' '.join(card[0] for card in hand['cards'])}, staked {hand['stake']}"
            yield _Item(f"{name} hand {number}" if len(seat["hands"]) > 1 else name, about, hand)
        if insurance := seat.get("insurance"):
            yield _Item(f"{name} insurance", f"staked {insurance['stake']}", insurance)
        for bet in seat.get("side_bets", ()):
            yield _Item(f"{name} {bet['name']}", f"side bet, staked {bet['stake']}", bet)
        for bet in seat.get("behind", ()):
            yield _Item(f"{name} {bet['player']}", f"opened with {bet['stake']}; one sum for all hands", bet)
            if insurance := bet.get("insurance"):
                yield _Item(f"{name} {bet['player']} insurance", f"staked {insurance['stake']}", insurance)


def _suits_needed(planned: PlannedRound, rules: Rules) -> int:
    """On how many of the dealer's cards. A ten with no suit is read as any ten-value card."""
    placed = (rules.side_bet(each.name) for bet in planned.bets for each in bet.side_bets)
    exact = {
        bet.cards for bet in placed if bet and bet.asks(*SUIT_CONDITIONS, "same_rank", "straight", "ranks")
    }
    return _MOST_CARDS if ON_THE_DEALER in exact else len(exact - {SEAT})


def _dealer_cards(text: str, with_suits: int) -> str:
    # 24 would otherwise be read as a 2 and a 4, and a sound dealer blamed for standing on 6.
    if re.fullmatch(r"1[1-9]|2[0-6]", text):
        raise InputError(f"{text} looks like a total: type each card, with spaces between")
    if re.fullmatch(r"(?:10|[2-9atjqk])+", text, re.IGNORECASE):
        text = " ".join(re.findall(r"10|.", text))
    cards = parse_cards(text)
    if not 2 <= len(cards) <= _MOST_CARDS:
        raise InputError(f"the dealer has 2 to {_MOST_CARDS} cards: type the up card, hole card and draws")
    if any(len(card) == 1 for card in cards[:with_suits]):
        which = "the up card" if with_suits == 1 else "every card"
        raise InputError(f"a side bet depends on {which}: type it with its suit, such as 7H or TS")
    return " ".join(cards)


def _amount(word: str) -> str:
    # A sign suggests a net result, and 1e2 a typing error.
    if not re.fullmatch(r"[0-9]+\.?[0-9]*|\.[0-9]+", word):
        raise InputError(f"{word[:24]!r} is not an amount: type plain digits with a point, and 0 for a loss")
    return format_amount(parse_amount(word))


class RoundForm:
    def __init__(
        self,
        planned: PlannedRound,
        profile: Profile,
        journal: JournalWriter,
        ask: Ask,
        say: Callable[[str], object],
        round_id: str | None = None,
        read: Callable[[], Sequence[Card | None]] = tuple,
    ) -> None:
        """`read` gives the cards that a shoe has read of the packet."""
        self._read = read
        self._planned, self._profile, self._kind = planned.model_copy(deep=True), profile, RECORD
        self._round, self._seats = round_id or planned.round, _scripted_seats(planned, profile)
        self._journal, self._ask, self._say = journal, ask, say
        self._with_suits = _suits_needed(planned, profile.rules)
        self._items = list(_items(self._seats))
        self._corrections: list[dict[str, str]] = []
        self._visited: list[int] = []
        """The item that each question so far began at, for `back`."""

    def fill(self) -> dict[str, Any]:
        """The round-log record of what the operator types: a void one if the round did not go as scripted."""
        self._say(
            f"Type what you saw in round {self._round}. Or: back; review; `stake 3 20` if seat 3 staked 20; "
            "`packet 5` if that was dealt; skip if the seats' cards or decisions differed."
        )
        return self._fill_from(0)

    def amend(self, record: dict[str, Any]) -> dict[str, Any]:
        """Go back to a record that was confirmed."""
        self._kind, self._corrections = AMENDED, list(record["corrections"])
        if "void" in record:
            return self.fill()
        for bet, seat in ((b, s) for b in self._planned.bets for s in record["seats"] if b.seat == s["seat"]):
            bet.stake = seat["stake"]
            for side_bet, typed in zip(bet.side_bets, seat.get("side_bets", ()), strict=True):
                side_bet.stake = typed["stake"]
        self._replay_script()
        for item, earlier in zip(self._items, _items(record["seats"]), strict=True):
            item.value = earlier.wager["returned"] if earlier.wager else " ".join(record["dealer"])
        return self._fill_from(len(self._items))

    def give_up(self, reason: str) -> dict[str, Any]:
        return self._close(self._record({"void": reason, "dealer": [], "seats": []}))

    def _fill_from(self, place: int) -> dict[str, Any]:
        again = False
        while True:
            question = self._question(place, again)
            answer, again = self._entry(question), False
            word = answer.lower()
            if word in ("skip", "void"):
                if reason := self._reason():
                    return self.give_up(reason)
            elif word.startswith("packet "):
                raise OtherPacket(answer.partition(" ")[2].strip())
            elif word in ("back", "b"):
                place = self._visited.pop() if self._visited else 0
            elif place == len(self._items) and word in ("y", "yes", "ok"):
                for item in self._items:
                    if item.wager is not None:
                        item.wager["returned"] = item.value
                record = self._record({"dealer": str(self._items[0].value).split(), "seats": self._seats})
                if self._stands(record):
                    return self._close(record)
            else:
                try:
                    if word.startswith("stake "):
                        self._restake(answer.split()[1:])
                    else:
                        place = self._take(place, answer)
                except InputError as error:
                    self._say(f"Not taken: {error}.")
                    again = True

    def _restake(self, words: list[str]) -> None:
        """A seat, perhaps one of its side bets, and what was really staked there."""
        bet = next((each for each in self._planned.bets if str(each.seat) == words[0]), None)
        name = " ".join(words[1:-1]).casefold()
        wager = (
            next((each for each in bet.side_bets if each.name.casefold() == name), None)
            if bet and name
            else bet
        )
        if wager is None or len(words) < 2 or not parse_amount(stake := _amount(words[-1])):
            raise InputError("type the seat, the name of a side bet if it is that, and a stake above 0")
        item = " ".join(["stake of seat", *words[:-1]])
        self._corrections.append({"item": item, "was": wager.stake, "now": stake})
        wager.stake = stake
        self._replay_script()
        self._say(f"The {item} is now {stake}. That seat's scenarios will not be run.")

    def _replay_script(self) -> None:
        self._seats, earlier = _scripted_seats(self._planned, self._profile), self._items
        self._items = list(_items(self._seats))
        for item, was in zip(self._items, earlier, strict=True):
            item.value = was.value

    def _stands(self, record: dict[str, Any]) -> bool:
        """It does not say what is wrong, or the operator could type what is due and not what they saw."""
        entry = parse_round(record, SOURCE)
        if isinstance(entry, RoundRecord):
            replayed = replay(self._profile.rules, entry, binding_limits(self._profile))
            pairs = zip(self._read(), replayed.cards, strict=False)
            as_read = all(same_card(read, typed) for read, typed in pairs if read)
            if as_read and not (replayed.differences or stack_deviation(self._planned, replayed.cards)):
                return True
        self._say(
            "As typed, this round does not pass. Look at the table again. If a stake, or the seats' cards or "
            "decisions, were not as scripted, answer n and then use stake or skip."
        )
        return agrees(self._entry, "Is every item exactly what the table shows?")

    def _question(self, place: int, again: bool) -> str:
        items = self._items
        if place == 0:
            detail = {0: "ranks are enough", 1: "the up card with its suit"}.get(
                self._with_suits, "with suits"
            )
            return f"Dealer's cards (up card, hole card, then draws; {detail}):"
        width = max(len(item.name) for item in items)
        if place == len(items):
            if not again:
                self._say("You typed (amounts include the stake):")
                for line in self._typed(width):
                    self._say(line)
            return "Right? y, or an item's number and its right value:"
        listed = items[place : place + _ITEMS_AT_ONCE - (place - 1) % _ITEMS_AT_ONCE]
        if (place - 1) % _ITEMS_AT_ONCE == 0 and not again:
            self._say("What came back to each, STAKE INCLUDED? 0 if it lost, the stake alone if it pushed.")
            for item in listed:
                self._say(f"  {item.name:<{width}}  {item.about}")
        left = len(listed)
        if left == 1:
            return f"Came back to {items[place].name}:"
        return f"{left} amounts in that order, from {items[place].name} (spaces between):"

    def _typed(self, width: int) -> Iterator[str]:
        numbered = list(enumerate(self._items, 1))
        if len(numbered) <= 1 + _ITEMS_AT_ONCE:
            for number, item in numbered:
                yield f"{number:>3}. {item.name:<{width}}  {item.value}" + f"   ({item.about})" * bool(
                    item.about
                )
            return
        for seat, items in groupby(numbered, lambda each: each[1].seat):
            parts = (
                f"[{number}] {f'{item.name.removeprefix(seat)} {item.value}'.strip()}"
                for number, item in items
            )
            yield f"{seat}  {'  '.join(parts)}".strip()

    def _take(self, place: int, answer: str) -> int:
        """Store an answer, and give the item to ask for next."""
        if place == len(self._items):
            self._correct(answer)
            return place
        values = (
            [_amount(word) for word in answer.split()] if place else [_dealer_cards(answer, self._with_suits)]
        )
        left = len(self._items) - place
        if not 1 <= len(values) <= left:
            raise InputError(f"type {left} {'amount' if left == 1 else 'amounts'}, and not {len(values)}")
        for item, value in zip(self._items[place:], values, strict=False):
            self._set(item, value)
        self._visited.append(place)
        return place + len(values)

    def _correct(self, answer: str) -> None:
        number, _, text = answer.partition(" ")
        item = {str(place): item for place, item in enumerate(self._items, 1)}.get(number.rstrip(".:"))
        if item is None:
            raise InputError(f"type y if all is right, or a number from 1 to {len(self._items)} to correct")
        text = text.strip() or self._entry(f"Right value for {item.name}:")
        if text.lower() not in ("back", "b"):
            self._set(item, _dealer_cards(text, self._with_suits) if item.wager is None else _amount(text))

    def _set(self, item: _Item, value: str) -> None:
        if item.value is not None and item.value != value:
            self._corrections.append({"item": item.name, "was": item.value, "now": value})
            self._note(CORRECTION, self._corrections[-1])
        item.value = value

    def _reason(self) -> str | None:
        while not (reason := self._entry("What went differently? The round will count as not run:")):
            self._say("Give the reason in a few words, or `back`.")
        if reason.lower() in ("back", "b"):
            return None
        # What was typed before the round was given up stays in sight.
        for item in self._items:
            if item.value is not None:
                self._set(item, "withdrawn")
        return reason[:_LONGEST_REASON]

    def _entry(self, question: str) -> str:
        answer = self._ask(question).strip()
        self._note(ENTRY, {"asked": question, "typed": answer})
        return answer

    def _record(self, fields: dict[str, Any]) -> dict[str, Any]:
        return {"round": self._round, **fields, "observed_by": SOURCE, "corrections": self._corrections}

    def _close(self, record: dict[str, Any]) -> dict[str, Any]:
        self._note(self._kind, record)
        return record

    def _note(self, kind: str, fields: dict[str, Any]) -> None:
        self._journal.mark(SOURCE, kind, json.dumps({"round": self._round, **fields}))
