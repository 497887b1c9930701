"""A ledger and a log need not cover the same rounds."""

import pytest

from shoecert import Window
from tests.ledger.support import PASS, codes, ledger, outcome, played, reconciled, rounds, sound, without, won


def test_rounds_outside_the_span_are_unchecked_and_one_inside_needs_its_rows(tmp_path):
    result = reconciled(tmp_path, rounds(1, 2, 3, 4, 5), ledger(sound(2, 3, 4)))
    assert (outcome(result), codes(result)) == (("INCONCLUSIVE", [], 2), ["outside-ledger"])
    assert outcome(reconciled(tmp_path, rounds(1, 2, 3, 4, 5), ledger(sound(2, 4)))) == ("FAIL", [3], 2)


def test_each_table_has_its_own_span(tmp_path):
    log = [played(number, table=table) for number in (1, 2, 3) for table in "AB"]
    rows = ledger(sound("A/1", "A/2", "B/2", "A/3"))
    assert outcome(reconciled(tmp_path, log, rows)) == ("INCONCLUSIVE", [], 2)
    assert outcome(reconciled(tmp_path, log, rows, window=Window(table="A"))) == PASS


@pytest.mark.parametrize(("start", "end"), [(1, 9), (2, 9), (0, 8), (0, 7)])
def test_an_end_of_the_ledger_may_be_cut_only_where_the_log_goes_on(tmp_path, start, end):
    rows = ledger(sound(2, 3, 4))[start:end]
    assert outcome(reconciled(tmp_path, rounds(1, 2, 3, 4, 5), rows)) == ("INCONCLUSIVE", [], 3)
    assert outcome(reconciled(tmp_path, rounds(2, 3, 4), rows)) == ("FAIL", [2 if start else 4], 0)


def test_too_much_at_an_end_is_still_a_finding(tmp_path):
    rows = ledger(sound(1, 2) + "2 bob credit 20")
    assert outcome(reconciled(tmp_path, rounds(1, 2, 3), rows)) == ("FAIL", [2], 1)


def test_a_late_credit_does_not_widen_the_span(tmp_path):
    rows = ledger(sound(4) + "1 ann credit 20;" + sound(5))
    assert outcome(reconciled(tmp_path, rounds(1, 2, 3, 4, 5), rows)) == ("INCONCLUSIVE", [], 3)


def test_a_resettlement_after_the_ledgers_end_is_unchecked(tmp_path):
    again = played(1, won(), resettled="dispute", void="misdeal")
    again["seats"][0]["hands"][0]["returned"] = "10"
    rows = ledger("1 ann debit 10; 1 ann credit 20;" + sound(2))
    result = reconciled(tmp_path, [played(1, won()), *rounds(2, 3), again], rows)
    assert outcome(result) == ("INCONCLUSIVE", [], 2)


def test_rounds_that_the_log_lacks(tmp_path):
    around = reconciled(tmp_path, rounds("20", "30"), ledger(sound(10, 20, 30, 40)))
    assert outcome(around) == PASS
    assert "ledger-other-rounds" in codes(around, "gap")
    among = ledger(sound(1, 77, 2))
    assert codes(reconciled(tmp_path, rounds(1, 2), among)) == ["ledger-rounds-unlogged"]
    assert outcome(reconciled(tmp_path, rounds(1, 2), among, window=Window(to_round="2"))) == PASS


def test_a_table_that_the_log_does_not_have_is_only_listed(tmp_path):
    assert outcome(reconciled(tmp_path, rounds(1, 2, table="A"), ledger(sound("A/1", "B/1", "A/2")))) == PASS


def test_a_ledger_of_other_rounds_cannot_pass(tmp_path):
    assert "ledger-unrelated" in codes(reconciled(tmp_path, rounds(1, 2), ledger(sound(8, 9))))


@pytest.mark.parametrize("window", [None, Window(table="A")])
def test_an_id_of_two_tables_needs_the_table_in_the_ledger(tmp_path, window):
    log, rows = [played(1, table="A"), played(1, table="B")], ledger(sound("A/1", "B/1"))
    assert outcome(reconciled(tmp_path, log, rows, window=window)) == PASS
    result = reconciled(tmp_path, log, without(rows, "table"), window=window)
    assert (outcome(result), codes(result)) == (
        ("INCONCLUSIVE", [], result.rounds.total),
        ["ledger-shared-id"],
    )


def test_an_id_of_two_tables_needs_the_table_in_the_log(tmp_path):
    result = reconciled(tmp_path, rounds(1, 2), ledger(sound("A/1", "B/1", "A/2")))
    assert outcome(result) == ("INCONCLUSIVE", [], 1)


def test_an_id_of_two_shoes_needs_the_shoe(tmp_path):
    log = [played(1, shoe="7"), played(1, shoe="8")]
    rows = [row | {"shoe": 7 + place // 3} for place, row in enumerate(ledger(sound(1, 1)))]
    assert outcome(reconciled(tmp_path, log, rows)) == PASS
    assert outcome(reconciled(tmp_path, log, without(rows, "shoe"))) == ("INCONCLUSIVE", [], 2)


def test_where_ids_are_shared_another_tables_rows_blame_no_round(tmp_path):
    log = [played(1, table="A"), played(1, won("cat"), table="B"), played(2, won("cat"), table="B")]
    assert outcome(reconciled(tmp_path, log, ledger(sound(1, 2)))) == ("INCONCLUSIVE", [], 3)
