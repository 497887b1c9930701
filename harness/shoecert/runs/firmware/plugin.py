"""Runs a session's scenarios through pytest-bdd. PYTEST_DONT_REWRITE"""

from collections.abc import Callable, Iterator
from itertools import count, groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pytest
import pytest_bdd
from pytest_bdd.feature import get_feature

from shoecert.scenarios.features import feature_text
from shoecert.scenarios.firmware.selection import Planned
from shoecert.scenarios.pytest_run import run_isolated

from .session import Session

_MARK = "shoecert_firmware"


class _Collector:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._items: dict[pytest.Item, Planned] = {}
        self.errors: list[BaseException] = []

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module):
            tags = {tag for each in self._session.planned for tag in each.scenario.tags}
            for tag in (_MARK, *tags):
                collector.config.addinivalue_line("markers", f"{tag}: firmware scenarios")
            vars(collector.obj).update((f"test_{n}", test) for n, test in enumerate(self._tests()))

    def _tests(self) -> Iterator[Callable[..., None]]:
        for path, in_file in groupby(self._session.planned, lambda each: each.scenario.path):
            # pytest-bdd cannot read a byte-order mark and caches by path, so it gets a fresh copy.
            with TemporaryDirectory() as folder:
                Path(folder, path.name).write_text(feature_text(path), encoding="utf-8", errors="replace")
                get_feature(folder, path.name).filename = str(path)
                for title, rows in groupby(in_file, lambda each: each.scenario.title):
                    bind = pytest_bdd.scenario(path.name, title, features_base_dir=folder)
                    yield getattr(pytest.mark, _MARK)(list(rows))(bind(lambda: None))

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        for item in items:
            example = item.callspec.params["_pytest_bdd_example"] if hasattr(item, "callspec") else {}
            rows = item.get_closest_marker(_MARK).args[0]
            if row := next((row for row in rows if dict(row.scenario.example) == example), None):
                rows.remove(row)
                self._items[item] = row
        items[:] = sorted(self._items, key=lambda item: self._items[item].number)

    @pytest.fixture
    def next_step(self, request: pytest.FixtureRequest) -> Callable[[], None]:
        places = count()

        def run() -> None:
            try:
                judged = self._session.step(self._items[request.node], next(places))
            except Exception as error:
                # pytest would take a crash or a full disk for one failed test, and go on.
                self.errors.append(error)
                pytest.exit("the run cannot go on")
            if judged.status == "failed":
                pytest.fail(judged.message, pytrace=False)
            if judged.status != "passed":
                pytest.skip(judged.message)

        return run

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.errors.append(excinfo.value)
        return True


@pytest_bdd.step(pytest_bdd.parsers.re(r".*"))
def _any_step(next_step: Callable[[], None]) -> None:
    next_step()


def run_with_pytest(session: Session) -> None:
    """The outcomes are not taken from pytest: they are judged afterwards, from the journal."""
    collector = _Collector(session)
    run_isolated(__name__, collector, collector.errors)
