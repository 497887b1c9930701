"""Side bets in a log. Each payment is worked out from the paytable."""

import json
from decimal import Decimal

import pytest

from shoecert import load_profile
from tests.support import hand, judged, round_of, seat, settled, write_log
from tests.wagers.support import said, side, why, with_bets

GAME = with_bets()


def pair(*bets, cards="KH KH", **more):
    return round_of("9S TC", seat(hand(cards, "stand", "20"), side_bets=list(bets), currency="EUR"), **more)


def test_an_unpaid_pair_is_one_finding_under_the_bets_own_name_and_clause():
    result = judged([pair(side("21+3", "0"), side("PERFECTPAIR", "0"))], GAME)
    assert said(result) == [("payout", "Perfect Pairs", "52", "0")]
    finding = result.findings[0]
    assert (finding.clause, finding.wager_number, finding.overpaid) == ("Perfect Pairs", 2, "-52")
    assert (result.clauses["Perfect Pairs"].failed, result.clauses["21+3"].failed) == (1, 0)


@pytest.mark.parametrize(
    ("bet", "cards", "verdict"),
    [
        (side("Perfect Pairs", "52"), "KH KH", "PASS"),
        (side("Lucky Lucky", "0"), "KH KH", "INCONCLUSIVE"),
        (side("Lucky Lucky", "0", stake="0"), "KH KH", "PASS"),
        (side("Perfect Pairs", "0", stake="0"), "KH KH", "PASS"),
        (side("Perfect Pairs", "52", stake="0"), "KH KH", "FAIL"),
        ({"name": "Perfect Pairs", "stake": "2"}, "KH QH", "INCONCLUSIVE"),
        (side("Perfect Pairs", "52") | {"currency": "USD"}, "KH KH", "INCONCLUSIVE"),
        (side("Perfect Pairs", "14"), "K K", "INCONCLUSIVE"),
        (side("Perfect Pairs", "14"), "KH K", "INCONCLUSIVE"),
        # With no suit, a log may write T for any ten-value card.
        (side("Perfect Pairs", "0"), "T T", "INCONCLUSIVE"),
        (side("Perfect Pairs", "0"), "T K", "INCONCLUSIVE"),
        (side("Perfect Pairs", "0"), "Q K", "PASS"),
        (side("Perfect Pairs", "14"), "Q K", "FAIL"),
    ],
)
def test_a_bet_that_the_log_does_not_settle_neither_passes_nor_fails(bet, cards, verdict):
    assert judged([pair(bet, cards=cards)], GAME).verdict == verdict


def test_any_ten_leaves_a_pair_of_tens_unchecked(cli, tmp_path):
    (profile := tmp_path / "p.toml").write_text('extends = "live"\n[[side_bet]]\ninclude = "Perfect Pairs"')
    log = write_log(tmp_path / "log.jsonl", [pair(side("Perfect Pairs", "0"), cards="TH TH")])
    assert [cli("audit", log, "--profile", profile, *more).code for more in ([], ["--any-ten"])] == [1, 3]


def test_the_opening_cards_count_after_a_split():
    hands = hand("8H 9C", "split stand", "0"), hand("8D 9D", "stand", "0")
    bets = [side("Perfect Pairs", "26"), side("21+3", "62")]
    assert judged([round_of("8S TC", seat(*hands, side_bets=bets))], GAME).verdict == "PASS"


@pytest.mark.parametrize(
    ("name", "dealer", "returned", "found"),
    [
        ("Bust It", "6S TC KD", "4", []),
        ("Bust It", "6S TC", "0", ["dealer"]),
        ("21+3", "6S TC KD", "0", ["dealer"]),
        # It may be a bet on the dealer's hand.
        ("Buster", "6S TC KD", "4", []),
    ],
)
def test_the_dealer_plays_out_for_a_bet_on_the_dealer(name, dealer, returned, found):
    bust = seat(hand("TH 3C QD", "hit", "0"), side_bets=[side(name, returned)])
    assert [each.kind for each in judged([round_of(dealer, bust)], GAME).findings] == found


