"""Currencies, side bets, bets behind and promotions, through every way of reading a log."""

import json
import tomllib
from decimal import Decimal

import pytest

from shoecert import audit, load_profile
from shoecert_drivers.logs.amounts import read_amount
from shoecert_drivers.logs.currencies import currency_named
from shoecert_drivers.logs.mapping.caveats import caveats_of
from shoecert_drivers.logs.mapping.load import mapping_from
from shoecert_engine.errors import InputError
from tests.drivers.logs.support import EXAMPLES, as_text, own_rows, read, saved
from tests.drivers.logs.test_formats import ONE, workbook
from tests.support import hand, round_of, seat, settled

RULES = load_profile(str(EXAMPLES / "wagers-profile.toml"))
RULES = RULES.with_settings({key: RULES.values[key] for key in RULES.open_settings})
WIN = "1,9H TC,1,10,TS TD,stand,10,20"
SPLIT = ("1,6D TH 9C,1,10,8S 3D TD,split double,20,40", "1,6D TH 9C,1,10,8H JC,stand,10,20")
"""Both hands win, and the first doubles."""


def mapping(rest="", top="", seat="", hand=""):
    return (
        f'row = "hand"\n{top}\n[round]\nround = "round"\ndealer = "dealer"\n'
        f'[seat]\nseat = "seat"\nstake = "seat_stake"\n{seat}\n'
        f'[hand]\ncards = "cards"\nactions = "actions"\nstake = "stake"\nreturned = "returned"\n{hand}\n{rest}\n'
    )


def table(folder, columns, *rows):
    return saved(folder, "".join(f"{line}\n" for line in (ONE + columns, *rows)))


def only_seat(log, layout=None):
    (record,), () = read(log, layout)
    return record["seats"][0]


def problem(log, layout=None):
    (), (bad,) = read(log, layout)
    return bad.problem


def verdict(log, layout=None, profile=RULES):
    return audit([log], profile, mapping=layout and saved(log.parent, layout, "mapping.toml")).verdict


def blackjack(stake, returned):
    return f"1,7H TC,1,{stake},AS KC,,{stake},{returned}"


@pytest.mark.parametrize(
    ("text", "code"),
    [("jpy", "JPY"), ("392", "JPY"), ("392.0", "JPY"), ("48", "BHD"), ("Yen", "JPY"), ("US Dollar", "USD")],
)
def test_a_currency_as_logs_name_it(text, code):
    assert currency_named(text) == code


@pytest.mark.parametrize(
    "text", ["1500.000 JPY", "1,500 JPY", "krw 1,500", "₩1,500", "¥1,500", "1500.00 JPY"]
)
def test_a_currency_with_no_fraction_has_no_decimal_comma(text):
    assert read_amount(text) == Decimal(1500)


@pytest.mark.parametrize("text", ["1.500 KWD", "1,500 EUR", "1.500 JPY", "20 won", "20 per"])
def test_an_amount_that_its_currency_does_not_settle_is_refused(text):
    with pytest.raises(InputError):
        read_amount(text)


@pytest.mark.parametrize(
    ("columns", "row", "layout"),
    [
        ("", blackjack("1001 JPY", "2502"), None),
        ("", blackjack("1001.000 jpy", "2502.000 jpy"), mapping()),
        (",Currency", blackjack("¥1001", "¥2502") + ",392", None),
        (",ccy", blackjack(1001, 2502) + ",jpy", mapping(seat='currency = "ccy"')),
        ("", blackjack(1001, 2502), mapping(seat='currency = { value = "JPY" }')),
        ("", blackjack(1001, 2502), 'currency = "JPY"'),
        (",currency", blackjack(1001, 2502) + ",JPY", 'cents = "minor-units"'),
        (",currency", blackjack(100100, 250200) + ",JPY", 'cents = "hundredths"'),
    ],
    ids=range(8),
)
def test_yen_are_known_wherever_a_table_names_them(tmp_path, columns, row, layout):
    found = only_seat(table(tmp_path, columns, row), layout)
    assert (found["currency"], found["stake"], found["hands"][0]["returned"]) == ("JPY", "1001", "2502")


