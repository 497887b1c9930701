"""Explored sessions: what they send, what they find, and what a failing one is cut down to."""

import json
from collections import defaultdict
from decimal import Decimal
from itertools import cycle, pairwise

import pytest

from shoecert import load_profile
from shoecert.runs.suite.driving.session import InProcess
from shoecert.tools.power import judged_sessions
from shoecert_drivers.tables.simulated import FAULTS, SOUND_TABLES, SimulatedTable
from tests.support import random_profile, sampled

VIP = load_profile("live-vip", ["max_bet=500"])
PROFILES = [load_profile("live-vip"), load_profile("online-multihand"), load_profile("live", ["max_bet=500"])]
BY_PLAYERS = {
    "sit",
    "leave",
    "chip",
    "lower",
    "undo",
    "cancel",
    "repeat",
    "confirm",
    "transfer",
    "disconnect",
}
ONE_SCENARIO = ["--tags", "betting and insurance-win"]


def table(faults=(), choices=(), name="live"):
    return InProcess(SimulatedTable(load_profile(name).values, faults, choices))


@pytest.fixture(scope="module")
def sessions():
    """By session, each request with the table as it stood before."""
    found = defaultdict(list)
    for verdict in judged_sessions(VIP, SimulatedTable(VIP.values), 200, seed=1):
        assert verdict.status == "passed"
        found[verdict.went.round_id.split(".")[0]] += verdict.went.said
    return [
        [(after[0], before[1].table) for before, after in pairwise(said) if before[1].table]
        for said in found.values()
    ]


def test_every_request_is_sent_in_every_phase(sessions):
    sent = {(request["op"], before.phase) for session in sessions for request, before in session}
    ops = BY_PLAYERS | {"reconnect", "wait", "start", "open", "act"}
    assert sent == {(op, phase) for op in ops for phase in ("betting", "closed", "playing", "settled")}


def test_chips_are_negative_zero_tiny_over_the_limits_and_on_another_players_seat(sessions):
    chips = [(asked, before) for each in sessions for asked, before in each if asked["op"] == "chip"]
    amounts = [Decimal(asked["amount"]) for asked, before in chips if before.phase == "betting"]
    assert {Decimal(-5), Decimal(0), Decimal("0.01")} <= set(amounts)
    assert max(amounts) > 500
    assert any(
        Decimal(asked["amount"]) > before.balances.get(asked["player"], 10**20) for asked, before in chips
    )
    assert any(
        held.seat == asked["seat"] and held.player != asked["player"]
        for asked, before in chips
        for held in before.seats
    )


def test_requests_are_sent_twice_over(sessions):
    twice = {one["op"] for each in sessions for (one, _), (other, _) in pairwise(each) if one == other}
    assert twice >= {"sit", "leave", "chip", "undo", "cancel", "repeat", "confirm", "open", "act"}


def test_sessions_have_several_players_all_sizes_of_balance_and_up_to_a_hundred_periods(sessions):
    balances = [session[0][1].balances for session in sessions]
    assert max(map(len, balances)) >= 3
    assert min(min(each.values()) for each in balances) < 3 * 5
    assert max(max(each.values()) for each in balances) > 2**46
    periods = [
        1 + sum(asked["op"] == "open" and before.phase == "settled" for asked, before in each)
        for each in sessions
    ]
    assert max(periods) == 100


def test_no_request_is_made_for_a_player_who_is_away(sessions):
    for session in sessions:
        away = set()
        for request, _ in session:
            assert request.get("player") not in away or request["op"] == "reconnect"
            if request["op"] in ("disconnect", "reconnect"):
                (away.add if request["op"] == "disconnect" else away.discard)(request["player"])


def test_a_seed_gives_the_same_requests():
    def sent(seed):
        verdicts = judged_sessions(VIP, SimulatedTable(VIP.values), 4, seed)
        return [request for each in verdicts for request, _ in each.went.said]

    assert sent(1) == sent(1) != sent(2)


@pytest.mark.parametrize(
    ("tags", "rounds"), [("betting and insurance-win", 6), ("play and LIVE-27 and LIVE-21", 0)]
)
def test_sessions_are_played_where_the_tags_admit_betting(run_on, tmp_path, cli, tags, rounds):
    without = run_on(table(), "--tags", tags)
    ran = run_on(table(), "--tags", tags, "--explore", 6, "--seed", 1, "--out", tmp_path / "out")
    assert ran.json["rounds"]["total"] - without.json["rounds"]["total"] == 6 + rounds
    codes = {each["code"] for each in ran.json["reasons"]}
    assert ("requests-unsent" if rounds else "no-sessions") in codes
    assert (ran.code, cli("verify", tmp_path / "out").code) == (0, 0)


