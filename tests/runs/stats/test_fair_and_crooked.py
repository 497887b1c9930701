"""Seeded tables. benchmarks/stats.py does the same with many more."""

from collections import Counter
from decimal import Decimal
from random import Random
from statistics import fmean, pstdev

import pytest

from shoecert.runs.stats.catalogue import COLUMNS, RESIDUAL, TRIALS, VARIANCE, Sums
from shoecert.runs.stats.judging import StatsOptions, judge_statistics
from shoecert.runs.stats.weighing import Level, Weighed
from shoecert_drivers.logs.records import BadRecord, RoundRecord, record_of
from shoecert_engine.cards import DECK, POINTS
from shoecert_engine.hands import Bet
from shoecert_engine.round import play_round
from tests.runs.stats.dealing import (
    Table,
    continuous,
    fair,
    ranks_only,
    repeating,
    short_of_tens,
    swapping_up_cards,
    values_only,
)
from tests.support import HOUSE_RULES, settled

LIVE, ONLINE = settled("live"), settled("online")


def judged(table, seed=1, **size):
    return judge_statistics(table.profile, table.rounds(seed, **size))


def rejected(result):
    return {finding.source for finding in result.findings}


@pytest.mark.exhaustive
def test_fair_tables_raise_no_alarm_and_their_deviations_are_standard():
    tables = (
        Table(LIVE, 7),
        Table(LIVE, 1, "counting", spelling=ranks_only, dealt=0.9),
        Table(LIVE, 3, "timid", spelling=values_only),
        Table(ONLINE, 1, "timid"),
    )
    results = [judged(table, seed, rounds=120) for seed, table in enumerate(tables * 6)]
    assert {result.verdict for result in results} == {"INCONCLUSIVE"}
    measures = [m for result in results for test in result.statistics.tests for m in test.measures]
    assert fmean(m.deviation for m in measures) == pytest.approx(0, abs=0.05)
    assert pstdev(m.deviation for m in measures) == pytest.approx(1, abs=0.08)


@pytest.mark.exhaustive
def test_the_data_that_is_asked_for_gives_a_pass_and_flags_eight_missing_tens():
    little = judged(Table(LIVE), shoes=8)
    needed = little.statistics.power.shoes_needed
    assert little.verdict == "INCONCLUSIVE"
    assert f"{needed} shoes" in little.inconclusive[0]
    enough = judged(Table(LIVE), shoes=needed + 1)
    assert enough.verdict == "PASS"
    assert "no proof of fairness" in enough.not_checked[0]
    assert "tens" in rejected(judged(Table(LIVE, shuffle=short_of_tens), shoes=needed))


@pytest.mark.parametrize(
    ("options", "shoes"), [({}, 8), ({"shoe_ids": False}, 8), ({"spelling": values_only}, 40)]
)
def test_a_run_that_survives_each_shuffle_is_flagged(options, shoes):
    assert "sequences" in rejected(judged(Table(LIVE, shuffle=repeating, **options), shoes=shoes))


def test_one_shoe_dealt_again_at_another_table_is_named():
    first = [*Table(LIVE, name="a").rounds(1, shoes=6)]
    again = [*Table(LIVE, name="b").rounds(2, shoes=3), *Table(LIVE, name="c").rounds(1, shoes=1)]
    result = judge_statistics(LIVE, first + again)
    assert [(f.table, f.shoe) for f in result.findings if f.shoe] == [("c", "1")]


def _clumped(rng, decks, last):
    pack = fair(rng, decks, last)
    return [card for n in range(0, len(pack), 4) for card in sorted(pack[n : n + 4], key=POINTS.get)]


def _no_red_queens(rng, decks, last):
    return [card for card in fair(rng, decks, last) if card not in ("QH", "QD")]


@pytest.mark.parametrize(
    ("shuffle", "tests"), [(_clumped, {"serial"}), (_no_red_queens, {"card", "rank", "tens", "overlap"})]
)
def test_other_faults_are_flagged_by_the_tests_made_for_them(shuffle, tests):
    assert tests <= rejected(judged(Table(LIVE, shuffle=shuffle), shoes=25))


def test_a_fair_pack_dealt_to_the_wrong_hands_is_flagged():
    assert "opening" in rejected(judged(Table(ONLINE, 1, shuffle=swapping_up_cards), rounds=3000))


def test_a_continuous_shuffler_is_not_failed_and_can_be_tested():
    profile = settled("live", shuffle="per-round")
    records = list(Table(profile, 7, shuffle=continuous).rounds(1, rounds=300))
    asked = judge_statistics(profile, records)
    assert not asked.findings
    assert "for a continuous shuffler, --ignore-shuffles" in asked.inconclusive[0]
    told = judge_statistics(profile, records, options=StatsOptions(ignore_shuffles=True))
    assert {test.status for test in told.statistics.tests} == {"fits", "not_run"}
    assert any("as --ignore-shuffles asks" in line for line in told.not_checked)


