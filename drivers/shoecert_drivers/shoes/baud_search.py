"""Finds the baud rate of a shoe whose protocol is not known, by listening alone."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ..files import BLOCK
from .base import LineSettings
from .detect import BAUD_RATES
from .learning.baud_rate import Look, are_alike, look_of
from .port import LinkDown, Port

FASTEST_FIRST = sorted(BAUD_RATES, reverse=True)
_ROUNDS = 3
_SECOND_OPINION = 5.0
"""Seconds at each slower rate, once one rate is possible."""
_LAST_READS = 16


@dataclass
class Trial:
    line: LineSettings
    data: bytearray = field(default_factory=bytearray)
    look: Look | None = None


@dataclass(frozen=True)
class FoundRate:
    line: LineSettings
    data: bytes
    """What has come at this rate, with no break up to now."""
    certain: bool
    """Whether text or a checksum bears it out."""
    compared: bool
    """Whether any other rate gave other bytes."""


class BaudSearch:
    """The port must be open at the fastest rate. `trials` holds all that was heard, also after Ctrl-C."""

    def __init__(self, port: Port, line: LineSettings, idle: float) -> None:
        self.trials: list[Trial] = []
        self._port, self._line, self._idle = port, line, idle

    def run(self, on_try: Callable[[LineSettings], object]) -> FoundRate | None:
        """The port is left at the rate that is found."""
        for _ in range(_ROUNDS):
            first, ended = len(self.trials), self._sweep(on_try)
            if found := _likeliest(self.trials[first:]):
                if found.line != self.trials[-1].line:
                    self._port.set_line(found.line)
                return found
            if ended:
                break
        return None

    def _sweep(self, on_try: Callable[[LineSettings], object]) -> bool:
        """Whether the shoe fell silent, or its link went down."""
        possible = False
        for baud in FASTEST_FIRST:
            trial = Trial(replace(self._line, baud=baud))
            if self.trials and not self._port.set_line(trial.line):
                continue
            self.trials.append(trial)
            on_try(trial.line)
            try:
                self._listen(trial, possible)
            except LinkDown:
                return True
            if trial.look is Look.CERTAIN or (trial.look is None and not (possible and trial.data)):
                return True
            possible |= trial.look is Look.POSSIBLE
        return False

    def _listen(self, trial: Trial, briefly: bool) -> None:
        deadline = time.monotonic() + (min(self._idle, _SECOND_OPINION) if briefly else self._idle)
        while trial.look is None and time.monotonic() < deadline:
            if data := self._port.read(BLOCK):
                trial.data += data
                trial.look = look_of(bytes(trial.data))
                deadline = deadline if briefly else time.monotonic() + self._idle
        # A change of rate discards what waits.
        for _ in range(_LAST_READS):
            if not (data := self._port.read(BLOCK, 0)):
                break
            trial.data += data


def _likeliest(trials: Sequence[Trial]) -> FoundRate | None:
    judged = [trial for trial in trials if trial.look is not None]
    good = [trial for trial in judged if trial.look is not Look.GARBLED]
    if not good:
        return None
    certain = good[-1].look is Look.CERTAIN

    def alike(trial: Trial) -> int:
        return sum(are_alike(bytes(trial.data), bytes(other.data)) for other in good)

    if alike(good[0]) == len(judged):
        return FoundRate(good[0].line, b"".join(trial.data for trial in trials), certain, compared=False)
    # Bytes that are the same at three rates owe nothing to the rate.
    best = good[-1] if certain else min(good, key=lambda trial: alike(trial) >= 3)
    return FoundRate(best.line, bytes(best.data) if best is trials[-1] else b"", certain, compared=True)
