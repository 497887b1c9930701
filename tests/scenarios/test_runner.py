from decimal import Decimal
from pathlib import Path
from random import Random

import pytest

from shoecert.core.paytables import SideBetEntry
from shoecert.core.profile import built_in_profiles, load_profile
from shoecert.scenarios.clauses import traced
from shoecert.scenarios.features import compile_text
from shoecert.scenarios.runner import run_scenario
from shoecert.scenarios.script import Script
from shoecert.scenarios.steps.forms import FORMS, PLAY_FORMS, match
from shoecert_engine import Bet, Refused, Round
from tests.support import built_in_scenarios, sampled

LIVE = load_profile("live").with_side_bets([SideBetEntry(include="Any Pair")]).rules

NINETEEN = "seat 1 stakes 10 and is dealt T 9; the dealer shows 8 over a hidden T"
STOOD = f"{NINETEEN}; seat 1 stands"
TWO = f"{NINETEEN}; seat 2 stakes 10 and is dealt T 7"
BOTH = "seat 2 stands; seat 1 stands"
SIXTEEN = "seat 1 stakes 10 and is dealt T 9; the dealer shows 6 over a hidden T; seat 1 stands"
SPLIT = "seat 1 stakes 10 and is dealt 9 9; the dealer shows 8 over a hidden T; seat 1 splits and draws T 8"
HALVES = f"{SPLIT}; seat 1 stands; seat 1 stands"
ACE = "seat 1 stakes 10 and is dealt T 9; the dealer shows A over a hidden 7"
INSURED = f"{ACE}; seat 1 takes insurance; seat 1 stands"
ANY_PAIR = 'the side bet "Any Pair"'
NINES = (
    f"seat 1 stakes 10 and is dealt 9S 9D; seat 1 bets 2 on {ANY_PAIR}; the dealer shows 8 over a hidden T"
)
BACKED = f"{INSURED}; Bob bets 20 behind seat 1 and insures; Cat bets 6 behind seat 1"
NATURAL = "seat 1 stakes 10 and is dealt A K; the dealer shows A over a hidden 7"


def run(steps, tags="@LIVE-05", **settings):
    text = f"Feature: f\n{tags}\nScenario: s\n" + "".join(f"* {step}\n" for step in steps.split("; "))
    (scenario,) = compile_text(text, Path("f.feature"))
    return run_scenario(scenario, LIVE.changed(**{"bet_behind": "chooses"} | settings))


