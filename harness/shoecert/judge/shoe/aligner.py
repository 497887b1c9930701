"""Aligns the logged rounds with the shoe's stream, so that one fault blames one round."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from shoecert.core.reasons import Reason, blocking
from shoecert.judge.difference import Difference
from shoecert.judge.verdict import RoundVerdict
from shoecert_drivers.logs.records import LogEntry, RoundRecord
from shoecert_drivers.shoes.events import ShoeEvent
from shoecert_engine.cards import Card, same_card

from .card_stream import UNREAD_CODE, CardStream, decode, encode
from .faults import (
    DOUBLED,
    DROPPED,
    NOT_LOGGED,
    NOT_SEEN,
    before_round,
    listed,
    shoe_difference,
    within_round,
)
from .fitting import ABSENT, CUT, EXACT, FAR, NEAR, UNSEEN, WRONG, Fit, Fitter, Wanted

STARTS_LATE = blocking("not-in-capture", "not in the capture, which starts later or is from another table")
ENDS_EARLY = blocking("capture-ends-early", "the capture ends too early")
LINK_DOWN = blocking("link-down", "the link to the shoe was down")
GARBLED = blocking(
    "garbled",
    "the shoe's messages were garbled or cut, which could hide a card",
    "Check the cable. --from-round and --to-round select the sound part.",
)
NOT_READ = blocking("card-not-read", "the shoe could not read a card")

_LOOKAHEAD_ROUNDS, _LOOKAHEAD_CARDS, _LOOKAHEAD_MOST = 3, 16, 40
_MOST_LEFT_OUT = 3
_CARDS_BEYOND_CHANCE, _ROUNDS_LOST_TO_DOUBT = 16, 5
_NO_CARDS = Wanted("", True, None)
"""For a round that drew nothing from this shoe, and only keeps its place in the order."""

Picker = Callable[[LogEntry], bool]


class Aligner:
    """Rounds and shoe events go in as they come, in any interleaving. Verdicts come out in log order."""

    def __init__(self, *, eager: bool = False, spares: bool = False, locate: Picker | None = None) -> None:
        """`eager` decides on the cards so far, for a live view. `spares` excuses cards between rounds.

        `locate` picks the rounds whose verdicts get a `place`.
        """
        self.stream = CardStream()
        self._log_ended = False
        self._wants_cards = False
        """Whether the next verdict waits on the shoe, not on the log."""
        self.cards_before_log = 0
        self.burn_missed = False
        """Whether the capture starts inside the burn before the first round."""
        self.hidden_before_log = False
        """Whether noise before the first round could hide a card."""
        self.position = 0
        self.last: RoundVerdict | None = None
        """The latest round placed. It is held back, since the next may show that a fault was its."""
        self.pending: deque[tuple[RoundVerdict, Wanted | None]] = deque()
        self._fitter = Fitter(self.stream)
        self._eager, self._locate = eager, locate
        self._spares = self._loose = spares
        self._lost_rounds = self._lost_cards = 0
        self._found = self._missing = self._agreed_from = 0
        self._beyond_chance = False

    @property
    def matched_by_chance(self) -> bool:
        """Whether the few rounds found are what any table's capture would hold, above all one with no suits."""
        return (
            not self._beyond_chance
            and self._found > 0
            and self._missing >= max(self._found, _ROUNDS_LOST_TO_DOUBT)
        )

    @property
    def cards_after_log(self) -> int:
        return 0 if self._loose else self.stream.end - self.position

    @property
    def disputed(self) -> RoundVerdict | None:
        """The round whose cards have come and do not fit, while later rounds are awaited to place it."""
        if not self.pending or (wanted := self.pending[0][1]) is None:
            return None
        due = self._fitter.due_start(wanted, self.position) + len(wanted.codes)
        return self.pending[0][0] if self.stream.end >= due else None

    def add_rounds(self, verdicts: Iterable[RoundVerdict]) -> Iterator[RoundVerdict]:
        """Take the log's next rounds, and give the verdicts that are now final."""
        for verdict in verdicts:
            wanted = None
            if verdict.drew_nothing:
                wanted = _NO_CARDS
            elif verdict.replay is not None and isinstance(verdict.entry, RoundRecord):
                wanted = Wanted(encode(verdict.replay.cards), verdict.replay.in_order, verdict.entry.burned)
            self.pending.append((verdict, wanted))
        return self._ready()

    def add_events(self, events: Sequence[ShoeEvent] | None) -> Iterator[RoundVerdict]:
        """The same for the shoe's next events, or None at the end of its stream."""
        if events is None:
            self.stream.ended = True
        else:
            self.stream.extend(events)
        return self._ready()

    def run(
        self, blocks: Iterable[Iterable[RoundVerdict]], events: Iterable[Sequence[ShoeEvent]]
    ) -> Iterator[list[RoundVerdict]]:
        """Align two recorded streams, taking from the shoe's only as much as the log needs."""
        batches = iter(events)
        for block in blocks:
            yield [*self.add_rounds(block)]
            while self._wants_cards:
                yield [*self.add_events(next(batches, None))]
        self._log_ended = True
        yield [*self._ready()]
        while not self.stream.ended:
            yield [*self.add_events(next(batches, None))]
            if not self.pending and self.last is None:
                self.stream.discard(self.stream.end)

    def _ready(self) -> Iterator[RoundVerdict]:
        """The verdicts that nothing still to come can change."""
        self._wants_cards = False
        while self.pending:
            yield from self._place_plain_rounds()
            if not self.pending:
                break
            verdict, wanted = self.pending[0]
            if wanted is None:
                self._loose = True
            elif wanted is not _NO_CARDS and not self._place(verdict, wanted):
                return
            self.pending.popleft()
            done, self.last = self.last, verdict
            if done is not None:
                yield done
        if self._log_ended and self.last is not None and self._has_cards(2):
            if self.cards_after_log == 1 and self._blame_repeat(self.last, _NO_CARDS):
                self.position += 1
            done, self.last = self.last, None
            yield done

    def _place_plain_rounds(self) -> list[RoundVerdict]:
        """A short cut for rounds whose cards are simply next, with no mark. Gives the verdicts that are now final."""
        start, pending, placed = self.position, self.pending, []
        ahead = self.stream.unmarked_from(start)
        while pending:
            verdict, wanted = pending[0]
            at = self.position
            if (
                not (wanted and wanted.codes)
                or wanted.burned
                or not ahead.startswith(wanted.codes, at - start)
            ):
                break
            self._witness(verdict, at, end := at + len(wanted.codes))
            self.position = end
            placed.append(pending.popleft()[0])
        if not placed:
            return []
        self._advance(self.position, len(placed))
        done, self.last = self.last, placed.pop()
        return placed if done is None else [done, *placed]

    def _place(self, verdict: RoundVerdict, wanted: Wanted) -> bool:
        stream, at = self.stream, self.position
        if not self._has_cards(self._fitter.due_start(wanted, at) - at + len(wanted.codes)):
            return False
        fit = self._fitter.exact(wanted, at)
        if fit is None and at == stream.end:
            fit = Fit(0, at, at, CUT)
        if fit is None:
            ahead = self._lookahead()
            if ahead is None:
                return False
            reach = FAR if self._time_to_look_far() else NEAR
            needed = sum(len(w.codes) + (w.burned or 0) for w in ahead if w) if self._eager else reach + NEAR
            if not self._has_cards(needed):
                return False
            if self._undo_swap_with_next(verdict, wanted):
                return True
            last = self._log_ended and len(ahead) == len(self.pending)
            fit = self._fitter.best(ahead, at, self._loose, reach, last)
        self._commit(verdict, wanted, fit)
        return True

    def _has_cards(self, count: int) -> bool:
        self._wants_cards = not self.stream.ended and self.stream.end < self.position + count
        return not self._wants_cards

    def _lookahead(self) -> list[Wanted | None] | None:
        """The rounds to place together, or None while the log has too few to be sure by."""
        ahead: list[Wanted | None] = []
        for _, wanted in self.pending:
            ahead.append(wanted)
            sizes = [len(w.codes) for w in ahead if w and w.codes]
            enough = len(sizes) >= _LOOKAHEAD_ROUNDS and sum(sizes) >= _LOOKAHEAD_CARDS
            if enough or len(ahead) == _LOOKAHEAD_MOST:
                # One more shows whether the log ends here, whenever that becomes known.
                return ahead if self._log_ended or self._eager or len(self.pending) > len(ahead) else None
        return ahead if self._log_ended else None

    def _time_to_look_far(self) -> bool:
        lost = self._lost_rounds
        if lost == 0:
            return self.position == 0 or self._loose or bool(self.stream.marks(self.position, self.position))
        return lost & (lost - 1) == 0 or lost % 256 == 0

    def _witness(self, verdict: RoundVerdict, start: int, end: int) -> None:
        verdict.witnessed = True
        if self.stream.messages.unplaced:
            self.stream.messages.place(verdict.entry.round, start, end)
        if self._locate and self._locate(verdict.entry):
            verdict.place = self.stream.place(self.position, start, end)

    def _advance(self, end: int, rounds: int = 1) -> None:
        self.position, self._loose = end, self._spares
        self._lost_rounds = self._lost_cards = 0
        self._found += rounds
        self._beyond_chance = self._beyond_chance or end - self._agreed_from >= _CARDS_BEYOND_CHANCE
        self.stream.discard(end)

    def _undo_swap_with_next(self, verdict: RoundVerdict, wanted: Wanted) -> bool:
        if len(self.pending) < 2 or (following := self.pending[1][1]) is None or not following.codes:
            return False
        (codes, by_rank), (next_codes, next_by_rank) = map(self._fitter.view, (wanted, following))
        start = self._fitter.due_start(wanted, self.position)
        end = start + len(codes)
        if not codes or by_rank != next_by_rank or self._fitter.due_start(following, end) != end:
            return False
        swapped = codes[:-1] + next_codes[0] + codes[-1] + next_codes[1:]
        if self.stream.slice(start, end + len(next_codes), by_rank) != swapped:
            return False
        read = decode(self.stream.slice(end - 1, end + 1))
        self.stream.swap(end)
        self._commit(verdict, wanted, Fit(0, start, end, EXACT))
        text = (
            f"its last card and the first of round {self.pending[1][0].entry.round} should have left the "
            f"shoe as {listed(read[::-1])}, but the shoe read {listed(read)}"
        )
        self._blame(verdict, shoe_difference("two cards swapped", text, read[::-1], read), end - 1)
        return True

    def _commit(self, verdict: RoundVerdict, wanted: Wanted, fit: Fit) -> None:
        if fit.start == fit.end == self.position and wanted.codes:
            self._commit_missing(verdict, wanted, fit)
            return
        assert verdict.replay is not None
        due, read = verdict.replay.cards, decode(self.stream.slice(fit.start, fit.end))
        marks = self.stream.marks(self.position, fit.end if fit.body != EXACT else fit.end - 1)
        gap = any(mark.gap and 0 < position < self.stream.end for position, mark in marks)
        burn_inside = next((at for at, mark in marks if mark.burns and fit.start < at < fit.end), None)
        self._witness(verdict, fit.start, fit.end)
        verdict.read = read
        verdict.burned = self._burned_before(wanted, fit)
        hiding = [at for at, mark in marks if mark.may_hide]
        if self.position == 0 or self._loose:
            # The cards before this round are not held against it.
            self.hidden_before_log |= self.position == 0 and any(at <= fit.start for at in hiding)
            hiding = [at for at in hiding if at > fit.start]
        before = self._check_before(verdict, wanted, fit)
        suits_differ = fit.body == EXACT and wanted.in_order and not all(map(same_card, due, read))
        if gap:
            verdict.unchecked = LINK_DOWN
        elif fit.body == WRONG or suits_differ:
            difference, offset = within_round(due, read, wanted.in_order)
            if before or not self._blame_equal_card(verdict, wanted, fit):
                self._blame(verdict, difference, fit.start + offset)
        elif before:
            self._blame(verdict, before, self.position)
        elif burn_inside is not None:
            text = (
                f"the shoe marked a burn after card {burn_inside - fit.start}, but none is due in mid-round"
            )
            burn = Difference("shoe", None, "a burn in mid-round", text, "no burn", "a burn")
            self._blame(verdict, burn, burn_inside)
        elif fit.body != EXACT:
            verdict.unchecked = NOT_READ if fit.body == UNSEEN else self._why_cut(fit)
        elif hiding and not verdict.unchecked:
            verdict.unchecked = GARBLED
        if fit.body != EXACT or fit.start != self.position:
            self._agreed_from = fit.start if fit.body == EXACT else fit.end
        if fit.end > self.position:
            self._advance(fit.end)
            # That burn may be the one that the next round counts.
            self._loose |= burn_inside == fit.end - 1 and len(self.pending) > 1

    def _burned_before(self, wanted: Wanted, fit: Fit) -> list[Card]:
        """Unless the count is the log's, only the marks just before the round are sure to be its own."""
        start = fit.start if self._fitter.surplus(wanted, self.position, fit.start) else self.position
        marked = [card for _, mark in self.stream.marks(start, fit.start) for card in mark.burned]
        return marked + decode(self.stream.slice(start, fit.start))

    def _commit_missing(self, verdict: RoundVerdict, wanted: Wanted, fit: Fit) -> None:
        assert verdict.replay is not None
        spare = self.stream.end - self.position - self._lost_cards
        if fit.body == ABSENT and (spare > 0 or not self.stream.ended):
            due = verdict.replay.cards
            text = f"the log has {listed(due)}, but the shoe did not report these cards here"
            self._blame(verdict, shoe_difference(NOT_SEEN, text, due, []), fit.start)
        else:
            verdict.unchecked = self._why_cut(fit)
            verdict.unplaced = self.position < self.stream.end
        self._loose = self._loose or fit.body == ABSENT
        self._lost_rounds += 1
        self._missing += 1
        self._agreed_from = self.position
        self._lost_cards += len(wanted.codes)

    def _why_cut(self, fit: Fit) -> Reason:
        marks = [mark for _, mark in self.stream.marks(fit.start, fit.end)]
        if any(mark.gap for mark in marks):
            return LINK_DOWN
        if fit.start == 0 and fit.end < self.stream.end:
            return STARTS_LATE
        return GARBLED if any(mark.noise for mark in marks) and fit.end < self.stream.end else ENDS_EARLY

    def _check_before(self, verdict: RoundVerdict, wanted: Wanted, fit: Fit) -> Difference | None:
        """Account for the cards between the last round and this one."""
        at = self.position
        surplus = self._fitter.surplus(wanted, at, fit.start)
        if surplus == 0 or self._loose:
            return None
        strays = self.stream.slice(at, fit.start)
        marks = [mark for _, mark in self.stream.marks(at, fit.start)]
        marked = sum(mark.burns for mark in marks)
        adjacent = surplus == 1 and not self._burned_at(fit.start)
        doubled = adjacent and strays[-1:] == self.stream.slice(fit.start, fit.start + 1)
        if at == 0 and not doubled and (strays or not marked):
            self.cards_before_log, self.burn_missed = max(surplus, 0), surplus < 0
        elif 0 < surplus <= strays.count(UNREAD_CODE):
            verdict.unchecked = NOT_READ
        elif any(mark.gap for mark in marks):
            verdict.unchecked = LINK_DOWN
        elif surplus < 0 and any(mark.noise for mark in marks):
            verdict.unchecked = GARBLED
        elif surplus < 0 or not strays or not self._blame_last(verdict, wanted, strays[:surplus]):
            if doubled:
                return within_round(decode(strays[-1]), decode(strays[-1] * 2), in_order=True)[0]
            return before_round(decode(strays), marked, wanted.burned)
        return None

    def _blame_last(self, verdict: RoundVerdict, wanted: Wanted, strays: str) -> bool:
        """Spare cards belong to the round before if it repeats them, or if its record is short of cards."""
        last = self.last
        if last and len(strays) <= _MOST_LEFT_OUT and any(map(_short_of_cards, last.differences)):
            cards = decode(strays)
            text = f"the shoe reported {listed(cards)} at its end, but the log has no such card"
            if self._clean_last():
                self._blame(last, shoe_difference(NOT_LOGGED, text, [], cards), self.position)
            return True
        return len(strays) == 1 and self._blame_repeat(verdict, wanted)

    def _clean_last(self) -> RoundVerdict | None:
        """The round before, if it ends right here and the shoe agreed with it."""
        last = self.last
        if last is None or not last.witnessed or self._loose or self.position == 0:
            return None
        return None if any(d.card_number for d in last.differences) or last.unchecked else last

    def _blame_repeat(self, verdict: RoundVerdict, wanted: Wanted) -> bool:
        at, last = self.position, self.last
        if not (last and last.witnessed) or self._burned_at(at):
            return False
        if self.stream.slice(at - 1, at) != self.stream.slice(at, at + 1):
            return False
        (card,) = decode(self.stream.slice(at, at + 1))
        text = f"the shoe reported its last card, {card}, twice, but the log has it once"
        if wanted.codes and same_card(card, decode(wanted.codes[0])[0]):
            text += f"; round {verdict.entry.round} opens with the same card, so the fault may be there"
        self._blame(last, shoe_difference(DOUBLED, text, [card], [card, card]), at)
        return True

    def _blame_equal_card(self, verdict: RoundVerdict, wanted: Wanted, fit: Fit) -> bool:
        """One of two equal cards at the boundary between rounds is missing: the earlier round is blamed."""
        at, last = self.position, self._clean_last()
        codes, by_rank = self._fitter.view(wanted)
        if last is None or fit.start != at or self.stream.marks(at, at):
            return False
        if self.stream.slice(at - 1, fit.end, by_rank) != codes:
            return False
        (card,) = decode(self.stream.slice(at - 1, at))
        text = (
            f"it ends with {card} and round {verdict.entry.round} opens with the same card, but the shoe "
            "reported only one, so the fault is in either round"
        )
        self._blame(last, shoe_difference(DROPPED, text, [card] * 2, [card]), at - 1)
        return True

    def _burned_at(self, position: int) -> bool:
        return any(mark.burns for _, mark in self.stream.marks(position, position))

    def _blame(self, verdict: RoundVerdict, difference: Difference, position: int) -> None:
        verdict.differences.append(difference._replace(card_number=self.stream.card_number(position)))


def _short_of_cards(difference: Difference) -> bool:
    return difference.kind == "deal" or difference.stood_early
