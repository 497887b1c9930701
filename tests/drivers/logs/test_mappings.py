import json
import tomllib

import pytest

from shoecert_drivers.logs.mapping.caveats import caveats_of
from shoecert_drivers.logs.mapping.load import load_mapping
from shoecert_engine.errors import InputError
from tests.drivers.logs.support import EXAMPLES, read, saved
from tests.support import hand, round_of, seat, write_log

OUTSIDE = EXAMPLES / "outside-simulator.toml"
SPLIT = round_of(
    "6D TH 9C",
    seat(hand("8S 3D TD", "split double", "40", "20"), hand("8H JC", "stand", "20")),
    seat(hand("7C 5H", "stand", "50", "25"), number=3, stake="25"),
)
BASE = """row = "{row}"
{top}
[round]
round = "id"
dealer = {dealer}
{round}
[seat]
{seat}
[hand]
{hand}
"""


def mapping(**parts):
    usual = {"row": "hand", "top": "", "dealer": '"house"', "round": "", "seat": 'seat = "box"'}
    usual["hand"] = 'cards = "cards"\nactions = "acts"\nstake = "bet"\nreturned = "paid"'
    return BASE.format(**usual | parts)


def audit_outside(cli, log):
    return cli(
        "audit", log, "--mapping", OUTSIDE, "--profile", EXAMPLES / "outside-simulator-profile.toml", "--json"
    )


@pytest.mark.exhaustive
def test_the_outside_simulator_passes_as_it_is(cli, shared):
    ran = audit_outside(cli, shared / "data/outside-simulator-rounds.csv")
    assert (ran.code, ran.json["rounds"]["passed"]) == (0, 5000)


@pytest.mark.parametrize(("win", "kind"), [("1", "payout"), ("-2", "stake")])
def test_a_changed_win_in_it_fails(cli, shared, tmp_path, win, kind):
    lines = (shared / "data/outside-simulator-rounds.csv").read_text("utf-8").splitlines()[:40]
    assert lines[1].endswith(",-1")
    lines[1] = lines[1].removesuffix("-1") + win
    ran = audit_outside(cli, saved(tmp_path, "\n".join(lines), "r.csv"))
    assert ran.code == 1
    assert [(f["source"], f["kind"]) for f in ran.json["findings"]] == [("r.csv:2", kind)]


def test_what_a_mapping_works_out_is_said():
    said = " ".join(caveats_of(load_mapping(OUTSIDE)))
    for thing in ("ten-value", "gives it as 1", "worked out from its actions", "stake plus net", "numbered"):
        assert thing in said
    assert load_mapping(OUTSIDE).any_ten and not load_mapping(EXAMPLES / "nested.toml").any_ten
    assert "worked out" not in " ".join(caveats_of(load_mapping(EXAMPLES / "nested.toml")))


@pytest.mark.parametrize(
    ("name", "passed", "old", "new"),
    [("hand-rows.csv", 3, "3750", "3000"), ("nested.json", 2, "37.50", "30")],
)
def test_an_example_passes_until_a_blackjack_is_paid_short(cli, tmp_path, name, passed, old, new):
    options = ("--mapping", (EXAMPLES / name).with_suffix(".toml"), "--profile", "live", "--json")
    ran = cli("audit", EXAMPLES / name, *options)
    assert (ran.code, ran.json["rounds"]["passed"]) == (0, passed)
    ran = cli("audit", saved(tmp_path, (EXAMPLES / name).read_text("utf-8").replace(old, new)), *options)
    assert [finding["kind"] for finding in ran.json["findings"]] == ["payout"]


def test_a_nested_log_gives_outer_keys_corrections_and_bets_behind():
    (first, second), () = read(EXAMPLES / "nested.json", EXAMPLES / "nested.toml")
    assert first["table"] == "bj-1" and second["corrected"] == [{"from": "3C", "to": "8C"}]
    assert first["seats"][0]["behind"] == [{"player": "p9", "stake": "5", "returned": "10"}]
    assert first["seats"][0]["hands"][0]["timed_out"]


