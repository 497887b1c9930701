"""What may name a card of a round that is still in play, and so is held back from pages, alerts and downloads.

Whoever sees a hole card can cheat. What is held is freed by the table's next settled round, or by time.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from shoecert.core.result import Finding, Result
from shoecert.judge.verdict import PASSED, VOID
from shoecert.runs.kind import StoredRun
from shoecert.runs.watch.judging import WatchRun
from shoecert_drivers.logs.records import MONEY, LogEntry, RoundRecord
from shoecert_drivers.shoes.events import CardRead, Unread
from shoecert_engine.cards import DECK, Card

HOLD_SECONDS = 15 * 60
_MOST_WRONG_IN_A_DECK = 6


class Hold(NamedTuple):
    until: float = 0
    ends_with_a_round: bool = True
    """False on a feed that tables share, where this table's next round says nothing of the others'."""


def is_over(entry: LogEntry, status: str | None) -> bool:
    """Whether the record shows that its round is settled. A feed may log a round early, or only a part of it."""
    if not isinstance(entry, RoundRecord):
        return False
    return status in (PASSED, VOID) or not (entry.incomplete or entry.unreliable or MONEY in entry.lacks)


def may_name_a_later_card(finding: Finding) -> bool:
    """The shoe may be ahead of the log, and a record that cannot be read may be of any round."""
    return finding.card_number is not None or finding.kind in ("shoe", "record")


def without_cards(finding: Finding) -> Finding:
    where = (
        f"Round {finding.round}" if finding.round else f"At {finding.source}" if finding.source else "Found"
    )
    message = (
        f"{where}: {finding.cause or 'a difference'}. The rest is held back while a round may be in play."
    )
    return finding.model_copy(update={"message": message, "expected": None, "observed": None})


def is_one_deck(cards: Sequence[Card]) -> bool:
    """Play from a shoe repeats cards long before so many different ones are out."""
    missing, extra = len(DECK) - len(set(cards)), len(cards) - len(DECK)
    return max(missing, extra) <= _MOST_WRONG_IN_A_DECK


def hold_on(run: StoredRun, finished: float) -> Hold:
    """A run is free at once only if it shows that all its cards are accounted for."""
    result, kind, until = run.result, run.kind, finished + HOLD_SECONDS
    if not isinstance(kind, WatchRun):
        return Hold(until if result.cards and not _is_test_deck(result) else 0)
    audit = kind.audit
    if audit.window.table is not None or len(result.tables or ()) > 1:
        return Hold(until, ends_with_a_round=False)
    last_cards_in_doubt = any(map(may_name_a_later_card, result.findings)) or result.log_lacks
    cut_short = audit.unfinished or audit.in_doubt or audit.lines_left_out
    unsure = cut_short or last_cards_in_doubt or result.reasons_at("blocking")
    return Hold(until if unsure or (kind.plan and _has_later_cards(run, kind)) else 0)


def _has_later_cards(run: StoredRun, kind: WatchRun) -> bool:
    """After a plan's last packet spares are expected, so its result does not tell."""
    if kind.audit.shoe is None:
        return False
    last = max(
        (each.place.cards[-1] for each in kind.rounds(run, bool) if each.place and each.place.cards),
        default=0,
    )
    events = chain.from_iterable(kind.audit.shoe.events(run.path))
    return any(
        not card.burn for card in [each for each in events if isinstance(each, CardRead | Unread)][last:]
    )


def _is_test_deck(result: Result) -> bool:
    cards = result.cards
    assert cards is not None
    wrong = cards.misread + cards.dropped + cards.extra + cards.unread
    return not cards.read or max(cards.expected - cards.read, wrong) <= _MOST_WRONG_IN_A_DECK
