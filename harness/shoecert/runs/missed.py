"""Why a run of scenarios missed some of them. Another run of a job may supply those."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, blocking, gap, routine
from shoecert.core.result import Result
from shoecert.scenarios.runner import Outcome
from shoecert.scenarios.scenario import Scenario
from shoecert_drivers.tables.wagers import BETS_BEHIND, SIDE_BETS, TIME_OUTS
from shoecert_engine.topics import BETTING_TOPICS

SCENARIOS_NOT_RUN = blocking("scenarios-not-run", "{count:scenario} not run: {why}.")
ROUNDS_NOT_PLAYED = blocking("rounds-not-played", "{count:planned round} never played: {rounds}.")
NOTHING_RUN = blocking("nothing-run", "No scenario was run, so nothing was checked.")
OUTSIDE_TAGS = gap("outside-tags", "Scenarios outside --tags {tags}.")

NEVER_PLAYED = blocking("never-played", "it was never played")
WAS_VOID = blocking("void-round", "the round was void")
NO_BETTING = blocking("no-betting", "the table lacks the capability betting", "--tags play leaves them out.")
NO_CAPABILITY = blocking("no-capability", "the table lacks the capability {capability}")
_TAGS = {SIDE_BETS: "side-bets", BETS_BEHIND: "bets-behind", TIME_OUTS: "time-out"}

_MOST_REASONS = 5


def lacking(capability: str) -> Reason:
    """Why a scenario that the rules call for was not run on a table."""
    if capability == "betting":
        return NO_BETTING
    step = f'Add it to the adapter, or leave them out with --tags "not {_TAGS.get(capability)}".'
    why = NO_CAPABILITY(capability=capability)
    return why.model_copy(update={"next_step": step}) if capability in _TAGS else why


def not_run(whys: Sequence[Reason]) -> Iterator[Reason]:
    """Counts the scenarios by why they were not run, given one reason for each."""
    by_text = {why.text: why for why in whys}
    counts = Counter(why.text for why in whys).most_common()
    for text, count in counts[:_MOST_REASONS]:
        yield SCENARIOS_NOT_RUN(count=count, why=by_text[text])
    if others := sum(count for _, count in counts[_MOST_REASONS:]):
        yield blocking(SCENARIOS_NOT_RUN.code, "{count:more scenario} not run.", count=others)


def left_out(
    result: Result, tags: str | None, not_applicable: Sequence[Outcome], engine_only: int
) -> Iterator[Reason]:
    """The scenarios of the game that a run did not set out to try."""
    if tags is not None:
        yield OUTSIDE_TAGS(tags=tags)
    if bare := [clause for clause, counts in result.clauses.items() if not counts.passed + counts.failed]:
        yield gap("clauses-untried", "Clauses with no scenario that ran: {clauses}.", clauses=bare)
    for setting, count in Counter(each.message for each in not_applicable if each.departs).items():
        text = "{count:scenario} that the profile rules out: {setting}."
        yield gap("ruled-out", text, count=count, setting=setting)
    if engine_only:
        text = "{count:scenario} tagged @engine, on behaviour that no clause settles."
        yield routine("engine-scenarios", text, count=engine_only)
    if count := sum(not each.departs for each in not_applicable):
        yield routine("other-values", "{count:scenario} written for other values of a setting.", count=count)


def unmapped_betting(scenarios: Iterable[Scenario], profile: Profile) -> Iterator[Reason]:
    """Scenarios tagged by topic leave out the betting that no clause speaks of."""
    unmapped = [topic for topic in BETTING_TOPICS if not profile.topics.get(topic)]
    if not unmapped or not any(scenario.topics for scenario in scenarios):
        return
    if len(unmapped) == len(BETTING_TOPICS):
        yield gap("betting-unmapped", "Betting: the rulebook's [topics] gives no betting topic a clause.")
    else:
        yield routine("topics-unmapped", "Betting topics that have no clause: {topics}.", topics=unmapped)
