"""Sentences that the result, the terminal and the report share."""

from collections.abc import Iterator
from decimal import Decimal

from shoecert.core.reasons import counted
from shoecert.core.statistics import (
    Group,
    LineCount,
    Measure,
    Outcome,
    Part,
    Return,
    SideBetFigures,
    Statistics,
)

NO_PROOF = "A pass is no proof of fairness: a smaller fault, or one that no test looks for, can remain."
STATUS_WORDS = {"fits": "Fits", "rejected": "Rejected", "unresolved": "Unresolved", "not_run": "Not run"}


def level(confidence: float) -> str:
    return f"{100 * confidence:.10g}%"


def p_text(p: float | None) -> str:
    return "" if p is None else "1" if p == 1 else f"{p:.2g}"


def money(amount: str, currency: str | None = None) -> str:
    whole, _, fraction = f"{Decimal(amount):,f}".partition(".")
    return f"{whole}.{fraction:0<2}" + (f" {currency}" if currency else "")


def stakes(found: Return) -> str:
    if found.in_stakes:
        return f"{counted(int(found.staked), 'opening stake')} in several currencies, each taken as 1"
    return f"opening stakes of {money(found.staked, found.currency)}"


def currency_name(currency: str | None) -> str:
    return currency or "No currency named"


def group_name(group: Group) -> str:
    if group.kind == "capture":
        return "the capture"
    return f"{group.kind} {group.name}" + (f" of table {group.table}" if group.table else "")


def measured(measure: Measure) -> str:
    if measure.observed is None or measure.expected is None:
        return measure.name
    return f"{measure.name}: {measure.observed:,} against {measure.expected:,.1f}"


def rejection(outcome: Outcome, group: Group | None = None) -> str:
    assert outcome.worst is not None
    where, worst = f", in {group_name(group)}" if group else "", outcome.worst
    return (
        f"{outcome.title}{where} ({measured(worst)}): {worst.deviation:+.1f} standard deviations, "
        f"past the limit of {worst.limit:.1f}; p ≤ {p_text(outcome.p)}."
    )


def extent(statistics: Statistics) -> str:
    counts = ((statistics.rounds, "round"), (statistics.shoes, "shoe"))
    return ", ".join([*(counted(n, noun) for n, noun in counts if n), counted(statistics.cards, "card")])


def score(statistics: Statistics) -> str:
    ran = [test for test in statistics.tests if test.status != "not_run"]
    rejected = sum(test.status == "rejected" for test in ran)
    groups = [counted(count, kind) for kind, count in statistics.groups_rejected.items() if count]
    return (
        f"{counted(len(ran), 'test')} at {level(statistics.confidence)} confidence: {rejected or 'none'} rejected"
        + (f"; {', '.join(groups)} rejected" if groups else "")
    )


def return_line(statistics: Statistics) -> str:
    exact, found = f"{statistics.theory.rtp_percent:.4f}%", statistics.returns
    if found is None:
        return f"Exact return {exact}"
    return f"Return {found.actual_percent:.2f}% ± {found.margin_percent:.2f}; exact return {exact}"


def parts(found: Return) -> list[tuple[str, Part]]:
    return [
        ("The house edge, under best play", found.house_edge),
        (f"The players’ own decisions ({money(found.insurance.amount)} of it on insurance)", found.decisions),
        *[("Rounding of payments", found.rounding)] * (found.rounding.amount != "0"),
        *(
            [("Cash-outs and bonuses, beyond the hands’ worth", found.outside_rules)]
            if found.outside_rules
            else []
        ),
        ("Wrong payments", found.wrong_payments),
        ("Chance", found.chance),
    ]


SIDE_BETS_NOTE = (
    "Expected counts and exact returns are off a full shoe. Deviations are from the packs that the bets met, "
    "where those are known. An interval stands by itself: only the test rejects."
)


def side_bet_line(bet: SideBetFigures) -> str:
    exact = f"exact return {bet.exact_percent:.4f}%"
    if not bet.placed:
        return f"{bet.name}: no bet to count; {exact}"
    actual = (
        "" if bet.actual_percent is None else f", return {bet.actual_percent:.1f}% ± {bet.margin_percent:.1f}"
    )
    return f"{bet.name}: {counted(bet.placed, 'bet')}{actual}; {exact}"


def side_bet_lines(statistics: Statistics) -> list[str]:
    return [side_bet_line(bet) for bet in statistics.side_bets if bet.placed]


def side_bet_details(bet: SideBetFigures) -> str:
    sums = [
        f"{money(each.staked, each.currency)} staked"
        + ("" if each.returned is None else f" and {money(each.returned, each.currency)} returned")
        for each in bet.sums
    ]
    text = f"In {counted(bet.rounds, 'round')}: {'; '.join(sums)}."
    if bet.in_stakes:
        text += " The return takes each stake as 1."
    if bet.win_points is not None and bet.win_points < 100 * (1 - bet.lines[-1].chance):
        text += (
            f" The chance of meeting a line would show, 99 times in 100, if off by {bet.win_points:g} points."
        )
    return text


def chance_text(line: LineCount) -> str:
    return (
        f"{100 * line.chance:.4g}%"
        if line.chance >= 1e-6 or not line.chance
        else f"1 in {1 / line.chance:,.0f}"
    )


def could_see(statistics: Statistics) -> Iterator[str]:
    power = statistics.power
    # A pack has 16 tens for each that the stated fault takes.
    if power.missing_tens is not None and power.missing_tens < 16 * power.stated_tens:
        yield f"every pack short of {power.missing_tens:g} ten-value cards"
    if power.bust_points is not None and power.bust_points < 25:
        yield f"the dealer’s bust rate off by {power.bust_points:g} points"
    if power.return_points is not None and power.return_points < 100:
        yield f"the return off by {power.return_points:g} points"


def power_line(statistics: Statistics) -> str:
    if faults := list(could_see(statistics)):
        return f"This much data would show, 99 times in 100, {', or '.join(faults)}."
    return "This much data would show only a gross fault."
