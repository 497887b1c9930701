"""Debits equal the stakes, and credits and refunds what the table returned."""

import pytest

from tests.feeds.support import TWO_SEATS, as_csv, changed, events
from tests.ledger.support import PASS, codes, ledger, lost, outcome, played, reconciled, rounds, sound, won
from tests.support import hand, round_of, sampled, seat, settled
from tests.wager_games import game

DOUBLED = hand("6S 5D 9H", "double", "40", stake="20")


def test_a_sound_ledger_passes_and_the_result_says_how_much(tmp_path):
    result = reconciled(tmp_path, rounds(1, 2), ledger(sound(1, 2)))
    assert outcome(result) == PASS
    assert [each.fields for each in result.reasons if each.code == "ledger"] == [
        {"rounds": 2, "transactions": 6}
    ]
    assert [each.name for each in result.evidence] == ["log", "ledger.csv"]


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("2 ann credit 20", "2 ann credit 25", [(1, "20", "25", "5")]),
        ("2 bob debit 10", "2 bob debit 12", [(2, "10", "12", "-2")]),
        ("2 ann credit 20", "", [(1, "20", "0", "-20")]),
        ("2 ann credit 20", "2 cat credit 20", [(1, "20", "0", "-20"), (None, "0", "20", "20")]),
        (
            "debit 10; 2 bob debit 10; 2 ann credit 20",
            "credit 10; 2 bob debit 10",
            [(1, "10", "0", "10"), (1, "20", "10", "-10")],
        ),
    ],
)
def test_a_difference_gives_the_seat_and_the_amounts(tmp_path, old, new, found):
    result = reconciled(tmp_path, rounds(1, 2, 3), ledger(sound(1) + changed(sound(2), old, new) + sound(3)))
    assert outcome(result) == ("FAIL", [2], 0)
    assert [(f.seat, f.expected, f.observed, f.overpaid) for f in result.findings] == found


def test_a_wrong_payout_that_the_wallet_followed_is_one_finding(tmp_path):
    log = [played(1, seat(hand("TS 9D", "stand", "30"), player="ann"))]
    result = reconciled(tmp_path, log, ledger("1 ann debit 10; 1 ann credit 30"))
    assert [(f.kind, f.overpaid) for f in result.findings] == [("payout", "10")]
    result = reconciled(tmp_path, log, ledger("1 ann debit 10; 1 ann credit 20"))
    assert [(f.kind, f.overpaid) for f in result.findings] == [("payout", "10"), ("wallet", None)]


def test_every_wager_goes_to_its_owner(tmp_path):
    pair = {"name": "Perfect Pairs", "stake": "2", "returned": "0"}
    backer = {"player": "cat", "stake": "6", "returned": "24", "insurance": {"stake": "3", "returned": "0"}}
    own = seat(
        DOUBLED, player="ann", insurance={"stake": "5", "returned": "0"}, side_bets=[pair], behind=[backer]
    )
    log, profile = [round_of("AH 7C", own)], game("Perfect Pairs", bet_behind="follows")
    script = "1 ann debit 27; 1 cat debit 15; 1 ann credit 40; 1 cat credit 24"
    assert outcome(reconciled(tmp_path, log, ledger(script), profile)) == PASS
    wrong = ledger(changed(script, "debit 27", "debit 33", "debit 15", "debit 9"))
    assert [f.expected for f in reconciled(tmp_path, log, wrong, profile).findings] == ["27", "15"]
    assert codes(reconciled(tmp_path, log, ledger(script))) == ["no-follows"]


def test_a_void_round_is_refunded(tmp_path):
    log = [played(1), round_of("TH", seat(hand("2S", "", "10"), player="ann"), number=2, void="misdeal")]
    assert outcome(reconciled(tmp_path, log, ledger(sound(1) + "2 ann debit 10; 2 ann refund 10"))) == PASS
    assert outcome(reconciled(tmp_path, log, ledger(sound(1) + "2 ann debit 10"))) == ("FAIL", [2], 0)


