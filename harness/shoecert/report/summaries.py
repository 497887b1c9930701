"""A result's numbers, arranged for the report's tables."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from shoecert.core.profile import Profile
from shoecert.core.result import ClauseCounts, Result, RoundCounts, ShoeTest
from shoecert.core.statements import Attestation
from shoecert.core.sums import Sum, Sums
from shoecert.evidence.manifest import MANIFEST, RUNS
from shoecert.judge.verdict import UNPROVEN_KINDS
from shoecert.runs.kind import StoredRun
from shoecert.scenarios.firmware.requirements import REQUIREMENTS
from shoecert_engine.money import format_amount

_ATTESTED = {"holds": "Attested", "fails": "Attested to fail", "out-of-scope": "Out of scope"}


class ClauseRow(NamedTuple):
    id: str
    text: str
    counts: ClauseCounts
    status: str
    attestation: Attestation | None


def clause_rows(run: StoredRun, results: Iterable[Result]) -> list[ClauseRow]:
    """A clause that a proven finding of `results` cites has failed, even where only scenarios are counted."""
    result = run.result
    broken = {cause.clause for each in results for cause in each.symptoms if cause.kind not in UNPROVEN_KINDS}
    known = {clause.id: clause for clause in run.profile.clauses} if run.profile else {}
    attested = {each.clause: each for each in result.job.attested} if result.job else {}
    rows = []
    for name in dict.fromkeys([*known, *result.clauses]):
        counts, clause = result.clauses.get(name, ClauseCounts()), known.get(name)
        stated = attested.get(name)
        if counts.failed or name in broken:
            status = "Failed"
        elif stated and not (stated.outcome == "holds" and counts.passed):
            status = _ATTESTED[stated.outcome]
        elif counts.passed:
            status = "Passed"
        elif result.job:
            status = "No evidence"
        elif not run.kind.from_a_log:
            status = "Not tried"
        else:
            status = "Not in a log" if clause and clause.kind == "betting" else "Never arose"
        rows.append(
            ClauseRow(name, clause.text if clause else REQUIREMENTS.get(name, ""), counts, status, stated)
        )
    return rows


def money(*results: Result) -> list[Sum]:
    return Sums(each for result in results for cause in result.causes for each in cause.money).listed()


class CurrencyRow(NamedTuple):
    sum: Sum
    rounds: int
    unit: str


def currencies(results: Sequence[Result], profile: Profile) -> list[CurrencyRow]:
    """Empty unless a log names one."""
    rounds = Counter[str | None]()
    for result in results:
        rounds.update(result.currencies or {})
    sums = {each.currency: each for each in money(*results)}
    return [
        CurrencyRow(
            sums.get(code, Sum(currency=code, overpaid="0", underpaid="0")),
            rounds[code],
            format_amount(profile.rules.in_currency(code).payout_unit),
        )
        for code in (dict.fromkeys([*sums, *rounds]) if rounds else ())
    ]


def breakdown(result: Result, by: str) -> list[tuple[str, RoundCounts, int | None]]:
    """By `table` or `dealer_id`, worst first. Findings are counted only if the result holds them all."""
    rounds = (result.tables if by == "table" else result.dealers) or {}
    findings = Counter(getattr(finding, by) for finding in result.findings)
    whole = len(result.findings) == result.findings_total and findings.keys() <= {None, *rounds}
    rows = [(name, counts, findings[name] if whole else None) for name, counts in rounds.items()]
    return sorted(rows, key=lambda row: (-row[1].failed, -row[1].unchecked, row[0]))


def confusion_matrix(test: ShoeTest, place: int) -> Counter[tuple[str, str]]:
    """Misreads by (dealt, read as): of ranks for `place` 0, and of suits for 1."""
    matrix: Counter[tuple[str, str]] = Counter()
    for each in test.confusions:
        if min(len(each.card), len(each.read_as)) > place:
            matrix[each.card[place], each.read_as[place]] += each.count
    return matrix


def bench(run: StoredRun) -> list[tuple[str, str]]:
    stated = [*run.record.details.bench.items(), *run.record.job.get("bench", {}).items()]
    return list(dict.fromkeys(stated))


def options(given: Mapping[str, object], within: str = "") -> Iterator[tuple[str, str]]:
    """What the command was asked to do, so that the options of a new command show by themselves."""
    for name, value in given.items():
        label = within + name.replace("_", " ")
        if name in (
            "bench",
            "described",
            "feed",
            "operator",
            "items",
            "runs",
            "seed",
            "attested",
            "withdrawn",
        ):
            continue  # These have their own places in the report.
        if isinstance(value, dict):
            yield from options(value, within if name == "audit" else f"{label}: ")
        elif value:
            shown = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
            yield label, "yes" if value is True else shown


def hashed_files(run: StoredRun) -> list[tuple[str, str]]:
    """Recorded inputs come before the many feature files. For a job's run, only its manifest is listed."""
    manifests = {f"{entry.folder}/{MANIFEST}" for entry in run.result.job.runs} if run.result.job else set()
    names = [name for name in run.files if name in manifests or not name.startswith(f"{RUNS}/")]
    return [(name, run.files[name]) for name in sorted(names, key=lambda n: (n.endswith(".feature"), n))]
