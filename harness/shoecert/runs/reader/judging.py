"""The result of a shoe test, from its capture alone."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Literal

from shoecert.core.card_order import SORTED, order_name, read_order
from shoecert.core.reasons import Reason, blocking, gap, routine
from shoecert.core.result import FINDINGS_IN_RESULT, CardCounts, Confusion, Finding, Result, ShoeTest, decide
from shoecert.core.window import Window
from shoecert.evidence.manifest import InFolder
from shoecert.evidence.shoe_input import ShoeCapture
from shoecert.judge.shoe.pairing import UNREAD
from shoecert.runs.kind import Captured, Description, RunKind, StoredRun
from shoecert_drivers.shoes.captures import describe_capture
from shoecert_drivers.shoes.detect import diagnose
from shoecert_engine.cards import Card

from .bounds import CONFIDENCE, percent, reads_needed, upper_bound
from .fitness import hindrances
from .matching import (
    CHECKSUM,
    DROPPED,
    EXTRA,
    LOST,
    MISREAD,
    NOT_REACHED,
    NOT_READ,
    PROVEN,
    SWAPPED,
    Mismatch,
    Reads,
    against_order,
    against_pack,
    card_for_card,
)
from .other_order import doubt_of_order, is_other_order
from .slips import slips

DeckWas = Literal["as listed", "as read", "mishandled"]
"""In the known order, in the other order that the shoe read, or with a slip of the hand."""

NO_IDENTITY = gap(
    "no-identity",
    "The identity of each card: only the counts were compared, and a reader that swaps 6 and 9 keeps those.",
    "Use --order to prove identity.",
)
NO_SUITS = gap("no-suits", "Suits: the shoe gives none.")
NO_FIRMWARE = routine(
    "no-firmware", "Burn mode, alarms, restarts and fast draws: spec run --shoe tries those."
)
DECK_LOOKED_AT = gap("deck-looked-at", "The deck's order rests on the tech's word: it was {how}.")
_NO_CARDS = blocking("no-cards", "No card was read.", "Check the shoe's power, the cable and the port.")
_UNANSWERED = blocking(
    "shoe-unanswered",
    "The shoe is waiting for an answer or a poll, and none was sent.",
    "Test it on its own port without --listen-only, or tap a line on which the table answers it.",
)


class ReaderRun(RunKind):
    command = "shoe test"

    shoe: ShoeCapture
    decks: int = 1
    order: Literal["sorted", "new-deck", "new-deck-reversed"] | InFolder | None = None
    """A named order, a file, or None for a shuffled pack."""
    count: int | None = None
    max_error_rate: float | None = None
    serial: str | None = None
    firmware: str | None = None
    for_play: bool = False
    """Whether it is a `shoe check`, which allows no alarm, no burn mark and no noise that could hide a card."""
    deck_was: DeckWas | None = None
    """What the tech said after looking at the cards."""

    @property
    def description(self) -> Description:
        return Description(
            "Card reader test",
            "Cards were drawn from the shoe, and its reads were compared with their known order or, with "
            "none, with the cards that the pack holds.",
        )

    def judge_again(self, stored: StoredRun, findings_file: Path) -> Result:
        return judge_shoe(self, stored.path, findings_file)

    @property
    def captured(self) -> Captured:
        return Captured(self.shoe, Window(), any_ten=False)

    def expected(self, folder: Path) -> list[Card]:
        order = self.order or SORTED
        return read_order(order_name(order) or str(folder / order), self.decks)


class Comparison:
    """A run's reads, held against the cards that were to be drawn."""

    def __init__(self, run: ReaderRun, folder: Path) -> None:
        self.protocol, self._capture = run.shoe.load_protocol(folder), folder / run.shoe.file
        self._info, host = describe_capture(self._capture), self.protocol.host
        self.reads, self.expected = Reads(run.shoe.events(folder)), run.expected(folder)
        read = self.reads.cards
        self.known = [card for card in read if card != UNREAD]
        # A shoe that gives suits and leaves one out has misread that card, and is not excused the others.
        self.has_suits = {len(card) for card in self.known} != {1}
        if not self.has_suits:
            self.expected = [card[0] for card in self.expected]
        self.in_other_order = run.order is not None and is_other_order(self.expected, self.known)
        if self.in_other_order and run.deck_was == "as read":
            self.expected = self.known
        self._asked_again = bool(host and host.asks_again and self._info.answered)
        self._bad_frames = {error.after_card + 1 for error in self.reads.errors_of(CHECKSUM)}
        cuts = self.reads.cuts(asked_again=self._asked_again)
        cut_short = run.count is not None and len(read) >= run.count
        self.mismatches = (against_order if run.order else against_pack)(self.expected, read, cuts, cut_short)
        if self.in_other_order and run.deck_was == "as listed" and read == self.known:
            self.mismatches = card_for_card(self.expected, read)
        self.unusable = self._stream_trouble()
        """Why the run says nothing about the reader, if that is so."""
        if run.order and not run.deck_was and not self.unusable:
            self.unusable = doubt_of_order(self.expected, read, self.known, self.mismatches)
        if self.unusable:
            self.mismatches = [Mismatch(NOT_REACHED, None, None, None, None)] * len(self.expected)

    @property
    def slips(self) -> list[str]:
        if any(map(self.was_not_resent, self.mismatches)):
            return []
        return slips(self.expected, self.known, self.mismatches)

    def was_not_resent(self, mismatch: Mismatch) -> bool:
        return self._asked_again and mismatch.kind == DROPPED and mismatch.card_number in self._bad_frames

    def _stream_trouble(self) -> Reason | None:
        read = self.reads.cards
        if len(self.known) * 2 <= len(read) and (wrong := diagnose(self._capture, self.protocol)):
            return blocking("stream-not-understood", wrong[0].upper() + wrong[1:].rstrip(".") + ".")
        if self._is_unanswered():
            return _UNANSWERED
        return None if read else _NO_CARDS

    def _is_unanswered(self) -> bool:
        """Such a shoe stops at its first card, or sends every card again until it gives up."""
        host, read = self.protocol.host, self.reads.cards
        if host is None or self._info.answered or read == self.expected:
            return False
        copies = [len(list(same)) for _, same in groupby(read)]
        if len(copies) > 1:
            return host.acknowledges and min(copies[:-1]) > 1 and len(read) - len(copies) > 1
        # An empty dump was not listened to by shoecert, so nothing is known of its host.
        return bool(read) or self._info.protocol is not None


