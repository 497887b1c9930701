"""A round record as rows of cards and money, for the report and the terminal."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from shoecert.core.result import Example, Finding, Result
from shoecert.judge.shoe.pairing import UNREAD, paired
from shoecert_drivers.logs.records import BET_BEHIND
from shoecert_engine.cards import POINTS, same_card, total

from .charts import Chart
from .phrases import amount_in
from .size_limits import Cut, SizeLimit
from .timeline import KEY, chart_of

_ROWS, _BETS = 24, 3
_OF_INSURANCE = ("insurance-offer", "insurance-cost", "insurance-win", "insurance-lose")


class Row(NamedTuple):
    name: str
    player: str | None = None
    cards: Sequence[str] = ()
    play: str = ""
    stake: str = ""
    returned: str = ""
    due: str = ""
    marked: bool = False

    @property
    def total(self) -> int | str:
        return total(self.cards) if self.cards and all(card in POINTS for card in self.cards) else ""


class Pair(NamedTuple):
    """One place in the order of the draw."""

    due: str | None
    read: str | None

    @property
    def differs(self) -> bool:
        return self.read != UNREAD and not (self.due and self.read and same_card(self.due, self.read))


@dataclass(frozen=True)
class DrawnRound:
    example: Example
    findings: list[Finding]

    def rows(self, limit: SizeLimit) -> Cut[Row]:
        """Where not all fit, the rows with findings are kept."""
        rows = round_rows(self.example.record, self.findings, self.example.covered)
        kept = limit.cut(sorted(range(len(rows)), key=lambda n: n > 0 and not rows[n].marked), _ROWS)
        return Cut([rows[n] for n in sorted(kept.shown)], kept.left)

    @property
    def draw(self) -> list[Pair]:
        """The order that the deal needs beside what the shoe read. Empty unless both are known."""
        due, read = self.example.due_order, self.example.shoe_read
        return aligned(due, read) if due and read else []

    @property
    def timeline(self) -> Chart | None:
        return chart_of(self.example.record, self.findings)

    timeline_key = KEY


def drawn_rounds(result: Result) -> tuple[list[DrawnRound], int]:
    """The smallest round of each cause and then the others that were kept, and how many the former are."""
    findings: dict[tuple[str, str | None], list[Finding]] = {}
    for finding in result.findings:
        findings.setdefault((finding.source, finding.round), []).append(finding)
    for cause in result.causes:
        known = findings.setdefault((cause.finding.source, cause.finding.round), [])
        if cause.finding not in known:
            known.append(cause.finding)
    examples: dict[tuple[str, str], Example] = {}
    for cause in result.causes:
        # A hidden cause's order of the draw is by other settings, so a finding's takes its place.
        if (example := cause.example) and (cause.count or (example.source, example.round) not in examples):
            examples[example.source, example.round] = example
    of_causes = len(examples)
    for example in result.examples:
        examples.setdefault((example.source, example.round), example)
    return [DrawnRound(each, findings[key]) for key, each in examples.items() if key in findings], of_causes


def aligned(due: Sequence[str], read: Sequence[str]) -> list[Pair]:
    return [Pair(None if a is None else due[a], None if b is None else read[b]) for a, b in paired(due, read)]


def round_rows(
    record: Mapping[str, Any], findings: Sequence[Finding], covered: Container[str] | None
) -> list[Row]:
    """One for the dealer and one for each wager. Those that the findings are about are marked.

    Side bets and bets behind that are not `covered`, as an `Example` has it, are said to be not checked.
    """
    dealer_wrong = any((f.kind in ("dealer", "deal") or f.event_time) and f.seat is None for f in findings)
    rows = [Row("Dealer", cards=record.get("dealer", ()), marked=dealer_wrong)]
    for seat in record.get("seats", ()):
        own = [finding for finding in findings if finding.seat == seat["seat"]]
        rows += _seat_rows(seat, [finding for finding in own if finding.wager is None])
        rows += _side_rows(seat, "side_bets", [f for f in own if f.wager not in (None, BET_BEHIND)], covered)
        rows += _side_rows(seat, "behind", [f for f in own if f.wager == BET_BEHIND], covered)
    return rows


def _seat_rows(seat: Mapping[str, Any], findings: Sequence[Finding]) -> Iterator[Row]:
    name, player, hands = f"Seat {seat['seat']}", seat.get("player"), seat.get("hands", ())
    handless = [finding for finding in findings if finding.hand is None]
    on_insurance = [f for f in handless if "insurance" in seat and f.topic in _OF_INSURANCE]
    on_seat = [f for f in handless if f not in on_insurance]
    for number, hand in enumerate(hands, 1):
        own = [finding for finding in findings if finding.hand == number]
        play = ", ".join([*hand["actions"], *["timed out"] * hand.get("timed_out", False)])
        play += " (outside the rules)" * ("outside_rules" in hand)
        marked = bool(own or (on_seat and "returned" not in seat))
        label = f"{name}, hand {number}" if len(hands) > 1 else name
        yield Row(label, player, hand["cards"], play, *_money(hand, seat), _due(own), marked)
    if "insurance" in seat:
        yield Row(
            name,
            None,
            (),
            "insurance",
            *_money(seat["insurance"], seat),
            _due(on_insurance),
            bool(on_insurance),
        )
    if "returned" in seat or not hands:
        stake = "" if hands else seat.get("stake", "")
        yield Row(
            name, player, (), "the seat in all", stake, seat.get("returned", ""), _due(on_seat), bool(on_seat)
        )


def _side_rows(
    seat: Mapping[str, Any], key: str, findings: Sequence[Finding], covered: Container[str] | None
) -> Iterator[Row]:
    """The first few of a seat's side bets or bets behind, and any that a finding is about."""
    name, bets, blamed = (
        f"Seat {seat['seat']}",
        seat.get(key, ()),
        {finding.wager_number for finding in findings},
    )
    shown = [(number, bet) for number, bet in enumerate(bets, 1) if number <= _BETS or number in blamed]
    for number, bet in shown:
        called = BET_BEHIND if key == "behind" else bet.get("name", "")
        play = called if key == "behind" else f"side bet {called}".strip()
        if "follows" in bet:
            play += f", following {' and '.join(f'{each}s' for each in bet['follows']) or 'nothing'}"
        play += " (not checked)" * (covered is not None and called not in covered)
        own = [finding for finding in findings if finding.wager_number == number]
        on_insurance = [f for f in own if "insurance" in bet and f.topic in _OF_INSURANCE]
        on_bet = [finding for finding in own if finding not in on_insurance]
        payer = bet if "currency" in bet else seat
        yield Row(name, bet.get("player"), (), play, *_money(bet, payer), _due(on_bet), bool(on_bet))
        if "insurance" in bet:
            money = _money(bet["insurance"], payer)
            yield Row(
                name,
                bet.get("player"),
                (),
                "insurance behind",
                *money,
                _due(on_insurance),
                bool(on_insurance),
            )
    if len(bets) > len(shown):
        yield Row(name, play=f"and {len(bets) - len(shown):,} more, in the log")


def _money(wager: Mapping[str, Any], payer: Mapping[str, Any]) -> tuple[str, str]:
    """The stake bears the currency for its whole row."""
    stake = wager.get("stake")
    return amount_in(stake, payer.get("currency")) if stake else "", wager.get("returned", "")


def _due(findings: Sequence[Finding]) -> str:
    return next((finding.expected or "" for finding in findings if finding.kind == "payout"), "")
