"""Sets the cards that were due beside those that a shoe read, to show where they differ."""

from collections.abc import Sequence
from itertools import zip_longest

from rapidfuzz.distance import Levenshtein

UNREAD = "??"


def paired(due: Sequence[str], read: Sequence[str]) -> list[tuple[int | None, int | None]]:
    """Pairs of places in the two. A dropped or doubled card pairs with None, so that the later cards agree."""
    width = 1 if any(len(card) == 1 for card in (*due, *read)) else 2
    # Whole numbers, since the library would compare strings by their hashes.
    ours, theirs = (
        [int.from_bytes(card[:width].encode(errors="replace")) for card in cards] for cards in (due, read)
    )
    straight = list(zip_longest(range(len(due)), range(len(read))))
    gapped = [
        pair
        for part in Levenshtein.opcodes(ours, theirs)
        for pair in zip_longest(range(part.src_start, part.src_end), range(part.dest_start, part.dest_end))
    ]

    def faults(pairs: Sequence[tuple[int | None, int | None]]) -> int:
        return sum(a is None or b is None or (ours[a] != theirs[b] and read[b] != UNREAD) for a, b in pairs)

    # On a tie, two cards changed places, which is not one extra and one dropped.
    return min(straight, gapped, key=faults)
