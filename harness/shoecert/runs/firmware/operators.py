"""Who does a scenario's actions: a person who is prompted, or the emulated shoe."""

import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Protocol

from shoecert.core.events import Ask, Emit, Note
from shoecert.scenarios.firmware.checks import Action
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.events import count_cards
from shoecert_drivers.shoes.listener import ShoeListener
from shoecert_drivers.shoes.protocols import ShoeProtocol
from shoecert_engine.cards import DECK

_POLL = 0.05
_QUIET, _LONGEST_SETTLING = 0.5, 5.0
_EMULATOR_POLL, _EMULATOR_PATIENCE = 0.002, 5.0
_CARDS_A_LINE = 13
_MISSED_POLLS, _LONGEST_UNPOLLED = 5, 15.0
_TRIAL_NOTES = {
    "lost-ack": "The first will get no acknowledgement. If the shoe makes you wait for the next, wait.",
    "refusal": "The shoe will be asked to send the first again.",
    "missed-polls": "The shoe will not be polled until you press Enter.",
}


def _listen_for(listener: ShoeListener, seconds: float, listen: Callable[[], object]) -> None:
    end = listener.clock.seconds + seconds
    while listener.clock.seconds < end:
        listen()


def _miss_polls(listener: ShoeListener, protocol: ShoeProtocol, listen: Callable[[], object]) -> None:
    """If this step has the host miss its polls, miss the last few, and then poll again."""
    if listener.answering and listener.answering.trial == "missed-polls":
        _listen_for(listener, min(_MISSED_POLLS * protocol.poll_seconds, _LONGEST_UNPOLLED), listen)
        listener.answering.trial = None


class Operator(Protocol):
    gone: bool

    def perform(self, action: Action) -> bool:
        """Returns once all that the action made the shoe send is in the journal. False if it was skipped."""

    def did_as_asked(self, difference: str) -> bool | None:
        """None if there is no answer."""


def instructions(action: Action, protocol: ShoeProtocol) -> Iterator[Note]:
    if action.kind == "unreadable":
        yield Note("Draw one card that the shoe cannot read: a blank, or one with its code covered.")
        yield Note("If the shoe raises an alarm, clear it.")
    elif action.kind == "power":
        yield Note(
            "Switch the shoe off and on, and wait until it is ready. Leave the cable and its adapter in."
        )
    elif action.kind == "idle":
        yield Note(
            f"Take all cards away from the reader, then do not touch the shoe for {action.seconds} seconds."
        )
    else:
        in_rounds = protocol.discloses_late and not action.burn
        cards, pace = action.cards, " as fast as you can" if action.fast else ""
        what = "this card" if len(cards) == 1 else f"these {len(cards)} cards, in this order"
        if action.burn:
            yield Note(f"Put the shoe in burn mode, draw {what}, then leave burn mode:")
        elif in_rounds:
            yield Note(f"Stack {what}, and deal them{pace} as baccarat rounds, one round a line:")
        else:
            yield Note(f"Draw{pace} {'a sorted pack, in this order' if cards == DECK else what}:")
        lines = [cards[start : start + _CARDS_A_LINE] for start in range(0, len(cards), _CARDS_A_LINE)]
        yield from (Note(" ".join(line), "cards") for line in (action.rounds() if in_rounds else lines))
        if action.trial:
            yield Note(_TRIAL_NOTES[action.trial])
        if len(set(cards)) < len(cards):
            packs = "enrolled packs" if protocol.tags_each_card else "packs"
            yield Note(f"Take like cards from different {packs}: each must be a card of its own.")


