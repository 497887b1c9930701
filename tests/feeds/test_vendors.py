"""Mappings for the shapes that vendors' feeds have."""

import copy
import json
from decimal import Decimal

import pytest

from shoecert import audit, load_profile
from shoecert_drivers.logs.mapping.load import load_mapping
from shoecert_drivers.logs.mapping.paths import ABSENT, find
from shoecert_engine.errors import InputError
from tests.drivers.logs.support import EXAMPLES, read, saved
from tests.feeds.support import SPLIT, TWO_SEATS, as_csv, as_lines, audited, changed, events, found
from tests.support import settled

LIVE = settled()
BETS = {"bets": [{"Type": "main", "paid": Decimal("2.5")}, {"Type": "double", "paid": "5"}, {"Type": "pp"}]}


@pytest.mark.parametrize(
    ("data", "path", "value"),
    [
        (BETS, "bets[?type == 'main'].paid", [Decimal("2.5")]),
        (BETS, "bets[?paid == `2.5`].type", ["main"]),
        (BETS, "total(bets[?type != 'pp'], &paid)", Decimal("7.5")),
        (BETS, "total(bets, &paid)", ABSENT),
        (BETS, "bets.paid", [Decimal("2.5"), "5", None]),
        (BETS, "bets.1.type", "double"),
        (BETS, "bets.7.type", ABSENT),
        ({"body": '{"a": {"b": 1.10}}'}, "body.a.b", Decimal("1.10")),
        ({"money": {"Bet (EUR)": 5}}, "money.bet (eur)", 5),
        ({"cards[0]": "AS"}, "cards[0]", "AS"),
        ({"seat": {"money.paid": 5}}, "seat.money.paid", 5),
        ({"seat": None}, "seat.paid", None),
        ({}, "seat.paid", ABSENT),
    ],
)
def test_a_path_or_a_query_finds_its_value(data, path, value):
    assert find(data, path) == value


XML_MAPPING = """
row = "event"
first_seat = 0
first_hand = 0
[event]
event = "tag"
round = ["day", "game"]
time = "ms"
seat = "box"
hand = "hand"
card = "sc"
amount = "sum"
wager = "kind"
[events]
deal = "card"
open = "bets-open"
close = "bets-closed"
win = "payout"
hit = "hit"
stand = "stand"
split = "split"
double = "double"
chat = ""
[seats]
"-1" = "dealer"
[wagers]
M = ""
DD = "double"
"""
_TAGS = {"card": "deal", "bets-open": "open", "bets-closed": "close", "payout": "win"}


def as_xml(rows):
    lines = []
    for place, row in enumerate(rows):
        given = {"day": "0301", "game": row["round"], "ms": 1772391600000 + 700 * place}
        if "seat" in row:
            given["box"] = -1 if row["seat"] == "dealer" else f"Box{int(row['seat']) - 1}"
            given["hand"] = int(row.get("hand", 1)) - 1
        given |= {name: row[key] for name, key in (("sc", "card"), ("sum", "amount")) if key in row}
        given |= (
            {"kind": {"double": "DD", None: "M"}.get(row.get("wager"), "split")} if "amount" in row else {}
        )
        tag = row.get("action") or _TAGS.get(row["event"], row["event"])
        lines.append(f"<{tag} {' '.join(f'{key}={str(value)!r}' for key, value in given.items())}/>\n")
    return lines


XML = as_xml(
    events(changed(TWO_SEATS, "hit 2; card 2 8S", "card 2 8S; hit 2"))
    + events(SPLIT, 2)
    + events(TWO_SEATS, 3)
)


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("".join(XML), ""),
        ("".join(XML).replace("\n", ""), ""),
        ("<chat>good\nluck &amp; all</chat>\n".join(XML).replace(" game", "\n game"), ""),
        (f"<?xml version='1.0' encoding='UTF-8'?>\n<log>\n{''.join(XML)}</log>\n", 'records = "log"'),
    ],
    ids=["lines", "one line", "chat", "root"],
)
def test_xml_elements_are_events(tmp_path, text, option):
    result = audited(tmp_path, text, LIVE, option + XML_MAPPING)
    assert (found(result), result.rounds.passed) == ([("0301-1", "procedure", "LIVE-11")], 2)


def test_a_broken_element_leaves_only_its_own_round_unchecked(tmp_path):
    lines = list(XML)
    lines[-8] = lines[-8][:20] + "\n"
    result = audited(tmp_path, "".join(lines), LIVE, XML_MAPPING)
    assert (result.rounds.failed, result.rounds.passed) == (1, 1)


