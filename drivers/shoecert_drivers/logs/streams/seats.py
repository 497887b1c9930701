"""Makes a seat of the round log of one seat's events."""

from collections import defaultdict
from collections.abc import Container
from decimal import Decimal
from typing import Any

from shoecert_engine.errors import InputError
from shoecert_engine.hands import DECLINE, DOUBLE, HIT, INSURE, SPLIT
from shoecert_engine.money import EXACT, ZERO, add

from ..currencies import one_currency
from ..fields import MAX_HANDS
from ..timeline import BEHIND, BET, CARD, DECISION, INSURANCE
from .logged import ADDED_BET, Logged

Fields = dict[str, Any]
_ByHand = dict[int, list[Logged]]


class _Hand:
    __slots__ = ("cards", "decisions", "number")

    def __init__(self, number: int, cards: list[Logged], decisions: list[Logged]) -> None:
        self.number, self.cards, self.decisions = number, cards, decisions

    @property
    def actions(self) -> list[str | None]:
        return [event.action for event in self.decisions]


class SeatEvents:
    """Its methods raise `InputError` where the events do not fit together."""

    def __init__(self, number: int, events: list[Logged], log_has: Container[str | None]) -> None:
        self._number, self._events, self._log_has = number, events, log_has
        self.moved: list[tuple[Logged, int]] = []
        """The events of a split seat, each with the place of the hand where it ended up."""
        self._sort(events)

    def _sort(self, events: list[Logged]) -> None:
        self._cards: _ByHand = defaultdict(list)
        self._decisions: _ByHand = defaultdict(list)
        self._bets: dict[str | None, list[Logged]] = defaultdict(list)
        self._payouts: dict[str | None, list[Logged]] = defaultdict(list)
        self._insures = False
        for event in events:
            if event.event == CARD:
                self._cards[event.hand or 1].append(event)
            elif event.event != DECISION:
                wager = event.wager and event.wager.casefold()
                (self._bets if event.event == BET else self._payouts)[wager].append(event)
            elif event.action == INSURE:
                self._insures = True
            elif event.action != DECLINE:
                self._decisions[event.hand or 1].append(event)

    def _misfit(self, what: str) -> InputError:
        return InputError(f"seat {self._number} has {what}, so an event is lost or repeated")

    def played(self, has_money: bool) -> Fields | None:
        """None for a seat whose bets were taken back or handed back."""
        if not (self._cards or self._decisions):
            if has_money and _sum(self._bets) != _sum(self._payouts):
                raise self._misfit("money and no cards")
            return None
        hands = self._hands()
        seat: Fields = self._owner() | {"hands": []}
        for hand in hands:
            own: Fields = {"cards": [event.card for event in hand.cards], "actions": hand.actions}
            if any(event.timed_out for event in hand.decisions):
                own["timed_out"] = True
            seat["hands"].append(own)
        if self._insures:
            seat["insurance_offered"] = True
        if has_money:
            self._add_money(seat, hands)
        return seat

    def refunded(self) -> Fields:
        """The seat in a void round, whose cards may be in any state."""
        try:
            hands = self._laid_out()
        except InputError:
            hands = [_Hand(1, [], self._decisions[1])]
        seat = self._owner() | {"hands": [{"actions": hand.actions} for hand in hands]}
        refunds = [
            event for wager in (None, DOUBLE, SPLIT, INSURANCE) for event in self._payouts.get(wager, ())
        ]
        staked = _sum({wager: self._bets.get(wager, []) for wager in (None, DOUBLE, SPLIT, INSURANCE)})
        in_one_sum = bool(refunds) and add(event.amount or ZERO for event in refunds) == staked
        self._add_money(seat, hands, staked if in_one_sum else None)
        return seat

    def _owner(self) -> Fields:
        seat: Fields = {"seat": self._number}
        own = [event for event in self._events if event.wager != BEHIND]
        if players := {event.player for event in own if event.player}:
            if len(players) > 1:
                raise InputError(
                    f"seat {self._number} has several players: give a bet behind the wager {BEHIND!r}"
                )
            seat["player"] = players.pop()
        if currencies := [event.currency for event in own if event.currency]:
            seat["currency"] = one_currency(currencies)
        return seat

    def _hands(self) -> list[_Hand]:
        try:
            hands = self._fitting()
        except InputError:
            if sum(event.action == SPLIT for event in self._events) < 2:
                raise
            # Some tables number the hands anew, from left to right, after each split.
            logged, self._events = self._events, _numbered_as_made(self._events)
            self._sort(self._events)
            hands = self._fitting()
            originals = {id(new): old for old, new in zip(logged, self._events, strict=True)}
            self.moved = [(originals[id(event)], place) for event, place in self.moved]
        return hands

    def _fitting(self) -> list[_Hand]:
        hands = self._laid_out()
        for hand in hands:
            actions = hand.actions
            due, held = 2 + actions.count(HIT) + actions.count(DOUBLE), len(hand.cards)
            if held < due or (held > due and DECISION in self._log_has):
                raise self._misfit(f"a hand of {held} card{'s' * (held != 1)} where its decisions make {due}")
        if len(hands) > 1:
            self.moved = [
                (event, place) for place, hand in enumerate(hands, 1) for event in hand.cards + hand.decisions
            ]
        return hands

    def _laid_out(self) -> list[_Hand]:
        """Each split moves its hand's second card to a new hand, which lies next to it and takes the next number."""
        hands = [_Hand(1, list(self._cards[1]), self._decisions[1])]
        splits = [event.hand for event in self._events if event.action == SPLIT]
        if DECISION not in self._log_has and self._cards.keys() == {1, 2}:
            splits = [1]
        for number, split in enumerate(splits[:MAX_HANDS], 2):
            place = next((place for place, hand in enumerate(hands) if hand.number == split), None)
            if place is None or len(hands[place].cards) < 2:
                raise self._misfit("a split of a hand that has no two cards")
            moved = hands[place].cards.pop(1)
            hands.insert(place + 1, _Hand(number, [moved, *self._cards[number]], self._decisions[number]))
        if max([*self._cards, *self._decisions]) > len(hands):
            raise self._misfit("a hand that no split made")
        return hands

    def _add_money(self, seat: Fields, hands: list[_Hand], one_sum: Decimal | None = None) -> None:
        opening = seat["stake"] = self._staked(None, "opening bet")
        made = sorted(hand.number for hand in hands)[1:]
        for_splits = self._added(SPLIT, made, opening)
        for_doubles = self._added(DOUBLE, [hand.number for hand in hands if DOUBLE in hand.actions], opening)
        paid = [event for wager in (None, DOUBLE, SPLIT) for event in self._payouts.get(wager, ())]
        if one_sum is None and any((event.hand or 1) > len(hands) for event in paid):
            raise self._misfit("a payout on a hand that no split made")
        for hand, own in zip(hands, seat["hands"], strict=True):
            own["stake"] = for_splits.get(hand.number, opening)
            if hand.number in for_doubles:
                own["stake"] = EXACT.add(own["stake"], for_doubles[hand.number])
            if one_sum is None:
                own["returned"] = self._paid([event for event in paid if event.hand == hand.number], "a hand")
        if one_sum is not None:
            seat["returned"] = one_sum
        if self._insures or INSURANCE in self._bets or INSURANCE in self._payouts:
            seat["insurance"] = {"stake": self._staked(INSURANCE, "bet for its insurance")}
            if one_sum is None:
                seat["insurance"]["returned"] = self._paid(self._payouts[INSURANCE], "its insurance")
        if (self._bets.keys() | self._payouts.keys()) - {None, DOUBLE, SPLIT, INSURANCE}:
            self._add_other_wagers(seat)

    def _add_other_wagers(self, seat: Fields) -> None:
        placed: dict[tuple[str, str | None], list[Logged]] = defaultdict(list)
        for event in self._events:
            if event.wager not in (None, DOUBLE, SPLIT, INSURANCE):
                placed[event.wager.casefold(), event.player if event.wager == BEHIND else None].append(event)
        for (name, backer), events in placed.items():
            bets = [event for event in events if event.event == BET]
            payouts = [event for event in events if event.event != BET]
            if not bets:
                raise self._misfit(f"a payout on {name[:40]} and no such bet")
            bet: Fields = {"stake": add(event.amount or ZERO for event in bets)}
            if payouts:
                bet["returned"] = self._paid(payouts, name[:40])
            elif bet["stake"]:
                raise self._misfit(f"no payout for {name[:40]}")
            if name == BEHIND:
                seat.setdefault("behind", []).append(bet | {"player": backer, "currency": bets[0].currency})
            else:
                seat.setdefault("side_bets", []).append({"name": bets[0].wager} | bet)

    def _staked(self, wager: str | None, what: str) -> Decimal:
        if not self._bets.get(wager):
            raise self._misfit(f"no {what}")
        return add(event.amount or ZERO for event in self._bets[wager])

    def _paid(self, payouts: list[Logged], what: str) -> Decimal:
        if len({event.wager for event in payouts}) != len(payouts) or not payouts:
            raise self._misfit(f"{'several payouts' if payouts else 'no payout'} for {what}")
        return add(event.amount or ZERO for event in payouts)

    def _added(self, wager: str, hands: list[int], opening: Decimal) -> dict[int, Decimal]:
        """What each of these hands was charged for its double, or for the split that made it."""
        if ADDED_BET not in self._log_has:
            return dict.fromkeys(hands, opening)
        bets, charged = self._bets.get(wager, ()), dict[int, Decimal]()
        for bet in bets:
            charged[bet.hand or 1] = EXACT.add(charged.get(bet.hand or 1, ZERO), bet.amount or ZERO)
        if charged.keys() == set(hands) or (wager == DOUBLE and DECISION not in self._log_has):
            return charged
        if len(bets) != len(hands):
            raise self._misfit(f"bets for {len(bets)} of its {len(hands)} {wager}s")
        return {hand: bet.amount or ZERO for hand, bet in zip(hands, bets, strict=True)}


def _sum(by_wager: dict[str | None, list[Logged]]) -> Decimal:
    return add(event.amount or ZERO for events in by_wager.values() for event in events)


def _numbered_as_made(events: list[Logged]) -> list[Logged]:
    order, renumbered = [1], []
    for event in events:
        place = event.hand or 1
        renumbered.append(event._replace(hand=order[place - 1] if place <= len(order) else place))
        if event.action == SPLIT:
            order.insert(place, len(order) + 1)
    return renumbered
