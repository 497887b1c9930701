import random
from decimal import Decimal

import pytest

from shoecert import load_profile
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.records import record_of
from shoecert_drivers.tables.simulated import SimulatedTable
from shoecert_drivers.tables.wagers import bet_request
from shoecert_engine import Bet, InputError, OutOfCards, Refused, Round, play_round
from shoecert_engine.cards import DECK
from shoecert_engine.hands import REQUESTED_ACTIONS
from shoecert_engine.money import parse_amount
from tests.known_rounds import FAULT_PROFILE, FAULT_ROWS, FAULT_SETTINGS, WITNESSES, choose
from tests.support import sampled
from tests.wager_games import random_bet, random_game

TEN = Decimal(10)


def play(profile, settings, cards, decisions, stake="10"):
    chooser = choose(decisions)
    rules = load_profile(profile, settings).rules
    return play_round(
        rules, [Bet(1, Decimal(stake))], cards.split(), lambda s, h, up, offered: chooser(offered)
    )


@pytest.mark.parametrize("row", WITNESSES, ids=lambda row: str(*row.changed))
def test_witness(row):
    assert play(row.profile, {}, row.cards, row.decisions, row.stake).seats[0].net == Decimal(row.net)
    changed = play(row.profile, row.changed, row.cards, row.decisions, row.stake)
    assert changed.seats[0].net == Decimal(row.changed_net)


@pytest.mark.parametrize("row", FAULT_ROWS, ids=lambda row: row.fault)
def test_right_result_where_real_games_went_wrong(row):
    assert play(FAULT_PROFILE, FAULT_SETTINGS, row.cards, row.decisions).seats[0].net == Decimal(
        row.right_net
    )


@pytest.mark.parametrize(
    ("settings", "stake", "net"),
    [
        ({}, "0.05", "0.07"),
        ({"rounding": "half-up"}, "0.05", "0.08"),
        ({"rounding": "half-up", "payout_unit": "1", "blackjack_pays": "6:5"}, "7", "8"),
        ({"rounding": "up", "payout_unit": "0.5", "blackjack_pays": "6:5"}, "7", "8.5"),
        ({"blackjack_pays": "4:3"}, "10", "13.33"),
        ({}, "1" + "0" * 28 + ".02", "15" + "0" * 27 + ".03"),
    ],
)
def test_blackjack_is_paid_exactly(settings, stake, net):
    assert play("live", settings, "A 9 K 9", "", stake).seats[0].net == Decimal(net)


def test_a_surrendered_half_is_never_rounded():
    assert play("live", {"surrender": "late", "payout_unit": "1"}, "T 9 6 T", "R", "5").seats[
        0
    ].net == Decimal("-2.5")


@pytest.mark.parametrize(
    ("cards", "taken", "refused", "clause"),
    [
        ("T 7 9 T", "", "split", "LIVE-13"),
        ("8 7 8 T 8 2", "split", "split", "LIVE-17"),
        ("A 7 A T 2 2", "split", "hit", "LIVE-15"),
        ("5 7 6 T 2", "double", "hit", "LIVE-12"),
        ("T 7 9 T", "stand", "hit", "LIVE-10"),
        ("T 7 9 T", "", "insure", "LIVE-25"),
        ("T A 9 9", "", "stand", "LIVE-25"),
        ("A 7 K T", "", "hit", "LIVE-08"),
    ],
)
def test_a_refusal_names_its_clause_and_changes_nothing(cards, taken, refused, clause):
    profile = load_profile("live")
    played = Round(profile.rules, [Bet(1, TEN)], cards.split())
    for action in taken.split():
        played.act(action)
    before = played.turn, record_of(played.deal)
    with pytest.raises(Refused) as refusal:
        played.act(refused)
    assert profile.clause_for(refusal.value.topic) == clause
    assert (played.turn, record_of(played.deal)) == before


def test_a_shoe_that_runs_dry_changes_nothing():
    played = Round(load_profile("live").rules, [Bet(1, TEN)], ["T", "7", "2", "T"])
    with pytest.raises(OutOfCards):
        played.act("hit")
    played.act("stand")
    assert played.seat(1).net == -10


@pytest.mark.parametrize(("spare", "offered"), [("10", {"double", "split"}), ("9.99", set())])
def test_what_the_balance_cannot_cover_is_not_offered(spare, offered):
    played = Round(
        load_profile("live").rules, [Bet(1, TEN, "p")], ["8", "7", "8", "T"], {"p": Decimal(spare)}
    )
    assert set(played.turn.offered) == {"hit", "stand"} | offered


@pytest.mark.parametrize("value", ["1_0", "1e999999", "NaN", "", "١٠", 1.5, True, "-1", "0x10", "1" * 31])
def test_what_is_not_an_exact_amount_is_refused(value):
    with pytest.raises(InputError):
        parse_amount(value)


@pytest.mark.parametrize("seed", sampled(range(150), 15))
def test_engine_and_simulated_table_agree_on_random_rules_and_play(seed):
    profile, chance = random_game(seed), random.Random(seed)
    rules, table = profile.rules, SimulatedTable(profile.terms)
    for _ in range(25):
        # A pack of few ranks brings the pairs, aces and long hands that a full one rarely does.
        ranks = chance.choice(["A23456789TJQK", "ATK", "A2", "8T3A", "A56T", "A23QK"])
        cards = chance.choices([card for card in DECK if card[0] in ranks], k=600)
        seats = chance.sample(range(1, rules.seats + 1), chance.randint(1, rules.seats))
        bets = [random_bet(rules, seat, ["5", "7", "10", "12.35", "505"], chance) for seat in seats]
        played = Round(rules, bets, cards)
        reply = table.deal("1", cards, [bet_request(bet) for bet in bets])
        while turn := played.turn:
            told = reply["turn"]
            assert (told["seat"], told["hand"], set(told["offered"])) == (
                turn.seat,
                turn.hand,
                set(turn.offered),
            )
            action = chance.choice(turn.offered + ("split",) * ("split" in turn.offered))
            action = chance.choice(REQUESTED_ACTIONS) if chance.random() < 0.3 else action
            answer = table.act(turn.seat, action)
            assert answer["ok"] == (played.refusal(action) is None), action
            if answer["ok"]:
                played.act(action)
                reply = answer
        record = parse_round(reply["round"])
        for bet in (bet for seat in record.seats for bet in seat.side_bets):
            bet.name = rules.side_bet(bet.name).name
        assert record == record_of(played.deal)
        assert list(table.drawn) == played.deal.drawn
