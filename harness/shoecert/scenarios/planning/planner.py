"""Makes a plan from the scenarios, and says what it shows and what it leaves out."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.selection import prove, select
from shoecert_engine import Rules
from shoecert_engine.errors import InputError
from shoecert_engine.settings import Affects, settings_that

from .dealing import visible
from .model import Plan, PlannedRound
from .packets import packets, replay
from .packing import MAX_ROUNDS, Packer
from .pieces import filling_hands, pieces_of

_NOT_IN_A_ROUND = settings_that(Affects.PACK | Affects.BETTING | Affects.AUDIT)


def make_plan(
    profile: Profile,
    features: Sequence[Path] = (),
    tags: str | None = None,
    only: Collection[tuple[str, str]] | None = None,
) -> Plan:
    """`only` holds the name and source of each scenario wanted. A selection gets no filling hands."""
    rules = profile.rules
    scenarios = select(features or built_in_features(), profile, tags)
    if only is not None:
        # A scenario that has moved since the first plan was made, as in a new release, is known by its name.
        moved = {name for name, _ in set(only) - {(each.name, each.source) for each in scenarios}}
        scenarios = [each for each in scenarios if (each.name, each.source) in only or each.name in moved]
    proven = prove(scenarios, profile)
    if failed := next((each for each in proven if each.status == "failed"), None):
        raise InputError(
            f"the scenario {failed.scenario.name!r} ({failed.scenario.source}) fails on the engine: "
            f"{failed.why}. Correct it, or leave it out with --tags"
        )
    pieces, skipped = pieces_of(proven, rules)
    whole = not features and tags in (None, "play", "@play") and only is None
    filling = filling_hands(proven, rules) if whole else []
    layouts = Packer(rules, pieces, filling, profile.open_settings).pack()
    packed = sum(len(layout.pieces) for layout in layouts)
    skipped[f"for which one pack and {MAX_ROUNDS} rounds are too small"] = len(pieces) - packed
    if only is not None:
        skipped["that the feature files no longer have"] = len(moved - {each.name for each in scenarios})
    if not layouts:
        why = "; ".join(_skipped(skipped)) or "none is selected"
        raise InputError(f"no scenario can be stacked ({why}): check --tags, --features and --profile")
    # The fullest rounds come first, in case the hour runs out.
    layouts.sort(key=lambda layout: -len(layout.parts))
    return described(profile, packets(rules, layouts, _other_readings(profile)), _skipped(skipped))


def described(profile: Profile, rounds: list[PlannedRound], left_out: Sequence[str]) -> Plan:
    deals = [(planned, replay(profile.rules, planned)) for planned in rounds]
    due = [(planned, deal and visible(deal)) for planned, deal in deals]
    clauses: dict[str, list[str]] = {clause: [] for clause in profile.clauses_of("play")}
    tagged = {clause for planned in rounds for each in planned.scenarios for clause in each.clauses}
    for planned, deal in deals:
        met = {clause for each in planned.scenarios for clause in each.clauses}
        met |= profile.clauses_on(deal.arose if deal else ())
        for clause in met & clauses.keys():
            clauses[clause].append(planned.round)
    readings = {
        name: [
            planned.round
            for planned, seen in due
            if (deal := replay(rules, planned)) and visible(deal) != seen
        ]
        for name, rules in _other_readings(profile).items()
    }
    lines = [f"{line}." for line in left_out]
    if missing := [clause for clause, found in clauses.items() if not found]:
        lines.append(f"Playing clauses that no round meets: {', '.join(missing)}.")
    if untagged := [clause for clause, found in clauses.items() if found and clause not in tagged]:
        lines.append(f"The scenarios of {', '.join(untagged)}, though the situation comes up and is judged.")
    if betting := profile.clauses_of("betting"):
        lines.append(f"The betting clauses: {', '.join(betting)}.")
    if alike := [name for name, found in readings.items() if not found]:
        lines.append(f"Readings under which these rounds give the same cards and money: {', '.join(alike)}.")
    if unseen := [name for name in profile.open_settings if name in _NOT_IN_A_ROUND]:
        lines.append(f"Open settings that no stacked round can show: {', '.join(unseen)}.")
    return Plan(
        profile=profile.name,
        settings=profile.values,
        # A rulebook with no betting timer is for a game with no dealer.
        forced=profile.settings["betting_seconds"].rulebook == 0,
        rounds=rounds,
        clauses={clause: found for clause, found in clauses.items() if found},
        readings={name: found for name, found in readings.items() if found},
        left_out=lines,
    )


def _skipped(skipped: Counter[str]) -> list[str]:
    return [
        f"{number} scenario{'s' * (number > 1)} {why}" for why, number in skipped.most_common() if number > 0
    ]


def _other_readings(profile: Profile) -> dict[str, Rules]:
    return {
        f"{name}={str(value).lower()}": profile.rules.changed(**{name: value})
        for name in profile.open_settings
        if name not in _NOT_IN_A_ROUND
        for value in profile.open_settings[name][1:]
    }