def test_minor_units_are_those_of_each_wager(tmp_path):
    behind = [{"stake": "500 JPY", "returned": 1000, "insurance": {"stake": 250}}, {"stake": 500}]
    record = round_of("9H TC", seat(hand("TS KD", "stand", 3000, 1500), stake=1500, behind=behind))
    log = saved(tmp_path, json.dumps(record | {"Currency": "KWD"}))
    found = only_seat(log, 'cents = "minor-units"')
    assert (found["currency"], found["stake"], found["hands"][0]["returned"]) == ("KWD", "1.5", "3")
    assert found["behind"] == [
        {"currency": "JPY", "stake": "500", "returned": "1000", "insurance": {"stake": "250"}},
        {"stake": "0.5"},
    ]
    assert 'cents = "minor-units"' in problem(log, "cents = true")


@pytest.mark.parametrize("code", ["JPY", "KWD"])
def test_cents_of_a_currency_that_has_none_are_not_guessed(tmp_path, code):
    assert "hundredths" in problem(table(tmp_path, ",currency", f"{WIN},{code}"), "cents = true")
    with pytest.raises(InputError, match="hundredths"):
        mapping_from({"cents": True, "currency": code})
    assert only_seat(table(tmp_path, ",currency", f"{WIN},EUR"), "cents = true")["stake"] == "0.1"


def test_a_sign_takes_the_code_that_stands_over_it(tmp_path):
    bets = {"side_bets": [{"name": "x", "stake": "$1"}], "behind": [{"stake": "€1"}]}
    record = round_of("9H TC", seat(hand("TS KD", "stand", "$20"), **bets), currency="CAD")
    found = only_seat(saved(tmp_path, json.dumps(record)))
    assert [each.get("currency") for each in (found, *found["side_bets"], *found["behind"])] == [
        "CAD",
        None,
        "EUR",
    ]


def test_insurance_is_not_worked_out_as_half_a_yen(tmp_path):
    log = table(tmp_path, "", "1,AH 7C,1,1001 JPY,TS 9D,insure stand,1001,2002")
    assert "give insurance_stake" in problem(log, mapping())


@pytest.mark.parametrize("write", [as_text, workbook])
def test_a_flat_copy_loses_nothing(tmp_path, write):
    behind = [
        {"stake": "5", "returned": "0"},
        {"stake": "5", "returned": "0"},
        {"stake": "5", "follows": [], "currency": "JPY"},
        {"stake": "5", "follows": ["double", "split"], "insurance": {"stake": "2.5", "returned": "0"}},
    ]
    side_bets = [{"name": "21+3", "player": "p", "currency": "USD", "stake": "1", "returned": "0"}] * 2
    seats = [
        seat(hand("AS KD", "even-money", "20"), currency="EUR", behind=behind, side_bets=side_bets),
        seat(hand("5S 4D", "cash-out", "7"), number=2, currency="$"),
        seat(hand("5H 4C", "stand", "7") | {"outside_rules": "cash-out"}, number=3),
        seat(hand("TH TC", "stand", "70") | {"outside_rules": "=3x"}, number=4),
    ]
    records = [round_of("AH 7C", *seats)]
    assert read(saved(tmp_path, write(own_rows(records)))) == (records, [])


@pytest.mark.parametrize(
    ("cell", "reason"),
    [*((cell, None) for cell in ("", "0", "1", "1.00", "x1", "no")), ("2.5x", "a multiplier of 2.5")],
)
def test_a_multiplier_that_changes_nothing_marks_no_hand(tmp_path, cell, reason):
    found = only_seat(table(tmp_path, ",bonus", f"{WIN},{cell}"), mapping(hand='outside_rules = "bonus"'))
    assert found["hands"][0].get("outside_rules") == reason


def test_a_flag_of_1_marks_a_hand(tmp_path):
    layout = mapping(hand='outside_rules = { column = "bonus", yes = ["1"] }')
    assert "outside_rules" in only_seat(table(tmp_path, ",bonus", f"{WIN},1"), layout)["hands"][0]
    assert "outside_rules" in only_seat(table(tmp_path, ",outside_rules", f"{WIN},1"))["hands"][0]


