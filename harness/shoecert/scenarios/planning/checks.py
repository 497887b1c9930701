"""Folds refusals and betting steps into planned rounds, so that they need no round of their own.

Each is proven on the engine in its round, and says what it stands for in the checklist's own terms.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import product
from typing import NamedTuple

from shoecert.core.profile import Profile
from shoecert.scenarios.checklist import short_set as must
from shoecert.scenarios.checklist.items import IN_PASSING, kind_of
from shoecert.scenarios.script import Act
from shoecert_engine import InputError, Refused, Round, Table
from shoecert_engine.cards import POINTS
from shoecert_engine.hands import DECLINE, DOUBLE, EVEN_MONEY, HIT, INSURE, SPLIT, SURRENDER
from shoecert_engine.money import format_amount

from .model import PlannedAction, PlannedCheck, PlannedRound

SOURCE = "plan-checks"
_SPARE = "the spare account"
_DOING = {INSURE: "take insurance", EVEN_MONEY: "take even money"}
# By kind of refusal, or by kind and deciding setting. A refusal that has no name here is left to the checklist.
_NAMES: dict[str | tuple[str, str], str] = {
    "bust": "A hand that has bust takes no card",
    "hit": "A hand of 21 takes no card",
    "stand": "A hand that has stood takes no card",
    "double": "A hand that has doubled takes no card",
    "blackjack": "A blackjack takes no card",
    "card-cap": "A hand at the cap takes no card",
    "surrender": "A surrendered hand takes no card",
    "even-money": "A hand that took even money takes no card",
    "peek": "No hand plays after the peek finds a blackjack",
    "seat-order": "A seat cannot play out of turn",
    "dealer-turn": "There is no insurance once the seats have played",
    "split-aces": "A split ace takes no second card",
    "double-split-aces": "A split ace cannot double",
    "resplit-aces": "Split aces cannot split again",
    "resplit, in turn": "A seat with its most hands cannot split again",
    ("split-pair, in turn", "split_by"): "Unlike cards cannot split",
    must.SPLIT_AFTER_HIT: "A pair that has hit cannot split",
    ("double, in turn", "double_after_hit"): "A hand that has hit cannot double",
    ("double, in turn", "double_after_split"): "A split hand cannot double",
    ("surrender, in turn", "surrender"): "There is no surrender",
    "insurance-offer, in turn": "There is no insurance without an ace",
    "insurance-offer, before insurance": "Insurance is settled on before a hand plays",
    "insurance-offer, under an ace": "There is no insurance under an ace once play begins",
}


class Fold(NamedTuple):
    """A check that a round could hold."""

    check: PlannedCheck
    shows: frozenset[str]
    """As `short_set.shown_by` has it for an item."""
    weakness: int = 0
    """Of two that try one rule, the lower is the likelier to trip a table."""


def folds_in(profile: Profile, planned: PlannedRound) -> Iterator[Fold]:
    """Raises InputError if the profile would not play the round as written."""
    if profile.is_live:
        yield from _betting_steps(profile, planned)
    yield from _refusals(profile, planned)


def fold_checks(
    profile: Profile, rounds: Sequence[PlannedRound], wanted: Collection[str], named: Collection[str]
) -> set[str]:
    """Gives the rounds, once, each check that is `named` or shows something `wanted`. Returns all that they show."""
    places: dict[str, list[tuple[int, Fold]]] = {}
    for number, planned in enumerate(rounds if wanted or named else ()):
        for fold in folds_in(profile, planned):
            if fold.check.name in named or not fold.shows.isdisjoint(wanted):
                places.setdefault(fold.check.name, []).append((number, fold))
    shown: set[str] = set()
    busy: Counter[object] = Counter()

    def burden(place: tuple[int, Fold]) -> tuple[int, ...]:
        # A turn lasts seconds, so it gets one check if it can.
        number, fold = place
        return busy[number, fold.check.turn], fold.weakness, busy[number]

    for found in sorted(places.values(), key=len):
        number, (check, shows, _) = min(found, key=burden)
        busy.update([number, (number, check.turn)])
        shown |= shows
        rounds[number].checks.append(check)
    for planned in rounds:
        planned.checks.sort(key=lambda check: check.turn or 0)
    return shown


def add_assumptions(profile: Profile, planned: PlannedRound) -> None:
    for check in planned.checks:
        if not (check.attempt and check.turn):
            continue
        attempt, turns = check.attempt, planned.actions[: check.turn - 1]
        due = _after(profile, planned, turns).refusal(attempt.action, attempt.seat)
        assert due, "the check was proven in this round"
        for value in profile.open_settings.get(due.setting or "", ())[1:]:
            try:
                other = _after(profile, planned, turns, **{str(due.setting): value})
                holds = other.refusal(attempt.action, attempt.seat) == due
            except InputError:
                holds = False
            if not holds:
                check.assumes = [str(due.setting)]


def proven_checks(profile: Profile, rounds: Sequence[PlannedRound]) -> Iterator[Fold]:
    """The checks of a plan that hold in their rounds under this profile. A plan's own word is not taken."""

    def asked(check: PlannedCheck) -> tuple[object, ...]:
        return check.name, check.source, check.turn, *check.steps

    for planned in rounds:
        try:
            found = {asked(fold.check): fold for fold in folds_in(profile, planned)} if planned.checks else {}
        except InputError:
            continue
        yield from (
            found[key]._replace(check=check) for check in planned.checks if (key := asked(check)) in found
        )


