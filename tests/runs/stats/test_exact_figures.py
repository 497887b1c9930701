"""The scores and bounds against closed forms, SciPy and brute force."""

from collections import Counter
from decimal import Decimal
from itertools import product
from random import Random

import numpy as np
import pytest
from scipy.stats import binom, hypergeom

from shoecert.runs.stats.card_tests import CardScores, Earlier
from shoecert.runs.stats.catalogue import (
    COLUMNS,
    KIND_SHARE,
    RESIDUAL,
    RETURN,
    SUMMED,
    VARIANCE,
    WHOLE_SHARE,
    share_of,
)
from shoecert.runs.stats.judging import StatsOptions, judge_statistics
from shoecert.runs.stats.packs import Detail, Drawn, codes_of
from shoecert.runs.stats.stretches import Dealt, Stretch, encode
from shoecert.runs.stats.weighing import critical_sum, log_evidence
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.shoes.events import CardRead
from shoecert_engine.cards import DECK
from tests.support import hand, round_of, seat, settled

LIVE = settled("live")


def statistics_of(*records, profile=LIVE):
    return judge_statistics(profile, [parse_round(record, "log:1") for record in records]).statistics


@pytest.mark.parametrize("alpha", [1e-2, 1e-6, 1e-12])
def test_the_bound_holds_against_exact_binomial_tails_however_small_the_count(alpha):
    for trials, chance in product((1, 5, 40, 1000, 10**6), (1e-4, 1 / 52, 0.3, 0.5, 0.98)):
        mean, variance = trials * chance, np.array(trials * chance * (1 - chance))
        limit = critical_sum(variance, np.array(-np.log(alpha)))
        assert log_evidence(limit, variance) == pytest.approx(-np.log(alpha))
        assert binom.sf(np.ceil(mean + limit) - 1, trials, chance) <= alpha
        assert binom.cdf(np.floor(mean - limit), trials, chance) <= alpha


def test_the_shares_of_false_alarms_add_up_to_the_level():
    assert sum(map(share_of, (*SUMMED, RETURN))) == pytest.approx(1)
    assert pytest.approx(1) == WHOLE_SHARE + 4 * KIND_SHARE


class _NoMemory:
    def guess_then_learn(self, cards, length):
        return np.full(len(cards), -1)


def test_over_every_draw_from_one_deck_residuals_have_no_mean_and_the_variance_claimed():
    before = np.array([*encode("9TA23459T99T2")])
    dealt, pack = "A23459", Counter("A23456789TTTT" * 4)
    mean = square = claimed = 0
    for draw in product("A23456789T", repeat=2):
        left, chance = pack - Counter(dealt), 1.0
        for card in draw:
            chance *= left[card] / left.total()
            left[card] -= 1
        stretch = Stretch("shoe", rounds=[Dealt(encode(dealt), in_order=False), Dealt(encode(draw))])
        drawn = Drawn(stretch, codes_of(stretch), Detail(suits=False, faces=False), 1, slice(None))
        sums = CardScores(drawn, np.array([0]), Earlier(before, before), _NoMemory()).sums[0]
        mean += chance * sums[RESIDUAL]
        square += chance * sums[RESIDUAL] ** 2
        claimed += chance * sums[VARIANCE]
    assert mean == pytest.approx(0, abs=1e-12)
    assert square == pytest.approx(claimed)
    for test in ("tens", "runs", "serial", "overlap", "position", "neighbours", "sequences"):
        assert claimed[COLUMNS[test]][0] > 0


def test_a_shoes_tens_deviate_as_a_hypergeometric_count_does():
    rng, pack = Random(1), list(DECK * 8)
    shoes = [rng.sample(pack, 300) for _ in range(30)]
    events = [[CardRead(card) for card in shoe] for shoe in shoes]
    found = judge_statistics(LIVE, None, events, StatsOptions(cards_per_shoe=300)).statistics.tests[0].worst
    tens, law = sum(card[0] in "TJQK" for shoe in shoes for card in shoe), hypergeom(416, 128, 300)
    assert (found.observed, found.expected) == (tens, pytest.approx(30 * law.mean(), abs=0.01))
    assert abs(found.deviation) > 0.5
    assert found.deviation == pytest.approx((tens - 30 * law.mean()) / (30 * law.var()) ** 0.5, rel=0.05)


