"""The vocabulary of firmware scenarios."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from shoecert.scenarios.steps import words
from shoecert_drivers.shoes.answering import LinkTrial
from shoecert_drivers.shoes.protocols import ShoeProtocol
from shoecert_engine.cards import DECK
from shoecert_engine.errors import InputError

from ..scenario import Form, find_form, nearest_form
from . import checks
from .checks import Action

_TRAITS: dict[str, Callable[[ShoeProtocol], object]] = {
    "has checksums": lambda protocol: protocol.checksums,
    "numbers its messages": lambda protocol: protocol.sequenced,
    "reports unreadable cards": lambda protocol: protocol.reports_unread,
    "marks burns": lambda protocol: protocol.marks_burns,
    "announces a power-up": lambda protocol: protocol.announces_restart,
    "has acknowledgements": lambda protocol: protocol.host and protocol.host.acknowledges,
    "asks for a message again": lambda protocol: protocol.host and protocol.host.asks_again,
    "polls": lambda protocol: protocol.host and protocol.host.poll,
}
_TRIALS: dict[str, LinkTrial] = {
    "the first acknowledgement is lost": "lost-ack",
    "the host refuses the first message": "refusal",
    "the host misses its polls": "missed-polls",
}
_TRIAL_NEEDS = {
    "lost-ack": "has acknowledgements",
    "refusal": "asks for a message again",
    "missed-polls": "polls",
}


class Need(NamedTuple):
    phrase: str

    def unmet_by(self, protocol: ShoeProtocol) -> str | None:
        met = _TRAITS[self.phrase](protocol)
        return None if met else f"it needs a protocol that {self.phrase}, and {protocol.short_name} does not"


class Check(NamedTuple):
    run: Callable[[Sequence[checks.Done]], checks.Breach | None]
    after: str | None = None
    """The kind of action without which it would check nothing."""


def _draw(cards: str | None, manner: str | None) -> Action:
    drawn = tuple(words.cards(cards)) or DECK
    for card in drawn:
        if card not in DECK:
            raise InputError(f"a shoe reads suits too: write {card} with one, such as {card}S")
    return Action("draw", drawn, burn=manner == "in burn mode", fast=manner == "as fast as possible")


def _draw_in_trial(cards: str, trial: str) -> Action:
    action = replace(_draw(cards, None), trial=_TRIALS[trial])
    if action.trial != "missed-polls" and (len(action.cards) < 2 or action.cards.count(action.cards[0]) > 1):
        raise InputError(
            "draw two cards or more, and the first only once, so that a resend can be told from the next card"
        )
    return action


def _then(text: str, meaning: str, check: Check) -> Form:
    return Form("Then", text, text, meaning, lambda: check)


def _when(text: str, meaning: str, action: Action) -> Form:
    return Form("When", text, text, meaning, lambda: action)


FORMS: tuple[Form, ...] = (
    Form(
        "Given",
        rf"the protocol (?P<phrase>{'|'.join(_TRAITS)})",
        "the protocol has checksums",
        f"If not, the scenario is not applicable. Also: {', '.join(list(_TRAITS)[1:])}.",
        Need,
    ),
    Form(
        "When",
        rf"the operator draws (?:a sorted pack|(?P<cards>{words.CARDS}))"
        r"(?: (?P<manner>in burn mode|as fast as possible))?",
        "the operator draws 8S 8S KD",
        "Cards with suits, or `a sorted pack`. It may end `in burn mode` or `as fast as possible`.",
        _draw,
    ),
    Form(
        "When",
        rf"the operator draws (?P<cards>{words.CARDS}) while (?P<trial>{'|'.join(_TRIALS)})",
        "the operator draws 7H 2C while the first acknowledgement is lost",
        f"The harness does this itself. Also: while {', or while '.join(list(_TRIALS)[1:])}.",
        _draw_in_trial,
    ),
    _when("the operator draws an unreadable card", "A card with its code covered.", Action("unreadable")),
    _when("the operator switches the shoe off and on", "Noise is allowed meanwhile.", Action("power")),
    Form(
        "When",
        r"the shoe is left alone for (?P<seconds>[1-9][0-9]{0,3}) seconds?",
        "the shoe is left alone for 10 seconds",
        "The harness keeps the time.",
        lambda seconds: Action("idle", seconds=int(seconds)),
    ),
    _then(
        "the shoe reports exactly what was drawn",
        "Each card once and in order, and an alarm with no value for an unreadable one.",
        Check(checks.cards),
    ),
    _then("exactly the burned cards are marked as burned", "No more and no fewer.", Check(checks.burns)),
    _then("every byte belongs to a whole message", "No noise and no cut-off message.", Check(checks.framing)),
    _then("every checksum is right", "In every copy of every frame.", Check(checks.checksums)),
    _then("no sequence number is missing", "Across the wrap too.", Check(checks.sequence)),
    _then("the line is clean", "The three above, and no restart unasked.", Check(checks.clean)),
    _then("the shoe announces each power-up", "With its own message.", Check(checks.power_ups, "power")),
    _then(
        "the shoe is silent while left alone",
        "No card, alarm, restart or noise. A status message is allowed.",
        Check(checks.silence, "idle"),
    ),
)
_IMPLIED = {checks.checksums: "has checksums", checks.sequence: "numbers its messages"}
_IMPLIED |= {checks.burns: "marks burns", checks.power_ups: "announces a power-up"}


def read_step(text: str) -> Need | Action | Check:
    found = find_form(FORMS, text)
    if found is None:
        raise InputError(f"no firmware step form reads like {text[:80]!r}{nearest_form(FORMS, text)}")
    step: Need | Action | Check = found[0].run(**found[1].groupdict())
    return step


def need_of(step: Need | Action | Check) -> Need | None:
    """A step that a protocol cannot express makes its scenario not applicable, with or without a Given."""
    if isinstance(step, Action):
        if step.trial:
            return Need(_TRIAL_NEEDS[step.trial])
        return Need("reports unreadable cards") if step.kind == "unreadable" else None
    if isinstance(step, Check):
        return next((Need(phrase) for run, phrase in _IMPLIED.items() if run is step.run), None)
    return step
