"""Runs the suite once for all of a collector's tests, however many processes they are spread over."""

import hashlib

import pytest
from filelock import FileLock

from shoecert_engine.errors import InputError

from .asked import Asked
from .outcomes import Outcomes

_TABLE_FIXTURE = "shoecert_table"


def outcomes_for(asked: Asked, request: pytest.FixtureRequest, name: str) -> Outcomes:
    """Under xdist the first worker runs it: several at once would spoil each other's rounds on one table."""
    worker = getattr(request.config, "workerinput", None)
    if worker is None:
        return _run(asked, request)
    digest = hashlib.sha256(f"{worker['testrunuid']} {name}".encode()).hexdigest()[:16]
    shared = request.getfixturevalue("tmp_path_factory").getbasetemp().parent / f"shoecert-{digest}.json"
    with FileLock(shared.with_suffix(".lock")):
        if not shared.exists():
            shared.write_text(_run(asked, request).model_dump_json(), encoding="utf-8")
        return Outcomes.model_validate_json(shared.read_bytes())


def _run(asked: Asked, request: pytest.FixtureRequest) -> Outcomes:
    try:
        table = _from_fixture(request) if asked.suite.table is None else asked.suite.table
        # With no table, the suite would pass on the engine alone.
        if not isinstance(table, str) or not table:
            raise InputError(f"the table's address is {table!r}: give one such as 'tcp://127.0.0.1:7000'")
        return asked.run(table)
    except (InputError, OSError) as error:
        return Outcomes.of_no_run(f"the run has no verdict: {error}", len(asked.scenarios))


def _from_fixture(request: pytest.FixtureRequest) -> object:
    try:
        return request.getfixturevalue(_TABLE_FIXTURE)
    except pytest.FixtureLookupError as error:
        if error.argname != _TABLE_FIXTURE:
            raise
        raise InputError(
            f"no table is named: give --shoecert-table, or write a fixture {_TABLE_FIXTURE} that a subclass "
            "of TableTests can see"
        ) from None
    except pytest.skip.Exception as skipped:
        raise InputError(f"the fixture {_TABLE_FIXTURE} gave no table: {skipped.msg}") from None
