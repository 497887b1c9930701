"""What a reading of two decks gives for a protocol file, and what it leaves in doubt."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from shoecert_engine.cards import DECK, Card

from ..card_map import look_up
from ..checksums import CHECKSUM_NAMES, checksum_named
from ..frame_shape import FrameShape
from .code_order import OrderCheck, Shown, check_order
from .cutting import encoding_of
from .layout import harmless_patterns
from .readings import HeardDeck, Reading, is_deck

_DECK_NAMES = ("The first deck", "The shuffled deck")
_NAMED = 4


@dataclass(frozen=True)
class Draft:
    reading: Reading
    ignore: str | None
    hex_codes: bool
    card_map: Mapping[str, Card] | None
    """None where the codes are card names."""
    order_check: OrderCheck
    doubts: Sequence[str]
    untold: Sequence[str]


def deck_faults(reading: Reading, order: Sequence[Card]) -> list[str]:
    """Why the decks are not each the same 52 cards, once each and with nothing else among them."""
    faults = []
    first = reading.decks[0].codes
    # Only a whole first deck says which card a code is.
    cards = dict(zip(first, order, strict=True)) if is_deck(first) else {}
    for name, deck in zip(_DECK_NAMES, reading.decks, strict=False):
        codes = deck.codes
        others = {code for each in reading.decks if each is not deck for code in each.codes}
        found = {
            "came more than once": [code for code, count in Counter(codes).items() if count > 1],
            "never came": sorted(others - set(codes))
            if not is_deck(codes) or deck is not reading.decks[0]
            else [],
        }
        problems = [f"{_named(each, cards, reading)} {how}" for how, each in found.items() if each]
        if problems or len(codes) != len(DECK):
            faults.append(
                f"{name} gave {len(codes)} cards" + (": " if problems else "") + "; ".join(problems) + "."
            )
        if deck.strays:
            faults.append(
                f"{name} has bytes that form no sound message, first {in_hex(deck.strays[0][:16])}."
            )
    return faults


def in_hex(data: bytes) -> str:
    return data.hex(" ").upper()


def _named(codes: Sequence[str], cards: Mapping[str, Card], reading: Reading) -> str:
    names = [cards.get(code) or f"code {_shown(code, reading.shape)}" for code in codes[:_NAMED]]
    return ", ".join(names) + (f" and {len(codes) - _NAMED} more" if len(codes) > _NAMED else "")


def _shown(text: str, shape: FrameShape | None) -> str:
    is_text = text.isprintable() and (text.isascii() or shape is None)
    return f"'{text[:40]}'" if is_text else in_hex(_raw(text, shape)[:16])


def _raw(text: str, shape: FrameShape | None) -> bytes:
    return text.encode(encoding_of(shape), "surrogateescape")


def draft_from(reading: Reading, order: Sequence[Card], *, spares_due: bool) -> Draft:
    """The first deck must have given 52 different codes. With `spares_due`, cards before it are expected."""
    codes, shape = reading.decks[0].codes, reading.shape
    hex_codes = not _are_text(codes, shape)
    spelt = [_raw(code, shape).hex().upper() if hex_codes else code.strip() for code in codes]
    are_names = not hex_codes and {look_up(None, code) for code in spelt} == set(DECK)
    cards = [card.part.text or "" for deck in reading.decks for card in deck.cards]
    # Noise before the first card must not become a pattern.
    banners = [text for text in reading.banners if text.isprintable() or (shape and shape.start)]
    others = [text for deck in reading.decks for text in deck.others]
    harmless = harmless_patterns(banners, others, cards)
    ignore = "|".join(harmless) or None
    return Draft(
        reading,
        ignore,
        hex_codes,
        None if are_names else dict(zip(spelt, order, strict=True)),
        _order_check(reading, order, spares_due),
        [*deck_faults(reading, order), *_doubts(reading, ignore)],
        list(_untold(reading, ignore)),
    )


def _are_text(codes: Sequence[str], shape: FrameShape | None) -> bool:
    readable = all(code.isprintable() and (code.isascii() or shape is None) for code in codes)
    return (
        readable and all(map(re.compile(r"\w").search, codes)) and is_deck([code.strip() for code in codes])
    )


def _order_check(reading: Reading, order: Sequence[Card], spares_due: bool) -> OrderCheck:
    first, *others = (deck.codes for deck in reading.decks)
    check = check_order(dict(zip(order, first, strict=True)))
    if check.shown is not Shown.NOTHING:
        return check
    for codes in filter(is_deck, others):
        if check_order(dict(zip(order, codes, strict=True))).shown is not Shown.NOTHING:
            return OrderCheck(doubt="the second deck's codes are in order, so the decks may be swapped")
    # A card that was drawn twice looks like a spare card before a deck in another order.
    if (last := reading.spares[-1:]) and last[0] in (first[-1:] if spares_due else first):
        return replace(check, doubt=check.doubt or "one of its cards also came just before it")
    return check


def _doubts(reading: Reading, ignore: str | None) -> Iterator[str]:
    if len(reading.decks) == 1:
        yield "No shuffled deck was heard, so a counter or a time may have been taken for part of the code."
    elif not reading.is_shuffled:
        yield (
            "The second deck came in much the same order as the first, so a counter may have been taken "
            "for the code: shuffle it well."
        )
    for name, deck in zip(_DECK_NAMES, reading.decks, strict=False):
        if unknown := _unknown(deck, ignore):
            yield f"{name} has a message that is no card and no heartbeat: {_shown(unknown[0], reading.shape)}."
    if not reading.in_step:
        yield "A capture stops inside a message, so its frames may be cut in the wrong place."
    if reading.layout.has_exception:
        yield "One card's message differs from all the others outside its code. It may be damaged, or a burn."
    if reading.layout.ragged:
        yield "The cards' messages differ in size for no reason that was found, so they may be cut wrongly."
    layout, checksum = reading.layout, reading.shape and reading.shape.checksum
    if (layout.numbered or layout.unexplained) and checksum != "sum16" and _has_long_sum(reading.decks):
        yield (
            "The frames seem to end in a sum of two bytes whose high byte did not change, so later cards may "
            'read as noise. Try checksum = "sum16" in the file.'
        )
    if layout.may_carry and reading.shape and reading.shape.end.startswith(b"\0") and not checksum:
        yield "The zero that ends each frame may be part of a counter. If so, later cards read as noise."
    if layout.drops_repeats and not layout.numbered and layout.copies == 1:
        yield (
            "Each message comes a varying number of times and has no counter. The file drops the repeats, so "
            "it would lose a card that follows one with the same code. That is safe only if every physical "
            "card has a code of its own."
        )


def _has_long_sum(decks: Sequence[HeardDeck]) -> bool:
    """Its high byte changes too seldom to be told from a constant."""
    frames = []
    for deck in decks:
        first = deck.cards[0].part.start if deck.cards else 0
        frames += [deck.data[card.part.start - first : card.part.stop - first] for card in deck.cards]
    shapes = [
        FrameShape(checksum="sum16", byte_order=order, checksum_as=written)
        for order in ("big", "little")
        for written in ("bytes", "hex")
    ]
    return any(
        all(shape.sound_payload(frame[head : len(frame) - tail]) for frame in frames)
        for head, tail, shape in product(range(5), range(4), shapes)
    )


def _unknown(deck: HeardDeck, ignore: str | None) -> list[str]:
    return [text for text in deck.others if not (ignore and re.fullmatch(ignore, text, re.DOTALL))]


def _untold(reading: Reading, ignore: str | None) -> Iterator[str]:
    shape, layout = reading.shape, reading.layout
    if layout.unexplained:
        yield (
            f"What {layout.unexplained} varying byte{'s' * (layout.unexplained > 1)} of each message mean, "
            "such as a time or an unknown checksum. They are not checked."
        )
    elif not (shape and shape.checksum):
        yield "Any checksum, so a damaged message may read as another card."
    if shape and (rivals := _rival_checksums(shape, reading.decks)):
        yield f"Which checksum it is: {', '.join([str(shape.checksum), *rivals[:_NAMED]])} fit equally."
    if layout.loose_zero:
        yield "Whether a zero beside the counter is part of it. Any value is accepted there."
    if layout.may_carry:
        yield "Whether the counter has a second byte. If so, cards are noise once that byte changes."
    if ignore:
        yield f"What the messages that match {ignore[:60]} mean. They came with no card, and are ignored."
    if strange := set(reading.spares) - set(reading.decks[0].codes):
        yield f"What code {_shown(min(strange), shape)} before the deck was. It reads as an unread card."
    if reading.skipped:
        yield f"What {reading.skipped:,} bytes before or after the decks were. They read as noise."
    if _may_be_tags(reading.decks[0].codes):
        yield "Whether every physical card has a code of its own. If so, enrol each pack with 'shoe enrol'."


def _rival_checksums(shape: FrameShape, decks: Sequence[HeardDeck]) -> list[str]:
    if shape.checksum is None:
        return []
    payloads = [(card.part.text or "").encode("latin-1") for deck in decks for card in deck.cards]
    size = checksum_named(shape.checksum).size
    names = [name for name in CHECKSUM_NAMES if name != shape.checksum and checksum_named(name).size == size]
    rivals = {name: replace(shape, checksum=name) for name in names}
    return [name for name, rival in rivals.items() if all(rival.wrap(p) == shape.wrap(p) for p in payloads)]


def _may_be_tags(codes: Sequence[str]) -> bool:
    """Long codes that spell nothing."""
    return (
        min(map(len, codes)) >= 4 and len({code[:3] for code in codes} | {code[-3:] for code in codes}) > 40
    )
