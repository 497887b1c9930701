"""Voids, burns and resettlements, held to what a table can have done."""

import csv
import json

import pytest

from shoecert_drivers.shoes.events import CardRead
from tests.drivers.logs.support import as_text, own_rows, saved
from tests.support import blamed, hand, judged, round_of, seat, settled, write_log

PROFILE, ONE_DECK = settled(), settled(decks=1)


def win(number=1, returned="20", **more):
    return round_of("9H TC", seat(hand("TS KD", "stand", returned)), number=number, **more)


def read(cards):
    return [CardRead(card.rstrip("*"), card.endswith("*")) for card in cards.split()]


@pytest.mark.parametrize(
    ("hands", "more", "verdict", "due"),
    [
        ([hand("5S 6D 9C", "double", "20", "20")], {}, "PASS", None),
        ([hand("5S 6D 9C", "", "20", "20")], {}, "PASS", None),
        ([hand("5S 6D 9C", "double", "10")], {}, "FAIL", "20"),
        ([hand("5S 6D", "double", "10", "20")], {}, "FAIL", "20"),
        ([hand("8S 8D", "split", "10")], {}, "FAIL", "20"),
        ([hand("8S 8D", "split", "20", "20")], {}, "PASS", None),
        ([hand("8S 3D 2C", "split double", "10"), hand("8D", "", "10")], {}, "FAIL", "30"),
        ([hand("8S 3D 2C", "split double", "20", "20"), hand("8D", "", "10")], {}, "PASS", None),
        ([hand("5S 6D 9C", "double", None)], {"returned": "15", "insurance": {"stake": "5"}}, "FAIL", "25"),
        ([hand("5S 6D", "stand", "30", "30")], {}, "INCONCLUSIVE", None),
    ],
)
def test_a_void_gives_back_all_that_its_actions_staked(hands, more, verdict, due):
    result = judged([round_of("AH TC", seat(*hands, **more), void="misdeal"), win(2)], PROFILE)
    assert (result.verdict, [finding.expected for finding in result.findings]) == (verdict, [due] * bool(due))


def test_a_void_may_list_cards_that_no_hand_holds():
    void = win(returned="10", void="misdeal", cards=["TS", "9H", "KD", "TC", "2C"])
    assert judged([void, win(2)], PROFILE, read("TS 9H KD TC 2C TS 9H KD TC")).verdict == "PASS"
    for other in (void | {"cards": ["TS", "9H", "KD", "2C"]}, win(cards=void["cards"])):
        assert blamed(judged([other, win(2)], PROFILE)) == [("1", "record")]


@pytest.mark.parametrize(
    ("rounds", "voids", "settings", "verdict"),
    [
        (50, 5, {}, "PASS"),
        (50, 6, {}, "INCONCLUSIVE"),
        (49, 20, {}, "PASS"),
        (200, 21, {}, "INCONCLUSIVE"),
        (50, 6, {"max_void_percent": 12}, "PASS"),
        (50, 1, {"max_void_percent": 0}, "INCONCLUSIVE"),
    ],
)
def test_over_a_tenth_of_rounds_void_after_the_deal_cannot_pass(rounds, voids, settings, verdict):
    log = [win(n, "10", void="jam") if n < voids else win(n) for n in range(rounds)]
    result = judged(log, settled(**settings))
    assert (result.verdict, result.departures) == (verdict, [])


def test_voids_before_the_deal_are_not_counted_and_one_table_cannot_hide_among_others():
    early = [{"round": n, "void": "no bets"} if n % 2 else win(n) for n in range(60)]
    assert judged(early, PROFILE).verdict == "PASS"
    crooked = [win(n, "10", void="jam", table="b") if n % 4 == 0 else win(n, table="b") for n in range(60)]
    result = judged([win(n, table="a") for n in range(300)] + crooked, PROFILE)
    assert "15 of 60 rounds of table b" in result.inconclusive[0]


def small(number, suit, **more):
    """Four cards of one suit, so that four such rounds fit in one deck."""
    return round_of(f"9{suit} T{suit}", seat(hand(f"Q{suit} K{suit}", "stand", "20")), number=number, **more)


@pytest.mark.parametrize(
    ("burned", "failed"), [((20, 20, 0), []), ((20, 21, 0), ["3"]), ((20, 25, 0), ["2"])]
)
def test_burns_count_against_the_pack_and_are_blamed_once(burned, failed):
    log = [
        small(n, suit, shoe="1", burned=count)
        for n, suit, count in zip((1, 2, 3), "SHD", burned, strict=True)
    ]
    assert blamed(judged(log, ONE_DECK)) == [(number, "shoe") for number in failed]


@pytest.mark.parametrize("profile", [ONE_DECK, settled(decks=1, shuffle="per-round")])
def test_one_round_cannot_burn_more_than_the_pack(profile):
    assert [judged([win(burned=count)], profile).verdict for count in (48, 49)] == ["PASS", "FAIL"]


