"""What a sound table may do differently, where the rules and the protocol are silent."""

from collections.abc import Mapping

# Importing a module registers its choices.
from . import betting, replies, requests  # noqa: F401
from .registry import CHOICES, PARTS

SOUND_TABLES: Mapping[str, tuple[str, ...]] = {
    "strict": (
        "refuses-second-confirm",
        "refuses-parts-of-a-cent",
        "refuses-transfers-in-play",
        "refuses-needless-connection-requests",
        "disconnect-clears-chips",
        "two-decimals",
    ),
    "lenient": (
        "offers-uncovered-double-and-split",
        "offers-uncovered-insurance",
        "accepts-zero-amounts",
        "accepts-needless-take-backs",
        "accepts-empty-confirm",
        "accepts-second-open",
        "change-withdraws-confirmation",
        "seats-change-between-rounds",
        "extra-keys",
        "shows-open-cards",
    ),
    "minimal": (
        "no-disconnect",
        "no-transfer",
        "confirmed-seat-can-be-left",
        "repeat-lays-the-same-chips",
        "lists-backwards",
        "brief-records",
        "tens-in-digits",
    ),
}

__all__ = ["CHOICES", "PARTS", "SOUND_TABLES"]
