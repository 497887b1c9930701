"""Makes a plan from the scenarios, and says what it shows and what it leaves out."""

from collections import ChainMap, Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from math import ceil
from pathlib import Path
from typing import NamedTuple

from shoecert.core.profile import Profile
from shoecert.core.reasons import counted
from shoecert.scenarios.checklist.items import Item, items_of
from shoecert.scenarios.checklist.short_set import left_by, short_set, shown_by
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.generated import GENERATED
from shoecert.scenarios.scenario import PAYTABLE, Scenario
from shoecert.scenarios.selection import prove, select
from shoecert_engine import Rules
from shoecert_engine.errors import InputError
from shoecert_engine.money import format_amount
from shoecert_engine.settings import SETTINGS, Affects, settings_that

from . import aims, backers, budget, checks, situations, timing
from .aims import LINE, Aim, aims_of
from .dealing import visible
from .layouts import MAX_ROUNDS, Layout
from .model import WRITTEN_IF_USED, Plan, PlannedItem, PlannedRound
from .packets import packets, replay
from .packing import Packer
from .pieces import bears_on, filling_hands, pieces_of
from .side_bets import put_a_loss_after_a_win
from .stages import stages_of, with_side_bets
from .stakes import easy_stakes
from .untried import unplaced, untried

_NOT_IN_A_ROUND = settings_that(Affects.PACK | Affects.BETTING | Affects.AUDIT)


class _Draft(NamedTuple):
    layouts: list[Layout]
    rounds: list[PlannedRound]
    items: list[Item]
    """What the checklist still has to ask."""
    unplaced: list[str]
    minutes: budget.Minutes


def make_plan(
    profile: Profile,
    features: Sequence[Path] = (),
    tags: str | None = None,
    only: Collection[tuple[str, str]] | None = None,
    minutes: float | None = None,
) -> Plan:
    """`only` holds the name and source of each scenario or check wanted.

    A selection gets no filling hands and no checklist, and has no limit of time but `minutes`.
    """
    rules = profile.rules
    scenarios = select(features or built_in_features(), profile, tags)
    whole = not features and tags in (None, "play", "@play") and only is None
    generated = [each for each in scenarios if each.path == GENERATED]
    scenarios = [each for each in scenarios if each.path != GENERATED and (features or bears_on(rules, each))]
    wanted = aims_of(rules) if whole or (only and not tags) else _aims_for(generated, profile)
    behind = list(backers.backer_trials(rules)) if whole or only else []
    if only is not None:
        wanted = [aim for aim in wanted if (aim.name, aims.SOURCE) in only]
        behind = [each for each in behind if (each[0].name, backers.SOURCE) in only]
        # A scenario that has moved since the first plan was made, as in a new release, is known by its name.
        gone = set(only) - {(each.name, each.source) for each in scenarios}
        moved = {name for name, source in gone if source not in (aims.SOURCE, backers.SOURCE, checks.SOURCE)}
        scenarios = [each for each in scenarios if (each.name, each.source) in only or each.name in moved]
    proven = prove(scenarios, profile)
    if failed := next((each for each in proven if each.status == "failed"), None):
        raise InputError(
            f"the scenario {failed.scenario.name!r} ({failed.scenario.source}) fails on the engine: "
            f"{failed.why}. Correct it, or leave it out with --tags"
        )
    pieces, skipped = pieces_of(proven, rules, any_stake=bool(features or only))
    packer = Packer(rules, pieces, filling_hands(proven, rules) if whole else [], profile.open_settings)
    stages = stages_of(rules, packer, wanted, shared=whole)
    short = short_set(items_of(proven, profile, like_cards=False), profile) if whole else []
    to_show = {each for item in short for each in shown_by(item, profile)}
    named = {name for name, source in only or () if source == checks.SOURCE}
    readings = _other_readings(profile)

    @cache
    def draft(place: int) -> _Draft:
        layouts, unmet = with_side_bets(rules, stages[place], wanted)
        unbacked = backers.place_backers(rules, layouts, behind)
        # The fullest rounds come first, in case the hour runs out.
        layouts.sort(key=lambda layout: -len(layout.parts))
        put_a_loss_after_a_win(rules, layouts)
        rounds = packets(profile, layouts, readings)
        items = left_by(checks.fold_checks(profile, rounds, to_show, named), short, profile)
        parts = timing.minutes_by_part(profile, rounds, items)
        taken = budget.Minutes(timing.total(parts), parts.get("checklist", 0))
        return _Draft(layouts, rounds, items, list(unplaced(unmet, unbacked)), taken)

    place = last = len(stages) - 1
    if minutes is not None and stages[last].layouts:
        place = budget.within(minutes, stages, lambda each: draft(each).minutes)
    elif whole and stages[last].layouts:
        place = budget.by_default(stages, lambda each: draft(each).minutes)
    chosen = draft(place)
    too_small = f"one pack and {MAX_ROUNDS} rounds are too small" if place == last else "there is no time"
    skipped[f"for which {too_small}"] = len(pieces) - sum(len(layout.pieces) for layout in chosen.layouts)
    skipped["of side bets on other cards than these, which 'shoecert spec run' tries"] = len(generated)
    if only is not None:
        skipped["that the feature files no longer have"] = len(moved - {each.name for each in scenarios})
    if not chosen.layouts:
        why = "; ".join(_skipped(skipped)) or "none is selected"
        raise InputError(f"no scenario can be stacked ({why}): check --tags, --features and --profile")
    for planned in chosen.rounds:
        checks.add_assumptions(profile, planned)
    lost = _situations_lost(rules, chosen, draft(last))
    left_out = [*_given_up(lost, chosen, draft(last)), *chosen.unplaced]
    if unfolded := named - {check.name for planned in chosen.rounds for check in planned.checks}:
        advice = "'shoecert checklist' with no --plan asks them"
        left_out.insert(
            0, f"Checks for which these rounds have no place: {'; '.join(sorted(unfolded))}. {advice}"
        )
    plan = described(profile, chosen.rounds, [*left_out, *_skipped(skipped)], chosen.items)
    plan.given_up = lost
    return plan


