"""Planned side bets, bets behind and time-outs, dealt by the simulated table and watched."""

import json
from collections import Counter
from decimal import Decimal

import pytest

from shoecert import load_profile
from shoecert.runs.watch.deviations import script_deviation
from shoecert.runs.watch.live import LiveJudge
from shoecert.runs.watch.typed_rounds import RoundForm
from shoecert.scenarios.planning.model import Plan, load_plan
from shoecert.scenarios.planning.planner import make_plan
from shoecert.scenarios.planning.sheet import sheet_html, write_plan
from shoecert.tools import studio
from shoecert_drivers.journal import JournalWriter
from shoecert_drivers.logs.jsonl import parse_line
from tests.support import judged, write_log

PAIRS = """
[[side_bet]]
name = "<Pairs>"
also_called = ["pp"]
cards = "seat"
lines = [
  { name = "Perfect", pays = "25:1", same_rank = true, same_suit = true },
  { name = "Mixed", pays = "5:2", same_rank = true },
]
"""
FLUSH = """
[[side_bet]]
name = "Flush"
cards = "seat+up"
lines = [{ name = "Flush", pays = "5:1", same_suit = true }]
"""
SHIPPED = ("Perfect Pairs", "21+3", "Hot 3", "Lucky Ladies", "Royal Match", "Bust It")
NEW_RULES = """
even_money = true
surrender = "early"
max_cards = 6
at_max_cards = "win-always"
timeout_decision = "hit-to-11"
bet_behind = "chooses"
"""


def game(folder, text, name="game"):
    (folder / f"{name}.toml").write_text(f'extends = "live"\n{text}')
    return folder / f"{name}.toml"


def including(*names):
    return "".join(f'[[side_bet]]\ninclude = "{name}"\n' for name in names)


@pytest.fixture(scope="module")
def planned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    profile = load_profile(game(folder, PAIRS))
    write_plan(make_plan(profile, tags="side-bets"), folder)
    return folder


@pytest.fixture
def records(planned):
    dealt = studio.planned_rounds(load_profile(planned / "game.toml"), load_plan(planned / "plan.json"))
    return [each.record for each in dealt]


@pytest.fixture
def watch(cli, tmp_path):
    def watch(folder, records, profile=None):
        write_log(tmp_path / "rounds.jsonl", records)
        given = ("--profile", profile or folder / "game.toml", "--plan", folder, "--out", tmp_path / "out")
        return cli("watch", *given, "--log", tmp_path / "rounds.jsonl", "--idle", "0.05", "--json")

    return watch


def perfect_pair(records):
    seats = (seat for record in records for seat in record["seats"] if seat.get("side_bets"))
    return next(
        s for s in seats if Decimal(s["side_bets"][0]["returned"]) == 26 * Decimal(s["side_bets"][0]["stake"])
    )


def named(result, status):
    return {each["name"] for each in result["scenario_results"] if each["status"] == status}


def test_a_sound_table_passes_under_its_own_name_for_the_bet(watch, planned, records):
    perfect_pair(records)["side_bets"][0]["name"] = "PP"
    result = watch(planned, records).json
    assert result["verdict"] == "PASS"
    cases = ("pays 25:1 on Perfect", "pays 5:2 on Mixed", "is lost", "is paid after a split")
    cases += ("on ten-value cards of different ranks", "on two suits of one colour")
    assert named(result, "passed") >= {f"<Pairs> {case}" for case in cases}


def test_a_wrong_payment_fails_its_scenario_and_clause(watch, planned, records):
    perfect_pair(records)["side_bets"][0]["returned"] = "0"
    result = watch(planned, records).json
    assert (result["verdict"], result["clauses"]["<Pairs>"]["failed"]) == ("FAIL", 1)
    assert "<Pairs> pays 25:1 on Perfect" in named(result, "failed")
    assert "<Pairs> is lost" in named(result, "passed")


def test_a_side_bet_that_was_not_placed_is_not_tried_and_is_topped_up(watch, cli, planned, records, tmp_path):
    del perfect_pair(records)["side_bets"]
    result = watch(planned, records).json
    assert (result["verdict"], result["findings"]) == ("INCONCLUSIVE", [])
    assert "<Pairs> pays 25:1 on Perfect" in named(result, "not_run")
    top_up = ("plan", "--top-up", tmp_path / "out", "--json", "--out")
    again = cli(*top_up, tmp_path / "a", "--set", "hole_card=first").json
    assert {each["name"] for r in again["rounds"] for each in r["scenarios"]} == named(result, "not_run")
    refused = cli(*top_up, tmp_path / "b", "--profile", game(tmp_path, PAIRS.replace("25:1", "30:1")))
    assert (refused.code, "definition of the side bet" in refused.err) == (2, True)


@pytest.mark.parametrize(
    "other", ["", PAIRS.replace("25:1", "30:1"), PAIRS.replace("same_suit", "same_colour")]
)
def test_a_plan_for_other_definitions_is_refused(watch, planned, records, tmp_path, other):
    ran = watch(planned, records, game(tmp_path, other))
    assert (ran.code, "definition of the side bet" in ran.err) == (2, True)


