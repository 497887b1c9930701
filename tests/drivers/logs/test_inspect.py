"""`log inspect` on each shape of log, and what `log convert` keeps."""

import copy
import json
import re
import tomllib
from contextlib import suppress
from difflib import SequenceMatcher
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shoecert import audit, load_profile
from shoecert_drivers.logs.drafting.guesses import Draft, as_toml
from shoecert_drivers.logs.drafting.own_layout import own_layout
from shoecert_drivers.logs.drafting.sample import SAMPLED, sample_of
from shoecert_drivers.logs.mapping.load import load_mapping
from shoecert_engine.errors import InputError
from tests.drivers.logs.support import EXAMPLES, as_text, own_rows, played, read, saved
from tests.feeds.support import SPLIT, TWO_SEATS, as_csv, as_lines, changed, events
from tests.support import sampled, settled


def drafted(log):
    return as_toml(Draft(sample_of(log, None)), log.name)


def confirmed(draft):
    """With every question answered by yes."""
    return re.sub(r"(?ms)^# No audit starts.*?^\]\n", "", draft)


def questions(log):
    return "\n".join(tomllib.loads(drafted(log)).get("to_confirm", []))


def through_draft(log):
    rounds, bad = read(log, confirmed(drafted(log)))
    assert not bad
    return rounds


def verdict(log, profile=None):
    return audit(
        [log], profile or settled(), mapping=saved(log.parent, confirmed(drafted(log)), "m.toml")
    ).verdict


LIVE = ["seat_order=descending", "min_bet=1", "seats_per_player=3"]


@pytest.mark.parametrize(
    "case",
    sampled(
        [
            ("evolution-game-history.jsonl", "evolution-history", "live", []),
            ("analytics-hands.csv", "analytics-hands", str(EXAMPLES / "analytics-hands-profile.toml"), []),
            ("evolution-snapshots.jsonl", "evolution-snapshots", "live", LIVE[:1]),
            ("evolution-console-feed.json", "evolution-feed", "{}/samples/wagers/side-bets.toml", LIVE),
        ],
        quick=2,
    ),
)
def test_a_real_logs_draft_needs_at_most_ten_lines_changed(shared, tmp_path, case):
    name, example, profile, changes = case
    log, written = shared / "data" / name, EXAMPLES / f"{example}.toml"
    draft = drafted(log)
    ours = saved(tmp_path, confirmed(draft), "ours.toml")
    edits = SequenceMatcher(None, draft.splitlines(), confirmed(draft).splitlines()).get_opcodes()
    assert sum(max(b - a, d - c) for edit, a, b, c, d in edits if edit != "equal") <= 10
    assert read(log, ours) == read(log, written)
    rules = load_profile(profile.replace("{}", str(shared)), changes)
    one, other = (audit([log], rules, mapping=mapping) for mapping in (ours, written))
    assert (one.verdict, one.findings, one.wagers) == (other.verdict, other.findings, other.wagers)


# Events

SHIFT = [row for n in range(1, 5) for row in events((TWO_SEATS, SPLIT)[n % 2], n)]
WORDS = {
    "bets-open": "BETTING_STARTED",
    "bets-closed": "NO_MORE_BETS",
    "bet": "BET_PLACED",
    "end": "GAME_OVER",
}
WORDS |= {"card": "CARD_DEALT", "decision": "PLAYER_MOVE", "reveal": "HOLE_SHOWN", "payout": "SETTLED"}
KEYS = {"time": "at", "round": "gameRef", "event": "msg", "seat": "box", "hand": "splitIndex", "card": "face"}
KEYS |= {"action": "choice", "amount": "sum", "wager": "betType"}


