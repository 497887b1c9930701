"""The suite on the engine and on tables."""

import json
import shlex
import subprocess
import sys
from collections import deque
from decimal import Decimal
from xml.etree import ElementTree

import pytest

from shoecert import load_profile
from shoecert.runs.suite.driving.session import InProcess
from shoecert_drivers.tables.link import TableLost
from shoecert_drivers.tables.simulated import SimulatedTable
from tests.support import PROFILES

PYTHON = shlex.quote(sys.executable.replace("\\", "/"))

FEATURE = """Feature: House rules
  @play @LIVE-22
  Scenario: Twenty beats eighteen
    Given seat 1 stakes 10 and is dealt T T
    And the dealer shows 9 over a hidden 9
    When seat 1 stands
    Then seat 1 wins 10

  @play @LIVE-21
  Scenario: A blackjack is paid three to two
    Given seat 3 stakes 10 and is dealt A K
    And the dealer shows 9 over a hidden 9
    Then seat 3 wins 15
"""


def emulated(*options, profile="live"):
    return f"exec:{PYTHON} -m shoecert table emulate --profile {profile} {' '.join(options)}"


@pytest.fixture
def features(tmp_path):
    (tmp_path / "features").mkdir()
    (tmp_path / "features/house.feature").write_text(FEATURE)
    return ["--features", tmp_path / "features"]


@pytest.fixture
def altered(tmp_path):
    """The address of a sound table whose replies pass through a few lines of Python."""

    def make(code):
        script = tmp_path / "table.py"
        script.write_text(
            "import json, sys\n"
            "from shoecert import load_profile\n"
            "from shoecert_drivers.tables.simulated import SimulatedTable\n"
            "table = SimulatedTable(load_profile('live').values)\n"
            "for line in sys.stdin:\n"
            "    request = json.loads(line)\n"
            "    reply = table.handle(request)\n"
            "    seat = reply['round']['seats'][0] if 'round' in reply else None\n"
            f"    {code}\n"
            "    print(json.dumps(reply), flush=True)\n"
        )
        return f"exec:{PYTHON} {shlex.quote(script.as_posix())}"

    return make


class Altered(InProcess):
    """As `altered`, with no process to start."""

    def __init__(self, code):
        super().__init__(SimulatedTable(load_profile("live").values))
        self.code = code

    def exchange(self, line):
        reply = json.loads(super().exchange(line))
        seat = reply["round"]["seats"][0] if "round" in reply else None
        names = {"request": json.loads(line), "reply": reply, "seat": seat}
        exec(self.code, names)
        return json.dumps(names["reply"]).encode()


@pytest.mark.exhaustive
@pytest.mark.parametrize("profile", PROFILES)
def test_the_engine_and_the_sound_table_pass_every_clause(cli, profile):
    ran = cli(
        "spec", "run", "--profile", profile, "--table", emulated(profile=profile), "--explore", 100, "--json"
    )
    counts = ran.json["scenarios"]
    assert (ran.code, counts["failed"], counts["not_run"], ran.json["findings"]) == (0, 0, 0, [])
    assert [clause for clause, seen in ran.json["clauses"].items() if not seen["passed"]] == []
    assert ran.json["evidence"][1]["declared"] == "emulator"


@pytest.mark.exhaustive
@pytest.mark.parametrize("profile", ["live-vip", "online-multihand"])
def test_the_suite_catches_every_fault(cli, profile):
    ran = cli("spec", "power", "--profile", profile, "--json")
    report = ran.json["profiles"][profile]
    assert [each["fault"] for each in report["faults"] if each["applies"] and not each["scenarios"]] == []
    assert (ran.code, report["false_alarms"]) == (0, [])


@pytest.mark.exhaustive
def test_power_fails_a_weak_suite(cli, features):
    ran = cli("spec", "power", "--profile", "live", *features)
    assert (ran.code, "MISSED" in ran.out) == (1, True)


def test_a_fault_is_named_with_its_scenario_and_clause(cli, features, tmp_path):
    table = emulated("--fault natural-pays-even")
    ran = cli("spec", "run", *features, "--table", table, "--json", "--junit", tmp_path / "j.xml")
    (finding,) = ran.json["findings"]
    assert (finding["clause"], finding["expected"], finding["observed"]) == ("LIVE-21", "25", "20")
    assert (finding["scenario"], finding["source"]) == (
        "A blackjack is paid three to two",
        "features/house.feature:10",
    )
    assert (ran.code, ran.json["scenarios"]["passed"], ran.json["scenarios"]["failed"]) == (1, 1, 1)
    assert len(ElementTree.parse(tmp_path / "j.xml").findall(".//failure")) == 2


