"""Faults that the table can switch on. Each is a subclass of the sound round, betting or service."""

# Importing a module registers its faults.
from . import (  # noqa: F401
    behind,
    betting,
    card_cap,
    counting,
    dealer,
    dealing,
    even_money,
    offers,
    paying,
    side_bets,
    surrender,
    time_outs,
    wallet,
)
from .from_protocol import PROTOCOL_FAULTS
from .registry import FAULTS, Fault

__all__ = ["FAULTS", "PROTOCOL_FAULTS", "Fault"]
