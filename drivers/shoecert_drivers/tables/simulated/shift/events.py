"""Gives moves their times, and writes them as rows of the event log."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from random import Random

from .moves import Move

EVENT_COLUMNS = (
    *("id", "time", "table", "shoe", "round", "dealer_id", "event", "seat", "hand", "card"),
    *("action", "timed_out", "wager", "amount", "player", "reason"),
)
_FIRST_MINUTE = datetime(2026, 3, 1, 19, tzinfo=UTC)
_PAUSE = (200, 1800)  # milliseconds
_EQUAL_TIMES_SHARE = 0.1


class EventWriter:
    def __init__(self, rng: Random, decision_milliseconds: int) -> None:
        self._rng = rng
        self._decision_milliseconds = decision_milliseconds
        self._now = 0
        self._count = 0

    def rows(
        self, moves: Iterable[Move], record: Mapping[str, str], equal_times: bool
    ) -> list[dict[str, str]]:
        """`record` names the round. Without `equal_times`, each move is later than the one before."""
        table, shoe, round_id = record.get("table", ""), record["shoe"], record["round"]
        dealer_id = record["dealer_id"]
        random, (least, most) = self._rng.random, _PAUSE
        equal_share = _EQUAL_TIMES_SHARE if equal_times else 0
        now = turn_began = self._now = self._now + most
        rows = []
        for count, move in enumerate(moves, self._count + 1):
            pause = 0 if random() < equal_share else least + int(random() * (most - least))
            if move.after is not None:
                now += move.after
            elif move.timed_out:
                now = max(now, turn_began + self._decision_milliseconds) + pause
            else:
                now += pause
            if not move.is_early:
                turn_began = now
            minute, rest = divmod(now, 60_000)
            rows.append(
                {
                    "id": str(count),
                    "time": f"{_minute(minute)}:{rest // 1000:02}.{rest % 1000:03}Z",
                    "table": table,
                    "shoe": shoe,
                    "round": round_id,
                    "dealer_id": dealer_id,
                    "event": move.event,
                    "seat": move.seat,
                    "hand": move.hand,
                    "card": move.card,
                    "action": move.action,
                    "timed_out": "true" if move.timed_out else "",
                    "wager": move.wager,
                    "amount": move.amount,
                    "player": move.player,
                    "reason": move.reason,
                }
            )
        self._now = now
        self._count += len(rows)
        return rows


@lru_cache(maxsize=16)
def _minute(number: int) -> str:
    return f"{_FIRST_MINUTE + timedelta(minutes=number):%Y-%m-%dT%H:%M}"