def vendors(row, dealer="7"):
    """Other names and words, with seats and hands from 0."""
    row = row | {"event": WORDS[row["event"]]}
    if "seat" in row:
        row["seat"] = dealer if row["seat"] == "dealer" else str(int(row["seat"]) - 1)
        row["hand"] = str(int(row.get("hand", 1)) - 1)
    if "wager" in row:
        row["wager"] = {"double": "DOUBLE_DOWN", "split": "SPLIT_BET"}[row["wager"]]
    return {KEYS[key]: value for key, value in row.items()}


def as_elements(rows):
    def element(row):
        return f"<{row['msg']} {' '.join(f'{k}={quoteattr(v)}' for k, v in row.items() if k != 'msg')}/>\n"

    return "".join(map(element, rows))


def enveloped(row):
    """Each amount under a key of its own, and all but the sort of event in a string."""
    inner = {{"sum": "win" if row["msg"] == "SETTLED" else "stake"}.get(k, k): v for k, v in row.items()}
    return {"op": inner.pop("msg"), "body": json.dumps(inner)}


EVENT_LOGS = {
    "csv": as_csv,
    "jsonl": as_lines,
    "document": lambda rows: json.dumps({"studio": "x", "log": {"entries": rows}}, indent=1),
    "xml": as_elements,
    "xml with a root": lambda rows: f'<?xml version="1.0"?>\n<feed><all>\n{as_elements(rows)}</all></feed>',
    "in a string": lambda rows: as_lines(map(enveloped, rows)),
    "unnamed round": lambda rows: as_csv(
        [{k.replace("gameRef", "zq"): v for k, v in r.items()} for r in rows]
    ),
}


@pytest.mark.parametrize("layout", EVENT_LOGS)
@pytest.mark.parametrize("dealer", sampled(["-1", "7", "-9", "HOUSE"]))
def test_a_vendors_events_are_drafted(tmp_path, layout, dealer):
    log = saved(tmp_path, EVENT_LOGS[layout]([vendors(row, dealer) for row in SHIFT]))
    assert through_draft(log) == read(saved(tmp_path, as_csv(SHIFT), "own"))[0]


def test_an_event_that_is_not_known_is_asked_about_and_not_dropped(tmp_path):
    rows = list(map(vendors, SHIFT))
    rows.insert(5, rows[1] | {"msg": "ADJUSTED"})
    log = saved(tmp_path, as_csv(rows))
    assert "What do these events mean: ADJUSTED" in questions(log)
    assert verdict(log) == "INCONCLUSIVE"


# Whole hands


def play(rounds, money=True):
    return [
        (
            each["dealer"],
            seat["seat"],
            [(hand["cards"], hand["actions"]) for hand in seat["hands"]],
            money and (float(seat["stake"]), paid(seat)),
        )
        for each in rounds
        for seat in each["seats"]
    ]


def paid(seat):
    parts = [seat] if "returned" in seat else [*seat["hands"], seat.get("insurance", {"returned": 0})]
    return sum(float(part["returned"]) for part in parts)


def bets_of(seat):
    """As a list that tells them apart by a type."""
    bets = [("ANTE", seat["stake"], sum(float(hand["returned"]) for hand in seat["hands"]))]
    bets += [("INSURE", *map(seat["insurance"].get, ("stake", "returned")))] if "insurance" in seat else []
    return [{"kind": kind, "wagered": stake, "paid": str(back)} for kind, stake, back in bets]


def table_of(each, shown=None):
    """The cards under names that say nothing."""
    spots = [
        {
            "spot": seat["seat"],
            "piles": [{"held": hand["cards"], "did": hand["actions"]} for hand in seat["hands"]],
        }
        for seat in each["seats"]
    ]
    return {"bank": {"held": shown or each["dealer"]}, "ring": spots}


def snapshots(each):
    yield {"coup": each["round"], **table_of(each, [each["dealer"][0], "??"])}
    yield {"coup": each["round"], **table_of(each), "finished": True}