class Refusing(InProcess):
    def __init__(self, refuses):
        super().__init__(SimulatedTable(load_profile("live").values))
        self.refuses = refuses

    def exchange(self, line):
        return b'{"ok": false}' if self.refuses(json.loads(line)) else super().exchange(line)


def test_a_table_that_limits_balances_is_given_smaller_ones(run_on):
    link = Refusing(
        lambda request: any(Decimal(each) > 10**6 for each in request.get("balances", {}).values())
    )
    ran = run_on(link, *ONE_SCENARIO, "--explore", 20, "--seed", 1)
    (limits,) = (each for each in ran.json["reasons"] if each["code"] == "session-limits")
    assert (ran.code, Decimal(limits["fields"]["balance"]) <= 10**6) == (0, True)


@pytest.mark.parametrize("op", ["reset", "look"])
def test_sessions_that_could_not_be_played_rule_out_a_pass(run_on, op):
    link = Refusing(lambda request: request["op"] == op)
    ran = run_on(link, "--tags", "must-hold or (play and LIVE-27 and LIVE-21)", "--explore", 5, "--seed", 1)
    assert (ran.code, ran.json["findings"]) == (3, [])
    assert "sessions-not-dealt" in {each["code"] for each in ran.json["reasons"]}


@pytest.mark.parametrize(
    ("fault", "rounds", "most_steps"),
    [
        ("negative-chip", 20, 6),
        ("late-stand-pays-again", 20, 10),
        pytest.param("split-stake-charged-again", 60, 18, marks=pytest.mark.exhaustive),
        pytest.param("balance-wraps-at-32-bits", 60, 10, marks=pytest.mark.exhaustive),
        pytest.param("fiftieth-round-not-booked", 200, 12, marks=pytest.mark.exhaustive),
    ],
)
def test_a_failing_session_becomes_a_short_scenario_with_the_same_cause(
    run_on, cli, tmp_path, fault, rounds, most_steps
):
    ran = run_on(table([fault]), *ONE_SCENARIO, "--explore", rounds, "--seed", 2, "--out", tmp_path / "out")
    causes, feature = {each["cause"] for each in ran.json["findings"]}, tmp_path / "out/explored.feature"
    scenarios = feature.read_text().split("Scenario: ")[1:]
    assert (ran.code, len(scenarios)) == (1, len(causes))
    assert max(each.count("\n    ") for each in scenarios) <= most_steps
    assert cli("spec", "lint", "--features", feature).code == 0
    assert {
        each["cause"] for each in run_on(table([fault]), "--features", feature).json["findings"]
    } == causes
    assert run_on(table(choices=SOUND_TABLES["lenient"]), "--features", feature).code == 0


@pytest.mark.parametrize("seed", sampled(range(12)))
def test_a_sound_table_passes_under_any_rules(seed):
    profile, choices = random_profile(seed), list(SOUND_TABLES.values())[seed % 3]
    verdicts = judged_sessions(profile, SimulatedTable(profile.values, choices=choices), 20, seed)
    assert [each.differences or each.unchecked for each in verdicts if each.status != "passed"] == []


@pytest.mark.exhaustive
def test_sessions_alone_catch_every_wallet_fault():
    def is_caught(name, profile):
        runs = (
            judged_sessions(profile, SimulatedTable(profile.values, [name]), 300, seed) for seed in range(3)
        )
        return any(verdict.status == "failed" for run in runs for verdict in run)

    faults = {name: fault for name, fault in FAULTS.items() if fault.shows_in in ("betting", "replies")}
    under = {
        name: next(each for each in PROFILES if fault.applies(each.values)) for name, fault in faults.items()
    }
    assert len(faults) > 35
    assert [name for name, profile in under.items() if not is_caught(name, profile)] == []


@pytest.mark.exhaustive
@pytest.mark.parametrize("sound", SOUND_TABLES)
def test_a_sound_table_passes_twenty_seeds(sound):
    for seed, profile in zip(range(20), cycle([*PROFILES, load_profile("online")])):
        verdicts = judged_sessions(
            profile, SimulatedTable(profile.values, choices=SOUND_TABLES[sound]), 60, seed
        )
        assert [each.differences or each.unchecked for each in verdicts if each.status != "passed"] == []
