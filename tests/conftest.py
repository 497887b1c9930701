import gc
import json
import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from shoecert.cli.main import run

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_configure(config):
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Hundreds of child processes would each compile shoecert again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    gc.set_threshold(50_000, 20, 20)


def pytest_collection_finish(session):
    # Thousands of collected scenarios would be walked at each garbage collection.
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    """The outside data that lies beside the checkout and is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("../shared is missing, so the outside data cannot be read")
    return SHARED


@pytest.fixture
def needs_pty():
    if os.name != "posix":
        pytest.skip("this system has no ptys")


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs a shoecert command line in this process."""

    def run_command(*arguments):
        code = run([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        assert "Traceback" not in captured.out + captured.err
        return Ran(code, captured.out, captured.err)

    return run_command
