"""What must hold of any edit to a sound log or capture. Each seed picks other rounds and other edits."""

import copy
import random
from decimal import Decimal

import pytest

from shoecert import ShoeSource, audit
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_engine.cards import DECK
from tests.drivers.logs.support import saved
from tests.runs.audit.formats import FORMATS, PROFILE, audited, content, objects_in
from tests.support import sampled, session, write_log

SEEDS = sampled(range(1, 4))
EDITS = 12
AMOUNTS = ("stake", "returned", "seat_stake", "insurance_stake", "insurance_returned")
ABSENT = [
    "",
    " ",
    "N/A",
    "n/a",
    "NULL",
    "null",
    "-",
    "—",
    "NaN",
    "None",
    "FALSE",
    "FALSCH",
    "faux",
    False,
    None,
]


def other_amount(chance, amount):
    amount = Decimal(amount)
    near = [amount + Decimal("0.01"), amount + 5, amount * 2, amount / 2, amount * 10, Decimal(0)]
    return chance.choice([str(each) for each in near if each != amount] + ["", "N/A"])


def other_cards(chance, cards):
    cards, place = list(cards), chance.randrange(len(cards))
    card = cards[place]
    others = [each for each in DECK if each != card]
    same_value = [each for each in others if each[0] == card[0] or {each[0], card[0]} <= set("TJQK")]
    cards[place : place + 1] = chance.choice(
        [[chance.choice(others)], [chance.choice(same_value)], [], [card, card]]
    )
    return cards


