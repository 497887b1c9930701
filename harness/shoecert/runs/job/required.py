"""The kinds of evidence that a game requires, beside evidence on each of its clauses."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Literal, NamedTuple

from shoecert.core.profile import Profile
from shoecert.core.reasons import Reason, blocking
from shoecert.runs.kind import StoredRun
from shoecert_engine.cards import DECK

Required = Literal["reader", "dealer", "software", "refusals", "statistics"]

NO_READER = blocking(
    "no-reader",
    "The card reader: no real shoe has read a whole deck in a known order.",
    "Add a shoe test with --order and --declare hardware.",
)
NO_DEALER = blocking(
    "no-dealer",
    "The dealer: no real shoe has witnessed enough play to show each of the dealer's duties.",
    "Add a watch or an audit with --shoe and --declare hardware.",
)
NO_SOFTWARE = blocking(
    "no-software", "The table's software: no scenario has passed on it.", "Add a spec run with --table."
)
NO_REFUSALS = blocking(
    "no-refusals",
    "Whether the table refuses the doubles, splits and insurance that the rules forbid.",
    "Add a checklist, or a spec run with --table.",
)
NO_STATISTICS = blocking(
    "no-statistics", "The pack and the shuffle: no statistics have passed.", "Add a run of stats."
)


class Evidence(NamedTuple):
    runs: Sequence[StoredRun]
    profile: Profile
    attested: Collection[str]

    def shows(self, topics: Iterable[str], passed: Collection[str]) -> bool:
        """Whether a clause of each topic that the rulebook has is among those that passed."""
        mapped = filter(None, map(self.profile.topics.get, topics))
        return all(any(clause in passed for clause in clauses) for clauses in mapped)


def on_hardware(run: StoredRun) -> bool:
    return any(each.role == "shoe" and each.declared == "hardware" for each in run.result.evidence)


def proves_reader(run: StoredRun) -> bool:
    test = run.result.shoe_test
    whole_deck = test is not None and test.identity_checked and test.trials >= len(DECK)
    return run.basis == "shoe" and on_hardware(run) and whole_deck and run.result.verdict == "PASS"


def sees_dealer(run: StoredRun) -> bool:
    rounds = run.result.rounds
    return (
        run.basis == "table" and run.kind.from_a_log and on_hardware(run) and bool(rounds and rounds.passed)
    )


def drives_software(run: StoredRun) -> bool:
    return run.basis == "table" and any(each.role == "table" for each in run.result.evidence)


def _reader(evidence: Evidence) -> bool:
    return any(map(proves_reader, evidence.runs))


def _dealer(evidence: Evidence) -> bool:
    """No attestation stands in for this."""
    rules, seen = evidence.profile.rules, list(filter(sees_dealer, evidence.runs))
    duties = ["deal", "hit", "dealer-draw", "dealer-stand"]
    duties += ["double"] * (rules.double_on != "none") + ["split-hands"] * (rules.max_hands > 1)
    duties += ["peek"] * (rules.peek != "never" and rules.hole_card != "none")
    met = {clause for run in seen for clause, n in run.result.clauses.items() if n.passed + n.failed}
    return bool(seen) and evidence.shows(duties, met)


def _software(evidence: Evidence) -> bool:
    counts = (run.result.scenarios for run in evidence.runs if drives_software(run))
    return any(each and each.passed for each in counts)


def _refusals(evidence: Evidence) -> bool:
    """A log never shows what was offered, and a plan's checks are only a part of the checklist."""
    asked = any(run.basis == "table" and not run.kind.from_a_log for run in evidence.runs)
    tried = [
        scenario
        for run in evidence.runs
        if run.basis == "table"
        for scenario in run.result.scenario_results
        if scenario.status in ("passed", "failed") and (scenario.observed or not run.kind.from_a_log)
    ]
    met = {clause for scenario in tried for clause in scenario.clauses}.union(evidence.attested)
    topics = ["double", "split-pair", "insurance-offer"]
    topics += ["split-aces"] * (
        evidence.profile.rules.max_hands > 1 and not evidence.profile.rules.hit_split_aces
    )
    return asked and bool(tried) and evidence.shows(topics, met)


def _statistics(evidence: Evidence) -> bool:
    return any(run.basis == "statistics" and run.result.verdict == "PASS" for run in evidence.runs)


REQUIREMENTS: dict[Required, tuple[Callable[[Evidence], bool], Reason]] = {
    "reader": (_reader, NO_READER),
    "dealer": (_dealer, NO_DEALER),
    "software": (_software, NO_SOFTWARE),
    "refusals": (_refusals, NO_REFUSALS),
    "statistics": (_statistics, NO_STATISTICS),
}
"""In the order of the work."""


def always_required(profile: Profile) -> list[Required]:
    """No report on this game passes without them."""
    return ["reader", "dealer"] if profile.is_live else []


def suited_to(profile: Profile) -> list[Required]:
    """What a new job requires."""
    return [*always_required(profile), "refusals"] if profile.is_live else ["software", "refusals"]
