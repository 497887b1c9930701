"""Puts the late disclosures of an Angel Eye shoe back into the order of drawing."""

from collections import deque
from dataclasses import dataclass

from shoecert_engine.cards import Card

from .events import Alarm, CardRead, Drawn, Gap, Notice, ShoeEvent, Unread

MOST_HELD = 32
"""Well over a round and an opening burn together. Past it, the oldest card is given up as unread."""

_DRAWN = Drawn()


def _is_burn(position: int) -> bool:
    return position >> 4 & 7 > 1


def _turn(position: int) -> int:
    """Sorts a round's positions as they are dealt: player 1, banker 1, player 2 and so on."""
    return (position & 15) * 2 + (position >> 4 & 1)


@dataclass(slots=True, eq=False)
class _Draw:
    position: int
    burn: bool
    card: Card | None = None
    given_up: str = ""
    """Why its value is no longer awaited."""
    released: bool = False


class DrawOrder:
    """Holds each card until it and all before it are settled, then appends it to `events`."""

    def __init__(self, events: list[ShoeEvent]) -> None:
        self._events = events
        self._held: deque[_Draw | Gap] = deque()
        # These two keep a card after its release, so that a further frame about it adds no second card.
        self._round: dict[int, _Draw] = {}
        self._overdrawn: deque[_Draw] = deque(maxlen=MOST_HELD)
        self._ended: dict[int, _Draw] = {}
        """The last round, for as long as no other can have begun."""
        self._undecided: _Draw | None = None
        """An overdraw that came with its value. Only the next draw shows whether it is a burn."""
        self._between_rounds = True
        self._frames_lost = False

    def draw(self, position: int, card: Card | None) -> None:
        burn, self._undecided = _is_burn(position), None
        if not burn:
            self._enter_round(position)
        self._round[position] = self._hold(_Draw(position, burn, card))

    def overdraw(self, position: int, card: Card | None) -> None:
        draw = _Draw(position, True, card)
        self._undecided = draw if card else None
        self._overdrawn.append(self._hold(draw))

    def reuse(self, position: int, card: Card | None) -> None:
        """The overdrawn card opens a round, so it is no burn after all."""
        named = next((draw for draw in reversed(self._overdrawn) if card and draw.card == card), None)
        draw = named or self._undisclosed_overdraw() or (self._overdrawn[-1] if self._overdrawn else None)
        self.end_round()
        if draw is None:  # It was drawn before the listening began, or in a gap.
            self.draw(position, card)
            return
        others = [other for other in self._overdrawn if other is not draw]
        self._overdrawn = deque(others, MOST_HELD)
        draw.position, draw.burn, self._undecided = position, False, None
        self._give_value(draw, card)
        self._enter_round(position)
        self._round[position] = draw
        self._release()

    def disclose(self, position: int, card: Card | None) -> None:
        if (counted := self._ended.get(position)) and counted.card in (None, card):
            return
        draw = self._round.get(position) or self._missed_draw(position, card)
        if card is None:
            draw.given_up = "the shoe disclosed no value for the card"
        self._give_value(draw, card)
        self._release()

    def disclose_overdraw(self, position: int, card: Card | None) -> None:
        if draw := self._undisclosed_overdraw():
            draw.card = card
            self._release()
        elif not any(card in (None, draw.card) for draw in self._overdrawn):
            self._overdrawn.append(self._hold(_Draw(position, True, card)))

    def gap(self, gap: Gap) -> None:
        self._held.append(gap)
        self._frames_lost, self._ended = True, {}
        self._release()

    def end_round(self, reason: str = "the round ended and the shoe never disclosed the card") -> None:
        """Overdrawn cards stay held, since one may open the next round."""
        for draw in self._round.values():
            draw.given_up = draw.given_up or reason
        self._ended, self._round = self._round, {}
        self._between_rounds, self._frames_lost = True, False
        self._release()

    def give_up(self, reason: str) -> None:
        self._frames_lost, self._ended, self._undecided = False, {}, None
        for draw in self._held:
            if isinstance(draw, _Draw):
                draw.given_up = draw.given_up or reason
        self._release()

    def restart(self) -> None:
        self.give_up("the shoe restarted before it disclosed the card")
        self.end_round()
        self._ended.clear()
        self._overdrawn.clear()

    def _enter_round(self, position: int) -> None:
        if position in self._round:  # The end of the last round was missed.
            self.end_round()
        if self._between_rounds:
            self._between_rounds, self._ended = False, {}
            for draw in self._overdrawn:
                draw.given_up = "the shoe never disclosed the overdrawn card"
            self._overdrawn.clear()

    def _give_value(self, draw: _Draw, card: Card | None) -> None:
        if draw.card is None:
            draw.card = card
        elif card not in (None, draw.card):
            self._events.append(Alarm(f"the shoe gave one card as both {draw.card} and {card}"))

    def _missed_draw(self, position: int, card: Card | None) -> _Draw:
        """The position says when the card was dealt. It is left out if later cards have been given already."""
        draw = _Draw(position, _is_burn(position))
        given = (other for other in self._round.values() if other.released and not other.burn)
        if not draw.burn and any(_turn(other.position) > _turn(position) for other in given):
            self._events.append(Notice(f"the draw of {card or 'a card'} was missed, so it is not counted"))
        else:
            self._held.insert(self._place_of(position), draw)
        self._round[position], self._ended = draw, {}
        return draw

    def _undisclosed_overdraw(self) -> _Draw | None:
        return next((draw for draw in self._overdrawn if draw.card is None), None)

    def _place_of(self, position: int) -> int:
        if not _is_burn(position):
            for place, draw in enumerate(self._held):
                if isinstance(draw, _Draw) and (
                    draw in self._overdrawn or (not draw.burn and _turn(draw.position) > _turn(position))
                ):
                    return place
        return len(self._held)

    def _hold(self, draw: _Draw) -> _Draw:
        if draw.card is None or draw is self._undecided:
            self._events.append(_DRAWN)
        self._held.append(draw)
        self._release()
        return draw

    def _release(self) -> None:
        held = self._held
        while held:
            first = held[0]
            if isinstance(first, Gap):
                self._events.append(first)
                held.popleft()
                continue
            # A card whose draw was lost may yet be disclosed, and was dealt before an overdrawn one.
            waits = first is self._undecided or (self._frames_lost and first in self._overdrawn)
            if waits and len(held) <= MOST_HELD:
                return
            if first.card:
                self._events.append(CardRead(first.card, first.burn))
            elif first.given_up or len(held) > MOST_HELD:
                reason = first.given_up or "the shoe went on drawing and did not disclose the card"
                self._events.append(Unread(reason, first.burn))
            else:
                return
            first.released = True
            held.popleft()
