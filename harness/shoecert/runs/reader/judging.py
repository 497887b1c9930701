"""The result of a shoe test, from its capture alone."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from shoecert.core.card_order import read_order, sorted_pack
from shoecert.core.reasons import Reason, blocking, counted, gap, routine
from shoecert.core.result import FINDINGS_IN_RESULT, CardCounts, Confusion, Finding, Result, ShoeTest, decide
from shoecert.core.window import Window
from shoecert.evidence.manifest import InFolder
from shoecert.evidence.shoe_input import ShoeCapture
from shoecert.judge.shoe.pairing import UNREAD
from shoecert.runs.kind import Captured, Description, RunKind, StoredRun
from shoecert_drivers.shoes.detect import diagnose
from shoecert_engine.cards import Card

from .bounds import CONFIDENCE, percent, reads_needed, upper_bound
from .matching import (
    DROPPED,
    EXTRA,
    LOST,
    MISREAD,
    NOT_REACHED,
    NOT_READ,
    SWAPPED,
    Mismatch,
    Reads,
    against_order,
    against_pack,
)

NO_IDENTITY = gap(
    "no-identity",
    "The identity of each card: only the counts were compared, and a reader that swaps 6 and 9 keeps those.",
    "Use --order to prove identity.",
)
NO_SUITS = gap("no-suits", "Suits: the shoe gives none.")
NO_FIRMWARE = routine(
    "no-firmware", "Burn mode, alarms, restarts and fast draws: spec run --shoe tries those."
)
_PROVEN = (MISREAD, DROPPED, EXTRA, SWAPPED)
_HARMLESS = ("noise", "alarm")


class ReaderRun(RunKind):
    command = "shoe test"

    shoe: ShoeCapture
    decks: int = 1
    order: Literal["sorted"] | InFolder | None = None
    """`sorted`, a file, or None for a shuffled pack."""
    count: int | None = None
    max_error_rate: float | None = None
    serial: str | None = None
    firmware: str | None = None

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
        if self.order is None or self.order == "sorted":
            return sorted_pack(self.decks)
        return read_order(str(folder / self.order))


def judge_shoe(run: ReaderRun, folder: Path, findings_file: Path | None = None) -> Result:
    expected, reads = run.expected(folder), Reads(run.shoe.events(folder))
    read, not_checked = reads.cards, [] if run.order else [NO_IDENTITY]
    # A shoe that gives suits and leaves one out has misread that card, and is not excused the others.
    if {len(card) for card in read if card != UNREAD} == {1}:
        expected = [card[0] for card in expected]
        not_checked.append(NO_SUITS)
    cut_short = run.count is not None and len(read) >= run.count
    mismatches = (against_order if run.order else against_pack)(expected, read, reads.cuts(), cut_short)
    unusable = _why_unusable(run, folder, expected, read, mismatches)
    if unusable:
        mismatches = [Mismatch(NOT_REACHED, None, None, None, None)] * len(expected)
    counts = Counter(mismatch.kind for mismatch in mismatches)
    errors = [each for each in mismatches if each.kind in (*_PROVEN, NOT_READ)]
    trials = len(expected) - counts[LOST] - counts[NOT_REACHED]
    details = ShoeTest(
        identity_checked=run.order is not None,
        serial=run.serial,
        firmware=run.firmware,
        trials=trials,
        errors=len(errors),
        confidence=CONFIDENCE,
        error_rate_bound=upper_bound(len(errors), trials),
        max_error_rate=run.max_error_rate,
        reads_needed=None if run.max_error_rate is None else reads_needed(run.max_error_rate, len(errors)),
        confusions=_confusions(mismatches),
        link_errors=reads.link_errors[:FINDINGS_IN_RESULT],
    )
    inconclusive = [unusable] if unusable else list(_why_inconclusive(counts, reads, details))
    if harmless := [error for error in reads.link_errors if error.kind == "noise"]:
        not_checked.append(
            gap("noise", "Noise on the line, in {count:place}.", "Check the cable.", count=len(harmless))
        )
    result = Result(
        verdict=decide(
            failed=any(counts[kind] for kind in _PROVEN), checked=trials > 0, unchecked=bool(inconclusive)
        ),
        command="shoe test",
        evidence=[run.shoe.described],
        cards=CardCounts(
            expected=len(expected),
            read=sum(card != UNREAD for card in read),
            # Two cards out of order are two positions that hold the wrong card.
            misread=counts[MISREAD] + 2 * counts[SWAPPED],
            dropped=counts[DROPPED],
            extra=counts[EXTRA],
            unread=counts[NOT_READ],
        ),
        shoe_test=details,
        reasons=[*inconclusive, *not_checked, NO_FIRMWARE],
    )
    result.add_findings((_finding(each, run.shoe.described.name, read) for each in errors), findings_file)
    return result


def _why_unusable(
    run: ReaderRun, folder: Path, expected: list[Card], read: list[Card], mismatches: list[Mismatch]
) -> Reason | None:
    """Why the run says nothing about the reader, if that is so."""
    known = [card for card in read if card != UNREAD]
    if len(known) * 2 <= len(read) and (
        wrong := diagnose(folder / run.shoe.file, run.shoe.load_protocol(folder))
    ):
        return blocking("stream-not-understood", wrong[0].upper() + wrong[1:].rstrip(".") + ".")
    if not read:
        return blocking("no-cards", "No card was read.", "Check the shoe's power, the cable and the port.")
    misplaced = sum(mismatch.kind in _PROVEN for mismatch in mismatches)
    if run.order and misplaced * 2 > len(expected) > 8 and Counter(known) <= Counter(expected):
        if known[::-1] == expected[-len(known) :] or known == expected[::-1][: len(known)]:
            return blocking(
                "pack-reversed",
                "The cards came in the reverse of the known order.",
                "Turn the pack over and try again.",
            )
        if sum(one[0] == other[0] for one, other in zip(read, expected, strict=False)) * 2 < len(read):
            return blocking(
                "pack-unsorted",
                "The right cards came, but not in the known order.",
                "Sort the pack again, or test it with --decks.",
            )
    return None


def _why_inconclusive(counts: Counter[str], reads: Reads, details: ShoeTest) -> Iterator[Reason]:
    if counts[NOT_READ]:
        yield blocking(
            "cards-not-read", "{count:card} that the shoe said it could not read.", count=counts[NOT_READ]
        )
    if counts[LOST]:
        yield blocking("cards-lost", "{count:card} missing where the link failed.", count=counts[LOST])
    if counts[NOT_REACHED]:
        text = "{count:card} that never came: the run began late or ended early."
        yield blocking("cards-not-reached", text, count=counts[NOT_REACHED])
    # A link that goes down after the last card has cost nothing.
    whole = not counts[LOST] + counts[NOT_REACHED]
    harmless = {("disconnect", len(reads.cards))} if whole else set()
    errors = [error for error in reads.link_errors if (error.kind, error.after_card) not in harmless]
    for kind, count in Counter(error.kind for error in errors if error.kind not in _HARMLESS).items():
        yield blocking(
            "link-errors", "Whatever was lost to {errors} on the link.", errors=counted(count, kind)
        )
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


def _finding(mismatch: Mismatch, source: str, read: list[Card]) -> Finding:
    number = mismatch.card_number or 0
    where = f"Card {mismatch.position}" if mismatch.position else f"Read {number}" if number else "The pack"
    if mismatch.kind == EXTRA:
        doubled = mismatch.observed in read[max(number - 2, 0) : number - 1] + read[number : number + 1]
        why = "once too often" if mismatch.position is None else "but no such card was due"
        where = f"After card {mismatch.position}" if mismatch.position else where
        text = f"the shoe reported {mismatch.observed} {'twice running' if doubled else why}"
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
        kind="record" if mismatch.kind == NOT_READ else "shoe",
        expected=mismatch.expected,
        observed=mismatch.observed,
        source=source,
        message=f"{where}: {text} ({mismatch.kind}).",
        cause=mismatch.kind,
        card_number=mismatch.card_number,
        position=mismatch.position,
    )
