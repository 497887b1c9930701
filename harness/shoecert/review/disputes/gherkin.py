"""A disputed round as a scenario that states what the rules require."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shoecert.core.profile import Profile
from shoecert.core.result import Finding
from shoecert.judge.rounds.replay import replay
from shoecert.judge.verdict import RoundVerdict
from shoecert.runs.suite.driving.verdicts import EpisodeVerdict
from shoecert.scenarios.exploring.from_log import OWED_TO_A_HAND, case_of
from shoecert.scenarios.exploring.generate import Case, trace, without_stray_attempts
from shoecert.scenarios.exploring.writer import feature_text, scenario_text
from shoecert_drivers.logs.records import BET_BEHIND, RoundRecord, SeatRecord, WagerRecord
from shoecert_drivers.tables.wagers import bets_in
from shoecert_engine import InputError, Round, Rules
from shoecert_engine.hands import DECLINE, INSURE, REQUESTED_ACTIONS, STAND

from .lookup import label

_DEALER_SPARES = ["9", "8", "7", "6"]
"""Enough to take any two cards to 17."""
_BACKERS_KEPT = 3
"""Of a seat's, beside those in dispute. A real table can have thousands."""


def feature_of(profile: Profile, verdict: RoundVerdict, findings: Sequence[Finding]) -> tuple[str, list[str]]:
    """The feature file, and what its reader must know. It names no player."""
    entry, notes = verdict.as_played, list[str]()
    if isinstance(verdict, EpisodeVerdict):
        case = _as_requested(profile.rules, verdict)
    elif isinstance(entry, RoundRecord) and verdict.replay is not None:
        seats = [_with_few_backers(seat, findings) for seat in entry.seats]
        case = _as_logged(profile.rules, replace(entry, seats=seats))
        notes += _unlike_the_log(profile.rules, entry, case)
    else:
        raise InputError(
            f"the record at {entry.source} was not judged, so it cannot be written as a scenario: "
            "show it without --gherkin to see why"
        )
    unseen = [finding for finding in findings if _beyond_a_scenario(profile, finding)]
    if isinstance(entry, RoundRecord) and not isinstance(verdict, EpisodeVerdict):
        _check_currency(profile.rules, entry, findings)
    if unseen and len(unseen) == len(findings):
        raise InputError(
            f"round {label(entry)[:80]} cannot be written as a scenario: no stacked round shows its fault "
            f"({unseen[0].cause}). Show it without --gherkin"
        )
    notes += [f"No stacked round shows this finding: {finding.cause}." for finding in unseen]
    clauses = {finding.clause for finding in findings if finding.clause and finding not in unseen}
    scenario = scenario_text(profile, case, f"Round {label(entry)[:120]}", clauses)
    comments = "".join(f"  # {note}\n" for note in notes)
    return feature_text("A disputed round", [comments + scenario]), notes


def _beyond_a_scenario(profile: Profile, finding: Finding) -> bool:
    """Faults of the reader, the dealer's procedure or the wallet, and bets that a stacked deal would take."""
    betting = set(profile.clauses_of("betting"))
    return finding.kind in ("shoe", "procedure", "wallet") or (
        finding.scenario is None and finding.clause in betting
    )


def _check_currency(rules: Rules, record: RoundRecord, findings: Sequence[Finding]) -> None:
    """A table is sent no currency, so a scenario would ask for another amount than the log was due."""
    if not (in_money := [finding for finding in findings if finding.currency and finding.kind != "decision"]):
        return
    seats = [
        replace(seat, currency=None, side_bets=_plain(seat.side_bets), behind=_plain(seat.behind))
        for seat in record.seats
    ]
    plain = replay(rules, replace(record, seats=seats, currencies=())).differences
    still_due = {(each.seat, each.hand, each.wager_number, each.expected) for each in plain}
    for finding in in_money:
        is_same = (finding.seat, finding.hand, finding.wager_number, finding.expected) in still_due
        if not is_same and finding.topic != "bet-limits":
            raise InputError(
                f"round {label(record)[:80]} cannot be written as a scenario: what was due depends on "
                f"its currency, {finding.currency}, and a table is sent none. Show it without --gherkin"
            )


def _plain(wagers: Sequence[WagerRecord]) -> tuple[WagerRecord, ...]:
    return tuple(replace(each, currency=None) for each in wagers)