def test_a_card_too_many_is_one_fault_though_a_side_bet_was_paid_on_it():
    played = seat(hand("TH 6C", "stand", "20"), side_bets=[side("Bust It", "4")])
    result = judged([round_of("7S TC KD", played)], GAME)
    assert [(each.kind, each.overpaid) for each in result.findings] == [("dealer", "24")]


@pytest.mark.parametrize(("unit", "due"), [("0.01", "10.5"), ("1", "10")])
def test_winnings_are_rounded(unit, due):
    result = judged([pair(side("Royal Match", "0", "3"), cards="KH JH")], with_bets(payout_unit=unit))
    assert said(result) == [("payout", "Royal Match", due, "0")]


def test_a_void_returns_the_stake():
    void = round_of("", seat(hand("", "", "10"), side_bets=[side("21+3", "2"), side("Hot 3", "0")]), void="x")
    assert said(judged([void], GAME)) == [("payout", "Hot 3", "2", "0")]
    assert said(judged([void], settled())) == []


def test_a_resettlement_tells_what_each_side_bet_got_back():
    first = pair(side("Perfect Pairs", "14"), side("Royal Match", "0"))
    second = pair(side("Royal Match", "7"), side("Perfect Pairs", "52"), resettled="paid")
    repaid = {each.wager: each.repaid for each in judged([first, second], GAME).findings}
    assert repaid == {"Perfect Pairs": "38", "Royal Match": "7"}


def test_with_none_defined_the_verdict_is_on_the_main_game_only(cli, tmp_path):
    log = write_log(tmp_path / "log.jsonl", [pair(side("Perfect Pairs", "0"))])
    ran = cli("audit", log, "--profile", "live")
    assert ran.code == 0
    assert "main game only" in next(line for line in ran.out.splitlines() if "PASS" in line)


def test_an_unknown_name_is_told_with_its_cure():
    result = judged([pair(side("PP", "52"))], GAME)
    assert why(result) == {"unknown-side-bet"}
    assert "'PP'" in result.inconclusive[0] and "also_called" in result.inconclusive[0]


def logged(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_the_real_side_bets_are_right(shared):
    profile = load_profile(
        shared / "samples/wagers/side-bets.toml", {"seat_order": "descending", "min_bet": 1}
    )
    records = logged(shared / "data/live-casino-rounds.jsonl")
    result = judged(records, profile)
    assert (sum(each.right for each in result.wagers.values()), len(result.findings)) == (56, 3)
    for record in records[2:]:
        assert judged([record], profile).verdict == "PASS"


@pytest.mark.exhaustive
def test_any_change_to_a_real_side_bet_is_one_more_finding(shared):
    profile = load_profile(
        shared / "samples/wagers/side-bets.toml", {"seat_order": "descending", "min_bet": 1}
    )
    records = logged(shared / "data/live-casino-rounds.jsonl")
    seats = [(record["round"], each) for record in records for each in record["seats"]]
    bets = [(name, each["seat"], bet) for name, each in seats for bet in each.get("side_bets", ())]
    assert len(bets) == 56
    for name, number, bet in bets:
        paid, bet["returned"] = bet["returned"], str(Decimal(str(bet["returned"])) + 1)
        result = judged(records, profile)
        assert [(f.round, f.seat, f.overpaid) for f in result.findings if f.wager] == [(name, number, "1")]
        assert result.findings_total == 4
        bet["returned"] = paid


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.exhaustive)])
def test_the_sample_passes_with_every_wager_checked(cli, shared, jobs):
    log = shared / "samples/wagers/rounds.jsonl"
    game = (
        "--profile",
        log.with_name("side-bets.toml"),
        "--set",
        "dealer_draws=always",
        "--set",
        "bet_behind=chooses",
    )
    result = cli("audit", log, *game, "--jobs", jobs, "--json").json
    seats = [each for record in logged(log) for each in record["seats"]]
    placed = sum(len(each.get("side_bets", ())) + len(each.get("behind", ())) for each in seats)
    assert (result["verdict"], sum(each["right"] for each in result["wagers"].values())) == ("PASS", placed)