EXPECTATIONS = [
    (f"{NINETEEN}; ?; seat 1 stands", "seat 1 is offered hit", "seat 1 is offered hit and split"),
    (
        f"{NINETEEN}; ?; seat 1 stands",
        "seat 1 is offered only hit, stand, double",
        "seat 1 is offered only hit",
    ),
    (f"{NINETEEN}; ?; seat 1 stands", "seat 1 is not offered split", "seat 1 is not offered split or hit"),
    (f"{NINETEEN}; ?; seat 1 stands", "seat 1 totals hard 19", "seat 1 is asked nothing more"),
    (f"{INSURED}; ?", "seat 1 is asked nothing more", "seat 1 is not offered insurance"),
    (f"{STOOD}; ?", "seat 1 is not offered insurance", "seat 1 is not offered hit"),
    (
        f"{SPLIT}; ?; seat 1 stands; seat 1 stands",
        "hand 1 of seat 1 is offered hit",
        "hand 2 of seat 1 is offered hit",
    ),
    (
        f"{SPLIT}; seat 1 stands; ?; seat 1 stands",
        "hand 1 of seat 1 is asked nothing more",
        "hand 2 of seat 1 is asked nothing more",
    ),
    (
        f"{NINETEEN}; ?; seat 1 stands",
        "seat 1 tries to split and is refused",
        "seat 1 tries to hit and is refused",
    ),
    (
        f"{TWO}; ?; {BOTH}",
        "seat 2 tries to hit out of turn and is refused",
        "seat 2 tries to hit and is refused",
    ),
    (f"{TWO}; ?; {BOTH}", "it is the turn of seat 1", "it is the turn of seat 2"),
    (f"{TWO}; seat 2 stands; ?; seat 1 stands", "seat 1 is offered hit", "it is the turn of seat 1"),
    (f"{STOOD}; ?", "seat 1 holds T 9", "seat 1 holds 9 T"),
    (f"{STOOD}; ?", "seat 1 totals 19", "seat 1 totals 18"),
    (f"{STOOD}; ?", "seat 1 totals hard 19", "seat 1 totals soft 19"),
    (f"{STOOD}; ?", "seat 1 has no blackjack", "seat 1 has blackjack"),
    (f"{STOOD}; ?", "the dealer totals 18", "the dealer has bust"),
    (f"{HALVES}; ?", "hand 2 of seat 1 totals 17", "seat 1 totals 19"),
    (f"{HALVES}; ?", "seat 1 has 20 at stake", "hand 1 of seat 1 has 20 at stake"),
    (f"{INSURED}; ?", "seat 1 has 5 at stake on insurance", "seat 1 has 15 at stake on insurance"),
    (f"{SIXTEEN}; ?", "the dealer draws 2 and stands", "the dealer draws 2 and busts"),
    (f"{SIXTEEN}; ?", "the dealer draws 6 then busts", "the dealer draws 6 and stands"),
    (f"{SIXTEEN}; ?", "the dealer draws 2 and stands on 18", "the dealer draws 2 and stands on 17"),
    (f"{SIXTEEN}; ?", "the dealer draws A and stands", "the dealer draws nothing"),
    (f"{STOOD}; ?", "the dealer draws nothing", "the dealer draws 2 and stands"),
    (f"{STOOD}; ?", "seat 1 wins 10", "seat 1 wins 10.01"),
    (f"{STOOD}; ?", "seat 1 wins 10.00", "seat 1 loses 10"),
    (f"{STOOD}; ?", "seat 1 wins 10", "seat 2 wins 10"),
    (f"{STOOD}; ?", "seat 1 wins 10", "seat 1 pushes on insurance"),
    (f"{HALVES}; ?", "seat 1 breaks even", "seat 1 pushes"),
    (f"{HALVES}; ?", "hand 1 of seat 1 wins 10", "seat 1 wins 10 on each hand"),
    (f"{HALVES}; ?", "hand 2 of seat 1 loses 10", "hand 3 of seat 1 loses 10"),
    (f"{INSURED}; ?", "seat 1 loses 5 on insurance", "seat 1 wins 10 on insurance"),
    (f"{INSURED}; ?", "seat 1 wins 5", "seat 1 wins 10"),
    (
        f"{STOOD}; ?",
        "the cards leave the shoe in the order T 8 9 T",
        "the cards leave the shoe in the order T 9 8 T",
    ),
    (f"{STOOD}; ?", "seat 1 has not timed out", "seat 1 has timed out"),
    (f"{NINES}; seat 1 stands; ?", f"seat 1 wins 16 on {ANY_PAIR}", f"seat 1 wins 18 on {ANY_PAIR}"),
    (f"{NINES}; seat 1 stands; ?", "seat 1 pushes", f"seat 1 pushes on {ANY_PAIR}"),
    (f"{STOOD}; ?", "seat 1 wins 10", f"seat 1 pushes on {ANY_PAIR}"),
    (f"{BACKED}; ?", "Bob wins 20 behind seat 1", "Bob wins 10 behind seat 1"),
    (f"{BACKED}; ?", "Bob loses 10 behind seat 1 on insurance", "Cat pushes behind seat 1 on insurance"),
    (f"{BACKED}; ?", "Cat has no insurance behind seat 1", "Bob has no insurance behind seat 1"),
    (f"{BACKED}; ?", "Cat wins 6 behind seat 1", "Dan pushes behind seat 1"),
    (f"{HALVES}; Bob bets 4 behind seat 1; ?", "Bob breaks even behind seat 1", "Bob pushes behind seat 1"),
]


