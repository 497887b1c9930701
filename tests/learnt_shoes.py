"""Learns an invented shoe, and tries the file on cards that the learning never saw."""

import random

from shoecert.tools import learning
from shoecert_drivers.shoes.base import LineSettings
from shoecert_drivers.shoes.events import CardRead, Notice
from shoecert_drivers.shoes.protocols import load_protocol
from tests.invented_shoes import SORTED, InventedShoe, shuffled

WORKS, FLAGGED, WRONG = "proven and works", "flagged", "wrong and not flagged"


def reads_a_new_pack(shoe, path):
    """Enough cards to carry a counter into a new digit or byte, with one card twice running."""
    cards = ["QC", "QC", *random.Random(1).choices(SORTED, k=300)]
    decoder = load_protocol(str(path)).decoder()
    events = decoder.feed(shoe.send(cards)) + decoder.finish()
    return [event for event in events if not isinstance(event, Notice)] == list(map(CardRead, cards))


def judge(shoe, captures, folder):
    lesson = learning.learn(learning.Heard(captures, LineSettings()), learning.Orders(SORTED))
    if not lesson.proven:
        return FLAGGED, lesson.doubts
    path = folder / "shoe.toml"
    path.write_text(learning.file_text(lesson, path), "utf-8")
    learning.write_map(lesson.draft, path)
    return WORKS if reads_a_new_pack(shoe, path) else WRONG, []


def outcome(seed, folder):
    """One shoe in four has both decks in one capture."""
    shoe, second = InventedShoe(seed), shuffled(random.Random(seed))
    captures = (
        [shoe.capture(SORTED + second)] if seed % 4 == 3 else [shoe.capture(SORTED), shoe.capture(second)]
    )
    return judge(shoe, captures, folder)
