"""The emulated shoe's firmware: cards in, bytes out, with faults on request and no I/O of its own."""

import random
from collections.abc import Callable, Sequence

from shoecert_engine.cards import DECK, Card

from .base import ShoeProtocol
from .faults import FAST_CYCLE, LOST_WHILE_DOWN, WRAP, FaultPlan

_SIX_AND_NINE = str.maketrans("69", "96")
# Valid in no text encoding that a scanner uses, and no protocol's frame mark.
_NOISE = range(0xF8, 0x100)


class Firmware:
    """Gives its bytes to `send`, and calls `disconnect` where the link is to drop."""

    def __init__(
        self,
        protocol: ShoeProtocol,
        send: Callable[[bytes], object],
        disconnect: Callable[[], object] = lambda: None,
        *,
        faults: Sequence[str] = (),
        seed: int = 0,
    ) -> None:
        self._plan = FaultPlan(faults, protocol, seed)
        self.faults = frozenset(self._plan.names)
        self.injected: list[tuple[int, str]] = []
        self._encoder = protocol.encoder()
        self._resends = bool(protocol.host and (protocol.host.acknowledges or protocol.host.asks_again))
        self._send, self._disconnect = send, disconnect
        self._chance = random.Random(seed)
        self._position = self._since_power_up = self._fast_draws = 0
        self._down_until = 0
        self._stalled = False
        self._previous: Card | None = None
        self._last_reported: Card | None = None
        self._held: list[tuple[int, Card, bool]] = []

    def draw(self, card: Card | None, burn: bool = False, fast: bool = False, unpolled: bool = False) -> None:
        """One physical card passes. None is a card that cannot be read. `unpolled`: while the host misses polls."""
        self._position += 1
        if not self.faults and card is not None:
            self._send(self._encoder.card(card, burn))
            return
        due = self._plan.due(self._position)
        self._inject_link_faults(due)
        held, self._held = self._held, []
        if not self._loses(card, due, fast, unpolled):
            self._read(card, burn, due - {"swap"} if held else due)
        for position, late, late_burn in held:
            if late != card:
                self.injected.append((position, "swap"))
            self._report(late, late_burn)

    def idle(self) -> None:
        """The shoe is left alone. Sound firmware sends nothing."""
        if self._injects("chatters-when-idle"):
            self._report(self._chance.choice(DECK), False)
            self.flush()

    def flush(self) -> None:
        """End a round or the run, so that a shoe that discloses late does so."""
        # A card held for a swap has no next card to change places with.
        while self._held:
            self._report(*self._held.pop()[1:])
        self._emit(self._encoder.flush())

    def restart(self) -> None:
        """Cycle the power. The link stays up, as that of an adapter or a serial server does."""
        self.flush()
        self._stalled, self._since_power_up, self._previous = False, 0, None
        self._emit(self._encoder.restart())
        if self._last_reported and self._injects("replays-after-restart"):
            self._report(self._last_reported, False)
            self.flush()

    def _injects(self, name: str, among: set[str] | None = None) -> bool:
        if name not in (self.faults if among is None else among) or self._silent:
            return False
        self.injected.append((self._position, name))
        return True

    @property
    def _silent(self) -> bool:
        return self._stalled or self._position < self._down_until

    def _emit(self, data: bytes) -> None:
        if data and not self._silent:
            self._send(data)

    def _inject_link_faults(self, due: set[str]) -> None:
        if self._injects("restart", due):
            self.restart()
        self._since_power_up += 1
        if self._since_power_up > WRAP and self._injects("stalls-at-wrap"):
            self.flush()
            self._stalled = True
        if self._injects("disconnect", due):
            self._disconnect()
            self._down_until = self._position + LOST_WHILE_DOWN
        if self._injects("noise", due):
            # The line end keeps the noise out of the next code.
            self._emit(bytes(self._chance.choices(_NOISE, k=self._chance.randint(3, 8))) + b"\r\n")
        if self._injects("sequence-gap", due):
            self._encoder.skip()

    def _loses(self, card: Card | None, due: set[str], fast: bool, unpolled: bool) -> bool:
        previous, self._previous = self._previous, card
        self._fast_draws += fast
        return (
            self._injects("drop", due)
            or (card is not None and card == previous and self._injects("drops-like-cards"))
            or (fast and self._fast_draws % FAST_CYCLE == 0 and self._injects("drops-fast"))
            or (unpolled and self._injects("forgets-unpolled"))
        )

    def _read(self, card: Card | None, burn: bool, due: set[str]) -> None:
        if burn and self._injects("ignores-burn"):
            burn = False
        if card is None or self._injects("unread", due):
            if not self._injects("guesses-unread"):
                self._emit(self._encoder.unread(burn))
                return
            card = self._other_than(card)
        elif self._injects("misread", due):
            card = self._other_than(card)
        elif card[0] in "69" and self._injects("swaps-6-and-9"):
            card = card.translate(_SIX_AND_NINE)
        if self._injects("bad-checksum", due):
            self._emit(self._encoder.corrupt(card))
            if self._resends and not self._injects("ignores-nak"):
                self._report(card, burn)
        elif self._injects("misses-ack", due):
            self._report(card, burn, copies=2)
        elif self._injects("double", due):
            self._report(card, burn)
            self._report(card, burn)
        elif "swap" in due and not self._silent:
            self._held.append((self._position, card, burn))
        else:
            self._report(card, burn)

    def _other_than(self, card: Card | None) -> Card:
        return self._chance.choice([other for other in DECK if other != card])

    def _report(self, card: Card, burn: bool, copies: int = 1) -> None:
        self._last_reported = card
        self._emit(self._encoder.card(card, burn) * copies)
