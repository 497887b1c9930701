"""The phrases that betting steps share: their patterns, and how each is read."""

import re
from decimal import Decimal

from shoecert.scenarios.scenario import NotApplicable
from shoecert_engine import InputError, Rules
from shoecert_engine.money import EXACT, parse_amount

from .words import AMOUNT

_MOST_CHIPS = 1000
_AND = r"(?:,? and |, )"

NAME = r"[^\W\d_a-z]\w*"
NAMES = rf"{NAME}(?:{_AND}{NAME})*"
SEAT_NAME = r"seat -?[0-9]{1,2}"
SEAT_NAMES = rf"seats? [0-9]{{1,2}}(?:{_AND}[0-9]{{1,2}})*"
FROM_LIMITS = rf"(?:the minimum|the maximum|[0-9]{{1,4}} minimums)(?: (?:plus|less) {AMOUNT})?"
"""An amount that is counted from the table's limits, so that it holds under any `min_bet` and `max_bet`."""
SUM = rf"(?:{AMOUNT}|{FROM_LIMITS})"

STRANGER = "a stranger"
"""A player who is not among those whom the table was given."""

_SIGNED = rf"(?:-{AMOUNT}|{SUM})"
ATTEMPT = (
    rf"(?P<player>{NAME}|{STRANGER}) tries to (?:(?P<button>confirm|undo|cancel|repeat|disconnect|reconnect)"
    rf"|(?P<way>deposit|withdraw) (?P<moved>{SUM})"
    rf"|(?P<verb>sit at|leave|bet on|lower|put a chip of (?P<chip>{_SIGNED}) on) (?P<seat>{SEAT_NAME})"
    rf"(?: by (?P<by>{_SIGNED}))?)"
    r"|the dealer tries to (?P<duty>deal|open betting)"
)


def chips_up_to(rules: Rules, amount: Decimal) -> list[Decimal]:
    """The table's chips, largest first, that come as near to this amount as they can."""
    if not rules.chips or not amount:
        return [amount]
    chips: list[Decimal] = []
    for chip in reversed(rules.chips):
        count, amount = EXACT.divmod(amount, chip)
        chips += [chip] * min(int(count), _MOST_CHIPS - len(chips))
    return chips


def names(text: str) -> list[str]:
    return re.split(_AND, text)


def seats(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"-?[0-9]+", text)]


def amount(rules: Rules, text: str) -> Decimal:
    found = re.fullmatch(r"(the|[0-9]+) m(?:in|ax)imums?(?: (plus|less) (.+))?", text)
    if found is None:
        return parse_amount(text, signed=True)
    unit = rules.max_bet if text.startswith("the maximum") else rules.min_bet
    if unit is None:
        raise NotApplicable("needs a max_bet, and there is none")
    total = EXACT.multiply(unit, 1 if found[1] == "the" else int(found[1]))
    if found[2]:
        total = (EXACT.add if found[2] == "plus" else EXACT.subtract)(total, parse_amount(found[3]))
    if total < 0:
        raise InputError(f"{text} is under zero at a table whose minimum is {rules.min_bet}")
    return total