HEAD = "id,house,box,cards,acts,bet,paid\n"
SHAPES = {
    "merged cells": (
        HEAD + "1,6D TH 9C,1,8S 3D TD,split double,20,40\n,,,8H JC,stand,10,20\n,,3,7C 5H,stand,25,50\n",
        mapping(top="fill_down = true"),
    ),
    "row for a seat": (
        HEAD
        + "1,6D TH 9C,1,8S 3D TD|8H JC,split double down|stand,20|10,40|20\n1,6D TH 9C,3,7C 5H,stand,25,50\n",
        mapping(row="seat", top='hand_separator = "|"'),
    ),
    "run together, with no header": (
        "1;6D10H9C;1;8S3DTD;PD;20;40\n1;6D10H9C;1;8HJC;S;10;20\n1;6D10H9C;3;7C5H;S;25;50\n",
        mapping(top=f'joined = ["cards", "actions"]\nheader = {json.dumps(HEAD.strip().split(","))}')
        + '[actions]\nP = "split"\nD = "double"\nS = "stand"',
    ),
    "columns for each seat": (
        "id,up,rest,s1 bet,s1 h1,s1 h1 do,s1 h1 net,s1 h2,s1 h2 do,s1 h2 net,s2 bet,s3 bet,s3 h1,s3 h1 do,s3 h1 net\n"
        "1,6D,TH 9C,10,8S 3D TD,split double,20,8H JC,stand,10,0,25,7C 5H,stand,25\n",
        mapping(
            row="round",
            dealer='["up", "rest"]',
            seat='stake = "s{seat} bet"',
            hand='cards = "s{seat} h{hand}"\nactions = "s{seat} h{hand} do"\nnet = "s{seat} h{hand} net"',
        ),
    ),
    "JSON lines, seats by key, cards as objects": (
        json.dumps(
            {
                "ID": 1,
                "house": [{"rank": 6, "suit": 3}, {"rank": 10, "suit": "Hearts"}, "9C"],
                "boxes": {
                    "1": {
                        "cards": [["8S", "3D", "TD"], ["8H", "11C"]],
                        "acts": [["split", "double"], ["stand"]],
                    }
                    | {"bet": [20, 10], "paid": [40, 20]},
                    "2": None,
                    "3": {"cards": ["7C", "5H"], "acts": ["stand"], "bet": 25, "paid": 50},
                },
            }
        ),
        mapping(row="round", seat='each = "boxes"\nseat = { position = true }')
        + '[suits]\n3 = "D"\n[cards]\n11 = "J"',
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_one_round_in_many_shapes(tmp_path, shape):
    log, layout = SHAPES[shape]
    assert read(saved(tmp_path, log), layout) == ([SPLIT], [])


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("1,9H TC,1,TS KD,stand,10,", "never read as zero"),
        ("1,9H TC,1,TS KD,stand,,20", "never read as zero"),
        ("1,9H TC,1,TS KD,X,10,20", "[actions]"),
        ("1,9H TC,1,8S 3D|8H TD,stand,10,20", "hand_separator"),
        ("1,9H TC,1,TS KD,stand,10,20\n1,9H 9C,2,TS KD,stand,10,20", "differ on dealer"),
        ("1,9H TC,1,8S KD,split stand,10,0", "a row is lost"),
        ("1,9H TC,1,TS KD,stand,10,20\n1,9H TC,2,,,,", "seat 2"),
        ("1,9H TC,1,TS KD,insure stand,10,20", "insurance"),
    ],
)
def test_a_round_that_is_not_all_there_is_not_judged(tmp_path, rows, said):
    (), (bad,) = read(saved(tmp_path, HEAD + rows), mapping())
    assert said in bad.problem and bad.round == "1"


