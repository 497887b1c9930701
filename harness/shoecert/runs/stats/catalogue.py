"""The tests, what each measures, and its share of the false alarms that a run may give."""

from itertools import accumulate
from typing import NamedTuple

from shoecert_engine.cards import RANKS, SUITS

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
    feels_decks: bool = False
    """Whether a fair pack of fewer decks than the profile's would move it."""


SUMMED = (
    # Missing tens are the likeliest fault, and the slowest to show.
    Test("tens", "Ten-value cards", ("dealt",), weight=6),
    Test("rank", "Frequency of ranks", tuple(f"rank {rank}" for rank in RANKS)),
    Test("suit", "Frequency of suits", ("spades", "hearts", "diamonds", "clubs")),
    Test("card", "Frequency of cards", tuple(rank + suit for rank in RANKS for suit in SUITS)),
    Test("runs", "Runs", ("changes between low and high", "changes of colour"), feels_decks=True),
    Test("serial", "Serial correlation", tuple(f"lag {n}" for n in LAGS), counts=False, feels_decks=True),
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
        feels_decks=True,
    ),
    Test(
        "dealer",
        "Dealer’s outcomes",
        (*(f"totals of {total}" for total in range(17, 22)), "busts"),
        of_hands=True,
        feels_decks=True,
    ),
    Test(
        "busts",
        "Dealer’s busts by up card",
        tuple(f"busts under {value}" for value in VALUES),
        weight=0.5,
        of_hands=True,
        feels_decks=True,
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
