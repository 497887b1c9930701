"""A whole planned shoe, dealt by the simulated table and watched."""

import json
import subprocess
import sys

import pytest

from shoecert import load_profile
from shoecert.cli import prompts
from shoecert.cli.main import run
from shoecert.scenarios.planning.model import load_plan
from shoecert.tools import studio
from shoecert_drivers.shoes.protocols import load_protocol
from tests.support import write_log

PROFILE = load_profile("live")


@pytest.fixture(scope="module")
def plan_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plan")
    assert run(["plan", "--profile", "live", "--out", str(folder)]) == 0
    return folder / "plan.json"


@pytest.fixture
def watch(cli, plan_file, tmp_path):
    def watch(*more):
        ran = cli(
            "watch", "--profile", "live", "--plan", plan_file, "--json", "--out", tmp_path / "out", *more
        )
        assert ran.code in (0, 1, 3), ran.err
        return ran.json

    return watch


@pytest.fixture
def watch_studio(watch, plan_file, tmp_path, needs_pty):
    def watch_studio(*options):
        log = tmp_path / "rounds.jsonl"
        command = [sys.executable, "-m", "shoecert", "table", "deal", "--plan", plan_file, "--log", log]
        with subprocess.Popen(
            [*command, "--pause", "0", *options], stdout=subprocess.PIPE, text=True
        ) as table:
            try:
                return watch("--shoe", table.stdout.readline().strip(), "--protocol", "beetek", "--log", log)
            finally:
                table.kill()

    return watch_studio


@pytest.fixture
def dealt(plan_file):
    return studio.planned_rounds(PROFILE, load_plan(plan_file))


def recorded(folder, dealt, spares="burned"):
    encoder = load_protocol("beetek").encoder()
    with (folder / "shoe.bin").open("wb") as file:
        for each in dealt:
            file.writelines(encoder.card(card) for card in each.cards)
            if spares != "taken out":
                file.writelines(encoder.card(card, spares == "burned") for card in each.burned_after)
    write_log(folder / "rounds.jsonl", [each.record for each in dealt])
    return (
        "--shoe",
        folder / "shoe.bin",
        "--protocol",
        "beetek",
        "--log",
        folder / "rounds.jsonl",
        "--idle",
        "0.05",
    )


def not_run(result):
    return {
        each["message"].split(":")[0] for each in result["scenario_results"] if each["status"] == "not_run"
    }


def answering(monkeypatch, answers):
    """Checks are skipped, and whatever follows these answers is agreed to."""
    answers = iter(answers)
    monkeypatch.setattr(prompts, "can_ask", lambda: True)
    monkeypatch.setattr(prompts, "ask", lambda asked: "s" if "Did it hold" in asked else next(answers, "y"))


def test_a_sound_table_passes(watch_studio):
    result = watch_studio()
    assert result["verdict"] == "PASS"
    assert result["scenarios"]["passed"] == result["scenarios"]["total"] > 20
    assert all(result["clauses"][f"LIVE-{number:02}"]["passed"] for number in range(5, 29))


def test_a_faulty_dealer_fails(watch_studio):
    result = watch_studio("--fault", "dealer-stands-on-16")
    assert result["verdict"] == "FAIL"
    assert {(finding["kind"], finding["clause"]) for finding in result["findings"]} == {("dealer", "LIVE-19")}


def test_a_misstacked_card_costs_its_own_round(watch_studio):
    result = watch_studio("--misstack", "3:1")
    assert (result["verdict"], result["findings"], result["rounds"]["unchecked"]) == ("INCONCLUSIVE", [], 1)
    assert not_run(result) == {"round 3"}


@pytest.mark.parametrize("spares", ["drawn unmarked", "taken out"])
def test_spares_may_leave_the_shoe_in_any_way(watch, dealt, tmp_path, spares):
    assert watch(*recorded(tmp_path, dealt, spares))["verdict"] == "PASS"


@pytest.mark.parametrize("edge", [0, -1])
def test_a_card_read_twice_at_the_edge_of_a_round_is_not_taken_for_a_spare(watch, dealt, tmp_path, edge):
    dealt[2].cards.insert(edge, dealt[2].cards[edge])
    result = watch(*recorded(tmp_path, dealt))
    assert (result["verdict"], not_run(result)) == ("INCONCLUSIVE", {"round 3"})


def test_a_plan_cut_short_does_not_pass(watch, dealt, tmp_path):
    result = watch(*recorded(tmp_path, dealt[:-1]))
    assert (result["verdict"], not_run(result)) == ("INCONCLUSIVE", {f"round {len(dealt)}"})


def test_a_players_slip_is_no_fault_of_the_table(watch, plan_file, tmp_path):
    plan = load_plan(plan_file)
    bets = plan.rounds[1].bets
    bets[0] = bets[0].model_copy(update={"stake": "12"})
    result = watch(*recorded(tmp_path, studio.planned_rounds(PROFILE, plan)))
    assert (result["verdict"], result["findings"], not_run(result)) == ("INCONCLUSIVE", [], {"round 2"})


@pytest.mark.parametrize(("card_is", "verdict"), [("planned", "FAIL"), ("read", "INCONCLUSIVE")])
def test_the_operator_says_whether_the_reader_or_the_stack_is_wrong(
    watch, plan_file, dealt, tmp_path, monkeypatch, card_is, verdict
):
    misread = studio.planned_rounds(PROFILE, load_plan(plan_file), misstacked=["2:1"])
    answering(monkeypatch, ["no card", (dealt if card_is == "planned" else misread)[1].cards[0]])
    result = watch(*recorded(tmp_path, misread))
    assert result["verdict"] == verdict
    assert [(f["round"], f["kind"]) for f in result["findings"]] == [("2", "shoe")] * (verdict == "FAIL")


@pytest.mark.exhaustive
def test_skipped_typed_rounds_are_not_run(watch, dealt, tmp_path, monkeypatch):
    answering(monkeypatch, ["skip", "the player left"] * len(dealt))
    result = watch(*recorded(tmp_path, dealt)[:4])
    assert (result["verdict"], result["findings"]) == ("INCONCLUSIVE", [])
    assert result["scenarios"]["not_run"] == result["scenarios"]["total"]
    assert json.loads((tmp_path / "out/run.json").read_text())["job"]["typed"]
