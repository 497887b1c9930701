"""Makes a plan from the scenarios, and says what it shows and what it leaves out."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from shoecert.core.profile import Profile
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.generated import GENERATED
from shoecert.scenarios.scenario import PAYTABLE, Scenario
from shoecert.scenarios.selection import prove, select
from shoecert_engine import Rules
from shoecert_engine.errors import InputError
from shoecert_engine.settings import SETTINGS, Affects, settings_that

from . import aims, backers
from .aims import IF_DEALT, LINE, MISTAKE, Aim, aims_of
from .dealing import visible
from .layouts import MAX_ROUNDS, Stock
from .model import WRITTEN_IF_USED, Plan, PlannedRound
from .packets import packets, replay
from .packing import Packer
from .pieces import bears_on, filling_hands, pieces_of
from .side_bets import place_side_bets
from .untried import unplaced, untried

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
        moved = {name for name, source in gone if source not in (aims.SOURCE, backers.SOURCE)}
        scenarios = [each for each in scenarios if (each.name, each.source) in only or each.name in moved]
    proven = prove(scenarios, profile)
    if failed := next((each for each in proven if each.status == "failed"), None):
        raise InputError(
            f"the scenario {failed.scenario.name!r} ({failed.scenario.source}) fails on the engine: "
            f"{failed.why}. Correct it, or leave it out with --tags"
        )
    pieces, skipped = pieces_of(proven, rules)
    packer = Packer(rules, pieces, filling_hands(proven, rules) if whole else [], profile.open_settings)
    unmet = _pack(rules, packer, wanted, shared=whole)
    layouts = packer.layouts
    unbacked = backers.place_backers(rules, layouts, behind)
    packed = sum(len(layout.pieces) for layout in layouts)
    skipped[f"for which one pack and {MAX_ROUNDS} rounds are too small"] = len(pieces) - packed
    skipped["of side bets on other cards than these, which 'shoecert spec run' tries"] = len(generated)
    if only is not None:
        skipped["that the feature files no longer have"] = len(moved - {each.name for each in scenarios})
    if not layouts:
        why = "; ".join(_skipped(skipped)) or "none is selected"
        raise InputError(f"no scenario can be stacked ({why}): check --tags, --features and --profile")
    # The fullest rounds come first, in case the hour runs out.
    layouts.sort(key=lambda layout: -len(layout.parts))
    left_out = [*unplaced(unmet, unbacked), *_skipped(skipped)]
    return described(profile, packets(profile, layouts, _other_readings(profile)), left_out)


def _aims_for(generated: Sequence[Scenario], profile: Profile) -> list[Aim]:
    """A side bet's own scenarios would each take a round, so its aims stand in for them."""
    clauses = {clause for each in generated for clause in each.clauses}
    lines_only = all(PAYTABLE in each.tags for each in generated)
    return [
        aim
        for aim in (aims_of(profile.rules) if generated else ())
        if clauses & profile.clauses_on([aim.bet.topic]) and (aim.priority == LINE or not lines_only)
    ]


def _pack(rules: Rules, packer: Packer, wanted: Sequence[Aim], *, shared: bool) -> list[Aim]:
    """Gives the aims that found no place.

    Lines come first, and may take half of a pack that is `shared` with the main game. Near misses wait for
    what the main game must have.
    """
    if not wanted:
        packer.pack()
        return []
    stock = Stock.full(rules)
    room, rounds = (stock.room // 2, stock.rounds // 2) if shared else (0, 0)
    stock.hold_back(room, rounds)
    placed = place_side_bets(rules, [], stock, [aim for aim in wanted if aim.priority == LINE])
    placed.stock.hold_back(-room, -rounds)
    unmet = placed.unmet
    for priority in (MISTAKE, IF_DEALT):
        packer.adopt(placed.layouts, placed.stock)
        packer.pack(essentials_only=priority == MISTAKE)
        due = [*unmet, *(aim for aim in wanted if aim.priority == priority)]
        placed = place_side_bets(rules, packer.layouts, packer.stock, due)
        unmet = placed.unmet
    packer.layouts = placed.layouts
    return unmet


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
    # A summary shows only the first few.
    lines = list(untried(profile.rules, [(planned, deal) for planned, deal in deals if deal]))
    lines += [f"{line}." for line in left_out]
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
        settings={
            name: value
            for name, value in profile.values.items()
            if name not in WRITTEN_IF_USED or value != SETTINGS[name].default
        },
        side_bets=list(profile.side_bets),
        # A rulebook with no betting timer is for a game with no dealer.
        forced=not profile.is_live,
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