def _endings(cards, pack, chance, found):
    low = sum(cards)
    total = low + 10 if 1 in cards and low <= 11 else low
    if total >= 17:
        found["blackjack" if len(cards) == 2 and total == 21 else min(total, 22)] += chance
        return found
    for value in +pack:
        _endings([*cards, value], pack - Counter([value]), chance * pack[value] / pack.total(), found)
    return found


def test_the_dealer_is_held_to_the_pack_that_was_left_and_only_where_a_hand_waited():
    gone = ["5"] * 30 + ["K"] * 25
    void = round_of(" ".join(gone), number=1, shoe="1", void="misdeal")
    waits = round_of("T 8", seat(hand("9 K", "stand", "20")), number=2, shoe="1")
    bust = round_of("6 5", seat(hand("9 7 Q", "hit", "0")), number=3, shoe="1")
    found = judge_statistics(LIVE, [parse_round(r, "log:1") for r in (void, waits, bust)]).statistics
    pack = Counter({**dict.fromkeys(range(1, 10), 32), 10: 128}) - Counter({5: 30, 10: 27, 9: 1})
    endings = _endings([10], pack, 1, Counter())
    exact = [endings[total] / (1 - endings["blackjack"]) for total in range(17, 23)]
    measures = found.measures_by_test()["dealer"]
    assert [(m.trials, m.observed) for m in measures] == [(1, int(n == 1)) for n in range(6)]
    assert [m.expected for m in measures] == pytest.approx(exact, abs=0.006)
    assert measures[1].deviation == pytest.approx(((1 - exact[1]) / exact[1]) ** 0.5, abs=0.006)


def test_blackjacks_are_expected_as_the_closed_form_says():
    found = statistics_of(*(round_of("9 9", seat(hand("A K", "", "25")), number=n) for n in range(100)))
    players, dealer = found.measures_by_test()["blackjack"]
    assert (players.observed, dealer.observed) == (100, 0)
    assert players.expected == pytest.approx(100 * 2 * 32 * 128 / (416 * 415), abs=0.006)
    assert dealer.expected == pytest.approx(100 * 2 * 31 * 127 / (414 * 413), abs=0.006)


def test_opening_cards_are_expected_as_the_pack_holds_them():
    found = statistics_of(*(round_of("9 8", seat(hand("A K", "", "25")), number=n) for n in range(13)))
    measures = {m.name: (m.observed, m.expected) for m in found.measures_by_test()["opening"]}
    assert measures["up card 9"] == measures["dealer’s second card 8"] == (13, 1)
    assert (measures["up card T"], measures["players’ opening card T"]) == ((0, 4), (13, 8))


def test_the_return_is_split_into_parts_that_add_up_exactly():
    insured = seat(
        hand("T 9", "stand", "2000.07", "1000"), stake="1000", insurance={"stake": "500", "returned": "0"}
    )
    found = statistics_of(round_of("A 7", insured)).returns
    assert (found.staked, found.net.amount, found.wrong_payments.amount) == ("1000", "500.07", "0.07")
    assert float(found.insurance.amount) == pytest.approx(500 * (3 * 127 / 413 - 1), abs=0.006)
    assert found.decisions == found.insurance
    parts = (found.house_edge, found.decisions, found.rounding, found.wrong_payments, found.chance)
    assert sum(Decimal(part.amount) for part in parts) == Decimal("500.07")


def test_rounding_is_not_put_down_to_chance():
    paid = round_of("9 9", seat(hand("A K", "", "0.12", "0.05"), stake="0.05"))
    found = statistics_of(*(paid | {"round": str(n)} for n in range(10))).returns
    assert (found.rounding.amount, found.wrong_payments.amount) == ("-0.05", "0")
