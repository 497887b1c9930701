"""Wallet and request faults written from the table protocol alone, with no sight of what looks for them."""

# Importing a module registers its faults.
from . import (  # noqa: F401
    amounts,
    arithmetic,
    carried_over,
    connections,
    long_sessions,
    phases,
    players,
    refusals,
    replies,
    taking_back,
    transfers,
)
from .registry import PROTOCOL_FAULTS

__all__ = ["PROTOCOL_FAULTS"]
