import pytest

from shoecert_engine.cards import DECK
from tests.review.disputes.rounds import (
    BLACKJACK_CARDS,
    SPLIT_CARDS,
    WIN_CARDS,
    blackjack,
    shoe_test,
    small_feature,
    split,
    win,
)
from tests.support import hand, round_of, seat

SHORT_BLACKJACK = "a winning blackjack underpaid (LIVE-21)"


@pytest.fixture
def diff(cli):
    """The outcome for each thing compared."""

    def outcomes(old, new):
        ran = cli("diff", old, new, "--json")
        assert ran.code == bool(ran.json["broke"])
        names = ("fixed", "broke", "still_failing", "not_retested")
        return {(change["by"], change["name"]): name for name in names for change in ran.json[name]}

    return outcomes


def test_the_same_rounds_are_compared_one_by_one(diff, audited):
    old = audited([blackjack(1, "22"), win(2), win(3, "19"), blackjack(4)])
    found = diff(old, audited([blackjack(1), win(2, "21"), win(3, "19"), blackjack(4)]))
    assert {name: outcome for (by, name), outcome in found.items() if by in ("round", "cause")} == {
        "1": "fixed",
        "2": "broke",
        "3": "still_failing",
        SHORT_BLACKJACK: "fixed",
        "a win overpaid (LIVE-22)": "broke",
        "a win underpaid (LIVE-22)": "still_failing",
    }
    assert (found["clause", "LIVE-21"], found["clause", "LIVE-22"]) == ("fixed", "still_failing")


def test_other_rounds_fix_a_cause_only_if_enough_of_them_try_its_clause(diff, audited):
    old = audited([blackjack(1, "22"), blackjack(2)])
    # Were every other blackjack still paid short, 4 right ones would be a chance of 6%, and 5 of 3%.
    for count, outcome in ((0, "not_retested"), (4, "not_retested"), (5, "fixed")):
        found = diff(old, audited([win(1), *(blackjack(10 + n) for n in range(count))]))
        assert found == {("cause", SHORT_BLACKJACK): outcome, ("clause", "LIVE-21"): outcome}


@pytest.mark.parametrize(
    "retest",
    [
        [blackjack(n, table="x") for n in range(2, 200)],
        [blackjack(1, "10", table="x", void="misdeal")],
        [{"round": "1", "table": "x"}],
        [blackjack(n, table="y") for n in range(1, 700)],
    ],
    ids=["left out", "voided", "unreadable", "another table"],
)
def test_a_failing_round_that_is_merely_gone_is_not_fixed(diff, audited, retest):
    old = audited([blackjack(1, "22", table="x"), *(blackjack(n, table="x") for n in range(2, 200))])
    assert set(diff(old, audited(retest)).values()) == {"not_retested"}


def test_a_setting_that_allows_the_fault_does_not_fix_it(cli, diff, audited):
    old = audited([blackjack(1, "22"), win(2, "19")])
    new = audited([blackjack(1, "22"), win(2)], "--set", "blackjack_pays=6:5")
    found = diff(old, new)
    assert [found["cause", SHORT_BLACKJACK], found["round", "1"]] == ["not_retested"] * 2
    assert found["round", "2"] == found["clause", "LIVE-22"] == "fixed"
    assert 'Setting blackjack_pays: "3:2" before, "6:5" now.' in cli("diff", old, new).out


def test_a_shoe_finding_needs_a_shoe_to_be_fixed(diff, audited):
    records, cards = [win(1), blackjack(2), split(3)], WIN_CARDS + BLACKJACK_CARDS + SPLIT_CARDS
    old = audited(records, cards=[card.replace("KH", "QH") for card in cards])
    assert set(diff(old, audited(records)).values()) == {"not_retested"}
    assert set(diff(old, audited(records, cards=cards)).values()) == {"fixed"}


def test_a_log_cannot_show_that_an_action_is_now_refused(diff, audited):
    old = audited([round_of("9H TC", seat(hand("TS KD 4D 5C", "hit hit", "0")))])
    hit = [round_of("9H TC", seat(hand("5S 6D 9C", "hit", "20")), number=n) for n in range(2, 50)]
    assert set(diff(old, audited(hit)).values()) == {"not_retested"}


def test_scenarios(diff, on_a_table, evidence, tmp_path):
    features = ("--features", small_feature(tmp_path))
    old = on_a_table(*features, faults=["blackjack-pays-6-to-5"])
    pays, tie = (
        ("scenario", f"{name} (small.feature)") for name in ("A blackjack pays three to two", "A tie pushes")
    )
    found = diff(old, on_a_table(*features, faults=["push-loses"]))
    assert (found[pays], found["cause", SHORT_BLACKJACK], found[tie]) == ("fixed", "fixed", "broke")
    left_out = on_a_table(*features, "--tags", "LIVE-22")
    engine_alone = evidence("spec", "run", "--profile", "live", *features)
    for new in (left_out, engine_alone):
        assert set(diff(old, new).values()) == {"not_retested"}


def test_shoe_tests_and_jobs(diff, audited, evidence, fresh):
    misreads = shoe_test(evidence, fresh(), DECK, [*DECK[:-1], "QC"])
    sound, shorter = (
        shoe_test(evidence, fresh(), DECK, DECK),
        shoe_test(evidence, fresh(), DECK[:20], DECK[:20]),
    )
    misread = ("cause", "misread")
    assert diff(misreads, sound) == {misread: "fixed"}
    assert diff(misreads, shorter) == {misread: "not_retested"}
    assert diff(sound, misreads) == {misread: "broke"}
    old, new = (
        evidence("report", audited([blackjack(1, "22")]), misreads),
        evidence("report", audited([blackjack(1)])),
    )
    found = diff(old, new)
    assert (found["cause", SHORT_BLACKJACK], found[misread]) == ("fixed", "not_retested")


@pytest.mark.exhaustive
def test_findings_past_the_first_thousand_count(cli, audited):
    short = [blackjack(number, "22") for number in range(1, 1002)]
    ran = cli("diff", audited(short), audited([*short, win(2000, "0")]), "--json")
    assert (ran.code, ran.json["counts"]["still_failing"]["round"]) == (1, 1001)
    assert [change["name"] for change in ran.json["broke"]] == ["a win underpaid (LIVE-22)", "LIVE-22"]
