"""The tests, their shares of the false alarms that a run may give, and the sums kept for their measures."""

from dataclasses import dataclass, field, fields
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shoecert_engine.cards import RANKS, SUITS
from shoecert_engine.money import EXACT, ZERO
from shoecert_engine.side_bets import LOST, SUIT_CONDITIONS, Line, SideBet

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

RESIDUAL, VARIANCE, TRIALS, OBSERVED, EXPECTED, ALLOWED = range(6)
"""The rows of `Sums.measures`. `ALLOWED` is the drift that a fair game can have where the pack is not known."""
LAGS = (1, 2, 3, 4, 5)
VALUES = "A23456789T"


class Test(NamedTuple):
    name: str
    title: str
    measures: tuple[str, ...]
    weight: float = 1
    counts: bool = True
    """Whether it counts events, so that observed and expected mean something."""
    one_sided: bool = False
    of_hands: bool = False
    depends_on_decks: bool = False
    """Whether a fair pack of fewer decks than the profile's would move it."""


SUMMED = (
    # Missing tens are the likeliest fault, and the slowest to show.
    Test("tens", "Ten-value cards", ("dealt",), weight=6),
    Test("rank", "Frequency of ranks", tuple(f"rank {rank}" for rank in RANKS)),
    Test("suit", "Frequency of suits", ("spades", "hearts", "diamonds", "clubs")),
    Test("card", "Frequency of cards", tuple(rank + suit for rank in RANKS for suit in SUITS)),
    Test("runs", "Runs", ("changes between low and high", "changes of colour"), depends_on_decks=True),
    Test(
        "serial", "Serial correlation", tuple(f"lag {n}" for n in LAGS), counts=False, depends_on_decks=True
    ),
    Test("overlap", "Overlap with the last shuffle", ("which were dealt",), counts=False),
    Test("position", "Places kept from the last shuffle", ("matches",)),
    Test("neighbours", "Neighbours kept from the last shoe", ("pairs of cards",), counts=False),
    Test(
        "sequences",
        "Repeated sequences",
        ("cards that continue a recent run", "cards that continue a long run"),
        one_sided=True,
    ),
    # A table can deal the right cards to the wrong hands, and the dealer's outcomes take those as given.
    Test(
        "opening",
        "Who gets which cards",
        tuple(
            f"{whose} {value}"
            for whose in ("up card", "dealer’s second card", "players’ opening card")
            for value in VALUES
        ),
        weight=0.5,
        of_hands=True,
    ),
    Test(
        "blackjack",
        "Blackjacks",
        ("players’ blackjacks", "dealer’s blackjacks"),
        of_hands=True,
        depends_on_decks=True,
    ),
    Test(
        "dealer",
        "Dealer’s outcomes",
        (*(f"totals of {total}" for total in range(17, 22)), "busts"),
        of_hands=True,
        depends_on_decks=True,
    ),
    Test(
        "busts",
        "Dealer’s busts by up card",
        tuple(f"busts under {value}" for value in VALUES),
        weight=0.5,
        of_hands=True,
        depends_on_decks=True,
    ),
)
"""The tests whose measures are sums of bounded residuals."""

RETURN = Test("return", "Return to player", ("the players’ result",), counts=False)

_ENDS = list(accumulate(len(test.measures) for test in SUMMED))
COLUMNS = {test.name: slice(end - len(test.measures), end) for test, end in zip(SUMMED, _ENDS, strict=True)}
WIDTH = _ENDS[-1]
OF_LAST_SHUFFLE = ("overlap", "position", "neighbours")
SINCE_LAST_SHUFFLE = slice(COLUMNS[OF_LAST_SHUFFLE[0]].start, COLUMNS[OF_LAST_SHUFFLE[-1]].stop)
"""The measures that fall short where a shuffle is taken to have happened, and did not."""

WHOLE_SHARE, KIND_SHARE = 0.7, 0.075
"""Tables, dealers, shoes and a capture beside a log each have `KIND_SHARE`, split evenly among them."""


def share_of(test: Test) -> float:
    return test.weight / sum(each.weight for each in (*SUMMED, RETURN))


SIDE_BETS = Test("side-bets", "Side bets", (), of_hands=True)
"""Its measures are the lines of a profile's bets."""
NO_LINE = "no line"


