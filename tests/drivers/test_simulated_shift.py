"""The simulated shift keeps to the contract for event logs and ledgers, checked without the readers."""

from collections import Counter, defaultdict
from datetime import datetime
from decimal import Decimal
from itertools import islice, pairwise

import pytest

from shoecert import load_profile
from shoecert.core.paytables import SideBetEntry
from shoecert_drivers.tables.simulated import BREACHES, EVENT_COLUMNS, FAULTS, LEDGER_COLUMNS, play_shift
from shoecert_drivers.tables.simulated.shift import moves_of

HOUSE = {
    "decks": 2,
    "burn_new_shoe": 3,
    "burn_new_dealer": 2,
    "max_penetration": 75,
    "rounds_after_cut_card": 1,
    "decision_seconds": 9,
}
OTHER_GAME = {"hole_card": "first", "split_plays": "second", "max_hands": 4, "timeout_decision": "hit-to-11"}


def terms(**changes):
    return load_profile("live", HOUSE | changes).terms


@pytest.fixture(scope="module", params=[{}, OTHER_GAME], ids=["live", "other"])
def shift(request):
    profile = load_profile("live", HOUSE | request.param).with_side_bets([SideBetEntry(include="21+3")])
    return list(play_shift(profile.terms, 120, 1, table="bj", strategy="random", void_share=0.05))


def of_kind(played, kind):
    return [event for event in played.events if event["event"] == kind]


def moment(event):
    return datetime.fromisoformat(event["time"])


def hands_in(played):
    """Each seat's hands, by the contract: a split moves the second card to the next unused number."""
    seats = defaultdict(lambda: defaultdict(list))
    for event in played.events:
        if event["event"] == "card" and event["seat"] != "dealer":
            seats[int(event["seat"])][int(event["hand"])].append(event["card"])
        elif event["action"] == "split":
            hands = seats[int(event["seat"])]
            moved = hands[int(event["hand"])].pop(1)
            hands[len(hands) + 1].append(moved)
    return {seat: sorted(hands.values()) for seat, hands in seats.items()}


def recorded_hands(played):
    return {seat["seat"]: sorted(hand["cards"] for hand in seat["hands"]) for seat in played.record["seats"]}


def test_events_are_numbered_in_time_order_and_of_every_kind(shift):
    events = [event for played in shift for event in played.events]
    assert [event["id"] for event in events] == [str(number + 1) for number in range(len(events))]
    assert {tuple(event) for event in events} == {EVENT_COLUMNS}
    gaps = [(moment(later) - moment(event)).total_seconds() for event, later in pairwise(events)]
    assert min(gaps) == 0
    kinds = "bets-open bets-closed bet burn card decision reveal cut-card payout void end"
    assert {event["event"] for event in events} == set(kinds.split())


def test_events_and_ledger_have_the_records_cards_and_money(shift):
    for played in shift:
        assert hands_in(played) == recorded_hands(played)
        wagers = [
            wager
            for seat in played.record["seats"]
            for wager in (*seat["hands"], *seat.get("side_bets", ()), seat.get("insurance"))
            if wager
        ]
        rows = [row for row in played.transactions if row["round"]]
        back = "refund" if "void" in played.record else "credit"
        for key, kind, entry in (("stake", "bet", "debit"), ("returned", "payout", back)):
            due = sum(Decimal(wager[key]) for wager in wagers)
            assert sum(Decimal(event["amount"]) for event in of_kind(played, kind)) == due
            assert sum(Decimal(row["amount"]) for row in rows if row["type"] == entry) == due


def test_each_balance_follows_from_the_last(shift):
    rows = [row for played in shift for row in played.transactions]
    assert {tuple(row) for row in rows} == {LEDGER_COLUMNS}
    assert len({row["transaction"] for row in rows}) == len(rows)
    for player in {row["player"] for row in rows}:
        for last, row in pairwise(row for row in rows if row["player"] == player):
            change = Decimal(row["amount"]) * (-1 if row["type"] == "debit" else 1)
            assert 0 <= Decimal(row["balance"]) == Decimal(last["balance"]) + change


