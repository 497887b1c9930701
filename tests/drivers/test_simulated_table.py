"""The simulated table against results worked out from the rules."""

import json
from collections import Counter
from decimal import Decimal
from itertools import islice

import pytest

from shoecert_drivers.tables.simulated import FAULTS, SimulatedTable, play_session
from tests.drivers.simulated_wagers import WAGER_FAULTS
from tests.known_rounds import FAULT_ROWS, FAULT_SETTINGS, WITNESSES, choose

LIVE = {
    "decks": 8, "blackjack_pays": "3:2", "insurance_pays": "2:1", "dealer_hits_soft_17": False,
    "peek": "ace", "hole_card": "second", "shuffle": "per-shoe", "dealer_blackjack_takes": "all",
    "dealer_blackjack_beats_21": True, "dealer_draws": "if-hands-remain", "split_by": "value",
    "max_hands": 2, "split_deal": "both-first", "resplit_plays": "next", "split_21_is_blackjack": False,
    "resplit_aces": False, "hit_split_aces": False, "double_split_aces": False, "double_after_split": True,
    "double_after_hit": False, "double_on": "any", "surrender": "none", "stand_on_21": True, "max_cards": 0,
    "at_max_cards": "stand", "seat_order": "ascending", "payout_unit": "0.01", "rounding": "down",
    "seats": 7, "seats_per_player": 1, "min_bet": "5", "max_bet": "none", "chips": "any",
    "betting_seconds": 20, "unseat_lock_seconds": 10, "idle_rounds": 3, "unconfirmed_extra_seat": "minimum",
    "insurance": True, "split_plays": "first",
}  # fmt: skip
ONLINE = LIVE | {
    "shuffle": "per-round", "dealer_draws": "after-busts", "split_by": "rank", "max_hands": 4,
    "max_cards": 8, "seats": 1, "min_bet": "1", "betting_seconds": 0,
}  # fmt: skip
PROFILES = {"live": LIVE, "online": ONLINE}
# The faults of other wagers and settings have their rounds in test_simulated_wager_faults.py.
OF_PLAY = [
    name
    for name, fault in FAULTS.items()
    if fault.shows_in in ("play", "offers") and name not in WAGER_FAULTS
]
SECOND_FIRST = {"split_plays": "second"}
IGNORED_SETTINGS = {
    "first-half-plays-first": SECOND_FIRST,
    "forbidden-insurance": {"insurance": False},
    "forbidden-double": {"double_on": "none"},
}
ONE_BET = [{"seat": 1, "stake": "10"}]


def play(cards, decisions, settings=LIVE, faults=(), stakes=("10",)):
    table = SimulatedTable(settings, faults)
    bets = [{"seat": seat, "stake": stake} for seat, stake in enumerate(stakes, start=1)]
    reply = table.deal("1", cards.split(), bets)
    chooser = choose(decisions)
    while turn := reply.get("turn"):
        reply = table.act(turn["seat"], chooser(turn["offered"]))
    return reply["round"]


def hands(record):
    return [hand for seat in record["seats"] for hand in seat["hands"]]


def layout(record):
    return " / ".join(" ".join(cards) for cards in [*(h["cards"] for h in hands(record)), record["dealer"]])


def net(record):
    wagers = hands(record) + [seat["insurance"] for seat in record["seats"] if "insurance" in seat]
    return sum(Decimal(wager["returned"]) - Decimal(wager["stake"]) for wager in wagers)


@pytest.mark.parametrize("row", WITNESSES, ids=lambda row: next(iter(row.changed)))
def test_witness(row):
    for changed, expected in (({}, row.net), (row.changed, row.changed_net)):
        record = play(row.cards, row.decisions, PROFILES[row.profile] | changed, stakes=[row.stake])
        assert net(record) == Decimal(expected)


@pytest.mark.parametrize("row", FAULT_ROWS, ids=lambda row: row.fault)
def test_reported_fault(row):
    settings = LIVE | FAULT_SETTINGS
    sound = play(row.cards, row.decisions, settings)
    faulty = play(row.cards, row.decisions, settings, [row.fault])
    assert net(sound) == Decimal(row.right_net)
    assert FAULTS[row.fault].applies(settings)
    assert faulty != sound
    if row.faulty_net is None:
        assert hands(faulty)[0]["actions"][:2] == ["hit", "split"]
    else:
        assert net(faulty) == Decimal(row.faulty_net)


@pytest.mark.parametrize(
    ("faults", "expected"),
    [
        ([], "T K / J Q / 9 8"),
        (["hole-card-out-of-turn"], "T Q / J 8 / 9 K"),
        (["seat-skipped"], "T 9 / K 8 / J Q"),
        (["seats-cards-swapped"], "J Q / T K / 9 8"),
        (["hand-a-card-short"], "T K / J / 9 Q"),
    ],
)
def test_misdeals(faults, expected):
    assert layout(play("T J 9 K Q 8", "", faults=faults, stakes=["10", "20"])) == expected


