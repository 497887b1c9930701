"""Seeded play from shuffled packs, a round at a time."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any

from .cards import DECK, best_total, is_soft, pips
from .layout import FOLLOWABLE, TIME_OUT
from .money import write_amount
from .playing import OutOfCardsError, Reply
from .settings import Settings
from .table import SimulatedTable

Strategy = Callable[[Random, Sequence[str], Sequence[str], str], str]

_WEIGHTS = {"split": 12, "hit": 3, "stand": 2}  # Any other action has 1.
_INSURING_SHARE = 0.25
_SIDE_BET_SHARE = 0.4
_TIME_OUT_SHARE = 0.06
_BACKERS_ON_A_SEAT = (0, 0, 0, 1, 1, 2)


def at_random(rng: Random, offered: Sequence[str], cards: Sequence[str], up_card: str) -> str:
    """Any offered action, with splits favoured because pairs are rare."""
    return rng.choices(offered, [_WEIGHTS.get(action, 1) for action in offered])[0]


def sensibly(rng: Random, offered: Sequence[str], cards: Sequence[str], up_card: str) -> str:
    """Roughly basic strategy, with insurance or even money now and then as at a real table."""
    for action in ("insure", "even-money"):
        if action in offered:
            return action if rng.random() < _INSURING_SHARE else "decline"
    total, soft, up = best_total(cards), is_soft(cards), best_total([up_card])
    pair = pips(cards[0])
    wanted = {
        "split": pair in (1, 8) or (pair in (2, 3, 6, 7, 9) and up <= 6),
        "surrender": total == 16 and not soft and up >= 9,
        "double": (total <= 18 and up in (5, 6)) if soft else (total in (10, 11) and up < total),
        "hit": total <= 17 if soft else total < (12 if up <= 6 else 17),
    }
    otherwise = "decline" if "decline" in offered else "stand"
    return next((action for action, want in wanted.items() if want and action in offered), otherwise)


STRATEGIES: dict[str, Strategy] = {"sensible": sensibly, "random": at_random}


_USUAL_STAKES = (1, 3, 5, 7, 10, 15, 25, 33, 50, 75, 100, 125, 505)
# Odd cents make winnings at odds such as 5:2 need rounding.
_SIDE_STAKES = ("1", "1", "2", "3", "5", "5", "7", "10", "25", "1.25", "3.33")


@dataclass(frozen=True)
class PlayedRound:
    """A round's record, the cards burned just before it, and its own cards in the order drawn."""

    record: dict[str, Any]
    burned: list[str]
    cards: list[str]


def play_session(
    settings: Mapping[str, object],
    rounds: int,
    seed: int,
    faults: Iterable[str] = (),
    *,
    strategy: str = "sensible",
    table: str | None = None,
    every_side_bet: bool = False,
) -> Iterator[PlayedRound]:
    """Play `rounds` rounds; the same arguments give the same play.

    A pack shuffled every round stays one shoe, with one burn at the start. Seats place some of the
    side bets that the settings define, or with `every_side_bet` all of them.
    """
    session = Session(
        Settings(settings), SimulatedTable(settings, faults), strategy, seed, table, every_side_bet
    )
    return (session.play(str(number)) for number in round_numbers(rounds))


def round_numbers(rounds: int) -> range:
    if rounds < 0:
        raise ValueError(f"cannot play {rounds} rounds: give 0 or more")
    return range(1, rounds + 1)


