"""Ledgers in any format and layout, damaged ones, and those that are refused."""

import json
from contextlib import suppress
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoecert import audit
from shoecert_drivers.logs.jsonl import MAX_LINE
from shoecert_drivers.logs.ledger import read_ledger
from shoecert_engine.errors import InputError
from tests.drivers.logs.support import EXAMPLES
from tests.feeds.support import as_csv, as_lines, changed
from tests.ledger.support import (
    PASS,
    PROFILE,
    codes,
    ledger,
    outcome,
    reconciled,
    rounds,
    save,
    sound,
    without,
)

LOG, ROWS = rounds(1, 2, 3), ledger(sound(1, 2, 3))
TEXT = as_csv(ROWS)
CREDIT = "t6,2,ann,credit,20,120"
SIGNED = 'row = "transaction"\n[transaction]\nround = "round"\nplayer = "player"\namount = "amount"\n'


def negated(rows, kind):
    return [row | {"amount": "-" * (row["type"] == kind) + row["amount"]} for row in rows]


def read(path, mapping=None):
    return [(t.round, t.player, t.type, t.amount, t.balance) for t in read_ledger(path, mapping)]


def test_every_format_gives_the_same_transactions(tmp_path):
    numbers = [row | {key: int(row[key]) for key in ("round", "amount", "balance")} for row in ROWS]
    book = openpyxl.Workbook()
    for cells in [list(ROWS[0]), *(list(row.values()) for row in numbers)]:
        book.active.append(cells)
    book.save(tmp_path / "ledger.xlsx")
    texts = [
        TEXT,
        TEXT.replace(",", ";"),
        as_lines(ROWS),
        json.dumps(numbers),
        as_csv(negated(ROWS, "debit")),
    ]
    expected = [
        (r["round"], r["player"], r["type"], Decimal(r["amount"]), Decimal(r["balance"])) for r in ROWS
    ]
    assert read(tmp_path / "ledger.xlsx") == expected
    for text in [*texts, TEXT + "Total,,,,120,\n"]:
        assert read(save(tmp_path, "ledger", text)) == expected


def test_the_example_of_a_vendors_ledger_passes():
    file, mapping = EXAMPLES / "wallet-ledger.csv", EXAMPLES / "wallet-ledger.toml"
    assert read(file, mapping)[2] == ("2", "bob", "credit", 80, 120)
    result = audit([EXAMPLES / "wallet-ledger-rounds.jsonl"], PROFILE, ledger=file, ledger_mapping=mapping)
    assert (outcome(result), result.rounds.passed, result.rounds.void) == (PASS, 2, 1)
    assert codes(result, "gap").count("mapping") == 2  # The declined row and the tip.


def test_a_mapping_of_options_alone_reads_our_own_columns(tmp_path):
    file = save(tmp_path, "ledger.csv", as_csv([ROWS[0] | {"balance": "99,900"}]))
    with pytest.raises(InputError, match="thousands comma"):
        read(file)
    assert read(file, save(tmp_path, "options.toml", 'decimal = "."')) == [("1", "ann", "debit", 10, 99900)]


def test_with_no_type_the_sign_tells_and_with_no_id_equal_rows_all_count(tmp_path):
    rows = ledger(changed(sound(1, 2, 3), "2 bob debit 10", "2 bob debit 5; 2 bob debit 5"))
    signed = without(negated(rows, "debit"), "type", "transaction", "balance")
    assert outcome(reconciled(tmp_path, LOG, signed, ledger_mapping=SIGNED)) == PASS


@pytest.mark.parametrize(
    "row",
    [
        "t6,2,ann,credit,twenty,120",
        "t6,2,ann,credit,,120",
        "t6,2,,credit,20,120",
        "t6,2,ann,prize,20,120",
        "t6,2,ann,debit,-20,120",
        "t6,2,ann,credit,20,0,120",
        "t6,",
        pytest.param("t6,2," + "x" * MAX_LINE, id="past the limit of a line"),
        pytest.param(f"t6,2,ann,credit,{'9' * 31},120", id="past the limit of an amount"),
    ],
)
def test_an_unreadable_row_leaves_its_round_unchecked(tmp_path, row):
    result = reconciled(tmp_path, LOG, changed(TEXT, CREDIT, row))
    assert outcome(result) == ("INCONCLUSIVE", [], 1)
    assert [(f.round, f.kind, "ledger.csv:7" in f.message) for f in result.findings] == [
        ("2", "record", True)
    ]