def _with_few_backers(seat: SeatRecord, findings: Sequence[Finding]) -> SeatRecord:
    disputed = {each.wager_number for each in findings if (each.seat, each.wager) == (seat.seat, BET_BEHIND)}
    kept = (each for place, each in enumerate(seat.behind, 1) if place <= _BACKERS_KEPT or place in disputed)
    return replace(seat, behind=tuple(replace(each, player=None) for each in kept))


def _unlike_the_log(rules: Rules, record: RoundRecord, case: Case) -> Iterator[str]:
    deal, logged = trace(rules, case).deal, {seat.seat: seat for seat in record.seats}
    if owed := deal.dealer.cards[len(record.dealer) :]:
        yield f"The log lacks what the dealer had to draw, so {' '.join(owed)} takes its place."
    for seat in deal.seats:
        told = logged[seat.number]
        for hand, shown in zip(seat.hands, told.hands, strict=False):
            if hand.timed_out and len(hand.cards) > len(shown.cards):
                yield f"The log lacks what a time-out had to draw, so {OWED_TO_A_HAND} takes its place."
        if any(hand.outside_rules for hand in told.hands):
            yield f"Seat {seat.number} had a payment outside the rules. The scenario has the rules' own."
        for kind, kept, wagers in (
            ("side bets", seat.side_bets, told.side_bets),
            ("bets behind", seat.backers, told.behind),
        ):
            if left_out := sum(bool(each.stake) for each in wagers) - len(kept):
                yield f"The scenario leaves out {left_out} of the {kind} of seat {seat.number}."
    if record.currencies:
        yield "The scenario has no currency, since a table is sent none."


def _as_logged(rules: Rules, record: RoundRecord) -> Case:
    spares = _DEALER_SPARES if len(record.dealer) > 1 else []
    seats = [replace(seat, player=None) for seat in record.seats]
    case = case_of(rules, replace(record, dealer=record.dealer + spares, seats=seats))
    if record.dealer[0].startswith("A") and rules.insurance:
        return case
    # Insurance that was sold or offered when none was due becomes an attempt at the seat's first turn.
    acts = list(case.acts)
    for seat in seats:
        if seat.insurance or seat.insurance_offered:
            first = next((place for place, (number, _) in enumerate(acts) if number == seat.seat), 0)
            acts.insert(first, (seat.seat, INSURE))
    return replace(case, acts=tuple(acts))


def _as_requested(rules: Rules, verdict: EpisodeVerdict) -> Case:
    """What the table was asked, and not what it wrote down, since its record may be the fault."""
    requests = [request for request, _ in verdict.went.said]
    if verdict.went.in_session:
        raise InputError(
            f"round {verdict.went.round_id} is part of a session, and cannot be written by itself: "
            "explored.feature in the evidence folder has a short scenario for each cause"
        )
    if not requests or requests[0]["op"] != "deal":
        raise InputError(
            f"round {verdict.went.round_id} is no single deal, and cannot be written anew: "
            f"its scenario is at {verdict.origin.source}"
        )
    bets = bets_in(requests[0])
    played = Round(rules, bets, requests[0]["cards"])
    acts: list[tuple[int, str]] = []
    attempts: set[int] = set()

    def pass_turns(until: int | None) -> None:
        while (turn := played.turn) and turn.seat != until:
            acts.append((turn.seat, DECLINE if DECLINE in turn.offered else STAND))
            played.act(acts[-1][1])

    asked = None
    for request, reply in verdict.went.said:
        if request["op"] == "act":
            seat, action = request["seat"], request["action"]
            order = [each.number for each in played.deal.seats]
            if played.turn and asked == seat and seat in order[order.index(played.turn.seat) :]:
                # The table skipped a turn that was due, and the later seats keep their decisions.
                pass_turns(until=seat)
            if played.refusal(action, seat):
                attempts.add(len(acts))
            else:
                played.act(action, seat)
            acts.append((seat, action))
        asked = reply.turn.seat if reply.turn else asked
    pass_turns(until=None)
    # A table may have offered, and so been asked for, an action that blackjack does not have.
    if any(action not in REQUESTED_ACTIONS for _, action in acts):
        raise InputError(
            f"round {verdict.went.round_id} has an action that no scenario can name: show it without --gherkin"
        )
    return without_stray_attempts(rules, Case(bets, tuple(played.deal.drawn), tuple(acts)), attempts)
