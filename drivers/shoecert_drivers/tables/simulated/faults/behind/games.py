"""The games in which a fault in bets behind can show."""

from ..registry import Condition


def backed(condition: Condition = lambda settings: True) -> Condition:
    return lambda settings: settings.bet_behind != "unchecked" and condition(settings)


def chosen(condition: Condition) -> Condition:
    return lambda settings: settings.bet_behind == "chooses" and condition(settings)
