"""Replays one logged round through the engine."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from decimal import Decimal

from shoecert.core.reasons import Reason, blocking, counted
from shoecert.judge.difference import Difference
from shoecert_drivers.logs.currencies import codes_of
from shoecert_drivers.logs.records import DECISIONS, MONEY, OUTSIDE_RULES, LogEntry, RoundRecord, SeatRecord
from shoecert_engine.cards import Card
from shoecert_engine.money import EXACT, ZERO, format_amount, format_money
from shoecert_engine.sequence import Deal
from shoecert_engine.settings import Rules
from shoecert_engine.side_bets import DEALER

from .implied import with_implied_decisions
from .logged_party import LoggedParty
from .other_wagers import OtherWagers, compare_other_refunds
from .playing_order import in_playing_order
from .procedure import breaches, late_bets
from .shape import misfit
from .timed_party import TimedParty
from .wagers import compare_balances, compare_refund, compare_wagers, stakes_fit_actions

Limits = tuple[Decimal | None, Decimal | None]
"""The least and the most stake, where they bind."""

NO_LIMITS: Limits = (None, None)
SEAT_0 = blocking(
    "seats-from-0",
    "seat 0 played, so the log counts seats from 0, and the rules count them from 1",
    "Give first_seat = 0 in a mapping. That line alone is a whole mapping.",
)
UNEXPLAINED_STAKE = blocking(
    "void-stakes", "void, with stakes that its opening stakes and actions do not explain"
)
PAID_OUTSIDE_RULES = blocking(
    "outside-rules",
    "a cash-out or a bonus, whose payment no rule gives; the cards and other wagers were judged",
)
SHARED_SIGN = blocking(
    "shared-sign",
    "the sign {sign} stands for several currencies, and the payments are right only if it is {code}",
    "Give the currency's code in the log, or in a mapping.",
)
INCOMPLETE = blocking("incomplete", "{what}")
OTHER_CARDS = blocking("timeline-differs", "the timeline does not have the cards of the hands")
PAYING_TOPICS = frozenset(
    {
        "blackjack-pays",
        "dealer-blackjack",
        "win",
        "lose",
        "push",
        "bust",
        "dealer-bust",
        "split-21",
        "split-hands",
    }
    | {"insurance-cost", "insurance-win", "insurance-lose", "double", "surrender", "even-money", "card-cap"}
)
"""A round with no money is no evidence of these."""
PAYING_SETTINGS = frozenset(
    {"blackjack_pays", "insurance_pays", "payout_unit", "rounding"}
    | {"dealer_blackjack_takes", "dealer_blackjack_beats_21"}
)
DECIDING_TOPICS = frozenset({"stand", "hit", "double", "surrender", "even-money", "insurance-offer", "peek"})
"""Nor is a round with no decisions of these."""
_NOTHING: frozenset[str] = frozenset()


@dataclass(slots=True)
class Replay:
    differences: list[Difference]
    cards: list[Card]
    in_order: bool
    """Whether `cards` is the order in which they must have left the shoe."""
    arose: Set[str] = _NOTHING
    settings_used: Set[str] = _NOTHING
    doubt: Reason | None = None
    """Why the round cannot pass, although nothing in it is proven wrong."""
    voided_later: bool = False
    judged_in_part: bool = False
    """Whether a seat, or the whole round, could not be replayed, so that its money was not judged."""
    paid_on: Sequence[tuple[str, str | None]] = ()
    """As `OtherWagers.paid_on`."""
    as_played: RoundRecord | None = None
    """What the engine took a record from a feed or a partial log for."""


@dataclass(slots=True)
class _SetUp:
    """A round before the engine plays it, with what its record shows by itself."""

    record: RoundRecord
    differences: list[Difference]
    doubt: Reason | None
    party: LoggedParty | None = None
    deal: Deal | None = None
    """Both are None if it cannot be played."""


def replay(rules: Rules, record: RoundRecord, limits: Limits = NO_LIMITS) -> Replay:
    """Judge a round by its own cards."""
    if record.void is not None or not record.seats:
        replayed = _replay_void(rules, record)
    elif record.timeline or record.lacks:
        replayed = _replay_from_feed(rules, record, limits)
    else:
        replayed = _replay_play(rules, record, limits)
    if record.incomplete:
        replayed.doubt = replayed.doubt or INCOMPLETE(what=record.incomplete)
    return replayed


def replay_plain(rules: Rules, entries: Sequence[LogEntry], limits: Limits) -> list[Replay | None]:
    """As `replay`, for the entries that are plain rounds of a round log. It gives None for the rest.

    Each step is taken for all of them before the next, which suits the processor and saves a fifth.
    """
    rounds = [
        _set_up(rules, entry, limits)
        if type(entry) is RoundRecord
        and entry.void is None
        and entry.seats
        and not (entry.timeline or entry.lacks or entry.incomplete or entry.resettlements)
        else None
        for entry in entries
    ]
    Deal.play_all([each.deal for each in rounds if each and each.deal])
    return [_compared(each, limits) if each else None for each in rounds]


def _replay_from_feed(rules: Rules, record: RoundRecord, limits: Limits) -> Replay:
    def shown(reading: RoundRecord) -> Replay:
        return (
            _without_money(rules, reading) if MONEY in record.lacks else _replay_play(rules, reading, limits)
        )

    played = in_playing_order(rules, record)
    if DECISIONS in record.lacks:
        played = with_implied_decisions(rules, played, lambda reading: shown(reading).differences)
    replayed = shown(played)
    replayed.as_played = played
    if DECISIONS in record.lacks:
        replayed.arose = replayed.arose - DECIDING_TOPICS
        replayed.settings_used = replayed.settings_used - {"peek"}
    replayed.differences += late_bets(played.timeline)
    return replayed


def _without_money(rules: Rules, record: RoundRecord) -> Replay:
    replayed = _replay_play(rules, record, NO_LIMITS)
    # A side bet on the dealer's hand makes the dealer draw, and the log does not show whether there was one.
    may_draw = any(bet.cards == DEALER for bet in rules.side_bets)
    replayed.differences = [
        each
        for each in replayed.differences
        if each.kind not in ("payout", "stake")
        and not (may_draw and each.kind == "dealer" and each.topic == "dealer-turn" and not each.stood_early)
    ]
    replayed.arose = replayed.arose - PAYING_TOPICS
    replayed.settings_used = replayed.settings_used - PAYING_SETTINGS
    return replayed


def _replay_play(rules: Rules, record: RoundRecord, limits: Limits) -> Replay:
    set_up = _set_up(rules, record, limits)
    if set_up.deal:
        set_up.deal.play()
    return _compared(set_up, limits)


def _set_up(rules: Rules, record: RoundRecord, limits: Limits) -> _SetUp:
    differences = []
    doubt = None
    seats = {}
    named = False
    for seat in record.seats:
        if flaw := misfit(seat):
            differences.append(flaw)
        else:
            seats[seat.seat] = seat
        if not 0 < seat.seat <= rules.seats:
            if seat.seat == 0 and rules.seats not in [other.seat for other in record.seats]:
                doubt = SEAT_0
            else:
                differences.append(_no_such_seat(rules, seat))
        if seat.player is not None:
            named = True
        if seat.wallet_net is not None:
            differences += compare_balances(seat)
    if named:
        differences += _too_many_seats(rules, record)
    if limits != NO_LIMITS or rules.currencies:
        differences += _outside_limits(rules, record, limits)
    if len(record.dealer) < 2:
        observed = counted(len(record.dealer), "card")
        text = f"the dealer has {observed}, but 2 are dealt"
        differences.append(
            Difference("deal", "deal", "a dealer with too few cards", text, "2 cards", observed)
        )
    if not seats or len(record.dealer) < 2:
        return _SetUp(record, differences, None)
    timed = TimedParty.of(rules, seats, record) if record.timeline else None
    party = timed or LoggedParty(rules, seats, record.dealer)
    return _SetUp(record, differences, doubt, party, party.new_deal())


def _compared(set_up: _SetUp, limits: Limits) -> Replay:
    """The record against its deal, once that has been played."""
    record, differences, doubt = set_up.record, set_up.differences, set_up.doubt
    party, deal = set_up.party, set_up.deal
    if party is None or deal is None:
        return Replay(differences, record.cards, False, judged_in_part=True)
    rules, seats = party.rules, party.seats
    money = compare_wagers(deal, seats)
    whole = len(seats) == len(record.seats)
    others = OtherWagers(deal, record.any_ten).compare(seats) if record.extras else None
    if party.overdrew_from:
        money, others = _settle_overdraw(party, record, money, others)
    if party.differences:
        # Whether the dealer had to play depends on every seat and side bet, and one is missing or unknown.
        is_known = whole and not (party.overdrew_from and _has_unknown_side_bet(rules, record))
        differences += [d for d in party.differences if is_known or d.topic != "dealer-turn"]
    differences += money
    if record.timeline:
        if not isinstance(party, TimedParty):
            doubt = doubt or OTHER_CARDS
        elif whole:
            differences += breaches(rules, party, peeked="peek" in deal.arose)
    cards = deal.drawn if whole else record.cards
    replayed = Replay(differences, cards, whole, deal.arose, deal.settings_used, doubt, False, not whole)
    if others:
        differences += others.differences
        replayed.doubt, replayed.paid_on = doubt or others.doubt or _outside_rules(record), others.paid_on
    return (
        _with_signs_doubted(replayed, rules, record, limits)
        if differences and record.currencies
        else replayed
    )


def _replay_void(rules: Rules, record: RoundRecord) -> Replay:
    differences, doubt = [], _outside_rules(record)
    for seat in () if MONEY in record.lacks else record.seats:
        others, other_doubt = compare_other_refunds(rules, seat)
        differences += [*compare_refund(seat), *others, *compare_balances(seat)]
        doubt = doubt or other_doubt
    explained = differences or all(map(stakes_fit_actions, record.seats))
    return Replay(differences, record.cards, False, doubt=doubt if explained else UNEXPLAINED_STAKE)


def _outside_rules(record: RoundRecord) -> Reason | None:
    return PAID_OUTSIDE_RULES if OUTSIDE_RULES in record.extras else None


def _has_unknown_side_bet(rules: Rules, record: RoundRecord) -> bool:
    placed = (bet for seat in record.seats for bet in seat.side_bets if bet.stake)
    return bool(rules.side_bets) and not all(rules.side_bet(bet.name) for bet in placed)


def _with_signs_doubted(replayed: Replay, rules: Rules, record: RoundRecord, limits: Limits) -> Replay:
    """A sign such as ¥ names no currency, so what its commonest currency would explain is not proven."""
    codes = {sign: codes_of(sign)[0] for sign in record.currencies if len(codes_of(sign)) > 1}
    if not codes:
        return replayed

    def coded(currency: str | None) -> str | None:
        return codes.get(currency or "", currency)

    seats = [
        replace(
            seat,
            currency=coded(seat.currency),
            side_bets=tuple(replace(bet, currency=coded(bet.currency)) for bet in seat.side_bets),
            behind=tuple(replace(bet, currency=coded(bet.currency)) for bet in seat.behind),
        )
        for seat in record.seats
    ]
    still_wrong = {
        each.place for each in replay(rules, replace(record, seats=seats, currencies=()), limits).differences
    }
    for each in [d for d in replayed.differences if d.place not in still_wrong and d.currency in codes]:
        replayed.differences.remove(each)
        replayed.doubt = replayed.doubt or SHARED_SIGN(
            sign=each.currency or "", code=coded(each.currency) or ""
        )
    return replayed


def _settle_overdraw(
    party: LoggedParty, record: RoundRecord, money: list[Difference], others: OtherWagers | None
) -> tuple[list[Difference], OtherWagers | None]:
    """A table may pay on the card it should not have drawn, or ignore it. Either way it is one fault."""
    seats = party.seats
    right = LoggedParty(party.rules, seats, party.dealer_log[: party.overdrew_from]).new_deal()
    right.play()
    money_due = compare_wagers(right, seats)
    others_due = others and OtherWagers(right, record.any_ten).compare(seats)
    as_drawn = money + (others.differences if others else [])
    as_due = money_due + (others_due.differences if others_due else [])
    if len(as_due) <= len(as_drawn):
        return money_due, others_due
    if not as_drawn:
        sums: dict[str | None, Decimal] = defaultdict(Decimal)
        for difference in as_due:
            for currency, overpaid in difference.overpayments:
                sums[currency] = EXACT.add(sums[currency], overpaid)
        drew, (first, *more) = party.differences[-1], sums.items() or [(None, ZERO)]
        party.differences[-1] = (
            drew._replace(overpaid_in=(first, *more))
            if more
            else drew._replace(currency=first[0], overpaid=first[1])
        )
    return money, others


def _no_such_seat(rules: Rules, seat: SeatRecord) -> Difference:
    text = f"this seat was dealt in, but the table has {counted(rules.seats, 'seat')}"
    cause = "a seat that the table does not have"
    return Difference(
        "decision", "seats", cause, text, f"seats 1 to {rules.seats}", str(seat.seat), seat.seat
    )


def _too_many_seats(rules: Rules, record: RoundRecord) -> Iterator[Difference]:
    players = [seat.player for seat in record.seats if seat.player is not None]
    if len(set(players)) == len(players):
        return
    for player, held in Counter(players).items():
        if held > rules.seats_per_player:
            numbers = [seat.seat for seat in record.seats if seat.player == player]
            most = rules.seats_per_player
            text = f"one player held {held} seats ({', '.join(map(str, numbers))}), but the most is {most}"
            cause = "a player on too many seats"
            yield Difference("decision", "seats-per-player", cause, text, str(most), str(held), numbers[-1])


def _outside_limits(rules: Rules, record: RoundRecord, limits: Limits) -> Iterator[Difference]:
    for seat in record.seats:
        currency, (least, most) = seat.currency, limits
        if currency and rules.currencies:
            own = rules.own_values(currency)
            least, most = own.get("min_bet", least), own.get("max_bet", most)
        if least is not None and seat.stake < least:
            due = f"at least {format_amount(least)}"
        elif most is not None and seat.stake > most:
            due = f"at most {format_amount(most)}"
        else:
            continue
        stake, cause = format_amount(seat.stake), "a bet outside the limits"
        text = f"a stake of {format_money(seat.stake, currency)} was played, but a bet is {due}"
        if currency and not rules.own_values(currency).keys() - {"payout_unit"}:
            text += f", since the profile gives {currency} no limits of its own"
        yield Difference("stake", "bet-limits", cause, text, due, stake, seat.seat, currency=currency)
