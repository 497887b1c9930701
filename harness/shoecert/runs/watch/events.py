"""What a watch tells its listeners. Verdicts on rounds come as `live.News`."""

from collections.abc import Sequence
from dataclasses import dataclass

from shoecert.core.events import Event
from shoecert.scenarios.planning.model import PlannedRound
from shoecert_drivers.shoes.events import ShoeEvent

from .guide import Guide
from .live import LiveJudge
from .streams import Streams


class Resuming(Event):
    """The events from here to `Started` are read back from the journal, and are not news."""


@dataclass(frozen=True)
class Started(Event):
    """Its fields go on changing, so a listener can read the state of the watch from them at any time."""

    live: LiveJudge
    guide: Guide | None
    streams: Streams


class Stopped(Event):
    """No more is read. The final verdict follows."""


@dataclass(frozen=True)
class ShoeHeard(Event):
    events: Sequence[ShoeEvent]


@dataclass(frozen=True)
class RoundDue(Event):
    """The planned round to deal next."""

    planned: PlannedRound
