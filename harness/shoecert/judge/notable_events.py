"""What a log holds beside its play: things that no rule covers, and things that a person should look at."""

from collections import Counter
from collections.abc import Iterator, Sequence

from shoecert.core.reasons import Reason, counted, event, gap
from shoecert.core.result import FINDINGS_IN_RESULT
from shoecert_drivers.logs.records import BET_BEHIND, SIDE_BET, TIMED_OUT, TYPED, RoundRecord

from .verdict import RoundVerdict

KEYS_NAMED = 30
_NOT_JUDGED = {
    TYPED: gap(
        "typed-rounds", "The table's own records: the operator typed the dealer's cards and the payments."
    ),
    SIDE_BET: gap("side-bets", "{count:side bet}: these rules do not cover them."),
    BET_BEHIND: gap("bets-behind", "{count:bet} behind a seat: these rules do not cover them."),
    TIMED_OUT: gap(
        "timed-out",
        "Whether the table chose rightly for {count:timed-out hand}, and waited long enough. "
        "Its choices were judged as a player's would be.",
    ),
}


class NotableEvents:
    def __init__(self) -> None:
        self._listed: list[Reason] = []
        self.without_shoe_id = 0
        self._counts: Counter[str] = Counter()
        self._ignored_keys: dict[str, None] = {}
        self._current_shoe: dict[str | None, str | None] = {}

    def add(self, record: RoundRecord, verdict: RoundVerdict) -> None:
        for thing in record.unjudged:
            self._counts[thing] += 1
        for key in record.ignored_keys:
            if len(self._ignored_keys) <= KEYS_NAMED:
                self._ignored_keys[key] = None
        if record.resettled is not None:
            self._list("resettled", record, "was resettled: ", record.resettled)
        if verdict.dealt_before:
            return
        if record.shoe is None:
            self.without_shoe_id += 1
        if record.corrected:
            changes = ", ".join(f"{was} to {now}" for was, now in record.corrected)
            self._list("corrected", record, f"had a card corrected: {changes}")
        if verdict.replay is not None and not verdict.replay.in_order:
            if record.void is not None and record.cards:
                self._list("void", record, "was void after the deal: ", record.void)
            elif not record.seats and record.dealer:
                self._list("void", record, "drew cards with no seat playing")
        burned = record.burned or verdict.burns_marked
        if burned and record.table in self._current_shoe and self._current_shoe[record.table] == record.shoe:
            self._list("burn", record, f"came after {counted(burned, 'card')} burned in mid-shoe")
        self._current_shoe[record.table] = record.shoe

    def _list(self, sort: str, record: RoundRecord, what: str, note: str = "") -> None:
        """`note` is the log's own words, which may name a person."""
        self._counts[sort] += 1
        if len(self._listed) < FINDINGS_IN_RESULT:
            text = "Round {round} ({source}) {what}{note}"
            self._listed.append(
                event(f"listed-{sort}", text, round=record.round, source=record.source, what=what, note=note)
            )

    def reasons(self, shuffle: str) -> Iterator[Reason]:
        seen = self._counts
        yield from (reason(count=seen[thing]) for thing, reason in _NOT_JUDGED.items() if seen[thing])
        if self.without_shoe_id and shuffle == "per-shoe":
            text = "Copies of a card in the pack, over {count:round} with no shoe id."
            yield gap("no-shoe-id", text, count=self.without_shoe_id)
        places = (("void", "after the deal"), ("burn", "in mid-shoe"))
        listed = [f"{counted(seen[sort], sort)} {place}" for sort, place in places if seen[sort]]
        listed += [counted(seen[sort], f"{sort} round") for sort in ("corrected", "resettled") if seen[sort]]
        if listed:
            yield gap(
                "events",
                "The reasons for {events}.",
                "Review them: --verbose and the report list them.",
                events=" and ".join(listed),
            )
        if keys := list(self._ignored_keys):
            text = "Keys of the log that the format does not have: {keys}."
            yield gap("unknown-keys", text, keys=first_keys(keys))
        yield from self._listed


def first_keys(keys: Sequence[str]) -> str:
    return ", ".join(keys[:KEYS_NAMED]) + " and more" * (len(keys) > KEYS_NAMED)
