"""The breaches of procedure that a round's timeline shows, and their sound neighbours."""

import pytest

from shoecert import load_profile
from tests.feeds.support import SPLIT, TWO_SEATS, changed, events, found, judged
from tests.support import settled

LIVE = settled()
PEEKED = """
bet 1 10; card 1 TS; card dealer AC; card 1 9D; card dealer KH
reveal KH; decline 1; payout 1 0
"""


@pytest.mark.parametrize(
    ("script", "pairs", "clause"),
    [
        (TWO_SEATS, ("bet 2 20", "bet 2 20 @3.001"), "LIVE-03"),
        (TWO_SEATS, ("bet 2 20", "bet 2 15 @2; bet 2 5 @4.5"), "LIVE-03"),
        (TWO_SEATS, ("bet 2 20", "bet 2 20 @4.5"), "LIVE-04"),
        (TWO_SEATS, ("bet 2 20", "bet 2 20 @4.5", "bets-closed", "bets-closed @5"), "LIVE-04"),
        (TWO_SEATS, ("card 1 TS; card 2 5H", "card 2 5H; card 1 TS"), "LIVE-05"),
        (TWO_SEATS, ("card dealer 9C; card 1 9D", "card 1 9D; card dealer 9C"), "LIVE-05"),
        (TWO_SEATS, ("card 2 6D; card dealer 7H", "card dealer 7H; card 2 6D"), "LIVE-05"),
        (TWO_SEATS, ("card dealer 7H", "card dealer 7H @12.5"), "LIVE-05"),
        (
            TWO_SEATS,
            ("stand 1", "hit 1 @12.1; card 1 2H @12.2", "card 2 8S; stand 2", "card 2 8S @12; stand 2"),
            "LIVE-09",
        ),
        (SPLIT, ("card 1 3D; card 1/2 9C", "card 1/2 9C; card 1 3D"), "LIVE-09"),
        (TWO_SEATS, ("hit 2; card 2 8S", "card 2 8S; hit 2"), "LIVE-11"),
        (SPLIT, ("double 1;", "double 1 @13.5;"), "LIVE-12"),
        (SPLIT, ("split 1;", "split 1 @9.5;"), "LIVE-14"),
        (TWO_SEATS, ("reveal 7H", "reveal 7H @12.5"), "LIVE-18"),
        (TWO_SEATS, ("card dealer 2C", "card dealer 2C @12.5"), "LIVE-18"),
        (TWO_SEATS, ("card dealer 7H", "card dealer 7H @12.5", "reveal 7H;", ""), "LIVE-18"),
        (
            PEEKED,
            (
                "card dealer KH",
                "card dealer 8H",
                "reveal KH",
                "reveal 8H",
                "payout 1 0",
                "stand 1; payout 1 10",
            ),
            "LIVE-18",
        ),
    ],
)
def test_a_breach_is_one_finding_under_its_clause(script, pairs, clause):
    result = judged(events(changed(script, *pairs), dealer_id="d4"), LIVE)
    assert (result.verdict, found(result)) == ("FAIL", [("1", "procedure", clause)])
    assert result.findings[0].dealer_id == "d4"


@pytest.mark.parametrize(
    ("script", "pairs"),
    [
        (TWO_SEATS, ("bet 2 20", "bet 2 20 @3")),
        (TWO_SEATS, ("card 1 TS; card 2 5H", "card 2 5H @4; card 1 TS @4")),
        (TWO_SEATS, ("hit 2; card 2 8S", "card 2 8S @11; hit 2 @11")),
        (TWO_SEATS, ("reveal 7H", "reveal 7H @13")),
        (TWO_SEATS, ("stand 1; hit 2", "hit 2; stand 1")),
        (TWO_SEATS, ("card 1 TS;", "bet 3 5; payout 3 5; card 1 TS;")),
        (SPLIT, ("end", "stand 1; end")),
        (PEEKED, ()),
    ],
)
def test_its_sound_neighbour_passes(script, pairs):
    assert judged(events(changed(script, *pairs)), LIVE).verdict == "PASS"


DESCENDING = changed(
    TWO_SEATS, "card 1 TS; card 2 5H", "card 2 5H; card 1 TS", "card 1 9D; card 2 6D", "card 2 6D; card 1 9D"
)
SECOND_FIRST = changed(SPLIT, "stand 1/2", "", "double 1;", "hit 1/2; card 1/2 9D; double 1;")


def test_another_reading_of_an_open_setting_is_unresolved_and_no_breach():
    result = judged(events(DESCENDING), load_profile("live"))
    assert (result.verdict, result.unresolved) == ("INCONCLUSIVE", {"seat_order": "descending"})
    assert judged(events(DESCENDING), LIVE).explained_by == {"seat_order": "descending"}


def test_the_rules_say_which_half_of_a_split_plays_first():
    assert judged(events(SECOND_FIRST), settled(split_plays="second")).verdict == "PASS"
    assert found(judged(events(SECOND_FIRST), LIVE)) == [("1", "procedure", "LIVE-09")]


@pytest.mark.parametrize(("waited", "verdict"), [(14.999, "FAIL"), (15, "PASS")])
@pytest.mark.parametrize("unit", [None, 1, 1000])
def test_a_time_out_is_measured_from_the_start_of_the_turn(waited, verdict, unit):
    # The second seat's turn begins when the first stands, 20 seconds in.
    at = 20 + waited
    script = f"""
    bet 1 10; bet 2 10; card 1 TS; card 2 TH; card dealer 9C; card 1 9D; card 2 8D; card dealer 9H
    stand 1 @20; stand 2 yes @{at}; payout 1 20 @50; payout 2 10 @50
    """
    rows = events(script)
    if unit:
        rows = [
            row | {"time": f"{t * unit:f}"} for row, t in zip(rows, [*range(8), 20, at, 50, 50], strict=True)
        ]
    assert judged(rows, settled(decision_seconds=15)).verdict == verdict
    assert judged(rows, LIVE).verdict == "PASS"


@pytest.mark.parametrize(("at", "verdict"), [(13.9, "FAIL"), (14, "PASS")])
def test_the_first_turn_begins_with_the_hole_card(at, verdict):
    script = (
        f"bet 1 10; card 1 TS; card dealer 9C; card 1 9D; card dealer 9H; stand 1 yes @{at}; payout 1 20 @50"
    )
    assert judged(events(script), settled(decision_seconds=10)).verdict == verdict


def test_what_a_timeline_lacks_is_listed():
    result = judged(events(changed(TWO_SEATS, "bets-closed", "")), LIVE)
    assert result.verdict == "PASS"
    assert "For lack of times: bets after betting closed." in result.not_checked
