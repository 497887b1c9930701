"""The pattern and template of a shoe's card messages, and the patterns of its other messages."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from .code_field import Split
from .fields import Field, any_characters, fields_of, literal, wraps

TROUBLE = re.compile(
    r"^NR$|\bNR\b|NO.?READ|UNREAD|NOT.READ|MISREAD|\bERR|ALARM|JAM|FAIL|FAULT|\?\?", re.IGNORECASE
)
"""Words that are never taken for a card or a heartbeat."""
_OFTEN, _MOST_KINDS = 3, 4


@dataclass(frozen=True)
class CardLayout:
    pattern: str
    template: str
    drops_repeats: bool
    copies: int
    """How often each message comes, where that never varies and no counter tells a repeat. Otherwise 1."""
    numbered: bool
    """Whether the same card twice running would give two different messages."""
    unexplained: int
    """How many characters vary that are neither the code nor a counter."""
    ragged: bool
    """Whether some of those vary in number, and are no word or number."""
    has_exception: bool
    """Whether some of those are the same in every message but one."""
    loose_zero: bool
    """Whether a zero beside the counter may take any value."""
    may_carry: bool
    """Whether the counter is one byte that never wrapped, with no such zero."""


def card_layout(splits: Sequence[Split], repeated: bool, copies: int) -> CardLayout:
    """`copies` is 1 unless every message came equally often."""
    befores, codes, afters = zip(*splits, strict=True)
    before, after = fields_of(befores), fields_of(afters)
    varying = [field for field in (*before, *after) if field.varies]
    counter = next((field for field in varying if field.counts), None)
    changing = [field for field in varying if all(one != other for one, other in pairwise(field.values))]
    sequence = counter or (changing[0] if repeated and changing else None)

    def pattern(fields: Sequence[Field], beside_code: int) -> str:
        parts = [field.pattern(exact=field is fields[beside_code]) for field in fields]
        return "".join(
            f"(?P<sequence>{part})" if field is sequence else part
            for field, part in zip(fields, parts, strict=True)
        )

    def template(fields: Sequence[Field]) -> str:
        return "".join(field.template(as_sequence=field is counter) for field in fields)

    least, most = Field(codes).widths
    # The shortest code that fits leaves a following number whole.
    lazy = "?" if least < most and after and after[0].kind else ""
    code = f"(?P<code>{any_characters(least, most)}{lazy})"
    unnumbered = "(?P<sequence>)" if repeated and sequence is None and copies == 1 else ""
    loose_zero = any(field.kind == "c" and not field.varies for field in (*before, *after))
    return CardLayout(
        pattern(before, -1) + code + pattern(after, 0) + unnumbered,
        f"{template(before)}{{code}}{template(after)}",
        drops_repeats=repeated or sequence is not None,
        copies=copies if sequence is None else 1,
        numbered=sequence is not None,
        unexplained=sum(field.widths[1] for field in varying if field is not counter),
        ragged=any(map(_is_ragged, varying)),
        has_exception=any(map(_has_exception, varying)),
        loose_zero=loose_zero,
        may_carry=bool(counter and counter.kind == "c" and not loose_zero and not wraps(counter.values)),
    )


def _has_exception(field: Field) -> bool:
    # Noise that joins one message would keep a counter from being taken for a number, which may grow.
    if sum(not value.isdecimal() for value in field.values) == 1 and field.kind == "c":
        return True
    """A counter's high byte may change just after the first message, or just before the last."""
    return sorted(Counter(field.values[1:-1]).values())[:-1] == [1]


def _is_ragged(field: Field) -> bool:
    least, most = field.widths
    return least < most and not (least and "".join(field.values).isprintable())


def harmless_patterns(banners: Sequence[str], others: Sequence[str], cards: Sequence[str]) -> list[str]:
    """For messages that came outside the decks, or often within them though no card was missing."""
    others = [text for text in others if not TROUBLE.search(text)]
    banners = [text for text in dict.fromkeys(banners) if not TROUBLE.search(text)][:_MOST_KINDS]
    counts = Counter(others)
    constant = [text for text, count in counts.most_common(_MOST_KINDS) if count >= _OFTEN]
    rest = [text for text in others if text not in constant]
    patterns = []
    # A heartbeat with a counter may also come back to the same number.
    for group in (others, rest):
        if len(set(group)) >= _OFTEN and (found := _general_pattern(group, cards)):
            patterns.append(found)
            break
    for text in dict.fromkeys([*banners, *constant]):
        if not any(re.fullmatch(pattern, text, re.DOTALL) for pattern in patterns):
            patterns.append(literal(text) or ".{0}")
    return patterns


def _general_pattern(texts: Sequence[str], cards: Sequence[str]) -> str | None:
    """None unless the messages are of one kind, which no card is of."""
    for high_bytes in (True, False):
        fields = fields_of(texts, high_bytes=high_bytes)
        if sum(field.widths[1] for field in fields if field.kind == "c") > 3 or all(f.kind for f in fields):
            continue
        pattern = "".join(field.pattern() for field in fields)
        if not any(re.fullmatch(pattern, card, re.DOTALL) for card in cards):
            return pattern
    return None
