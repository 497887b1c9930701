"""Each shoe that a job's runs tested."""

from collections.abc import Sequence
from datetime import datetime

from shoecert.core.result import JobShoe
from shoecert.runs.fleet.checks import UNKNOWN_FIRMWARE, Check, by_shoe, present_totals
from shoecert.runs.fleet.names import in_number_order
from shoecert.runs.kind import StoredRun

_WORST_FIRST = {"NO-GO": 0, "FAIL": 0, "INCONCLUSIVE": 1, "withdrawn": 1, "GO": 2, "PASS": 2}


def shoes_of(runs: dict[str, StoredRun]) -> list[JobShoe]:
    """Troubled ones first. An emulator's checks are never added to a real shoe's."""
    numbers = {name: number for number, name in enumerate(runs, 1)}
    of_shoes = [name for name, run in runs.items() if run.profile is None]
    found = {
        name: _check(name, runs[name]) for name in sorted(of_shoes, key=lambda n: runs[n].record.started)
    }
    shoes = [_alone(runs[name], numbers[name]) for name, check in found.items() if check is None]
    for emulator in (False, True):
        checks = [check for check in found.values() if check and check.emulator == emulator]
        shoes += [_added_up(each, numbers, runs[each[-1].record]) for each in by_shoe(checks).values()]
    return sorted(
        shoes,
        key=lambda s: (_WORST_FIRST[s.outcome], not s.no_go, s.emulator, in_number_order(s.serial or "")),
    )


def is_withdrawn(run: StoredRun) -> bool:
    return run.result.shoe_test is not None and run.result.shoe_test.withdrawn is not None


def _check(name: str, run: StoredRun) -> Check | None:
    test, cards = run.result.shoe_test, run.result.cards
    if not (test and test.serial and test.identity_checked and cards):
        return None
    return Check(
        serial=test.serial,
        firmware=test.firmware or UNKNOWN_FIRMWARE,
        time=datetime.fromisoformat(run.record.started),
        verdict=run.result.verdict,
        withdrawn=test.withdrawn,
        emulator=run.basis == "emulator",
        pack=cards.expected,
        cards=test.trials,
        errors=test.errors,
        record=name,
    )


def _added_up(checks: Sequence[Check], numbers: dict[str, int], last_run: StoredRun) -> JobShoe:
    last, totals = checks[-1], present_totals(checks)
    standing = [check.outcome for check in checks if check.withdrawn is None]
    return JobShoe(
        serial=checks[0].serial,
        firmware=totals.firmware,
        last_run=last_run.record.started,
        # Withdrawing a later check does not lift a NO-GO.
        outcome="NO-GO" if standing[-1:] == ["NO-GO"] else last.outcome,
        emulator=last.emulator,
        runs=[numbers[check.record] for check in checks],
        no_go=standing.count("NO-GO"),
        cards=totals.cards,
        errors=totals.errors,
        error_rate_bound=totals.error_rate_bound,
    )


def _alone(run: StoredRun, number: int) -> JobShoe:
    """Firmware scenarios, a shuffled pack or a shoe with no serial number: such a run is added to no other."""
    test, verdict = run.result.shoe_test, run.result.verdict
    proven = test and test.identity_checked and verdict == "PASS"
    return JobShoe(
        serial=test.serial if test else None,
        firmware=test.firmware if test else None,
        last_run=run.record.started,
        outcome=verdict,
        emulator=run.basis == "emulator",
        runs=[number],
        cards=test.trials if test else 0,
        errors=test.errors if test else 0,
        error_rate_bound=test.error_rate_bound if test and proven else None,
    )
