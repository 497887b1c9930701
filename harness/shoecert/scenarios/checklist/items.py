"""The items of a checklist: each is a scenario, worded for a person at the table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

from shoecert.core.profile import Profile
from shoecert.scenarios.runner import Outcome, run_scenario
from shoecert.scenarios.scenario import Form, Scenario, Step
from shoecert.scenarios.script import Act, Script
from shoecert.scenarios.selection import prove, select
from shoecert.scenarios.steps import betting_checks, betting_steps, play_steps, words
from shoecert.scenarios.steps.forms import match
from shoecert_drivers.tables.engine_table import EngineTable
from shoecert_engine import Rules
from shoecert_engine.errors import InputError
from shoecert_engine.hands import DECLINE, DOUBLE, HIT, INSURE, SPLIT, SURRENDER, TIME_OUT

from . import wording

IN_PASSING = "in passing"
"""The kind of a refusal that is too weak a trial of its rule to stand for it."""
_REFUSAL = re.compile(
    r"(?P<who>.+?) (?:tries to .+ and is refused"
    r"|is (?P<how>asked nothing more|not offered|offered only) ?(?P<actions>.*))"
)


class Refusal(NamedTuple):
    kind: str
    """The same for refusals that a table makes for the same reason."""
    topic: str | None
    setting: str | None = None


def is_refusal(step: Step) -> bool:
    return _REFUSAL.fullmatch(" ".join(step.text.split())) is not None


def refusals_of(scenario: Scenario, script: Script, rules: Rules) -> dict[int, list[Refusal]]:
    """By the line of the step."""
    found: dict[int, list[Refusal]] = defaultdict(list)
    if script.requests:
        table = EngineTable(rules)
        for line, request in zip(script.request_lines, script.requests, strict=True):
            reply = table.handle(request)
            if not reply["ok"]:
                found[line].append(Refusal(str(reply["topic"]), reply["topic"]))
        return found
    steps = tuple(attempt for step in scenario.steps for attempt in _as_attempts(step))
    tried = run_scenario(replace(scenario, steps=steps), rules).script or script
    for played in tried.rounds:
        decided: dict[int, list[Act]] = defaultdict(list)
        for act in played.acts:
            if act.refused is None:
                decided[act.seat].append(act)
            else:
                kind = kind_of(act, decided[act.seat], played.dealer[0].startswith("A"))
                found[act.line].append(Refusal(kind, act.refused, act.setting))
    return found


def kind_of(act: Act, earlier: Sequence[Act], ace_up: bool) -> str:
    """`earlier` are the seat's own decisions."""
    declined = {each.offered[0] for each in earlier if each.action == DECLINE}
    if DECLINE in act.offered:
        return f"{act.refused}, before {'insurance' if INSURE in act.offered else act.offered[0]}"
    if act.refused == SURRENDER and SURRENDER in declined:
        return f"{act.refused}, once declined"
    # A table that splits any two cards, or insures under any, may still refuse once play has begun.
    if earlier and act.refused in ("split-pair", "insurance-offer", "surrender"):
        return IN_PASSING
    if ace_up and act.refused == "insurance-offer" and act.offered:
        return f"{act.refused}, under an ace"
    return f"{act.refused}{', in turn' if act.offered else ''}"


def _as_attempts(step: Step) -> list[Step]:
    """What is not offered is refused too, and a refusal names its rule."""
    found = _REFUSAL.fullmatch(" ".join(step.text.split()))
    if not found or not found["how"]:
        return [step]
    actions = {HIT}
    if found["how"] == "not offered":
        actions = words.actions(found["actions"]) - {DECLINE}
    elif found["how"] == "offered only":
        actions = {HIT, DOUBLE, SPLIT} - words.actions(found["actions"])
    return [step._replace(text=f"{found['who']} tries to {each} and is refused") for each in sorted(actions)]


CONDITIONS = (play_steps.setting, betting_steps.needs)
_UNSPOKEN = (*CONDITIONS, play_steps.shoe, play_steps.dealer_would_draw)


