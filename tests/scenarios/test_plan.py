"""Plans are played on the simulated table, which shares no code with the planner, and then audited."""

import json
import re
from collections import Counter
from decimal import Decimal
from functools import cache
from itertools import combinations_with_replacement
from pathlib import Path
from random import Random

import pytest

from shoecert import load_profile
from shoecert.cli.main import run
from shoecert.scenarios.checklist.items import catalogue
from shoecert.scenarios.checklist.short_set import short_set
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.planning import timing
from shoecert.scenarios.planning.model import load_plan
from shoecert.scenarios.planning.planner import make_plan
from shoecert.scenarios.planning.sheet import sheet_html, write_plan
from shoecert.tools.top_up import top_up
from shoecert_drivers.shoes.events import CardRead
from shoecert_drivers.tables.simulated import FAULTS, SimulatedTable
from shoecert_engine.errors import InputError
from tests.scenarios.faults_by_condition import PLAN_0_1_0, caught
from tests.support import HOUSE_RULES, judged, sampled, settled

STUDIO = str(Path(__file__).parents[2] / "examples/rulebooks/studio.toml")
GAMES = ["live", "online-multihand"]
# These show only if a player asks for what the rules forbid, and a script never does.
NEED_A_FORBIDDEN_REQUEST = {"split-after-hit", "ninth-card", "forbidden-even-money"}
FEATURE = """@play
Feature: Ours
  @LIVE-22
  Scenario: <b>Twenty</b> wins
    Given seat 1 stakes 10 and is dealt KH Q
    And the dealer shows 9 over a hidden 9
    When seat 1 stands
    Then seat 1 wins 10

  @LIVE-23
  Scenario: Eighteen ties
    Given seat 1 stakes 10 and is dealt KH 8
    And the dealer shows 9 over a hidden 9
    When seat 1 stands
    Then seat 1 pushes

  @LIVE-21
  Scenario: A blackjack
    Given seat 1 stakes 10 and is dealt A J
    And the dealer shows 7 over a hidden T
    Then seat 1 wins 15
"""


@cache
def plan_for(name):
    return make_plan(load_profile(name))


def play(plan, settings, faults=()):
    """Each packet is dealt with nothing behind it, to people who stand when the script fails them."""
    table, records, events = SimulatedTable(settings, faults), [], []
    for planned in plan.rounds:
        script = [(turn.seat, turn.action) for turn in planned.actions]
        bets = [bet.model_dump() for bet in planned.bets]
        reply = table.handle({"op": "deal", "round": planned.round, "cards": planned.cards, "bets": bets})
        while turn := reply.get("turn"):
            due = next((each for each in script if each[0] == turn["seat"]), (0, ""))
            action = (
                due[1]
                if due[1] in turn["offered"]
                else "decline"
                if "decline" in turn["offered"]
                else "stand"
            )
            if due[1] == action:
                script.remove(due)
            reply = table.handle({"op": "act", "seat": turn["seat"], "action": action})
        assert reply["ok"], (planned.round, faults, reply)
        record = reply["round"]
        drawn = len(record["dealer"]) + sum(len(h["cards"]) for s in record["seats"] for h in s["hands"])
        records.append(record)
        events += [CardRead(card) for card in planned.cards[:drawn]]
    return records, events


def assert_stackable(plan, decks):
    needed = Counter(card for planned in plan.rounds for card in planned.cards)
    assert 0 < len(plan.rounds) <= 40
    assert max(needed.values()) <= decks
    assert {len(card) for card in needed} == {2}
    assert all(len(planned.cards) >= planned.used + 4 for planned in plan.rounds)


@pytest.mark.parametrize(
    ("name", "seats"), [("live", 7), pytest.param("online-multihand", 3, marks=pytest.mark.exhaustive)]
)
def test_one_pack_meets_every_playing_clause_and_passes_a_sound_table(name, seats):
    plan, profile = plan_for(name), settled(name)
    assert_stackable(plan, 8)
    assert max(len(planned.bets) for planned in plan.rounds) == seats
    assert len({bet.stake for planned in plan.rounds for bet in planned.bets}) >= 15
    records, events = play(plan, profile.values)
    result = judged(records, profile, events)
    assert (result.verdict, result.rounds.passed) == ("PASS", len(plan.rounds))
    playing = {clause.id for clause in profile.clauses if clause.kind == "play"}
    assert {clause for clause, seen in result.clauses.items() if seen.passed} >= playing
    assert plan.clauses.keys() == playing


