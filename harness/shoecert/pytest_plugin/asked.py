"""The run that the plug-in's options ask for."""

from dataclasses import replace
from pathlib import Path

import pytest

from shoecert.core.profile import load_profile
from shoecert.review.baseline import Baseline, kept_folder
from shoecert.review.sealing import run_and_seal
from shoecert.runs.stored import open_run
from shoecert.runs.suite.run import SuiteOptions, run_suite
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.selection import select
from shoecert_engine.errors import InputError

from . import options
from .outcomes import Outcomes, outcomes_of

_LONGEST_TIMEOUT = 86_400


class Asked:
    """Raises `InputError` for an option that is wrong."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        name = options.value(config, "profile")
        file = options.home(config, "profile") / (name or "")
        game = "live" if name is None else file if file.is_file() else name
        self.profile = load_profile(game, options.values(config, "set"))
        self.suite = SuiteOptions(
            features=self._paths("features") or built_in_features(),
            tags=options.value(config, "tags"),
            table=options.value(config, "table"),
            timeout=self._timeout(),
            explore=self._whole_number("explore") or 0,
            seed=self._whole_number("seed"),
        )
        if self.suite.explore < 0:
            raise InputError("--shoecert-explore takes a number of rounds, 0 or more")
        self.scenarios = select(self.suite.features, self.profile, self.suite.tags)
        self._out = next(reversed(self._paths("out")), None)
        baseline = next(reversed(self._paths("baseline")), None)
        self._baseline = None if baseline is None else Baseline(baseline, self.profile)

    def run(self, table: str) -> Outcomes:
        suite, held = replace(self.suite, table=table), None
        with kept_folder(self._out) as kept:
            if self._baseline:
                _, held = self._baseline.run(suite, kept)
            else:
                run_and_seal(lambda folder: run_suite(folder, self.profile, suite), kept)
            run = open_run(kept)
            if [each.name for each in run.result.scenario_results] != [each.name for each in self.scenarios]:
                raise InputError("the feature files changed after the tests were collected: run them again")
            return outcomes_of(run, held, self._out)

    def _paths(self, name: str) -> list[Path]:
        written = options.values(self._config, name)
        if "" in written:
            raise InputError(f"--shoecert-{name} is empty: name a folder")
        return [options.home(self._config, name) / each for each in written]

    def _whole_number(self, name: str) -> int | None:
        written = options.value(self._config, name)
        try:
            return None if written is None else int(written)
        except ValueError:
            raise InputError(f"--shoecert-{name} takes a whole number, and not {written!r}") from None

    def _timeout(self) -> float:
        written = options.value(self._config, "timeout")
        try:
            seconds = SuiteOptions.timeout if written is None else float(written)
        except ValueError:
            seconds = 0
        if not 0 < seconds <= _LONGEST_TIMEOUT:
            raise InputError(
                f"--shoecert-timeout takes seconds, up to {_LONGEST_TIMEOUT}, and not {written!r}"
            )
        return seconds
