"""Runs the suite on a table, as tests among a vendor's own. PYTEST_DONT_REWRITE

Every pytest loads this module once shoecert is installed, so it imports the rest only when it is asked for.
"""

from typing import TYPE_CHECKING, cast

import pytest

from . import options

if TYPE_CHECKING:
    from .collecting import Active

__all__ = ["TableTests"]
_ACTIVE = "shoecert-active"


class TableTests:
    """A subclass in a test module stands for a test of each scenario, of the explored rounds and of the verdict."""

    def test_verdict(self) -> None:
        # The plug-in takes this test's place. Without it the class would pass for having no tests.
        pytest.fail("shoecert's plug-in is not loaded: add -p shoecert", pytrace=False)


def pytest_addoption(parser: pytest.Parser) -> None:
    options.add_to(parser)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "shoecert: the tests of a blackjack table that shoecert adds")


def pytest_sessionstart(session: pytest.Session) -> None:
    if options.on_command_line(session.config):
        _ = _plugin(session.config).asked  # A wrong option should surface now.


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> pytest.Collector | None:
    # Not isinstance, which would wake a lazy object of the user's.
    if not issubclass(type(obj), type) or TableTests not in getattr(obj, "__mro__", ())[1:]:
        return None
    return _plugin(collector.config).collector(collector, name)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    if session.config.pluginmanager.has_plugin(_ACTIVE):
        _plugin(session.config).complete(session, items)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    # From the reports, since under xdist the run was another process's.
    reports = (report for group in terminalreporter.stats.values() for report in group)
    for line in dict.fromkeys(line for report in reports for line in getattr(report, "shoecert_summary", ())):
        terminalreporter.line(line)


def _plugin(config: pytest.Config) -> "Active":
    from .collecting import Active

    if not config.pluginmanager.has_plugin(_ACTIVE):
        config.pluginmanager.register(Active(config), _ACTIVE)
    return cast(Active, config.pluginmanager.get_plugin(_ACTIVE))
