"""The whole suite on three engines from public registries. docs/worked-example.md says how to install them."""

import json
import re
import shutil
import subprocess
import sys
from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path

import pytest

ADAPTERS = Path(__file__).resolve().parents[3] / "examples" / "adapters"
SIMULATOR = "blackjack_simulator"


def adapter_command(engine):
    """.ci/run looks for the first words of the reason for skipping."""
    if engine == SIMULATOR:
        command = ["node", str(ADAPTERS / f"{engine}_adapter.js")]
        probe = ["node", "-e", "require.resolve('@blackjacktrainer/blackjack-simulator')"]
        found = (
            shutil.which("node") and not subprocess.run(probe, cwd=ADAPTERS, capture_output=True).returncode
        )
    else:
        command = [sys.executable, str(ADAPTERS / f"{engine}_adapter.py")]
        found = find_spec(engine)
    if not found:
        pytest.skip(f"outside engine {engine} is not installed: see docs/worked-example.md")
    return command


def result_on(engine, *more):
    table = "exec:" + " ".join(f'"{word}"' for word in adapter_command(engine))
    options = ["--profile", ADAPTERS / f"{engine}.toml", "--table", table, "--tags", "play", "--json", *more]
    ran = subprocess.run(
        [sys.executable, "-m", "shoecert", "spec", "run", *options], capture_output=True, encoding="utf-8"
    )
    assert ran.returncode == 1, ran.stderr
    result = json.loads(ran.stdout)
    assert not result["unresolved"], "the profile should settle every setting that matters"
    causes = {each["cause"] for cause in result["causes"] for each in cause["symptoms"] or [cause]}
    assert not any(each.startswith("a reply that") for each in causes), (
        "an adapter should show no hidden card"
    )
    return result


def findings_on(engine):
    return result_on(engine)["findings"]


def matching(findings, kind, clause, pattern=""):
    return [
        finding
        for finding in findings
        if (finding["kind"], finding["clause"]) == (kind, clause) and re.search(pattern, finding["message"])
    ]


def amounts(findings):
    return {(Decimal(finding["expected"]), Decimal(finding["observed"])) for finding in findings}


@pytest.mark.exhaustive
def test_cardsharp_overpays_wins_and_pushes_and_miscounts_two_aces():
    findings = findings_on("cardsharp")
    assert (20, 30) in amounts(matching(findings, "payout", "LIVE-22"))
    assert (10, 20) in amounts(matching(findings, "payout", "LIVE-23"))
    assert matching(findings, "dealer", "LIVE-19", r"stood on 12 \(A. A. [TJQK].\)")
    assert (5, 10) in amounts(matching(findings, "stake", "LIVE-26"))


@pytest.mark.exhaustive
def test_the_simulator_takes_tied_blackjacks_asks_split_aces_and_refuses_insurance():
    findings = findings_on(SIMULATOR)
    ties = matching(findings, "payout", "LIVE-23")
    assert (10, 0) in amounts(
        tie for tie in ties if re.search("ties with the blackjack T A", tie["scenario"])
    )
    assert any("hit" in f["observed"] for f in matching(findings, "decision", "LIVE-15", r"\(A. A.\)"))
    assert matching(findings, "decision", "LIVE-25", "refused insure")
    assert not [finding for finding in findings if finding["kind"] in ("deal", "dealer", "stake")]


@pytest.mark.exhaustive
def test_blackjack21_lacks_only_insurance_and_a_limit_on_splits():
    result = result_on("blackjack21")
    findings = result["findings"]
    assert {(f["kind"], f["clause"]) for f in findings} == {("decision", "LIVE-25"), ("decision", "LIVE-17")}
    assert {cause["clause"]: cause["explained_by"] for cause in result["causes"]} == {
        "LIVE-25": {"insurance": False},
        "LIVE-17": {},
    }
    assert {f["clause"] for f in result_on("blackjack21", "--set", "insurance=false")["findings"]} == {
        "LIVE-17"
    }


def deal(cards, name="1"):
    return {"op": "deal", "round": name, "cards": cards.split(), "bets": [{"seat": 3, "stake": "10"}]}


def act(action, seat=3):
    return {"op": "act", "seat": seat, "action": action}


def replies_to(engine, *requests):
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    ran = subprocess.run(
        adapter_command(engine), input=lines, capture_output=True, encoding="utf-8", check=True
    )
    return [json.loads(line) for line in ran.stdout.splitlines()]


@pytest.mark.parametrize(("engine", "returned"), [("blackjack21", 20), ("cardsharp", 30), (SIMULATOR, 20)])
def test_an_adapter_outlives_errors_and_its_refusals_change_nothing(engine, returned):
    refused = [act("split"), act("fold"), act("stand", seat=1), {"op": "look"}]
    replies = replies_to(
        engine, act("hit"), {"op": "deal"}, deal("KS TH 9D 8C 2S 2H"), *refused, act("stand"), act("hit")
    )
    assert [reply["ok"] for reply in replies] == [False, False, True, *[False] * 4, True, False]
    record = replies[-2]["round"]
    (seat,) = record["seats"]
    (hand,) = seat["hands"]
    assert (record["dealer"], hand["cards"], hand["actions"]) == (["TH", "8C"], ["KS", "9D"], ["stand"])
    assert Decimal(seat.get("returned") or hand["returned"]) == returned


@pytest.mark.parametrize("engine", ["blackjack21", "cardsharp", SIMULATOR])
def test_an_adapter_names_each_round_as_dealt_and_no_hidden_card_before_its_end(engine):
    cards = "KS TH 9D 8C 2S 2H"
    *early, ended = replies_to(engine, deal(cards, "a"), deal(cards, "b"), act("split"), act("stand"))
    assert not re.search(r"8C|2S|2H|Clubs", json.dumps(early))
    assert ended["round"]["round"] == "b"


def test_the_cardsharp_adapter_passes_on_a_false_bust():
    last = replies_to("cardsharp", deal("AS 8H AD QC TS 8S"), act("hit"))[-1]
    (seat,) = last["round"]["seats"]
    assert (seat["hands"][0]["cards"], seat["returned"]) == (["AS", "AD", "TS"], "0")
