"""The fewest changed settings that account for every difference."""

import pytest

from tests.support import flat, hand, judged, round_of, sampled, seat, session, settled

SETTLED = settled()


@pytest.mark.parametrize("seed", sampled([0, 3, 4]))
def test_six_to_five_and_soft_17_are_explained_by_exactly_those(seed):
    changes = {"blackjack_pays": "6:5", "dealer_hits_soft_17": True}
    records, events = session(settled(**changes), 250, seed)
    assert judged(records, SETTLED, flat(events) if seed % 2 else None).explained_by == changes


@pytest.mark.parametrize("seed", sampled([0, 3]))
def test_a_dealer_who_takes_to_hitting_soft_17_halfway_is_not_explained(seed):
    stands, _ = session(settled(blackjack_pays="6:5"), 250, seed, table="a")
    hits, _ = session(settled(blackjack_pays="6:5", dealer_hits_soft_17=True), 250, seed, table="b")
    result = judged(stands + hits, SETTLED)
    assert (result.verdict, result.explained_by) == ("FAIL", None)


@pytest.mark.parametrize(
    "changes",
    [
        {"insurance_pays": "3:1"},
        {"max_cards": 3, "at_max_cards": "win"},
        {"max_cards": 5, "at_max_cards": "win"},
        {"blackjack_pays": "5:4", "payout_unit": "1", "rounding": "up"},
        {"blackjack_pays": "6:5", "payout_unit": "1", "rounding": "up"},
        {"hit_split_aces": True, "double_after_hit": True, "surrender": "late"},
    ],
    ids=str,
)
@pytest.mark.exhaustive
def test_settings_that_work_only_together_are_found(changes):
    records, _ = session(settled(**changes), 150, seed=2, strategy="random")
    assert judged(records, SETTLED).explained_by == changes


def test_one_late_round_adds_its_setting_to_a_common_cause():
    records, _ = session(settled(blackjack_pays="6:5"), 600)
    records.append(round_of("T 8", seat(hand("T 6", "surrender", "5")), number="last"))
    assert judged(records, SETTLED).explained_by == {"blackjack_pays": "6:5", "surrender": "late"}


def test_one_late_round_that_no_setting_mends_leaves_no_explanation():
    records, _ = session(settled(blackjack_pays="6:5"), 600)
    records.append(round_of("T 8", seat(hand("T T", "stand", "35")), number="last"))
    assert judged(records, SETTLED).explained_by is None
