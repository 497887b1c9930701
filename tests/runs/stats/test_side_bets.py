"""Side bets in `stats`: their chances, their counts and their test."""

from collections import Counter
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from shoecert import load_profile
from shoecert.core.paytables import SideBetEntry
from shoecert.runs.stats.catalogue import KIND_SHARE, RETURN, WHOLE_SHARE, Catalogue, share_of
from shoecert.runs.stats.judging import judge_statistics
from shoecert.runs.stats.line_chances import LineChances
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.records import as_json
from shoecert_engine.cards import RANKS, SUITS, total
from tests.report.samples import page_of
from tests.runs.stats.dealing import Table, breaking_pairs, ranks_only, sparing_the_dealer, with_side_bets
from tests.support import hand, round_of, seat, settled, write_log

PAIRS = with_side_bets(settled("live"), "Perfect Pairs")
BUSTS = with_side_bets(settled("live"), "Bust It")
CARDS = [rank + suit for rank in RANKS for suit in SUITS]
ODD_LINES = [
    {"name": "a", "pays": "9:1", "suit": "H", "count_from": 3},
    {"name": "b", "pays": "8:1", "straight": True},
    {"name": "c", "pays": "7:1", "dealer_blackjack": True, "same_colour": True},
    {"name": "d", "pays": "6:1", "seat_blackjack": True, "same_suit": False},
    {"name": "e", "pays": "5:1", "same_colour": True, "same_suit": False},
    {"name": "f", "pays": "4:1", "same_rank": True},
    {"name": "g", "pays": "3:1", "bust": True},
]


def judged(profile, *records):
    return judge_statistics(profile, [parse_round(record, "log:1") for record in records])


def side_bet_test(result):
    return next(test for test in result.statistics.tests if test.test == "side-bets")


def betting(cards, returned, name="Perfect Pairs", number=1, stake="2", **more):
    """A seat that stands, and loses to the dealer's 21."""
    placed = [{"name": name, "stake": stake, "returned": returned}]
    return seat(hand(cards, "stand", "0"), number=number, side_bets=placed, **more)


def _finished(held, left, chance):
    if total(held) >= 17:
        yield held, chance
        return
    for place, card in enumerate(left):
        yield from _finished([*held, card], left[:place] + left[place + 1 :], chance / len(left))


@pytest.mark.parametrize(
    ("cards", "up"), [("seat", "AH"), ("seat+up", "QH"), ("dealer", "QH"), ("dealer", "9C")]
)
@pytest.mark.parametrize("other", [False, True])
def test_each_lines_chance_is_that_of_every_way_to_deal_a_small_pack(cards, up, other):
    (bet,) = settled().with_side_bets([SideBetEntry(name="x", cards=cards, lines=ODD_LINES)]).rules.side_bets
    pack = ["AH", "AS", "2H", "2H", "4D", "5C", "8C", "9H", "TS", "JH", "JD", "QH", "KH", "KS"]
    exact = Counter()
    if cards == "dealer":
        for held, chance in _finished([up], pack, 1):
            exact[bet.line_on(held, other, len(held) == 2 and total(held) == 21).name] += chance
    else:
        for two in permutations(pack, 2):
            exact[bet.line_on(bet.cards_of(two, [up]), total(two) == 21, other).name] += 1 / (14 * 13)
    left = np.array([[pack.count(card) for card in CARDS]])
    found = LineChances(bet, 8, False).given(left, np.array([CARDS.index(up)]), np.array([int(other)]))
    assert found[0] == pytest.approx([exact[name] for name in (*"abcdefg", "")], abs=1e-12)


def test_side_bets_take_their_false_alarms_from_a_captures_share():
    catalogue = Catalogue(PAIRS.rules.side_bets)
    of_a_log = (WHOLE_SHARE + 3 * KIND_SHARE) * sum(map(share_of, (*catalogue.tests, RETURN)))
    assert catalogue.capture_share > 0
    assert of_a_log + catalogue.capture_share == pytest.approx(1)