@pytest.mark.parametrize(
    ("faults", "expected"),
    [
        ([], ["25", "40"]),
        (["seats-payouts-swapped"], ["40", "25"]),
        (["blackjack-pays-6-to-5"], ["22", "40"]),
        (["payout-a-cent-short"], ["24.99", "39.99"]),
        (["errors-that-cancel"], ["26", "39"]),
        (["blackjack-pays-6-to-5", "payout-a-cent-short"], ["21.99", "39.99"]),
    ],
)
def test_mispayments(faults, expected):
    record = play("A J 9 K Q 8", "", faults=faults, stakes=["10", "20"])
    assert [hand["returned"] for hand in hands(record)] == expected


@pytest.mark.parametrize(("faults", "held"), [([], 8), (["ninth-card"], 9)])
def test_ninth_card(faults, held):
    assert len(hands(play("2 T 2 T" + " 2" * 9, "H " * 9, ONLINE, faults))[0]["cards"]) == held


@pytest.mark.parametrize(
    ("changed", "cards", "decisions", "expected", "expected_net"),
    [
        ({"hole_card": "first"}, "T A T 9", "", "T T / 9 A", "0"),
        ({"hole_card": "none"}, "6 A 5 9 K", "I D", "6 5 9 / A K", "-10"),
        ({"hole_card": "none"}, "T 5 6 T 4", "H", "T 6 T / 5 4", "-10"),
        ({"surrender": "late"}, "T 9 6 5", "R", "T 6 / 9 5", "-5"),
        ({"surrender": "late"}, "T T 6 A", "R", "T 6 / T A", "-10"),
        ({"dealer_draws": "always"}, "A 9 K 5 7", "", "A K / 9 5 7", "15"),
        ({"dealer_draws": "after-busts"}, "A 9 K 5", "", "A K / 9 5", "15"),
        ({"stand_on_21": False}, "5 9 6 9 T 2", "H H", "5 6 T 2 / 9 9", "-10"),
        ({"max_hands": 3}, "K 9 Q 9 J 2 3 4", "P P", "K 3 / J 4 / Q 2 / 9 9", "-30"),
        ({"max_hands": 3, "resplit_plays": "last"}, "K 9 Q 9 J 2 3 4", "P P", "K 3 / Q 2 / J 4 / 9 9", "-30"),
        ({"max_hands": 3, "resplit_aces": True}, "A 9 A 9 A 9 8 7", "P P", "A 8 / A 7 / A 9 / 9 9", "20"),
        ({"double_split_aces": True}, "A 9 A 9 2 9 7", "P D S", "A 2 7 / A 9 / 9 9", "30"),
        ({"dealer_blackjack_takes": "original"}, "8 T 8 A 7 3 T 9", "P H D", "8 7 T / 8 3 9 / T A", "-20"),
        (SECOND_FIRST, "K 9 Q 9 2 3 4", "P H", "Q 3 4 / K 2 / 9 9", "-20"),
        (SECOND_FIRST | {"split_deal": "one-at-a-time"}, "K 9 Q 9 2 8 3", "P H", "Q 2 8 / K 3 / 9 9", "0"),
        (SECOND_FIRST | {"max_hands": 3}, "K 9 Q 9 2 J 3 4", "P P", "J 4 / Q 3 / K 2 / 9 9", "-30"),
        ({"double_on": "10-11"}, "4 9 5 9 T", "D|H", "4 5 T / 9 9", "10"),
        ({"payout_unit": "4", "rounding": "half-up"}, "T A T 8", "I", "T T / A 8", "8"),
        ({"payout_unit": "4", "rounding": "up"}, "T A 9 K", "I", "T 9 / A K", "6"),
    ],
)
def test_other_settings(changed, cards, decisions, expected, expected_net):
    record = play(cards, decisions, LIVE | changed)
    assert (layout(record), net(record)) == (expected, Decimal(expected_net))


def test_the_split_is_on_the_half_that_plays_first():
    record = play("K 9 Q 9 2 3", "P S S", LIVE | SECOND_FIRST)
    assert [hand["actions"] for hand in hands(record)] == [["split", "stand"], ["stand"]]


@pytest.mark.parametrize(
    ("name", "cards", "decisions", "right", "wrong"),
    [
        ("first-half-plays-first", "K 9 Q 9 2 T 8", "P S H", 20, -20),
        ("forbidden-insurance", "T A 9 K", "I", -10, 0),
        ("forbidden-double", "5 9 6 9 T", "D|H", 10, 20),
    ],
)
def test_a_table_that_ignores_a_setting(name, cards, decisions, right, wrong):
    settings = LIVE | IGNORED_SETTINGS[name]
    assert [net(play(cards, decisions, settings, faults)) for faults in ([], [name])] == [right, wrong]


def test_descending_seats_are_dealt_first_and_listed_last():
    record = play("T J 9 K Q 8", "", LIVE | {"seat_order": "descending"}, stakes=["10", "20"])
    assert layout(record) == "J Q / T K / 9 8"


