"""What a check before a shift adds to a shoe test: GO or NO-GO."""

from shoecert.core.result import Result

from .judging import DECK_LOOKED_AT, NO_SUITS

PATIENCE_SECONDS = 60
"""A check ends after this long with no card."""


def answer_to_check(result: Result) -> tuple[str, str]:
    """The word, and why."""
    if result.verdict == "FAIL" and result.has(DECK_LOOKED_AT):
        return "NO-GO", "The deck was right, and the shoe was not. Do not use the shoe."
    if result.verdict == "FAIL":
        return (
            "NO-GO",
            "Look at the deck at the cards named above. If it is sorted rightly, do not use the shoe.",
        )
    if result.verdict == "INCONCLUSIVE":
        return "NO-GO", f"Not proven: {''.join(result.inconclusive[:1])}"
    if result.has(NO_SUITS):
        return "GO", "Every rank was read rightly. This shoe gives no suits."
    return "GO", "Every card was read rightly."
