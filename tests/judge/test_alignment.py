"""When the shoe and the log disagree."""

import random

import pytest

from shoecert_drivers.shoes.events import CardRead, Gap, Noise, Unread
from shoecert_engine.cards import DECK
from tests.support import blamed, flat, hand, judged, round_of, sampled, seat, session, settled

PROFILE = settled()


def other_than(event, chance):
    return CardRead(chance.choice([card for card in DECK if card != event.card]))


def spoil(events, how, chance):
    """One silent reader fault among a round's dealt cards."""
    dealt = [place for place, event in enumerate(events) if not event.burn]
    place = chance.choice(dealt)
    if how == "swap":
        place = chance.choice([p for p in dealt[:-1] if events[p] != events[p + 1]])
        events[place : place + 2] = events[place + 1], events[place]
    else:
        same = events[place]
        events[place : place + 1] = {
            "drop": [],
            "double": [same, same],
            "misread": [other_than(same, chance)],
        }[how]


def misplaced_blame(seed, marks_burns):
    """The rounds that are blamed without a fault, or have one and are not blamed exactly once."""
    chance, profile = random.Random(seed), settled("online") if seed % 3 == 0 else PROFILE
    records, events = session(profile, 2000, seed)
    faulty = sorted(chance.sample(range(1, 1999), 20))
    edges = {n for n in faulty if events[n][0].card == events[n - 1][-1].card}
    for number in faulty:
        spoil(events[number], chance.choice(["drop", "double", "misread", "swap"]), chance)
    stream = flat(events) if marks_burns else [CardRead(event.card) for event in flat(events)]
    result = judged(records, profile, stream)
    found, missed = [int(finding.round) - 1 for finding in result.findings], []
    for due in faulty:
        allowed = [number for number in (due, due - (due in edges)) if number in found]
        found.remove(allowed[0]) if allowed else missed.append(due)
    assert result.rounds.unchecked == 0
    return [number + 1 for number in sorted(found + missed)]


@pytest.mark.parametrize("seed", sampled([10, 1, 0, 3, 128, 130]))
def test_scattered_reader_faults_blame_their_own_rounds(seed):
    assert misplaced_blame(seed, marks_burns=seed % 2 == 0) == []


@pytest.mark.parametrize("how", ["drop", "double", "misread", "swap"])
def test_a_fault_in_every_round_blames_every_round(how):
    chance = random.Random(5)
    records, events = session(PROFILE, 60, 5)
    for cards in events[1:-1]:
        spoil(cards, how, chance)
    result = judged(records, PROFILE, flat(events))
    assert result.rounds.failed >= 57
    assert result.rounds.unchecked == 0


def rounds(*shoes):
    """One-seat rounds that push, each from its four cards in shoe order."""
    records = []
    for number, shoe in enumerate(shoes, 1):
        first, up, second, hole = shoe.split()
        records.append(
            round_of(f"{up} {hole}", seat(hand(f"{first} {second}", "stand", "10")), number=number)
        )
    return records


def read(text):
    special = {"??": Unread("no read"), "gap": Gap("unplugged"), "noise": Noise(b"\xff")}
    return [special.get(word) or CardRead(word.strip("*"), word.endswith("*")) for word in text.split()]


A, B, C, D = "9S 9H TS TH", "8D 8C JD JC", "7S 7H QS QH", "KD KC 9D 9C"
LIKE_B = "TH TC 8D 8C"