class Session:
    def __init__(
        self,
        settings: Settings,
        table: SimulatedTable,
        strategy: str,
        seed: int,
        name: str | None,
        every_side_bet: bool,
    ) -> None:
        if strategy not in STRATEGIES:
            raise ValueError(f"there is no strategy {strategy!r}: give one of {', '.join(STRATEGIES)}")
        self._settings = settings
        self._table = table
        self._strategy = STRATEGIES[strategy]
        self._rng = Random(seed)
        self._name = name
        self._every_side_bet = every_side_bet
        self._stakes = _stakes_within_limits(settings)
        self._pack = DECK * settings.decks
        self._left: list[str] = []
        self._shoe = 0

    def play(self, round_id: str) -> PlayedRound:
        bets = self._place_bets()
        per_round = self._settings.shuffle == "per-round"
        ran_out = False
        while True:
            new_shoe, burn = self._shoe_and_burn(ran_out)
            is_fresh = new_shoe or per_round
            if is_fresh:
                self._left = list(self._pack)
            burned = list(islice(self._cards(), burn))
            try:
                record = self._play_out(round_id, bets)
                break
            except OutOfCardsError:
                # Nobody has seen this attempt. One seat cannot use up even a single deck.
                if is_fresh:
                    bets.pop()
                ran_out = not per_round
        self._shoe += new_shoe
        heading: dict[str, Any] = {"round": round_id}
        if self._name is not None:
            heading["table"] = self._name
        heading["shoe"] = str(self._shoe)
        if burned:
            heading["burned"] = len(burned)
        return PlayedRound(heading | record, burned, self._table.drawn)

    def _shoe_and_burn(self, ran_out: bool) -> tuple[bool, int]:
        """Whether the next round needs a new shoe, and how many cards are burned before it."""
        if self._settings.shuffle == "per-round":
            new_shoe = self._shoe == 0
        else:
            new_shoe = ran_out or len(self._left) <= len(self._pack) // 4
        return new_shoe, int(new_shoe)

    def _cards(self) -> Iterator[str]:
        # Picking at random is the same as shuffling first, and spares a shuffle in every round.
        while self._left:
            yield self._left.pop(self._rng.randrange(len(self._left)))

    def _place_bets(self) -> list[dict[str, object]]:
        seats = range(1, self._settings.seats + 1)
        taken = self._rng.sample(seats, self._rng.choice(seats))
        return [self._bet_on(seat) for seat in taken]

    def _bet_on(self, seat: int) -> dict[str, object]:
        # Nothing is drawn for a wager that the game lacks, so that its seeded play does not change.
        rng, settings = self._rng, self._settings
        bet: dict[str, object] = {"seat": seat, "stake": rng.choice(self._stakes)}
        if settings.paytables:
            names = [
                paytable.name
                for paytable in settings.paytables
                if self._every_side_bet or rng.random() < _SIDE_BET_SHARE
            ]
            rng.shuffle(names)
            bet["side_bets"] = [{"name": name, "stake": rng.choice(_SIDE_STAKES)} for name in names]
        if settings.bet_behind != "unchecked":
            bet["behind"] = [self._backer(seat, place + 1) for place in range(rng.choice(_BACKERS_ON_A_SEAT))]
        return bet

    def _backer(self, seat: int, place: int) -> dict[str, object]:
        rng = self._rng
        return {
            "player": f"backer-{seat}-{place}",
            "stake": rng.choice(self._stakes),
            "follows": [action for action in FOLLOWABLE if rng.random() < 0.5],
            "insures": rng.random() < 0.5,
        }

    def _decide(self, offered: Sequence[str]) -> str:
        may_time_out = self._settings.timeout_decision != "any" and "decline" not in offered
        if may_time_out and self._rng.random() < _TIME_OUT_SHARE:
            return TIME_OUT
        return self._strategy(self._rng, offered, *self._table.in_view())

    def _play_out(self, round_id: str, bets: list[dict[str, object]]) -> dict[str, Any]:
        return self._finish(self._table.deal(round_id, self._cards(), bets))

    def _finish(self, reply: Reply) -> dict[str, Any]:
        while turn := reply.get("turn"):
            reply = self._table.act(turn["seat"], self._decide(turn["offered"]))
        record: dict[str, Any] = reply["round"]
        return record


def _stakes_within_limits(settings: Settings) -> list[str]:
    least = max(1, math.ceil(settings.min_bet))
    most = settings.max_bet
    if most is not None and most < least:  # no whole number lies within the limits
        return [write_amount(most)]
    stakes = {*_USUAL_STAKES, least, least + 1, 2 * least + 1, 5 * least}
    if most is not None:
        stakes.add(math.floor(most))
    return [str(stake) for stake in sorted(stakes) if least <= stake and (most is None or stake <= most)]
