"""The exact analysis, against an outside analyser and against the engine's own play."""

import csv
import random
from collections import Counter
from decimal import Decimal
from functools import cache
from math import sqrt

import pytest

from shoecert import load_profile
from shoecert_engine import Bet, play_round
from shoecert_engine.cards import RANKS
from shoecert_engine.odds import analysis as analyses
from shoecert_engine.odds.analysis import Analysis
from shoecert_engine.odds.hands import all_hands
from shoecert_engine.odds.splitting import split_worth
from shoecert_engine.odds.terms import Terms
from shoecert_engine.settings import SETTINGS, Affects, settings_that
from tests.support import PROFILES, sampled

DEALERS = {}


@cache
def analysed(name="live", **changes):
    return Analysis(load_profile(name, changes).rules, None, DEALERS)


def percent(name="live", **changes):
    return 100 * analysed(name, **changes).player_ev


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def off_the_top(pack, chance):
    """Shuffles only as far as cards are taken."""
    for place in range(len(pack)):
        other = place + int(chance.random() * (len(pack) - place))
        pack[place], pack[other] = pack[other], pack[place]
        yield pack[place]


def best_play(analysis):
    best = cache(analysis.best_action)
    return lambda seat, hand, up, offered: best(
        tuple(sorted(hand.cards)), up, offered, from_split=hand.from_split
    )


def simulated(analysis, rounds, seed, opening=""):
    """The mean net result of rounds that the engine plays off a full shoe, and its standard error."""
    rules, chance, strategy = analysis.rules, random.Random(seed), best_play(analysis)
    pack, bets, nets = list(RANKS) * 4 * rules.decks, [Bet(1, Decimal(10))], Counter()
    for card in opening:
        pack.remove(card)

    def shoe():
        yield from opening
        yield from off_the_top(pack, chance)

    for _ in range(rounds):
        nets[play_round(rules, bets, shoe(), strategy).seats[0].net] += 1
    mean = sum(float(net) / 10 * count for net, count in nets.items()) / rounds
    return mean, sqrt(sum((float(net) / 10 - mean) ** 2 * count for net, count in nets.items())) / rounds


@pytest.mark.parametrize("last", sampled([10, None]))
def test_the_dealers_odds_are_the_outside_analysers(shared, last):
    for row in list(rows(shared / "data/exact-dealer-probabilities.csv"))[:last]:
        game = {name: row.pop(name) for name in ("decks", "dealer_hits_soft_17")}
        ours = analysed(**game, max_hands=1).dealer_outcomes()[row.pop("up_card").replace("10", "T")]
        assert ours == pytest.approx({key.lstrip("p_"): float(p) for key, p in row.items()}, abs=1e-11)


@pytest.mark.exhaustive
def test_the_return_is_the_outside_analysers(shared):
    for row in rows(shared / "data/exact-game-ev.csv"):
        due = float(row.pop("player_ev_percent"))
        assert percent(**row, peek="ace-and-ten") == pytest.approx(due, abs=1e-6)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", PROFILES)
def test_the_engine_playing_the_strategy_returns_the_figure(name):
    mean, error = simulated(analysed(name), 50_000, PROFILES.index(name))
    assert abs(mean - analysed(name).player_ev) < 3.3 * error


@pytest.mark.parametrize(
    ("opening", "changes"),
    [
        ("8T8", {"dealer_blackjack_takes": "original", "max_hands": 4}),
        ("8A8", {"peek": "never", "dealer_blackjack_takes": "original", "max_hands": 4}),
        ("AAA", {"hole_card": "none", "dealer_blackjack_beats_21": False, "hit_split_aces": True}),
        (
            "A6A",
            {"resplit_aces": True, "max_hands": 4, "split_21_is_blackjack": True, "blackjack_pays": "2:1"},
        ),
        ("A5A", {"double_split_aces": True}),
        ("2T3", {"max_cards": 4, "at_max_cards": "win"}),
        ("262", {"max_cards": 3, "double_after_hit": True, "max_hands": 3}),
        ("TA6", {"surrender": "late", "insurance_pays": "3:1"}),
        ("2T3", {"max_cards": 4, "at_max_cards": "win-always"}),
        ("2A2", {"max_cards": 3, "at_max_cards": "win-always", "hole_card": "none"}),
        ("TA3", {"surrender": "early", "insurance_pays": "3:1"}),
        ("9T2", {"surrender": "early", "peek": "ace-and-ten"}),
        ("AAT", {"even_money": True, "blackjack_pays": "2:1"}),
    ],
)
@pytest.mark.exhaustive
def test_unusual_rules_on_the_hands_that_they_touch(opening, changes):
    """The opening is the seat's card, the up card and the seat's second, so the effect stands out from chance."""
    analysis = analysed(decks=1, **changes)
    first, up, second = ("A23456789T".index(card) for card in opening)
    mean, error = simulated(analysis, 15_000, 1, opening)
    assert abs(mean - analysis.opening_worth(tuple(sorted((first, second))), up)) < 3.3 * error