def test_shoe_ids_that_change_with_no_shuffle_do_not_fail_the_table():
    records = list(Table(LIVE).rounds(1, shoes=8))
    for place, record in enumerate(records):
        record.shoe += f"-{place // 6}"
    result = judge_statistics(LIVE, records)
    assert not result.findings
    assert "may not start at a shuffle" in result.inconclusive[0]


def _undealt_first(rng, decks, last):
    undealt = list((Counter(DECK * decks) - Counter(last)).elements())
    return rng.sample(undealt, len(undealt)) + rng.sample(last, len(last))


def test_a_shuffle_that_leaves_the_undealt_cards_on_top_is_still_flagged():
    assert "overlap" in rejected(judged(Table(LIVE, shuffle=_undealt_first), shoes=6))


@pytest.mark.exhaustive
def test_a_scattered_shoe_counts_once_and_an_id_used_again_twice():
    records = list(Table(LIVE).rounds(1, shoes=12))
    scattered = judge_statistics(LIVE, Random(1).sample(records, len(records)))
    assert scattered.statistics.shoes == 12
    assert any("come back later in the log" in line for line in scattered.not_checked)
    for record in records:
        record.shoe = str(int(record.shoe) % 6)
    assert judge_statistics(LIVE, records).statistics.shoes == 12


def test_a_crooked_dealer_is_named_among_tables_that_interleave():
    honest, crooked = Table(LIVE, name="a"), Table(LIVE, name="b", shuffle=_no_red_queens)
    pairs = list(zip(honest.rounds(1, rounds=400), crooked.rounds(2, rounds=400), strict=True))
    for good, bad in pairs:
        good.dealer_id, bad.dealer_id = "good", "bad"
    result = judge_statistics(LIVE, [record for pair in pairs for record in pair])
    assert {f.dealer_id for f in result.findings} == {None, "bad"}
    assert {f.table for f in result.findings} == {None, "b"}
    assert result.statistics.shoes == len({(r.table, r.shoe) for pair in pairs for r in pair})


@pytest.mark.exhaustive
def test_players_who_bet_only_into_rich_packs_win_and_the_table_is_not_blamed():
    rng, records = Random(1), []
    low = [card for card in DECK * 4 if 2 <= POINTS[card] <= 6]
    choose, rest = Table(LIVE).strategy(rng), list(DECK * 8)
    for card in low:
        rest.remove(card)
    for shoe in map(str, range(450)):
        records.append(RoundRecord("0", low, [], shoe=shoe))
        cards = iter(rng.sample(rest, 150))
        for number in "1234":
            records.append(
                record_of(play_round(LIVE.rules, [Bet(n, Decimal(10)) for n in range(1, 8)], cards, choose))
            )
            records[-1].round, records[-1].shoe = number, shoe
    result = judge_statistics(LIVE, records)
    found = result.statistics
    assert found.returns.chance.percent > found.returns.margin_percent
    assert abs(found.measures_by_test()["return"][0].deviation) < 2
    assert not result.findings


def test_poor_play_is_charged_to_the_players():
    found = judged(Table(LIVE, 7, "random"), rounds=400).statistics.returns
    assert found.decisions.percent < -25
    assert abs(found.chance.percent) < found.margin_percent < 15


def test_rounds_lost_for_their_cards_are_not_held_against_the_table():
    entries = [
        BadRecord(record.source, "unreadable") if any(c[0] == "A" for c in record.cards) else record
        for record in Table(LIVE, 1).rounds(1, rounds=900)
    ]
    assert judge_statistics(LIVE, entries).verdict == "INCONCLUSIVE"
    assert judge_statistics(LIVE, [e for e in entries if isinstance(e, RoundRecord)]).verdict == "FAIL"


def test_a_table_that_shuffles_every_round_is_not_failed_for_overdrawing_its_shoe():
    records = list(Table(ONLINE, 1).rounds(1, rounds=600))
    for record in records:
        record.shoe = "1"
    result = judge_statistics(settled("online", shuffle="per-shoe"), records)
    assert result.verdict == "INCONCLUSIVE"
    assert "More copies of a card" in result.inconclusive[0]


def test_what_fewer_decks_would_explain_is_unresolved_until_decks_is_set():
    # In one deck, a card has the colour of the one before 25 times in 51.
    sums, cards = Sums(cards=10**6), 10**6
    sums.measures[[RESIDUAL, VARIANCE, TRIALS], COLUMNS["runs"].stop - 1] = (
        cards * (26 / 51 - 0.5),
        cards / 4,
        cards,
    )
    assert Weighed(sums, Level(0.01, 1, decks_open=True)).worst.status == "unresolved"
    assert Weighed(sums, Level(0.01, 1)).worst.status == "rejected"


@pytest.mark.parametrize("changes", HOUSE_RULES, ids=str)
def test_a_fair_table_with_a_house_rule_is_valued_by_it(changes):
    result = judged(Table(settled(**changes), 3), rounds=150)
    found = result.statistics.returns
    assert (result.findings, found.wrong_payments.amount, found.decisions.amount) == ([], "0", "0")
