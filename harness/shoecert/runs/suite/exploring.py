"""Generated rounds on a table, and the new scenarios that their differences shrink to."""

from collections.abc import Callable, Mapping

from shoecert.core.profile import Profile
from shoecert.judge.verdict import FAILED
from shoecert.scenarios.exploring.generate import Case, generate
from shoecert.scenarios.exploring.shrink import shrink
from shoecert.scenarios.exploring.writer import feature_text, scenario_text
from shoecert_engine.money import format_amount
from shoecert_engine.round import Round
from shoecert_engine.settings import Rules

from .driving.compare import EpisodeVerdict, Origin, judge_episode
from .driving.player import Episode, Move
from .driving.session import Session
from .inputs import SuiteRun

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
