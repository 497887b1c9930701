"""The faults that the emulated shoe can have, and how they are asked for."""

import random
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from shoecert_engine.errors import InputError, did_you_mean

from ..text import printable
from .base import ShoeProtocol

LOST_WHILE_DOWN = 3
"""How many cards pass during a `disconnect`."""
FAST_CYCLE = 3
"""`drops-fast` loses one fast draw in this many."""
WRAP = 9
"""A one-digit sequence number has come round by the time this many cards are drawn."""

_DEFAULT_POSITIONS = range(2, 41)
_REQUEST = re.compile(r"(?P<name>[^@=]*)(?:@(?P<positions>.*)|=(?P<rate>.*))?", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Fault:
    name: str
    description: str
    standing: bool = False
    """A standing fault occurs whenever it can, and takes no position or rate."""
    applies: Callable[[ShoeProtocol], bool] = lambda protocol: True
    needs: str = ""
    """What a protocol must have to express it."""


def _acknowledged(protocol: ShoeProtocol) -> bool:
    return bool(protocol.host and protocol.host.acknowledges)


_UNREAD = "a message for an unreadable card"
FAULTS: tuple[Fault, ...] = (
    Fault("misread", "reports another card"),
    Fault("drop", "says nothing of the card"),
    Fault(
        "double",
        "reports the card twice",
        False,
        lambda protocol: not protocol.tags_each_card,
        "repeats that count as cards",
    ),
    Fault("unread", "reports the card as unreadable", False, lambda p: p.reports_unread, _UNREAD),
    Fault("swap", "reports the card after the next one"),
    Fault("noise", "sends stray bytes before the card"),
    Fault("bad-checksum", "sends the card with a wrong checksum", False, lambda p: p.checksums, "checksums"),
    Fault("sequence-gap", "skips a sequence number", False, lambda p: p.sequenced, "sequence numbers"),
    Fault("restart", "powers up before the card", False, lambda p: p.announces_restart, "a power-up message"),
    Fault("disconnect", f"drops the TCP connection, and {LOST_WHILE_DOWN} cards pass while it is down"),
    Fault(
        "misses-ack", "misses the acknowledgement, and sends the card again", False, _acknowledged, "an ack"
    ),
    Fault("swaps-6-and-9", "reports every 6 as a 9, and every 9 as a 6", True),
    Fault("drops-like-cards", "loses the second of two like cards in a row", True),
    Fault(
        "guesses-unread",
        "reports a value and no alarm for an unreadable card",
        True,
        lambda protocol: protocol.reports_unread,
        _UNREAD,
    ),
    Fault("ignores-burn", "reports a burned card as dealt", True, lambda p: p.marks_burns, "a burn mark"),
    Fault("drops-fast", f"loses one fast draw in {FAST_CYCLE}", True),
    Fault("chatters-when-idle", "reports a card while none is drawn", True),
    Fault(
        "stalls-at-wrap",
        f"goes silent after {WRAP} cards, when its sequence number has come round",
        True,
        lambda protocol: protocol.sequenced,
        "sequence numbers",
    ),
    Fault(
        "replays-after-restart",
        "reports the last card again after a power cycle",
        True,
        lambda protocol: not protocol.tags_each_card,
        "repeats that count as cards",
    ),
    Fault("stalls-without-ack", "goes silent when an acknowledgement is lost", True, _acknowledged, "an ack"),
    Fault(
        "ignores-nak",
        "never sends a message again when it is asked to",
        True,
        lambda protocol: bool(protocol.host and protocol.host.asks_again),
        "a nak",
    ),
    Fault(
        "forgets-unpolled",
        "loses a card that is drawn while the host misses its polls",
        True,
        lambda protocol: bool(protocol.host and protocol.host.poll),
        "a poll",
    ),
)
_BY_NAME = {fault.name: fault for fault in FAULTS}


class FaultPlan:
    """Which faults occur at which card, from requests such as `drop@3,17`, `noise=0.01` and `drops-fast`."""

    def __init__(self, requests: Iterable[str], protocol: ShoeProtocol, seed: int = 0) -> None:
        self.names: set[str] = set()
        self._at: dict[int, set[str]] = {}
        self._rates: list[tuple[str, float, random.Random]] = []
        for request in requests:
            self._add(request, protocol, seed)

    def due(self, position: int) -> set[str]:
        """The faults for this card, standing ones aside. Ask once for each position, in order."""
        by_rate = {name for name, rate, chance in self._rates if chance.random() < rate}
        return by_rate.union(self._at.get(position, ()))

    def _add(self, request: str, protocol: ShoeProtocol, seed: int) -> None:
        parts = _REQUEST.fullmatch(request)
        assert parts is not None
        fault = _look_up(parts["name"].strip().lower(), protocol)
        name, shown = fault.name, printable(request[:60])
        # Each fault has its own stream, so adding one does not move the others.
        chance = random.Random(f"{seed} {name}")
        self.names.add(name)
        if fault.standing:
            if parts["positions"] is not None or parts["rate"] is not None:
                raise InputError(f"fault {shown} takes no position or rate: write {name} alone")
        elif parts["rate"] is not None:
            self._rates.append((name, _rate(parts["rate"], shown, name), chance))
        elif parts["positions"] is None:
            self._at.setdefault(chance.choice(_DEFAULT_POSITIONS), set()).add(name)
        else:
            for word in map(str.strip, parts["positions"].split(",")):
                if not word.isdecimal() or len(word) > 12 or int(word) < 1:
                    raise InputError(f"fault {shown}: positions count cards from 1, such as {name}@3,17")
                self._at.setdefault(int(word), set()).add(name)


def _look_up(name: str, protocol: ShoeProtocol) -> Fault:
    if name not in _BY_NAME:
        raise InputError(
            f"there is no shoe fault {name[:40]!r}{did_you_mean(name, _BY_NAME)}: "
            "'shoecert shoe emulate --list-faults' names them all"
        )
    fault = _BY_NAME[name]
    if not fault.applies(protocol):
        raise InputError(
            f"{protocol.name} cannot express the fault {name}, which needs {fault.needs}: "
            "choose another fault or protocol"
        )
    return fault


def _rate(text: str, shown: str, name: str) -> float:
    text = text.strip()
    try:
        rate = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        rate = -1
    if not 0 <= rate <= 1:
        raise InputError(f"fault {shown}: a rate runs from 0 to 1, such as {name}=0.01 or {name}=1%")
    return rate