@pytest.mark.exhaustive
@pytest.mark.parametrize("changes", HOUSE_RULES, ids=str)
def test_a_plan_under_a_house_rule_passes_a_table_that_has_it(changes):
    plan, profile = make_plan(load_profile("live", changes)), settled(**changes)
    assert_stackable(plan, 8)
    records, events = play(plan, profile.values)
    result = judged(records, profile, events)
    assert (result.verdict, result.rounds.passed) == ("PASS", len(plan.rounds))


def named_faults(profile):
    return {f.name for f in FAULTS.values() if f.shows_in == "play" and f.applies(profile.values)}


def named_faults_caught(plan, profile):
    rounds = [plan.model_copy(update={"rounds": [planned]}) for planned in plan.rounds]
    sound = [play(one, profile.values) for one in rounds]

    def is_caught(fault):
        played = (play(one, profile.values, [fault]) for one in rounds)
        changed = (went for went, due in zip(played, sound, strict=True) if went != due)
        return any(judged(records, profile, events).verdict == "FAIL" for records, events in changed)

    return set(filter(is_caught, named_faults(profile)))


@pytest.mark.parametrize("name", sampled([*GAMES, "online", "live-vip"], 0))
def test_every_fault_that_shows_in_cards_or_money_is_caught(name):
    profile = settled(name)
    assert len(named_faults(profile)) > (25 if name == "online" else 30)
    assert named_faults(profile) - named_faults_caught(plan_for(name), profile) <= NEED_A_FORBIDDEN_REQUEST


@pytest.mark.parametrize("name", GAMES)
def test_readings_are_told_apart_as_the_plan_says(name):
    plan, profile = plan_for(name), settled(name)
    # Whole chips never need rounding, and the rest differ only in what is offered.
    hidden = {"double_after_hit", "stand_on_21", "decks", "shuffle", "unconfirmed_extra_seat"}
    hidden |= {"split_by", "rounding", "payout_unit=0.5"} if name != "live" else set()
    mine = play(plan, profile.values)[0]
    for setting, values in load_profile(name).open_settings.items():
        for value in values[1:]:
            reading = f"{setting}={str(value).lower()}"
            assert reading in plan.readings or hidden & {setting, reading}
            if reading in plan.readings:
                theirs = play(plan, profile.values | {setting: value})[0]
                differing = {one["round"] for one, other in zip(mine, theirs, strict=True) if one != other}
                assert differing >= set(plan.readings[reading]), reading


def test_the_plan_for_live_takes_an_hour_by_the_estimates_in_the_manual():
    plan = plan_for("live")
    cards, dealt = (
        sum(count(r) for r in plan.rounds) for count in (lambda r: len(r.cards), lambda r: r.used)
    )
    checks = [check for planned in plan.rounds for check in planned.checks]
    seconds = {
        "stacking": 3 * cards,
        "betting": 20 * len(plan.rounds)
        + 1.5 * sum(chips_for(bet.stake) for r in plan.rounds for bet in r.bets),
        "dealing": 1.5 * dealt,
        "decisions": 4 * sum(len(planned.actions) for planned in plan.rounds),
        "settling": 15 * len(plan.rounds),
        "checks": sum(5 + 6 * len(check.steps) for check in checks),
    }
    for part, spent in seconds.items():
        assert 0 <= round(plan.minutes_by_part[part] - spent / 60, 6) < 0.1, part
    assert sum(seconds.values()) / 60 + len(plan.checklist) < plan.minutes <= 60


def chips_for(stake, chips="0.01 0.5 1 5 25 100 500 1000 5000"):
    """Raises ValueError if it takes more than three."""
    stacks = (
        s for size in (1, 2, 3) for s in combinations_with_replacement(map(Decimal, chips.split()), size)
    )
    return min(len(stack) for stack in stacks if sum(stack) == Decimal(stake))


