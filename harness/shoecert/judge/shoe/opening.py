"""What the first rounds of a log and the first cards of a capture show of how the two belong together."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from shoecert.judge.rounds.replay import replay
from shoecert_drivers.logs.records import LogEntry, RoundRecord
from shoecert_drivers.shoes.events import ShoeEvent
from shoecert_engine.settings import Rules

from .card_stream import CardStream, encode, lacks_suits, ranks_only
from .fitting import FAR

_ROUNDS_TO_KNOW_A_TABLE = 100
_ROUNDS_TO_KNOW_THE_SUITS = 1000
_RANKS_BEYOND_CHANCE = 16


def table_in_capture(
    rules: Rules, entries: Iterable[LogEntry], events: Iterable[Sequence[ShoeEvent]]
) -> str | None:
    """The table whose opening rounds are most often found in the capture."""
    stream = _first_cards(events)
    tried: Counter[str] = Counter()
    found: Counter[str] = Counter()
    for entry in entries:
        if isinstance(entry, RoundRecord) and entry.table and tried[entry.table] < _ROUNDS_TO_KNOW_A_TABLE:
            tried[entry.table] += 1
            codes = encode(replay(rules, entry).cards)
            if len(codes) > 5 and _holds(stream, codes, by_rank=stream.bare or lacks_suits(codes)):
                found[entry.table] += len(codes)
    return max(found, key=found.__getitem__, default=None)


def only_ranks_agree(
    rules: Rules, entries: Iterable[LogEntry], events: Iterable[Sequence[ShoeEvent]]
) -> bool:
    """Whether most of the long runs of the log's ranks that the capture holds come there in other suits."""
    stream, run = _first_cards(events), ""
    with_suits: Counter[bool] = Counter()
    for entry in islice(entries, _ROUNDS_TO_KNOW_THE_SUITS):
        run += encode(replay(rules, entry).cards) if isinstance(entry, RoundRecord) else ""
        if len(run) >= _RANKS_BEYOND_CHANCE:
            if not (stream.bare or lacks_suits(run)) and _holds(stream, run, by_rank=True):
                with_suits[_holds(stream, run, by_rank=False)] += 1
            run = ""
    return with_suits[False] > with_suits[True]


def _first_cards(events: Iterable[Sequence[ShoeEvent]]) -> CardStream:
    stream = CardStream()
    for batch in events:
        stream.extend(batch)
        if stream.end > FAR:
            break
    return stream


def _holds(stream: CardStream, codes: str, *, by_rank: bool) -> bool:
    return stream.find(ranks_only(codes) if by_rank else codes, 0, FAR, by_rank) is not None