@pytest.mark.parametrize(
    ("more", "verdict"),
    [
        ("1 cat debit 15; 1 cat refund 15", "PASS"),
        ("", "PASS"),
        ("1 cat debit 15", "FAIL"),
        ("1 cat debit 15; 1 cat refund 15; 1 dan debit 15; 1 dan refund 15", "FAIL"),
    ],
)
def test_a_bet_that_was_handed_back(tmp_path, more, verdict):
    rows = events(changed(TWO_SEATS, "bets-closed", "bets-closed; bet 3 15; payout 3 15"))
    owners = {"1": "ann", "2": "bob", "3": "cat"}
    log = as_csv([row | {"player": owners.get(row.get("seat"))} for row in rows])
    script = "1 ann debit 10; 1 bob debit 20; 1 ann credit 20; 1 bob credit 40;"
    assert reconciled(tmp_path, log, ledger(script + more)).verdict == verdict


def test_a_round_log_cannot_show_a_bet_that_was_handed_back(tmp_path):
    result = reconciled(tmp_path, rounds(1), ledger(sound(1) + "1 cat debit 15; 1 cat refund 15"))
    assert (outcome(result), codes(result)) == (("INCONCLUSIVE", [], 1), ["ledger-refunded-bet"])


@pytest.mark.parametrize(
    "case", sampled([("1 ann credit -30; 1 ann credit 20", []), ("1 ann debit 10", []), ("", [1])])
)
def test_a_resettled_round_is_held_to_its_last_net(tmp_path, case):
    then, blamed = case
    first = played(1, seat(hand("TS 9D", "stand", "30"), player="ann"))
    log = [first, played(2), played(1, won(), resettled="overpaid")]
    result = reconciled(tmp_path, log, ledger("1 ann debit 10; 1 ann credit 30;" + sound(2) + then))
    assert outcome(result) == ("FAIL", blamed, 0)


def test_unnamed_players_are_reconciled_by_totals(tmp_path):
    log = [played(number, won(None), lost(None)) for number in (1, 2, 3)]
    rows = ledger(sound(1, 2, 3))
    result = reconciled(tmp_path, log, rows)
    assert outcome(result) == PASS
    assert "ledger-totals" in codes(result, "gap")
    assert outcome(reconciled(tmp_path, log, rows[:4] + rows[5:])) == ("FAIL", [2], 0)


def test_a_missing_return_leaves_only_the_credits_unchecked(tmp_path):
    log = [played(1, won(side_bets=[{"name": "Pairs", "stake": "2"}]))]
    result = reconciled(tmp_path, log, ledger("1 ann debit 12; 1 ann credit 20"))
    assert (outcome(result), codes(result)) == (("INCONCLUSIVE", [], 1), ["no-return"])
    assert outcome(reconciled(tmp_path, log, ledger("1 ann debit 10; 1 ann credit 20")))[1] == [1]


def test_currencies(tmp_path):
    log = [played(1, won(currency="EUR"), lost("ann", currency="GBP"))]
    script, profile = "1 ann debit 10 EUR; 1 ann debit 10 GBP; 1 ann credit 20 ", settled(seats_per_player=2)
    assert outcome(reconciled(tmp_path, log, ledger(script + "EUR"), profile)) == PASS
    wrong = reconciled(tmp_path, log, ledger(script + "GBP"), profile)
    assert [(f.currency, f.overpaid) for f in wrong.findings] == [("EUR", "-20"), ("GBP", "20")]
    assert codes(reconciled(tmp_path, log, ledger(script + "USD"), profile)) == ["ledger-currency"]


def test_a_log_with_no_money_cannot_pass_with_a_ledger(tmp_path):
    log = [played(1, {"seat": 1, "player": "ann", "hands": [{"cards": ["TS", "9D"], "actions": ["stand"]}]})]
    result = reconciled(tmp_path, log, ledger("1 ann debit 10; 1 ann credit 20"))
    assert (outcome(result), codes(result)) == (("INCONCLUSIVE", [], 1), ["ledger-needs-money"])


def test_a_log_with_no_decisions_implies_a_winning_double_and_hides_a_losing_one(tmp_path):
    def log(third, returned):
        own = seat({"cards": ["6S", "5D", third], "stake": "10", "returned": returned}, player="ann")
        return [played(1, own, lacks=["decisions", "added-stakes"])]

    assert outcome(reconciled(tmp_path, log("9H", "40"), ledger("1 ann debit 20; 1 ann credit 40"))) == PASS
    assert codes(reconciled(tmp_path, log("2H", "0"), ledger("1 ann debit 20"))) == ["ledger-added-stakes"]
