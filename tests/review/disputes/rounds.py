"""Rounds worked out from the rules, each with its cards in shoe order."""

from tests.support import hand, round_of, seat

FEATURE = """\
Feature: Small

  @play @LIVE-21
  Scenario: A blackjack pays three to two
    Given seat 1 stakes 10 and is dealt A K
    And the dealer shows 9 over a hidden 9
    Then seat 1 wins 15

  @play @LIVE-22
  Scenario: A tie pushes
    Given seat 1 stakes 10 and is dealt T 9
    And the dealer shows 9 over a hidden T
    When seat 1 stands
    Then seat 1 pushes
"""
WIN_CARDS = ["TS", "9H", "KD", "TC"]
BLACKJACK_CARDS = ["AS", "9C", "KH", "8D"]
SPLIT_CARDS = ["8S", "6D", "8H", "TH", "3D", "JC", "TD", "9C"]


def win(number, returned="20", **more):
    return round_of("9H TC", seat(hand("TS KD", "stand", returned), player="ann"), number=number, **more)


def blackjack(number, returned="25", **more):
    return round_of("9C 8D", seat(hand("AS KH", "", returned)), number=number, **more)


def split(number, **more):
    hands = hand("8S 3D TD", "split double", "40", stake="20"), hand("8H JC", "stand", "20")
    return round_of("6D TH 9C", seat(*hands), number=number, **more)


def small_feature(folder):
    (folder / "small.feature").write_text(FEATURE)
    return folder / "small.feature"


def shoe_test(evidence, folder, order, read):
    for name, cards in (("order.txt", order), ("read.txt", read)):
        (folder / name).write_text("\n".join(cards) + "\n")
    return evidence(
        "shoe", "test", folder / "read.txt", "--protocol", "barcode", "--order", folder / "order.txt"
    )
