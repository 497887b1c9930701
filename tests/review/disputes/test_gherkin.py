import json

import pytest

from shoecert import load_profile
from shoecert.scenarios.lint import problems
from shoecert.scenarios.selection import prove, select
from tests.review.disputes.rounds import WIN_CARDS, win
from tests.support import hand, round_of, seat
from tests.wager_games import NEW_RULES, profile_file

FAULTY = {
    "blackjack-pays-6-to-5": round_of("9C 8D", seat(hand("AS KH", "", "22"))),
    "dealer-stands-on-16": round_of("TH 6C", seat(hand("TS KD", "stand", "20"))),
    "dealer-hits-hard-17": round_of("TH 7C 4D", seat(hand("T K", "stand", "0"))),
    "no-peek-under-ace": round_of("AH KC", seat(hand("5S 6D 2C", "hit stand", "0"))),
}
TWO_SEATS = """\
Feature: Insurance

  @play @LIVE-21
  Scenario: Both seats are asked
    Given seat 1 stakes 10 and is dealt A K
    And seat 2 stakes 10 and is dealt T 9
    And the dealer shows A over a hidden 7
    When seat 1 declines insurance
    And seat 2 takes insurance
    And seat 2 stands
    Then seat 1 wins 15
"""


def result_of(folder):
    return json.loads((folder / "result.json").read_text())


@pytest.mark.exhaustive
def test_the_scenarios_hold_on_the_engine_and_catch_the_same_faults(cli, audited, on_a_table, tmp_path):
    folder = audited([record | {"round": fault} for fault, record in FAULTY.items()], "--set", "peek=ace")
    features = tmp_path / "new"
    for fault in FAULTY:
        assert cli("show", folder, fault, "--gherkin", features / f"{fault}.feature").code == 0
    assert problems([features], [load_profile("live")]) == []
    options = ("--features", features, "--set", "peek=ace")
    assert result_of(on_a_table(*options))["scenarios"]["passed"] == len(FAULTY)
    assert result_of(on_a_table(*options, faults=list(FAULTY)))["scenarios"]["failed"] == len(FAULTY)


@pytest.mark.parametrize(
    ("played", "attempt"),
    [
        (seat(hand("TS 6D", "surrender", "5")), "surrender"),
        (seat(hand("TS KD", "stand", "20"), insurance={"stake": "5", "returned": "0"}), "insure"),
    ],
)
def test_a_forbidden_action_becomes_its_refusal(cli, audited, tmp_path, played, attempt):
    feature = tmp_path / "refused.feature"
    cli("show", audited([round_of("9H TC", played)]), 1, "--gherkin", feature)
    assert f"seat 1 tries to {attempt} and is refused" in feature.read_text()
    live = load_profile("live")
    assert [each.status for each in prove(select([feature], live), live)] == ["passed"]


@pytest.mark.exhaustive
def test_a_turn_that_a_table_passed_over_is_put_back(cli, on_a_table, tmp_path):
    (tmp_path / "two.feature").write_text(TWO_SEATS)
    folder = on_a_table("--features", tmp_path / "two.feature", faults=["no-insurance-on-natural"])
    written = cli("show", folder, 1, "--gherkin").out
    assert "When seat 1 declines insurance\n    And seat 2 takes insurance" in written
    assert "tries to" not in written


def backed(returned):
    backers = [{"player": f"secret{n}", "stake": "5", "returned": "10", "follows": []} for n in range(6)]
    last = {"player": "secret", "stake": "20", "returned": returned, "follows": []}
    return seat(hand("5S 6D TH", "double", "40", stake="20"), player="secret", behind=[*backers, last])


WAGERS = {
    "side-bet-odds-of-next-line": (
        round_of(
            "9H TC",
            seat(
                hand("TS TS", "stand", "20"),
                side_bets=[{"name": "PERFECT PAIRS", "stake": "2", "returned": "26"}],
            ),
        ),
        'seat 1 wins 50 on the side bet "Perfect Pairs"',
    ),
    "behind-always-doubles": (round_of("9H TC", backed("80")), "Backer4 wins 20 behind seat 1"),
    "even-money-pushes-with-blackjack": (
        round_of("AH KC", seat(hand("AS KD", "even-money", "10"))),
        "seat 1 takes even money",
    ),
    "time-out-stands": (
        round_of("9H TC", seat(hand("4S 5D", "stand", "0") | {"timed_out": True})),
        "seat 1 times out and draws T",
    ),
}


@pytest.mark.exhaustive
@pytest.mark.parametrize("fault", WAGERS)
def test_a_disputed_wager_fails_on_the_faulty_table_alone(cli, audited, on_a_table, tmp_path, fault):
    profile = profile_file(tmp_path, "Perfect Pairs", bet_behind="chooses", **NEW_RULES)
    (record, step), feature = WAGERS[fault], tmp_path / "disputed.feature"
    assert cli("show", audited([record], profile=profile), 1, "--gherkin", feature).code == 0
    assert step in feature.read_text()
    assert "secret" not in feature.read_text()
    verdicts = [
        result_of(on_a_table("--features", feature, faults=faults, profile=profile))["verdict"]
        for faults in ([], [fault])
    ]
    assert verdicts == ["PASS", "FAIL"]


@pytest.mark.parametrize(
    ("played", "words"),
    [
        (seat(hand("TS 6D", "cash-out", "4")), "cashed out"),
        (seat(hand("AS KD", "", "12.5", stake="5"), stake="5", currency="JPY"), "its currency, JPY"),
    ],
)
def test_what_a_table_cannot_be_asked_is_refused(cli, audited, played, words):
    ran = cli("show", audited([round_of("9H TC", played)]), 1, "--gherkin")
    assert (ran.code, words in " ".join(ran.err.split())) == (2, True)


def test_a_fault_that_no_stacked_round_shows_gets_no_scenario(cli, audited):
    misread = audited([win(1)], cards=[*WIN_CARDS[:2], "QD", "TC"])
    over_the_limit = audited([win(1)], "--set", "min_bet=25")
    for folder in (misread, over_the_limit):
        ran = cli("show", folder, 1, "--gherkin")
        assert (ran.code, "no stacked round shows its fault" in ran.err) == (2, True)


def test_nothing_is_overwritten_or_written_into_evidence(cli, audited, tmp_path):
    folder, taken = audited([win(1)]), tmp_path / "taken.feature"
    taken.write_text("mine")
    for path in (taken, folder / "a.feature", folder / "inputs" / "new" / "a.feature"):
        assert cli("show", folder, 1, "--gherkin", path).code == 2
        assert cli("export", folder, "--out", path).code == 2
    assert cli("schema", "--out", folder / "schemas").code == 2
    assert taken.read_text() == "mine"
    assert cli("verify", folder).code == 0