def test_the_sheet_gives_returns_to_the_engineer_alone(planned):
    plan = load_plan(planned / "plan.json")
    script, engineer = sheet_html(plan).split('<div class="script">')[1].split("</section>")[:2]
    due = next(each for r in plan.rounds for each in r.returns if "Perfect" in each.on)
    assert Decimal(due.returned) == 26 * Decimal(due.stake)
    assert f">{due.returned}<" in engineer
    assert "side bet on &lt;Pairs&gt;" in script
    assert "Perfect" not in script


# Seat 1 has 5H 6H under the dealer's 9H, and times out. The table draws a 9, and 20 beats 19.
ROUND = {
    "round": "1",
    "cards": ["5H", "9H", "6H", "TS", "9C"],
    "bets": [
        {
            "seat": 1,
            "stake": "10",
            "side_bets": [{"name": "Flush", "stake": "2"}],
            "behind": [{"stake": "7", "follows": ["split"]}],
        }
    ],
    "actions": [{"seat": 1, "action": "time-out"}],
}


@pytest.fixture
def busy(tmp_path):
    return load_profile(game(tmp_path, NEW_RULES + FLUSH + PAIRS)), Plan(rounds=[ROUND])


@pytest.mark.parametrize(
    ("old", "new", "strays"),
    [
        ('"Flush"', '"flush"', False),
        ('"backer"', '"account 17"', False),
        ('"Flush"', '"pp"', True),
        ('"stake": "2"', '"stake": "3"', True),
        ('"side_bets": [', '"side_bets": [{"name": "pp", "stake": "2", "returned": "0"}, ', True),
        ('"stake": "7"', '"stake": "8"', True),
        ('["split"]', '["double"]', True),
        ('"timed_out": true', '"timed_out": false', True),
    ],
)
def test_a_wager_or_a_time_out_must_be_as_planned(busy, old, new, strays):
    profile, plan = busy
    line = json.dumps(studio.planned_rounds(profile, plan)[0].record)
    assert old in line
    record = parse_line(line.replace(old, new), "log:1")
    assert (script_deviation(plan.rounds[0], record, profile.rules) is not None) == strays


@pytest.mark.parametrize(
    ("paid", "wrong"), [("20 12 14", []), ("20 10 14", ["Flush"]), ("20 12 7", ["bet behind"])]
)
def test_a_typed_round_asks_for_every_wager_and_the_suit_that_counts(busy, tmp_path, paid, wrong):
    profile, plan = busy
    answers, said = iter(["9 T", "9H T", paid, "y", "y"]), []
    with JournalWriter.create(tmp_path / "journal", {}) as journal:
        record = RoundForm(plan.rounds[0], profile, journal, lambda _: next(answers), said.append).fill()
    result = judged([record], profile)
    assert (result.verdict == "PASS", [each.wager for each in result.findings]) == (not wrong, wrong)
    assert sum(line.startswith("Not taken") for line in said) == 1


@pytest.mark.parametrize(
    ("old", "new", "status", "told"),
    [
        ('"returned": "12"', '"returned": "2"', "failed", "Flush"),
        ('"stand"', '"cash-out"', "unchecked", "cash"),
    ],
)
def test_the_live_view_is_told_of_other_wagers(busy, old, new, status, told):
    profile, plan = busy
    live = LiveJudge(profile, with_shoe=False)
    line = json.dumps(studio.planned_rounds(profile, plan)[0].record).replace(old, new)
    (news,) = live.add_round(parse_line(line, "log:1"))
    assert (news.status, told in " ".join(news.lines)) == (status, True)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("text", "decks", "unpayable"),
    [
        (including(*SHIPPED), 8, set()),
        (including(*SHIPPED[:2]), 2, {"Suited trips"}),
        (including(*SHIPPED[:2]), 1, {"Suited trips", "Perfect pair"}),
    ],
    ids=["six bets", "two decks", "one deck"],
)
def test_one_shoe_pays_every_line_that_its_pack_can_deal(watch, tmp_path, text, decks, unpayable):
    profile = load_profile(game(tmp_path, f"decks = {decks}\n{text}"))
    write_plan(plan := make_plan(profile), tmp_path)
    assert max(Counter(card for each in plan.rounds for card in each.cards).values()) <= decks
    result = watch(tmp_path, [each.record for each in studio.planned_rounds(profile, plan)]).json
    assert result["verdict"] == "PASS"
    assert {
        line for bet in result["wagers"].values() for line, paid in bet["lines"].items() if not paid
    } == unpayable
    assert all(any(line in said for said in plan.left_out) for line in unpayable)
    if decks == 8:
        assert len(plan.rounds) <= 25
        assert all(result["clauses"][clause]["passed"] for clause in profile.clauses_of("play"))


@pytest.mark.exhaustive
def test_a_plan_has_the_turns_of_the_newer_rules(watch, tmp_path):
    profile = load_profile(game(tmp_path, NEW_RULES))
    write_plan(plan := make_plan(profile), tmp_path)
    sheet = sheet_html(plan)
    for words in ("take even money", "no even money", "surrender before the peek", "let the time run out"):
        assert words in sheet
    assert "follow doubles only" in sheet
    assert not [line for line in plan.left_out if line.startswith(("Situations", "Cases"))]
    result = watch(tmp_path, [each.record for each in studio.planned_rounds(profile, plan)]).json
    assert (result["verdict"], result["wagers"]["bet behind"]["right"] > 10) == ("PASS", True)
    alone = make_plan(profile, tags="LIVE-23").left_out[0]
    assert "even money taken" in alone
    assert "a time-out on 11 or less" in alone
