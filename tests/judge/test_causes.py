"""Findings by root cause, where one defect could hide another."""

import json
import re

import pytest

from shoecert import load_profile
from shoecert.core.result import Result
from shoecert.judge.readings import steps
from shoecert.review.comparison import result_differences
from tests.report.samples import page_of
from tests.runs.suite.test_spec_run import emulated
from tests.support import flat, hand, judged, round_of, sampled, seat, session, settled, write_log

SETTLED = settled()
SECOND = {"split_plays": "second"}
OVERPAID = round_of("T 8", seat(hand("T T", "stand", "35")), number="last")


def splits(records):
    return [record for record in records if any(len(each["hands"]) > 1 for each in record["seats"])]


def even_money_blackjacks(count):
    return [round_of("9 9", seat(hand("A K", "", "20")), number=number) for number in range(count)]


def by_settings(result):
    return [(cause.explained_by, cause.count) for cause in result.causes]


def test_the_other_split_order_is_one_cause_and_its_setting_passes():
    records, events = session(settled(**SECOND), 120, strategy="random")
    result = judged(records, SETTLED, flat(events))
    assert (result.verdict, result.explained_by) == ("FAIL", SECOND)
    assert by_settings(result) == [(SECOND, result.findings_total)]
    assert {finding.round for finding in result.findings} <= {record["round"] for record in splits(records)}
    assert judged(records, settled(**SECOND), flat(events)).verdict == "PASS"


def test_the_split_order_is_no_open_setting_unless_a_profile_opens_it(tmp_path):
    (tmp_path / "open.toml").write_text(
        'extends = "live"\n[assumed]\nsplit_plays = { default = "first", readings = ["second"] }\n'
    )
    records, events = session(settled(**SECOND), 60, strategy="random")
    assert judged(records, load_profile("live"), flat(events)).verdict == "FAIL"
    result = judged(records, load_profile(tmp_path / "open.toml"), flat(events))
    assert (result.verdict, result.unresolved) == ("INCONCLUSIVE", SECOND)


@pytest.mark.parametrize(
    ("record", "setting", "clause"),
    [
        (round_of("9 9", seat(hand("6 5 9", "double", "40", "20"))), {"double_on": "none"}, "LIVE-12"),
        (
            round_of("A 7", seat(hand("T T", "stand", "20"), insurance={"stake": "5", "returned": "0"})),
            {"insurance": False},
            "LIVE-25",
        ),
    ],
)
def test_a_wager_that_the_game_lacks_is_a_finding(record, setting, clause):
    assert judged([record], SETTLED).verdict == "PASS"
    result = judged([record], settled(**setting))
    assert [(finding.kind, finding.clause) for finding in result.findings] == [("decision", clause)]
    assert result.explained_by == {name: SETTLED.values[name] for name in setting}


def test_a_table_that_offers_no_insurance_is_explained_by_that():
    record = round_of("A 7", seat(hand("T T", "stand", "20"), insurance_offered=False))
    assert judged([record], SETTLED).explained_by == {"insurance": False}
    assert judged([record], settled(insurance=False)).verdict == "PASS"


def test_a_setting_that_explains_some_findings_is_named_beside_the_rest():
    result = judged([*even_money_blackjacks(30), OVERPAID], SETTLED)
    assert (result.explained_by, result.partly_explained_by) == (None, {"blackjack_pays": "1:1"})
    assert by_settings(result) == [({"blackjack_pays": "1:1"}, 30), ({}, 1)]
    assert [(cause.underpaid, cause.overpaid) for cause in result.causes] == [("150", "0"), ("0", "15")]


def test_a_setting_that_would_fail_a_sound_round_explains_nothing():
    result = judged(
        [*even_money_blackjacks(30), round_of("9 9", seat(hand("A K", "", "25")), number="last")], SETTLED
    )
    assert (result.explained_by, result.partly_explained_by, by_settings(result)) == (None, None, [({}, 30)])


