"""A file's last row with no line end: what a cut in it could account for is not a proven fault."""

from decimal import Decimal

from shoecert.judge.difference import Difference
from shoecert.judge.shoe.faults import MISREAD
from shoecert_drivers.logs.records import BET_BEHIND, OpenCell, OpenEnded, RoundRecord
from shoecert_engine.money import EXACT

from .wagers import compare_refund

MAY_BE_CUT = "a last row that may be cut off"
_MONEY, _PLAY = ("payout", "stake"), ("deal", "dealer", "decision")


def with_last_row_doubted(record: RoundRecord, differences: list[Difference]) -> list[Difference]:
    if not isinstance(record, OpenEnded):
        return differences
    doubted = [d for cell in record.end.cells for d in _explained(cell, record, differences)]
    if not doubted:
        return differences
    # A cut takes the round's later rows with it, and their cards.
    doubted += [d for d in differences if (d.card_number and d.cause != MISREAD) or d.topic == "dealer-turn"]
    first = doubted[0]
    text = (
        f"the row at {record.end.source} has no line end and may be cut off. As it stands, {first.text}. "
        "Export the log again or, if it is whole, end its last line"
    )
    doubt = Difference("record", None, MAY_BE_CUT, text, first.expected, first.observed, first.seat)
    return [*(d for d in differences if d not in doubted), doubt]


def _explained(cell: OpenCell, record: OpenEnded, differences: list[Difference]) -> list[Difference]:
    own = [d for d in differences if d.seat is not None and d.seat == cell.seat]
    if cell.bets:
        # The dealer may have played for a side bet that the cut took.
        drew = [d for d in differences if d.topic == "dealer-turn" and not d.stood_early]
        return _on_bet(cell, own) + drew
    if cell.field == "currency":
        # A profile can give a currency its own limits, and a unit of any size.
        return [d for d in (differences if cell.seat is None else own) if d.kind in _MONEY]
    if cell.field == "outside_rules":
        return [d for d in own if d.kind in _MONEY and d.wager in (None, BET_BEHIND)] if cell.alone else []
    money = [d for d in own if d.kind in _MONEY and d.wager is None]
    shoe = [d for d in differences if d.kind == "shoe" and d.cause != MISREAD]
    match cell.field.rpartition("_")[2]:
        case "returned" | "net":
            return [d for d in money if _completes(cell, record, d)][-1:]
        case "stake":
            # Where the stake is written twice, a cut shows as two stakes that differ.
            return money if any(d.kind == "stake" or (cell.alone and _overpaid(d)) for d in money) else []
        case "cards" | "actions" if record.void is None:
            return own if cell.alone or any(d.kind in _PLAY for d in own) else []
        case "dealer" if record.void is None:
            short = len(record.dealer) < 2 or any(d.stood_early for d in differences)
            return differences if short else []
        case "cards" | "dealer" | "burned" | "corrected":
            return shoe
        case "player":
            return [d for d in differences if d.topic == "seats-per-player"]
        case "void" if cell.alone:
            return [] if any(any(compare_refund(seat)) for seat in record.seats) else differences
        case "skip" if cell.alone:
            return differences
    return []


def _on_bet(cell: OpenCell, own: list[Difference]) -> list[Difference]:
    is_behind = cell.bets == "behind"
    found = [
        d for d in own if d.wager and (d.wager == BET_BEHIND) == is_behind and d.wager_number == cell.number
    ]
    if cell.field not in ("returned", "net"):
        return [] if cell.field == "player" else found
    if (paid := cell.amount) is None:
        return []
    return [d for d in found if d.overpaid is not None and _begins(EXACT.subtract(paid, d.overpaid), paid)]


def _overpaid(difference: Difference) -> bool:
    return difference.overpaid is not None and difference.overpaid > 0


def _completes(cell: OpenCell, record: OpenEnded, difference: Difference) -> bool:
    """Whether more digits in the cell would make this payment right."""
    if difference.kind != "payout" or difference.overpaid is None or cell.amount is None:
        return False
    if cell.cards is None:
        if difference.hand is not None and record.void is None:
            return False
    elif difference.hand is not None:
        hands = next(seat.hands for seat in record.seats if seat.seat == cell.seat)
        if tuple(hands[difference.hand - 1].cards) != cell.cards:
            return False
    elif record.void is None:
        return False
    return _begins(EXACT.subtract(cell.amount, difference.overpaid), cell.amount)


def _begins(whole: Decimal, part: Decimal) -> bool:
    if not part:
        return whole.copy_abs() < 1
    if (whole < 0) != (part < 0) or whole.copy_abs() <= part.copy_abs():
        return False
    digits = part.as_tuple().digits
    return (whole.as_tuple().digits + (0,) * len(digits))[: len(digits)] == digits