def _situations_lost(rules: Rules, chosen: _Draft, fullest: _Draft) -> list[str]:
    def key_situations(draft: _Draft) -> ChainMap[str, bool]:
        return ChainMap(*(situations.in_words(rules, layout.dealt(rules)) for layout in draft.layouts))

    due = key_situations(fullest)
    return sorted(due.keys() - key_situations(chosen), key=lambda words: (not due[words], words))


def _given_up(lost: Sequence[str], chosen: _Draft, fullest: _Draft) -> Iterator[str]:
    if lost:
        yield f"Situations for which there is no time: {'; '.join(lost)}"
    bets, most = (sum(len(planned.bets) for planned in each.rounds) for each in (chosen, fullest))
    if bets < most:
        yield (
            f"{counted(most - bets, 'more hand')} that a whole pack would hold, on other seats, totals and cards. "
            f"--minutes {ceil(fullest.minutes.in_all)} plays them all"
        )


def _aims_for(generated: Sequence[Scenario], profile: Profile) -> list[Aim]:
    """A side bet's own scenarios would each take a round, so its aims stand in for them."""
    clauses = {clause for each in generated for clause in each.clauses}
    lines_only = all(PAYTABLE in each.tags for each in generated)
    return [
        aim
        for aim in (aims_of(profile.rules) if generated else ())
        if clauses & profile.clauses_on([aim.bet.topic]) and (aim.priority == LINE or not lines_only)
    ]


def described(
    profile: Profile, rounds: list[PlannedRound], left_out: Sequence[str], items: Sequence[Item] = ()
) -> Plan:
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
    # A summary shows only the first few.
    lines = list(untried(profile.rules, [(planned, deal) for planned, deal in deals if deal]))
    if missing := [clause for clause, found in clauses.items() if not found]:
        lines.append(f"Playing clauses that no round meets: {', '.join(missing)}.")
    lines += [f"{line}." for line in left_out]
    if (most := profile.rules.max_bet) and most not in easy_stakes(profile.rules):
        lines.append(f"A stake of max_bet, {format_amount(most)}, which takes more than three chips.")
    if untagged := [clause for clause, found in clauses.items() if found and clause not in tagged]:
        lines.append(f"The scenarios of {', '.join(untagged)}, though the situation comes up and is judged.")
    folded = {clause for planned in rounds for check in planned.checks for clause in check.clauses}
    if betting := [clause for clause in profile.clauses_of("betting") if clause not in folded]:
        lines.append(f"The betting clauses that only the checklist tries: {', '.join(betting)}.")
    if alike := [name for name, found in readings.items() if not found]:
        lines.append(f"Readings under which these rounds give the same cards and money: {', '.join(alike)}.")
    if unseen := [name for name in profile.open_settings if name in _NOT_IN_A_ROUND]:
        lines.append(f"Open settings that no stacked round can show: {', '.join(unseen)}.")
    parts = timing.minutes_by_part(profile, rounds, items)
    return Plan(
        profile=profile.name,
        settings={
            name: value
            for name, value in profile.values.items()
            if name not in WRITTEN_IF_USED or value != SETTINGS[name].default
        },
        side_bets=list(profile.side_bets),
        # A rulebook with no betting timer is for a game with no dealer.
        forced=not profile.is_live,
        minutes=timing.total(parts),
        minutes_by_part=parts,
        rounds=rounds,
        clauses={clause: found for clause, found in clauses.items() if found},
        readings={name: found for name, found in readings.items() if found},
        checklist=list(map(PlannedItem.of, items)),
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
