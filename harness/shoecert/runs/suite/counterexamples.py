"""Turns what exploring found into short scenarios that find it again."""

from collections.abc import Iterable, Iterator, Set

from shoecert.core.profile import Profile
from shoecert.judge.verdict import FAILED
from shoecert.scenarios.exploring.generate import Case
from shoecert.scenarios.exploring.shrink import shrink
from shoecert.scenarios.exploring.writer import feature_text, scenario_text
from shoecert_drivers.text import printable
from shoecert_engine import Rules

from .driving.generated import cases_for, episode_of
from .driving.session import Session
from .driving.table_evidence import EpisodeJudge, bound_topics
from .driving.transcript import Exchanges
from .driving.verdicts import EpisodeVerdict
from .inputs import SuiteRun
from .remarks import TableOutcome
from .wallet.shrinking import Shrinker
from .wallet.writing import session_text

_MOST_ROUNDS, _MOST_SESSIONS = 10, 30


def shrunk_scenarios(
    session: Session, profile: Profile, as_read: Rules, run: SuiteRun, table: TableOutcome
) -> str:
    """A feature file with a small case of each cause. `as_read` is the reading that the table follows."""
    failures, as_read = table.explored_failures.items(), as_read.in_currency(table.currency)
    rounds = [played[-1].round_id for _, played in failures if not played[-1].in_session]
    sessions = [(cause, played) for cause, played in failures if played[-1].in_session]
    texts = [
        *_of_rounds(session, profile, as_read, run, set(rounds[:_MOST_ROUNDS])),
        *_of_sessions(session, profile, as_read, run, sessions[:_MOST_SESSIONS]),
    ]
    return feature_text("Rounds in which a table differed from the rules", texts)


def _of_sessions(
    session: Session,
    profile: Profile,
    as_read: Rules,
    run: SuiteRun,
    failures: Iterable[tuple[str, list[Exchanges]]],
) -> Iterator[str]:
    bound = bound_topics(profile)
    shrinker = Shrinker(session, profile.rules, as_read, bound)
    for cause, played in failures:
        name = f"Session round {played[-1].round_id} of seed {run.seed}: {cause}"
        if found := shrinker.shrink(played, cause):
            yield session_text(profile, bound, found[0], name, found[1])
        else:
            yield f"  # {printable(name)}. It did not show again, so it has no scenario.\n"


def _of_rounds(
    session: Session, profile: Profile, as_read: Rules, run: SuiteRun, wanted: Set[str]
) -> Iterator[str]:
    rules, bound, written = profile.rules, bound_topics(profile), set()

    def verdict_on(case: Case, round_id: str) -> EpisodeVerdict:
        went = session.play(episode_of(rules, case), round_id, None, rules)
        assert went is not None
        return EpisodeJudge(as_read, bound).judge(went)

    last = max((int(round_id[1:]) for round_id in wanted), default=0)
    for number, case in enumerate(cases_for(session, rules, last, run.seed or 0), 1):
        if (round_id := f"x{number}") not in wanted:
            continue

        def differs(candidate: Case, round_id: str = round_id) -> bool:
            return verdict_on(candidate, round_id).status == FAILED

        smallest = shrink(rules, case, differs)
        found = verdict_on(smallest, round_id).differences
        clauses = tuple(dict.fromkeys(filter(None, (d.clause_in(profile) for d in found))))
        name = f"Generated round {number} of seed {run.seed}" + (f": {found[0].cause}" if found else "")
        if smallest not in written:
            written.add(smallest)
            yield scenario_text(profile, smallest, name, clauses)
