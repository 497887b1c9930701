"""What stands in the way of a PASS though the cards were right: alarms, burn marks and a bad line.

None is a FAIL, since the hand, a setting or the cable may be the cause.
"""

from collections import Counter
from collections.abc import Iterator

from shoecert.core.reasons import Reason, blocking, counted, gap
from shoecert_drivers.shoes.base import ShoeProtocol

from .matching import ALARM, CHECKSUM, DROPPED, LOST, NOISE, NOT_REACHED, Mismatch, Reads

RESENT = gap(
    "frames-resent", "{count:frame} had a bad checksum, and the shoe sent again.", "Check the cable."
)
_OPENING_BURN = 11
"""A baccarat shoe burns its first card, and as many more as that card counts."""
_SHORTEST_ROUND = 4
_CARDS_AN_ALARM = 20


def hindrances(
    reads: Reads, mismatches: list[Mismatch], protocol: ShoeProtocol, *, for_play: bool
) -> Iterator[Reason]:
    missing = [each for each in mismatches if each.kind in (DROPPED, LOST, NOT_REACHED)]
    # A hand can overdraw once a round. More than that is the shoe's doing.
    overdraws = sum(error.count for error in reads.errors_of(ALARM) if error.harmless)
    if overdraws * _SHORTEST_ROUND > len(reads.cards):
        overdraws = 0
    yield from _alarms(reads, overdraws, for_play)
    yield from _burn_marks(reads, protocol, overdraws, for_play)
    yield from _link_errors(reads, missing, protocol, for_play)
    yield from _noise(reads, for_play)


def _alarms(reads: Reads, overdraws: int, for_play: bool) -> Iterator[Reason]:
    """A long test may have a card pulled back or a cover lifted, so `shoe test` allows a few."""
    alarms = [error for error in reads.errors_of(ALARM) if not (error.harmless and overdraws)]
    count = sum(error.count for error in alarms)
    if count > (0 if for_play else len(reads.cards) // _CARDS_AN_ALARM):
        yield blocking(
            "alarms",
            "The shoe raised {count:alarm}, first {when}: {alarm}.",
            "Clear it and draw again. If it alarms again, do not use the shoe.",
            count=count,
            when=f"after card {alarms[0].after_card:,}" if alarms[0].after_card else "before any card",
            alarm=alarms[0].text[:80],
        )
    elif alarms:
        text = "Why the shoe raised {count:alarm}, the first being: {alarm}."
        yield gap("few-alarms", text, count=count, alarm=alarms[0].text[:80])
    if overdraws:
        yield gap("overdraws", "{count:overdraw}, taken to be the hand's doing.", count=overdraws)


def _burn_marks(reads: Reads, protocol: ShoeProtocol, overdraws: int, for_play: bool) -> Iterator[Reason]:
    """A pack from real play has a few burns, so `shoe test` minds only a shoe that marks most cards."""
    burned, allowed = reads.burned, 0 if for_play else len(reads.cards) // 2
    if protocol.discloses_late:
        opening = sum(number == place for place, number in enumerate(burned[:_OPENING_BURN], 1))
        allowed = max(allowed, opening + overdraws)
    if len(burned) > allowed:
        whole_games = ", or give --option burn-mode=game if the studio plays in it"
        yield blocking(
            "burn-marks",
            "The shoe marked {count:card} as burned, from card {card}.",
            f"Take it out of burn mode{whole_games * (protocol.name == 'beetek')}.",
            count=len(burned),
            card=burned[0],
        )
    elif burned:
        yield gap("burns", "Whether {count:burn mark} belonged there.", count=len(burned))


def _link_errors(
    reads: Reads, missing: list[Mismatch], protocol: ShoeProtocol, for_play: bool
) -> Iterator[Reason]:
    errors = [error for error in reads.link_errors if error.kind not in (ALARM, NOISE)]
    # A link that goes down after the last card has cost nothing.
    if all(each.kind == DROPPED for each in missing):
        errors = [each for each in errors if (each.kind, each.after_card) != ("disconnect", len(reads.cards))]
    if protocol.host and (protocol.host.acknowledges or protocol.host.asks_again):
        # A card that was not sent again is told of as missing. With no known order, it may be anywhere.
        places = {each.card_number for each in missing}
        bad = [
            error
            for error in reads.errors_of(CHECKSUM)
            if error.after_card + 1 not in places and (error.harmless or None not in places)
        ]
        # A frame too damaged to compare may have been the next card. In play it could as well hide one.
        excused_before = 0 if for_play else len(reads.cards)
        errors = [error for error in errors if error.kind != CHECKSUM]
        errors += [error for error in bad if not error.harmless and error.after_card >= excused_before]
        if resent := sum(error.count for error in bad if error.harmless or error.after_card < excused_before):
            yield RESENT(count=resent)
    for kind, count in Counter(error.kind for error in errors).items():
        yield blocking(
            "link-errors",
            "Whatever was lost to {errors} on the link.",
            "Check the cable and the power, and draw again.",
            errors=counted(count, kind),
        )


def _noise(reads: Reads, for_play: bool) -> Iterator[Reason]:
    """Noise before the first card comes of plugging in. In play, any later burst could hide a card.

    `shoe test` is about the reader and has seen every card come, so it minds only noise beside most of them.
    """
    noise = reads.errors_of(NOISE)
    bursts = {error.after_card for error in noise if error.after_card and not error.harmless}
    if len(bursts) > (0 if for_play else len(reads.cards) // 2):
        yield blocking(
            "noisy-line",
            "Noise that could hide a card came in {count:place}, first after card {card}.",
            "Check the cable and the adapter, and draw again.",
            count=len(bursts),
            card=min(bursts),
        )
    elif noise:
        places = len({error.after_card for error in noise})
        yield gap("noise", "Noise on the line, in {count:place}.", "Check the cable.", count=places)