def joined(each):
    """The list of bets comes under the key that the cards have."""
    bets = [{"spot": seat["seat"], **bet} for seat in each["seats"] for bet in bets_of(seat)]
    for state in snapshots(each):
        yield {"topic": "felt", "data": json.dumps(state)}
    yield {"topic": "cash", "data": json.dumps({"coup": each["round"], "ring": bets})}


def seat_by_seat(each):
    for seat in each["seats"]:
        stakes = {"amount": seat["stake"], "insurance": seat.get("insurance", {}).get("stake")}
        yield {"type": "wager", "coup": each["round"], "box": seat["seat"], **stakes}
    yield from (state | {"type": "state"} for state in snapshots(each))
    for seat in each["seats"]:
        yield {"type": "payment", "coup": each["round"], "box": seat["seat"], "amount": str(paid(seat))}


def coded(each):
    bets = [
        bet | {"kind": f"{bet['kind']}-box{seat['seat']}"} for seat in each["seats"] for bet in bets_of(seat)
    ]
    yield {"deep": {"down": table_of(each)}, "gameNo": each["round"], "slips": bets}


def keyed(each):
    boxes = {f"Box {spot.pop('spot') - 1}": spot for spot in table_of(each)["ring"]}
    money = {f"Box {seat['seat'] - 1}": bets_of(seat) for seat in each["seats"]}
    yield {"roundKey": each["round"], "house": each["dealer"], "a|b.c": boxes, 'x"`[0]': money}


def in_the_seat(each):
    table = table_of(each)
    for spot, seat in zip(table["ring"], each["seats"], strict=True):
        spot["slips"] = [
            bet | {"kind": bet["kind"].replace("ANTE", "main' || `/{seat}")} for bet in bets_of(seat)
        ]
    yield {"envelope": json.dumps({"gid": each["round"], **table})}


def log_of(folder, shape, rounds=None):
    return saved(folder, as_lines(message for each in rounds or played(60) for message in shape(each)))


@pytest.mark.parametrize("shape", sampled([keyed, joined, seat_by_seat, coded, in_the_seat]))
def test_money_is_joined_to_the_cards(tmp_path, shape):
    rounds = json.loads(json.dumps(played(60)))
    assert all(word in json.dumps(rounds) for word in ('"split"', '"double"', '"insurance"'))
    log = log_of(tmp_path, shape)
    assert play(through_draft(log)) == play(rounds)
    assert verdict(log) == "PASS"
    rounds[30]["seats"][0]["hands"][0]["returned"] = "9999"
    assert verdict(log_of(tmp_path, shape, rounds)) == "FAIL"


def test_snapshots_with_no_money_say_so(tmp_path):
    log = log_of(tmp_path, snapshots, played())
    assert play(through_draft(log), money=False) == play(played(), money=False)
    assert "an audit will judge no money. Has the log none?" in questions(log)


def test_money_and_decisions_that_are_not_placed_are_named(tmp_path):
    def odd(each):
        extra = {"till": [{"q": [{"zWagerX": 1}]}], "moveCodes": [[7, 9]]}
        yield {
            "gid": each["round"],
            "house": each["dealer"],
            "mine": each["seats"][0]["hands"][0]["cards"],
        } | extra

    asked = questions(log_of(tmp_path, odd, played()))
    assert "may have them in zWagerX" in asked and "may have them in moveCodes" in asked


def test_a_double_is_not_judged_by_a_draft_that_saw_none(tmp_path):
    plain = [each for each in played(60) if not re.search('"double"|"split"', json.dumps(each))]
    mapping = confirmed(drafted(log_of(tmp_path, keyed, plain)))
    rounds, bad = read(log_of(tmp_path, keyed), mapping)
    assert len(rounds) == len(plain) and all("no place for the money of a" in each.problem for each in bad)


def test_a_bet_on_a_seat_with_no_cards_is_not_dropped(tmp_path):
    mapping = confirmed(drafted(log_of(tmp_path, coded, played())))
    record = next(coded(played()[0]))
    record["deep"]["down"]["ring"].pop()
    assert "a seat with no cards" in read(saved(tmp_path, as_lines([record])), mapping)[1][0].problem