def judge_shoe(run: ReaderRun, folder: Path, findings_file: Path | None = None) -> Result:
    compared = Comparison(run, folder)
    reads, mismatches = compared.reads, compared.mismatches
    counts = Counter(mismatch.kind for mismatch in mismatches)
    faults = [each for each in mismatches if each.kind in (*PROVEN, NOT_READ)]
    withdrawn = None
    trials, errors = len(compared.expected) - counts[LOST] - counts[NOT_REACHED], len(faults)
    if run.deck_was == "mishandled":
        withdrawn, trials, errors = "; ".join(compared.slips) or "a slip of the hand", 0, 0
    details = ShoeTest(
        identity_checked=run.order is not None,
        serial=run.serial,
        firmware=run.firmware,
        trials=trials,
        errors=errors,
        confidence=CONFIDENCE,
        error_rate_bound=upper_bound(errors, trials),
        max_error_rate=run.max_error_rate,
        reads_needed=None if run.max_error_rate is None else reads_needed(run.max_error_rate, errors),
        confusions=_confusions(mismatches),
        link_errors=reads.link_errors[:FINDINGS_IN_RESULT],
        withdrawn=withdrawn,
    )
    reasons = [*_not_checked(run, compared), NO_FIRMWARE]
    if compared.unusable:
        reasons.insert(0, compared.unusable)
    else:
        found = hindrances(reads, mismatches, compared.protocol, for_play=run.for_play)
        reasons = [*_cards_unproven(counts, withdrawn), *found, *_rate_unproven(details), *reasons]
    result = Result(
        verdict=decide(
            failed=not withdrawn and any(counts[kind] for kind in PROVEN),
            checked=trials > 0,
            unchecked=any(reason.level == "blocking" for reason in reasons),
        ),
        command="shoe test",
        evidence=[run.shoe.described],
        cards=CardCounts(
            expected=len(compared.expected),
            read=len(compared.known),
            # Two cards out of order are two positions that hold the wrong card.
            misread=counts[MISREAD] + 2 * counts[SWAPPED],
            dropped=counts[DROPPED],
            extra=counts[EXTRA],
            unread=counts[NOT_READ],
        ),
        shoe_test=details,
        reasons=reasons,
    )
    result.add_findings((_finding(each, run, compared) for each in faults), findings_file)
    return result