def test_xml_entities_are_never_expanded(tmp_path):
    text = '<?xml version="1.0"?>\n<!DOCTYPE a [<!ENTITY c "7H">]>\n' + "".join(XML[19:]).replace("7H", "&c;")
    result = audited(tmp_path, text, LIVE, XML_MAPPING)
    assert result.verdict == "INCONCLUSIVE"
    assert any("undefined entity" in finding.message for finding in result.findings)


def test_bets_and_payouts_may_have_a_column_each_and_the_dealer_may_be_seat_minus_1(tmp_path):
    rows = [
        row | {"seat": row.get("seat", "").replace("dealer", "-1"), row["event"]: row.get("amount", "")}
        for row in events(changed(TWO_SEATS, "payout 2 40", "payout 2 0"))
    ]
    rows = [{"bet": 0, "payout": ""} | {k: v for k, v in row.items() if k != "amount"} for row in rows]
    rows = [row | {"card": own.get("card", "")} for row, own in zip(rows, events(TWO_SEATS), strict=True)]
    fields = "".join(f'{key} = "{key}"\n' for key in ("time", "round", "event", "seat", "card", "action"))
    mapping = f'row = "event"\n[event]\n{fields}amount = ["bet", "payout"]\n[seats]\n-1 = "dealer"\n'
    result = audited(tmp_path, as_csv(rows), LIVE, mapping)
    assert [(each.seat, each.expected, each.observed) for each in result.findings] == [(2, "40", "0")]


JOINED = """
row = "message"
within = "body"
[messages]
hands = { when = "kind == 'hand'", by = "box" }
money = { when = "kind == 'paid'", by = "box" }
[round]
round = "game"
dealer = "house"
settled = "over"
[seat]
each = "hands"
seat = { position = true }
stake = '../money."{seat}".bet'
returned = '../money."{seat}".paid'
[hand]
cards = "cards"
actions = "moves"
"""


def _messages(paid):
    return [
        {"kind": "hand", "box": 2, "cards": ["5H", "6D"], "moves": []},
        {"kind": "paid", "box": 2, "bet": 20, "paid": paid},
        {"kind": "hand", "box": 1, "cards": ["TS", "9D"], "moves": ["stand"]},
        {"kind": "table", "house": ["9C", "**"], "over": False},
        {"kind": "hand", "box": 2, "cards": ["5H", "6D", "8S"], "moves": ["hit", "stand"]},
        {"kind": "paid", "box": 1, "bet": 10, "paid": 20},
        {"kind": "table", "house": ["9C", "7H", "2C"], "over": True},
    ]


def test_messages_are_joined_on_the_round_and_the_seat_and_the_last_copy_counts(tmp_path):
    games = [
        [message | {"game": game} for message in _messages(paid)]
        for game, paid in ((1, 40), (2, 30), (3, 40))
    ]
    games[2].append(games[2][3])
    mixed = [message for turn in zip(*games, strict=False) for message in turn] + games[2][-1:]
    text = as_lines([{"body": None}, *({"body": json.dumps(message)} for message in mixed)])
    result = audited(tmp_path, text, LIVE, JOINED)
    assert [(each.round, each.seat, each.kind) for each in result.findings] == [
        ("2", 2, "payout"),
        ("3", None, "record"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("kind == 'hand'", "kind == 'hand", "not a JMESPath query"),
        ("kind == 'hand'", "avg(kind) == `1`", "no function avg()"),
        ('by = "box" }\nmoney', 'before = "lunch" }\nmoney', "another name under [messages]"),
        ('row = "message"', 'row = "round"', 'needs row = "message"'),
        ('row = "message"', 'row = "event"', "stand under [event]"),
        ("actions = ", "card_times = ", "needs dealer_times"),
        ("returned = ", "balance_after = ", "balance_before and balance_after together"),
        ("stake = ", "insurance_stake = ", "it needs a stake"),
    ],
)
def test_a_wrong_mapping_is_refused_by_name(tmp_path, old, new, words):
    with pytest.raises(InputError) as error:
        load_mapping(saved(tmp_path, changed(JOINED, old, new), "mapping.toml"))
    assert words in str(error.value)


def test_two_bets_where_a_filter_should_pick_one_are_not_judged(tmp_path):
    mapping = changed(JOINED, "stake = '../money.\"{seat}\".bet'", 'stake = "../money.*.bet"')
    result = audited(
        tmp_path, as_lines({"body": each | {"game": 1}} for each in _messages(40)), LIVE, mapping
    )
    assert "several values" in result.findings[0].message


