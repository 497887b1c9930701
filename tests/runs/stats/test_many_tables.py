"""However rounds are spread over tables, shoes and dealers, fair ones raise no alarm and crooked ones do."""

from itertools import product

import pytest

from shoecert.runs.stats.catalogue import RESIDUAL
from shoecert.runs.stats.judging import judge_statistics
from shoecert.runs.stats.stretches import Dealt, Stretch, encode
from shoecert.runs.stats.tally import Tally
from shoecert_engine.cards import DECK, RANKS
from tests.runs.stats.dealing import Table, many_tables, renamed, short_of_tens, values_only
from tests.support import settled

LIVE, ONLINE = settled("live"), settled("online")


def furthest(result):
    return max(abs(each.deviation) for test in result.statistics.tests for each in test.measures)


@pytest.mark.parametrize("ranks", [RANKS, "A23456789TTTT"], ids=["faces written", "every ten written as T"])
def test_over_all_that_a_new_table_can_deal_no_measure_is_biased(ranks):
    """Each pair of ranks is dealt once, as from an endless pack, so the residuals must cancel exactly."""
    tally = Tally(LIVE.rules, any_ten=False, of_rounds=True)
    for table, pair in enumerate(product(ranks, repeat=2)):
        tally.add(Stretch("unknown", str(table), rounds=[Dealt(encode(pair))], cards=2))
    tally.flush()
    assert tally.whole.cards == 2 * 13 * 13
    assert tally.whole.measures[RESIDUAL] == pytest.approx(0, abs=1e-9)


def test_fair_rounds_on_a_table_each_raise_no_alarm():
    result = judge_statistics(ONLINE, many_tables([Table(ONLINE, 1)], [1] * 500, 1))
    assert (result.verdict, result.statistics.group_counts["table"]) == ("INCONCLUSIVE", 500)
    assert furthest(result) < 4


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("kinds", "sizes"),
    [
        ([Table(LIVE, 1)], [2] * 500),
        ([Table(LIVE, 1, shoe_ids=False)], [1, 1, 1, 2, 5, 30] * 60),
        ([Table(ONLINE, 1), Table(ONLINE, 1, spelling=values_only)], [1, 1, 2] * 200),
    ],
)
def test_small_and_uneven_tables_raise_no_alarm(kinds, sizes):
    result = judge_statistics(kinds[0].profile, many_tables(kinds, sizes, 2, interleaved=True))
    assert not result.findings and furthest(result) < 4


@pytest.mark.parametrize("field", ["table", "shoe", "dealer_id"])
def test_an_id_that_changes_every_other_round_raises_no_alarm(field):
    assert not judge_statistics(LIVE, renamed(Table(LIVE, 1).rounds(3, rounds=240), field, 2)).findings


@pytest.mark.exhaustive
def test_long_shoes_that_straddle_the_shuffles_raise_no_alarm():
    records = list(Table(LIVE).rounds(7, shoes=40))
    for place, record in enumerate(records):
        record.shoe = str(place // 13)
    result = judge_statistics(LIVE, records)
    assert result.verdict == "INCONCLUSIVE"
    assert {"too-many-copies", "rejection-unresolved"} <= {reason.code for reason in result.reasons}


def _queens_for_kings(rng, decks, last):
    return rng.sample([card.replace("K", "Q") for card in DECK * decks], 50)


def test_wrong_picture_cards_are_still_seen_on_a_table_each():
    result = judge_statistics(LIVE, many_tables([Table(LIVE, 3, shuffle=_queens_for_kings)], [1] * 200, 4))
    assert "rank" in {finding.source for finding in result.findings}


@pytest.mark.exhaustive
def test_hundreds_of_interleaved_tables_keep_their_packs_and_their_power():
    log = many_tables([Table(LIVE, 7, shuffle=short_of_tens)], [4] * 550, 5, interleaved=True)
    result = judge_statistics(LIVE, log)
    assert "no-pack" not in {reason.code for reason in result.reasons}
    assert "tens" in {finding.source for finding in result.findings}


def test_two_shoes_that_take_turns_under_two_ids_are_new_shoes_each_time():
    records = list(Table(LIVE).rounds(6, shoes=6))
    for record in records:
        record.shoe = "red" if int(record.shoe) % 2 else "blue"
    result = judge_statistics(LIVE, records)
    assert result.statistics.shoes == 6
    assert [reason.code for reason in result.reasons_at("blocking")] == ["too-little-data"]
