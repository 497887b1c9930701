"""Keys, columns and sheets that are not ours are named, and those that are nearly ours stop their round."""

import json
from decimal import Decimal

import pytest

from shoecert import audit
from shoecert_drivers.logs.amounts import read_amount
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.readers import check_log
from shoecert_drivers.logs.records import BadRecord
from shoecert_engine.errors import InputError
from tests.drivers.logs.support import read, saved
from tests.drivers.logs.test_formats import ONE, edited, one_row, workbook
from tests.support import hand, round_of, seat, settled

ROW = "9H TC,1,10,TS KD,stand,10,20"


def with_key(level, key, value):
    record = round_of("9H TC", seat(hand("TS KD", "stand", "20")))
    {"round": record, "seat": record["seats"][0], "hand": record["seats"][0]["hands"][0]}[level][key] = value
    return parse_round(record)


@pytest.mark.parametrize(
    ("level", "keys"),
    [
        ("round", "Dealer SEATS voided viod is_void voidReason cancelled burn burnt burned_cards resetled"),
        ("round", "corrections shoe_id tableId insurance side_bets returned"),
        (
            "seat",
            "Stake insurence insured insuranceBet insurance_stake insurance_offerd side_bet seat_returned",
        ),
        ("seat", "void actions retuned"),
        ("hand", "Returned re_turned retruned return action stakes insurance void timeout"),
    ],
)
def test_a_key_that_is_nearly_ours_or_ours_again_leaves_its_round_unjudged(level, keys):
    for key in keys.split():
        assert isinstance(with_key(level, key, "5"), BadRecord), key


@pytest.mark.parametrize("level", ["round", "seat", "hand"])
def test_other_keys_are_named_and_an_empty_one_hides_nothing(level):
    for key in ("note", "id", "game_id", "state", "result", "outcome", "total", "currency", "dealer_name"):
        assert with_key(level, key, "5").ignored_keys == (key,)
    for value in (None, "", "N/A", False, []):
        assert with_key(level, "insurance_stake", value).ignored_keys == ("insurance_stake",)


@pytest.mark.parametrize("column", ["Insurance", "insurance stak", "Voided", "burn", "side bets", "retuned"])
def test_a_column_that_is_nearly_ours_stops_only_the_rounds_that_fill_it(tmp_path, column):
    rounds, bad = read(saved(tmp_path, f"{ONE},{column}\n1,{ROW},\n2,{ROW},5\n3,{ROW},N/A\n"))
    assert ([each["round"] for each in rounds], [each.round for each in bad]) == (["1", "3"], ["2"])
    assert repr(column) in bad[0].problem


@pytest.mark.parametrize(
    ("log", "named"),
    [
        (f"{ONE},note\n1,{ROW},x\n", "the column 'note'"),
        (f"{ONE},\n1,{ROW},x\n", "a column with no name in log"),
        (f"Monday\n{ONE}\n1,{ROW}\n", "the rows above the header at log:2"),
        (f"{ONE}\n1,{ROW}\nTotal,-,,,,,10,20\n", "the row of totals at log:3"),
        (workbook(one_row(20), [["Disputes"], ["round 1 was short"]]), "the sheet 'Sheet1' of log"),
        (workbook([one_row(20)[0], [*one_row(20)[1], "", "repaid 5"]]), "a column with no name in log"),
        (f"{ONE},\n1,{ROW},\n-,-,-,-,-,-,-,-,\n", None),
    ],
    ids=range(7),
)
def test_what_is_passed_over_is_named(tmp_path, log, named):
    result = audit([saved(tmp_path, log)], settled())
    parts = [reason.fields["parts"] for reason in result.reasons if reason.code == "unread-parts"]
    assert (result.verdict, parts) == ("PASS", [named] * bool(named))


@pytest.mark.parametrize(
    ("word", "void"), [("WAHR", True), ("vrai", True), ("FALSCH", False), ("Faux", False)]
)
def test_a_spreadsheet_writes_true_and_false_in_its_own_language(tmp_path, word, void):
    (record,), _ = read(saved(tmp_path, f"{ONE},void,insurance_offered\n1,{ROW},{word},{word}\n"))
    assert ("void" in record, record["seats"][0]["insurance_offered"]) == (void, void)


def test_a_value_past_the_last_column_that_is_read_is_refused(tmp_path):
    book = edited(workbook(one_row(20)), b"</row></sheetData>", b'<c r="XFD2"><v>5</v></c></row></sheetData>')
    with pytest.raises(InputError, match="log:2 has over 2,000 columns"):
        read(saved(tmp_path, book))


def test_a_failed_formula_is_no_placeholder_in_json_either():
    assert "#REF!" in with_key("round", "void", "#REF!").problem


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("₹1,00,000", "100000"),
        ("₹ 12,34,567.50", "1234567.5"),
        ("1,00,00,000 INR", "10000000"),
        ("Rs. 50,000", "50000"),
        ("1,00,000", "100000"),
        ("10 USDT", "10"),
        ("usdc 2.5", "2.5"),
        ("0.25 mBTC", "0.25"),
        ("5 PYUSD", "5"),
        ("DOGE 300", "300"),
        ("1000円", "1000"),
    ],
)
def test_rupees_and_coins_are_amounts(text, amount):
    assert read_amount(text) == Decimal(amount)


@pytest.mark.parametrize("text", ["1,00,00", "1,0,000", "123,45,678", "10 apples", "1,000 USDT"])
def test_what_is_no_amount_or_could_be_two_is_refused(text):
    with pytest.raises(InputError):
        read_amount(text)


@pytest.mark.parametrize("text", ["20 CENTS", "20 LAKH", "2 CRORE", "20 OWED", "LOST 20", "MINUS 20"])
def test_a_word_that_changes_an_amount_is_no_currency(text):
    with pytest.raises(InputError):
        read_amount(text)


@pytest.mark.parametrize(("paid", "whole"), [("20 USDT", True), ("20 USDC", False), ("20 USD", False)])
def test_one_coin_is_not_another(tmp_path, paid, whole):
    record = round_of(
        "9H TC", seat(hand("TS KD", "stand", paid, "10 USDT"), stake="10 USDT", returned="NULL")
    )
    assert bool(read(saved(tmp_path, json.dumps(record)))[0]) == whole


@pytest.mark.parametrize(
    ("extra", "says"),
    [
        (b"<row>" + b"<c/>" * 20_000 + b"</row>", "a row of over 16,384 cells"),
        (b'<x:row xmlns:x="x">' + b"<x:c/>" * 20_000 + b"</x:row>", "a row of over 16,384 cells"),
        (b"<row>" + b"<c/>" * 1_000_000 + b"</row>", "past the limit"),
        (b"<row/>" * 1_000_000, "past the limit"),
        (b'<row><c t="inlineStr"><is><t>' + b"a" * 5_000_000 + b"</t></is></c></row>", "past the limit"),
    ],
    ids=range(5),
)
def test_a_small_workbook_with_a_huge_row_is_refused_before_it_is_built(tmp_path, monkeypatch, extra, says):
    book = saved(tmp_path, edited(workbook(one_row(20)), b"</sheetData>", extra + b"</sheetData>"))
    monkeypatch.delattr("openpyxl.load_workbook")
    with pytest.raises(InputError, match=says):
        check_log(book)
