"""What a log holds beside its play: things that no rule covers, and things that a person should look at."""

from collections import Counter
from collections.abc import Iterator, Sequence

from shoecert.core.reasons import Reason, blocking, counted, event, gap, routine
from shoecert.core.result import FINDINGS_IN_RESULT
from shoecert_drivers.logs.records import BET_BEHIND, SIDE_BET, TIMED_OUT, TYPED, RoundRecord
from shoecert_engine.cards import Card
from shoecert_engine.settings import Rules

from .omissions import Omissions
from .rounds.handling import NEW_DEALER
from .verdict import RoundVerdict

KEYS_NAMED = 30
_ROUNDS_TO_RATE_VOIDS = 50
_REVIEW = "Review them: --verbose and the report list them."
RESETTLED = gap("resettled", "The reasons for {count:resettlement}.", _REVIEW)
TOO_MANY_VOIDS = blocking(
    "too-many-voids",
    "{count} of {rounds:round}{where} were void after the deal, which is over {percent}%.",
    "Have the table explain them. If you accept that, raise max_void_percent.",
)
SIDE_BETS_UNCHECKED = gap(
    "side-bets",
    "{count:side bet}: these rules do not cover them.",
    "Define each with [[side_bet]] in a profile.",
)
BEHIND_UNCHECKED = gap(
    "bets-behind",
    "{count:bet} behind a seat: these rules do not cover them.",
    "Set bet_behind to check them.",
)
_TYPED_ROUNDS = gap(
    "typed-rounds", "The table's own records: the operator typed the dealer's cards and the payments."
)
_TIMED_OUT = gap(
    "timed-out",
    "Whether the table chose rightly for {count:timed-out hand}, and waited long enough. "
    "Its choices were judged as a player's would be.",
    "Set timeout_decision to check them.",
)
_TIME_ALLOWED = routine("time-allowed", "Whether the table waited long enough for {count:timed-out hand}.")


class NotableEvents:
    def __init__(self) -> None:
        self._listed: list[Reason] = []
        self.without_shoe_id = 0
        self._counts: Counter[str] = Counter()
        self._ignored_keys: dict[str, None] = {}
        self._rounds: Counter[str | None] = Counter()
        self._voids: Counter[str | None] = Counter()
        self.omissions = Omissions()

    def add(self, record: RoundRecord, verdict: RoundVerdict) -> None:
        corrected = record.corrected
        if record.extras or record.ignored_keys or record.resettlements or record.resettled is not None:
            corrected = self._add_records(record)
        if verdict.dealt_before:
            return
        self._rounds[record.table] += 1
        if record.timeline or record.lacks:
            self.omissions.add(record)
        if record.shoe is None:
            self.without_shoe_id += 1
        if corrected:
            changes = ", ".join(f"{was} to {now}" for was, now in corrected)
            self._list("corrected", record, f"had a card corrected: {changes}")
        if verdict.replay is not None and (verdict.replay.voided_later or not verdict.replay.in_order):
            last = record.resettlements[-1] if verdict.replay.voided_later else record
            if last.void is not None and _was_dealt(record):
                self._voids[record.table] += 1
                self._list("void", last, "was void after the deal: ", last.void)
            elif not record.seats and record.dealer:
                self._list("void", record, "drew cards with no seat playing")
        if verdict.handling:
            if burns := verdict.handling.unexplained:
                why = ", as a new dealer took over" * (verdict.handling.occasion == NEW_DEALER)
                self._list("burn", record, f"came after {counted(burns, 'card')} burned in mid-shoe{why}")
            if burns := verdict.handling.in_play:
                self._list("burn", record, f"had {counted(burns, 'card')} burned in the middle of its play")

    def _add_records(self, record: RoundRecord) -> tuple[tuple[Card, Card], ...]:
        """Notes what a round and its resettlements hold beside the play, and gives all their corrections."""
        extras, corrected = record.extras, record.corrected
        for later in record.resettlements:
            # What a later record repeats is counted once.
            extras = tuple((Counter(extras) | Counter(later.extras)).elements())
            corrected = tuple((Counter(corrected) | Counter(later.corrected)).elements())
        for thing in set(extras):
            self._counts[thing] += extras.count(thing)
        for each in (record, *record.resettlements):
            for key in each.ignored_keys:
                if len(self._ignored_keys) <= KEYS_NAMED:
                    self._ignored_keys[key] = None
            if each.resettled is not None:
                self._list("resettled", each, "was resettled: ", each.resettled)
        return corrected

    def _list(self, sort: str, record: RoundRecord, what: str, note: str = "") -> None:
        """`note` is the log's own words, which may name a person."""
        self._counts[sort] += 1
        if len(self._listed) < FINDINGS_IN_RESULT:
            text = "Round {round} ({source}) {what}{note}"
            self._listed.append(
                event(f"listed-{sort}", text, round=record.round, source=record.source, what=what, note=note)
            )

    def reasons(self, rules: Rules) -> Iterator[Reason]:
        seen = self._counts
        yield from self._too_many_voids(rules.max_void_percent)
        yield from self.omissions.reasons(self._rounds.total(), rules)
        not_judged = {
            TYPED: _TYPED_ROUNDS,
            SIDE_BET: None if rules.side_bets else SIDE_BETS_UNCHECKED,
            BET_BEHIND: BEHIND_UNCHECKED if rules.bet_behind == "unchecked" else None,
            TIMED_OUT: _TIMED_OUT if rules.timeout_decision == "any" else _TIME_ALLOWED,
        }
        if not_judged[TIMED_OUT] is _TIME_ALLOWED and self.omissions.judged_time_outs(
            rules, self._rounds.total()
        ):
            del not_judged[TIMED_OUT]
        yield from (
            reason(count=seen[thing]) for thing, reason in not_judged.items() if reason and seen[thing]
        )
        if self.without_shoe_id and rules.shuffle == "per-shoe":
            text = "Copies of a card in the pack, over {count:round} with no shoe id."
            yield gap("no-shoe-id", text, count=self.without_shoe_id)
        places = (("void", "after the deal"), ("burn", "in mid-shoe"))
        listed = [f"{counted(seen[sort], sort)} {place}" for sort, place in places if seen[sort]]
        listed += [counted(seen["corrected"], "corrected round")] if seen["corrected"] else []
        if listed:
            yield gap("events", "The reasons for {events}.", _REVIEW, events=" and ".join(listed))
        if seen["resettled"]:
            yield RESETTLED(count=seen["resettled"])
        if keys := list(self._ignored_keys):
            text = "Keys of the log that the format does not have: {keys}."
            yield gap("unknown-keys", text, keys=first_keys(keys))
        yield from self._listed

    def _too_many_voids(self, percent: int) -> Iterator[Reason]:
        """A table that may cancel a round once it has seen the cards can choose its results."""
        groups = [("", self._voids.total(), self._rounds.total())]
        groups += [
            (f" of table {name}", n, self._rounds[name]) for name, n in self._voids.most_common() if name
        ]
        for where, voids, rounds in groups:
            if rounds >= _ROUNDS_TO_RATE_VOIDS and 100 * voids > percent * rounds:
                yield TOO_MANY_VOIDS(count=voids, rounds=rounds, where=where, percent=percent)
                return


def _was_dealt(record: RoundRecord) -> bool:
    return bool(record.cards) or any(hand.actions for seat in record.seats for hand in seat.hands)


def first_keys(keys: Sequence[str]) -> str:
    return ", ".join(keys[:KEYS_NAMED]) + " and more" * (len(keys) > KEYS_NAMED)
