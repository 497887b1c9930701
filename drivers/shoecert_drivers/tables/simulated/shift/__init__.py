"""A dealer's shift: seeded play with its event log and its ledger, sound or with named breaches."""

from .breaches import BREACHES, Breach
from .events import EVENT_COLUMNS, EventWriter
from .house import House
from .ledger import LEDGER_COLUMNS
from .moves import Move
from .play import ShiftRound, play_shift
from .scripted import moves_of

__all__ = [
    "BREACHES",
    "EVENT_COLUMNS",
    "LEDGER_COLUMNS",
    "Breach",
    "EventWriter",
    "House",
    "Move",
    "ShiftRound",
    "moves_of",
    "play_shift",
]