@pytest.mark.parametrize("code", ["{kind}", "{kind}_Seat{seat}"])
def test_side_bets_are_picked_by_their_type_or_code(tmp_path, code):
    def with_pairs(each):
        bets = [
            bet
            | {"kind": code.format(kind=bet["kind"], seat=seat["seat"])}
            | ({} if "_" in code else {"box": seat["seat"]})
            for seat in each["seats"]
            for bet in (*bets_of(seat), {"kind": "Pairs", "wagered": 3, "paid": 0})
        ]
        yield {"gameId": each["round"], **table_of(each), "slips": bets}

    rounds = through_draft(log_of(tmp_path, with_pairs, played()))
    assert play(rounds) == play(played())
    bets = [seat["side_bets"] for each in rounds for seat in each["seats"]]
    assert all(own == [{"name": "Pairs", "stake": "3", "returned": "0"}] for own in bets)


def test_times_beside_cards_and_decisions_make_a_timeline(tmp_path):
    def timed(hit_at):
        def cards(*pairs):
            return [{"rank": card[0], "suit": card[1], "seenAt": 1_800_000_000 + at} for card, at in pairs]

        moves = [{"what": "HIT", "ms": 1_800_000_000 + hit_at}, {"what": "STAND", "ms": 1_800_000_009}]
        box = {"box": 1, "got": cards(("5H", 1), ("6D", 3), ("8S", 7)), "said": moves}
        return saved(
            tmp_path, as_lines([{"gid": 1, "croupier": cards(("9C", 2), ("9H", 4)), "boxes": [box]}])
        )

    assert (verdict(timed(6)), verdict(timed(8))) == ("PASS", "FAIL")


