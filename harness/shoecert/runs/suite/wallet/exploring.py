"""Plans seeded sessions of betting: how long each is, who plays, and with how much."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from random import Random

from shoecert.runs.suite.driving.session import Session
from shoecert.runs.suite.driving.transcript import Exchanges
from shoecert_engine import Rules
from shoecert_engine.money import EXACT

from .attempts import Attempts
from .players import LONGEST_SESSION, USUAL_MINIMUMS, Players, SessionPlan, stakes_of_few_chips

_NAMES = ("Ann", "Bob", "Cy", "Dee")
_LARGE_BALANCES = ("80000000000000.01", "21474836.40", "4294967290.03", "16777216.01", "2147483640.99")
"""Where a double, 32 bits of cents, 32 bits of units and a float give out. All fit a double as whole cents."""
_MOST_SMALL_MINIMUMS = 7
_FIRST_PERIODS = 60
"""All of these are busy with attempts, so that a short run makes every one."""
_LATER_BUSY_SHARE = 0.02
_MOST_BARREN_SESSIONS = 10


def play_sessions(session: Session, rules: Rules, count: int, seed: int) -> Iterator[Exchanges]:
    """Gives each round once it is played, until `count` are dealt or the table plainly will not deal them."""
    random = Random(f"sessions {seed}")
    attempts, stakes = Attempts(rules, session.capabilities, random), stakes_of_few_chips(rules)
    dealt = periods = barren = number = long_ones = 0
    while dealt < count and barren < _MOST_BARREN_SESSIONS and not session.lost:
        number, barren = number + 1, barren + 1
        # Short sessions come first, since what they find is quickest to shrink.
        is_early = periods < _FIRST_PERIODS and dealt < count * 0.6
        is_long = not is_early and (not long_ones or random.random() < 0.03)
        long_ones += is_long
        length = LONGEST_SESSION if is_long else random.choice((2, 3, 4, 6) if is_early else (4, 10, 20))
        names = _NAMES[: random.choice((2, 2, 3, 4) if is_early else (1, 1, 2, 3))]
        balances = _balances(rules, names, number, is_long, random)
        plan = SessionPlan(balances, 1 if is_early else _LATER_BUSY_SHARE, names[0] if is_long else None)
        players = Players(rules, plan, attempts, stakes, random)
        for place in range(1, min(length, count - dealt) + 1):
            went = Exchanges(f"s{number}.{place}", wallet=True)
            if session.converse(partial(players.play_round, went.round_id), went).deals_a_round:
                dealt, barren = dealt + 1, 0
            yield went
            if players.are_done or session.lost:
                break
        periods += players.periods


def _balances(
    rules: Rules, names: tuple[str, ...], number: int, is_long: bool, random: Random
) -> dict[str, Decimal]:
    balances = {name: _small_balance(rules, random) for name in names}
    if number % 2 == 0:
        balances[names[0]] = Decimal(_LARGE_BALANCES[(number // 2 - 1) % len(_LARGE_BALANCES)])
    elif is_long or number % 3:
        balances[names[0]] = EXACT.multiply(rules.min_bet, USUAL_MINIMUMS * (10 if is_long else 1))
    return balances


def _small_balance(rules: Rules, random: Random) -> Decimal:
    """Enough to bet with, but often not to double, split, insure or keep another seat."""
    halves = random.randint(2, 2 * _MOST_SMALL_MINIMUMS)
    cents = EXACT.divide_int(EXACT.multiply(rules.min_bet, 50 * halves), 1)
    return EXACT.scaleb(EXACT.add(cents, random.choice((0, 0, 1, 37, -1))), -2)
