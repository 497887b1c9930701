"""Holds a record's side bets and bets behind to those that were placed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import TypeVar

from shoecert.judge.difference import Difference
from shoecert_drivers.logs.records import BET_BEHIND, RoundRecord, SeatRecord, WagerRecord, note_extras
from shoecert_engine.hands import Backing, Bet, SideStake
from shoecert_engine.money import ZERO, format_amount
from shoecert_engine.payouts import amounts
from shoecert_engine.settings import Rules

_Placed = TypeVar("_Placed")
_BEHIND = "bets-behind"


def as_placed(rules: Rules, bets: Sequence[Bet], record: RoundRecord) -> tuple[RoundRecord, list[Difference]]:
    """The record with the wagers that were placed and the returns that it gives, and where it says otherwise.

    Only the wagers that these rules cover are looked at. Each keeps its place, which a finding cites.
    """
    if not rules.side_bets and rules.bet_behind == "unchecked":
        return record, []
    by_seat, found, seats = {bet.seat: bet for bet in bets}, list[Difference](), []
    backers = {each.player for bet in bets for each in bet.behind} - {None}
    can_insure = rules.insurance and any(card[0] == "A" for card in record.dealer[:1])
    for seat in record.seats:
        bet, wagers = by_seat.get(seat.seat, Bet(seat.seat, seat.stake)), _Wagers(rules, seat, found)
        side_bets = tuple(wagers.side_bets(bet.side_bets)) if rules.side_bets else seat.side_bets
        is_covered = rules.bet_behind != "unchecked"
        behind = tuple(wagers.behind(bet.behind, backers, can_insure)) if is_covered else seat.behind
        seats.append(replace(seat, side_bets=side_bets, behind=behind))
    return note_extras(replace(record, seats=seats, extras=())), found


def _paired(
    placed: Sequence[_Placed], told: Sequence[WagerRecord], *tests: Callable[[_Placed, WagerRecord], bool]
) -> tuple[dict[int, _Placed], list[_Placed]]:
    """What was placed, by its place in the record from 1, and what has none. The surest test comes first."""
    pairs: dict[int, _Placed] = {}
    left = list(placed)
    for is_same in tests:
        for place, wager in enumerate(told, 1):
            match = next((each for each in left if is_same(each, wager)), None)
            # Many tables write a pair of zeros for a bet that was not placed.
            if match is not None and wager.stake and place not in pairs:
                pairs[place] = match
                left.remove(match)
    return pairs, left


class _Wagers:
    """Those of one seat. Each method gives the wagers to judge, and adds to `found`."""

    def __init__(self, rules: Rules, seat: SeatRecord, found: list[Difference]) -> None:
        self._rules, self._seat, self._found = rules, seat, found

    def side_bets(self, placed: Sequence[SideStake]) -> Iterator[WagerRecord]:
        defined = self._rules.side_bet
        pairs, dropped = _paired(
            placed,
            self._seat.side_bets,
            lambda sent, told: defined(sent.name) == defined(told.name) and sent.stake == told.stake,
            lambda sent, told: defined(sent.name) == defined(told.name),
            lambda sent, told: sent.stake == told.stake,
        )
        for place, told in enumerate(self._seat.side_bets, 1):
            sent = pairs.get(place)
            name, topic = self._named((sent or told).name)
            if sent is None:
                yield self._unplaced(told, "a side bet", name, topic, place)
                continue
            if defined(sent.name) != defined(told.name):
                text = f"the record calls the side bet {name} {told.name[:60]!r}, which is none of its names"
                self._note(topic, "a side bet under another name", text, name, told.name[:60], name, place)
            self._compare_stakes(sent.stake, told, "a side bet", name, topic, place)
            yield replace(told, name=sent.name)
        for sent in dropped:
            self._note_dropped(sent.stake, "a side bet", *self._named(sent.name))
            # It may be why the dealer played out.
            yield WagerRecord(sent.stake, None, sent.name)

    def behind(
        self, placed: Sequence[Backing], backers: set[str | None], can_insure: bool
    ) -> Iterator[WagerRecord]:
        def could_be(sent: Backing, told: WagerRecord) -> bool:
            # A name that no backer has may be the table's own id for one.
            return told.player == sent.player or told.player not in backers

        def agrees(sent: Backing, told: WagerRecord) -> bool:
            same_choice = told.follows in (None, sent.follows) or self._rules.bet_behind != "chooses"
            same_insurance = bool(told.insurance) == (sent.insures and can_insure)
            return sent.stake == told.stake and same_choice and same_insurance

        pairs, dropped = _paired(
            placed,
            self._seat.behind,
            lambda sent, told: sent.player == told.player and agrees(sent, told),
            lambda sent, told: sent.player == told.player is not None,
            lambda sent, told: could_be(sent, told) and agrees(sent, told),
            lambda sent, told: sent.stake == told.stake,
            could_be,
        )
        for place, told in enumerate(self._seat.behind, 1):
            if (sent := pairs.get(place)) is None:
                yield self._unplaced(told, "a bet behind", BET_BEHIND, _BEHIND, place)
                continue
            if not could_be(sent, told):
                text = f"the record gives the bet behind of {sent.player} to {told.player}"
                cause = "a bet behind under another player's name"
                self._note(_BEHIND, cause, text, str(sent.player), str(told.player), BET_BEHIND, place)
            self._compare_stakes(sent.stake, told, "a bet behind", BET_BEHIND, _BEHIND, place)
            self._compare_choices(sent, told, can_insure, place)
            yield replace(told, follows=sent.follows)
        for sent in dropped:
            self._note_dropped(sent.stake, "a bet behind", BET_BEHIND, _BEHIND)

    def _compare_choices(self, sent: Backing, told: WagerRecord, can_insure: bool, place: int) -> None:
        if self._rules.bet_behind == "chooses" and told.follows not in (None, sent.follows):
            due, shown = (_followed(each or ()) for each in (sent.follows, told.follows))
            text = f"the record has a backer following {shown}, but the choice was {due}"
            self._note(
                _BEHIND,
                "a backer's choice recorded wrongly",
                text,
                due,
                shown,
                BET_BEHIND,
                place,
                "bet_behind",
            )
        # A record leaves out insurance that is rounded down to nothing.
        cost = amounts(self._rules, sent.stake, told.currency or self._seat.currency).insurance_stake
        if can_insure and cost and sent.insures != bool(told.insurance):
            states = ("insured", "not insured") if sent.insures else ("not insured", "insured")
            asked = "asked for it" if sent.insures else "did not ask for it"
            text = f"a bet behind of {format_amount(sent.stake)} was {states[1]}, but its backer {asked}"
            self._note(
                _BEHIND, f"a bet behind wrongly {states[1]}", text, *states, BET_BEHIND, place, "insurance"
            )

    def _named(self, name: str) -> tuple[str, str]:
        """A side bet's own name, and its topic."""
        bet = self._rules.side_bet(name)
        return (bet.name, bet.topic) if bet else (name[:60] or "no name", "deal")

    def _unplaced(self, told: WagerRecord, kind: str, name: str, topic: str, place: int) -> WagerRecord:
        if not told.stake:
            return told
        stake = format_amount(told.stake)
        text = f"the record has {_of(kind, name)} with a stake of {stake}, but no such bet was placed"
        self._note(topic, f"{kind} that was not placed", text, "no bet", stake, name, place)
        return WagerRecord(ZERO, ZERO)

    def _note_dropped(self, placed: Decimal, kind: str, name: str, topic: str) -> None:
        stake = format_amount(placed)
        text = f"{_of(kind, name)} was placed with a stake of {stake}, but the record does not have it"
        self._note(topic, f"{kind} left out of the record", text, stake, "no bet", name, None)

    def _compare_stakes(
        self, placed: Decimal, told: WagerRecord, kind: str, name: str, topic: str, place: int
    ) -> None:
        if told.stake != placed:
            due, shown = format_amount(placed), format_amount(told.stake)
            text = f"the record has {_of(kind, name)} with a stake of {shown}, but {due} was bet"
            self._note(topic, f"{kind} with another stake", text, due, shown, name, place)

    def _note(
        self,
        topic: str,
        cause: str,
        text: str,
        due: str,
        shown: str,
        wager: str,
        place: int | None,
        setting: str | None = None,
    ) -> None:
        seat = self._seat.seat
        found = Difference("stake", topic, cause, text, due, shown, seat, wager=wager, wager_number=place)
        self._found.append(found._replace(setting=setting, under_any_rules=setting is None))


def _of(kind: str, name: str) -> str:
    return kind if name == BET_BEHIND else f"the side bet {name}"


def _followed(actions: Sequence[str]) -> str:
    return " and ".join(f"{action}s" for action in actions) or "nothing"