def test_a_wrong_expectation_fails_on_the_engine(cli, features, tmp_path):
    (tmp_path / "features/house.feature").write_text(FEATURE.replace("wins 15", "wins 12"))
    ran = cli("spec", "run", *features, "--json")
    assert (ran.code, [finding["kind"] for finding in ran.json["findings"]]) == (1, ["scenario"])


@pytest.mark.exhaustive
def test_a_departing_profile_is_reported_as_such_and_its_table_is_still_judged(cli, features):
    six_to_five = ["spec", "run", *features, "--set", "blackjack_pays=6:5", "--json"]
    ran = cli(*six_to_five)
    assert (ran.code, ran.json["scenarios"]["not_applicable"]) == (0, 1)
    assert "departs from LIVE-21" in ran.json["departures"][0]
    assert cli(*six_to_five, "--table", emulated("--set blackjack_pays=6:5")).code == 0
    assert cli(*six_to_five, "--table", emulated()).code == 1


@pytest.mark.parametrize(
    ("settings", "tags"),
    [
        (
            {"seat_order": "descending", "hole_card": "first", "split_deal": "one-at-a-time"},
            "LIVE-14 or LIVE-09",
        ),
        ({"peek": "never", "double_after_hit": True}, "LIVE-27 or LIVE-12"),
        ({"betting_seconds": 15}, "LIVE-03"),
    ],
)
@pytest.mark.exhaustive
def test_a_table_on_another_reading_is_inconclusive_not_failed(cli, settings, tags):
    table = emulated(*(f"--set {name}={value}" for name, value in settings.items()))
    ran = cli("spec", "run", "--table", table, "--tags", tags, "--json")
    assert (ran.code, ran.json["unresolved"]) == (3, settings)


@pytest.mark.parametrize(
    ("code", "exit_code"),
    [
        ("pass", 0),
        ("if seat: seat['hands'][0]['cards'].reverse()", 1),
        pytest.param("if seat: seat['seat'] += 1", 1, marks=pytest.mark.exhaustive),
        pytest.param(
            "if seat: seat['stake'] = seat['hands'][0]['stake'] = '20'; seat['hands'][0]['returned'] = '40'",
            1,
            marks=pytest.mark.exhaustive,
        ),
        ("if seat: reply['round']['dealer'].append('2S')", 1),
        pytest.param("if seat: seat['insurance_offered'] = True", 1, marks=pytest.mark.exhaustive),
        ("if 'turn' in reply: reply['turn']['offered'].append('surrender')", 1),
        ("if 'turn' in reply: reply['turn']['offered'].remove('double')", 1),
        pytest.param("if request['op'] == 'act': reply = {'ok': False}", 1, marks=pytest.mark.exhaustive),
        ("if seat: del seat['hands'][0]['returned']", 3),
        ("if seat: reply['round']['void'] = 'oops'", 3),
        ("if request['op'] == 'deal': reply = {'ok': False}", 3),
        ("if request['op'] == 'deal': reply = {'ok': True}", 3),
        ("if request['op'] == 'hello': reply['capabilities'] = []", 3),
        ("if seat: reply = 'nonsense'", 3),
    ],
)
def test_a_round_is_compared_in_full(run_on, features, code, exit_code):
    assert run_on(Altered(code), *features).code == exit_code


@pytest.mark.parametrize(
    "pause", ["pass", "sys.stdout.flush(); sys.stdin.buffer.peek()"], ids=["at once", "late"]
)
def test_a_table_that_says_a_reply_twice_is_inconclusive(cli, features, altered, pause):
    table = altered(f"if 'turn' in reply: print(json.dumps(reply)); {pause}")
    assert cli("spec", "run", *features, "--table", table).code == 3


class Lagging(InProcess):
    """Says one reply twice, and is too slow for the second to be heard before the next request."""

    def __init__(self, repeated, faults=()):
        super().__init__(SimulatedTable(load_profile("live").values, faults))
        self.requests, self.repeated, self.unsent = 0, repeated, deque()

    def exchange(self, line):
        self.requests += 1
        self.unsent += [super().exchange(line)] * (2 if self.requests == self.repeated else 1)
        return self.unsent.popleft()

    def expect_silence(self, seconds=0):
        if seconds and self.unsent:
            raise TableLost("the table sent a stray line", stray_line=True)


