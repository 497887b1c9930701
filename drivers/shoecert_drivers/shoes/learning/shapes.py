"""Proposes how a stream may be framed, the likeliest way first."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise, product
from typing import Literal

from ..checksums import CHECKSUM_NAMES, checksum_named
from ..frame_shape import FrameShape

_MOST_MARKS, _MOST_SAMPLES = 12, 8
_LONGEST_FRAME, _LONGEST_MARK, _LONGEST_BARE = 160, 6, 8
_MAJORITY = 0.85
"""Room for a banner, a heartbeat or a damaged frame of the same size as a card's."""
_ORDERS: tuple[Literal["big", "little"], ...] = ("big", "little")
_TEXT = re.compile(rb"[\t\r\n -~]*")
_HEX = re.compile(rb"[0-9A-Fa-f]+")


@dataclass(frozen=True)
class _Sample:
    """Different frames of one size, and the bytes that they all begin and end with."""

    frames: tuple[bytes, ...]
    prefix: bytes
    suffix: bytes


def likely_shapes(captures: Sequence[bytes], least: int) -> Iterator[FrameShape | None]:
    """None stands for lines of text. A way of framing must give `least` different frames."""
    seen = set()
    for shape in _all_shapes(captures, least):
        if shape not in seen:
            seen.add(shape)
            yield shape


def _all_shapes(captures: Sequence[bytes], least: int) -> Iterator[FrameShape | None]:
    # A stream has no mark of where a frame begins, except that it stops where one ends.
    for samples in _samples(captures, least):
        for sample in samples:
            yield from _checked_shapes(sample)
        if _has_lines(b"\n".join(captures), least):
            yield None
        for sample in samples:
            yield from _layouts(sample, FrameShape())
    yield from (FrameShape(payload_bytes=size) for size in range(1, _LONGEST_BARE + 1))


def has_checksum(data: bytes, least: int) -> bool:
    """Whether `least` different frames, at the end of the bytes, share a checksum."""
    return any(any(_checked_shapes(sample)) for sample in _samples([data], least)[0])


def _has_lines(data: bytes, least: int) -> bool:
    lines = [line.decode("utf-8", "surrogateescape").expandtabs() for line in data.splitlines() if line]
    return sum(map(str.isprintable, lines)) >= max(least, _MAJORITY * len(lines))


def _samples(captures: Sequence[bytes], least: int) -> tuple[list[_Sample], list[_Sample]]:
    """Those from cuts that leave each capture's last frame whole, and the others."""
    shares: dict[_Sample, tuple[bool, int]] = {}
    for mark in _marks(captures, least):
        places = [[found.start() for found in re.finditer(re.escape(mark), data)] for data in captures]
        for offset in (0, 1, *(len(mark) + checksum for checksum in (0, 1, 2, 4))):
            cut = [_pieces(data, at, offset) for data, at in zip(captures, places, strict=True)]
            pieces = [piece for each in cut for piece in each]
            sizes = Counter(map(len, set(pieces)))
            for size, different in sizes.most_common(2):
                if different < least or size > _LONGEST_FRAME:
                    continue
                frames = [piece for piece in pieces if len(piece) == size]
                sample = _sample(sorted(set(frames)))
                ends_whole = all(_is_like(each[-1], pieces, sample) for each in cut if each)
                shares[sample] = max(shares.get(sample, (False, 0)), (ends_whole, size * len(frames)))
    ranked = sorted(shares, key=shares.__getitem__, reverse=True)
    return (
        [sample for sample in ranked if shares[sample][0]][:_MOST_SAMPLES],
        [sample for sample in ranked if not shares[sample][0]][:_MOST_SAMPLES],
    )


def _marks(captures: Sequence[bytes], least: int) -> Iterator[bytes]:
    """The bytes, and pairs of bytes, that are common enough to be in every frame."""
    for size in (1, 2):
        counts = Counter(data[at : at + size] for data in captures for at in range(len(data) - size + 1))
        common = [mark for mark, count in counts.most_common() if count >= least]
        # A text's commonest bytes are its letters.
        yield from sorted(common[: 4 * _MOST_MARKS], key=bytes.isalpha)[:_MOST_MARKS]


def _pieces(data: bytes, places: Sequence[int], offset: int) -> list[bytes]:
    cuts = [at + offset for at in places if at + offset < len(data)]
    return [data[start:stop] for start, stop in pairwise([*cuts, len(data)])]


def _is_like(last: bytes, pieces: Sequence[bytes], sample: _Sample) -> bool:
    same_size = sum(len(piece) == len(last) for piece in pieces)
    return last.endswith(sample.suffix[-1:]) and same_size > 2


def _sample(frames: Sequence[bytes]) -> _Sample:
    prefix = _common_start(frames)
    suffix = _common_start([frame[::-1] for frame in frames])[::-1]
    alike = [frame for frame in frames if frame.startswith(prefix) and frame.endswith(suffix)]
    return _Sample(tuple(alike or frames), prefix, suffix)


def _common_start(frames: Sequence[bytes]) -> bytes:
    start = bytearray()
    for column in zip(*frames, strict=True):
        byte, count = Counter(column).most_common(1)[0]
        if count < _MAJORITY * len(frames):
            break
        start.append(byte)
    return bytes(start)