@pytest.mark.parametrize(("steps", "right", "wrong"), EXPECTATIONS)
def test_a_wrong_expectation_fails_at_its_own_step(steps, right, wrong):
    assert run(steps.replace("?", right)).status == "passed"
    outcome = run(steps.replace("?", wrong))
    assert (outcome.status, outcome.step.text, outcome.script) == ("failed", wrong, None)


def test_every_form_is_used_listed_and_shown_to_fail(cli):
    used = {match(step.text)[0] for scenario in built_in_scenarios() for step in scenario.steps}
    assert used == set(FORMS)
    assert {match(wrong)[0] for _, _, wrong in EXPECTATIONS} == {f for f in PLAY_FORMS if f.keyword == "Then"}
    listed = cli("spec", "steps").out
    for form in FORMS:
        assert match(form.example)[0] is form
        assert f"{form.keyword} {form.example}\n    {form.meaning}" in listed


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (STOOD, "checks nothing"),
        (f"{NINETEEN}; seat 1 wins 10", "unfinished"),
        (f"{STOOD}; seat 1 stands; seat 1 wins 10", "asked nothing more: the hand has stood"),
        (f"{NINETEEN}; seat 1 hits; seat 1 loses 10", "no step names it"),
        (f"{NINETEEN}; seat 1 splits and draws 2 2; seat 1 loses 10", "same value"),
        (f"{NINETEEN}; seat 1 hits and draws 2 2; seat 1 loses 10", "one card, not 2"),
        (f"{SPLIT}; hand 2 of seat 1 stands; seat 1 stands; seat 1 breaks even", "turn of hand 1"),
        (f"{SIXTEEN}; seat 1 wins 10", "no step names the card"),
        (f"{SIXTEEN}; the dealer would draw 2 3; seat 1 wins 10", "3 is named and never drawn"),
        (f"{STOOD}; the shoe holds T 8 9 T 4; seat 1 wins 10", "4 is named and never drawn"),
        (f"{STOOD}; the shoe holds T 8 9; seat 1 wins 10", "the shoe is empty"),
        (f"{STOOD}; the shoe holds T 9 8 T; seat 1 wins 10", "gives the dealer 9, not 8"),
        (f"{STOOD}; {NINETEEN}; seat 1 wins 10", "already has a bet on seat 1"),
        (f"{STOOD}; seat 8 stakes 5 and is dealt A K; seat 1 wins 10", "no seat 8"),
        (f"{STOOD}; seat 1 wins 9; the next round begins; {STOOD}; seat 1 wins 10", "seat 1 wins 10 against"),
        (f"{STOOD}; seat 1 is not offered splits", "did you mean 'split'"),
        (f"{STOOD}; seat 1 holds T X", "'X' is not a card"),
        (f"the setting peek is never; {STOOD}; seat 1 win 10", "no step form"),
        (f"the setting peak is never; {STOOD}; seat 1 wins 10", "did you mean 'peek'"),
        ("seat 1 stakes 10 and is dealt A K; seat 1 wins 15", "names the dealer's cards"),
        ("the dealer has bust", "no bet"),
        (f"{NINES.replace('9D', '9')}; seat 1 stands; seat 1 pushes", "9S 9 do not settle this side bet"),
        (f"{NINES}; seat 1 bets 1 on {ANY_PAIR}; seat 1 pushes", "has this side bet already"),
        (f"seat 1 bets 1 on {ANY_PAIR}; {STOOD}; seat 1 wins 10", "put 'seat 1 stakes 10' first"),
        (f'{STOOD}; seat 1 bets 1 on the side bet "Any Par"; seat 1 wins 10', "did you mean 'Any Pair'"),
        (f"{STOOD}; Bob bets 0 behind seat 1; seat 1 wins 10", "must be above zero"),
        (f"{NINETEEN}; seat 1 times out; seat 1 wins 10", "set timeout_decision"),
        (f"{ACE}; seat 1 declines even money; seat 1 wins 10", "offered only insure, decline"),
        (f"{ACE}; seat 1 declines to surrender; seat 1 wins 10", "offered only insure, decline"),
        (f"{NATURAL}; seat 1 takes even money; seat 1 wins 10", "offered only insure, decline"),
        (f"the game includes {ANY_PAIR}; {STOOD}; seat 1 wins 10", "tag the scenario @engine"),
        (f"{STOOD.replace('10', '10 JPY')}; seat 1 wins 10", "tag the scenario @engine"),
    ],
)
def test_a_loose_scenario_fails_plainly(steps, message):
    outcome = run(steps)
    assert outcome.status == "failed"
    assert message in outcome.message


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("5:1 if same_suite = true", "did you mean 'same_suit'"),
        ("5:1 if red", "as a profile does"),
        ("lots", "pays"),
    ],
)
def test_a_wrong_line_of_a_side_bet_fails_plainly(line, message):
    outcome = run(f'the side bet "X" on seat pays {line}; {STOOD}; seat 1 wins 10', "@side-bets @engine")
    assert (outcome.status, message in outcome.message) == ("failed", True)


