"""The few items that cover every betting clause, every control and each kind of refusal."""

import re
from collections.abc import Collection, Sequence

from shoecert.core.profile import Profile
from shoecert.scenarios.steps.forms import settings_asked

from .items import IN_PASSING, Item

# A clause's tag is also on scenarios that only skirt it, so the heart of each is asked for by its steps.
_BET = r"seats? .* bet of"
TAKEN_SEAT = r"\b(\w+) sits at seat (\d)\n(?:.*\n)*(?!\1)\w+ tries to sit at seat \2"
BET_COMES_OFF = r"the time runs out\nseat \d has no bet"
BET_IN_A_ROUND = r"the dealer shows .*\n(?:.* tries to .*\n|betting is closed\n)*.* tries to bet on"
SIT_IN_A_ROUND = r"the dealer shows .*\n(?:.* tries to .*\n|betting is closed\n)*.* tries to sit at"
LATE_CONFIRM = r"the time runs out\n(?:.*\n)?.* tries to confirm"
LATE_BET = r"the time runs out\n(?:.*\n){0,2}.* tries to bet on"
SPLIT_AFTER_HIT = r"is dealt (\w) \1\n(?:.*\n)*.* hits .*\n(?:.*\n)?.* tries to split"
_MUST_SHOW = (
    TAKEN_SEAT,
    BET_COMES_OFF,
    BET_IN_A_ROUND,
    SIT_IN_A_ROUND,
    LATE_CONFIRM,
    LATE_BET,
    SPLIT_AFTER_HIT,
    rf"undoes\n{_BET}",
    r"cancels\nseat \d has no bet",
    r"the idle limit\nseat \d is held by (?:.*\n)*seat \d is free",
    r"seat.* loses\n(?:.*\n){0,2}betting opens\n(?:.*\n){0,2}seats? .* free",
    r"\w+ is warned",
    rf"betting opens\n{_BET} the minimum",
    r"seconds remain\n\w+ leaves",
    rf"lowers .*\n{_BET}",
    rf"repeats\n{_BET} .*\n{_BET}",
    r"confirms\n(?:seat .* a confirmed bet .*\n){2}",
    r"double_on is none\n.* is dealt 6 5\n",
)
# What takes a person long, or is hard to bring about at a real table, in lines' worth of work.
_EFFORT = {
    "a round is played": 4,
    "the round is dealt": 4,
    "nobody bets": 8,
    "0.01": 12,
    "the time runs out": 1,
}
_EFFORT |= {"1 second remains": 4, "seat 0": 12, "seat 8": 12, "a balance of": 2, "a hidden A": 2}


def short_set(items: Sequence[Item], profile: Profile) -> list[Item]:
    """The items keep their order."""
    return _cover(items, profile, ()) or list(items)


def left_by(shown: Collection[str], short: Sequence[Item], profile: Profile) -> list[Item]:
    """What is still to ask of a short set once this is shown. One item always is, so that a run has a verdict."""
    if not shown:
        return list(short)
    return _cover(short, profile, shown) or sorted(short, key=lambda item: _effort(item, profile))[:1]


def _cover(items: Sequence[Item], profile: Profile, shown: Collection[str]) -> list[Item]:
    """A greedy cover, by what an item adds for its effort."""
    shows = [shown_by(item, profile).difference(shown) for item in items]
    efforts = [_effort(item, profile) for item in items]
    wanted = set[str]().union(*shows)
    chosen: list[int] = []
    while wanted:
        chosen.append(max(range(len(items)), key=lambda place: len(shows[place] & wanted) / efforts[place]))
        wanted -= shows[chosen[-1]]
    for place in sorted(chosen, key=lambda place: -efforts[place]):
        if shows[place] <= set[str]().union(*(shows[other] for other in chosen if other != place)):
            chosen.remove(place)
    return [items[place] for place in sorted(chosen)]


def shown_by(item: Item, profile: Profile) -> set[str]:
    """Its kinds of refusal, the patterns that its steps meet, and its betting clauses."""
    shows = set(item.kinds) - {IN_PASSING}
    said = "".join(f"{step.text}\n" for step in item.scenario.steps)
    shows |= {pattern for pattern in _MUST_SHOW if re.search(pattern, said)}
    return shows | {*profile.clauses_of("betting")}.intersection(item.clauses) if item.is_betting else shows


def _effort(item: Item, profile: Profile) -> int:
    written = " ".join(line.written for line in item.lines)
    # Where there is a choice, take the item that no reading of an open setting can excuse.
    conditions = len(settings_asked(item.scenario) & profile.open_settings.keys())
    work = sum(cost * written.count(words) for words, cost in _EFFORT.items())
    return 4 + 8 * conditions + work + sum(1 + 5 * line.stacks_shoe for line in item.lines)