def _not_checked(run: ReaderRun, compared: Comparison) -> Iterator[Reason]:
    if not run.order:
        yield NO_IDENTITY
    if not compared.has_suits:
        yield NO_SUITS
    if run.deck_was == "as read":
        yield DECK_LOOKED_AT(how="in the other order that the shoe read")
    elif run.deck_was == "as listed":
        yield DECK_LOOKED_AT(how="in the order asked for")


def _cards_unproven(counts: Counter[str], withdrawn: str | None) -> Iterator[Reason]:
    if withdrawn:
        text = "The tech withdrew the check: {slips}."
        yield blocking("check-withdrawn", text, "Put the deck right and check again.", slips=withdrawn)
        return
    if counts[NOT_READ]:
        text = "{count:card} that the shoe said it could not read."
        step = "Clean the reader, take out any joker or worn card, and draw again."
        yield blocking("cards-not-read", text, step, count=counts[NOT_READ])
    if counts[LOST]:
        text = "{count:card} missing where the link failed."
        yield blocking("cards-lost", text, "Check the cable, and draw again.", count=counts[LOST])
    if counts[NOT_REACHED]:
        text = "{count:card} that never came: the run began late or ended early."
        yield blocking("cards-not-reached", text, "Draw the whole pack again.", count=counts[NOT_REACHED])


def _rate_unproven(details: ShoeTest) -> Iterator[Reason]:
    if details.max_error_rate is not None and details.error_rate_bound > details.max_error_rate:
        yield blocking(
            "rate-not-proven",
            f"An error rate under {percent(details.max_error_rate)}: {details.trials:,} reads prove only "
            f"{percent(details.error_rate_bound)}, and it takes {details.reads_needed:,} with no further error.",
        )


def _confusions(mismatches: list[Mismatch]) -> list[Confusion]:
    pairs = Counter(
        (s.expected, s.observed) for s in mismatches if s.kind == MISREAD and " " not in (s.expected or " ")
    )
    return [
        Confusion(card=str(card), read_as=str(read), count=count)
        for (card, read), count in pairs.most_common()
    ]


def _finding(mismatch: Mismatch, run: ReaderRun, compared: Comparison) -> Finding:
    number, read, host = mismatch.card_number or 0, compared.reads.cards, compared.protocol.host
    where = f"Card {mismatch.position}" if mismatch.position else f"Read {number}" if number else "The pack"
    if mismatch.kind == EXTRA:
        doubled = mismatch.observed in read[max(number - 2, 0) : number - 1] + read[number : number + 1]
        why = "once too often" if mismatch.position is None else "but no such card was due"
        where = f"After card {mismatch.position}" if mismatch.position else where
        text = f"the shoe reported {mismatch.observed} {'twice running' if doubled else why}"
        if doubled and host and host.acknowledges:
            text += ", as after a lost acknowledgement where messages are not numbered"
    elif compared.was_not_resent(mismatch):
        text = f"{mismatch.expected} was asked for after a bad checksum, and not sent again"
    elif mismatch.kind == MISREAD and mismatch.position is None:
        text = f"the shoe reported {mismatch.observed} once too often, and {mismatch.expected or 'another'} too seldom"
    else:
        card = mismatch.expected or "a card"
        text = {
            MISREAD: f"{card} was read as {mismatch.observed}",
            DROPPED: f"{card} was never reported",
            SWAPPED: f"{card} were reported as {mismatch.observed}",
            NOT_READ: f"the shoe said that it could not read {card}",
        }[mismatch.kind]
    return Finding(
        kind="record" if mismatch.kind == NOT_READ or run.deck_was == "mishandled" else "shoe",
        expected=mismatch.expected,
        observed=mismatch.observed,
        source=run.shoe.described.name,
        message=f"{where}: {text} ({mismatch.kind}).",
        cause=mismatch.kind,
        card_number=mismatch.card_number,
        position=mismatch.position,
    )
