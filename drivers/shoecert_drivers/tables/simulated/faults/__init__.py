"""Faults that the table can switch on. Each is a subclass of the sound round, betting or service."""

# Importing a module registers its faults.
from . import betting, counting, dealer, dealing, offers, paying, wallet  # noqa: F401
from .from_protocol import PROTOCOL_FAULTS
from .registry import FAULTS, Fault

__all__ = ["FAULTS", "PROTOCOL_FAULTS", "Fault"]
