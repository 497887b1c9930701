"""The worked example of docs/adapters.md."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import sampled

EXAMPLE = Path(__file__).resolve().parents[3] / "examples" / "event-server"


@pytest.fixture
def run_on(cli):
    def run(folder, *options):
        command = [sys.executable, folder / "server.py", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                table = (
                    f'exec:"{sys.executable}" "{folder / "adapter.py"}" {server.stdout.readline().strip()}'
                )
                return cli("spec", "run", "--profile", "live", "--table", table, "--json", *options).json
            finally:
                server.kill()

    return run


@pytest.mark.parametrize(
    "options", sampled(["--tags LIVE-03 --explore 3", "--tags betting --explore 50", "--explore 50"])
)
def test_the_example_is_a_sound_table(run_on, options):
    result = run_on(EXAMPLE, *options.split(), "--seed", 1)
    assert (result["verdict"], result["findings"]) == ("PASS", []), result["not_checked"]


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("sound", "faulty"),
    [("chip > 0 and ", ""), ('"gameId": self.game_id', '"gameId": "1"')],
    ids=["chip", "id"],
)
def test_the_adapter_corrects_no_fault_of_the_server(run_on, tmp_path, sound, faulty):
    game = shutil.copytree(EXAMPLE, tmp_path / "example") / "game.py"
    game.write_text(game.read_text(encoding="utf-8").replace(sound, faulty), encoding="utf-8")
    assert run_on(game.parent, "--tags", "betting")["verdict"] == "FAIL"
