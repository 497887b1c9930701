"""A blackjack table in software, sound or with named faults.

It is written from the rules alone and shares no code with the reference engine, so that their
agreement is evidence about both.
"""

from .choices import CHOICES, SOUND_TABLES
from .faults import FAULTS, PROTOCOL_FAULTS, Fault
from .session import PlayedRound, play_session
from .shift import BREACHES, EVENT_COLUMNS, LEDGER_COLUMNS, Breach, ShiftRound, play_shift
from .table import SimulatedTable

__all__ = [
    "BREACHES",
    "CHOICES",
    "EVENT_COLUMNS",
    "FAULTS",
    "LEDGER_COLUMNS",
    "PROTOCOL_FAULTS",
    "SOUND_TABLES",
    "Breach",
    "Fault",
    "PlayedRound",
    "ShiftRound",
    "SimulatedTable",
    "play_session",
    "play_shift",
]
