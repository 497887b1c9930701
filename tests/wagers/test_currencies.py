"""Currencies, from a log to the report."""

import tomllib

import pytest

from shoecert import load_profile
from tests.support import hand, judged, round_of, seat, settled, write_log
from tests.wagers.support import backer, said, side, why, with_bets


def blackjack(stake, returned, **more):
    return round_of("7H TC", seat(hand("AS KC", "", returned, stake), stake=stake, **more))


@pytest.mark.parametrize(
    ("record", "due"),
    [
        (blackjack("1001", "0", currency="JPY"), "2502"),
        (blackjack("1001", "0") | {"currency": "jpy"}, "2502"),
        (blackjack("1001 JPY", "0") | {"currency": "EUR"}, "2502"),
        (blackjack("1001", "0", currency="EUR") | {"currency": "JPY"}, "2502.5"),
        (blackjack("5.001", "0", currency="KWD"), "12.501"),
        (blackjack("5.01", "0", currency="BTC"), "12.52"),
    ],
)
def test_winnings_are_rounded_to_the_coarser_unit(record, due):
    assert said(judged([record], settled())) == [("payout", None, due, "0")]


def test_every_wager_is_rounded_in_its_own_currency():
    played = seat(
        hand("AS KS", "", "2502", "1001"),
        stake="1001",
        currency="JPY",
        insurance={"stake": "500", "returned": "0"},
        side_bets=[side("Royal Match", "353", "101")],
        behind=[backer("252", "101"), backer("252.5", "101", currency="EUR")],
    )
    result = judged([round_of("AH 6C", played)], with_bets(bet_behind="follows"))
    assert (result.verdict, result.currencies) == ("PASS", {"JPY": 1, "EUR": 1})


@pytest.mark.parametrize(("returned", "verdict"), [("500", "PASS"), ("500.5", "PASS"), ("499", "FAIL")])
def test_half_a_yen_need_not_come_back_from_a_surrender(returned, verdict):
    played = seat(hand("TS 6C", "surrender", returned, "1001"), stake="1001", currency="JPY")
    assert judged([round_of("TH 9C", played)], settled(surrender="late")).verdict == verdict


def test_a_sign_that_may_be_yen_proves_nothing():
    assert why(judged([blackjack("¥1001", "¥2502")], settled())) == {"shared-sign"}
    assert judged([blackjack("¥1001", "¥2000")], settled()).verdict == "FAIL"
    assert judged([blackjack("$1001", "$2502")], settled()).verdict == "FAIL"


def test_a_currency_may_have_its_own_unit_and_limits(tmp_path):
    own = "[currency.jpy]\npayout_unit = 10\nmin_bet = 500\nmax_bet = 90000"
    (path := tmp_path / "p.toml").write_text(f'extends = "live"\nmax_bet = 500\n{own}')
    profile = load_profile(path)
    assert judged([blackjack("1001 JPY", "2501 JPY")], profile).verdict == "PASS"
    assert said(judged([blackjack("100 JPY", "250 JPY")], profile)) == [
        ("stake", None, "at least 500", "100")
    ]
    assert said(judged([blackjack("1000 EUR", "2500 EUR")], profile)) == [
        ("stake", None, "at most 500", "1000")
    ]


def two_seats(cards, euros, yen):
    return (
        seat(hand(cards, "stand", euros), currency="EUR"),
        seat(hand(cards, "stand", yen, "1000"), number=2, stake="1000", currency="JPY"),
    )


@pytest.mark.parametrize(
    ("record", "way", "sums"),
    [
        (round_of("7H TC", *two_seats("TH 9D", "10", "1000")), "underpaid", {"EUR": "10", "JPY": "1000"}),
        (round_of("7H TC 9S", *two_seats("TH 6D", "20", "2000")), "overpaid", {"EUR": "20", "JPY": "2000"}),
    ],
)
def test_sums_are_never_added_across_currencies(cli, tmp_path, record, way, sums):
    log, out = write_log(tmp_path / "log.jsonl", [record]), tmp_path / "evidence"
    (cause,) = cli("audit", log, "--profile", "live", "--out", out, "--json").json["causes"]
    assert ({each["currency"]: each[way] for each in cause["sums"]}, cause[way]) == (sums, None)
    cover = (out / "report.html").read_text(encoding="utf-8").partition("<main")[0]
    assert all(f"{amount} {code} {way}" in cover for code, amount in sums.items())
    assert cli("verify", out).code == 0


def test_the_shared_cases_hold(cli, shared, monkeypatch):
    monkeypatch.chdir(shared / "cases")
    for case in tomllib.loads((shared / "cases/cases.toml").read_text(encoding="utf-8"))["wagers"]:
        ran = cli(*case["run"].split()[1:])
        assert ran.code in case["exit"]
        assert case.get("says", "") in ran.out and case.get("never", "\0") not in ran.out