def test_refusals_change_nothing():
    table = SimulatedTable(LIVE)
    assert not table.act(1, "stand")["ok"]
    reply = table.deal("7", ["10S", "9H", "8D", "TC", "2C"], [{"seat": 2, "stake": "10", "player": "p"}])
    assert reply == {"ok": True, "turn": {"seat": 2, "hand": 1, "offered": ["hit", "stand", "double"]}}
    refused = [table.act(2, "split"), table.act(1, "hit"), table.act(2, "insure"), table.act(2, "fold")]
    refused += [table.deal("8", [], bets) for bets in ([], ONE_BET * 2, [{"seat": 8, "stake": "5"}])]
    assert all(not reply["ok"] and reply["reason"] for reply in refused)
    assert table.drawn == ["TS", "9H", "8D", "TC"]
    hand = {"cards": ["TS", "8D"], "actions": ["stand"], "stake": "10", "returned": "0"}
    seat = {"seat": 2, "player": "p", "stake": "10", "insurance_offered": False, "hands": [hand]}
    assert table.act(2, "stand")["round"] == {"round": "7", "dealer": ["9H", "TC"], "seats": [seat]}
    assert not table.act(2, "stand")["ok"]


@pytest.mark.parametrize(
    ("balance", "offered"),
    [("14", ["hit", "stand"]), ("15", ["insure", "decline"])],
)
def test_what_the_balance_cannot_cover_is_not_offered(balance, offered):
    table = SimulatedTable(LIVE | {"chips": "any"})
    table.handle({"op": "reset", "balances": {"p": balance}})
    for op in ("sit", "chip", "confirm"):
        assert table.handle({"op": op, "player": "p", "seat": 1, "amount": "10"})["ok"]
    assert table.handle({"op": "start", "round": "1", "cards": list("8A89")})["turn"]["offered"] == offered


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: SimulatedTable(LIVE, ["push-looses"]), "did you mean 'push-loses'"),
        (lambda: SimulatedTable(LIVE | {"peek": "often"}), "peek cannot be"),
        (lambda: SimulatedTable(LIVE).deal("1", ["T", "9"], ONE_BET), "ran out after 2"),
        (lambda: SimulatedTable(LIVE).deal("1", ["ZZ"], ONE_BET), "not a card"),
        (lambda: SimulatedTable(LIVE).deal("1", [], [{"seat": 1, "stake": 0.1}]), "plain decimal"),
        (lambda: play_session(LIVE, 1, 1, strategy="wild"), "no strategy"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_faults_that_do_not_apply():
    def left_out(settings):
        return {name for name in OF_PLAY if not FAULTS[name].applies(settings)}

    assert left_out(LIVE) == {"no-peek-under-ten", "ninth-card", *IGNORED_SETTINGS}
    assert left_out(ONLINE) == {
        "no-peek-under-ten", "dealer-draws-after-all-bust", "split-needs-same-rank",
        "seat-skipped", "seats-cards-swapped", "seats-payouts-swapped", *IGNORED_SETTINGS,
    }  # fmt: skip


@pytest.mark.parametrize("name", OF_PLAY)
def test_each_fault_shows_in_a_session(name):
    settings = LIVE | FAULT_SETTINGS | {"max_cards": 4} | IGNORED_SETTINGS.get(name, {})
    sound, faulty = (play_session(settings, 3000, 1, faults, strategy="random") for faults in ([], [name]))
    assert any(one != other for one, other in zip(sound, faulty, strict=True))


def test_all_faults_together_still_finish_their_rounds():
    assert len(list(play_session(LIVE, 100, 1, FAULTS, strategy="random"))) == 100


def test_sessions_are_seeded_and_streamed():
    first, again, other = (list(islice(play_session(LIVE, 10**12, seed), 30)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("strategy", ["sensible", "random"])
@pytest.mark.parametrize("shuffle", ["per-shoe", "per-round"])
def test_sessions_stay_within_the_pack_and_the_limits(shuffle, strategy):
    settings = LIVE | {"decks": 1, "max_hands": 4, "shuffle": shuffle, "max_bet": "40"}
    seen, shoe, stakes = Counter(), None, set()
    for number, played in enumerate(play_session(settings, 300, 3, strategy=strategy, table="t"), start=1):
        record = json.loads(json.dumps(played.record))
        assert (record["round"], record["table"]) == (str(number), "t")
        assert record.get("burned", 0) == len(played.burned) == (record["shoe"] != shoe)
        if record["shoe"] != shoe or shuffle == "per-round":
            seen.clear()
        shoe = record["shoe"]
        seen.update(played.burned + played.cards)
        assert max(seen.values()) == 1
        assert sorted(played.cards) == sorted(layout(record).replace("/", "").split())
        stakes |= {int(seat["stake"]) for seat in record["seats"]}
    assert (min(stakes), max(stakes)) == (5, 40)