@pytest.mark.parametrize(("cell", "action"), [("Even Money", "even-money"), ("ECO", "cash-out")])
def test_the_new_actions_may_be_spelt(tmp_path, cell, action):
    log = table(tmp_path, "", f"1,AH 7C,1,10,AS KD,{cell},10,20")
    assert only_seat(log, mapping('[actions]\nECO = "cash-out"'))["hands"][0]["actions"] == [action]


@pytest.mark.parametrize(
    ("cells", "follows", "returned"),
    [
        ("yes,yes,15", ["double", "split"], "30"),
        ("no,yes,10", ["split"], "20"),
        ("yes,no,10", ["double"], "20"),
        ("0,0,5", [], "10"),
        ("yes,,15", None, None),
    ],
)
def test_a_backers_net_is_on_what_the_backer_had_at_stake(tmp_path, cells, follows, returned):
    layout = mapping('[[behind]]\nstake = "b"\nnet = "n"\nfollows_double = "d"\nfollows_split = "s"')
    (bet,) = only_seat(table(tmp_path, ",b,d,s,n", *(f"{row},5,{cells}" for row in SPLIT)), layout)["behind"]
    assert (bet.get("follows"), bet.get("returned")) == (follows, returned)


BEHIND = ",behind_player,behind_stake,behind_returned"
NO_HAND = "1,6D TH 9C,1,10,,,,"


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        ([f"{SPLIT[0]},p,5,30", f"{SPLIT[1]},p,5,30"], 1),
        ([f"{SPLIT[0]},p,5,30", f"{SPLIT[1]},p,5,"], 1),
        ([f"{SPLIT[0]},p,5,30", f"{SPLIT[1]},q,5,30"], 2),
        ([f"{SPLIT[0]},,,", f"{SPLIT[1]},,0,0", f"{NO_HAND},,5,30", f"{NO_HAND},,5,30"], 2),
        ([f"{NO_HAND},,5,30", f"{SPLIT[0]},,5,30", f"{SPLIT[1]},,5,30"], 2),
    ],
)
def test_a_bet_is_neither_merged_nor_repeated(tmp_path, rows, count):
    assert [bet["returned"] for bet in only_seat(table(tmp_path, BEHIND, *rows))["behind"]] == ["30"] * count


def test_two_backers_alike_on_one_row_stay_two(tmp_path):
    layout = mapping('[[behind]]\nstake = "a"\nreturned = "ar"\n[[behind]]\nstake = "b"\nreturned = "br"')
    log = table(tmp_path, ",a,ar,b,br", *(f"{row},5,30,5,30" for row in SPLIT))
    assert len(only_seat(log, layout)["behind"]) == 2
    log = table(tmp_path, ",a,ar,b,br", f"{SPLIT[0]},5,20,,", f"{SPLIT[1]},5,10,,")
    assert "not a part for each hand" in problem(log, layout)


@pytest.mark.parametrize("cells", ["p,,", "p,,0", ",,0", ",,10"])
def test_a_bet_that_lost_its_stake_is_not_dropped(tmp_path, cells):
    assert "never read as zero" in problem(table(tmp_path, BEHIND, f"{WIN},{cells}"))


def test_a_zero_beside_a_constant_stake_is_not_guessed(tmp_path):
    layout = mapping('[[side_bet]]\nname = { value = "PP" }\nstake = { value = 1 }\nreturned = "pp"')
    assert "may or may not be a bet" in problem(table(tmp_path, ",pp", f"{WIN},0"), layout)
    assert "side_bets" not in only_seat(table(tmp_path, ",pp", f"{WIN},"), layout)


@pytest.mark.parametrize("hand_again", [False, True])
def test_a_resettled_bet_is_not_a_second_bet(tmp_path, hand_again):
    bet = "1,9H TC,1,10,,,,,p,5,{},{}"
    again = [f"{WIN},,,,yes", bet.format(10, "")] if hand_again else [bet.format(10, "yes")]
    assert problem(table(tmp_path, BEHIND + ",resettled", f"{WIN},,,,", bet.format(5, ""), *again))