def test_changes_to_a_payment_are_worth_what_the_cards_say():
    blackjack = 2 * 32 * 128 / (416 * 415)
    unmatched = blackjack * (1 - 2 * 31 * 127 / (414 * 413))
    assert analysed().blackjack_chance == pytest.approx(blackjack)
    assert percent(blackjack_pays="6:5") - percent() == pytest.approx(-30 * unmatched)
    # On a stake of 5, 7.5 is rounded down to 7.
    assert percent(payout_unit=1) - percent() == pytest.approx(-10 * unmatched)
    assert analysed().insurance_ev == pytest.approx(3 * 128 / 415 - 1)


def test_even_money_and_early_surrender_are_worth_what_is_known():
    # Under an ace, a blackjack at 6:5 is worth 1.2 on the 286 cards in 413 that are not tens, and even money 1.
    gain = 100 * 2 * 32 * 128 * 31 / (416 * 415 * 414) * (1 - 1.2 * 286 / 413)
    short = {"blackjack_pays": "6:5"}
    assert percent(**short, even_money=True) - percent(**short) == pytest.approx(gain)
    assert percent(even_money=True) == pytest.approx(percent())
    # The usual tables of rule changes give 0.39 points against an ace and 0.24 against a ten.
    peeked = {"peek": "ace-and-ten"}
    assert percent(**peeked, surrender="early") - percent(**peeked) == pytest.approx(0.63, abs=0.005)


def test_a_game_of_hits_and_stands_returns_what_a_plain_count_gives():
    # From a recursion over every hand and dealer's draw of eight decks, written apart from the analysis.
    assert percent(double_on="none", max_hands=1) == pytest.approx(-2.36329041321, abs=1e-9)


def test_insurance_adds_to_the_return_only_where_it_is_offered_and_pays():
    assert percent(insurance=False) == percent()
    # At 3:1 every hand insures: half a stake, under an ace, on 128 tens in 415 cards.
    gain = 100 * 32 / 416 * (4 * 128 / 415 - 1) / 2
    generous = {"insurance_pays": "3:1"}
    assert percent(**generous) - percent(**generous, insurance=False) == pytest.approx(gain)


def test_the_settings_that_are_passed_over_move_nothing():
    passed_over = SETTINGS.keys() - settings_that(Affects.RETURN)
    others = {name: SETTINGS[name].values[-1] for name in passed_over if SETTINGS[name].values}
    others |= {"stand_on_21": False, "min_bet": 25, "max_bet": 50, "hole_card": "first"}
    assert percent("online", **others) == pytest.approx(percent("online"), abs=1e-10)


def test_the_settings_that_share_their_offers_have_the_same_ones():
    rules = load_profile("online", {"surrender": "late", "max_cards": 4, "resplit_aces": True}).rules
    hands = [cards for cards in all_hands().cards if len(cards) <= 4]
    not_in_offers = SETTINGS.keys() - settings_that(Affects.OFFERS)

    def offered(rules):
        terms = Terms(rules, rules.min_bet)
        return [terms.offers(cards) for cards in hands] + [
            terms.offers(cards, cards[0], 2) for cards in hands
        ]

    for place in (0, 1, -1):
        others = {name: SETTINGS[name].values[place] for name in not_in_offers if SETTINGS[name].values}
        assert offered(rules.changed(**others)) == offered(rules)


@pytest.mark.parametrize("decks", sampled([8, 1]))
def test_no_split_that_is_passed_over_would_have_been_best(monkeypatch, decks):
    screened = analysed("online", decks=decks, hit_split_aces=True, surrender="late")
    monkeypatch.setattr(analyses, "contending_split", split_worth)
    assert Analysis(screened.rules, None, DEALERS).player_ev == screened.player_ev


def test_the_command(cli):
    game = "--profile", "live", "--set", "peek=ace-and-ten", "--set", "decks=8"
    theory = cli("rtp", *game, "--json").json
    # Eric Farmer's analyser, for eight decks, S17, DAS and no resplit, with and without doubling after a split.
    assert theory["player_ev_percent"] == pytest.approx(-0.485780, abs=1e-6)
    worth = {(each["setting"], each["value"]): each["change_percent"] for each in theory["readings"]}
    assert worth["double_after_split", False] == pytest.approx(-0.607202 + 0.485780, abs=2e-6)
    assert worth["seat_order", "descending"] == 0
    assert theory["dealer"]["T"]["blackjack"] == pytest.approx(32 / 415)
    chart = theory["strategy"]
    assert (chart["soft 18"]["6"], chart["pair 8"]["A"]["action"]) == (
        {"action": "double", "otherwise": "stand"},
        "split",
    )
    assert "99.5142%" in cli("rtp", *game, "--no-readings").out
    assert [cli("rtp", *game, "--stake", stake).code for stake in ("0", "-1", "ten", "4")] == [2] * 4
    assert "give 50 or less" in cli("rtp", *game, "--set", "max_bet=50", "--stake", "51").err