def lines_of(bet: SideBet) -> tuple[Line, ...]:
    return (*bet.lines, LOST)


def needs_of(bet: SideBet) -> tuple[bool, bool]:
    """Whether it tells suits apart, and whether it tells ten-value cards apart."""
    return bet.asks(*SUIT_CONDITIONS), bet.asks("same_rank", "straight", "ranks")


class Catalogue:
    """The summed tests of one game. Those of side bets come last, and take their share from a capture's."""

    def __init__(self, side_bets: tuple[SideBet, ...] = ()) -> None:
        lines = tuple(f"{bet.name}, {line.name or NO_LINE}" for bet in side_bets for line in lines_of(bet))
        self.tests = tests = (*SUMMED, *[SIDE_BETS._replace(measures=lines)] * bool(lines))
        self.width = WIDTH + len(lines)
        self.columns = COLUMNS | {SIDE_BETS.name: slice(WIDTH, self.width)}
        ends = accumulate((len(lines_of(bet)) for bet in side_bets), initial=WIDTH)
        self.side_bets = [slice(*each) for each in pairwise(ends)]
        self.capture_share = KIND_SHARE - (1 - KIND_SHARE) * share_of(SIDE_BETS) * bool(lines)
        self.starts = [self.columns[test.name].start for test in tests]
        self.log_shares = np.log(
            self._by_column([share_of(t) / len(t.measures) / (2 - t.one_sided) for t in tests])
        )
        self.one_sided = self._by_column([test.one_sided for test in tests]) > 0
        self.of_hands = self._by_column([test.of_hands for test in tests])
        self.depends_on_decks = self._by_column([test.depends_on_decks for test in tests])

    def _by_column(self, values: list[float] | list[bool]) -> Floats:
        return np.repeat(np.array(values, float), [len(test.measures) for test in self.tests])

    def no_sums(self) -> "Sums":
        return Sums(np.zeros((6, self.width)), np.zeros(self.width))


catalogue_of = lru_cache(maxsize=8)(Catalogue)


@dataclass(slots=True)
class Luck:
    """What chance gave the players, with the round as the unit: its seats share one dealer's hand."""

    total: float = 0.0
    squares: float = 0.0
    usual_squares: float = 0.0

    @property
    def variance(self) -> float:
        """A few quiet rounds must not pass for a quiet game."""
        return max(self.squares, self.usual_squares)

    def __add__(self, other: "Luck") -> "Luck":
        return Luck(
            self.total + other.total, self.squares + other.squares, self.usual_squares + other.usual_squares
        )


@dataclass(slots=True)
class Results:
    """The players' result in the main game."""

    staked: Decimal = ZERO
    net: Decimal = ZERO
    luck: Luck = field(default_factory=Luck)
    weighted_luck: Luck = field(default_factory=Luck)
    """The same, weighted to what a full pack would have given."""
    weighted_stakes: float = 0.0
    allowed_luck: float = 0.0

    def __add__(self, other: "Results") -> "Results":
        return Results(
            EXACT.add(self.staked, other.staked),
            EXACT.add(self.net, other.net),
            self.luck + other.luck,
            self.weighted_luck + other.weighted_luck,
            self.weighted_stakes + other.weighted_stakes,
            self.allowed_luck + other.allowed_luck,
        )


@dataclass(slots=True)
class Sums:
    """All that is kept of a group of rounds. It has a fixed size, and adds."""

    measures: Floats = field(default_factory=lambda: np.zeros((6, WIDTH)))
    if_unshuffled: Floats = field(default_factory=lambda: np.zeros(WIDTH))
    """The residuals in `SINCE_LAST_SHUFFLE` of cards that the last pack could have given with no shuffle."""
    rounds: int = 0
    cards: int = 0
    lost: int = 0
    """Rounds, or cards of a capture, that could not be read in order."""
    off_rule: int = 0
    tens_drift: float = 0.0
    """How far each ten that a pack lacks moves the residuals of ten-value cards."""
    valued: int = 0
    in_money: Results = field(default_factory=Results)
    """It means nothing once the log has shown a second currency."""
    in_stakes: Results = field(default_factory=Results)
    """With each seat's opening stake taken as 1."""

    def add(self, other: "Sums") -> None:
        for name in _NAMES:
            setattr(self, name, getattr(self, name) + getattr(other, name))


_NAMES = [each.name for each in fields(Sums)]