def _checked_shapes(sample: _Sample) -> Iterator[FrameShape]:
    """Of checksums that fit equally, the commonest comes first."""
    for checked in checksums_in(sample.frames, len(sample.prefix), len(sample.suffix)):
        size = checked.checksum_size
        before = _sample([frame[:-size] for frame in sample.frames]).suffix[-2:]
        endings = [(sample.suffix, False)]
        if before and not sample.suffix:
            endings.insert(before[-1] not in b"\x03\x04\r\n", (_likeliest(before[::-1])[::-1], True))
        for end, covered in endings:
            for shape in _layouts(sample, replace(checked, end=end), end_covered=covered):
                if _is_sound(shape, sample.frames):
                    yield shape


def checksums_in(frames: Sequence[bytes], prefix: int, suffix: int) -> list[FrameShape]:
    """The checksums that stand before the frames' suffix and cover all from some place in their prefix."""
    begins = sorted({*range(min(prefix, _LONGEST_MARK) + 1), prefix})
    # Two frames are searched, since one may be damaged.
    searched = [frames[len(frames) * third // 3] for third in (1, 2)]
    found = [_checksums_of(frame[begin : len(frame) - suffix]) for frame in searched for begin in begins]
    return sorted(
        dict.fromkeys(shape for shapes in found for shape in shapes),
        key=lambda shape: CHECKSUM_NAMES.index(shape.checksum or ""),
    )


@lru_cache(1024)
def _checksums_of(body: bytes) -> list[FrameShape]:
    """Every checksum that the bytes end with."""
    found = []
    for name in CHECKSUM_NAMES:
        size, checksum_of = checksum_named(name)
        for width in (size, 2 * size):
            data, stated = body[:-width], body[-width:]
            in_hex = width > size
            if not data or size > 4 or (in_hex and not _HEX.fullmatch(stated)):
                continue
            value, stated = checksum_of(data), bytes.fromhex(stated.decode()) if in_hex else stated
            found += [
                FrameShape(checksum=name, byte_order=order, checksum_as="hex" if in_hex else "bytes")
                for order in _ORDERS
                if value == int.from_bytes(stated, order)
            ]
    return found


def _is_sound(shape: FrameShape, frames: Sequence[bytes]) -> bool:
    tried = frames[:: max(len(frames) // 16, 1)]
    allowed = int((1 - _MAJORITY) * len(tried))
    for frame in tried:
        allowed -= shape.sound_payload(frame) is None
        if allowed < 0:
            return False
    return True


def _layouts(sample: _Sample, checked: FrameShape, *, end_covered: bool = False) -> Iterator[FrameShape]:
    """Each way to share the frames' constant bytes between start, length, payload and end."""
    frame = sample.frames[0]
    # Its first byte and its last three may be a start, a checksum and an end.
    is_text = all(_TEXT.fullmatch(each[1:-3] or each[:-1]) for each in sample.frames)
    starts = _mark_choices(sample.prefix, is_text)
    # A zero before the end bytes may be the high byte of a counter.
    ends = [end[::-1] for end in _mark_choices(sample.suffix[::-1], is_text) if end[1:][-1:] != b"\0"]
    with_length, others = [], []
    for start, end in product(starts, [checked.end] if checked.checksum else ends):
        base = replace(checked, start=start, end=end)
        room = len(frame) - len(start) - base.tail
        for width, order in product((1, 2), [base.byte_order] if base.checksum else _ORDERS):
            if len(start) > 1 and start[-1] == 0 and not base.checksum:
                break  # That zero is more likely the high byte of a length.
            stated = sample.prefix[len(start) : len(start) + width]
            if (start or end) and len(stated) == width and int.from_bytes(stated, order) == room - width > 0:
                with_length.append(replace(base, length_bytes=width, byte_order=order))
        sized = [replace(base, payload_bytes=room)] if room > 0 and (start or end) else []
        # A counter in a text may gain a digit, and a binary code may equal the end byte.
        delimited = [base] if room > 0 and end else []
        holds_text = is_text or all(_TEXT.fullmatch(base.payload(each) or b"\0") for each in sample.frames)
        others += delimited + sized if holds_text else sized + delimited
    # With no checksum to bear it out, a zero after a length may be the high byte of a counter.
    for shape in sorted(
        with_length + others, key=lambda each: each.byte_order == "little" and not each.checksum
    ):
        yield from _coverings(shape, end_covered) if shape.checksum else [shape]


def _coverings(shape: FrameShape, end_covered: bool) -> Iterator[FrameShape]:
    covers: list[tuple[str, ...]] = [("length", "payload")]
    covers += [("start", "length", "payload")] if shape.start else []
    covers += [("payload",)] if shape.length_bytes else []
    for parts in covers:
        yield replace(shape, checksum_covers=(*parts, "end") if end_covered else parts)


def _mark_choices(constant: bytes, is_text: bool) -> list[bytes]:
    """The start bytes that a frame may have, or its end bytes backwards."""
    choices = [constant[:size] for size in range(1, min(len(constant), _LONGEST_MARK) + 1)]
    # A zero may be the high byte of a counter, and a letter or digit belongs to the text.
    doubtful = constant[:1] == b"\0" or (is_text and constant[:1].isalnum())
    return list(dict.fromkeys([b"" if doubtful else _likeliest(constant), *choices, b""]))


def _likeliest(constant: bytes) -> bytes:
    """One byte, or a pair as makers choose them: CR LF, a byte twice, or a byte and its complement."""
    pair = constant[:2]
    is_pair = len(pair) == 2 and (pair == b"\n\r" or pair[0] ^ pair[1] in (0, 0xFF))
    return pair if is_pair else constant[:1]
