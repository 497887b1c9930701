"""The house's procedure that spans rounds: burns, penetration and the cut card."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from math import inf

from shoecert.core.reasons import Reason, counted, gap, routine
from shoecert.judge.difference import Difference
from shoecert.judge.omissions import burns_in_play
from shoecert.judge.verdict import RoundVerdict
from shoecert_drivers.logs.records import RoundRecord
from shoecert_drivers.logs.timeline import BURN, CUT_CARD
from shoecert_engine.money import format_amount
from shoecert_engine.settings import Rules

from .continuity import Outline, Place, RoundsBefore, follows, opening_number
from .handling import MID_SHOE, NEW_DEALER, NEW_SHOE, NEW_SHOE_AND_DEALER, Depth, Handling
from .procedure import PROCEDURE
from .repeats import LONGEST_OPENING_BURN

SHOE_BURN, DEALER_BURN, PENETRATION, AFTER_CUT = SETTINGS = (
    "burn_new_shoe",
    "burn_new_dealer",
    "max_penetration",
    "rounds_after_cut_card",
)
WRONG_SHOE_BURN = "a wrong burn at a new shoe"
WRONG_DEALER_BURN = "a wrong burn on taking over"
TOO_DEEP = "a round begun too deep in the shoe"
PAST_CUT_CARD = "a round too many after the cut card"

NOT_SET = routine("procedure-not-set", "House procedure, until the profile sets {settings}.")
_NOT_SHOWN = gap("procedure-not-shown", "{settings}: {because}.")
_NO_BURNS = "the log records no burns"
_NO_CUT_CARD = "the log has no cut-card events"
_STACKED = "the shoe was stacked to a plan"
_SHUFFLED = "the pack is shuffled for every round"
_NO_SHOE_ID = gap("procedure-no-shoe-id", "{settings}, in {count:round} with no shoe id.")
_NO_DEALER_ID = gap("procedure-no-dealer-id", "{settings}, in {count:round} with no dealer id.")
_MAYBE_NOT_FIRST = gap(
    "procedure-not-first",
    "{settings}, in {count:round} that may not be the first of a shoe or dealer: "
    "the log starts there, lacks a round or is out of order.",
)
_BURN_UNKNOWN = gap("procedure-burn-unknown", "{settings}, in {count:round} whose burn was not seen whole.")
_MAYBE_NEW_SHOE = gap(
    "procedure-new-shoe",
    "{settings}, in {count:round} in which the shoe was or may have been new too.",
    "Set burn_new_shoe, and log the shoe's id.",
)
_OUT_OF_ORDER = gap("procedure-out-of-order", "{settings}, in {count:round} logged out of playing order.")
_COUNT_IS_SHORT = gap(
    "procedure-short-count", "{settings}, in {count:shoe} of which the log may lack some cards."
)
_CUT_CARD_UNSEEN = gap("procedure-no-cut-card", "{settings}, in {count:shoe} with no cut-card event.")
RECENT = 12
_TABLES_KEPT = 2000


@dataclass(slots=True)
class _Table:
    depth: Depth = field(default_factory=lambda: Depth(None))
    dealer_id: str | None = None
    recent: deque[Place] = field(default_factory=lambda: deque(maxlen=RECENT))
    steady: bool = False
    """Whether a round with the same shoe and dealer and no burn needs only to be counted."""
    has_dealt: bool = False
    had_shoe_id: bool = False
    damaged: bool = False
    """Whether a record since the latest round that was dealt could not be read."""
    unbroken: bool = False
    """Whether the numbers and times show no round to be missing since then."""
    renumbered: bool = False
    """Whether the round numbers have started since then."""
    first_number: int = 1
    carried: int = 0
    """The burns since then, on records with no cards."""


class HouseProcedure:
    """Takes each verdict in the log's order, and adds its breaches and its `handling`."""

    def __init__(
        self,
        rules: Rules,
        outline: Callable[[], Outline] = Outline,
        *,
        start_bounded: bool = False,
        stacked: bool = False,
        before: RoundsBefore | None = None,
    ) -> None:
        """`outline` reads the whole log, so it is called only before a round is blamed."""
        self._rules, self._outline = rules, outline
        self._start_bounded, self._stacked, self._before = start_bounded, stacked, before
        self._set = [name for name in SETTINGS if not isinstance(getattr(rules, name), str)]
        self._per_round = rules.shuffle == "per-round"
        ruled_out = SETTINGS if stacked else (PENETRATION, AFTER_CUT) if self._per_round else ()
        self._limits: dict[str, int] = {
            name: int(getattr(rules, name) * (52 * rules.decks) // 100)
            if name == PENETRATION
            else getattr(rules, name)
            for name in self._set
            if name not in ruled_out
        }
        """In cards or rounds, for the settings that are judged."""
        self._deepest = self._limits.get(PENETRATION, inf)
        self._tables: dict[str | None, _Table] = {}
        self._unjudged: Counter[tuple[str, str]] = Counter()
        self._reasons: dict[str, Reason] = {}
        self._log_has_burns = self._capture_has_burns = self._capture_began = False
        self._has_shoes = self._has_dealers = self._has_cut_card = False

    def add(self, verdict: RoundVerdict, record: RoundRecord, cards: int) -> None:
        table = self._tables.get(record.table) or self._first_of_table(record)
        depth = table.depth
        if (
            table.steady
            and verdict.shoe is depth.shoe
            and record.dealer_id == table.dealer_id
            and cards
            and depth.cards <= self._deepest
            and not (record.burned or verdict.burned or record.timeline or record.unreliable)
            and record.resettled is None
        ):
            depth.cards += cards
        elif record.resettled is not None:
            self.lose(record.table)  # Its place in the log need not be where it was dealt.
            return
        elif cards:
            self._add_dealt(table, verdict, record, cards)
        else:
            self._add_empty(table, verdict, record)
        table.recent.append((record.round, record.time, record.shoe))

    def lose(self, name: str | None) -> None:
        """A round could not be read. If it names no table it may be any table's."""
        tables = self._tables.values() if name is None else ()
        for table in (self._tables.get(name) or self._new_table(name), *tables):
            self._break(table)

    def _break(self, table: _Table) -> None:
        table.steady, table.damaged = False, True
        if table.depth.whole:
            table.depth.whole = False
            self._not_judged(_COUNT_IS_SHORT, PENETRATION)

    def _first_of_table(self, record: RoundRecord) -> _Table:
        table, before, self._before = self._new_table(record.table), self._before, None
        if before and before.places:
            shoe = before.places[-1][2]
            # In the same shoe, the cards that came before are not known.
            table.unbroken = table.has_dealt = shoe is not None and record.shoe not in (None, shoe)
            if table.has_dealt:
                table.recent.extend(before.places)
                table.dealer_id, table.had_shoe_id = before.dealer_id, True
        return table

    def _new_table(self, name: str | None) -> _Table:
        if len(self._tables) >= _TABLES_KEPT:
            del self._tables[next(iter(self._tables))]
        unnamed = self._tables.get(None)
        table = _Table(damaged=unnamed is not None and unnamed.damaged, unbroken=not self._start_bounded)
        return self._tables.setdefault(name, table)

    def _note_place(self, table: _Table, record: RoundRecord) -> None:
        number = opening_number(record.round)
        if number is not None and number <= table.first_number:
            table.renumbered, table.first_number = True, number
        elif table.recent and not follows(table.recent, (record.round, record.time, record.shoe)):
            table.unbroken = table.renumbered = False

    def _add_empty(self, table: _Table, verdict: RoundVerdict, record: RoundRecord) -> None:
        self._note_place(table, record)
        self._log_has_burns |= record.burned is not None
        table.carried += record.burned or len(verdict.burned)
        table.steady = False
        if verdict.shoe is table.depth.shoe and any(event.event == CUT_CARD for event in record.timeline):
            self._note_cut_card(table.depth)

    def _add_dealt(self, table: _Table, verdict: RoundVerdict, record: RoundRecord, cards: int) -> None:
        shoe = verdict.shoe
        other_shoe = shoe is not None and shoe is not table.depth.shoe
        other_dealer = record.dealer_id is not None and record.dealer_id != table.dealer_id
        is_change = other_shoe or other_dealer or not table.has_dealt
        if is_change:
            self._note_place(table, record)
        burned, seen_whole = self._burned(table, verdict, record, other_shoe=other_shoe)
        occasion = MID_SHOE
        if is_change:
            occasion_shown = self._occasion(table, verdict, record, burned, other_shoe, other_dealer)
            if other_shoe:
                self._change_shoe(table, verdict, is_first=occasion_shown is not None)
            if occasion_shown is None:
                self._not_judged(_MAYBE_NOT_FIRST, *[SHOE_BURN] * other_shoe, *[DEALER_BURN] * other_dealer)
            else:
                self._judge_burn(table, verdict, record, occasion_shown, burned if seen_whole else None)
            occasion = occasion_shown or ""
        depth, events = table.depth, {event.event for event in record.timeline}
        in_play = burns_in_play(record.timeline) if BURN in events else 0
        if shoe is not None:
            depth.dealer_id = record.dealer_id
            depth.cards += 0 if record.unreliable else burned
            self._judge_depth(depth, verdict, record)
            depth.cards += 0 if record.unreliable else cards + in_play
            # In a shoe's first round it may be the old shoe's.
            if CUT_CARD in events and not other_shoe:
                self._note_cut_card(depth)
        self._has_cut_card |= CUT_CARD in events
        if is_change or burned or in_play:
            is_due = other_shoe or not table.has_dealt or (other_dealer and DEALER_BURN in self._limits)
            verdict.handling = Handling(
                None if shoe is None or self._stacked or self._per_round else depth,
                None if self._stacked else occasion or None,
                burned if seen_whole else None,
                self._log_has_burns or self._capture_has_burns,
                0 if is_due else burned,
                in_play,
            )
        self._move_on(table, verdict, record)

    def _move_on(self, table: _Table, verdict: RoundVerdict, record: RoundRecord) -> None:
        table.dealer_id, table.had_shoe_id = record.dealer_id, verdict.shoe is not None
        table.has_dealt = table.unbroken = True
        table.renumbered, table.damaged, table.carried = False, False, 0
        table.steady = verdict.shoe is table.depth.shoe and table.depth.after_cut_card is None
        if verdict.shoe is None and self._not_judged(_NO_SHOE_ID, SHOE_BURN, PENETRATION, AFTER_CUT):
            table.steady = False
        if record.dealer_id is None and self._not_judged(_NO_DEALER_ID, DEALER_BURN):
            table.steady = False
        self._has_shoes |= verdict.shoe is not None
        self._has_dealers |= record.dealer_id is not None
        if record.unreliable or record.incomplete:
            self._break(table)

    def _burned(
        self, table: _Table, verdict: RoundVerdict, record: RoundRecord, *, other_shoe: bool
    ) -> tuple[int, bool]:
        """The cards burned since the table's last round, and whether that is known to be all of them."""
        marked, began = len(verdict.burned), self._capture_began
        self._capture_began |= verdict.witnessed
        self._log_has_burns |= record.burned is not None
        self._capture_has_burns |= bool(marked) and record.burned is None
        is_sound = not (record.incomplete or record.unreliable)
        if record.burned is not None:
            return table.carried + record.burned, is_sound
        if other_shoe and marked > LONGEST_OPENING_BURN:
            return table.carried, False  # It is the rest of the shoe before.
        if marked or not self._log_has_burns:
            # The capture alone counts them, and it may have begun or broken off in the burn.
            agrees = verdict.unchecked is None and not any(d.card_number for d in verdict.differences)
            is_sound &= agrees and (began or bool(marked) or not verdict.witnessed)
        return table.carried + marked, is_sound

    def _occasion(
        self,
        table: _Table,
        verdict: RoundVerdict,
        record: RoundRecord,
        burned: int,
        other_shoe: bool,
        other_dealer: bool,
    ) -> str | None:
        """What this round is known to be the first of."""
        if table.damaged:
            return None
        if not other_shoe:
            return NEW_DEALER if other_dealer and table.unbroken and table.dealer_id is not None else None
        assert verdict.shoe is not None
        if table.has_dealt:
            shown = table.unbroken and table.had_shoe_id
        else:
            on_taking_over = burned == self._limits.get(DEALER_BURN) != self._limits.get(SHOE_BURN)
            shown = table.unbroken and burned > 0 and not on_taking_over
        if verdict.shoe.resumed or not (shown or table.renumbered):
            return None
        return NEW_SHOE_AND_DEALER if other_dealer or record.dealer_id is None else NEW_SHOE

    def _change_shoe(self, table: _Table, verdict: RoundVerdict, *, is_first: bool) -> None:
        old, table.depth = table.depth, Depth(verdict.shoe, whole=is_first)
        old.ended = is_first
        if old.shoe and old.after_cut_card is None:
            self._not_judged(_CUT_CARD_UNSEEN, AFTER_CUT)
        if not is_first:
            self._not_judged(_COUNT_IS_SHORT, PENETRATION)

    def _note_cut_card(self, depth: Depth) -> None:
        self._has_cut_card = True
        if depth.shoe and depth.after_cut_card is None:
            depth.after_cut_card = 0

    def _judge_burn(
        self, table: _Table, verdict: RoundVerdict, record: RoundRecord, occasion: str, burned: int | None
    ) -> None:
        for_shoe, for_dealer = self._limits.get(SHOE_BURN), self._limits.get(DEALER_BURN)
        setting = DEALER_BURN if occasion == NEW_DEALER else SHOE_BURN
        if setting not in self._limits:
            if occasion == NEW_SHOE_AND_DEALER and record.dealer_id is not None:
                self._not_judged(_MAYBE_NEW_SHOE, DEALER_BURN)
            return
        due = [self._limits[setting]]
        shoe_unknown = verdict.shoe is None and not self._per_round
        if (
            for_shoe is not None
            and for_dealer is not None
            and (shoe_unknown or occasion == NEW_SHOE_AND_DEALER)
        ):
            due = list(dict.fromkeys([*due, for_shoe, for_shoe + for_dealer]))
        if burned in due:
            return
        if burned is None or not (burned or self._records_burns(verdict)):
            self._not_judged(_BURN_UNKNOWN, setting)
        elif shoe_unknown and for_shoe is None:
            self._not_judged(_MAYBE_NEW_SHOE, setting)
        elif not self._outline().in_order(record, verdict.shoe):
            self._not_judged(_OUT_OF_ORDER, setting)
        else:
            verdict.differences.append(_wrong_burn(setting, burned, due))

    def _records_burns(self, verdict: RoundVerdict) -> bool:
        """A round log leaves out a burn of no cards."""
        if not self._log_has_burns:
            outline = self._outline()
            self._log_has_burns = outline.has_burns
            self._capture_has_burns |= outline.has_burn_marks
        return self._log_has_burns or (self._capture_has_burns and verdict.witnessed)

    def _judge_depth(self, depth: Depth, verdict: RoundVerdict, record: RoundRecord) -> None:
        found = []
        if depth.cards > self._deepest:
            found.append(_too_deep(self._rules, depth))
        if depth.after_cut_card is not None:
            depth.after_cut_card += 1
            if depth.after_cut_card > self._limits.get(AFTER_CUT, inf):
                found.append(_past_cut_card(depth.after_cut_card, self._limits[AFTER_CUT]))
        if not found:
            return
        if self._outline().in_order(record, verdict.shoe):
            verdict.differences += found
        else:
            self._not_judged(_OUT_OF_ORDER, *(each.setting or "" for each in found))

    def _not_judged(self, why: Reason, *settings: str) -> bool:
        """Counts it for those of the settings that are judged, and says whether there are any."""
        judged = [name for name in settings if name in self._limits]
        for name in judged:
            self._reasons[why.code] = why
            self._unjudged[why.code, name] += 1
        return bool(judged)

    def reasons(self) -> Iterator[Reason]:
        if not any(table.has_dealt for table in self._tables.values()):
            return
        has_burns = self._log_has_burns or self._capture_has_burns
        if not has_burns and self._limits.keys() & {SHOE_BURN, DEALER_BURN}:
            has_burns = self._outline().has_burns
        not_shown: dict[str, list[str]] = {}
        for name in self._set:
            if name not in self._limits:
                not_shown.setdefault(_STACKED if self._stacked else _SHUFFLED, []).append(name)
            elif name in (SHOE_BURN, DEALER_BURN) and not has_burns:
                not_shown.setdefault(_NO_BURNS, []).append(name)
            elif name == AFTER_CUT and not self._has_cut_card:
                not_shown.setdefault(_NO_CUT_CARD, []).append(name)
        yield from (_NOT_SHOWN(settings=names, because=why) for why, names in not_shown.items())
        said = {name for names in not_shown.values() for name in names}
        in_part: dict[tuple[str, int], list[str]] = {}
        for (code, name), count in self._unjudged.items():
            if name not in said:
                in_part.setdefault((code, count), []).append(name)
        yield from (
            self._reasons[code](settings=names, count=count) for (code, count), names in in_part.items()
        )
        measured = {
            SHOE_BURN: has_burns and self._has_shoes,
            DEALER_BURN: has_burns and self._has_dealers,
            PENETRATION: self._has_shoes and not self._per_round,
            AFTER_CUT: self._has_cut_card and not self._per_round,
        }
        if not self._stacked and (unset := [n for n in SETTINGS if measured[n] and n not in self._set]):
            yield NOT_SET(settings=unset)


def _breach(setting: str, cause: str, text: str, expected: str, observed: str) -> Difference:
    text = f"{text} ({setting})"
    return Difference(PROCEDURE, None, cause, text, expected, observed, setting=setting, under_any_rules=True)


def _wrong_burn(setting: str, burned: int, due: list[int]) -> Difference:
    cause, whose = (WRONG_SHOE_BURN, "shoe") if setting == SHOE_BURN else (WRONG_DEALER_BURN, "dealer")
    expected = " or ".join(map(str, due))
    text = (
        f"{counted(burned, 'card')} {'was' if burned == 1 else 'were'} burned before the {whose}'s first round, "
        f"but the house burns {expected}"
    )
    return _breach(setting, cause, text, expected, str(burned))


def _too_deep(rules: Rules, depth: Depth) -> Difference:
    pack, most = 52 * rules.decks, f"{format_amount(Decimal(rules.max_penetration))}%"
    # Rounded up, so that it never reads as equal to the limit.
    share = f"{format_amount(Decimal(-(-1000 * depth.cards // pack)).scaleb(-1))}%"
    text = (
        f"the round began with {'' if depth.whole else 'at least '}{depth.cards} of {pack} cards dealt, "
        f"or {share}, but the house allows {most}"
    )
    return _breach(PENETRATION, TOO_DEEP, text, f"at most {most}", share)


def _past_cut_card(rounds: int, most: int) -> Difference:
    text = f"it makes {counted(rounds, 'further round')} after the cut card, but the house allows {most}"
    return _breach(AFTER_CUT, PAST_CUT_CARD, text, f"at most {most}", str(rounds))
