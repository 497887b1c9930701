"""A blackjack table in software, sound or with named faults.

It is written from the rules alone and shares no code with the reference engine, so that their
agreement is evidence about both.
"""

from .choices import CHOICES, SOUND_TABLES
from .faults import FAULTS, PROTOCOL_FAULTS, Fault
from .session import PlayedRound, play_session
from .table import SimulatedTable

__all__ = [
    "CHOICES",
    "FAULTS",
    "PROTOCOL_FAULTS",
    "SOUND_TABLES",
    "Fault",
    "PlayedRound",
    "SimulatedTable",
    "play_session",
]