@pytest.mark.parametrize(
    ("shoe", "verdict", "found", "unchecked"),
    [
        (f"{A} {B} {C} {D}", "PASS", [], 0),
        (f"2S* {A} 3S* 4S* {B} {C} {D} 5S*", "PASS", [], 0),
        (f"{A} 8D noise 8C JD JC {C} {D}", "INCONCLUSIVE", [], 1),
        (f"{A} noise {B} {C} {D}", "INCONCLUSIVE", [], 1),
        (f"noise {A} {B} {C} {D}", "INCONCLUSIVE", [], 0),
        (f"{A} {B} {C} {D} noise", "INCONCLUSIVE", [], 0),
        (f"{A} {B} {C} {D} gap", "PASS", [], 0),
        (f"2S 9H TS TH {B} {C} {D}", "FAIL", ["1"], 0),
        (f"9S TS TH {B} {C} {D}", "FAIL", ["1"], 0),
        (f"9S 9H TS {B} {C} {D}", "FAIL", ["1"], 0),
        (f"{A} {B} {C} KD KC 9D 2S", "FAIL", ["4"], 0),
        (f"{A} {B} {C} KD 9D 9C", "FAIL", ["4"], 0),
        (f"{A} 8H 8C JD JC {C} {D}", "FAIL", ["2"], 0),
        (f"{A} 2S 3S {B} {C} {D}", "FAIL", ["2"], 0),
        (f"{A} TH {B} {C} {D}", "FAIL", ["1"], 0),
        (f"{A} 8D {B} {C} {D}", "FAIL", ["2"], 0),
        (f"9S 9H TS 8D TH 8C JD JC {C} {D}", "FAIL", ["1"], 0),
        (f"{A} {B} {C} {D} 9C", "FAIL", ["4"], 0),
        (f"9S {A} {B} {C} {D}", "FAIL", ["1"], 0),
        (f"{A} {C} {D}", "FAIL", ["2"], 0),
        (f"{A} 2S 3S 4S 5S 6S {C} {D}", "FAIL", ["2"], 0),
        (f"{A} 8D 8C 2S* JD JC {C} {D}", "FAIL", ["2"], 0),
        (f"{A} 8D ?? JD 2S {C} {D}", "FAIL", ["2"], 0),
        (f"{A} 8D ?? JD JC {C} {D}", "INCONCLUSIVE", [], 1),
        (f"{A} 8D 8C JD ?? {C} {D}", "INCONCLUSIVE", [], 1),
        (f"{A} ?? {B} {C} {D}", "INCONCLUSIVE", [], 1),
        (f"{A} 8D noise JD JC {C} {D}", "INCONCLUSIVE", [], 1),
        (f"{A} gap {B} {C} {D}", "INCONCLUSIVE", [], 1),
        (f"{A} 8D gap QS QH {D}", "INCONCLUSIVE", [], 2),
        (f"{A} 8D gap QH KD KC 9D 2S", "FAIL", ["4"], 2),
        (f"9H TS TH {B} {C} {D}", "INCONCLUSIVE", [], 1),
        (f"JC {C} {D}", "INCONCLUSIVE", [], 2),
        (f"{A} {B} {C} KD KC 9D", "INCONCLUSIVE", [], 1),
        (f"{A} 8D", "INCONCLUSIVE", [], 3),
        (f"2S {A} {B} {C} {D}", "INCONCLUSIVE", [], 0),
        (f"{A} {B} {C} {D} 2S", "INCONCLUSIVE", [], 0),
        ("", "INCONCLUSIVE", [], 4),
    ],
)
@pytest.mark.parametrize("batch", [1, 100])
def test_the_cases(shoe, verdict, found, unchecked, batch):
    result = judged(rounds(A, B, C, D), PROFILE, read(shoe), batch)
    assert (result.verdict, blamed(result)) == (verdict, [(number, "shoe") for number in found])
    assert result.rounds.unchecked == unchecked


@pytest.mark.parametrize("shoe", [f"{A} TC 8D 8C {C}", f"{A} TH {LIKE_B} {C}"])
def test_where_two_rounds_fit_equally_the_earlier_is_blamed_and_both_are_named(shoe):
    result = judged(rounds(A, LIKE_B, C), PROFILE, read(shoe))
    assert blamed(result) == [("1", "shoe")]
    assert "round 2" in result.findings[0].message


@pytest.mark.parametrize(
    ("burned", "between", "verdict"),
    [
        (2, "2S 3S", "PASS"),
        (2, "2S* 3S*", "PASS"),
        (1, "??", "PASS"),
        (2, "2S*", "FAIL"),
        (1, "2S 3S", "FAIL"),
        (1, "", "FAIL"),
        (0, "2S*", "FAIL"),
    ],
)
def test_burns(burned, between, verdict):
    records = rounds(A, B, C, D)
    records[1]["burned"] = burned
    result = judged(records, PROFILE, read(f"{A} {between} {B} {C} {D}"))
    assert (result.verdict, blamed(result)) == (verdict, [("2", "shoe")] * (verdict == "FAIL"))


