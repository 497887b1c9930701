"""Each balance follows from the player's last, and one fault blames one round."""

import pytest

from tests.ledger.support import (
    PASS,
    codes,
    ledger,
    outcome,
    played,
    reconciled,
    rounds,
    sound,
    without,
    won,
)

LOG = rounds(1, 2, 3, 4)
ANNS_CREDIT, BOBS_DEBIT = 5, 4
"""Their rows in round 2."""
BOTH_WAYS = pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])


def sound_rows():
    return ledger(sound(1, 2, 3, 4))


@BOTH_WAYS
def test_a_mistyped_balance_is_one_finding(tmp_path, step):
    rows = sound_rows()
    rows[ANNS_CREDIT]["balance"] = "210"
    result = reconciled(tmp_path, LOG, rows[::step])
    assert [(f.round, f.kind, f.expected, f.observed) for f in result.findings] == [
        ("2", "wallet", "120", "210")
    ]
    assert result.rounds.passed == 3


@BOTH_WAYS
@pytest.mark.parametrize("row", [ANNS_CREDIT, BOBS_DEBIT])
def test_a_missing_row_is_not_found_again_in_the_next_round(tmp_path, row, step):
    rows = sound_rows()
    del rows[row]
    result = reconciled(tmp_path, LOG, rows[::step])
    assert (outcome(result), result.findings_total) == (("FAIL", [2], 0), 1)


def test_a_balance_that_stays_wrong_is_blamed_once(tmp_path):
    rows = ledger(sound(1, 2) + "- bob deposit 7;" + sound(3, 4))
    assert outcome(reconciled(tmp_path, LOG, rows)) == PASS
    assert outcome(reconciled(tmp_path, LOG, rows[:6] + rows[7:])) == ("FAIL", [3], 0)


def test_a_second_fault_next_to_the_first_is_found(tmp_path):
    rows = ledger(sound(1, 2) + "- bob deposit 7;" + sound(3, 4))
    del rows[6], rows[BOBS_DEBIT]
    assert outcome(reconciled(tmp_path, LOG, rows)) == ("FAIL", [2, 3], 0)


def test_rounds_missing_together_blame_only_themselves(tmp_path):
    rows = sound_rows()
    assert outcome(reconciled(tmp_path, LOG, rows[:3] + rows[9:])) == ("FAIL", [2, 3], 0)


def test_a_row_missing_at_one_table_does_not_blame_the_other(tmp_path):
    log = [
        played(n, won(), table=table) for table, numbers in (("A", (1, 3)), ("B", (2, 4))) for n in numbers
    ]
    rows = ledger(";".join(f"{n} ann debit 10; {n} ann credit 20" for n in (1, 2, 3, 4)))
    del rows[3]
    assert outcome(reconciled(tmp_path, log, rows)) == ("FAIL", [2], 0)


@pytest.mark.parametrize("place", [0, 2])
def test_a_wrong_balance_on_a_deposit_blames_no_round_and_cannot_pass(tmp_path, place):
    rows = ledger(
        sound(*range(1, place + 1)) + "- ann deposit 50; - bob withdrawal 5;" + sound(*range(place + 1, 5))
    )
    assert outcome(reconciled(tmp_path, LOG, rows)) == PASS
    rows[3 * place]["balance"] = "1"
    assert outcome(reconciled(tmp_path, LOG, rows)) == ("INCONCLUSIVE", [], int(place == 0))


def test_each_currency_has_its_own_balance(tmp_path):
    rows = ledger("1 ann debit 10 EUR; - ann deposit 5 GBP; - ann bonus 1 GBP; 1 ann credit 20 EUR")
    assert outcome(reconciled(tmp_path, [played(1, won())], rows)) == PASS


def test_the_balance_is_carried_over_a_row_that_has_none(tmp_path):
    rows = sound_rows()
    rows[BOBS_DEBIT]["balance"] = ""
    result = reconciled(tmp_path, LOG, rows)
    assert outcome(result) == PASS
    assert "ledger-no-balances" in codes(result, "gap")
    rows[-2]["balance"] = "1"
    assert outcome(reconciled(tmp_path, LOG, rows)) == ("FAIL", [4], 0)


def test_a_ledger_in_no_order_of_time_is_not_held_against_the_table(tmp_path):
    numbers = range(1, 11)
    rows = sorted(ledger(sound(*numbers)), key=lambda row: (row["type"], int(row["round"]) * 7 % 10))
    result = reconciled(tmp_path, rounds(*numbers), rows)
    assert (outcome(result), codes(result)) == (("INCONCLUSIVE", [], 0), ["ledger-balances-unordered"])


@BOTH_WAYS
def test_an_exact_repeat_counts_once(tmp_path, step):
    rows = sound_rows()
    result = reconciled(tmp_path, LOG, [*rows, rows[ANNS_CREDIT]][::step])
    assert outcome(result) == PASS
    assert "ledger-retries" in codes(result, "routine")


def test_an_id_used_again_with_other_content_counts(tmp_path):
    rows = without(sound_rows(), "balance")
    assert outcome(reconciled(tmp_path, LOG, [*rows, rows[ANNS_CREDIT] | {"amount": "5"}])) == (
        "FAIL",
        [2],
        0,
    )
    assert outcome(reconciled(tmp_path, LOG, [row | {"transaction": "t"} for row in rows])) == PASS


def test_a_repeat_that_differs_in_an_unread_column_is_neither_passed_nor_failed(tmp_path):
    rows = ledger(sound(1, 2, 3, 4), booked="19:00")
    result = reconciled(tmp_path, LOG, [*rows, rows[ANNS_CREDIT] | {"booked": "19:01"}])
    assert outcome(result) == ("INCONCLUSIVE", [], 1)