class Line(NamedTuple):
    role: Literal["arrange", "do", "check"]
    text: str
    step: Step | None = None
    """None for what the operator arranges, which the table cannot get wrong."""
    clauses: tuple[str, ...] = ()
    written: str = ""
    """The scenario's own words for it."""
    cards: tuple[str, ...] = ()
    """The packet that it has the operator arrange."""
    balances: int = 0
    """How many balances it has the operator set."""

    @property
    def stacks_shoe(self) -> bool:
        return bool(self.cards)


@dataclass(frozen=True)
class Item:
    scenario: Scenario
    lines: tuple[Line, ...]
    kinds: frozenset[str]
    """The kinds of refusal that it tries."""
    periods: int = 1
    """How many times betting opens."""
    dealt: tuple[int, ...] = ()
    """How many cards each of its rounds draws."""

    @property
    def name(self) -> str:
        """A scenario of play is often named for a payout, which its item does not check."""
        return self.scenario.name if self.is_betting else f"Refusals only: {self.scenario.name}"

    @property
    def is_betting(self) -> bool:
        return self.scenario.is_betting

    @property
    def steps(self) -> list[Line]:
        """The lines that are numbered, from 1, so that the operator can say which went wrong."""
        return [line for line in self.lines if line.step]

    @property
    def clauses(self) -> tuple[str, ...]:
        """A refusal item stops short of the payout, so it shows less than its scenario's tags."""
        return tuple(
            dict.fromkeys(name for line in self.lines if line.role == "check" for name in line.clauses)
        )


class Catalogue(NamedTuple):
    items: list[Item]
    not_applicable: list[Outcome]
    engine_only: int


def catalogue(paths: Sequence[Path], profile: Profile, tags: str | None, *, like_cards: bool) -> Catalogue:
    """Every item, betting first. With `like_cards`, any cards that raise the same refusal will do."""
    scenarios = list(filter(_can_be_asked, select(paths, profile, tags)))
    proven = prove([scenario for scenario in scenarios if not scenario.engine_only], profile)
    ruled_out = [each for each in proven if each.status == "not_applicable"]
    return Catalogue(
        items_of(proven, profile, like_cards=like_cards), ruled_out, len(scenarios) - len(proven)
    )


def _can_be_asked(scenario: Scenario) -> bool:
    refusals = list(filter(is_refusal, scenario.steps))
    return (
        (scenario.is_betting or bool(refusals))
        # A person cannot send the requests of a @must-hold scenario, such as a negative chip.
        and not scenario.must_hold
        # Nor can a person ask for a time-out.
        and not any(TIME_OUT in step.text for step in refusals)
    )


def items_of(proven: Sequence[Outcome], profile: Profile, *, like_cards: bool) -> list[Item]:
    items = []
    for each in proven:
        if each.scenario.engine_only or not _can_be_asked(each.scenario):
            continue
        if each.status == "failed":
            raise InputError(
                f'{each.scenario.path}:{each.scenario.line}: "{each.scenario.name}" does not hold on the '
                f"engine ({each.why}), so no table can be held to it: correct the scenario"
            )
        if each.status == "passed" and each.script:
            items.append(_item(each.scenario, each.script, profile, like_cards))
    # What needs no arranged shoe comes first, so that the shoe is opened once.
    items.sort(key=lambda item: (not item.is_betting, any(line.stacks_shoe for line in item.lines)))
    return items


def form_of(step: Step) -> Form:
    found = match(step.text)
    assert found, "the scenario has run on the engine"
    return found[0]


def _item(scenario: Scenario, script: Script, profile: Profile, like_cards: bool) -> Item:
    refusals = refusals_of(scenario, script, profile.rules)
    kinds = frozenset(refusal.kind for each in refusals.values() for refusal in each)
    if script.requests or scenario.is_betting:
        lines = list(_betting_lines(scenario, script, profile, refusals))
    else:
        timed = any(act.action == TIME_OUT for played in script.rounds for act in played.acts)
        wait = wording.cards_to_wait_for(kinds, like_cards and not timed)
        lines = list(_refusal_lines(scenario, script, profile, refusals, wait))
    shoes = [request["cards"] for request in script.requests if request["op"] == "start"]
    periods = len(script.rounds) or 1 + sum(request["op"] == "open" for request in script.requests)
    dealt = (len(cards) for cards in shoes or [played.cards for played in script.rounds] if cards)
    return Item(scenario, tuple(lines), kinds, periods, tuple(dealt))


