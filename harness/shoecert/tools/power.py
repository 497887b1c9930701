"""How well the suite catches faults: it is run on the simulated table with each one switched on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert.judge.recorded import binding_limits
from shoecert.judge.verdict import FAILED, PASSED
from shoecert.runs.suite.driving.player import episodes_of
from shoecert.runs.suite.driving.session import InProcess, Session
from shoecert.runs.suite.driving.stakes import within_limits
from shoecert.runs.suite.driving.table_evidence import EpisodeJudge, bound_topics
from shoecert.runs.suite.driving.transcript import Exchanges
from shoecert.runs.suite.driving.verdicts import EpisodeVerdict, Origin
from shoecert.runs.suite.wallet.exploring import play_sessions
from shoecert.scenarios.selection import admits_betting, prove_for_a_table, select
from shoecert_drivers.tables.simulated import FAULTS, SimulatedTable
from shoecert_engine.settings import Plain

SESSION_ROUNDS = 300
"""The rounds of explored sessions that are played on a fault which no scenario catches."""


@dataclass
class Caught:
    fault: str
    applies: bool = True
    reading: dict[str, Plain] = field(default_factory=dict)
    """The open setting that had to be read otherwise for the fault to show."""
    scenarios: list[Origin] = field(default_factory=list)


class Bench:
    """The suite's episodes under one profile, with what the sound table answers to each."""

    def __init__(self, profile: Profile, features: Sequence[Path], tags: str | None) -> None:
        self._profile, self._has_sessions = profile, admits_betting(features, profile, tags)
        limits = binding_limits(profile)
        self._episodes = [
            (Origin.of(each.scenario), within_limits(episode, limits))
            for each in prove_for_a_table(select(features, profile, tags), profile)
            for episode in (episodes_of(each.script) if each.script else ())
        ]
        self._sound = list(self._play([]))
        self.false_alarms = [
            origin
            for (origin, _), went in zip(self._episodes, self._sound, strict=True)
            if went and self._judge().judge(went, origin).status != PASSED
        ]

    def catching(self, fault: str) -> Iterator[Origin]:
        """The scenario of each episode that fails. None is played until it is needed."""
        for (origin, _), sound, went in zip(self._episodes, self._sound, self._play([fault]), strict=True):
            if went and went != sound and self._judge().judge(went, origin).status == FAILED:
                yield origin

    def catching_in_sessions(self, fault: str) -> list[Origin]:
        table = SimulatedTable(self._profile.terms, [fault])
        verdicts = judged_sessions(self._profile, table, SESSION_ROUNDS if self._has_sessions else 0, seed=0)
        failed = next((each.went.round_id for each in verdicts if each.status == FAILED), None)
        return [Origin("Explored sessions", f"round {failed}, seed 0")] if failed else []

    def _judge(self) -> EpisodeJudge:
        return EpisodeJudge(self._profile.rules, bound_topics(self._profile))

    def _play(self, faults: list[str]) -> Iterator[Exchanges | None]:
        session = _greeted(SimulatedTable(self._profile.terms, faults))
        for number, (_, episode) in enumerate(self._episodes):
            yield session.play(episode, str(number + 1), number, self._profile.rules)


def _greeted(table: SimulatedTable) -> Session:
    session = Session(InProcess(table))
    session.greet()
    return session


def judged_sessions(
    profile: Profile, table: SimulatedTable, rounds: int, seed: int
) -> Iterator[EpisodeVerdict]:
    """Each round of explored sessions, judged as soon as it is played."""
    judge = EpisodeJudge(profile.rules, bound_topics(profile))
    return map(judge.judge, play_sessions(_greeted(table), profile.rules, rounds, seed))


def measure_power(
    profile: Profile, features: Sequence[Path], tags: str | None, step: Callable[[], object]
) -> tuple[list[Caught], list[Origin]]:
    """What caught each fault, and the scenarios that wrongly fail the sound table."""
    readings: list[dict[str, Plain]] = [{}]
    readings += [{name: value} for name, values in profile.open_settings.items() for value in values[1:]]
    benches = {0: Bench(profile, features, tags)}
    results = []
    for name, fault in FAULTS.items():
        index = next(
            (n for n, reading in enumerate(readings) if fault.applies(profile.terms | reading)), None
        )
        if index is None:
            results.append(Caught(name, applies=False))
        else:
            if index not in benches:
                benches[index] = Bench(profile.with_settings(readings[index]), features, tags)
            bench = benches[index]
            caught = list(dict.fromkeys(bench.catching(name))) or bench.catching_in_sessions(name)
            results.append(Caught(name, True, readings[index], caught))
        step()
    return results, [origin for bench in benches.values() for origin in bench.false_alarms]
