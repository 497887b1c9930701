"""Rounds that this project did not write."""

import json
import random
import subprocess
import sys
from decimal import Decimal

import pytest

from shoecert import load_profile
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import load_protocol
from tests.support import OUTSIDE_SETTINGS, blamed, judged, outside_rounds

CASINO = [
    "--profile",
    "live",
    "--set",
    "seat_order=descending",
    "--set",
    "min_bet=1",
    "--protocol",
    "barcode",
    "--json",
]
BONUSES = [("1", 1, "payout"), ("1", 6, "payout"), ("2", 7, "payout")]


def places(result):
    return sorted((f["round"], f["seat"], f["kind"]) for f in result["findings"])


def test_casino_rounds_give_their_three_bonus_payouts(cli, shared):
    data = shared / "data"
    ran = cli("audit", data / "live-casino-rounds.jsonl", "--shoe", data / "live-casino-cards.txt", *CASINO)
    assert (ran.code, places(ran.json)) == (1, BONUSES)
    assert ran.json["rounds"] == {"total": 5, "passed": 3, "failed": 2, "unchecked": 0, "void": 0}


def test_casino_cards_over_a_pty(shared, needs_pty):
    data = shared / "data"
    with EmulatedShoe(load_protocol("barcode"), "pty") as shoe:
        command = [
            "audit",
            data / "live-casino-rounds.jsonl",
            "--shoe",
            shoe.source,
            "--count",
            "108",
            *CASINO,
        ]
        with subprocess.Popen(
            [sys.executable, "-m", "shoecert", *command], stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as audit:
            assert b"Listening" in audit.stderr.readline()
            shoe.send((data / "live-casino-cards.txt").read_bytes())
            result = json.loads(audit.communicate(timeout=60)[0])
    assert (audit.returncode, places(result), result["rounds"]["passed"]) == (1, BONUSES, 3)
    assert result["evidence"][1]["transport"] == f"serial {shoe.source}"


@pytest.mark.parametrize("name", ["live", "online-multihand"])
def test_sound_samples_pass(cli, shared, name):
    log, shoe = shared / f"samples/{name}.jsonl", shared / f"samples/{name}.beetek.bin"
    for more in ([], ["--shoe", shoe, "--protocol", "beetek"]):
        ran = cli("audit", log, "--profile", name, "--json", *more)
        assert (ran.code, ran.json["rounds"]["passed"]) == (0, 200)


def test_the_faulty_sample_fails_for_its_fault(cli, shared):
    samples = shared / "samples"
    ran = cli(
        "audit",
        samples / "live-dealer-stands-on-16.jsonl",
        "--profile",
        samples / "settled-live.toml",
        "--json",
    )
    assert ran.code == 1
    assert {(f["kind"], f["clause"]) for f in ran.json["findings"]} == {("dealer", "LIVE-19")}


@pytest.mark.exhaustive
def test_outside_simulator_rounds_pass_and_any_changed_win_fails_alone(shared):
    profile, records = load_profile("live", OUTSIDE_SETTINGS), list(outside_rounds(shared))
    result = judged(records, profile)
    assert (result.verdict, result.rounds.passed) == ("PASS", 5000)
    # Every win is changed in one of these five audits, each time among unchanged neighbours.
    chance = random.Random(1)
    for offset in range(5):
        changed = json.loads(json.dumps(records))
        for record in changed[offset::5]:
            entry = record["seats"][0]
            entry["returned"] = str(
                Decimal(entry["returned"]) + Decimal(chance.choice(["0.01", "0.25", "7"]))
            )
        assert blamed(judged(changed, profile)) == [(str(r["round"]), "payout") for r in changed[offset::5]]