class PromptedOperator:
    """Listens to the shoe while it waits for each answer."""

    def __init__(self, listener: ShoeListener, protocol: ShoeProtocol, emit: Emit, ask: Ask) -> None:
        self._listener, self._protocol, self._emit, self._asker = listener, protocol, emit, ask
        self._cards = 0
        self.gone = False

    def perform(self, action: Action) -> bool:
        due = self._cards + len(action.cards) + (action.kind == "unreadable")
        for line in instructions(action, self._protocol):
            self._emit(line)
        when = "to start" if action.kind == "idle" else "when done"
        if self._ask(f"Enter {when}, s to skip this scenario, q to stop:", ("", "s", "skip")) != "":
            return False
        _listen_for(self._listener, action.seconds, self._listen)
        _miss_polls(self._listener, self._protocol, self._listen)
        # A message that is sent again may have been counted as a card.
        self._settle(due + (action.trial in ("lost-ack", "refusal")))
        return True

    def did_as_asked(self, difference: str) -> bool | None:
        self._emit(Note(f"The shoe differs: {difference}.", "alert"))
        self._emit(Note("Look at the physical cards. Were they the ones asked for, undamaged and in order,"))
        answer = self._ask(
            "and was each step done as asked, with the cable in? y or n:", ("y", "yes", "n", "no")
        )
        return None if answer is None else answer.startswith("y")

    def _ask(self, question: str, answers: tuple[str, ...]) -> str | None:
        while not self.gone:
            answer = self._await_answer(f"  {question}")
            if answer in ("q", "quit"):
                self.gone = True
            elif answer in answers:
                return answer
        return None

    def _await_answer(self, question: str) -> str:
        lines: queue.SimpleQueue[str] = queue.SimpleQueue()

        def read() -> None:
            try:
                lines.put(self._asker(question).lower())
            except UnicodeDecodeError:
                lines.put("?")
            except (KeyboardInterrupt, OSError, ValueError):
                lines.put("quit")

        # A thread, because Windows cannot wait on a console and a port together.
        threading.Thread(target=read, daemon=True).start()
        while lines.empty():
            self._listen()
        return lines.get()

    def _listen(self) -> None:
        self._cards += count_cards(self._listener.poll(_POLL))

    def _settle(self, cards_due: int) -> None:
        """Enter can come before the last card's bytes do, and long before on a slow link."""
        clock = self._listener.clock
        start = last = clock.seconds
        # A polled shoe may give up one card at each poll.
        interval = self._protocol.poll_seconds
        longest = _LONGEST_SETTLING + interval * (max(cards_due - self._cards, 0) + 1)
        while clock.seconds - start < longest and (
            clock.seconds - last < _QUIET + interval or self._cards < cards_due
        ):
            before = self._listener.times_heard
            self._listen()
            if self._listener.times_heard != before:
                last = clock.seconds


class CountingShoe(EmulatedShoe):
    """Knows how much it has sent, so that a step can end the moment that all of it has arrived."""

    sent = 0

    def send(self, data: bytes) -> None:
        super().send(data)
        self.sent += len(data)


class EmulatedOperator:
    def __init__(self, listener: ShoeListener, protocol: ShoeProtocol, shoe: CountingShoe) -> None:
        self._listener, self._protocol, self._shoe = listener, protocol, shoe
        self.gone = False

    def perform(self, action: Action) -> bool:
        listener = self._listener
        # The shoe's sending can wait on the listener, which reads and reconnects only while it is polled.
        with ThreadPoolExecutor(1) as pool:
            acting = pool.submit(self._act, action)
            _miss_polls(listener, self._protocol, lambda: listener.poll(_EMULATOR_POLL))
            while not acting.done():
                listener.poll(_EMULATOR_POLL)
        acting.result()
        listener.poll(0)
        end = listener.clock.seconds + _EMULATOR_PATIENCE
        while not self.gone and (listener.bytes_read < self._shoe.sent or not listener.connected):
            listener.poll(_EMULATOR_POLL)
            self.gone = listener.clock.seconds > end
        return not self.gone

    def did_as_asked(self, difference: str) -> bool | None:
        return True

    def _act(self, action: Action) -> None:
        shoe = self._shoe
        others: dict[str, Callable[[], object]] = {
            "unreadable": shoe.unread,
            "power": shoe.restart,
            "idle": shoe.idle,
        }
        # A link that is down shows in the journal, and is judged from there.
        with suppress(ConnectionError):
            if action.kind in others:
                others[action.kind]()
            for card in action.cards:
                shoe.draw(card, burn=action.burn, fast=action.fast, unpolled=action.trial == "missed-polls")
            shoe.flush()
