"""Page one. Its lists share a fixed number of lines, so that it never runs onto a second sheet."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from shoecert.core.reasons import counted
from shoecert.core.result import Input, Job
from shoecert.core.statements import Attestation
from shoecert.core.sums import Sum
from shoecert.runs.job.gaps import gaps_in_plain_words, has_too_little_data
from shoecert.runs.stats import wording

from . import grounds
from .fitting import Block, Item
from .game import ASSUMED, departure_in_words, game_lines
from .grounds import capital, clause_name
from .phrases import amount_in, counts_lines, partial_line, source_row, wagers_line
from .shoes import shoe_counts, shoe_line, shoe_name
from .size_limits import Cut
from .subject import Subject
from .summaries import ClauseRow, money

_LINES, _LINES_BETWEEN_BLOCKS, _FREE_FIGURES = 43, 0.9, 2
_CLAUSES_A_LINE, _CLAUSES_AN_ITEM, _SPARE_LINES = 6, 6, 5
_EVIDENCE_ROWS, _SHOE_ROWS, _CURRENCY_LINES = 6, 10, 4
_FEWEST_ROUNDS_FOR_REMARKS = 200
_WITHDRAWN = {
    "FAIL": "A run that had failed",
    "UNFINISHED": "An unfinished run",
    "INCONCLUSIVE": "An inconclusive run",
}
_IN_THEIR_OWN_LISTS = ("out-of-scope", "attested", "run-withdrawn")
_COUNTED_AS = {
    "Passed": "passed",
    "Failed": "failed",
    "Attested to fail": "attested to fail",
    "Attested": "attested",
    "Out of scope": "out of scope",
}
_ALL = 1000
_TURNS = (
    *dict.fromkeys(("found", "unchecked", "out", "withdrawn", "departures", "attested"), 1).items(),
    *dict.fromkeys(("game", "returns", "out"), _ALL).items(),
    *dict.fromkeys(("found", "unchecked", "withdrawn", "departures", "attested"), 4).items(),
    ("found", 6),
    *dict.fromkeys(("unchecked", "attested", "departures", "withdrawn"), _ALL).items(),
)
"""In turn, each list grows to so many items. So each has its first before any has more."""


@dataclass(frozen=True)
class Cover:
    meaning: str
    why: str
    figures: list[str]
    blocks: dict[str, Block]
    """Those that have anything to say."""
    assumed: bool
    """Whether the game's lines mark an open setting."""
    evidence: Cut[tuple[str, str, str]]
    clauses: list[ClauseRow]
    """Empty if the rest leaves no lines for them."""
    spaced: bool
    """Whether there are lines to spare for wider gaps."""


def cover_of(subject: Subject) -> Cover:
    numbers, why, evidence = list(figures(subject)), grounds.why(subject), _evidence(subject)
    blocks = {name: block for name, block in _blocks(subject).items() if block.items}
    above = max(len(numbers) + 3 * bool(why) - _FREE_FIGURES, 0) + 2 * (
        subject.certifies_nothing or subject.shoes_alone
    )
    below = len(evidence.shown) + bool(evidence.left) + 2 * (subject.result.job is None)
    between = ceil(_LINES_BETWEEN_BLOCKS * len(blocks))
    spare = _LINES - above - below - between - sum(block.height for block in blocks.values())
    for name, most in _TURNS:
        if name in blocks:
            spare = blocks[name].grow(spare, most)
    needed = 2 + ceil(len(subject.clauses) / _CLAUSES_A_LINE)
    clauses = subject.clauses if needed <= spare else []
    assumed = "game" in blocks and any(ASSUMED in item.text for item in blocks["game"].items)
    spaced = spare - needed * bool(clauses) >= _SPARE_LINES
    return Cover(grounds.meaning(subject), why, numbers, blocks, assumed, evidence, clauses, spaced)


def _blocks(subject: Subject) -> dict[str, Block]:
    result, profile = subject.result, subject.run.profile
    job = result.job or Job(runs=[], coverage={}, uncovered=[], unsettled=[])
    game = game_lines(profile) if profile else {}
    departures = [Item(departure_in_words(each)) for each in profile.departures] if profile else []
    excluded = [each for each in job.attested if each.outcome == "out-of-scope"]
    out = _grouped(excluded)
    findings = "statistics" if result.statistics else "causes" if result.causes else "findings"
    return {
        "game": Block("The game", [Item(line, lead=f"{topic}:") for topic, line in game.items()], "settings"),
        "departures": Block("Departures from the rulebook", departures, "scope", 2),
        "returns": Block("Return to player", [*map(Item, _returns(subject))], "returns", 4),
        "found": Block(
            "What was found", [*map(Item, grounds.found(subject))], "parts" if result.job else findings
        ),
        "withdrawn": Block("Withdrawn", [*_withdrawn(job)], "statements", 2),
        "attested": Block("Attested", [*map(Item, _attested(subject, job))], "statements"),
        "out": Block(
            f"Out of scope ({len(excluded):,})",
            [Item(f"{capital(each.reason)} ({each.by})", lead=f"{names}:") for names, each in out],
            "statements",
            names=[names for names, _ in out],
        ),
        "unchecked": Block("What was not checked", [*_not_checked(subject)], "scope"),
    }


def _returns(subject: Subject) -> Iterator[str]:
    if not (returns := subject.result.returns):
        return
    rough = any(reason.code == "returns-approximated" for each in subject.results for reason in each.reasons)
    said = [f"{each.wager} {each.rtp_percent}%" for each in returns]
    said[0] += " (approximate)" * rough
    yield f"Worked out from the rules, for best play: {'; '.join(said)}."