def _after(
    profile: Profile, planned: PlannedRound, turns: Sequence[PlannedAction], **changes: object
) -> Round:
    rules = profile.rules.changed(**changes) if changes else profile.rules
    played = Round(rules, [bet.for_engine() for bet in planned.bets], planned.cards)
    for turn in turns:
        played.act(turn.action, turn.seat)
    return played


def _refusals(profile: Profile, planned: PlannedRound) -> Iterator[Fold]:
    played = _after(profile, planned, ())
    decided: dict[int, list[Act]] = {bet.seat: [] for bet in planned.bets}
    for number, taken in enumerate([*planned.actions, None], 1):
        for seat, action in _attempts(played):
            if fold := _refusal(profile, played, PlannedAction(seat=seat, action=action), decided[seat]):
                fold.check.turn = number
                yield fold
        if taken:
            offered = played.turn.offered if played.turn else ()
            played.act(taken.action, taken.seat)
            decided[taken.seat].append(
                Act(seat=taken.seat, action=taken.action, hand=None, offered=offered, line=0)
            )


def _attempts(played: Round) -> Iterator[tuple[int, str]]:
    """By the seat in turn, by those that have just finished, and by the next."""
    turn, seats = played.turn, [seat.number for seat in played.deal.seats]
    if turn:
        actions = [HIT] if DECLINE in turn.offered else [DOUBLE, SPLIT, SURRENDER, INSURE]
        yield from ((turn.seat, action) for action in actions if action not in turn.offered)
        if DECLINE in turn.offered:
            return
    last = [seats.index(each.seat) for each, _ in played.history if DECLINE not in each.offered]
    now = seats.index(turn.seat) if turn else len(seats)
    yield from product(seats[max(last, default=0) : now], (HIT, DOUBLE, SPLIT))
    yield from ((seat, HIT) for seat in seats[now + 1 : now + 2] if played.seat(seat).hands[0].total < 21)
    if not turn and last:
        yield seats[last[-1]], INSURE


def _refusal(profile: Profile, played: Round, attempt: PlannedAction, earlier: Sequence[Act]) -> Fold | None:
    seat, action, turn, dealer = attempt.seat, attempt.action, played.turn, played.deal.dealer
    refused = played.refusal(action, seat)
    # Whether a round against a blackjack is played at all depends on the peek.
    if refused is None or (dealer.blackjack and refused.topic != "peek"):
        return None
    in_turn = turn if turn and turn.seat == seat else None
    hand = played.seat(seat).hands[in_turn.hand - 1 if in_turn else -1]
    points = [POINTS[card] for card in hand.cards]
    offered = in_turn.offered if in_turn else ()
    act = Act(seat=seat, action=action, hand=None, offered=offered, refused=refused.topic, line=0)
    kind = kind_of(act, earlier, POINTS[dealer.cards[0]] == 1)
    if kind == IN_PASSING and action == SPLIT and not hand.from_split and points[:-1] == points[:1] * 2:
        kind = must.SPLIT_AFTER_HIT
    name = _NAMES.get(kind) or _NAMES.get((kind, refused.setting or ""))
    clause = profile.clause_for(refused.topic, refused.setting)
    has_ended = not in_turn and action != HIT and not kind.endswith(("split-aces", "dealer-turn"))
    if not name or not clause or has_ended:
        return None
    doing = _DOING.get(action, action)
    if in_turn:
        step = f"Seat {seat} has no offer to {doing}, and cannot."
    elif turn and kind == "seat-order":
        step = f"Seat {seat} cannot {doing} while seat {turn.seat} is to decide."
    else:
        step = f"Seat {seat} is asked nothing more, and cannot {doing}."
    # The nearest misses: cards a point apart, a ten for an ace, a hand that anyone would surrender.
    weakness = {
        SPLIT: abs(points[0] - points[1]) > 1,
        INSURE: POINTS[dealer.cards[0]] != 10,
        SURRENDER: hand.total not in (15, 16),
        DOUBLE: hand.total > 11 or len(points) > 3,
    }.get(action, hand.total > 16)
    check = PlannedCheck(
        name=name, source=SOURCE, clauses=[clause], seats=[seat], steps=[step], attempt=attempt
    )
    return Fold(check, frozenset([kind]), weakness)


