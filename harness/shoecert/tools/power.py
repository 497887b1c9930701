"""How well the suite catches faults: it is run on the simulated table with each one switched on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert.judge.recorded import binding_limits
from shoecert.judge.verdict import FAILED, PASSED
from shoecert.runs.suite.driving.compare import Origin, judge_episode
from shoecert.runs.suite.driving.player import Episode, Request, episodes_of, play_episode
from shoecert.runs.suite.driving.stakes import within_limits
from shoecert.runs.suite.driving.transcript import Exchanges
from shoecert.scenarios.selection import for_a_table, prove, select
from shoecert_drivers.tables.replies import Reply, check_reply
from shoecert_drivers.tables.simulated import FAULTS, SimulatedTable
from shoecert_engine.settings import Plain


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
        self._profile = profile
        limits = binding_limits(profile)
        self._episodes = [
            (Origin.of(each.scenario), within_limits(episode, limits))
            for each in for_a_table(prove(select(features, profile, tags), profile))
            for episode in (episodes_of(each.script) if each.script else ())
        ]
        self._sound = list(self._play([]))
        self.false_alarms = [
            origin
            for (origin, _), went in zip(self._episodes, self._sound, strict=True)
            if judge_episode(profile.rules, went, origin).status != PASSED
        ]

    def catching(self, fault: str) -> list[Origin]:
        caught = [
            origin
            for (origin, _), sound, went in zip(self._episodes, self._sound, self._play([fault]), strict=True)
            if went != sound and judge_episode(self._profile.rules, went, origin).status == FAILED
        ]
        return list(dict.fromkeys(caught))

    def _play(self, faults: list[str]) -> Iterator[Exchanges]:
        table = SimulatedTable(self._profile.values, faults)
        for number, (_, episode) in enumerate(self._episodes, 1):
            yield played_in_process(table, episode, str(number))


def played_in_process(table: SimulatedTable, episode: Episode, round_id: str) -> Exchanges:
    went = Exchanges(round_id, lost=None)

    def ask(request: Request) -> Reply:
        went.said.append((request, check_reply(request["op"], table.handle(request))))
        return went.said[-1][1]

    play_episode(ask, episode, round_id)
    return went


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
            (n for n, reading in enumerate(readings) if fault.applies(profile.values | reading)), None
        )
        if index is None:
            results.append(Caught(name, applies=False))
        else:
            if index not in benches:
                benches[index] = Bench(profile.with_settings(readings[index]), features, tags)
            results.append(Caught(name, True, readings[index], benches[index].catching(name)))
        step()
    return results, [origin for bench in benches.values() for origin in bench.false_alarms]