def test_a_script_sends_every_wager():
    steps = f"{NINES}; Bob bets 20 behind seat 1, following splits and insures; seat 1 stands; seat 1 pushes"
    assert run(steps).script.rounds[0].deal_request("1")["bets"] == [
        {
            "seat": 1,
            "stake": "10",
            "side_bets": [{"name": "Any Pair", "stake": "2"}],
            "behind": [{"player": "Bob", "stake": "20", "follows": ["split"], "insures": True}],
        }
    ]


BETTING = "Ann has a balance of 100; Ann sits at seat 1; Ann bets 10 on seat 1; Ann confirms"


@pytest.mark.parametrize(
    "opening",
    [
        ACE,
        f"{BETTING}; the round is dealt; seat 1 is dealt T 9; the dealer shows A over a hidden 7",
        f"{BETTING}; the dealer deals from a shoe of T A 9 7",
    ],
)
@pytest.mark.parametrize(
    ("steps", "actions"),
    [
        ("seat 1 is offered hit; seat 1 stands; seat 1 wins 10", "decline decline stand"),
        (
            "seat 1 is offered only surrender and decline; seat 1 surrenders; seat 1 loses 5",
            "decline surrender",
        ),
        ("seat 1 is not offered hit; seat 1 declines to surrender; seat 1 stands", "decline decline stand"),
    ],
)
def test_an_early_surrender_is_declined_unless_a_step_answers_it(opening, steps, actions):
    script = run(f"{opening}; seat 1 declines insurance; {steps}", surrender="early").script
    requests = script.requests or [act.request() for act in script.rounds[0].acts]
    assert [each["action"] for each in requests if each["op"] == "act"] == actions.split()


@pytest.mark.parametrize(("insurance", "step"), [(True, "seat 1 declines insurance; "), (False, "")])
def test_a_scenario_written_without_even_money_declines_it(insurance, step):
    outcome = run(f"{NATURAL}; {step}seat 1 wins 15", even_money=True, insurance=insurance)
    assert [(act.action, act.offered) for act in outcome.script.rounds[0].acts] == [
        ("decline", ("even-money", "decline"))
    ]


def test_another_value_of_a_setting_is_not_applicable():
    steps = f"the setting peek is never or ace-and-ten; {STOOD}; seat 1 wins 10"
    outcome = run(steps)
    assert outcome.status == "not_applicable"
    assert outcome.message == "needs peek to be never or ace-and-ten, and it is ace"
    assert run(steps, peek="never").status == "passed"


