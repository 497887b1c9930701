"""Why a job has its verdict, what each of its runs saw, and what they found, in a regulator's words."""

from collections.abc import Iterator, Sequence

from shoecert.core.reasons import blocking, counted
from shoecert.core.result import Cause, Result
from shoecert.core.statements import Attestation
from shoecert.judge.verdict import UNPROVEN_KINDS
from shoecert.runs.job.gaps import short_name

from .game import settings_in_words
from .phrases import partial_line
from .subject import Subject

_REQUIRED = {
    "dealer": "the dealer",
    "reader": "the card reader",
    "software": "the table’s software",
    "refusals": "what the table refuses",
    "statistics": "the shuffle",
}
_WAGERS = {"side-bets": "Side bets", "bets-behind": "Bets behind"}
_WITHOUT_SETTINGS = {
    "settings-unsettled": "{count:point} that the rulebook leaves open, and that nobody has settled.",
    "other-settings": "The run {run} was judged by other rules than this report’s.",
    "other-reading": "The table follows another reading of what the rulebook leaves open.",
}
_CLAUSES_NAMED = 6


def joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def clause_name(attestation: Attestation) -> str:
    return _WAGERS.get(attestation.clause, attestation.clause)


def meaning(subject: Subject) -> str:
    result = subject.result
    if result.returns and not result.job:
        return "The return of each wager, as the rules give it."
    if result.statistics:
        passed, failed = (
            "The results fit a fair game. That is no proof of one.",
            "The results do not fit a fair game.",
        )
        neither = "No test rejected, but this is not a pass."
    else:
        passed, failed = "All that was checked agreed.", "At least one difference was proven."
        neither = "No difference was proven, but this is not a pass."
    if result.job and subject.run.profile:
        passed = "The game kept to its rules in all that was checked."
    return {"PASS": passed, "FAIL": failed, "INCONCLUSIVE": neither}[result.verdict]


def why(subject: Subject) -> str:
    """For a job on a game: what a pass rests on, what failed, or what is missing."""
    result = subject.result
    if result.job is None or subject.run.profile is None:
        return ""
    if result.verdict == "PASS":
        return " ".join(_supports(subject))
    if result.verdict == "FAIL":
        return " ".join(_failures(subject))
    job = result.job
    lacking = [words for name, words in _REQUIRED.items() if job.required.get(name) is False]
    lacking += [counted(len(job.uncovered), "clause")] * bool(job.uncovered)
    said = [f"Evidence is missing on {joined(lacking)}."] * bool(lacking)
    if job.unsettled:
        said.append(f"The rules leave {counted(len(job.unsettled), 'point')} open.")
    return " ".join(said or [*obstacles(subject)][:1])


def _supports(subject: Subject) -> Iterator[str]:
    seen = [words for name, words in _REQUIRED.items() if any(name in _seen(part) for part in subject.parts)]
    attested = sum(row.status == "Attested" for row in subject.clauses)
    word = f", and on a person’s word for {counted(attested, 'clause')}" * bool(attested)
    yield f"This rests on tests of {joined(seen or ['the table’s recorded play'])}{word}."
    if any(each.outcome == "out-of-scope" for each in subject.attested):
        yield "Part of the game is out of scope."
    if subject.result.departures:
        yield "The rules depart from the rulebook."


def _seen(part: Subject) -> Iterator[str]:
    run, roles = part.run, {each.role for each in part.result.evidence}
    if run.basis == "table":
        yield from ["dealer"] * (run.kind.from_a_log and "shoe" in roles and run.game.is_live)
        yield from ["software"] * ("table" in roles)
        asked = any(each.observed for each in part.result.scenario_results)
        yield from ["refusals"] * (asked or not run.kind.from_a_log)
    yield from {"shoe": ["reader"], "statistics": ["statistics"]}.get(run.basis, [])


def _failures(subject: Subject) -> Iterator[str]:
    """A scenario that fails does so under all of its clauses, though the fault may break only one."""
    failed = [row.id for row in subject.clauses if row.status in ("Failed", "Attested to fail")]
    results = [part.result for part in subject.parts if part.run.basis == "table"]
    cited = {f.clause for each in results for f in each.findings if f.kind not in UNPROVEN_KINDS}
    cited |= {each.clause for each in subject.attested if each.outcome == "fails"}
    if broken := [clause for clause in failed if clause in cited] or failed:
        more = [f"{len(broken) - _CLAUSES_NAMED} more"] * (len(broken) > _CLAUSES_NAMED)
        yield f"The game does not keep to {joined(broken[:_CLAUSES_NAMED] + more)}."
        if others := len(failed) - len(broken):
            yield f"That also failed tests of {counted(others, 'other clause')}."
    what = {
        "table": "" if failed else "The table failed a test, under no clause of its rules.",
        "shoe": "The card reader failed its test.",
        "statistics": "The results do not fit a fair game.",
    }
    bases = dict.fromkeys(part.run.basis for part in subject.parts if part.result.verdict == "FAIL")
    other = "A run that was not on the table itself failed."
    yield from filter(None, dict.fromkeys(what.get(basis, other) for basis in bases))
    for each in subject.attested:
        if each.outcome == "fails" and each.clause in _WAGERS:
            yield f"{clause_name(each)} are attested to fail."