def test_an_id_that_starts_again_takes_a_second_column(tmp_path):
    deals = [("KS 9D", "TC 7H", 10), ("9S 8D", "QC JH", -10), ("JS QD", "9C 9H", 10), ("7S KD", "AC 8H", -10)]
    rows = [["Lot", "Game No", "Spot", "Mine", "Bank", "Wager", "Opening Balance", "Closing Balance"]]
    for place, (mine, bank, net) in enumerate(deals):
        rows.append(["xy"[place // 2], place % 2 + 1, 1, mine, bank, 10, 100, 100 + net])
    log = saved(tmp_path, as_text(rows))
    assert [each["round"] for each in through_draft(log)] == ["x-1", "x-2", "y-1", "y-2"]
    assert verdict(log) == "PASS" and "No decisions were placed" in questions(log)


def test_a_split_hand_under_a_key_that_the_sample_lacks_is_read(tmp_path):
    def states(each):
        boxes = {
            s["seat"]: dict(zip(["main", "b", "c", "d"], s["hands"], strict=False)) for s in each["seats"]
        }
        yield {"gid": each["round"], "house": each["dealer"], "boxes": boxes}

    uninsured = [each for each in played(60) if '"insurance"' not in json.dumps(each)]
    unsplit = [each for each in uninsured if '"split"' not in json.dumps(each)]
    mapping = confirmed(drafted(log_of(tmp_path, states, unsplit[:12])))
    assert len(unsplit) < len(uninsured)
    assert play(read(log_of(tmp_path, states, uninsured), mapping)[0]) == play(uninsured)


def test_a_record_to_a_card(tmp_path):
    cards = [row for row in events(TWO_SEATS, 1) + events(TWO_SEATS, 2) if row["event"] == "card"]
    rows = [{"game": r["round"], "to": r["seat"].replace("dealer", "Bank"), "v": r["card"]} for r in cards]
    first = through_draft(saved(tmp_path, as_csv(rows)))[0]
    assert (first["dealer"], first["seats"][1]["hands"][0]["cards"]) == (
        ["9C", "7H", "2C"],
        ["5H", "6D", "8S"],
    )


def test_a_card_to_a_column(tmp_path):
    log = saved(tmp_path, "game,c1,c2,c3,house1,house2\n1,KS,2D,7H,TC,7C\n2,9S,8D,,QC,JH\n3,AD,9C,,8S,KH\n")
    rounds = through_draft(log)
    assert (rounds[0]["dealer"], rounds[0]["seats"][0]["hands"][0]["cards"]) == (
        ["TC", "7C"],
        ["KS", "2D", "7H"],
    )


# Other files


def test_a_vendors_ledger_is_drafted(cli, tmp_path):
    rows = [["TxnId", "Game Ref", "Customer", "Op", "Amt", "New Balance"]]
    rows += [
        ["a", 1, "p", "PlaceBet", 10, 90],
        ["b", 1, "p", "WIN", 20, 110],
        ["c", 2, "p", "Rollback", 5, 115],
    ]
    ran = cli("log", "inspect", saved(tmp_path, as_text(rows)))
    mapping = load_mapping(saved(tmp_path, confirmed(ran.out), "ledger.toml"))
    assert (mapping.row, list(mapping.types.values())) == ("transaction", ["debit", "credit", "refund"])
    placed = {key: locator.columns[0] for key, locator in mapping.transaction.locators.items()}
    assert placed == dict(
        zip(("transaction", "round", "player", "type", "amount", "balance"), rows[0], strict=True)
    )
    assert "- The meanings under [types]" in ran.err
    assert "--ledger-mapping" in ran.err and "each transaction" in ran.err


@pytest.mark.parametrize(
    ("content", "layout"),
    [
        (lambda: as_csv(SHIFT), "event log"),
        (lambda: as_lines(SHIFT), "event log"),
        (lambda: as_lines(played()), "round log"),
        (lambda: json.dumps({"rounds": played()}), "round log"),
        (lambda: as_text(own_rows(played())), "round log"),
        (
            lambda: '{"round":1,"dealer":["KS","9S"],"seats":[{"seat":1,"hands":[{"cards":["KD","9D"]}]}]}',
            "round log",
        ),
        (lambda: "transaction,round,player,type,amount\nt1,1,p1,debit,100\n", "ledger"),
    ],
)
def test_our_own_layouts_need_no_mapping(cli, tmp_path, content, layout):
    ran = cli("log", "inspect", saved(tmp_path, content()))
    assert (ran.code, ran.out) == (0, "") and f"own layout, the {layout}:" in ran.err


SENTENCES = ["Round 1 begins", "Anna bets 10, and gets KH, 5D", "Dealer shows 9C, then 8S, and stands"] * 4


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("\n".join(SENTENCES), "is only prose"),
        ("\n".join(line.replace(",", "") for line in SENTENCES), "is only prose"),
        (as_lines({"at": 1, "text": line} for line in SENTENCES), "is only prose"),
        (as_text([["at", "level", "text"], *([1, "INFO", line] for line in SENTENCES)]), "is only prose"),
        ("round,seat,stake,total\n1,2,10,20\n2,3,5,19\n", "has no cards"),
        (as_lines([{"a": {"b": [2, 5, 10]}}] * 3), "has no cards"),
    ],
)
def test_a_file_with_no_cards_gets_no_draft(cli, tmp_path, content, said):
    ran = cli("log", "inspect", saved(tmp_path, content), "--out", tmp_path / "draft.toml")
    assert ran.code == 2 and said in ran.err and not (tmp_path / "draft.toml").exists()


def test_only_the_start_of_a_log_is_read(tmp_path):
    assert len(sample_of(saved(tmp_path, "a,b,c\n" + "1,2,3\n" * 3 * SAMPLED), None).records) == SAMPLED
    assert len(sample_of(saved(tmp_path, as_lines([{"a": ["x" * 10_000] * 90}] * 30)), None).records) < 30


_KEYS = "gameId id type seat seats dealer cards hands first amount payout code t decisions auto 0 Seat1 suit"
_keys = st.sampled_from([*_KEYS.split(), "", "a.b", "../x", "\0", "{seat}", "a||b"]) | st.text(max_size=3)
_WORDS = "KS 9H ** hit split main card bet BetsOpen BetsClosed PlaySeat1 debit credit dealer 1e999 {} ["
_values = st.recursive(
    st.sampled_from([*_WORDS.split(), None, True, 0, 1, -5, 1.5, 1_800_000_000, ["KS", "9H"], "KS 9H"])
    | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(_keys, inner, max_size=4) | inner.map(json.dumps)
    ),
    max_leaves=8,
)
_SEEDS = [
    [m for each in played()[:3] for m in shape(each)] for shape in (snapshots, seat_by_seat, coded, keyed)
]
_SEEDS += [
    list(map(vendors, SHIFT[:30])),
    [{"id": 1, "round": 1, "user": "p", "op": "bet", "amt": 1}],
    [{}, {}],
]


