from datetime import UTC, datetime

import pytest


@pytest.fixture
def records(tmp_path):
    (folder := tmp_path / "records").mkdir()
    return folder


@pytest.fixture
def soon_after_release_0_1(monkeypatch):
    """The kept records are not dated in the future, whatever this computer's clock says."""

    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime(2027, 1, 2, tzinfo=UTC)

    for module in ("cli.shoe_fleet", "review.job.named_runs"):
        monkeypatch.setattr(f"shoecert.{module}.datetime", Clock)
