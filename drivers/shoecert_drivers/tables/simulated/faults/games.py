"""What can happen under a table's settings, for the conditions under which a fault shows."""

from ..cards import DECK, pips
from ..settings import Settings


def has_doubling(settings: Settings) -> bool:
    return settings.double_on != "none"


def has_splitting(settings: Settings) -> bool:
    return settings.max_hands > 1


def has_double_after_split(settings: Settings) -> bool:
    return has_doubling(settings) and has_splitting(settings) and settings.double_after_split


def peeks_under(settings: Settings, up_card: str) -> bool:
    covered = {"never": (), "ace": (1,), "ace-and-ten": (1, 10)}[settings.peek]
    return settings.hole_card != "none" and pips(up_card) in covered


def can_play_into_blackjack(settings: Settings) -> bool:
    return not peeks_under(settings, "T")


def lowest_total(settings: Settings, cards: int) -> int:
    return sum(sorted(map(pips, DECK * settings.decks))[:cards])


def can_reach_the_cap(settings: Settings) -> bool:
    return 0 < lowest_total(settings, settings.max_cards) <= 21