def evolution(shared):
    changes = ["seat_order=descending", "min_bet=1", "seats_per_player=3"]
    return load_profile(str(shared / "samples/wagers/side-bets.toml"), changes)


def test_the_console_feed_is_the_five_real_rounds(shared):
    log, mapping = shared / "data/evolution-console-feed.json", EXAMPLES / "evolution-feed.toml"
    cards = []
    result = audit(
        [log], evolution(shared), mapping=mapping, on_round=lambda each: cards.extend(each.replay.cards)
    )
    assert (result.findings, result.rounds.total, result.timed_rounds) == ([], 5, 5)
    assert sum(wager.right for wager in result.wagers.values()) == 56
    assert all(any(word in line for line in result.not_checked) for word in ("commission", "Bets behind"))

    def play(records):
        hands = [(seat, hand) for record in records for seat in record["seats"] for hand in seat["hands"]]
        return [
            (s["seat"], s.get("insurance"), h["cards"], h["actions"], h["stake"], h["returned"])
            for s, h in hands
        ]

    ours = read(log, mapping)[0]
    assert play(ours) == play(read(shared / "data/live-casino-rounds.jsonl")[0])
    bonuses = [(r["round"], s["seat"]) for r in ours for s in r["seats"] if "outside_rules" in s["hands"][0]]
    assert bonuses == [("game-1", 1), ("game-1", 6), ("game-2", 7)]
    assert cards == (shared / "data/live-casino-cards.txt").read_text().split()


def _hand(message, seat):
    return message["seats"][seat]["first"]


def _swap_times(one, other):
    one["t"], other["t"] = other["t"], one["t"]


def _drop(entries, place):
    del entries[place]


@pytest.mark.parametrize(
    ("key", "alter", "finding"),
    [
        ("chips", lambda m: m["chips"]["2"][0].update(payout=20), ("payout", 3)),
        ("chips", lambda m: m["chips"]["0"][1].update(payout=2), ("payout", 1)),
        ("chips", lambda m: m["chips"]["2"][0].pop("payout"), ("record", None)),
        ("chips", lambda m: m["chips"].update({"6": m["chips"]["2"]}), ("record", None)),
        ("dealer", lambda m: _hand(m, "2")["cards"][1].update(value="9S"), ("payout", 3)),
        (
            "dealer",
            lambda m: _swap_times(_hand(m, "2")["cards"][0], _hand(m, "3")["cards"][0]),
            ("procedure", 3),
        ),
        (
            "dealer",
            lambda m: _swap_times(_hand(m, "4")["cards"][2], _hand(m, "4")["confirmedDecisions"][0]),
            ("procedure", 5),
        ),
        (
            "dealer",
            lambda m: m["dealer"]["cards"][2].update(t=_hand(m, "1")["cards"][2]["t"]),
            ("procedure", None),
        ),
        ("dealer", lambda m: _drop(_hand(m, "5")["cards"], 3), ("deal", 6)),
        ("dealer", lambda m: _hand(m, "5").pop("result"), ("record", None)),
    ],
)
def test_an_altered_console_feed_is_caught_in_its_round(shared, tmp_path, key, alter, finding):
    entries = json.loads((shared / "data/evolution-console-feed.json").read_text())
    entries = [e for e in entries if '"game-4"' in (e["serialized_object"] or "")]
    last = [e for e in entries if key in json.loads(e["serialized_object"])["payloadData"]][-1]
    message = json.loads(last["serialized_object"])
    alter(message["payloadData"])
    last["serialized_object"] = json.dumps(message)
    result = audited(
        tmp_path, json.dumps(entries), evolution(shared), (EXAMPLES / "evolution-feed.toml").read_text()
    )
    assert (result.findings[0].round, result.findings[0].kind, result.findings[0].seat) == (
        "game-4",
        *finding,
    )


def test_a_stake_raised_after_the_close_of_betting_cannot_pass(shared, tmp_path):
    entries = json.loads((shared / "data/evolution-console-feed.json").read_text())
    entries = [e for e in entries if '"game-4"' in (e["serialized_object"] or "")]
    message = json.loads(entries[-1]["serialized_object"])
    chips = [m for e in entries if "chips" in (m := json.loads(e["serialized_object"])["payloadData"])][-1]
    chips["chips"]["2"][0].update(amount=50, payout=50)
    entries.append({"serialized_object": json.dumps(message | {"payloadData": chips})})
    result = audited(
        tmp_path, json.dumps(entries), evolution(shared), (EXAMPLES / "evolution-feed.toml").read_text()
    )
    assert result.verdict == "INCONCLUSIVE"
    assert "after betting closed" in result.inconclusive[0]