def obstacles(subject: Subject) -> Iterator[str]:
    """What rules out a pass, with a run's number for its folder, and no names of settings."""
    numbers = {short_name(part.home.rstrip("/")): n for n, part in enumerate(subject.parts, 1)}
    for reason in subject.result.reasons_at("blocking"):
        text, run = reason.text, reason.fields.get("run")
        if reason.code in _WITHOUT_SETTINGS:
            text = blocking(reason.code, _WITHOUT_SETTINGS[reason.code])(**reason.fields).text
        if isinstance(clauses := reason.fields.get("clauses"), list) and len(clauses) > 2 * _CLAUSES_NAMED:
            text = text.replace(f": {', '.join(clauses)}", "")
        if isinstance(run, str):
            text = text.replace(f"The run {run}", f"Run {numbers[run]}" if run in numbers else "A run", 1)
        yield text


def what_was_seen(part: Subject) -> str:
    """A run's row among a job's evidence."""
    result, basis = part.result, part.run.basis
    if basis == "theory":
        return "Worked out from the rules, with no table"
    if basis == "engine":
        return "The reference engine alone, which counts toward no clause"
    if basis == "emulator":
        return "An emulator, which counts toward no clause"
    declared: dict[str, str] = {
        each.role: "not " * (each.declared != "hardware") + "declared real" for each in result.evidence
    }
    return capital(partial_line(result) or _extent(part, declared))


def _extent(part: Subject, declared: dict[str, str]) -> str:
    result = part.result
    scenarios = result.scenarios.passed + result.scenarios.failed if result.scenarios else 0
    if result.statistics:
        return f"The shuffle, in {counted(result.statistics.cards, 'card')}"
    if test := result.shoe_test:
        order = " in a known order" * test.identity_checked
        return f"{part.shoe or 'The card reader'}, {declared['shoe']}: {counted(test.trials, 'card')}{order}"
    if part.run.profile is None:
        return f"The reader’s firmware, {declared['shoe']}: {counted(scenarios, 'scenario')}"
    if "table" in declared:
        return f"The table’s software, {declared['table']}: {counted(scenarios, 'scenario')}"
    if not part.run.kind.from_a_log:
        return f"What an operator saw the table do and refuse: {counted(scenarios, 'item')}"
    rounds = counted(result.rounds.passed + result.rounds.failed if result.rounds else 0, "round")
    if "shoe" in declared:
        who = "The dealer" if part.run.game.is_live else "Play"
        return f"{who} in {rounds}, with a shoe {declared['shoe']}"
    return f"{rounds} of the table’s own log, with no shoe as witness"


def found(subject: Subject) -> Iterator[str]:
    """Each cause once, however many runs found it."""
    job = subject.result.job
    causes: dict[object, list[tuple[int, Cause]]] = {}
    messages: dict[str, None] = {}
    for number, each in enumerate(subject.parts if job else [subject], 1):
        proven = [cause for cause in each.result.causes if cause.kind not in UNPROVEN_KINDS]
        real = not (job and each.certifies_nothing)
        for cause in proven:
            same = tuple(sorted(cause.explained_by.items())) or (cause.kind, cause.clause, cause.cause)
            causes.setdefault((same, real), []).append((number, cause))
        if not proven:
            run = f"Run {number}{f' ({each.shoe})' if each.shoe else ''}: " * bool(job)
            messages.update(dict.fromkeys(run + message for message in _messages(each.result)))
    for alike in causes.values():
        yield _cause_line(alike, subject)
    for stated in subject.attested:
        if stated.outcome == "fails":
            yield f"{clause_name(stated)}: attested to fail by {stated.by}. {capital(stated.reason)}"
    yield from messages


def _messages(result: Result) -> Iterator[str]:
    return (finding.message for finding in result.findings if finding.kind not in UNPROVEN_KINDS)


def _cause_line(alike: Sequence[tuple[int, Cause]], subject: Subject) -> str:
    symptoms = [symptom for _, cause in alike for symptom in cause.symptoms or [cause]]
    clauses = sorted({each.clause for each in symptoms if each.clause})
    sorts = [*dict.fromkeys(each.cause for each in sorted(symptoms, key=lambda each: -each.count))]
    line = capital(sorts[0]) + ", and more of the same cause" * (len(sorts) > 1)
    line += f" ({', '.join(clauses)})" * bool(clauses)
    times = sum(cause.count + cause.hidden for _, cause in alike)
    line += ": once" if times == 1 else f": {times:,} times"
    if subject.result.job:
        runs = [*dict.fromkeys(str(number) for number, _ in alike)]
        line += f", in run{'s' * (len(runs) > 1)} {joined(runs)}"
        line += ", not on the table itself" * subject.parts[alike[0][0] - 1].certifies_nothing
    if settings := alike[0][1].explained_by:
        return f"{line}. Another rule would explain it ({settings_in_words(settings)})."
    return f"{line}."