def test_it_catches_no_fewer_unnamed_faults_than_the_plan_of_0_1_0():
    old, new = (caught(plan, settled().values) for plan in (load_plan(PLAN_0_1_0), plan_for("live")))
    for family in old:
        assert len(new[family]) >= len(old[family]) > 400, family


@pytest.mark.exhaustive
def test_the_plan_of_0_1_0_takes_two_hours_and_catches_no_other_named_fault():
    live, old = load_profile("live"), load_plan(PLAN_0_1_0)
    short = short_set(catalogue(built_in_features(), live, None, like_cards=True).items, live)
    assert 110 < timing.total(timing.minutes_by_part(live, old.rounds, short)) < 130
    assert named_faults_caught(old, settled()) <= named_faults_caught(plan_for("live"), settled())


def refusals_granted(plan, settings, faults=()):
    """The checks whose attempt the simulated table accepts."""
    granted, table = set(), SimulatedTable(settings, faults)
    for planned in plan.rounds:
        for check in (each for each in planned.checks if each.attempt):
            table.deal(planned.round, planned.cards, [bet.model_dump() for bet in planned.bets])
            on_script = all(table.act(t.seat, t.action)["ok"] for t in planned.actions[: check.turn - 1])
            assert on_script or faults
            if on_script and table.act(check.attempt.seat, check.attempt.action)["ok"]:
                granted.add(check.name)
    return granted


def test_a_sound_table_refuses_each_check_and_a_lenient_one_grants_it():
    plan, values = plan_for("live"), settled().values
    assert sum(bool(check.attempt) for planned in plan.rounds for check in planned.checks) >= 15
    assert not refusals_granted(plan, values)
    assert refusals_granted(plan, values, ["split-after-hit"]) == {"A pair that has hit cannot split"}
    assert refusals_granted(plan, values | {"double_after_hit": True}) == {
        "A hand that has hit cannot double"
    }
    assert refusals_granted(plan, values | {"surrender": "late"}) == {"There is no surrender"}
    assumed = {name for planned in plan.rounds for check in planned.checks for name in check.assumes}
    assert assumed == {"double_after_hit", "stand_on_21", "peek"}


@pytest.mark.exhaustive
def test_a_studio_keeps_its_lines_and_any_free_suit_pays_the_same():
    profile, plan, rng = load_profile(STUDIO), plan_for(STUDIO), Random(1)
    assert not [
        line for line in plan.left_out if line.startswith(("Lines", "Playing", "Cases", "Situations"))
    ]
    assert max(chips_for(stake) for r in plan.rounds for bet in r.bets for stake in bet.stakes) == 3

    sound = play(plan, profile.terms)
    for fault in ("several-aces-all-low", "side-bet-result-carried-over", "behind-insurance-not-rounded"):
        assert play(plan, profile.terms, [fault]) != sound, fault

    def side_bets_paid(planned, cards):
        table = SimulatedTable(profile.terms)
        reply = table.deal("1", cards, [bet.model_dump() for bet in planned.bets])
        for turn in planned.actions:
            reply = table.act(turn.seat, turn.action)
        return [seat.get("side_bets") for seat in reply["round"]["seats"]]

    for planned in plan.rounds:
        for _ in range(10):
            free = planned.any_suit
            cards = [c[0] + rng.choice("SHDC") if at in free else c for at, c in enumerate(planned.cards, 1)]
            assert side_bets_paid(planned, cards) == side_bets_paid(planned, planned.cards)
    bound = sum(len(planned.cards) - len(planned.any_suit) for planned in plan.rounds)
    stacking = re.search("<h1>Stacking sheet(.*?)</section>", sheet_html(plan), re.S)[1]
    assert 0 < len(re.findall("[♠♥♦♣]", stacking)) == bound < 100


@pytest.mark.exhaustive
def test_another_budget_buys_more_or_says_what_it_gives_up():
    live, hour = load_profile("live"), plan_for("live")
    with pytest.raises(InputError, match=r"give --minutes (\d+) or more") as refused:
        make_plan(live, minutes=5)
    least = int(re.search(r"--minutes (\d+)", str(refused.value))[1])
    short, long = make_plan(live, minutes=least), make_plan(live, minutes=90)
    assert least - 1 < short.minutes <= least < hour.minutes < long.minutes <= 90
    hands = [sum(len(planned.bets) for planned in plan.rounds) for plan in (short, hour, long)]
    assert hands[0] < hands[1] < hands[2]
    lost = hour.clauses.keys() - short.clauses.keys()
    assert all(clause in short.left_out[0] for clause in lost)
    assert short.left_out[bool(lost)].startswith("Situations for which there is no time: ")


