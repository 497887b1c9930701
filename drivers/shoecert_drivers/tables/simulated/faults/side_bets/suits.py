"""Suits and colours read wrongly."""

from ...round import Round
from .reach import misreading, sets

_SAME_SUIT, _SAME_COLOUR, _SUIT = sets("same_suit"), sets("same_colour"), sets("suit")


@misreading("side-bet-black-is-no-colour", "A spade and a club do not share a colour.", _SAME_COLOUR)
class BlackIsNoColour(Round):
    def is_same_colour(self, suits: str) -> bool:
        return set(suits) != {"S", "C"} and super().is_same_colour(suits)


@misreading("side-bet-red-is-no-colour", "A heart and a diamond do not share a colour.", _SAME_COLOUR)
class RedIsNoColour(Round):
    def is_same_colour(self, suits: str) -> bool:
        return set(suits) != {"H", "D"} and super().is_same_colour(suits)


@misreading("side-bet-colours-mispaired", "Spades go with hearts, and diamonds with clubs.", _SAME_COLOUR)
class ColoursMispaired(Round):
    def is_same_colour(self, suits: str) -> bool:
        return set(suits) <= {"S", "H"} or set(suits) <= {"D", "C"}


@misreading(
    "side-bet-diamonds-go-with-clubs",
    "Diamonds share a colour with clubs, as well as with hearts.",
    _SAME_COLOUR,
)
class DiamondsGoWithClubs(Round):
    def is_same_colour(self, suits: str) -> bool:
        return set(suits) == {"D", "C"} or super().is_same_colour(suits)


@misreading("side-bet-clubs-never-suited", "Clubs are taken for no suit, and never share one.", _SAME_SUIT)
class ClubsNeverSuited(Round):
    def is_same_suit(self, suits: str) -> bool:
        return "C" not in suits and super().is_same_suit(suits)


@misreading("side-bet-diamonds-are-hearts", "A diamond and a heart count as one suit.", _SAME_SUIT)
class DiamondsAreHearts(Round):
    def is_same_suit(self, suits: str) -> bool:
        return super().is_same_suit(suits.replace("D", "H"))


@misreading("side-bet-suited-by-colour", "Cards of one colour count as one suit.", _SAME_SUIT)
class SuitedByColour(Round):
    def is_same_suit(self, suits: str) -> bool:
        return super().is_same_suit(suits.replace("D", "H").replace("C", "S"))


@misreading(
    "side-bet-third-suit-ignored",
    "Of three cards, the first two alone must share a suit or a colour.",
    sets("same_suit", "same_colour"),
)
class ThirdSuitIgnored(Round):
    def is_same_suit(self, suits: str) -> bool:
        return super().is_same_suit(suits[:2] if len(suits) == 3 else suits)

    def is_same_colour(self, suits: str) -> bool:
        return super().is_same_colour(suits[:2] if len(suits) == 3 else suits)


@misreading(
    "side-bet-first-suit-ignored", "Of three cards, the last two alone must share a suit.", _SAME_SUIT
)
class FirstSuitIgnored(Round):
    def is_same_suit(self, suits: str) -> bool:
        return super().is_same_suit(suits[1:] if len(suits) == 3 else suits)


@misreading("side-bet-any-suit-is-named", "Cards of any one suit count as the named suit.", _SUIT)
class AnySuitIsNamed(Round):
    def has_suit(self, suits: str, wanted: str) -> bool:
        return self.is_same_suit(suits)


@misreading("side-bet-named-suit-by-colour", "The other suit of its colour counts as the named suit.", _SUIT)
class NamedSuitByColour(Round):
    def has_suit(self, suits: str, wanted: str) -> bool:
        return self.is_same_colour(suits + wanted)


@misreading("side-bet-named-suit-on-one-card", "One card of the named suit is enough.", _SUIT)
class NamedSuitOnOneCard(Round):
    def has_suit(self, suits: str, wanted: str) -> bool:
        return wanted in suits
