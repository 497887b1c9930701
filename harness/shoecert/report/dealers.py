"""The dealers' table as rows of text, which the terminal and the report lay out alike."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from shoecert.core.dealing import Count, DealerFigures, Dealing, ShoeHandling, Work
from shoecert.core.reasons import counted
from shoecert.judge.dealers.habits import span_of
from shoecert.judge.dealers.standing_out import LEVEL

MARK = "*"
MARK_MEANS = (
    f"{MARK} More than the other dealers, beyond chance. Among dealers who are alike, the chance of any mark "
    f"is at most {LEVEL:.0%}. A mark does not alter the verdict."
)
_UNNAMED = "(no id)"
_COUNTS: tuple[Count, ...] = ("errors", "voids", "corrections")
_WORK = ("Rounds", "Errors", "Voids", "Corrections", "Rounds/h")


class Rows(NamedTuple):
    heads: list[str]
    rows: list[list[str]]


def _without_empty_columns(heads: list[str], rows: list[list[str]]) -> Rows:
    used = [place for place in range(len(heads)) if any(row[place] for row in rows)]
    kept = [[row[place] for place in used] for row in rows]
    return Rows([heads[place] for place in used], kept if len(used) > 1 else [])


def _work(work: Work) -> list[str]:
    marked = work.stands_out if isinstance(work, DealerFigures) else {}
    counts = [f"{getattr(work, what):,}{MARK * (what in marked)}" for what in _COUNTS]
    return [f"{work.rounds:,}", *counts, f"{work.rounds_an_hour:,.0f}" if work.rounds_an_hour else ""]


def _number(value: int | None) -> str:
    return "" if value is None else f"{value:,}"


def _burns(burns: Mapping[int, int]) -> str:
    return f"{span_of(burns)} ({sum(burns.values()):,}×)" if burns else ""


def summary(dealing: Dealing) -> Rows:
    rows = [
        [name, *_work(each), span_of(each.burns_new_shoe), _number(each.deepest)]
        for name, each in dealing.dealers.items()
    ]
    return _without_empty_columns(["Dealer", *_WORK, "Burn", "Depth"], rows)


def work(dealing: Dealing) -> Rows:
    rows = [[name, *_work(each)] for name, each in dealing.dealers.items()]
    return _without_empty_columns(["Dealer", *_WORK], rows)


def kinds(dealing: Dealing) -> Rows:
    found = sorted({kind for each in dealing.dealers.values() for kind in each.errors_by_kind})
    rows = [
        [name, *(f"{each.errors_by_kind.get(kind, 0):,}" for kind in found)]
        for name, each in dealing.dealers.items()
        if each.errors
    ]
    return _without_empty_columns(["Dealer", *map(str.capitalize, found)], rows)


def _handlers(dealing: Dealing) -> Iterator[tuple[str, ShoeHandling]]:
    yield from dealing.dealers.items()
    if dealing.unnamed:
        yield _UNNAMED, dealing.unnamed


def burns(dealing: Dealing) -> Rows:
    rows = [
        [name, *map(_burns, (each.burns_new_shoe, each.burns_taking_over, each.burns_mid_shoe))]
        for name, each in _handlers(dealing)
    ]
    return _without_empty_columns(["Dealer", "At a new shoe", "On taking over", "In mid-shoe"], rows)


def depth(dealing: Dealing) -> Rows:
    def cards(number: int | None) -> str:
        return "" if number is None else f"{number:,} ({number / dealing.pack:.0%})"

    rows = [
        [
            name,
            f"{each.shoes:,}",
            cards(each.mean_depth),
            cards(each.deepest),
            _number(each.most_rounds_after_cut_card),
        ]
        for name, each in _handlers(dealing)
        if each.shoes
    ]
    return _without_empty_columns(["Dealer", "Shoes", "Mean", "Deepest", "Most after cut card"], rows)


def periods(dealing: Dealing) -> Rows:
    rows = [[f"{number}. {each.start}", *_work(each)] for number, each in enumerate(dealing.periods, 1)]
    head = "From (UTC)" if dealing.period_unit == "minute" else "From round"
    return _without_empty_columns([head, *_WORK], rows if len(rows) > 1 else [])


def period_length(dealing: Dealing) -> str:
    length, unit = dealing.period_length or 0, dealing.period_unit or ""
    for minutes, name in ((1440, "day"), (60, "hour")) if unit == "minute" else ():
        if length >= minutes:
            return counted(length // minutes, name)
    return counted(length, unit)


def incidents(work: Work) -> int:
    return work.errors + work.voids + work.corrections


def has_trend(dealing: Dealing) -> bool:
    return len(dealing.periods) > 1 and any(map(incidents, dealing.periods))


def tables(dealing: Dealing) -> dict[str, Rows]:
    """By title. Those with nothing in them are left out."""
    every = {
        "Dealers": work(dealing),
        "Rounds with errors, by kind": kinds(dealing),
        "Cards burned, and how often": burns(dealing),
        f"Cards dealt from a shoe of {dealing.pack}": depth(dealing),
        f"All dealers, in periods of {period_length(dealing)}": periods(dealing),
    }
    return {title: table for title, table in every.items() if table.rows}


def notes(dealing: Dealing) -> Iterator[str]:
    if any(each.stands_out for each in dealing.dealers.values()):
        yield MARK_MEANS
    if dealing.shortest_time_out:
        yield f"The shortest wait before a time-out was {dealing.shortest_time_out} s."
