"""Runs the suite on the engine, and on a table if one is named."""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from shoecert.core.events import SILENT, Progress
from shoecert.core.profile import Profile, built_in_profiles, load_profile
from shoecert.core.result import Result
from shoecert.evidence.folder import EvidenceFolder
from shoecert.judge.recorded import binding_limits
from shoecert.judge.verdict import FAILED
from shoecert.runs.feature_copies import take_features
from shoecert.runs.kind import Finished
from shoecert.scenarios.exploring.generate import Case, generate
from shoecert.scenarios.exploring.shrink import shrink
from shoecert.scenarios.exploring.writer import feature_text, scenario_text
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.lint import problems
from shoecert.scenarios.plugin import prove_with_pytest
from shoecert.scenarios.selection import for_a_table, prove, select
from shoecert_drivers.journal import JournalWriter
from shoecert_drivers.shoes.protocols import ShoeProtocol
from shoecert_drivers.tables.link import open_table
from shoecert_drivers.tables.simulated import SimulatedTable
from shoecert_engine.errors import InputError
from shoecert_engine.money import format_amount
from shoecert_engine.round import Round
from shoecert_engine.settings import Rules

from .driving.compare import EpisodeVerdict, Origin, judge_episode
from .driving.played_shoe import played_shoe
from .driving.player import Episode, Move, episodes_of
from .driving.session import InProcess, Link, Session
from .driving.stakes import within_limits
from .inputs import SuiteRun
from .judging import judge_suite

STDERR, NEW_SCENARIOS = "table-stderr.txt", "explored.feature"


@dataclass(frozen=True)
class SuiteOptions:
    features: Sequence[Path] = field(default_factory=built_in_features)
    tags: str | None = None
    table: str | None = None
    timeout: float = 10
    explore: int = 0
    seed: int | None = None
    play_shoe: tuple[str, ShoeProtocol] | None = None


def run_suite(
    folder: EvidenceFolder, profile: Profile, options: SuiteOptions, progress: Progress = SILENT
) -> Finished:
    _lint(options.features, profile)
    with ExitStack() as stack:
        features = [take_features(folder, path) for path in options.features]
        scenarios = select(features, profile, options.tags)
        run = SuiteRun(
            features=[folder.relative(path) for path in features],
            tags=options.tags,
            table=options.table,
            explore=options.explore,
            seed=secrets.randbelow(10**6) if options.explore and options.seed is None else options.seed,
            played_shoe=options.play_shoe[1].name if options.play_shoe else None,
        )
        # The table is opened first, so that a wrong address is told at once.
        session = stack.enter_context(_session(profile, options, run, folder))
        with progress("scenarios on the engine", len(scenarios)) as step:
            proven = prove_with_pytest(scenarios, profile, step)
        if run.table:
            proven = for_a_table(proven)
        if session is not None:
            session.greet()
            limits = binding_limits(profile)
            with progress("on the table", len(proven) * bool(run.table) + run.explore) as step:
                for number, each in enumerate(proven if run.table else ()):
                    for place, episode in enumerate(episodes_of(each.script) if each.script else ()):
                        round_id = f"{number + 1}.{place + 1}" if place else str(number + 1)
                        session.play(within_limits(episode, limits), round_id, number)
                    step()
                play_generated(session, profile.rules, run, step)
            last = session.last_played
            if last and not judge_episode(profile.rules, last, Origin(None, "")).kept_in_step:
                session.await_overdue_reply()
        result, table = judge_suite(run, folder.base, profile, proven, folder.findings_file)
        if session is not None and table.explored_failures:
            as_read = profile.rules.changed(**result.unresolved)
            result.new_scenarios = shrunk_scenarios(session, profile, as_read, run, table.explored_failures)
            folder.write(NEW_SCENARIOS, result.new_scenarios)
    result.table_stderr = _end_of_stderr(folder.path) if table.lost else None
    return Finished(run, result, profile)


def judge_again(run: SuiteRun, folder: Path, profile: Profile, findings_file: Path) -> Result:
    """The result of a stored run. The scenarios run on the engine, and the transcript speaks for the table."""
    proven = prove(select([folder / each for each in run.features], profile, run.tags), profile)
    result, table = judge_suite(
        run, folder, profile, for_a_table(proven) if run.table else proven, findings_file
    )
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
            link: Link = InProcess(SimulatedTable(profile.values))
        else:
            opened = open_table(options.table, timeout=options.timeout, stderr_path=folder.path / STDERR)
            link = stack.enter_context(opened)
        path = folder.new_input("table.journal")
        run.transcript = folder.relative(path)
        yield Session(link, stack.enter_context(JournalWriter.create(path, {"table": options.table})), shoe)


_MOST_SHRUNK = 10


def episode_of(rules: Rules, case: Case) -> Episode:
    played, moves = Round(rules, case.bets, case.cards), []
    for seat, action in case.acts:
        moves.append(Move(seat, action, played.refusal(action, seat) is not None))
        if not moves[-1].refused:
            played.act(action, seat)
    bets = [{"seat": bet.seat, "stake": format_amount(bet.stake)} for bet in case.bets]
    return Episode({"op": "deal", "cards": list(case.cards), "bets": bets}, moves)


def play_generated(session: Session, rules: Rules, run: SuiteRun, step: Callable[[], object]) -> None:
    for number, case in enumerate(generate(rules, run.explore, run.seed or 0), 1):
        if session.lost:
            return
        session.play(episode_of(rules, case), f"x{number}", None)
        step()


def shrunk_scenarios(
    session: Session, profile: Profile, as_read: Rules, run: SuiteRun, failures: Mapping[str, str]
) -> str:
    """A feature file with a smallest round for each cause. `as_read` is the reading that the table follows."""
    rules, wanted = profile.rules, set(list(failures.values())[:_MOST_SHRUNK])

    def verdict_on(case: Case, round_id: str) -> EpisodeVerdict:
        went = session.try_out(episode_of(rules, case), round_id)
        return judge_episode(as_read, went, Origin(None, ""))

    texts: dict[Case, str] = {}
    last = max(int(round_id[1:]) for round_id in wanted)
    for number, case in zip(range(1, last + 1), generate(rules, run.explore, run.seed or 0), strict=False):
        if (round_id := f"x{number}") not in wanted:
            continue

        def differs(candidate: Case, round_id: str = round_id) -> bool:
            return verdict_on(candidate, round_id).status == FAILED

        smallest = shrink(rules, case, differs)
        found = verdict_on(smallest, round_id).differences
        clauses = tuple(dict.fromkeys(filter(None, (d.clause_in(profile) for d in found))))
        name = f"Generated round {number} of seed {run.seed}" + (f": {found[0].cause}" if found else "")
        texts.setdefault(smallest, scenario_text(profile, smallest, name, clauses))
    return feature_text("Rounds in which a table differed from the rules", list(texts.values()))