def _containers(value):
    if isinstance(value, dict | list):
        yield value
        for each in value.values() if isinstance(value, dict) else value:
            yield from _containers(each)


@pytest.mark.parametrize("examples", sampled([5, 200]))
def test_any_records_give_a_draft_or_a_plain_refusal(tmp_path, examples):
    @settings(max_examples=examples)
    @given(
        st.sampled_from(_SEEDS),
        st.lists(st.tuples(st.integers(0, 500), _keys, _values), max_size=8),
        st.booleans(),
    )
    def survives(seed, damage, is_table):
        records = json.loads(json.dumps(seed))
        # Hypothesis may give one list twice, which could then be put inside itself.
        for place, key, value in map(copy.deepcopy, damage):
            inner = list(_containers(records))[1:]
            target = inner[place % len(inner)]
            if isinstance(target, list):
                target.append(value)
            else:
                target[key if place % 2 else [*target, key][place % (len(target) + 1)]] = value
        log = saved(tmp_path, (as_csv if is_table else as_lines)(records).encode(errors="replace"))
        with suppress(InputError):
            own_layout(sample_of(log, None))
            draft = drafted(log)
            assert tomllib.loads(draft)["row"]
            read(log, confirmed(draft))

    survives()


# Converting

CARDS_ONLY = re.sub(r"(bet|payout) \d \d+;", "", TWO_SEATS)
NO_DECISIONS = changed(TWO_SEATS, "stand 1; hit 2; card 2 8S; stand 2", "card 2 8S")
NO_REVEAL = events(TWO_SEATS) + events(changed(TWO_SEATS, "reveal 7H;", ""), 2)


@pytest.mark.parametrize(
    ("rows", "said"),
    [(events(CARDS_ONLY), "no money"), (events(NO_DECISIONS), "no decisions"), (NO_REVEAL, "no reveal")],
)
def test_only_json_lines_takes_a_partial_or_marked_round(cli, tmp_path, rows, said):
    log, copy = saved(tmp_path, as_csv(rows)), tmp_path / "copy.csv"
    ran = cli("log", "convert", log, "--out", copy)
    assert ran.code == 2 and said in ran.err and "JSON Lines" in ran.err and not copy.exists()
    assert read(saved(tmp_path, cli("log", "convert", log).out, "copy.jsonl")) == read(log)


def test_a_breach_is_kept_in_json_lines_and_its_loss_is_said_for_csv(cli, tmp_path):
    log = saved(
        tmp_path, as_csv(events(changed(TWO_SEATS, "bet 2 20; bets-closed", "bets-closed; bet 2 20")))
    )
    assert audit([saved(tmp_path, cli("log", "convert", log).out, "copy")], settled()).verdict == "FAIL"
    ran = cli("log", "convert", log, "--to", "csv")
    assert ran.code == 0 and "may pass where the log does not" in ran.err and "The timeline" in ran.err
