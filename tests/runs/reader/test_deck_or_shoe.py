"""A deck in another order, and slips of the hand."""

import json
import random

import pytest

from shoecert.runs.reader.run import Pack
from tests.runs.reader.reading import (
    ACE_HIGH,
    NEW_DECK,
    SORTED,
    UP,
    beetek,
    blockers,
    by_suit,
    changed,
    judge,
)
from tests.support import sampled

JOKER = b"[Game]<Game>\r\n"
BY_RANK = [rank + suit for rank in ACE_HIGH for suit in "CDHS"]
TWO_SUITS_SWAPPED = by_suit("SDHC")
NEIGHBOURS_SWAPPED = changed(6, "7S", "6S", removing=2)


def answering(*answers):
    """A tech who gives these answers, and then presses Ctrl-C."""
    left = list(answers)

    def ask(question):
        if not left:
            raise KeyboardInterrupt
        return left.pop(0)

    return ask


def assert_blames_nobody(result):
    assert (result.verdict, result.findings, result.shoe_test.errors) == ("INCONCLUSIVE", [], 0)
    assert result.shoe_test.trials == 0


@pytest.mark.parametrize(
    "read",
    [
        NEW_DECK,
        NEW_DECK[::-1],
        TWO_SUITS_SWAPPED,
        by_suit("SHDC", (UP, UP, UP, ACE_HIGH)),
        BY_RANK,
        SORTED[::-1],
        SORTED[1:] + SORTED[:1],
        SORTED[-1:] + SORTED[:-1],
        SORTED + NEW_DECK + BY_RANK,
    ],
)
def test_another_order_is_proven_only_on_the_techs_word(tmp_path, read):
    pack = Pack(len(read) // 52, "sorted")
    assert_blames_nobody(judge(tmp_path, beetek(read), pack=pack))
    confirmed = judge(tmp_path, beetek(read), pack=pack, ask=answering("y"))
    assert (confirmed.verdict, confirmed.shoe_test.trials) == ("PASS", len(read))
    assert "the tech's word" in confirmed.not_checked[0]


@pytest.mark.parametrize("seed", sampled(range(100)))
def test_no_order_of_suits_and_no_cut_fails_a_shoe(tmp_path, seed):
    chance, read = random.Random(seed), []
    for _ in range(decks := chance.randint(1, 3)):
        runs = chance.choices([UP, UP[::-1], ACE_HIGH, ACE_HIGH[::-1]], k=4)
        read += by_suit(chance.sample("SHDC", 4), runs)
    cut = chance.randrange(1, len(read))
    assert_blames_nobody(judge(tmp_path, beetek(read[cut:] + read[:cut]), pack=Pack(decks, "sorted")))


@pytest.mark.parametrize(
    "read",
    [NEW_DECK[:20], NEW_DECK[:28], [JOKER, *NEW_DECK, JOKER], [*NEW_DECK[:5], JOKER, *NEW_DECK[6:]]],
)
def test_a_new_deck_that_is_stopped_early_or_has_its_jokers(tmp_path, read):
    assert_blames_nobody(judge(tmp_path, beetek(read)))


@pytest.mark.parametrize(
    "read",
    [
        [card.translate(str.maketrans("69", "96")) for card in SORTED],
        by_suit("SDDC"),
        SORTED[:13] + SORTED[26:],
        SORTED[:4] + SORTED[18:40],
        changed(6, "9S"),
        changed(6, "6S", "6S"),
    ],
)
def test_what_no_hand_explains_fails_with_no_question(tmp_path, read):
    assert judge(tmp_path, beetek(read), ask=pytest.fail).verdict == "FAIL"


def test_firmware_that_swaps_two_suits_fails_once_the_deck_is_seen_to_be_sorted(tmp_path):
    data = beetek(TWO_SUITS_SWAPPED)
    failed = judge(tmp_path, data, ask=answering("", "no", "Y"))
    assert (failed.verdict, failed.cards.misread) == ("FAIL", 26)
    assert_blames_nobody(judge(tmp_path, data, ask=answering("n", "n")))
    assert_blames_nobody(judge(tmp_path, data, ask=answering()))


@pytest.mark.parametrize(
    ("read", "named", "unanswered"),
    [
        (NEIGHBOURS_SWAPPED, "7S lay before 6S, at card 6", "FAIL"),
        ([*SORTED[:5], *SORTED[6:20], "6S", *SORTED[20:]], "6S lay out of place, after card 20", "FAIL"),
        (changed(20), "7H, card 20, was drawn as one", "FAIL"),
        (SORTED[:-1], "KC, card 52, stayed in the shoe", "FAIL"),
        (NEW_DECK[:14], "AD lay in place of AH, at card 14", "FAIL"),
        (changed(11, JOKER, "JS"), "a joker or another spare card lay after card 10", "INCONCLUSIVE"),
    ],
)
def test_a_slip_is_asked_about_and_never_gives_go(tmp_path, read, named, unanswered):
    told = []
    withdrawn = judge(tmp_path, beetek(read), ask=answering("y"), emit=told.append)
    assert any(named in getattr(note, "text", "") for note in told)
    assert (withdrawn.verdict, blockers(withdrawn)) == ("INCONCLUSIVE", ["check-withdrawn"])
    assert named in withdrawn.shoe_test.withdrawn
    assert (withdrawn.shoe_test.trials, withdrawn.shoe_test.errors) == (0, 0)
    for ask in (answering("n"), answering()):
        stands = judge(tmp_path, beetek(read), ask=ask)
        assert (stands.verdict, stands.shoe_test.withdrawn) == (unanswered, None)
        assert (stands.cards, len(stands.findings)) == (withdrawn.cards, len(withdrawn.findings))


@pytest.fixture
def check(cli, tmp_path):
    def run(read, *options):
        (tmp_path / "dump").write_bytes(beetek(read))
        shoe = (tmp_path / "dump", "--protocol", "beetek", "--serial", "A", "--firmware", "1")
        return cli("shoe", "check", *shoe, "--records", tmp_path / "records", *options)

    return run


@pytest.mark.parametrize(
    ("read", "answers", "code", "stored"),
    [
        (NEIGHBOURS_SWAPPED, "y", 3, "mishandled"),
        (NEIGHBOURS_SWAPPED, "", 1, None),
        (NEW_DECK, "y", 0, "as read"),
    ],
)
def test_the_answer_is_sealed_with_the_record(cli, check, tmp_path, monkeypatch, read, answers, code, stored):
    monkeypatch.setattr("shoecert.cli.prompts.can_ask", lambda: True)
    monkeypatch.setattr("shoecert.cli.prompts.ask", answering(*answers))
    assert check(read).code == code
    (record,) = (tmp_path / "records").glob("*/*/run.json")
    assert json.loads(record.read_bytes())["job"]["deck_was"] == stored
    assert cli("verify", record.parent).code == 0


def test_a_check_takes_the_order(check, tmp_path):
    (tmp_path / "order.txt").write_text("\n".join(BY_RANK))
    assert check(BY_RANK, "--order", tmp_path / "order.txt").code == 0
    assert check(BY_RANK, "--order", tmp_path / "order.txt", "--decks", 2).code == 2
    assert check(NEW_DECK[::-1] * 2, "--order", "new-deck-reversed", "--decks", 2).code == 0
