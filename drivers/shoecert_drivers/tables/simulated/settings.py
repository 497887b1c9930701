"""The settings that the table depends on, read from a profile's terms, which are already checked."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from .money import read_amount, read_ratio
from .paytables import read_paytable

# Values that were stored before these settings existed lack them.
_DEFAULTS = {"even_money": False, "timeout_decision": "any", "bet_behind": "unchecked", "side_bet": ()}


class Settings:
    def __init__(self, values: Mapping[str, object]) -> None:
        self._values: dict[str, Any] = {**_DEFAULTS, **values}
        self.decks = self._count("decks")
        self.shuffle = self._choice("shuffle", "per-shoe", "per-round")
        self.seats = self._count("seats")
        self.seat_order = self._choice("seat_order", "ascending", "descending")
        self.min_bet = self._amount("min_bet")
        self.max_bet = None if values["max_bet"] in ("none", None) else self._amount("max_bet")

        self.seats_per_player = self._count("seats_per_player")
        chips = str(values["chips"])
        self.chips = None if chips == "any" else {read_amount(chip, "a chip") for chip in chips.split()}
        self.betting_seconds = self._count("betting_seconds")
        self.timed = self.betting_seconds > 0
        self.unseat_lock_seconds = self._count("unseat_lock_seconds")
        self.idle_rounds = self._count("idle_rounds")
        self.unconfirmed_extra_seat = self._choice("unconfirmed_extra_seat", "minimum", "removed")

        self.hole_card = self._choice("hole_card", "second", "first", "none")
        self.peek = self._choice("peek", "ace", "ace-and-ten", "never")
        self.insurance = bool(values["insurance"])
        self.dealer_hits_soft_17 = bool(values["dealer_hits_soft_17"])
        self.dealer_draws = self._choice("dealer_draws", "if-hands-remain", "after-busts", "always")
        self.dealer_blackjack_takes = self._choice("dealer_blackjack_takes", "all", "original")
        self.dealer_blackjack_beats_21 = bool(values["dealer_blackjack_beats_21"])

        self.split_by = self._choice("split_by", "value", "rank")
        self.max_hands = self._count("max_hands")
        self.split_deal = self._choice("split_deal", "both-first", "one-at-a-time")
        self.split_plays = self._choice("split_plays", "first", "second")
        self.resplit_plays = self._choice("resplit_plays", "next", "last")
        self.split_21_is_blackjack = bool(values["split_21_is_blackjack"])
        self.resplit_aces = bool(values["resplit_aces"])
        self.hit_split_aces = bool(values["hit_split_aces"])
        self.double_split_aces = bool(values["double_split_aces"])
        self.double_after_split = bool(values["double_after_split"])
        self.double_after_hit = bool(values["double_after_hit"])
        self.double_on = self._choice("double_on", "any", "9-11", "10-11", "none")
        self.surrender = self._choice("surrender", "none", "late", "early")
        self.even_money = bool(self._values["even_money"])
        self.timeout_decision = self._choice("timeout_decision", "any", "stand", "hit-to-11")
        self.stand_on_21 = bool(values["stand_on_21"])
        self.max_cards = self._count("max_cards")
        self.at_max_cards = self._choice("at_max_cards", "stand", "win", "win-always")

        self.blackjack_pays = self._ratio("blackjack_pays")
        self.insurance_pays = self._ratio("insurance_pays")
        self.payout_unit = self._amount("payout_unit")
        self.rounding = self._choice("rounding", "down", "half-up", "up")

        self.bet_behind = self._choice("bet_behind", "unchecked", "follows", "chooses")
        self.paytables = tuple(map(read_paytable, self._values["side_bet"]))

    def _count(self, name: str) -> int:
        return int(str(self._values[name]))

    def _choice(self, name: str, *choices: str) -> str:
        """A value that this table does not implement is refused, and never played as another."""
        value = self._values[name]
        if value not in choices:
            raise ValueError(f"{name} cannot be {value!r}: give one of {', '.join(choices)}")
        return str(value)

    def _amount(self, name: str) -> Fraction:
        return read_amount(self._values[name], name)

    def _ratio(self, name: str) -> Fraction:
        return read_ratio(self._values[name], name)
