"""Runs the suite on the engine, and on a table if one is named."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from shoecert.core.events import SILENT, Progress
from shoecert.core.profile import Profile, built_in_profiles, load_profile
from shoecert.core.result import Result
from shoecert.evidence.folder import EvidenceFolder
from shoecert.evidence.manifest import INPUTS
from shoecert.judge.recorded import binding_limits
from shoecert.runs.feature_copies import take_suite
from shoecert.runs.kind import Finished
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.lint import problems
from shoecert.scenarios.runner import Outcome
from shoecert.scenarios.selection import admits_betting, prove, prove_for_a_table, select
from shoecert_drivers.journal import JournalWriter
from shoecert_drivers.shoes.protocols import ShoeProtocol
from shoecert_drivers.tables.link import open_table
from shoecert_drivers.tables.simulated import SimulatedTable
from shoecert_engine.errors import InputError

from .counterexamples import shrunk_scenarios
from .driving.generated import play_generated
from .driving.played_shoe import played_shoe
from .driving.player import episodes_of
from .driving.session import InProcess, Link, Session
from .driving.stakes import within_limits
from .driving.table_evidence import EpisodeJudge, bound_topics
from .inputs import Declaration, SuiteRun
from .judging import judge_suite
from .wallet.exploring import play_sessions

TRANSCRIPT, STDERR, NEW_SCENARIOS = "table.journal", "table-stderr.txt", "explored.feature"


@dataclass(frozen=True)
class SuiteOptions:
    features: Sequence[Path] = field(default_factory=built_in_features)
    tags: str | None = None
    table: str | None = None
    timeout: float = 10
    explore: int = 0
    seed: int | None = None
    play_shoe: tuple[str, ShoeProtocol] | None = None
    declared: Declaration | None = None


def run_suite(
    folder: EvidenceFolder, profile: Profile, options: SuiteOptions, progress: Progress = SILENT
) -> Finished:
    _lint(options.features, profile)
    with ExitStack() as stack:
        features = take_suite(folder, options.features, profile)
        scenarios = select(features, profile, options.tags)
        run = SuiteRun(
            features=[folder.relative(path) for path in features],
            tags=options.tags,
            table=options.table,
            declared=options.declared,
            explore=options.explore,
            seed=secrets.randbelow(10**6) if options.explore and options.seed is None else options.seed,
            played_shoe=options.play_shoe[1].name if options.play_shoe else None,
        )
        # The table is opened first, so that a wrong address is told at once.
        session = stack.enter_context(_session(profile, options, run, folder))
        proven = (prove_for_a_table if run.table else prove)(scenarios, profile)
        if session is not None:
            session.greet()
            if run.declared == "hardware" and session.is_emulator:
                stack.close()
                _refuse_as_real(folder)
            if "betting" in session.capabilities and admits_betting(features, profile, run.tags):
                run.sessions = run.explore
            scripted = proven if run.table else []
            with progress("on the table", len(scripted) + run.explore + run.sessions) as step:
                _play(session, profile, run, scripted, step)
            session.go_off_the_record()
        kept = session.transcript if session else None
        result, table = judge_suite(run, folder.base, profile, proven, folder.findings_file, kept)
        if session is not None and table.explored_failures:
            as_read = profile.rules.changed(**result.unresolved)
            result.new_scenarios = shrunk_scenarios(session, profile, as_read, run, table)
            folder.write(NEW_SCENARIOS, result.new_scenarios)
    result.table_stderr = _end_of_stderr(folder.path) if table.lost else None
    return Finished(run, result, profile)


def _refuse_as_real(folder: EvidenceFolder) -> NoReturn:
    # A folder with a journal is kept as an unfinished run, and this one holds only the greeting.
    (folder.path / INPUTS / TRANSCRIPT).unlink()
    raise InputError(
        "the table says in its hello that it is an emulator, so it cannot be declared real: "
        "leave out --declare, or name the real software with --table"
    )


def _play(
    session: Session, profile: Profile, run: SuiteRun, proven: Sequence[Outcome], step: Callable[[], object]
) -> None:
    rules, limits = profile.rules, binding_limits(profile)
    for number, each in enumerate(proven):
        for place, episode in enumerate(episodes_of(each.script) if each.script else ()):
            round_id = f"{number + 1}.{place + 1}" if place else str(number + 1)
            session.play(within_limits(episode, limits), round_id, number, rules)
        step()
    play_generated(session, rules, run.explore, run.seed or 0, step)
    for went in play_sessions(session, rules, run.sessions, run.seed or 0):
        if went.deals_a_round:
            step()
    last = session.last_played
    # In a session, a stray line shows at the next look.
    if (
        last
        and not last.in_session
        and not EpisodeJudge(rules, bound_topics(profile)).judge(last).kept_in_step
    ):
        session.await_overdue_reply()


def judge_again(run: SuiteRun, folder: Path, profile: Profile, findings_file: Path) -> Result:
    """The result of a stored run. The scenarios run on the engine, and the transcript speaks for the table."""
    scenarios = select([folder / each for each in run.features], profile, run.tags)
    proven = (prove_for_a_table if run.table else prove)(scenarios, profile)
    result, table = judge_suite(run, folder, profile, proven, findings_file)
    if (folder / NEW_SCENARIOS).exists():
        result.new_scenarios = (folder / NEW_SCENARIOS).read_bytes().decode()[:-1]
    result.table_stderr = _end_of_stderr(folder) if table.lost else None
    return result


def _end_of_stderr(folder: Path) -> str | None:
    stderr = folder / STDERR
    return (stderr.read_bytes()[-4000:].decode("utf-8", "replace") or None) if stderr.exists() else None


def _lint(features: Sequence[Path], profile: Profile) -> None:
    if list(features) == built_in_features():
        return
    found = problems(list(features), [profile, *map(load_profile, built_in_profiles())])
    if found:
        more = f" ({len(found) - 1} more; see shoecert spec lint)" if len(found) > 1 else ""
        raise InputError(f"{found[0]}{more}")


@contextmanager
def _session(
    profile: Profile, options: SuiteOptions, run: SuiteRun, folder: EvidenceFolder
) -> Iterator[Session | None]:
    if options.table is None and not options.explore:
        yield None
        return
    with ExitStack() as stack:
        shoe = (
            stack.enter_context(played_shoe(*options.play_shoe, options.timeout))
            if options.play_shoe
            else None
        )
        if options.table is None:
            # With no table to explore, the engine meets the implementation that was written apart from it.
            link: Link = InProcess(SimulatedTable(profile.terms))
        else:
            opened = open_table(options.table, timeout=options.timeout, stderr_path=folder.path / STDERR)
            link = stack.enter_context(opened)
        path = folder.new_input(TRANSCRIPT)
        run.transcript = folder.relative(path)
        journal = JournalWriter.create(path, {"table": options.table}, buffered=True)
        yield Session(link, stack.enter_context(journal), shoe)