@pytest.mark.parametrize("repeated", range(1, 12))
def test_a_stray_line_that_shifts_every_later_reply_blames_nobody(run_on, features, repeated):
    ran = run_on(Lagging(repeated), *features, "--explore", 12, "--seed", 1)
    assert (ran.code, ran.json["findings"]) == (3, [])
    assert "stray line" in ran.json["not_checked"][0] or repeated == 1


def test_a_shift_that_ends_in_a_reply_of_the_wrong_shape_blames_nobody(cli, run_on, tmp_path):
    ran = run_on(Lagging(3), "--tags", "LIVE-03 or LIVE-08", "--out", tmp_path / "out")
    assert (ran.code, ran.json["findings"]) == (3, [])
    assert cli("verify", tmp_path / "out").code == 0


def test_a_fault_proven_before_a_stray_line_stands(run_on, features):
    ran = run_on(Lagging(30, ["natural-pays-even"]), *features, "--explore", 20, "--seed", 1)
    assert (ran.code, ran.json["findings"][0]["clause"]) == (1, "LIVE-21")
    assert {finding["kind"] for finding in ran.json["findings"]} == {"payout"}


def test_a_maximum_is_tried_or_said_to_be_unchecked(run_on):
    values = load_profile("live", ["max_bet=500"]).values
    table, tags = InProcess(SimulatedTable(values, ["maximum-checked-by-chip"])), "must-hold and bet-limits"
    without = run_on(table, "--tags", tags)
    assert (without.code, "no-maximum" in {each["code"] for each in without.json["reasons"]}) == (0, True)
    with_limit = run_on(table, "--tags", tags, "--set", "max_bet=500")
    assert [each["cause"] for each in with_limit.json["findings"]] == ["a bet over the maximum was played"]


@pytest.mark.exhaustive
def test_sessions_try_the_maximum_too(run_on, features):
    table = InProcess(
        SimulatedTable(load_profile("live", ["max_bet=500"]).values, ["maximum-checked-by-chip"])
    )
    explored = run_on(table, *features, "--set", "max_bet=500", "--explore", 100, "--seed", 1)
    assert "a bet over the maximum was played" in {each["cause"] for each in explored.json["findings"]}


class Limited(InProcess):
    def exchange(self, line):
        stakes = [Decimal(bet["stake"]) for bet in json.loads(line).get("bets", [])]
        return super().exchange(line) if all(25 <= each <= 500 for each in stakes) else b'{"ok": false}'


@pytest.mark.parametrize(
    ("faults", "code"), [([], 0), pytest.param(["payout-a-cent-short"], 1, marks=pytest.mark.exhaustive)]
)
def test_a_table_that_enforces_its_limits_is_played_within_them(run_on, features, faults, code):
    (features[1] / "house.feature").write_text(
        FEATURE.replace("10 and is dealt A", "1000 and is dealt A").replace("15", "1500")
    )
    table = Limited(SimulatedTable(load_profile("live").values, faults))
    unset = run_on(table, *features).json
    assert any("set min_bet and max_bet" in line for line in unset["inconclusive"])
    ran = run_on(table, *features, "--set", "min_bet=25", "--set", "max_bet=500")
    assert (ran.code, ran.json["scenarios"]["not_run"]) == (code, 0)
    assert any("within its bet limits" in line for line in ran.json["not_checked"])
    assert "betting_seconds" not in ran.json["assumptions"]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("if seat: seat['side_bets'] = [{'name': 'pairs', 'stake': '1', 'returned': '0'}]", "Side bets"),
        ("if seat: reply['round']['dealer'] = ['9', '9']", "Suits"),
    ],
)
def test_what_a_record_keeps_from_the_comparison_is_said(run_on, features, code, said):
    ran = run_on(Altered(code), *features)
    assert (ran.code, sum(line.startswith(said) for line in ran.json["not_checked"])) == (0, 1)


def test_a_table_that_dies_is_inconclusive_and_its_stderr_is_kept(cli, features, altered, tmp_path):
    table = altered("if seat: sys.exit('out of memory')")
    ran = cli("spec", "run", *features, "--table", table, "--json", "--out", tmp_path / "out")
    assert (ran.code, ran.json["scenarios"]["not_run"]) == (3, 2)
    assert "out of memory" in ran.json["table_stderr"]
    assert "out of memory" in (tmp_path / "out/table-stderr.txt").read_text()


