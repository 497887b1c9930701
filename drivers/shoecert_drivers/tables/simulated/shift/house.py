"""When a sound dealer changes the shoe, burns cards and hands the table over."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from ..cards import DECK
from ..settings import Settings

_USUAL = {
    "burn_new_shoe": 1,
    "burn_new_dealer": 1,
    "max_penetration": 75,
    "rounds_after_cut_card": 0,
    "decision_seconds": 12,
}
CARDS_IN_A_LONG_ROUND = 30
_DEALERS = 4
_ROUNDS_A_DEALER = (8, 30)
_HANDOVER_WITH_SHOE_SHARE = 0.2


def is_set(settings: Mapping[str, object], name: str) -> bool:
    return settings.get(name, "unchecked") != "unchecked"


class House:
    """The house's procedure, with a usual value for each setting that is unchecked."""

    def __init__(self, settings: Mapping[str, object]) -> None:
        values = {name: str(settings[name] if is_set(settings, name) else _USUAL[name]) for name in _USUAL}
        self.game = game = Settings(settings)
        self.pack = len(DECK) * game.decks
        self.keeps_shoe = game.shuffle == "per-shoe"
        self.burn_new_shoe = int(values["burn_new_shoe"])
        self.burn_new_dealer = int(values["burn_new_dealer"])
        self.most_dealt = int(self.pack * Fraction(values["max_penetration"]) / 100)
        self.rounds_after_cut_card = int(values["rounds_after_cut_card"])
        self.decision_milliseconds = 1000 * int(values["decision_seconds"])
        burn = max(self.burn_new_shoe, self.burn_new_dealer)
        if burn > self.pack - CARDS_IN_A_LONG_ROUND:
            raise ValueError(
                f"a burn of {burn} cards leaves too few of {self.pack}: burn fewer, or add decks"
            )


@dataclass(frozen=True)
class Start:
    """What the dealer does before a round."""

    new_shoe: bool
    new_dealer: bool
    burn: int


class Dealers:
    """Who is dealing, and how far into the shoe."""

    def __init__(self, house: House, rng: Random) -> None:
        self.house = house
        self.rounds = 0
        self.dealt = 0
        self.cut_card_at = house.pack + 1
        """The cut card follows this many cards."""
        self.rounds_since_cut_card: int | None = None
        self._rng = rng
        self._handovers = 0
        self._next_handover = 0

    @property
    def dealer_id(self) -> str:
        return f"d{(self._handovers - 1) % _DEALERS + 1}"

    def start(self, new_shoe: bool, new_dealer: bool) -> Start:
        burn = self.house.burn_new_shoe if new_shoe else self.house.burn_new_dealer if new_dealer else 0
        return Start(new_shoe, new_dealer, burn)

    def sound_start(self, ran_out: bool) -> Start:
        carry_on = self.start(False, self.rounds >= self._next_handover)
        if self.rounds and not (ran_out or self.is_past_cut_card() or self.is_too_deep(carry_on)):
            return carry_on
        return self.start(True, carry_on.new_dealer or self._rng.random() < _HANDOVER_WITH_SHOE_SHARE)

    def is_past_cut_card(self) -> bool:
        since = self.rounds_since_cut_card
        return since is not None and since >= self.house.rounds_after_cut_card

    def is_too_deep(self, start: Start) -> bool:
        return self.house.keeps_shoe and self.dealt + start.burn > self.house.most_dealt

    def note_round(self, start: Start, cards: int) -> int | None:
        """Gives how many of the round's cards came before the cut card, if it came out."""
        house = self.house
        if start.new_dealer:
            self._handovers += 1
            self._next_handover = self.rounds + self._rng.randint(*_ROUNDS_A_DEALER)
        self.rounds += 1
        if not house.keeps_shoe:
            return None
        if start.new_shoe:
            self.dealt, self.rounds_since_cut_card = 0, None
            room = CARDS_IN_A_LONG_ROUND * house.rounds_after_cut_card + self._rng.randint(
                0, house.pack // 20
            )
            self.cut_card_at = max(house.most_dealt // 2, house.most_dealt - room)
        before = self.dealt + start.burn
        self.dealt = before + cards
        if self.rounds_since_cut_card is not None:
            self.rounds_since_cut_card += 1
        elif self.dealt >= self.cut_card_at and not start.new_shoe:  # It could be taken for the old shoe's.
            self.rounds_since_cut_card = 0
            return max(1, self.cut_card_at - before)
        return None