def test_resettled_rows_are_a_second_record_only_if_they_repeat_the_round(tmp_path):
    rows = ["1,9H TC,1,TS KD,stand,10,10,", "1,9H TC,2,TS QD,stand,10,20,"]
    head, layout = HEAD.strip() + ",again", mapping(round='resettled = "again"')
    for lines, expected in (
        ([*rows, *(row + "yes" for row in rows)], [(2, False), (2, True)]),
        ([rows[0] + "yes", rows[1]], [(2, True)]),
        ([*rows, rows[0] + "yes"], []),
    ):
        rounds, _ = read(saved(tmp_path, "\n".join([head, *lines])), layout)
        assert [(len(record["seats"]), "resettled" in record) for record in rounds] == expected


@pytest.mark.parametrize(
    ("layout", "said"),
    [
        (mapping(top="cent = true"), "did you mean 'cents'"),
        (mapping(seat='seat = "box"\nplayr = "p"'), "did you mean 'player'"),
        (mapping() + "cents = true", "move it above"),
        (mapping(top="format = 2"), "upgrade shoecert"),
        (mapping(seat='seat = "box"\nreturned = { value = 0 }'), "cannot be that constant"),
        (mapping(seat="seat = 1"), "value = 1"),
        (mapping() + 'net = "paid"', "both returned and net"),
        (mapping(dealer='"hous"'), "no column 'hous' .did you mean 'house'"),
        (mapping() + '[actions]\nH = "hot"', "must be one of"),
        ("", "is empty"),
    ],
)
def test_a_wrong_mapping_is_refused(tmp_path, layout, said):
    with pytest.raises(InputError, match=said):
        read(saved(tmp_path, HEAD), layout)


@pytest.mark.parametrize(("name", "unplaced"), [("hand-rows.csv", "Status"), ("nested.json", "betsBehind")])
def test_a_draft_says_what_it_left_and_gives_no_verdict(cli, tmp_path, name, unplaced):
    ran = cli("log", "inspect", EXAMPLES / name)
    drafted = tomllib.loads(ran.out)
    written = tomllib.loads((EXAMPLES / name).with_suffix(".toml").read_text("utf-8"))
    assert unplaced in ran.err and drafted["row"] == written["row"]
    assert drafted["round"].items() <= written["round"].items() and drafted["hand"] == written["hand"]
    ran = cli("audit", EXAMPLES / name, "--mapping", saved(tmp_path, ran.out), "--profile", "live")
    assert ran.code == 2 and "it is a draft" in ran.err


@pytest.mark.parametrize("name", ["copy.csv", "copy.jsonl"])
def test_convert_keeps_every_field_and_every_bad_record_and_overwrites_nothing(cli, tmp_path, name):
    wagers = {
        "side_bets": [{"name": "=1+1", "stake": "1"}],
        "behind": [{"stake": "1.125", "returned": "0"}] * 2,
    }
    records = [
        round_of(
            "9H TC", seat(hand("TS KD", "stand", "20"), player="'@me", insurance_offered=False, **wagers)
        ),
        round_of("9H", number=2, void="misdeal", burned=0, corrected=[{"from": "2C", "to": "9H"}]),
        SPLIT | {"round": "4", "resettled": "late"},
    ]
    log = write_log(tmp_path / "log.jsonl", [*records[:2], {"round": "3"}, records[2]])
    assert cli("log", "convert", log, "--out", tmp_path / name).code == 3
    rounds, (bad,) = read(tmp_path / name)
    assert rounds == records and "log.jsonl:3" in bad.problem
    before = (tmp_path / name).read_bytes()
    assert b",=1" not in before
    assert cli("log", "convert", log, "--out", tmp_path / name).code == 2
    assert (tmp_path / name).read_bytes() == before


def test_a_column_that_our_layout_does_not_have_is_listed(cli, tmp_path):
    log = "round,dealer,seat,seat_stake,cards,actions,stake,returned,insurence\n1,9H TC,1,10,TS KD,stand,10,20,5"
    ran = cli("audit", saved(tmp_path, log), "--profile", "live", "--json")
    assert any("insurence" in line for line in ran.json["not_checked"])
