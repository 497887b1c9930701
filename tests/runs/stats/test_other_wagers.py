"""The main game's return beside even money, cash-outs, bets behind, time-outs and currencies."""

from decimal import Decimal

import pytest

from shoecert.runs.stats.judging import judge_statistics
from shoecert_drivers.logs.parse import parse_round
from tests.report.samples import page_of
from tests.runs.stats.dealing import Table, cashing_out, with_side_bets
from tests.support import hand, round_of, seat, settled, write_log

LIVE = settled("live")
NEW_RULES = settled(
    "live", even_money=True, surrender="early", peek="ace-and-ten", max_cards=4, at_max_cards="win-always"
)


def judged(profile, *records):
    return judge_statistics(profile, [parse_round(record, "log:1") for record in records])


def codes(result):
    return [reason.code for reason in result.reasons]


def test_even_money_costs_what_the_blackjack_was_worth_more_and_leaves_nothing_to_chance():
    taken = seat(hand("A K", "even-money", "2000.02", "1000.01"), stake="1000.01")
    rounded = seat(hand("A K", "", "0.12", "0.05"), stake="0.05", number=2)
    found = judged(settled(even_money=True), round_of("A 7", taken, rounded)).statistics.returns
    assert float(found.decisions.amount) == pytest.approx(1000.01 * (1 - 1.5 * (1 - 127 / 413)), abs=0.01)
    assert abs(float(found.rounding.amount)) <= 0.01
    assert found.wrong_payments.amount == "0"


def test_bets_behind_are_no_part_of_the_return_and_a_wrong_one_is_sent_to_the_audit():
    def backed(returned):
        won = seat(hand("T K", "stand", "20"), behind=[{"stake": "500", "returned": returned}])
        return judged(settled(bet_behind="follows"), round_of("9 9", won))

    for result in (backed("1000"), backed("900")):
        found = result.statistics.returns
        assert (found.staked, found.net.amount, found.wrong_payments.amount) == ("10", "10", "0")
    assert ["rounds-differ" in codes(backed(returned)) for returned in ("1000", "900")] == [False, True]


def test_a_time_out_is_valued_as_the_decision_that_was_made():
    stood = hand("5 4", "stand", "0")
    profile = settled(timeout_decision="stand")
    own, timed = (
        judged(profile, round_of("9 9", seat(each))) for each in (stood, stood | {"timed_out": True})
    )
    assert timed.statistics.returns == own.statistics.returns
    assert float(own.statistics.returns.decisions.amount) < -4


def test_a_bonus_is_neither_luck_nor_a_wrong_payment():
    plain = judged(LIVE, round_of("9 9", seat(hand("T K", "stand", "20")))).statistics.returns
    result = judged(LIVE, round_of("9 9", seat(hand("T K", "stand", "70") | {"outside_rules": "x6"})))
    found = result.statistics.returns
    assert (found.net.amount, found.outside_rules.amount, found.wrong_payments.amount) == ("60", "50", "0")
    assert (found.chance, "rounds-differ" in codes(result)) == (plain.chance, False)


def test_a_cash_out_is_set_against_what_the_hand_was_worth():
    """Hitting 10 6 against a ten with no blackjack loses about 0.54 of the stake."""
    found = judged(
        settled(peek="ace-and-ten"), round_of("T 5", seat(hand("T 6", "cash-out", "4")))
    ).statistics
    made = found.returns
    assert float(made.outside_rules.amount) == pytest.approx(4 - 4.6, abs=0.06)
    parts = (
        made.house_edge,
        made.decisions,
        made.rounding,
        made.outside_rules,
        made.wrong_payments,
        made.chance,
    )
    assert (made.wrong_payments.amount, sum(Decimal(part.amount) for part in parts)) == ("0", -6)
    assert found.measures_by_test()["dealer"] == []


@pytest.mark.exhaustive
def test_currencies_are_summed_apart_and_pooled_in_stakes(cli, tmp_path):
    euros = seat(hand("T K", "stand", "20"), currency="EUR")
    yen = seat(hand("T 7", "stand", "0", "5000"), stake="5000", number=2, currency="JPY")
    odd_yen = seat(hand("A K", "", "252", "101"), stake="101", number=3, currency="JPY")
    log = write_log(
        tmp_path / "log.jsonl", [round_of("9 9", euros, yen, odd_yen, table=name) for name in "ab"]
    )
    found = cli("stats", log, "--profile", "live", "--json", "--out", tmp_path / "out").json["statistics"]
    sums = [
        (c["currency"], c["staked"], c["net"]["amount"], c["rounding"]["amount"]) for c in found["currencies"]
    ]
    assert sums == [("EUR", "20", "20", "0"), ("JPY", "10202", "-9698", "-1")]
    pooled = 100 + 100 * (1 - 1 + 151 / 101) / 3
    assert (found["returns"]["in_stakes"], found["returns"]["staked"]) == (True, "6")
    assert found["returns"]["actual_percent"] == pytest.approx(pooled, abs=0.1)
    assert found["groups"][0]["actual_percent"] == pytest.approx(pooled, abs=0.01)
    assert "10,202.00" in page_of(tmp_path / "out").text
    assert "10,202.00 JPY" in cli("stats", log, "--profile", "live", "--verbose").out


def test_the_return_test_is_the_same_whatever_a_currency_is_worth():
    def deviation(rate):
        table = Table(LIVE, 2, currencies=(("EUR", 1), ("JPY", rate)))
        return judge_statistics(LIVE, table.rounds(1, rounds=60)).statistics.tests[-1].worst

    assert deviation(2) == deviation(2000)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "table",
    [
        Table(NEW_RULES, 7, "random"),
        Table(with_side_bets(LIVE, "Bust It"), 1, "random", side_bets="always"),
        Table(LIVE, 7, rewrite=cashing_out),
    ],
    ids=["even money, early surrender and win-always", "a dealer who plays out", "bad hands cashed out"],
)
def test_a_fair_table_fits_with_nothing_wrongly_paid(table):
    result = judge_statistics(table.profile, table.rounds(1, rounds=5000))
    found = result.statistics
    assert (result.findings, "rounds-differ" in codes(result), found.returns.wrong_payments.amount) == (
        [],
        False,
        "0",
    )
    assert abs(found.returns.chance.percent) < found.returns.margin_percent
