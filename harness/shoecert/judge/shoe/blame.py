"""Where shoe and log disagree: whether the table logged a correction, and which of them the evidence points to."""

import copy
from collections.abc import Callable, Sequence

from shoecert.core.reasons import blocking
from shoecert.judge.difference import Difference
from shoecert.judge.rounds.replay import Replay
from shoecert.judge.verdict import RoundVerdict
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine.cards import Card, same_card

from .faults import BETWEEN_ROUNDS, DOUBLED, DROPPED, MISREAD, NOT_LOGGED, NOT_SEEN

CORRECTED = blocking(
    "card-corrected", "the table corrected a card, and the shoe had read the card that it replaced"
)
READER, LOG = "reader", "log"

Replayer = Callable[[RoundRecord], Replay]


def weigh_disagreement(verdict: RoundVerdict, previous_round: str | None, replay: Replayer) -> None:
    record = verdict.entry
    assert isinstance(record, RoundRecord)
    assert verdict.replay is not None
    own = [difference for difference in verdict.differences if difference.card_number is None]
    if verdict.read and _only_corrections(verdict.replay.cards, verdict.read, record.corrected):
        verdict.differences, verdict.unchecked = own, CORRECTED
        return
    for place, difference in enumerate(verdict.differences):
        if difference.card_number and (
            found := _side(verdict, record, difference, own, previous_round, replay)
        ):
            side, why = found
            text = f"{difference.text}; this points to the {side}, since {why}"
            verdict.differences[place] = difference._replace(text=text, points_to=side)


def _only_corrections(logged: list[Card], read: list[Card], corrected: Sequence[tuple[Card, Card]]) -> bool:
    if not corrected or len(logged) != len(read):
        return False
    unused = list(corrected)
    differing = [pair for pair in zip(read, logged, strict=True) if not same_card(*pair)]
    for pair in differing:
        match = next((each for each in unused if all(map(same_card, each, pair))), None)
        if match is None:
            return False
        unused.remove(match)
    return bool(differing)


def _side(
    verdict: RoundVerdict,
    record: RoundRecord,
    difference: Difference,
    own: list[Difference],
    previous_round: str | None,
    replay: Replayer,
) -> tuple[str, str] | None:
    cause = difference.cause
    if cause == DOUBLED and not own:
        return READER, "the round is whole without it"
    if cause in (DROPPED, NOT_SEEN) and not own and record.void is None:
        return READER, "the round as played and paid needs every logged card"
    if cause in (NOT_LOGGED, DOUBLED) and any(each.kind in ("deal", "dealer") for each in own):
        return LOG, "its record is short of a card"
    if cause == BETWEEN_ROUNDS and _skips(previous_round, record.round):
        return LOG, f"its rounds skip from {previous_round} to {record.round}"
    if cause == MISREAD and (as_read := _replay_as_read(verdict, record, difference, replay)):
        if as_read.differences and not own:
            return READER, "the play and the payments fit the log's card and not the shoe's"
        if own and not as_read.differences:
            return LOG, "the play and the payments fit the shoe's card and not the log's"
    return None


def _skips(previous: str | None, current: str) -> bool:
    numbered = previous is not None and previous.isdecimal() and current.isdecimal()
    return numbered and 1 < int(current) - int(previous or 0) < 1000


def _replay_as_read(
    verdict: RoundVerdict, record: RoundRecord, difference: Difference, replay: Replayer
) -> Replay | None:
    """Tries the shoe's card in place of each copy of the logged one, until the deal is the one that was read."""
    changed = RoundRecord(record.round, list(record.dealer), copy.deepcopy(record.seats))
    for cards in (changed.dealer, *(hand.cards for seat in changed.seats for hand in seat.hands)):
        for place, card in enumerate(cards):
            if card == difference.expected:
                cards[place] = difference.observed or ""
                again = replay(changed)
                if verdict.read and all(map(same_card, again.cards, verdict.read)):
                    return again
                cards[place] = card
    return None
