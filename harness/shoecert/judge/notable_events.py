"""What a log holds beside its play: things that no rule covers, and things that a person should look at."""

from collections import Counter

from shoecert.core.result import FINDINGS_IN_RESULT
from shoecert_drivers.logs.records import BET_BEHIND, IGNORED_KEY, SIDE_BET, TIMED_OUT, RoundRecord

from .difference import counted
from .verdict import RoundVerdict

_KEYS_NAMED = 30


class Oddities:
    def __init__(self) -> None:
        self.listed: list[str] = []
        self.without_shoe_id = 0
        self._counts: Counter[str] = Counter()
        self._ignored_keys: dict[str, None] = {}
        self._current_shoe: dict[str | None, str | None] = {}

    def add(self, record: RoundRecord, verdict: RoundVerdict) -> None:
        for thing in record.unjudged:
            if not thing.startswith(IGNORED_KEY):
                self._counts[thing] += 1
            elif len(self._ignored_keys) <= _KEYS_NAMED:
                self._ignored_keys[thing.removeprefix(IGNORED_KEY)] = None
        if record.resettled is not None:
            self._list("resettled", record, f"was resettled: {record.resettled}")
        if verdict.dealt_before:
            return
        if record.shoe is None:
            self.without_shoe_id += 1
        if record.corrected:
            changes = ", ".join(f"{was} to {now}" for was, now in record.corrected)
            self._list("corrected", record, f"had a card corrected: {changes}")
        if verdict.replay is not None and not verdict.replay.in_order:
            if record.void is not None and record.cards:
                self._list("void", record, f"was void after the deal: {record.void}")
            elif not record.seats and record.dealer:
                self._list("void", record, "drew cards with no seat playing")
        burned = record.burned or verdict.burns_marked
        if burned and record.table in self._current_shoe and self._current_shoe[record.table] == record.shoe:
            self._list("burn", record, f"came after {counted(burned, 'card')} burned in mid-shoe")
        self._current_shoe[record.table] = record.shoe

    def _list(self, sort: str, record: RoundRecord, what: str) -> None:
        self._counts[sort] += 1
        if len(self.listed) < FINDINGS_IN_RESULT:
            self.listed.append(f"Round {record.round} ({record.source}) {what}")

    def not_checked(self, shuffle: str) -> list[str]:
        lines, seen = [], self._counts
        if seen[SIDE_BET]:
            lines.append(f"{counted(seen[SIDE_BET], 'side bet')}: these rules do not cover them.")
        if seen[BET_BEHIND]:
            lines.append(f"{counted(seen[BET_BEHIND], 'bet')} behind a seat: these rules do not cover them.")
        if seen[TIMED_OUT]:
            lines.append(
                f"Whether the table chose rightly for {counted(seen[TIMED_OUT], 'timed-out hand')}, and waited "
                "long enough. Its choices were judged as a player's would be."
            )
        if self.without_shoe_id and shuffle == "per-shoe":
            rounds = counted(self.without_shoe_id, "round")
            lines.append(f"Copies of a card in the pack, over {rounds} with no shoe id.")
        places = (("void", "after the deal"), ("burn", "in mid-shoe"))
        if odd := [f"{counted(seen[sort], sort)} {place}" for sort, place in places if seen[sort]]:
            lines.append(f"The reasons for {' and '.join(odd)}. They are listed.")
        for sort in ("corrected", "resettled"):
            if seen[sort]:
                lines.append(f"The reasons for {counted(seen[sort], f'{sort} round')}. They are listed.")
        if keys := list(self._ignored_keys):
            more = " and more" if len(keys) > _KEYS_NAMED else ""
            lines.append(
                f"Keys of the log that the format does not have: {', '.join(keys[:_KEYS_NAMED])}{more}."
            )
        return lines