def _grouped(attested: Sequence[Attestation]) -> list[tuple[str, Attestation]]:
    """The clauses that share a reason and its author, a few at a time."""
    alike: dict[tuple[str, str], list[Attestation]] = {}
    for each in attested:
        alike.setdefault((each.by, each.reason), []).append(each)
    return [
        (", ".join(map(clause_name, some[n : n + _CLAUSES_AN_ITEM])), some[n])
        for some in alike.values()
        for n in range(0, len(some), _CLAUSES_AN_ITEM)
    ]


def _attested(subject: Subject, job: Job) -> Iterator[str]:
    """A clause that a run passed does not rest on the attestation."""
    status = {row.id: row.status for row in subject.clauses}
    by: dict[tuple[bool, str], list[str]] = {}
    for each in job.attested:
        if each.outcome == "holds" and status.get(each.clause) != "Passed":
            by.setdefault((status.get(each.clause) == "Failed", each.by), []).append(clause_name(each))
    for (failed, name), clauses in by.items():
        if failed:
            yield f"Attested by {name}, but failed in a test, which outranks that: {', '.join(clauses)}."
        else:
            yield f"On the word of {name}, and not by test: {', '.join(clauses)}."


def _withdrawn(job: Job) -> Iterator[Item]:
    for verdict, words in _WITHDRAWN.items():
        for each in job.withdrawn:
            if each.verdict == verdict:
                clauses = ", ".join(each.failed[:3]) + " and more" * (len(each.failed) > 3)
                yield Item(capital(each.reason), lead=f"{words} {clauses}".rstrip() + " was withdrawn:")


def _not_checked(subject: Subject) -> Iterator[Item]:
    result = subject.result
    yield from (Item(text, strong=True) for text in grounds.obstacles(subject))
    gaps = result.reasons_at("gap", "routine") if result.job else gaps_in_plain_words(subject.run)
    yield from (Item(reason.text) for reason in gaps if reason.code not in _IN_THEIR_OWN_LISTS)


def _evidence(subject: Subject) -> Cut[tuple[str, str, str]]:
    result = subject.result
    if result.job is None:
        rows = [*map(_source, sorted(result.evidence, key=lambda each: each.role in ("log", "ledger")))]
        return Cut(rows[:_EVIDENCE_ROWS], len(rows[_EVIDENCE_ROWS:]))
    if subject.shoes_alone:
        rows = [(shoe_name(each), shoe_line(each), each.outcome) for each in result.job.shoes]
        return Cut(rows[:_SHOE_ROWS], len(rows[_SHOE_ROWS:]))
    rows = [
        (f"{number}. {part.title}", grounds.what_was_seen(part), part.outcome)
        for number, part in enumerate(subject.parts, 1)
    ]
    worst = sorted(rows, key=lambda row: (row[2] != "FAIL", row[2] != "INCONCLUSIVE"))[:_EVIDENCE_ROWS]
    return Cut([row for row in rows if row in worst], len(rows) - len(worst))


def _source(source: Input) -> tuple[str, str, str]:
    """The command that starts a table's software is left to the section on evidence."""
    what, how, declared = source_row(source)
    return what, source.name if source.role == "table" else how, declared


def figures(subject: Subject) -> Iterator[str]:
    result = subject.result
    yield from map(str.capitalize, counts_lines(result))
    if result.job and subject.shoes_alone:
        yield from shoe_counts(result.job.shoes)
    if partial := partial_line(result):
        yield partial.capitalize()
    currencies = [*dict.fromkeys(code for each in subject.results for code in each.currencies or ())]
    beyond = [wagers_line(result), f"amounts in {', '.join(currencies)}" * bool(currencies)]
    if line := "; ".join(filter(None, beyond)):
        yield capital(line)
    if subject.clauses:
        counts = Counter(_COUNTED_AS.get(row.status, "with no evidence") for row in subject.clauses)
        said = [
            f"{counts[how]:,} {how}" for how in (*_COUNTED_AS.values(), "with no evidence") if counts[how]
        ]
        yield f"{counted(counts.total(), 'clause')}: {', '.join(said)}"
    if result.statistics:
        thin = has_too_little_data(subject.run) and result.verdict != "FAIL"
        sayings = [wording.extent] if thin else [wording.score, wording.extent, wording.return_line]
        yield from (say(result.statistics) for say in sayings)
    elif result.findings_total:
        # The money of a suite or an emulator would swell what a job's players were really paid.
        paid = [
            part.result for part in subject.parts if part.run.basis == "table" and part.run.kind.from_a_log
        ]
        sums = money(*paid) if result.job else money(result)
        yield from _findings_and_sums(counted(result.findings_total, "finding"), sums)
    enough = result.rounds and result.rounds.total >= _FEWEST_ROUNDS_FOR_REMARKS
    if enough and result.dealing and (remarks := result.dealing.remarks):
        yield f"{counted(len(remarks), 'remark')} on how the dealers differ, apart from the verdict"


def _findings_and_sums(findings: str, sums: Sequence[Sum]) -> Iterator[str]:
    """A line for each currency, since one line would cut an amount short."""
    paid = [
        f"{amount_in(each.overpaid, each.currency)} overpaid, {amount_in(each.underpaid, each.currency)} underpaid"
        for each in sums
    ]
    if len(paid) < 2:
        yield ": ".join([findings, *paid])
        return
    first = f", of which these are the first {_CURRENCY_LINES}" * (len(paid) > _CURRENCY_LINES)
    yield f"{findings}, with sums in {len(paid):,} currencies{first}"
    yield from paid[:_CURRENCY_LINES]