def test_bets_are_counted_by_line_and_each_seat_is_held_to_the_cards_that_were_left():
    gone = round_of("KS " * 8 + "QS " * 8, shoe="1", void="misdeal")
    seats = betting("9H 9H", "52"), betting("8H 8S", "14", number=2), betting("9H 8D", "0", number=3)
    (bet,) = judged(PAIRS, gone, round_of("5C 6C TC", *seats, number=2, shoe="1")).statistics.side_bets
    assert (bet.placed, bet.rounds, bet.actual_percent) == (3, 1, 1100)
    assert (bet.sums[0].staked, bet.sums[0].returned) == ("6", "66")
    assert [line.count for line in bet.lines] == [1, 0, 1, 1]
    assert [line.chance for line in bet.lines] == pytest.approx(
        [7 / 415, 8 / 415, 16 / 415, 384 / 415], rel=1e-5
    )
    assert bet.exact_percent == pytest.approx(100 * (7 * 26 + 8 * 13 + 16 * 7) / 415, abs=1e-4)
    # Ordered ways to a perfect pair: 56 for a card with eight copies left, 42 with seven and 30 with six.
    ways = (48 * 56 + 2 * 42, 47 * 56 + 2 * 42 + 30, 45 * 56 + 4 * 42 + 30)
    chances = [each / (left * (left - 1)) for each, left in zip(ways, (398, 396, 394), strict=True)]
    deviation = (1 - sum(chances)) / sum(p * (1 - p) for p in chances) ** 0.5
    assert bet.lines[0].measure.deviation == pytest.approx(deviation, abs=0.006)


def test_the_dealers_hand_is_one_trial_however_many_seats_bet_on_it():
    placed = [{"name": "bust it", "stake": "1", "returned": "251"}]
    seats = [seat(hand("T 9 5", "hit", "0"), number=n, side_bets=placed) for n in range(1, 8)]
    result = judged(BUSTS, round_of("2 2 2 2 2 3 3 K", *seats))
    line = result.statistics.side_bets[0].lines[1]
    assert (line.name, line.count, line.measure.observed, line.measure.trials) == ("8 or more cards", 7, 1, 1)
    assert (side_bet_test(result).status, result.statistics.returns.wrong_payments.amount) == ("fits", "0")


def test_without_suits_no_bet_on_them_counts_although_most_losses_could_be_settled():
    result = judge_statistics(
        PAIRS, Table(PAIRS, spelling=ranks_only, side_bets="always").rounds(1, rounds=40)
    )
    assert (result.statistics.side_bets[0].placed, side_bet_test(result).status) == (0, "not_run")
    (reason,) = [each for each in result.reasons if each.code == "side-bet-needs-suits"]
    assert (reason.level, reason.fields["count"]) == ("gap", 200)


def test_an_undefined_bet_is_named_and_may_be_why_the_dealer_played_out():
    busted = seat(hand("T 9 5", "hit", "0"), side_bets=[{"name": "Buster", "stake": "1", "returned": "2"}])
    result = judged(PAIRS, round_of("T 6 K", busted))
    assert "1 side bet that the profile does not define: 'Buster'." in "".join(result.not_checked)
    assert "rounds-differ" not in [reason.code for reason in result.reasons]


def test_a_wrongly_paid_side_bet_is_sent_to_the_audit_and_leaves_the_main_game_alone():
    result = judged(PAIRS, round_of("5C 6C TC", betting("9H 9H", "14")))
    assert result.reasons[0].code == "rounds-differ"
    assert (result.statistics.returns.net.amount, result.statistics.returns.wrong_payments.amount) == (
        "-10",
        "0",
    )


def test_a_missing_return_is_not_read_as_nothing():
    lost = betting("9H 8D", None, number=2)
    del lost["side_bets"][0]["returned"]
    result = judged(PAIRS, round_of("5C 6C TC", betting("9H 9H", "52"), lost))
    (bet,) = result.statistics.side_bets
    assert (bet.placed, bet.actual_percent, bet.sums[0].returned) == (2, None, None)
    assert "no-return" in [reason.code for reason in result.reasons]


