import itertools
import json
from contextlib import nullcontext

import pytest

from shoecert import load_profile
from shoecert.runs.suite.driving.session import InProcess
from shoecert_drivers.tables.simulated import SimulatedTable
from tests.support import write_log


@pytest.fixture
def fresh(tmp_path):
    """Gives a new, empty folder each time."""
    numbers = itertools.count(1)

    def make():
        folder = tmp_path / str(next(numbers))
        folder.mkdir()
        return folder

    return make


@pytest.fixture
def evidence(cli, fresh):
    """Runs a command with --out, and gives the folder."""

    def make(*arguments):
        out = fresh() / "evidence"
        ran = cli(*arguments, "--out", out)
        assert ran.code in (0, 1, 3), ran.err
        return out

    return make


@pytest.fixture
def audited(evidence, fresh):
    """Audits records, against a barcode reader's lines if `cards` are given."""

    def make(records, *options, cards=None, profile="live", name="rounds.jsonl"):
        folder = fresh()
        if cards is not None:
            (folder / "cards.txt").write_bytes("".join(f"{card}\n" for card in cards).encode())
            options += ("--shoe", folder / "cards.txt", "--protocol", "barcode")
        return evidence("audit", write_log(folder / name, records), "--profile", profile, *options)

    return make


@pytest.fixture
def on_a_table(evidence, monkeypatch):
    """Runs features on the simulated table. It is in this process, and does not own up to being simulated."""

    class Undeclared(InProcess):
        def exchange(self, line):
            return json.dumps(json.loads(super().exchange(line)) | {"emulator": False}).encode()

    def make(*options, faults=(), profile="live"):
        link = Undeclared(SimulatedTable(load_profile(profile).terms, faults))
        monkeypatch.setattr("shoecert.runs.suite.run.open_table", lambda *_, **__: nullcontext(link))
        return evidence("spec", "run", "--profile", profile, "--table", "exec:simulated", *options)

    return make