def test_a_backer_is_debited_for_each_double_and_split_that_is_followed():
    ratios = set()
    for played in play_shift(terms(bet_behind="follows"), 25, 1, strategy="random"):
        for seat in played.record["seats"]:
            ratio = sum(Decimal(hand["stake"]) for hand in seat["hands"]) / Decimal(seat["stake"])
            for backer in seat.get("behind", ()):
                rows = [row for row in played.transactions if row["player"] == backer["player"]]
                debited = sum(Decimal(row["amount"]) for row in rows if row["type"] == "debit")
                assert debited == ratio * Decimal(backer["stake"])
                ratios.add(ratio)
    assert ratios >= {1, 2}


def house_breaches(shift):
    """The round and the setting of each breach of HOUSE."""
    last, dealt, further = {}, 0, None
    for played in shift:
        record, burned = played.record, len(of_kind(played, "burn"))
        assert burned == record["burned"] == len(played.burned)
        if record["shoe"] != last.get("shoe"):
            dealt, further = 0, None
            found = {"burn_new_shoe": burned != 3}
        else:
            found = {"burn_new_dealer": burned != (2 if record["dealer_id"] != last["dealer_id"] else 0)}
        further = further if further is None else further + 1
        waits, began = [], None
        for event in played.events:
            if event["timed_out"]:
                waits.append((moment(event) - moment(began)).total_seconds())
            # A later seat's decision may have come before its turn.
            began = event if event["event"] == "card" or played.breach else began
        found |= {
            "max_penetration": dealt + burned > 78,
            "rounds_after_cut_card": (further or 0) > 1,
            "decision_seconds": min(waits, default=9) < 9,
        }
        yield from ((record["round"], setting) for setting, is_breached in found.items() if is_breached)
        last, dealt = record, dealt + burned + len(played.cards)
        further = 0 if of_kind(played, "cut-card") else further


def test_a_sound_shift_keeps_the_houses_procedure(shift):
    assert list(house_breaches(shift)) == []
    assert {played.breach for played in shift} == {None}
    assert {played.record["burned"] for played in shift} == {0, 2, 3}
    assert any(event["timed_out"] for played in shift for event in played.events)


def test_each_breach_happens_once_and_no_sooner_than_asked():
    asked = {2 + 3 * place: name for place, name in enumerate(BREACHES)}
    shift = list(play_shift(terms(), 200, 2, breaches=asked, strategy="random"))
    breached = {played.breach: played.record["round"] for played in shift if played.breach}
    assert Counter(played.breach for played in shift if played.breach) == Counter(list(BREACHES))
    assert all(int(breached[name]) >= number for number, name in asked.items())
    assert set(house_breaches(shift)) == {
        (breached[name], breach.setting) for name, breach in BREACHES.items() if breach.setting
    }


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("no-burn-new-shoe", {"burn_new_shoe": 0}),
        ("extra-burn-new-dealer", {"burn_new_dealer": "unchecked"}),
        ("round-after-cut-card", {"shuffle": "per-round"}),
        ("cut-card-too-deep", {"max_penetration": 100}),
        ("hole-card-shown-early", {"hole_card": "none"}),
    ],
)
def test_a_breach_applies_only_where_it_can_happen_and_is_one(name, changes):
    assert (BREACHES[name].applies(terms()), BREACHES[name].applies(terms(**changes))) == (True, False)


def test_a_shift_is_lazy_and_repeats_with_its_seed():
    first, again, other = (list(islice(play_shift(terms(), 10**12, seed), 5)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.exhaustive
def test_the_events_of_a_faulty_table_have_the_cards_of_its_record():
    settings = terms()
    for name in (name for name, fault in FAULTS.items() if fault.shows_in == "play"):
        for played in play_shift(settings, 20, 1, faults=[name], strategy="random"):
            dealt = [event["card"] for event in of_kind(played, "card") if event["seat"] != "dealer"]
            held = [card for hands in recorded_hands(played).values() for hand in hands for card in hand]
            assert sorted(dealt) == sorted(held), name


@pytest.mark.parametrize(
    ("play", "message"),
    [
        (lambda: play_shift(terms(), 1, 1, breaches={1: "late"}), "no breach 'late'"),
        (lambda: play_shift(terms(burn_new_shoe=100), 1, 1), "a burn of 100 cards"),
        (lambda: moves_of(terms(), ["T", "7", "9", "K"], [{"seat": 1, "stake": "5"}], []), "unfinished"),
        (
            lambda: moves_of(terms(), ["T", "7", "9", "K"], [{"seat": 1, "stake": "5"}], [(1, "split")]),
            "not offered",
        ),
    ],
)
def test_what_cannot_be_played_is_refused(play, message):
    with pytest.raises(ValueError, match=message):
        play()