def test_a_bet_in_two_currencies_has_two_sums_and_a_return_in_stakes():
    seats = (
        betting("9H 9S", "14", currency="EUR"),
        betting("9H 8D", "0", number=2, stake="900", currency="JPY"),
    )
    (bet,) = judged(PAIRS, round_of("5C 6C TC", *seats)).statistics.side_bets
    assert [tuple(dict(each).values()) for each in bet.sums] == [("EUR", "2", "14"), ("JPY", "900", "0")]
    assert (bet.in_stakes, bet.actual_percent) == (True, 350)


@pytest.mark.exhaustive
def test_a_shoe_with_its_pairs_broken_up_fails_and_the_report_says_why(cli, tmp_path):
    profile = tmp_path / "house.toml"
    profile.write_text(
        'extends = "live"\ndecks = 8\n[[side_bet]]\ninclude = "Perfect Pairs"\nname = "<b>Pairs"\n'
    )
    table = Table(load_profile(profile), 7, side_bets="always", rig=breaking_pairs(1))
    log = write_log(tmp_path / "log.jsonl", map(as_json, table.rounds(1, rounds=150)))
    ran = cli("stats", log, "--profile", profile, "--verbose", "--out", tmp_path / "out")
    assert ran.code == 1
    for text in (ran.out, page_of(tmp_path / "out").text):
        assert "Side bets (<b>Pairs, no line" in text
        assert "<b>Pairs: 1,050 bets, return 0.0%" in text
        assert "Coloured pair" in text
    assert cli("verify", tmp_path / "out").code == 0


@pytest.mark.exhaustive
def test_while_the_decks_are_assumed_only_what_no_pack_explains_is_rejected():
    assumed = with_side_bets(load_profile("online-multihand"), "Perfect Pairs")
    table = Table(assumed.with_settings({"decks": 1}), 3, side_bets="always")
    result = judge_statistics(assumed, table.rounds(1, rounds=2500))
    assert side_bet_test(result).status == "unresolved"
    rigged = Table(assumed, 3, side_bets="always", rig=breaking_pairs(1))
    assert side_bet_test(judge_statistics(assumed, rigged.rounds(1, rounds=2500))).status == "rejected"


@pytest.mark.exhaustive
def test_one_rigged_table_among_others_is_named():
    fair = Table(PAIRS, 7, side_bets="always")
    tables = [replace(fair, name=f"t{n}", rig=None if n else breaking_pairs(1)) for n in range(5)]
    result = judge_statistics(
        PAIRS, [r for n, table in enumerate(tables) for r in table.rounds(n, rounds=180)]
    )
    assert [each.table for each in result.findings if each.source == "side-bets by table"] == ["t0"]


@pytest.mark.exhaustive
def test_a_dealer_who_is_spared_long_busts_is_rejected():
    table = Table(BUSTS, 1, "timid", side_bets="always", rig=sparing_the_dealer)
    assert side_bet_test(judge_statistics(BUSTS, table.rounds(1, rounds=4000))).status == "rejected"


@pytest.mark.exhaustive
@pytest.mark.parametrize("shoe_ids", [True, False])
def test_players_who_bet_only_on_a_rich_shoe_raise_no_alarm(shoe_ids):
    profile = with_side_bets(settled("live"), "Lucky Ladies", "21+3", "Bust It")
    table = Table(profile, 7, side_bets="counting", dealt=0.85, shoe_ids=shoe_ids)
    result = judge_statistics(profile, table.rounds(1, rounds=6000))
    lost = result.statistics.side_bets[0].lines[-1]
    assert lost.expected - lost.count > 4 * (lost.expected * (1 - lost.chance)) ** 0.5
    assert (result.findings, side_bet_test(result).status) == ([], "fits")