@pytest.mark.parametrize("minutes", ["0", "-1", "nan", "inf"])
def test_a_budget_is_a_length_of_time(minutes, tmp_path, capsys):
    assert run(["plan", "--minutes", minutes, "--out", str(tmp_path)]) == 2
    assert "above zero" in capsys.readouterr().err


@pytest.mark.exhaustive
def test_stakes_keep_to_three_of_the_tables_chips_and_say_what_that_leaves_out():
    plan = make_plan(load_profile("live", {"min_bet": 10, "max_bet": 500, "chips": "1 5 25 100"}))
    stakes = {bet.stake for planned in plan.rounds for bet in planned.bets}
    assert max(chips_for(stake, "1 5 25 100") for stake in stakes) == 3
    assert ({"10", "11", "300"} <= stakes, plan.minutes <= 60) == (True, True)
    assert "A stake of max_bet, 500, which takes more than three chips." in plan.left_out


def test_a_top_up_repeats_the_checks_that_were_not_run(tmp_path):
    plan, profile = plan_for("live"), load_profile("live")
    write_plan(plan, tmp_path / "inputs")
    (tmp_path / "run.json").write_text('{"job": {"plan": "inputs/plan.json"}}')

    def repeated(passed):
        results = [
            {"name": each.name, "source": each.source, "clauses": [], "status": "passed"} for each in passed
        ]
        (tmp_path / "result.json").write_text(json.dumps({"scenario_results": results}))
        return top_up(tmp_path, profile).rounds

    scenarios = [each for planned in plan.rounds for each in planned.scenarios]
    checked = [planned for planned in plan.rounds if planned.checks]
    assert (
        repeated([*scenarios, *(each for planned in checked[1:] for each in planned.checks)]) == checked[:1]
    )
    assert repeated(scenarios) == checked
    # A watch that answered none was unattended.
    assert repeated(scenarios[1:]) == plan.rounds[:1]


def test_a_small_table_with_its_own_order_limits_and_chips():
    own = {"decks": 2, "seats": 5, "seat_order": "descending", "hole_card": "first"}
    profile = settled(**own, min_bet=25, max_bet=200, chips="25 100")
    plan = make_plan(profile)
    assert_stackable(plan, 2)
    assert {Decimal(bet.stake) for r in plan.rounds for bet in r.bets} <= set(range(25, 201, 25))
    records, events = play(plan, profile.values)
    assert judged(records, profile, events).verdict == "PASS"
    assert [r.cards[r.hole - 1] for r in plan.rounds] == [record["dealer"][1] for record in records]


def test_the_script_names_no_card_and_no_result():
    script = re.search(r'<div class="script">(.*?)</section>', sheet_html(plan_for("live")), re.S)[1]
    checks = re.findall(r'<tr class="check">.*', script)
    assert len(checks) == sum(len(planned.checks) for planned in plan_for("live").rounds)
    assert not re.search(r"bust|blackjack|\b(ace|win|lose)|[♠♥♦♣]", "".join(checks))
    script = re.sub(r'<tr class="check">.*', "", script)
    words = set(re.findall(r"[^\W\d]+|[♠♥♦♣]", re.sub("<.*?>", " ", script).lower()))
    headings = {"round", "seat", "stake", "decisions", "in", "order", "hand", "decision", "times"}
    assert words == headings | {"hit", "stand", "double", "split", "take", "no", "insurance"}


@pytest.fixture
def ours(tmp_path):
    (tmp_path / "ours.feature").write_text(FEATURE, encoding="utf-8")
    return ["plan", "--features", str(tmp_path / "ours.feature"), "--out"]


