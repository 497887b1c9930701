"""Logs with no money, or with no decisions."""

import pytest

from tests.feeds.support import SPLIT, TWO_SEATS, as_csv, as_lines, audited, changed, events, found, judged
from tests.support import random_profile, round_of, sampled, seat, session, settled

LIVE = settled()
PAYING = ("stake", "returned", "insurance", "side_bets", "behind")


def without(part, keys):
    if isinstance(part, list):
        return [without(each, keys) for each in part]
    return {k: without(v, keys) for k, v in part.items() if k not in keys} if isinstance(part, dict) else part


@pytest.mark.parametrize("seed", sampled(range(12)))
@pytest.mark.parametrize("keys", [PAYING, ("actions",), (*PAYING, "actions")])
def test_a_sound_table_never_fails_for_what_its_log_omits(tmp_path, seed, keys):
    profile = random_profile(seed)
    records = session(profile, 120, seed, strategy="random")[0]
    result = audited(tmp_path, as_lines(without(records, (*keys, "timed_out"))), profile)
    assert (result.verdict, result.rounds.passed) == ("PASS", 120)
    assert result.log_lacks == ["money"] * ("stake" in keys) + ["decisions"] * ("actions" in keys)


@pytest.mark.parametrize("kinds", [("bet", "payout"), ("decision",), ("bet", "payout", "decision")])
def test_events_of_a_kind_may_all_be_missing_and_the_dealer_is_still_judged(kinds):
    def kept(*scripts):
        return [
            row for n, each in enumerate(scripts, 1) for row in events(each, n) if row["event"] not in kinds
        ]

    assert judged(kept(TWO_SEATS, SPLIT), LIVE).verdict == "PASS"
    stood = changed(TWO_SEATS, "card dealer 2C;", "")
    assert found(judged(kept(stood, SPLIT), LIVE)) == [("1", "dealer", "LIVE-19")]


def test_the_verdict_line_says_what_kind_of_audit_it_was_and_no_payment_clause_is_credited(tmp_path, cli):
    log = tmp_path / "events.csv"
    log.write_text(as_csv([row for row in events(TWO_SEATS) if "amount" not in row]))
    (line,) = [line for line in cli("audit", log, "--profile", "live").out.splitlines() if "PASS" in line]
    assert "cards and dealer only" in line
    clauses = cli("audit", log, "--profile", "live", "--json").json["clauses"]
    assert [clauses[name]["passed"] for name in ("LIVE-19", "LIVE-22")] == [1, 0]


def test_bets_with_no_payouts_cannot_pass():
    assert (
        judged([row for row in events(TWO_SEATS) if row["event"] != "payout"], LIVE).verdict == "INCONCLUSIVE"
    )


def test_one_round_with_no_money_among_others_is_not_judged(tmp_path):
    records = session(LIVE, 3)[0]
    result = audited(tmp_path, as_lines([without(records[0], PAYING), *records[1:]]), LIVE)
    assert found(result) == [("1", "record", None)]


def test_a_round_cannot_claim_to_lack_the_money_that_it_has(tmp_path):
    hand = {"cards": ["TS", "9D"], "actions": [], "stake": "10", "returned": "0"}
    result = audited(tmp_path, as_lines([round_of("9C 9H", seat(hand), lacks=["money"])]), LIVE)
    assert found(result) == [("1", "record", None)]


BY_NET = """
row = "round"
[round]
round = { position = true }
dealer = "dealer"
[seat]
seat = { value = 1 }
stake = "stake"
net = "net"
[hand]
cards = "cards"
"""


@pytest.mark.parametrize(
    ("cards", "dealer", "right", "wrong", "settings"),
    [
        ("5 6 9", "9 9", (10, 20), (0, 15, 30, -10), {}),
        ("5 6 2", "9 9", (-10, -20), (0, -15, -30), {}),
        ("5 4 2 9", "9 9", (10,), (20,), {}),
        ("5 2 9", "9 9", (-10,), (-20,), {"double_on": "10-11"}),
        ("T 6", "T 9", (-10,), (-5, -20), {}),
        ("T 6", "T 9", (-10, -5), (0,), {"surrender": "late"}),
        ("T T", "A 8", (10, 5), (0, 15), {}),
        ("T 9", "A K", (-10, 0), (-5, 10), {}),
        ("A K", "A 8", (12, 7), (15, 10), {"blackjack_pays": "6:5"}),
        ("T 9", "K A", (-10,), (0,), {"peek": "ace-and-ten"}),
    ],
)
def test_a_net_passes_only_if_some_legal_play_of_the_cards_gives_it(
    tmp_path, cards, dealer, right, wrong, settings
):
    rows = [{"cards": cards, "dealer": dealer, "stake": 10, "net": net} for net in (*right, *wrong)]
    result = audited(tmp_path, as_csv(rows), settled(**settings), BY_NET)
    assert result.rounds.passed == len(right)
    assert [int(each.round) for each in result.findings] == [len(right) + n for n in range(1, len(wrong) + 1)]
    assert result.rounds.failed == len(wrong)


def test_a_card_to_a_hand_that_had_bust_fails_with_no_decisions(tmp_path):
    result = audited(
        tmp_path, as_csv([{"cards": "T 6 9 2", "dealer": "9 9", "stake": 10, "net": -10}]), LIVE, BY_NET
    )
    assert [each.kind for each in result.findings] == ["decision"]


def test_stats_leaves_such_rounds_out_and_says_so(tmp_path, cli):
    (tmp_path / "log").write_text(as_lines(without(session(LIVE, 5)[0], PAYING)))
    ran = cli("stats", tmp_path / "log", "--profile", "live", "--json")
    assert ran.code == 3
    assert "partial-rounds" in [reason["code"] for reason in ran.json["reasons"]]
