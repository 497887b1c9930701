"""A dealer's shift: seeded play with its event log and its ledger, sound or with named breaches."""

from .breaches import BREACHES, Breach
from .events import EVENT_COLUMNS
from .ledger import LEDGER_COLUMNS
from .play import ShiftRound, play_shift

__all__ = ["BREACHES", "EVENT_COLUMNS", "LEDGER_COLUMNS", "Breach", "ShiftRound", "play_shift"]
