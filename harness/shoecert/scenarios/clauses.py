"""Traces scenarios to the clauses of a rulebook, by their topics, their clause tags or the side bet that they check."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from shoecert.core.profile import Profile, built_in_profiles, load_profile
from shoecert.core.rulebook import clause_tag
from shoecert_engine.errors import InputError, did_you_mean
from shoecert_engine.settings import SETTINGS
from shoecert_engine.topics import BETTING_TOPICS, TOPICS

from .features import Problem
from .runner import run_scenario
from .scenario import LABELS, Scenario, meant_as_clauses
from .steps.forms import side_bets_checked


def traced(scenarios: Iterable[Scenario], profile: Profile) -> list[Scenario]:
    """The scenarios that belong to this rulebook, each with the ids of the clauses that it tests."""
    ids = _ids_by_tag(profile)
    known = _built_in_tags().union(ids)
    found = []
    for scenario in scenarios:
        if ids.keys() >= set(meant_as_clauses(scenario.tags, known)) and not unmapped_topics(
            scenario, profile
        ):
            named = [ids[tag] for tag in scenario.tags if tag in ids]
            mapped = [each for topic in scenario.topics for each in _clauses_on(topic, scenario, profile)]
            clauses = (*named, *_side_bet_clause(scenario, profile), *mapped)
            found.append(replace(scenario, clauses=tuple(dict.fromkeys(clauses))))
    return found


def _side_bet_clause(scenario: Scenario, profile: Profile) -> Sequence[str]:
    """A bet's name need not make a tag. A scenario that checks several bets counts for none, since one fails it."""
    if not profile.side_bets or scenario.engine_only:
        return ()
    topics = {bet.topic for bet in map(profile.rules.side_bet, side_bets_checked(scenario)) if bet}
    return profile.topics.get(topics.pop(), ()) if len(topics) == 1 else ()


def unmapped_topics(scenario: Scenario, profile: Profile) -> list[str]:
    """What keeps a betting scenario out of a rulebook.

    The settings fix every point of play. Betting differs between sound tables, so only a clause can bind it.
    """
    if scenario.must_hold:
        return []
    topics = [topic for topic in scenario.topics if topic in BETTING_TOPICS]
    if scenario.is_betting:
        topics = topics or list(scenario.topics)
    return [topic for topic in topics if not profile.topics.get(topic)]


def _ids_by_tag(profile: Profile) -> dict[str, str]:
    ids = {clause_tag(clause.id): clause.id for clause in profile.clauses}
    return {tag: each for tag, each in ids.items() if tag not in TOPICS and tag not in LABELS}


@cache
def _built_in_tags() -> frozenset[str]:
    return frozenset(tag for name in built_in_profiles() for tag in _ids_by_tag(load_profile(name)))


def _clauses_on(topic: str, scenario: Scenario, profile: Profile) -> Sequence[str]:
    """Where clauses share a topic, one that holds settings is tested only if one of them decides the scenario."""
    ids = profile.topics.get(topic, ())
    if len(ids) < 2:
        return ids
    held = {clause.id: clause.settings for clause in profile.clauses}
    return [
        each
        for each in ids
        if not held[each] or any(_decides(name, scenario, profile) for name in held[each])
    ]


def _decides(name: str, scenario: Scenario, profile: Profile) -> bool:
    for value in (*SETTINGS[name].values, *SETTINGS[name].usual, SETTINGS[name].default):
        with suppress(InputError):  # The value clashes with another setting.
            if run_scenario(scenario, profile.rules.changed(**{name: value})).status != "passed":
                return True
    return False


def tag_problems(scenarios: Iterable[Scenario], profiles: Iterable[Profile]) -> Iterator[Problem]:
    """The scenarios that fit none of these rulebooks, and so would never run or never count."""
    rulebooks = [set(_ids_by_tag(profile)) for profile in profiles]
    known = set[str]().union(*rulebooks)
    for scenario in scenarios:
        for message in _tag_problems(scenario, rulebooks, known):
            yield Problem(scenario.path, scenario.line, message)


def _tag_problems(scenario: Scenario, rulebooks: list[set[str]], known: set[str]) -> Iterator[str]:
    named = meant_as_clauses(scenario.tags, known)
    if unknown := [tag for tag in named if tag not in known]:
        for tag in unknown:
            hint = did_you_mean(tag, [*known, *TOPICS]) or ": check --profile, or write a label with no digit"
            yield f"there is no clause {tag}{hint}"
    elif not any(rulebook.issuperset(named) for rulebook in rulebooks):
        yield f"no one rulebook has all of {', '.join(named)}: tag the scenario by topic"
    elif not scenario.topics and known.isdisjoint(scenario.tags):
        hint = next(
            filter(None, (did_you_mean(tag, TOPICS) for tag in scenario.tags if tag not in LABELS)), ""
        )
        yield f"the scenario names no clause or topic{hint}: tag it with one, such as @split-aces"