def test_the_snapshots_are_three_sound_rounds_and_two_unfinished_ones(shared, tmp_path):
    text, mapping = (
        (shared / "data/evolution-snapshots.jsonl").read_text(),
        (EXAMPLES / "evolution-snapshots.toml").read_text(),
    )
    profile = load_profile("live", ["seat_order=descending"])
    result = audited(tmp_path, text, profile, mapping)
    assert found(result) == [("game-3", "record", None), ("game-5", "record", None)]
    assert (result.rounds.passed, result.log_lacks) == (3, ["money"])
    last = [json.loads(line) for line in text.splitlines() if '"game-2"' in line][-1]
    last["dealer"]["cards"].pop()
    assert found(audited(tmp_path, as_lines([last]), profile, mapping)) == [("game-2", "dealer", "LIVE-19")]


def test_a_snapshot_that_shows_the_hole_card_in_mid_play_is_a_breach(shared, tmp_path):
    lines = [
        line
        for line in (shared / "data/evolution-snapshots.jsonl").read_text().splitlines()
        if '"game-2"' in line
    ]
    hidden = [place for place, line in enumerate(lines) if "**" in line]
    lines[hidden[len(hidden) // 2]] = lines[hidden[len(hidden) // 2]].replace("**", "6H")
    mapping = (EXAMPLES / "evolution-snapshots.toml").read_text()
    result = audited(tmp_path, "\n".join(lines), settled(seat_order="descending"), mapping)
    assert found(result) == [("game-2", "procedure", "LIVE-18")]


def test_the_game_history_is_read_with_its_seats_players_and_currency(shared, tmp_path):
    log, mapping = shared / "data/evolution-game-history.jsonl", EXAMPLES / "evolution-history.toml"
    seats = [record["seats"][0] for record in read(log, mapping)[0]]
    assert [(s["seat"], s["player"], s["currency"], s["stake"], s["returned"]) for s in seats] == [
        (2, "player-1", "CNY", "100", "151"),
        (5, "player-2", "CNY", "50", "100"),
    ]
    result = audit([log], LIVE, mapping=mapping)
    assert (result.findings, result.rounds.passed, result.rounds.unchecked) == ([], 1, 1)
    game = json.loads(log.read_text().splitlines()[1])
    short, extra = copy.deepcopy(game), copy.deepcopy(game)
    short["participants"][0]["bets"][0]["payout"] = 75
    extra["participants"][0]["bets"].append({"code": "BJ_InsuranceSeat5", "stake": 25, "payout": 75})
    assert found(audited(tmp_path, as_lines([short]), LIVE, mapping.read_text())) == [
        ("game-2", "payout", "LIVE-24")
    ]
    assert found(audited(tmp_path, as_lines([extra]), LIVE, mapping.read_text())) == [
        ("game-2", "record", None)
    ]


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        ("", "", []),
        ("s1,flat,2,25,975,1000,25", "s1,flat,2,25,975,1025,50", ["payout"]),
        ("s1,flat,2,25,975,1000,25", "s1,flat,2,25,975,990,25", ["wallet"]),
        ('"K,Q","2,6,4,6"', '"K,Q","2,6,4,4"', ["dealer"]),
    ],
)
def test_the_analytics_hands_pass_and_each_altered_cell_is_caught(shared, tmp_path, old, new, kinds):
    text = (shared / "data/analytics-hands.csv").read_text().replace(old, new)
    profile = load_profile(str(EXAMPLES / "analytics-hands-profile.toml"))
    result = audited(tmp_path, text, profile, (EXAMPLES / "analytics-hands.toml").read_text())
    assert [(each.round, each.kind) for each in result.findings] == [("s1-2", kind) for kind in kinds]
    assert result.rounds.passed == 40 - len(kinds)


def test_balances_alone_give_the_result(tmp_path):
    mapping = changed((EXAMPLES / "analytics-hands.toml").read_text(), 'net = "profit"', "")
    row = {"session_id": "a", "stake": 10, "before": 100, "player_cards": "T T", "dealer_cards": "9 9"}
    rows = [row | {"hand_idx": 1, "after": 110}, row | {"hand_idx": 2, "after": 100}]
    assert found(audited(tmp_path, as_csv(rows), LIVE, mapping)) == [("a-2", "payout", "LIVE-22")]