class _Betting:
    """The engine's table, with each of a round's bets placed by a player of its own, and not yet confirmed."""

    def __init__(self, profile: Profile, planned: PlannedRound) -> None:
        rules, self.now = profile.rules, 0
        self.players = [str(bet.seat) for bet in planned.bets]
        # The stakes stand for their chips, which bear on no refusal here.
        plenty = 10 * max(rules.min_bet, *(Decimal(bet.stake) for bet in planned.bets))
        balances = dict.fromkeys([*self.players, _SPARE], plenty)
        self.table = Table(rules.changed(chips="any") if rules.chips else rules, balances, lambda: self.now)
        for player, bet in zip(self.players, planned.bets, strict=True):
            self.table.sit(player, bet.seat)
            self.table.chip(player, bet.seat, Decimal(bet.stake))

    def confirm(self) -> None:
        for player in self.players:
            self.table.confirm(player)


def _refused_for(topic: str, *attempts: Callable[[], object]) -> bool:
    for attempt in attempts:
        try:
            attempt()
        except Refused as refused:
            if refused.topic == topic:
                continue
        return False
    return True


def _betting_steps(profile: Profile, planned: PlannedRound) -> Iterator[Fold]:
    rules, seats = profile.rules, [bet.seat for bet in planned.bets]
    seat, least = seats[0], rules.min_bet
    free = next((each for each in range(1, rules.seats + 1) if each not in seats), None)

    def fold(
        name: str,
        topic: str,
        on: list[int],
        *steps: str,
        shows: Collection[str] = (),
        turn: int | None = None,
    ) -> Iterator[Fold]:
        if clause := profile.clause_for(topic):
            check = PlannedCheck(
                name=name, source=SOURCE, clauses=[clause], seats=on, turn=turn, steps=[*steps]
            )
            yield Fold(check, frozenset([topic, clause, *shows]))

    betting = _Betting(profile, planned)
    table, player = betting.table, str(seat)
    if _refused_for("seats", partial(table.sit, _SPARE, seat)):
        yield from fold(
            "A seat that is taken cannot be taken again",
            "seats",
            [seat],
            f"Once seat {seat} has its stake, {_SPARE} cannot sit there. The seat keeps its player and stake.",
            shows=[must.TAKEN_SEAT],
        )
    if len(seats) > 1 and _refused_for("own-seat", partial(table.chip, player, seats[1], least)):
        step = f"Before confirming, the player at seat {seat} cannot put a chip on seat {seats[1]}."
        yield from fold("No chip goes on another player's seat", "own-seat", seats[:2], step)
    if free is None:
        return
    if rules.seats_per_player == 1 and _refused_for("seats-per-player", partial(table.sit, player, free)):
        step = f"The player at seat {seat} cannot also sit at seat {free}, which is free."
        yield from fold("A player holds one seat", "seats-per-player", [seat], step)

    betting = _Betting(profile, planned)
    table = betting.table
    betting.confirm()
    played = table.start(planned.cards)
    late = partial(table.chip, player, seat, least), partial(table.sit, _SPARE, free)
    if played and played.turn and _refused_for("round-running", *late):
        yield from fold(
            "Bets and newcomers wait for the round to end",
            "round-running",
            [seat],
            f"Betting is closed: the player at seat {seat} cannot add a chip.",
            f"{_SPARE.capitalize()} cannot sit at seat {free}, which is free.",
            shows=[must.BET_IN_A_ROUND, must.SIT_IN_A_ROUND],
            turn=1,
        )

    betting = _Betting(profile, planned)
    table = betting.table
    betting.confirm()
    table.sit(_SPARE, free)
    table.chip(_SPARE, free, least)
    before, betting.now = table.balances, rules.betting_seconds
    too_late = partial(table.confirm, _SPARE), partial(table.chip, _SPARE, free, least)
    stays_out = free not in (bet.seat for bet in table.bets_that_play()) and table.balances == before
    if rules.betting_seconds and stays_out and _refused_for("confirm", *too_late):
        yield from fold(
            "A bet that is not confirmed in time comes off at no cost",
            "confirm",
            seats[:1],
            f"As {_SPARE}, sit at seat {free} and bet {format_amount(least)}. Do not confirm.",
            "The bet stays until the timer runs out. Then it comes off, and the balance is as before.",
            f"{_SPARE.capitalize()} then cannot confirm, and cannot bet.",
            f"Seat {free} gets no cards. Leave it when betting next opens.",
            shows=[must.BET_COMES_OFF, must.LATE_CONFIRM, must.LATE_BET],
        )