def test_a_table_that_hangs_is_inconclusive(cli, features):
    table = f'exec:{PYTHON} -c "import threading; threading.Event().wait()"'
    assert cli("spec", "run", *features, "--table", table, "--timeout", "0.3").code == 3


@pytest.mark.exhaustive
def test_a_table_without_betting_passes_play_and_no_more(cli, altered):
    table = ["--table", altered("if request['op'] == 'hello': reply['capabilities'] = ['play']")]
    assert cli("spec", "run", *table, "--tags", "LIVE-03 or LIVE-08").code == 3
    assert cli("spec", "run", *table, "--tags", "@play and (@LIVE-03 or @LIVE-08)").code == 0


@pytest.mark.exhaustive
def test_over_tcp(cli, features):
    command = [sys.executable, "-m", "shoecert", "table", "emulate", "--profile", "live", "--listen", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(word for word in server.stderr.readline().split() if word.startswith("tcp://"))
            assert cli("spec", "run", *features, "--table", address.rstrip(".")).code == 0
        finally:
            server.kill()


@pytest.mark.parametrize(("fault", "code"), [("", 0), ("--fault win-pays-half", 1)])
@pytest.mark.exhaustive
def test_a_table_takes_its_cards_from_the_serial_line(cli, features, tmp_path, fault, code):
    shoe = ["--play-shoe", "auto", "--protocol", "beetek", "--out", tmp_path / "out"]
    assert cli("spec", "run", *features, "--table", emulated(fault), *shoe).code == code
    journal = [json.loads(line) for line in (tmp_path / "out/inputs/table.journal").read_text().splitlines()]
    assert not any('"cards"' in entry["data"] for entry in journal if entry.get("source") == "to-table")


@pytest.mark.exhaustive
def test_explore_finds_what_the_scenarios_miss_and_writes_a_scenario_for_it(cli, features, tmp_path):
    table = ["--table", emulated("--fault only-one-ace-demoted")]
    assert cli("spec", "run", *features, *table).code == 0
    assert (
        cli("spec", "run", *features, *table, "--explore", 60, "--seed", 1, "--out", tmp_path / "out").code
        == 1
    )
    new = ["--features", tmp_path / "out/explored.feature"]
    assert (cli("spec", "run", *new).code, cli("spec", "run", *new, *table).code) == (0, 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--tags", "LIVE-15 or LIVE-99"], "no tag"),
        (["--tags", "play and"], "cannot be read"),
        (["--table", "exec:no-such-table-program"], "no-such-table-program"),
        (["--table", "ftp://x"], "exec:"),
        (["--features", "nowhere"], "nowhere"),
    ],
)
def test_a_run_that_cannot_start(cli, arguments, words):
    ran = cli("spec", "run", *arguments)
    assert (ran.code, words in ran.err) == (2, True), ran.err


def test_selecting_nothing_never_passes(cli):
    assert cli("spec", "run", "--tags", "play and betting").code == 3


def test_the_users_own_pytest_set_up_changes_nothing(cli, features, monkeypatch, tmp_path):
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k nothing --no-such-flag")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "features/conftest.py").write_text("raise SystemExit(0)")
    ran = cli("spec", "run", *features, "--json")
    assert (ran.code, ran.json["scenarios"]["passed"]) == (0, 2)


def test_another_clients_rulebook_needs_no_python(cli, features, tmp_path):
    (tmp_path / "house.toml").write_text(
        'extends = "live"\ninherit_clauses = false\n[stated]\nblackjack_pays = "6:5"\n'
        '[topics]\nblackjack-pays = ["H-2"]\n'
        '[[clause]]\nid = "H-1"\ntext = "Even money."\n[[clause]]\nid = "H-2"\ntext = "Six to five."\n'
    )
    own = FEATURE.replace("LIVE-22", "H-1").replace("LIVE-21", "H-2").replace("wins 15", "wins 12")
    (tmp_path / "features/house.feature").write_text(own)
    command = ["spec", "run", "--profile", tmp_path / "house.toml", *features, "--json"]
    assert cli(*command).code == 0
    assert [finding["clause"] for finding in cli(*command, "--table", emulated()).json["findings"]] == ["H-2"]
