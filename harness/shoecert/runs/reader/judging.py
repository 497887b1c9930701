"""The result of a shoe test, from its capture alone."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from shoecert.core.card_order import read_order, sorted_pack
from shoecert.core.reasons import Reason, blocking, counted, gap, routine
from shoecert.core.result import FINDINGS_IN_RESULT, CardCounts, Confusion, Finding, Result, ShoeTest, decide
from shoecert.core.window import Window
from shoecert.evidence.references import InFolder
from shoecert.evidence.shoe_input import ShoeCapture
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
    Slip,
    against_order,
    against_pack,
)
from .reads import UNREAD, Reads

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
            "Cards were drawn through the shoe, and its reads were compared with their known order or, with "
            "none, with the cards that the pack holds.",
        )

    def judge_again(self, stored: StoredRun, findings_file: Path) -> Result:
        return judge_shoe(self, stored.path, findings_file)

    @property
    def captured(self) -> Captured:
        return Captured(self.shoe, Window(), any_ten=False)

    def expected(self, folder: Path) -> list[Card]:
        return (
            sorted_pack(self.decks)
            if self.order in (None, "sorted")
            else read_order(str(folder / str(self.order)))
        )


def judge_shoe(job: ReaderRun, folder: Path, findings_file: Path | None = None) -> Result:
    expected, reads = job.expected(folder), Reads.of(job.shoe.events(folder))
    read, not_checked = reads.cards, [] if job.order else [NO_IDENTITY]
    # A shoe that gives suits and leaves one out has misread that card, and is not excused the others.
    if {len(card) for card in read if card != UNREAD} == {1}:
        expected = [card[0] for card in expected]
        not_checked.append(NO_SUITS)
    cut_short = job.count is not None and len(read) >= job.count
    slips = (against_order if job.order else against_pack)(expected, read, reads.cuts(), cut_short)
    unusable = _why_unusable(job, folder, expected, read, slips)
    if unusable:
        slips = [Slip(NOT_REACHED, None, None, None, None)] * len(expected)
    counts = Counter(slip.kind for slip in slips)
    errors = sum(counts[kind] for kind in (*_PROVEN, NOT_READ))
    trials = len(expected) - counts[LOST] - counts[NOT_REACHED]
    details = ShoeTest(
        identity_checked=job.order is not None,
        serial=job.serial,
        firmware=job.firmware,
        trials=trials,
        errors=errors,
        confidence=CONFIDENCE,
        error_rate_bound=upper_bound(errors, trials),
        max_error_rate=job.max_error_rate,
        reads_needed=None if job.max_error_rate is None else reads_needed(job.max_error_rate, errors),
        confusions=_confusions(slips),
        link_errors=reads.link_errors[:FINDINGS_IN_RESULT],
    )
    findings = [
        _finding(slip, job.shoe.described.name, read) for slip in slips if slip.kind in (*_PROVEN, NOT_READ)
    ]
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
        evidence=[job.shoe.described],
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
    result.add_findings(findings, findings_file)
    return result


def _why_unusable(
    job: ReaderRun, folder: Path, expected: list[Card], read: list[Card], slips: list[Slip]
) -> Reason | None:
    """Why the run says nothing about the reader, if that is so."""
    known = [card for card in read if card != UNREAD]
    if len(known) * 2 <= len(read) and (
        wrong := diagnose(folder / job.shoe.file, job.shoe.load_protocol(folder))
    ):
        return blocking("stream-not-understood", wrong[0].upper() + wrong[1:].rstrip(".") + ".")
    if not read:
        return blocking("no-cards", "No card was read.", "Check the shoe's power, the cable and the port.")
    misplaced = sum(slip.kind in _PROVEN for slip in slips)
    if job.order and misplaced * 2 > len(expected) > 8 and Counter(known) <= Counter(expected):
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
    errors = [
        e
        for e in reads.link_errors
        if not (whole and e.kind == "disconnect" and e.after_card == len(reads.cards))
    ]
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


def _confusions(slips: list[Slip]) -> list[Confusion]:
    pairs = Counter(
        (s.expected, s.observed) for s in slips if s.kind == MISREAD and " " not in (s.expected or " ")
    )
    return [
        Confusion(card=str(card), read_as=str(read), count=count)
        for (card, read), count in pairs.most_common()
    ]


def _finding(slip: Slip, source: str, read: list[Card]) -> Finding:
    number = slip.card_number or 0
    where = f"Card {slip.position}" if slip.position else f"Read {number}" if number else "The pack"
    if slip.kind == EXTRA:
        doubled = slip.observed in read[max(number - 2, 0) : number - 1] + read[number : number + 1]
        why = (
            "twice running"
            if doubled
            else "but no such card was due"
            if slip.position is not None
            else "once too often"
        )
        where = f"After card {slip.position}" if slip.position else where
        text = f"the shoe reported {slip.observed} {why}"
    elif slip.kind == MISREAD and slip.position is None:
        text = (
            f"the shoe reported {slip.observed} once too often, and {slip.expected or 'another'} too seldom"
        )
    else:
        card = slip.expected or "a card"
        text = {
            MISREAD: f"{card} was read as {slip.observed}",
            DROPPED: f"{card} was never reported",
            SWAPPED: f"{card} were reported as {slip.observed}",
            NOT_READ: f"the shoe said that it could not read {card}",
        }[slip.kind]
    return Finding(
        kind="record" if slip.kind == NOT_READ else "shoe",
        expected=slip.expected,
        observed=slip.observed,
        source=source,
        message=f"{where}: {text} ({slip.kind}).",
        cause=slip.kind,
        card_number=slip.card_number,
        position=slip.position,
    )