@pytest.mark.parametrize(
    ("condition", "status"),
    [
        ("seats is 7 or more", "passed"),
        ("seats_per_player is 2 or more", "not_applicable"),
        ("max_bet is 500 or more", "passed"),
        ("peek is not never or ace-and-ten", "passed"),
        ("peek is not ace", "not_applicable"),
        ("peek is ace or more", "failed"),
    ],
)
def test_a_condition_may_be_a_least_value_or_a_value_to_avoid(condition, status):
    assert run(f"the setting {condition}; {STOOD}; seat 1 wins 10").status == status


@pytest.mark.parametrize(
    ("settings", "shoe"),
    [
        ({}, "8S T 6 8H 2 K 3 J 9 5 4"),
        ({"seat_order": "descending"}, "T 8S 6 2 8H K 5 3 J 9 4"),
        ({"hole_card": "first"}, "8S T K 8H 2 6 3 J 9 5 4"),
        ({"hole_card": "none"}, "8S T 6 8H 2 3 J 9 5 K 4"),
        ({"split_deal": "one-at-a-time"}, "8S T 6 8H 2 K 3 9 J 5 4"),
    ],
)
def test_cards_named_by_hand_are_stacked_for_the_deal_order(settings, shoe):
    outcome = run(
        "seat 2 stakes 5 and is dealt T 2; seat 1 stakes 10 and is dealt 8S 8H; "
        "the dealer shows 6 over a hidden K; seat 2 hits and draws 5; seat 1 splits and draws 3 and J; "
        "seat 1 doubles and draws 9; seat 2 tries to double and is refused; seat 2 stands; seat 1 stands; "
        "the dealer draws 4 and stands; seat 1 loses 10; seat 2 loses 5",
        **settings,
    )
    (round_,) = outcome.script.rounds
    seats = {seat.seat: seat for seat in round_.seats}
    assert round_.cards == tuple(shoe.split())
    assert round_.dealer == ("6", "K", "4")
    assert seats[1].hands == (("8S", "3", "9"), ("8H", "J"))
    assert seats[1].decisions == ("split", "double", "stand")
    assert seats[2].cards == ("T", "2", "5")
    acts = [(act.action, act.refused) for act in round_.acts if act.seat == 2]
    assert acts == [("hit", None), ("double", "double"), ("stand", None)]


def replay(rules, script):
    for recorded in script.rounds:
        deal = recorded.deal_request("1", spare=["2", "2"])
        table = Round(rules, [Bet(bet["seat"], Decimal(bet["stake"])) for bet in deal["bets"]], deal["cards"])
        for act in recorded.acts:
            request = act.request()
            if act.refused:
                with pytest.raises(Refused):
                    table.act(request["action"], request["seat"])
            else:
                assert table.turn == (act.seat, act.hand, act.offered)
                table.act(request["action"], request["seat"])
        assert table.turn is None
        assert [seat.net for seat in table.deal.seats] == [Decimal(seat.net) for seat in recorded.seats]


@pytest.mark.parametrize("name", sampled(built_in_profiles()))
def test_scripts_replay_after_a_trip_through_json(name):
    profile, random = load_profile(name), Random(1)
    # A scenario on procedure may be played under settings of its own.
    scenarios = {each for each in traced(built_in_scenarios(), profile) if "procedure" not in each.tags}
    passed = set()
    for _ in range(2):
        reading = {setting: random.choice(values) for setting, values in profile.open_settings.items()}
        rules = profile.rules.changed(**reading)
        for scenario in scenarios:
            outcome = run_scenario(scenario, rules)
            assert outcome.status != "failed", f"{outcome} under {reading}"
            # The engine's own side bets and currencies are in no script.
            if outcome.script and "side-bets" not in scenario.tags:
                passed.add(scenario)
                replay(rules, Script.model_validate_json(outcome.script.model_dump_json()))
    assert len(passed) > sum("side-bets" not in scenario.tags for scenario in scenarios) / 2