def test_identical_rounds_do_not_confuse_it():
    result = judged(rounds(*[A] * 8), PROFILE, read(" ".join([A] * 3 + ["9S TS TH"] + [A] * 4)))
    assert blamed(result) == [("4", "shoe")]


def test_a_void_round_is_matched_in_any_order():
    records = rounds(A, B, C)
    records[1]["void"] = "misdeal"
    assert judged(records, PROFILE, read(f"{A} JC JD 8C 8D {C}")).verdict == "PASS"
    assert blamed(judged(records, PROFILE, read(f"{A} JC 2D 8C 8D {C}"))) == [("2", "shoe")]


def test_a_suit_counts_only_where_both_sides_give_it():
    assert judged(rounds("9 9 T T", B), PROFILE, read(f"{A} {B}")).verdict == "PASS"
    assert judged(rounds(A, B), PROFILE, read("9 9 T T 8 8 J J")).verdict == "PASS"
    assert judged(rounds("9 9 T TD", B), PROFILE, read(f"{A} {B}")).verdict == "FAIL"


@pytest.mark.parametrize("missing", [1, 5, 300])
def test_rounds_missing_from_the_log_are_one_finding(missing):
    records, events = session(PROFILE, 400)
    result = judged(records[:40] + records[40 + missing :], PROFILE, flat(events))
    assert blamed(result) == [(str(41 + missing), "shoe")]


@pytest.mark.parametrize("lost", [1, 3, 300])
def test_a_gap_costs_only_its_own_rounds(lost):
    records, events = session(PROFILE, 400)
    stream = [
        *flat(events[:40]),
        *events[40][:3],
        Gap("unplugged"),
        *events[40 + lost][-2:],
        *flat(events[41 + lost :]),
    ]
    result = judged(records, PROFILE, stream)
    assert (result.verdict, result.findings, result.rounds.unchecked) == ("INCONCLUSIVE", [], lost + 1)


def test_an_unreadable_record_costs_only_its_round():
    records, events = session(PROFILE, 30)
    del records[10]["dealer"]
    spoil(events[11], "misread", random.Random(1))
    result = judged([*records[:20], records[19], *records[20:]], PROFILE, flat(events))
    assert blamed(result) == [("11", "record"), ("12", "shoe"), ("20", "record")]
    assert result.rounds.passed == 28


@pytest.mark.parametrize("late", sampled([7, 1, 700]))
def test_either_stream_may_start_late(late):
    records, events = session(PROFILE, 800)
    late_log = judged(records[late:], PROFILE, flat(events))
    late_capture = judged(records, PROFILE, flat(events[late:]))
    for result in (late_log, late_capture):
        assert (result.verdict, result.findings, result.rounds.passed) == ("INCONCLUSIVE", [], 800 - late)


@pytest.mark.parametrize("name", ["live", "online"])
def test_a_capture_from_another_table_blames_nobody(name):
    records, _ = session(settled(name), 300, seed=1)
    result = judged(records, settled(name), flat(session(settled(name), 300, seed=2)[1]))
    assert (result.verdict, result.findings, result.rounds.passed) == ("INCONCLUSIVE", [], 0)


@pytest.mark.parametrize(
    ("name", "suits"),
    [
        ("online", "HDCS"),
        *(pytest.param("live", suits, marks=pytest.mark.exhaustive) for suits in ("SDHC", "HDCS")),
    ],
)
def test_a_reader_with_its_suits_crossed_fails_and_is_not_taken_for_another_table(name, suits):
    records, events = session(settled(name), 60, seed=1)
    crossed = str.maketrans("SHDC", suits)
    wrong = [
        n
        for n, cards in enumerate(events, 1)
        if any(e.card.translate(crossed) != e.card and not e.burn for e in cards)
    ]
    result = judged(
        records, settled(name), [CardRead(e.card.translate(crossed), e.burn) for e in flat(events)]
    )
    assert (blamed(result), result.inconclusive) == ([(str(n), "shoe") for n in wrong], [])


def test_a_doubled_last_card_and_a_dropped_first_are_the_stream_of_one_misread():
    result = judged(rounds(A, B, C, D), PROFILE, read(f"{A} TH 8C JD JC {C} {D}"))
    assert (blamed(result), result.findings[0].cause) == ([("2", "shoe")], "a card read differently")
