"""The host's part of a two-way protocol: when to acknowledge, to ask again and to poll."""

import math
from collections.abc import Callable
from typing import Literal

from .base import Host, Received

LinkTrial = Literal["lost-ack", "refusal", "missed-polls"]
"""What a firmware scenario has the host do wrong on purpose."""

PAUSE = 0.03
"""Seconds of silence that end a message. A USB adapter may hold bytes back for 16 ms."""


class Answering:
    """Is told the time and what was heard, and gives its bytes to `send`."""

    def __init__(self, host: Host, send: Callable[[bytes], object]) -> None:
        self.trial: LinkTrial | None = None
        """`missed-polls` holds until it is taken back. The others are tried on the next card's message."""
        self.tried_on = b""
        """That message."""
        self._host, self._send = host, send
        self._pause = min(PAUSE, host.poll_seconds / 2) if host.poll else PAUSE
        self.connect()

    def connect(self) -> None:
        self._receiver = self._host.receiver() if self._host.receiver else None
        self._pause_at = math.inf
        self._poll_at = -math.inf if self._host.poll else math.inf

    @property
    def due_at(self) -> float:
        """When `silent` has something to do. No poll is sent while the shoe speaks."""
        return self._poll_at if self._pause_at == math.inf else self._pause_at

    def hear(self, data: bytes, now: float) -> None:
        self._pause_at = now + self._pause
        if self._receiver:
            self._answer(self._receiver.feed(data))

    def silent(self, now: float) -> None:
        """Nothing has come up to now."""
        if now >= self._pause_at:
            self._pause_at = math.inf
            if self._receiver and self._answer(self._receiver.quiet()):
                # A poll straight after the answer could ask for the same message a second time.
                self._poll_at = max(self._poll_at, now + self._host.poll_seconds)
        if now >= self.due_at:
            self._poll_at = now + self._host.poll_seconds
            if self.trial != "missed-polls":
                self._send(self._host.poll)

    def _answer(self, messages: list[Received]) -> bool:
        for each in messages:
            answer = each.ack if each.sound else each.nak
            if self.trial in ("lost-ack", "refusal") and each.sound and each.has_card:
                answer = each.nak if self.trial == "refusal" else b""
                self.trial, self.tried_on = None, each.message
            if answer:
                self._send(answer)
        return bool(messages)