def test_side_bets_may_stand_under_their_names(tmp_path):
    record = round_of("9H TC", seat(hand("TS KD", "stand", "20"), bets={"Hot 3": {"b": 1, "p": 0}}))
    layout = mapping('[[side_bet]]\neach = "bets"\nname = { position = true }\nstake = "b"\nreturned = "p"')
    layout = layout.replace('"hand"', '"round"').replace('"seat_stake"', '"stake"\neach = "seats"')
    found = only_seat(saved(tmp_path, json.dumps(record)), layout.replace("[hand]", '[hand]\neach = "hands"'))
    assert found["side_bets"] == [{"name": "Hot 3", "stake": "1", "returned": "0"}]


BUST = "1,6D TH 9C,1,10,TS 5D KC,hit,10,0"
"""The dealer draws for a bet on the dealer's hand alone."""
LAST_CELLS = {
    "side bet paid": (",side_bet,side_bet_stake,side_bet_returned", [f"{WIN},Perfect Pairs,10,70"]),
    "side bet stake": (",side_bet,side_bet_returned,side_bet_stake", [f"{WIN},Perfect Pairs,70,10"]),
    "dealer bet": (",side_bet,side_bet_returned,side_bet_stake", [f"{BUST},Bust It,20,10"]),
    "side bet name": (",side_bet_stake,side_bet_returned,side_bet", [f"{BUST},10,20,Bust It"]),
    "backer paid": (BEHIND, [f"{WIN},,15,30", "1,9H TC,1,10,,,,,,15,30"]),
    "follows": (BEHIND + ",behind_follows", [f"{SPLIT[0]},,,,", f"{SPLIT[1]},p,5,30,double split"]),
    "insurance": (
        BEHIND + ",behind_insurance_returned,behind_insurance_stake",
        ["1,AH 7C,1,10,TS TD,stand,10,20,p,25,50,0,12.5"],
    ),
    "currency": (",currency", [blackjack(1001, 2502) + ",JPY"]),
}


@pytest.mark.parametrize("name", LAST_CELLS)
def test_a_cut_in_the_last_cell_is_never_a_fault(tmp_path, name):
    columns, rows = LAST_CELLS[name]
    text = table(tmp_path, columns, *rows).read_text()
    assert verdict(saved(tmp_path, text)) == "PASS"
    start, end = text.rindex(",") + 1, len(text) - 1
    for place in {start, start + 1, min(start + 6, end - 1), end - 1}:
        assert verdict(saved(tmp_path, text[:place])) == "INCONCLUSIVE", text[:place]


def test_a_cut_promotion_is_never_a_fault(tmp_path):
    log = saved(tmp_path, f"{ONE},bonus\n1,9H TC,1,10,TS TD,stand,10,110,1")
    assert verdict(log, mapping(hand='outside_rules = "bonus"')) == "INCONCLUSIVE"
    head = "round,dealer,seat,seat_stake,cards,stake,returned,actions"
    assert (
        verdict(saved(tmp_path, f"{head}\n1,9H TC,1,10,5S 4D 3C,10,4,hit"), None, settled()) == "INCONCLUSIVE"
    )


@pytest.mark.parametrize(
    "row", [f"{WIN},Perfect Pairs,10,60", "1,9H TC,1,10,TS TD,stand,10,2,Perfect Pairs,10,7"]
)
def test_what_no_cut_explains_still_fails(tmp_path, row):
    assert verdict(saved(tmp_path, f"{ONE},side_bet,side_bet_stake,side_bet_returned\n{row}")) == "FAIL"


def test_a_mapping_says_what_it_cannot_show_of_other_bets():
    layout = mapping('[[behind]]\nstake = "b"\nnet = "n"', top='currency = "EUR"')
    said = " ".join(caveats_of(mapping_from(tomllib.loads(layout))))
    for part in ("gives it as EUR", "no place for follows", "backer's insurance", "taken as not placed"):
        assert part in said


def test_the_example_passes_and_its_draft_places_every_wager(cli):
    log = EXAMPLES / "wagers.csv"
    result = audit([log], RULES, mapping=log.with_suffix(".toml"))
    assert (result.verdict, set(result.currencies)) == ("PASS", {"EUR", "JPY"})
    drafted = tomllib.loads(cli("log", "inspect", log).out)
    written = tomllib.loads(log.with_suffix(".toml").read_text("utf-8"))
    assert all(drafted[key] == written[key] for key in ("cents", "seat", "hand", "side_bet", "behind"))
