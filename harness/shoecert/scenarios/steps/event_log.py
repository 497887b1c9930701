"""The event log of a scenario's rounds. The simulated table writes it, and the steps then change it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from shoecert.scenarios.script import RoundScript
from shoecert_drivers.logs.jsonl import parse_raw
from shoecert_drivers.logs.mapping.model import Mapping
from shoecert_drivers.logs.readers import for_events
from shoecert_drivers.logs.records import LogEntry
from shoecert_drivers.logs.rows import Row, ignore_unread
from shoecert_drivers.logs.streams.events import EventStream
from shoecert_drivers.logs.streams.gathering import stream_rounds
from shoecert_drivers.tables.simulated.shift import EventWriter, House, Move, moves_of
from shoecert_engine import InputError, Rules

SECOND = 1000


@dataclass
class LoggedRound:
    moves: list[Move]
    burned: int
    new_shoe: bool = False
    new_dealer: bool = False


Change = Callable[[LoggedRound], None]


def sound_log(rules: Rules, rounds: Iterable[RoundScript]) -> list[LoggedRound]:
    """It begins with a new shoe. Events are a second apart, and a time-out waits the whole time."""
    settings, logged = rules.settings(), list[LoggedRound]()
    try:
        house = House(settings)
        for played in rounds:
            if any(seat.side_bets or seat.behind for seat in played.seats):
                raise InputError("a round that is audited has no side bet and no bet behind")
            bets = [seat.bet_request() for seat in played.seats]
            actions = [(act.seat, act.action) for act in played.acts if not act.refused]
            moves = moves_of(settings, played.cards, bets, actions)
            for move in moves:
                move.after = house.decision_milliseconds if move.timed_out else SECOND
            logged.append(LoggedRound(moves, 0 if logged else house.burn_new_shoe))
    except ValueError as error:
        raise InputError(f"the log cannot be written: {error}") from None
    return logged


def read_log(rounds: Iterable[LoggedRound]) -> tuple[LogEntry, ...]:
    """The rounds as `audit` reads them from an event log."""
    return _read(tuple(tuple(row.items()) for row in _rows_of(rounds)))


@lru_cache(maxsize=256)
def _read(log: tuple[tuple[tuple[str, str], ...], ...]) -> tuple[LogEntry, ...]:
    """Cached, since reading is most of the work and a scenario writes the same log under most settings."""
    rows = (Row(f"log:{line}", dict(cells)) for line, cells in enumerate(log, 1))
    return tuple(map(parse_raw, stream_rounds(EventStream(for_events(Mapping()), ignore_unread), rows)))


def _rows_of(rounds: Iterable[LoggedRound]) -> Iterator[dict[str, str]]:
    writer, shoe, dealer = EventWriter(Random(0), decision_milliseconds=0), 1, 1
    for number, each in enumerate(rounds, 1):
        shoe, dealer = shoe + each.new_shoe, dealer + each.new_dealer
        names = {"round": str(number), "shoe": str(shoe), "dealer_id": f"d{dealer}"}
        burns = [Move("burn", after=SECOND) for _ in range(each.burned)]
        yield from writer.rows([*burns, *each.moves], names, equal_times=False)
