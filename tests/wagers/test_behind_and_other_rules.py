"""Bets behind, even money, early surrender, the cap, time-outs and cash-outs in a log."""

import pytest

from tests.support import hand, judged, round_of, seat, settled
from tests.wagers.support import backer, said, side, why, with_bets

# The first hand doubles and wins, and the second pushes.
SPLIT = hand("8H 3C TD", "split double", "40", "20"), hand("8D TH", "stand", "10")


@pytest.mark.parametrize(
    ("setting", "follows", "due"),
    [
        ("follows", [], "20"),
        ("chooses", ["double", "split"], "20"),
        ("chooses", ["double"], "16"),
        ("chooses", ["split"], "12"),
        ("chooses", [], "8"),
    ],
)
def test_a_backer_is_paid_on_what_was_followed(setting, follows, due):
    played = seat(*SPLIT, behind=[backer(due, follows=follows), backer("1", follows=follows)])
    result = judged([round_of("8S TC", played)], settled(bet_behind=setting))
    assert said(result) == [("payout", "bet behind", due, "1")]
    assert result.findings[0].wager_number == 2
    assert "unchecked" not in (result.explained_by or {}).values()


@pytest.mark.parametrize(
    ("hands", "bet", "reasons"),
    [
        (SPLIT, backer("20"), {"no-follows"}),
        ([hand("TH TD", "stand", "20")], backer("8"), set()),
        ([hand("TH TD", "stand", "20")], {"stake": "4"}, {"no-return"}),
    ],
)
def test_what_a_bet_behind_omits_is_not_guessed(hands, bet, reasons):
    result = judged([round_of("8S TC", seat(*hands, behind=[bet]))], settled(bet_behind="chooses"))
    assert (why(result), result.findings) == (reasons, [])


@pytest.mark.parametrize(
    ("dealer", "insurance", "found"),
    [
        ("AS KC", {"stake": "2", "returned": "6"}, []),
        ("AS KC", {"stake": "2", "returned": "4"}, [("payout", "bet behind", "6", "4")]),
        ("AS KC", {"stake": "5", "returned": "15"}, [("stake", "bet behind", "2", "5")]),
        ("TS KC", {"stake": "2", "returned": "0"}, [("decision", "bet behind", "not offered", "sold")]),
    ],
)
def test_a_backers_insurance_is_checked_like_a_seats(dealer, insurance, found):
    played = seat(
        hand("TH 9D", "" if dealer[0] == "A" else "stand", "0"), behind=[backer("0", insurance=insurance)]
    )
    assert said(judged([round_of(dealer, played)], settled(bet_behind="follows"))) == found


@pytest.mark.parametrize(("returned", "found"), [("8", []), ("4", [("payout", "bet behind", "8", "4")])])
def test_a_void_returns_what_a_backer_added_too(returned, found):
    played = seat(hand("5H 6D 2C", "double", "20", "20"), behind=[backer(returned)])
    assert said(judged([round_of("8S TC", played, void="x")], settled(bet_behind="follows"))) == found


def verdict(dealer, *hands, insurance=None, **settings):
    return judged([round_of(dealer, seat(*hands, insurance=insurance))], settled(**settings)).verdict


@pytest.mark.parametrize("dealer", ["AS KC", "AS 5C"])
def test_even_money_returns_twice_the_stake(dealer):
    taken = hand("AH KD", "even-money", "20")
    assert verdict(dealer, taken, even_money=True) == "PASS"
    assert verdict(dealer, taken) == "FAIL"
    assert verdict(dealer, hand("AH KD", "even-money", "25"), even_money=True) == "FAIL"


def test_even_money_takes_the_place_of_insurance_and_needs_an_ace():
    insured = {"insurance": {"stake": "5", "returned": "15"}}
    assert verdict("AS KC", hand("AH KD", "", "10"), **insured) == "PASS"
    assert verdict("AS KC", hand("AH KD", "", "10"), **insured, even_money=True) == "FAIL"
    assert verdict("AS KC", hand("AH KD", "", "10"), even_money=True) == "PASS"
    assert verdict("TS 9C", hand("AH KD", "even-money", "20"), even_money=True) == "FAIL"


@pytest.mark.parametrize("dealer", ["AS KC", "KC AS"])
@pytest.mark.parametrize("hole_card", ["second", "none"])
def test_an_early_surrender_holds_against_a_blackjack(dealer, hole_card):
    def under(surrender, returned):
        return verdict(dealer, hand("TH 6D", "surrender", returned), surrender=surrender, hole_card=hole_card)

    assert (under("early", "5"), under("early", "0"), under("late", "5")) == ("PASS", "FAIL", "FAIL")


@pytest.mark.parametrize(("at_cap", "due"), [("win-always", "20"), ("win", "0")])
def test_a_hand_at_the_cap_against_a_blackjack(at_cap, due):
    played = round_of("KC AS", seat(hand("2H 3D 2C 4S 5H", "hit hit hit", "1")))
    assert said(judged([played], settled(max_cards=5, at_max_cards=at_cap))) == [("payout", None, due, "1")]


@pytest.mark.parametrize(
    ("cards", "actions", "returned", "fail_under"),
    [
        ("TH TD 5C", "hit", "0", {"stand", "hit-to-11"}),
        ("TH TD AC", "hit stand", "20", {"stand", "hit-to-11"}),
        ("TH TD", "stand", "20", set()),
        ("TH 2D", "", "0", set()),
        ("5H 6D", "stand", "0", {"hit-to-11"}),
        ("5H 6D TC", "hit", "20", {"stand"}),
        ("5H 6D 9C", "hit stand", "20", set()),
        ("AH KD", "", "25", set()),
    ],
)
def test_a_time_out_is_held_to_the_tables_last_decision(cards, actions, returned, fail_under):
    played = round_of("8S TC", seat(hand(cards, actions, returned) | {"timed_out": True}))
    for setting in ("any", "stand", "hit-to-11"):
        kinds = [each.kind for each in judged([played], settled(timeout_decision=setting)).findings]
        assert kinds == ["decision"] * (setting in fail_under)


CASHED, BONUS = hand("TH 6D", "cash-out", "3.70"), hand("TH TD", "stand", "35") | {"outside_rules": "x3"}


@pytest.mark.parametrize(("dealer", "outside"), [("9S 5C", CASHED), ("AS KC", CASHED), ("9S TC", BONUS)])
def test_a_cash_out_or_a_bonus_is_unchecked_and_fails_nothing(dealer, outside):
    for played in (seat(outside, behind=[backer("1")]), seat(outside, returned="7")):
        result = judged([round_of(dealer, played)], settled(bet_behind="follows"))
        assert (result.verdict, why(result), result.findings) == ("INCONCLUSIVE", {"outside-rules"}, [])


def test_the_rest_of_such_a_round_is_still_judged():
    seats = seat(CASHED, side_bets=[side("21+3", "9")]), seat(hand("TS TD", "stand", "10"), number=2)
    result = judged([round_of("9S TC", *seats)], with_bets())
    assert said(result) == [("payout", None, "20", "10"), ("payout", "21+3", "0", "9")]
    assert [each.kind for each in judged([round_of("9S 5C 4D", seat(CASHED))], settled()).findings] == [
        "dealer"
    ]