@pytest.mark.parametrize(
    ("shoe", "burned", "verdict"),
    [
        ("QS 9S KS TS 2C* QH 9H KH TH", (None, None), "PASS"),
        ("QS 9S KS TS KS* QH 9H KH TH", (None, None), "FAIL"),
        ("QS 9S KS TS KS QH 9H KH TH", (None, 1), "FAIL"),
        ("KH* QS 9S KS TS QH 9H KH TH", (1, None), "FAIL"),
        ("KH* QS 9S KS TS QH 9H KH TH", (None, None), "INCONCLUSIVE"),  # it may be the last shoe's
    ],
)
def test_a_burned_card_is_one_of_its_copies(shoe, burned, verdict):
    log = [small(1, "S", shoe="1", burned=burned[0]), small(2, "H", shoe="1", burned=burned[1])]
    assert judged(log, ONE_DECK, read(shoe)).verdict == verdict


@pytest.mark.parametrize(
    ("payments", "found"),
    [
        (["20", "20"], []),
        (["0", "20"], [("0", "20")]),
        (["0", "0"], [("0", "0")]),
        (["30", "20"], [("30", "-10")]),
        (["0", "15"], [("0", "15"), ("15", None)]),
        (["0", "15", "20"], [("0", "20"), ("15", "5")]),
        (["20", "0"], [("0", None)]),
    ],
)
def test_a_resettled_round_counts_once_and_shows_what_was_repaid(payments, found):
    later = [win(1, paid, resettled="complaint") for paid in payments[1:]]
    result = judged([win(1, payments[0]), win(2), *later], PROFILE, read("TS 9H KD TC") * 2)
    assert (result.rounds.total, result.rounds.failed) == (2, bool(found))
    assert [(finding.observed, finding.repaid) for finding in result.findings] == found


def test_a_resettlement_may_come_long_after_its_round_or_before_it():
    first, second = win(0, "0"), win(0, resettled="complaint")
    between = [win(n) for n in range(1, 1500)]
    for log in ([first, *between, second], [second, *between, first]):
        result = judged(log, PROFILE)
        assert (result.rounds.total, [finding.repaid for finding in result.findings]) == (1500, ["20"])


@pytest.mark.parametrize("in_both", [False, True])
def test_what_a_resettlement_holds_beside_its_payments_is_named_once(in_both):
    def full(**more):
        playing = seat(hand("TS KD", "stand", "20"), side_bets=[{"stake": "5", "returned": "0"}])
        return round_of("9H TC", playing, clawback="500", corrected=[{"from": "9S", "to": "TS"}], **more)

    result = judged([full() if in_both else win(), full(resettled="complaint")], PROFILE)
    fields = {reason.code: reason.fields for reason in result.reasons}
    assert (fields["unknown-keys"]["keys"], fields["side-bets"]["count"]) == ("clawback", 1)
    assert sum("9S to TS" in line for line in result.listed) == 1


def test_each_hand_and_seat_has_its_own_repayment():
    def paid(one, two, other, **more):
        split = seat(hand("8S TD", "split stand", one), hand("8D TH", "stand", two))
        return round_of("7H TC", split, seat(hand("TS KD", "stand", None), number=2, returned=other), **more)

    result = judged([paid("0", "5", "10"), paid("20", "20", "20", resettled=True)], PROFILE)
    assert [(f.seat, f.hand, f.repaid) for f in result.findings] == [
        (1, 1, "20"),
        (1, 2, "15"),
        (2, None, "10"),
    ]


def test_a_resettlement_of_a_round_before_the_capture_blames_nobody():
    earlier = round_of("7H TD", seat(hand("9S JD", "stand", "20")), number=0, resettled="complaint")
    result = judged([win(1), win(2), earlier, win(3), win(4)], PROFILE, read("TS 9H KD TC") * 4)
    assert (result.verdict, result.rounds.unchecked, result.findings) == ("INCONCLUSIVE", 1, [])


@pytest.mark.parametrize("flat", [False, True])
def test_the_repayment_reaches_the_evidence(cli, tmp_path, flat):
    records, out = [win(1, "0"), win(2), win(1, resettled="complaint")], tmp_path / "out"
    log = saved(tmp_path, as_text(own_rows(records))) if flat else write_log(tmp_path / "log", records)
    assert "20 was repaid" in " ".join(cli("audit", log, "--profile", "live", "--out", out).out.split())
    assert json.loads((out / "findings.jsonl").read_text("utf-8"))["repaid"] == "20"
    assert "Resettled at log:" in cli("show", out, 1).out
    assert next(csv.DictReader(cli("export", out).out.splitlines()))["repaid"] == "20"
    assert cli("verify", out).code == 0