@pytest.mark.parametrize("name", sampled(FORMATS, 2))
@pytest.mark.parametrize("seed", SEEDS)
def test_no_edit_of_an_amount_or_a_card_passes(tmp_path, name, seed):
    assert audited(tmp_path, name, content(name, seed), seed).verdict == "PASS"
    chance = random.Random(f"{name} {seed}")
    for keys in (AMOUNTS, ("cards", "dealer")) * (EDITS // 2):
        log = content(name, seed)
        holder, key = chance.choice(
            [(each, key) for each in objects_in(log) for key in keys if each.get(key)]
        )
        was = holder[key]
        if key == "stake" and "name" in holder:
            continue  # A side bet that lost is right at any stake.
        if key in AMOUNTS:
            holder[key] = other_amount(chance, was)
        else:
            holder[key] = (
                other_cards(chance, was) if type(was) is list else " ".join(other_cards(chance, was.split()))
            )
        if FORMATS[name].flat and not holder[key].strip("N/A") and key not in ("stake", "returned", "cards"):
            continue  # A seat's or a round's cell may be given on one of its rows only.
        assert audited(tmp_path, name, log, seed).verdict != "PASS", (key, was, holder)


OF_A_BET = ("side_bet_returned", "behind_stake", "behind_returned")
OF_A_BET += ("behind_insurance_stake", "behind_insurance_returned")


@pytest.mark.parametrize("name", sampled(FORMATS))
def test_no_amount_of_a_side_bet_or_a_backer_can_be_changed_or_lost(tmp_path, name):
    def amounts(log):
        if FORMATS[name].flat:
            return [(row, key) for row in log for key in OF_A_BET if row[key]]
        seats = [seat for record in log for seat in record["seats"]]
        behind = objects_in([seat.get("behind") for seat in seats])
        side_bets = objects_in([seat.get("side_bets") for seat in seats])
        return [(bet, key) for bet in behind for key in ("stake", "returned")] + [
            (bet, "returned") for bet in side_bets
        ]

    assert len(amounts(content(name, 1))) == 7
    for place in range(7):
        for value, verdict in (("3", "FAIL"), ("", "INCONCLUSIVE")):
            holder, key = amounts(log := content(name, 1))[place]
            holder[key] = value
            assert audited(tmp_path, name, log).verdict == verdict, (key, holder)


OPTIONAL = {
    "round": ("table", "time", "dealer_id", "burned", "void", "resettled", "corrected", "format", "currency"),
    "seat": ("player", "currency", "insurance", "returned", "side_bets", "behind"),
    "cards": ("timed_out", "outside_rules"),
}


def fill_blanks(log, flat, spelling):
    for each in list(objects_in(log)):
        optional = each if flat else next((keys for mark, keys in OPTIONAL.items() if mark in each), ())
        for key in optional:
            # A flag that is false says no.
            if each.get(key, "") == "" and not (
                key == "insurance_offered" and "f" in str(spelling()).lower()
            ):
                each[key] = "" if key == "insurance_offered" else spelling()
    return log


@pytest.mark.parametrize("name", sampled(FORMATS, 2))
@pytest.mark.parametrize("seed", SEEDS)
def test_no_spelling_of_an_absent_value_changes_a_verdict(tmp_path, name, seed):
    chance, flat = random.Random(f"{name} {seed}"), FORMATS[name].flat
    sound = content(name, seed)
    for each in objects_in(sound):
        each.update(dict.fromkeys(each.keys() & {"shoe", "player"}, ""))
    underpaid, unreadable = copy.deepcopy(sound), copy.deepcopy(sound)
    [each for each in objects_in(underpaid) if "cards" in each][-1]["returned"] = "10"
    [each for each in objects_in(unreadable) if "cards" in each][-1]["returned"] = ""
    for log, verdict in ((sound, "PASS"), (underpaid, "FAIL"), (unreadable, "INCONCLUSIVE")):
        plain = audited(tmp_path, name, log, seed)
        for spellings in (ABSENT, [chance.choice(ABSENT)]):
            spelt = fill_blanks(copy.deepcopy(log), flat, lambda: chance.choice(spellings))  # noqa: B023
            result = audited(tmp_path, name, spelt, seed)
            assert (result.verdict, result.rounds) == (verdict, plain.rounds)
            assert [each.code for each in result.reasons] == [each.code for each in plain.reasons]
            assert result.tables is result.dealers is None


@pytest.mark.parametrize("name", [name for name, form in FORMATS.items() if form.flat])
@pytest.mark.parametrize("seed", SEEDS)
def test_one_altered_id_does_not_split_a_round(tmp_path, name, seed):
    chance = random.Random(f"{name} {seed}")
    for _ in range(EDITS // 2):
        rows = [row | {"table": "bj-1"} for row in content(name, seed)]
        ids = [row["round"] for row in rows]
        row = chance.choice([row for row in rows if ids.count(row["round"]) > 1])
        key = chance.choice(["round", "round", "shoe", "table"])
        near = [str(int(row["round"]) + step) for step in (-1, 1, 3) if key == "round"]
        row[key] = chance.choice([*near, row[key] + "0", row[key] + "x", "77"])
        result = audited(tmp_path, name, rows, seed)
        assert (result.verdict, result.rounds.total, result.rounds.unchecked) == ("INCONCLUSIVE", 11, 1), row


PROTOCOLS = {"beetek": {}, "barcode": {}, "rfid": {"map": "emulator"}, "angel-eye": {}}


def damaged(chance, message):
    """The message is spoilt in every copy, and some trace of it is left."""
    body = message.rstrip(b"\r\n")
    end, cut = message[len(body) :], chance.randrange(1, min(len(body), 6))
    junk = bytes(chance.choices(range(0x80, 0x100), k=len(body)))
    every_third = bytes(byte ^ 0x10 * (place % 3 == 1) for place, byte in enumerate(body))
    return chance.choice([body[:cut] + end, body[-cut:] + end, junk + end, every_third + end, body[:cut]])


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("seed", SEEDS)
def test_no_damage_that_could_hide_a_card_passes(tmp_path, protocol, seed):
    records, events = session(PROFILE, 6, seed)
    log, chance = write_log(tmp_path / "log", records), random.Random(f"{protocol} {seed}")
    cards = [(event.card, event.burn) for each in events for event in each]

    def verdict(place=None, extra=False):
        """`extra` puts a card there that the log does not have."""
        encoder = load_protocol(protocol, PROTOCOLS[protocol]).encoder()
        drawn = [*cards[:place], (chance.choice(DECK), False), *cards[place:]] if extra else cards
        sent = [encoder.card(*card) + encoder.flush() for card in drawn]
        if place is not None:
            sent[place] = damaged(chance, sent[place])
        capture = saved(tmp_path, b"".join(sent), "capture")
        return audit([log], PROFILE, shoe=ShoeSource(str(capture), protocol, PROTOCOLS[protocol])).verdict

    assert verdict() == "PASS"
    between_rounds = [sum(map(len, events[:count])) for count in range(len(events) + 1)]
    for place in (*between_rounds, *chance.sample(range(len(cards)), 4)):
        assert verdict(place, extra=True) != "PASS", place
    for place in (0, len(cards) - 1, *chance.sample(range(len(cards)), 4)):
        assert verdict(place) != "PASS", place