@pytest.mark.parametrize(
    "fault", sampled(["split-stakes-on-first-hand", "push-loses", "stake-taken-twice"], quick=0)
)
def test_the_split_order_is_found_even_if_every_split_has_another_defect(fault):
    records, events = session(settled(**SECOND), 60, faults=[fault], strategy="random")
    result = judged(records, SETTLED, flat(events))
    assert result.partly_explained_by == SECOND
    assert sum(cause.count for cause in result.causes) == result.findings_total
    assert {each.kind for each in result.symptoms if each.explained_by} <= {"shoe"}
    of_the_fault = [cause for cause in result.causes if not cause.explained_by]
    assert {cause.kind for cause in of_the_fault} in ({"stake"}, {"payout"})


def test_a_long_log_groups_its_later_findings_like_its_first_and_says_so(monkeypatch):
    monkeypatch.setattr(steps, "_MOST_ROUNDS", 10)
    result = judged([*even_money_blackjacks(30), OVERPAID], SETTLED)
    assert by_settings(result) == [({"blackjack_pays": "1:1"}, 30), ({}, 1)]
    assert "causes-from-first-rounds" in {reason.code for reason in result.reasons_at("gap")}


def test_a_late_defect_is_not_crowded_out_of_the_result_or_the_report(cli, tmp_path):
    log = write_log(tmp_path / "log.jsonl", [*even_money_blackjacks(1005), OVERPAID])
    ran = cli("audit", log, "--profile", "live", "--out", tmp_path / "out")
    assert "1 × a win overpaid" in ran.out
    result = Result.model_validate_json((tmp_path / "out/result.json").read_text("utf-8"))
    assert [finding.round for finding in result.findings] == [*map(str, range(1000)), "last"]
    assert "Round last, seat 1" in page_of(tmp_path / "out").text.rpartition("List of findings")[2]
    as_in_0_1 = result.model_copy(update={"findings": result.findings[:1000]})
    assert not list(result_differences(as_in_0_1, result, same_build=False))
    assert list(result_differences(as_in_0_1, result, same_build=True))


def test_a_seat_that_cannot_be_replayed_is_said_to_be_judged_in_part():
    short = round_of("9 9", seat(hand("T 2", "hit", "99")), number=2)
    result = judged([OVERPAID, short], SETTLED)
    assert [finding.judged_in_part for finding in result.findings] == [False, True]
    (reason,) = (each for each in result.reasons if each.code == "judged-in-part")
    assert (reason.level, reason.fields) == ("gap", {"count": 1})
    assert "judged-in-part" not in {each.code for each in judged([OVERPAID], SETTLED).reasons}


FEATURE = """@play @split-hands
Feature: Splits
  Scenario Outline: A split of <pair>
    Given seat 1 stakes 10 and is dealt <pair>
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws 3 and 2
    And seat 1 stands
    And seat 1 stands
    Then seat 1 loses 20

    Examples:
      | pair  |
      | 8S 8H |
      | 7S 7H |
      | 9S 9H |

  Scenario: No split
    Given seat 1 stakes 10 and is dealt T 9
    And the dealer shows 7 over a hidden T
    When seat 1 stands
    Then seat 1 wins 10
"""


@pytest.mark.exhaustive
def test_a_table_s_other_split_order_does_not_hide_its_wrong_stakes(cli, tmp_path):
    (tmp_path / "splits.feature").write_text(FEATURE)
    table = emulated("--set split_plays=second --fault split-stakes-on-first-hand")
    out = tmp_path / "out"
    ran = cli("spec", "run", "--profile", "live", "--features", tmp_path, "--table", table, "--out", out)
    result = json.loads((out / "result.json").read_text("utf-8"))
    assert (ran.code, result["partly_explained_by"]) == (1, SECOND)
    causes = {cause["kind"]: cause for cause in result["causes"]}
    assert (causes["deal"]["count"], causes["deal"]["explained_by"]) == (3, SECOND)
    # Each of the three seats has two hands with a wrong stake.
    assert (causes["stake"]["count"], causes["stake"]["hidden"], causes["stake"]["hidden_by"]) == (
        0,
        6,
        SECOND,
    )
    assert [each["fields"] for each in result["reasons"] if each["code"] == "judged-in-part"] == [
        {"count": 3}
    ]
    for shown in (" ".join(ran.out.split()), page_of(out).text):
        assert 'as if split_plays = "second"' in shown
        assert re.search(r'charged wrongly[^.]* hidden by split_plays = "second"', shown)
        assert "The rest of 3 rounds" in shown
    assert cli("verify", out).code == 0