def test_own_scenarios_share_a_round_and_no_plan_is_overwritten(ours, tmp_path, capsys):
    assert run([*ours, str(tmp_path / "a"), "--json"]) == 0
    written = (tmp_path / "a/plan.json").read_text()
    assert capsys.readouterr().out == written
    assert [len(planned["scenarios"]) for planned in json.loads(written)["rounds"]] == [2, 1]
    assert "&lt;b&gt;Twenty" in (tmp_path / "a/sheet.html").read_text(encoding="utf-8")
    assert run([*ours, str(tmp_path / "a"), "--set", "decks=1"]) == 2
    assert "already holds a plan" in capsys.readouterr().err
    assert (tmp_path / "a/plan.json").read_text() == written
    # One deck has one king of hearts.
    assert run([*ours, str(tmp_path / "b"), "--set", "decks=1"]) == 0
    assert "1 scenario for which one pack" in capsys.readouterr().out
    assert_stackable(load_plan(tmp_path / "b/plan.json"), 1)


def test_a_top_up_holds_what_was_not_run(ours, tmp_path, capsys):
    profile, watched = load_profile("live"), tmp_path / "watched"
    first = make_plan(profile, [tmp_path / "ours.feature"])
    write_plan(first, watched / "inputs")
    (watched / "run.json").write_text('{"job": {"plan": "inputs/plan.json"}}')
    (watched / "profile.json").write_text(profile.model_dump_json())

    def topped(out, not_run, *more):
        results = [
            each.model_dump() | {"status": "not_run" if each.name == not_run else "passed"}
            for planned in first.rounds
            for each in planned.scenarios
        ]
        (watched / "result.json").write_text(json.dumps({"scenario_results": results}))
        return run([*ours, str(tmp_path / out), "--top-up", str(watched), *more])

    assert topped("same", "Eighteen ties") == 0
    assert load_plan(tmp_path / "same/plan.json").rounds == first.rounds[:1]
    # A scenario that has moved since the first plan is still found.
    (tmp_path / "ours.feature").write_text("\n" + (tmp_path / "ours.feature").read_text())
    assert topped("other", "Eighteen ties", "--set", "hole_card=first") == 0
    (again,) = load_plan(tmp_path / "other/plan.json").rounds
    assert ([each.name for each in again.scenarios], again.hole) == (["Eighteen ties"], 2)
    assert topped("none", None) == 2
    assert "every scenario was run" in capsys.readouterr().err


BARE = (
    '{"round": 7, "cards": ["10h", "9s", 8, "TC"], "bets": [{"seat": 1, "stake": 10.10000000000000000001}],'
    ' "actions": [{"seat": 1, "action": "Stand"}]}'
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plan_typed_by_hand_loads(tmp_path, encoding):
    (tmp_path / "p").write_text(f'{{"rounds": [{BARE}]}}', encoding=encoding)
    (planned,) = load_plan(tmp_path / "p").rounds
    assert (planned.round, planned.cards, planned.hole_position) == ("7", ["TH", "9S", "8", "TC"], 4)
    assert (planned.bets[0].stake, planned.actions[0].action) == ("10.10000000000000000001", "stand")


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('{"rounds"', '{"format": 2, "rounds"', "format 2"),
        (BARE, "", "no rounds"),
        (BARE, f"{BARE}, {BARE}", "2 rounds are called '7'"),
        ("9s", "1x", "cards entry 2: '1x' is not a card"),
        ("Stand", "fold", "'fold' is not an action"),
        ("10.10000000000000000001", "null", "not an amount"),
        ('1, "action"', '2, "action"', "seat 2 acts and has no bet"),
        ('"bets"', '"stakes"', "bets: it is missing"),
        ("}]}]}", "", "cut off"),
    ],
)
def test_a_bad_plan_is_refused_with_its_cause(tmp_path, old, new, told):
    (tmp_path / "p").write_text(f'{{"rounds": [{BARE}]}}'.replace(old, new))
    with pytest.raises(InputError, match=told):
        load_plan(tmp_path / "p")


def test_a_plan_for_a_game_with_one_wager_has_no_trace_of_others():
    written = plan_for("live").model_dump_json() + sheet_html(plan_for("live"))
    assert not re.findall(r"side.bet|behind|even_money|time.?out|wagers|main_game|returns", written)