def test_an_unreadable_row_rules_out_a_pass_and_hides_no_excess(tmp_path):
    assert codes(reconciled(tmp_path, LOG, TEXT + "???,1\n")) == ["ledger-unreadable"]
    wrong = changed(TEXT, CREDIT, "t6,2,ann,credit,25,120") + "???,1\n"
    assert outcome(reconciled(tmp_path, LOG, wrong)) == ("FAIL", [2], 0)


@pytest.mark.parametrize("columns", [(), ("balance",)])
def test_a_file_cut_inside_its_last_row_never_fails(tmp_path, columns):
    text = as_csv(without(ROWS, *columns))
    assert outcome(reconciled(tmp_path, LOG, text[:-1])) == PASS
    for cut in (2, 4, 12):
        assert reconciled(tmp_path, LOG, text[:-cut]).verdict != "FAIL"
    assert reconciled(tmp_path, LOG, text[:-2]).verdict == "INCONCLUSIVE"


@pytest.mark.parametrize(
    ("text", "mapping", "said"),
    [
        (as_csv(without(ROWS, "player")), None, "no column 'player'.*--ledger-mapping"),
        (as_lines(LOG), None, "cannot be read. At ledger.csv:1"),
        (TEXT.replace("balance", "balanse"), None, "may stand for 'balance'"),
        (as_csv(negated(ROWS, "credit")), None, "only negative credits"),
        (TEXT, SIGNED, "nothing tells a debit from a credit"),
        (TEXT, (EXAMPLES / "nested.toml").read_text(encoding="utf-8"), "is of a log"),
    ],
    ids=["a column", "a log", "misspelt", "negative credits", "no signs", "a log's mapping"],
)
def test_a_file_that_is_no_ledger_is_refused(tmp_path, text, mapping, said):
    with pytest.raises(InputError, match=said):
        reconciled(tmp_path, LOG, text, ledger_mapping=mapping)


_WORDS = [
    "",
    "1",
    "2",
    "-10",
    "20",
    "1e400",
    "1,500",
    "€5",
    "$5",
    "EUR",
    "JPY",
    "ann",
    "debit",
    "refund",
    "\ud800",
]
_VALUES = st.sampled_from(_WORDS) | st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)
_KEYS = st.sampled_from([*ROWS[0], "table", "shoe", "currency", "Round"]) | st.text(max_size=3)
_TRIES = pytest.mark.parametrize("tries", [4, pytest.param(400, marks=pytest.mark.exhaustive)])


@_TRIES
def test_any_values_give_a_verdict_or_one_plain_error(tmp_path, tries):
    @settings(max_examples=tries)
    @given(st.lists(st.tuples(st.integers(0, len(ROWS) - 1), _KEYS, _VALUES), min_size=1, max_size=4))
    def check(changes):
        rows = [dict(row) for row in ROWS]
        for place, key, value in changes:
            rows[place][key] = value
        with suppress(InputError):
            result = reconciled(tmp_path, LOG, as_lines(rows))
            assert json.loads(result.to_json())["rounds"]["total"] == 3
            if any(each.problem for each in read_ledger(tmp_path / "ledger.csv")):
                assert result.verdict != "PASS"

    check()


@_TRIES
def test_any_bytes_give_transactions_or_one_plain_error(tmp_path, tries):
    @settings(max_examples=tries)
    @given(
        st.sampled_from([TEXT, json.dumps(ROWS)]),
        st.integers(0, 400),
        st.integers(0, 30),
        st.binary(max_size=8),
    )
    def check(text, start, length, noise):
        data = text.encode()
        (tmp_path / "ledger").write_bytes(data[:start] + noise + data[start + length :])
        with suppress(InputError):
            for each in read_ledger(tmp_path / "ledger"):
                assert each.problem or (each.player and each.amount.is_finite())

    check()