def _packet(cards: Sequence[str], *more: str) -> Line:
    return Line("arrange", " ".join([wording.cards_to_arrange(cards), *more]), cards=tuple(cards))


def _line(step: Step, profile: Profile, clauses: tuple[str, ...]) -> Line:
    text, keyword = wording.instruction(" ".join(step.text.split()), profile.rules), form_of(step).keyword
    if keyword == "Given":
        return Line("arrange", text, written=step.text)
    return Line("check" if keyword == "Then" else "do", text, step, clauses, step.text)


def _betting_lines(
    scenario: Scenario, script: Script, profile: Profile, refusals: dict[int, list[Refusal]]
) -> Iterator[Line]:
    sent = list(zip(script.request_lines, script.requests, strict=True))
    shoes = {line: request["cards"] for line, request in sent if request["op"] == "start"}
    acting = {request.get("player") for _, request in sent}
    any_cards = _holds_with_any_cards(scenario, profile)
    for step in scenario.steps:
        run = form_of(step).run
        if run is betting_steps.balance:
            yield from _balances(step, scenario, acting, profile)
            continue
        played = run is betting_steps.play
        if shoes.get(step.line) and (run is betting_steps.deal or (played and not any_cards)):
            yield _packet(shoes[step.line])
        if played:
            yield Line("do", wording.whole_round(step.text, any_cards), step, scenario.clauses, step.text)
        elif run not in _UNSPOKEN:
            cited = [profile.clause_for(each.topic, each.setting) for each in refusals.get(step.line, ())]
            yield _line(step, profile, tuple(sorted(scenario.clauses, key=lambda name: name not in cited)))


def _balances(step: Step, scenario: Scenario, acting: set[str | None], profile: Profile) -> Iterator[Line]:
    """A background may bring in a player whom this scenario has no use for."""
    names, amount = re.split(r" (?:has|each have) a balance of ", " ".join(step.text.split()))
    later = " ".join(other.text for other in scenario.steps if other != step).split()
    used = [name for name in re.split(r",? and |, ", names) if name in acting or name in later]
    if used:
        verb = "has" if len(used) == 1 else "each have"
        given = step._replace(text=f"{' and '.join(used)} {verb} a balance of {amount}")
        yield _line(given, profile, ())._replace(balances=len(used))


def _holds_with_any_cards(scenario: Scenario, profile: Profile) -> bool:
    rounds = [step for step in scenario.steps if form_of(step).run is betting_steps.play]
    if not rounds or any(form_of(step).run is betting_checks.balance for step in scenario.steps):
        return False
    for result in ("wins", "loses"):
        text = f"a round is played and every seat {result}"
        steps = tuple(step._replace(text=text) if step in rounds else step for step in scenario.steps)
        if run_scenario(replace(scenario, steps=steps), profile.rules).status != "passed":
            return False
    return True


def _refusal_lines(
    scenario: Scenario, script: Script, profile: Profile, refusals: dict[int, list[Refusal]], wait: str
) -> Iterator[Line]:
    last = max(place for place, step in enumerate(scenario.steps) if is_refusal(step))
    yield _packet(script.rounds[0].cards, wait)
    later = (_packet(played.cards) for played in script.rounds[1:])
    for step in scenario.steps[: last + 1]:
        form = form_of(step)
        if is_refusal(step):
            cited = [profile.clause_for(each.topic, each.setting) for each in refusals.get(step.line, ())]
            clauses = sorted(
                dict.fromkeys(filter(None, cited)), key=lambda name: name not in scenario.clauses
            )
            yield _line(step, profile, tuple(clauses) or scenario.clauses)
        elif form.keyword != "Then" and form.run not in _UNSPOKEN:
            yield _line(step, profile, scenario.clauses)
        if form.run is play_steps.next_round:
            yield next(later, Line("arrange", "Use any cards."))
