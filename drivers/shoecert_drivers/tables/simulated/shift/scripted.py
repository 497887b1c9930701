"""The moves of one round whose cards and decisions are given."""

from collections.abc import Iterable, Mapping, Sequence

from ..table import SimulatedTable
from .moves import Move, NotedRound
from .script import script_of


def moves_of(
    settings: Mapping[str, object],
    cards: Iterable[str],
    bets: Sequence[Mapping[str, object]],
    actions: Iterable[tuple[int, str]],
) -> list[Move]:
    """As a sound dealer makes them. Raises ValueError unless the actions play the round to its end."""
    table = SimulatedTable(settings, observer=NotedRound)
    replies = [table.deal("1", cards, bets), *(table.act(*action) for action in actions)]
    for reply in replies:
        if not reply["ok"]:
            raise ValueError(reply["reason"])
    if "turn" in replies[-1]:
        raise ValueError("the round is unfinished")
    assert isinstance(table.round, NotedRound)
    return script_of(table.round, void=None).moves()
