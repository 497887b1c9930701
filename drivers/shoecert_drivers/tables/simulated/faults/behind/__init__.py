"""Faults in bets behind. The seat's own wagers are played rightly."""

# Importing a module registers its faults.
from . import following, insuring, paying  # noqa: F401
