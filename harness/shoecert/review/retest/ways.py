"""How a round that was driven failed, to tell one failure of it from another."""

from collections import Counter
from typing import NamedTuple

from shoecert.core.profile import Profile
from shoecert.judge.verdict import UNPROVEN_KINDS
from shoecert.runs.suite.driving.player import SPARES
from shoecert.runs.suite.driving.verdicts import EpisodeVerdict
from shoecert_drivers.logs.records import RoundRecord

from .model import Fault


class Way(NamedTuple):
    fault: Fault
    seat: int | None
    hand: int | None
    expected: str | None
    observed: str | None

    def __str__(self) -> str:
        seat = f" at seat {self.seat}" if self.seat else ""
        values = f": {self.observed}, where {self.expected} was due" if self.expected else ""
        return f"{self.fault}{seat}{values}"


class Played(NamedTuple):
    round_id: str
    """It decides the suits and the spare cards, and moves when a scenario is added."""
    ways: tuple[Way, ...]
    readable: bool
    """False if anything but a proven difference kept it from being judged."""
    drew_spares: bool
    session_requests: int | None
    """Only for a round of a betting session, which is made up as it goes."""

    @classmethod
    def of(cls, profile: Profile, verdict: EpisodeVerdict) -> "Played":
        ways = tuple(
            Way(Fault(d.kind, d.clause_in(profile), d.cause), d.seat, d.hand, d.expected, d.observed)
            for d in verdict.differences
            if d.kind not in UNPROVEN_KINDS
        )
        stacked = [len(request["cards"]) - SPARES for request, _ in verdict.went.said if "cards" in request]
        drawn = len(verdict.entry.cards) if isinstance(verdict.entry, RoundRecord) else 0
        readable = verdict.unchecked is None and len(ways) == len(verdict.differences)
        requests = requests_of(verdict) if verdict.went.in_session else None
        return cls(verdict.went.round_id, ways, readable, drawn > max(stacked, default=drawn), requests)

    def beyond(self, old: "Played") -> list[Way]:
        """The ways in which it fails and the old play of the same round did not."""
        if self.session_requests != old.session_requests and Counter(old.ways) - Counter(self.ways):
            # A fix sent the round another way, where it may meet what is known.
            return []
        if self.round_id == old.round_id:
            return list(Counter(self.ways) - Counter(old.ways))
        if old.ways and old.drew_spares:
            # The table played other cards, so the causes are all that can be compared.
            return []
        return list(Counter(map(_in_any_suits, self.ways)) - Counter(map(_in_any_suits, old.ways)))


def requests_of(verdict: EpisodeVerdict) -> int:
    return hash(repr([request for request, _ in verdict.went.said]))


def now_also(ways: list[Way]) -> str:
    return f"now {ways[0]}" + (f", and {len(ways) - 1:,} more" if len(ways) > 1 else "")


def _in_any_suits(way: Way) -> Way:
    """The values of a misdeal are cards."""
    return way._replace(expected=None, observed=None) if way.fault.kind == "deal" else way
