import random

import pytest

from shoecert_drivers.shoes.learning.baud_rate import Look, look_of, seven_bit_framing
from shoecert_drivers.shoes.learning.code_order import Shown, check_order
from tests.invented_shoes import RANK_WORDS, RANKS, SORTED, SUIT_WORDS, SUITS, InventedShoe, shuffled, uart
from tests.learnt_shoes import FLAGGED, WORKS, WRONG, judge, outcome
from tests.support import sampled


@pytest.mark.parametrize("seed", range(5))
def test_an_invented_shoe_is_learnt(tmp_path, seed):
    assert outcome(seed, tmp_path) == (WORKS, [])


# Each shows its fault only after more than two decks: a number gains a digit, or a sum or a counter a high byte.
@pytest.mark.parametrize("seed", [1200621, 1200720, 3000264, 3001365])
@pytest.mark.exhaustive
def test_what_two_decks_cannot_show_is_allowed_for_or_flagged(tmp_path, seed):
    assert outcome(seed, tmp_path)[0] != WRONG


@pytest.mark.exhaustive
def test_95_of_100_invented_shoes_are_learnt_and_none_wrongly(tmp_path_factory):
    outcomes = [outcome(seed, tmp_path_factory.mktemp("shoe"))[0] for seed in range(100)]
    assert outcomes.count(WORKS) >= 95
    assert WRONG not in outcomes


def swapped(cards, one=7, other=30):
    cards = list(cards)
    cards[one], cards[other] = cards[other], cards[one]
    return cards


MISORDERED = {
    "two cards swapped": swapped(SORTED),
    "neighbours swapped": swapped(SORTED, 10, 11),
    "one card moved": [*SORTED[:3], *SORTED[4:45], SORTED[3], *SORTED[45:]],
    "drawn from the wrong end": SORTED[::-1],
    "the maker's order": [*SORTED[:26], *SORTED[38:25:-1], *SORTED[:38:-1]],
    "aces last": [rank + suit for suit in SUITS for rank in RANKS[1:] + "A"],
    "by rank": [rank + suit for rank in RANKS for suit in SUITS],
    "cut": SORTED[5:] + SORTED[:5],
}
REGULAR_CODES = {
    "names": lambda rank, suit: RANKS[rank] + SUITS[suit],
    "suit first": lambda rank, suit: (SUITS[suit] + RANKS[rank].replace("T", "10")).lower(),
    "words": lambda rank, suit: f"{RANK_WORDS[rank]} of {SUIT_WORDS[suit]}",
    "1 to 52": lambda rank, suit: str(13 * suit + rank + 1),
    "by rank, in hex": lambda rank, suit: f"{4 * rank + suit:02X}",
    "nibbles": lambda rank, suit: chr(0x80 | (3 - suit) << 4 | rank + 1),
    "two bytes": lambda rank, suit: chr(rank + 1) + chr(suit),
    "decimal in a byte": lambda rank, suit: chr(int(str(13 * suit + rank + 1), 16)),
    "with its complement": lambda rank, suit: chr(13 * suit + rank) + chr(255 - 13 * suit - rank),
    "with a check digit": lambda rank, suit: f"{suit + 1}{rank + 1:02}{(3 * suit + 7 * rank) % 10}",
}


def codes_heard(code_of, drawn):
    """What each card is taken to have for its code, if these cards are drawn for a sorted deck."""
    pairs = zip(SORTED, drawn, strict=True)
    return {meant: code_of(RANKS.index(card[0]), SUITS.index(card[1])) for meant, card in pairs}


@pytest.mark.parametrize("kind", REGULAR_CODES)
def test_regular_codes_show_a_deck_out_of_order(kind):
    check = check_order(codes_heard(REGULAR_CODES[kind], SORTED))
    assert (check.doubt, check.shown is Shown.NOTHING) == (None, False)
    unnoticed = {
        name
        for name, drawn in MISORDERED.items()
        if not check_order(codes_heard(REGULAR_CODES[kind], drawn)).doubt
    }
    # Codes that count by rank, from a deck sorted by rank, are just what 0 to 51 from a sorted deck would be.
    assert unnoticed == ({"by rank"} if kind == "by rank, in hex" else set())


def test_a_random_table_is_neither_doubted_nor_confirmed():
    for seed in range(10):
        numbers = random.Random(seed).sample(range(52), 52)
        check = check_order({card: str(number) for card, number in zip(SORTED, numbers, strict=True)})
        assert (check.doubt, check.shown) == (None, Shown.NOTHING)


@pytest.mark.parametrize("code", ["NR", "BOOT 7", "??"])
def test_a_message_that_is_no_card_does_not_pass_for_a_code(code):
    numbers = random.Random(1).sample(range(100, 1000), 52)
    codes = {card: str(number) for card, number in zip(SORTED, numbers, strict=True)}
    assert "9D" in check_order(codes | {"9D": code}).doubt


FAULTS = {
    "dropped": lambda cards: cards[:20] + cards[21:],
    "doubled": lambda cards: [*cards[:20], cards[19], *cards[20:]],
    "misread": lambda cards: [*cards[:20], cards[3], *cards[21:]],
}


@pytest.mark.parametrize("seed", sampled([0, 1, 2, 5, 28]))
def test_a_fault_in_either_deck_is_flagged(tmp_path, seed):
    second = shuffled(random.Random(seed))
    for name, fault in FAULTS.items():
        for decks in ((fault(SORTED), second), (SORTED, fault(second))):
            shoe = InventedShoe(seed)
            assert judge(shoe, [shoe.capture(deck) for deck in decks], tmp_path)[0] == FLAGGED, name


@pytest.mark.exhaustive
def test_a_banner_does_not_stand_in_for_a_card_that_the_deck_lacks(tmp_path):
    decks = (SORTED, shuffled(random.Random(1)))
    captures = [
        b"BOOT 7\n" + b"".join(b"D %02d\n" % SORTED.index(card) for card in deck if card != "TD")
        for deck in decks
    ]
    assert judge(None, captures, tmp_path)[0] == FLAGGED


TEXT = b"".join(b"CARD %s\r\n" % card.encode() for card in SORTED[::4])
CHECKED = b"".join(bytes([0xAA, 7, code, 7 ^ code, 0x55]) for code in range(1, 52, 2))
UNCHECKED = b"".join(bytes([0xFE, code, 0x0D]) for code in range(1, 53))


@pytest.mark.parametrize(
    ("data", "look"), [(TEXT, Look.CERTAIN), (CHECKED, Look.CERTAIN), (UNCHECKED, Look.POSSIBLE)]
)
def test_every_rate_above_the_shoes_is_seen_to_be_wrong(data, look):
    assert look_of(uart(data, 38400, 38400)) is look
    for shoe, port in ((38400, 57600), (57600, 115200), (9600, 19200), (9600, 57600), (1200, 115200)):
        assert look_of(uart(data, shoe, port)) is Look.GARBLED


def test_random_bytes_are_no_rate():
    assert look_of(random.Random(1).randbytes(96)) is Look.GARBLED
    assert look_of(TEXT[:10]) is None


def test_a_parity_bit_is_told_from_an_eighth_data_bit():
    even = bytes(byte | (bin(byte).count("1") % 2) << 7 for byte in TEXT)
    odd = bytes(byte ^ 0x80 for byte in even)
    assert [seven_bit_framing(data) for data in (even, odd, TEXT, CHECKED)] == ["7E1", "7O1", None, None]
