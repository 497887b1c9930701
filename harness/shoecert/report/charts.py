"""The report's charts, as plain shapes for a template to write as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, floor, log10
from typing import NamedTuple

from shoecert.core.dealing import Dealing
from shoecert.core.statistics import Measure, Point, Statistics
from shoecert_drivers.text import printable

from .dealers import incidents

_WIDE, _HALF = 660, 320
_ROW, _ROWS_OF_A_KIND, _LABEL_LENGTH = 18, 12, 22


class Shape(NamedTuple):
    tag: str
    attributes: dict[str, str]
    text: str = ""


@dataclass
class Chart:
    width: int
    height: int
    shapes: list[Shape] = field(default_factory=list)

    def add(self, tag: str, look: str, text: str = "", **numbers: float) -> None:
        attributes = {name: f"{value:.1f}" for name, value in numbers.items()}
        self.shapes.append(Shape(tag, {"class": look, **attributes}, text))

    def line(self, look: str, x1: float, y1: float, x2: float, y2: float) -> None:
        self.add("line", look, x1=x1, y1=y1, x2=x2, y2=y2)

    def path(self, tag: str, look: str, points: Sequence[tuple[float, float]]) -> None:
        self.shapes.append(
            Shape(tag, {"class": look, "points": " ".join(f"{x:.1f},{y:.1f}" for x, y in points)})
        )


class Axis:
    """Runs between round numbers that take in all the values."""

    def __init__(self, values: Sequence[float], start: float, end: float, steps: int = 6) -> None:
        rough = (max(values) - min(values) or 1) / steps
        unit = 10.0 ** floor(log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10, 20) if unit * times >= rough)
        first = floor(min(values) / step)
        self.ticks = [step * n for n in range(first, max(ceil(max(values) / step), first + 1) + 1)]
        self._start, self._end = start, end

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self._start + share * (self._end - self._start)


def _number(value: float) -> str:
    return f"{value:,.9g}".replace("-", "−")


def _grid(chart: Chart, y: Axis, left: float, unit: str = "") -> None:
    for tick in y.ticks:
        chart.line("grid" if tick else "zero", left, y(tick), chart.width - 4, y(tick))
        chart.add("text", "right soft", _number(tick) + unit, x=left - 5, y=y(tick) + 3.5)


def intervals(statistics: Statistics) -> Chart | None:
    """The return of all rounds, and of each table and dealer."""
    if (found := statistics.returns) is None:
        return None
    rows = [("All rounds", found.actual_percent, found.margin_percent, found.expected_percent)]
    for kind in ("table", "dealer"):
        for g in sorted(
            [g for g in statistics.groups if g.kind == kind][:_ROWS_OF_A_KIND], key=lambda g: g.name
        ):
            if (
                g.actual_percent is not None
                and g.margin_percent is not None
                and g.expected_percent is not None
            ):
                rows.append(
                    (f"{kind.capitalize()} {g.name}", g.actual_percent, g.margin_percent, g.expected_percent)
                )
    exact, bottom = statistics.theory.rtp_percent, 20 + _ROW * len(rows)
    ends = [end for _, actual, margin, due in rows for end in (actual - margin, actual + margin, due)]
    chart, x = Chart(_WIDE, bottom + 18), Axis([exact, *ends], 150, _WIDE - 24, 9)
    for tick in x.ticks:
        chart.line("grid", x(tick), 16, x(tick), bottom)
        chart.add("text", "middle soft", f"{_number(tick)}%", x=x(tick), y=bottom + 13)
    chart.line("exact dashed", x(exact), 14, x(exact), bottom)
    chart.add("text", "middle", f"exact {exact:.2f}%", x=x(exact), y=10)
    for place, (name, actual, margin, expected) in enumerate(rows):
        y = 18 + _ROW * (place + 0.5)
        chart.add("text", "", _label(name), x=0, y=y + 3.5)
        chart.line("interval", x(actual - margin), y, x(actual + margin), y)
        chart.add("circle", "seen", cx=x(actual), cy=y, r=3.5)
        chart.line("exact", x(expected), y - 7, x(expected), y + 7)
    return chart


def course(points: Sequence[Point]) -> Chart:
    points = [Point(rounds=0, net=0, expected=0, margin=0), *points]
    chart = Chart(_WIDE, 190)
    high = [(point.rounds, point.expected + point.margin) for point in points]
    low = [(point.rounds, point.expected - point.margin) for point in points]
    nets = [(point.rounds, point.net) for point in points]
    y = Axis([value for _, value in (*high, *low, *nets)], 168, 8)
    left = 10 + 6 * max(len(_number(tick)) for tick in y.ticks)
    x = Axis([0, max(points[-1].rounds, 8)], left, _WIDE - 24, 8)

    def placed(pairs: Sequence[tuple[int, float]]) -> list[tuple[float, float]]:
        return [(x(rounds), y(value)) for rounds, value in pairs]

    chart.path("polygon", "band", placed([*high, *reversed(low)]))
    _grid(chart, y, left)
    for tick in x.ticks:
        chart.add("text", "middle soft", _number(tick), x=x(tick), y=184)
    chart.path("polyline", "exact dashed", placed([(point.rounds, point.expected) for point in points]))
    chart.path("polyline", "course", placed(nets))
    return chart


def shares(measures: Sequence[Measure], *, wide: bool = False) -> Chart:
    """How often each thing was seen, as a bar, against its exact chance, as a line across the bar."""
    pairs = [(100 * (m.observed or 0) / m.trials, 100 * (m.expected or 0) / m.trials) for m in measures]
    chart, y = Chart(_WIDE if wide else _HALF, 150), Axis([0, *map(max, pairs)], 118, 8, 5)
    _grid(chart, y, 32, "%")
    slot = (chart.width - 36) / len(measures)
    for place, (measure, (seen, exact)) in enumerate(zip(measures, pairs, strict=True)):
        left = 32 + slot * place
        chart.add(
            "rect",
            _look(measure, "bar"),
            x=left + slot * 0.2,
            y=y(seen),
            width=slot * 0.6,
            height=y(0) - y(seen),
        )
        chart.line("exact", left + slot * 0.08, y(exact), left + slot * 0.92, y(exact))
        chart.add("text", "middle", _short(measure), x=left + slot / 2, y=131)
        chart.add(
            "text",
            "middle soft small",
            f"{measure.deviation:+.1f}".replace("-", "−"),
            x=left + slot / 2,
            y=144,
        )
    return chart


def deviations(measures: Sequence[Measure]) -> Chart:
    """Each card's count from its expectation, between the limits."""
    reach = max(max(abs(m.deviation), m.limit) for m in measures)
    chart, y = Chart(_WIDE, 140), Axis([-reach, reach], 118, 8, 8)
    _grid(chart, y, 32)
    slot = (_WIDE - 36) / len(measures)
    for place, measure in enumerate(measures):
        left, top = 32 + slot * place, y(max(measure.deviation, 0))
        height = abs(y(measure.deviation) - y(0))
        chart.add("rect", _look(measure, "bar"), x=left + slot * 0.15, y=top, width=slot * 0.7, height=height)
        for limit in (measure.limit, -measure.limit):
            chart.line("limit", left, y(limit), left + slot, y(limit))
        if measure.name.endswith("S"):
            chart.line("grid", left, 8, left, 132)
            chart.add("text", "middle", _short(measure)[:-1].replace("T", "10"), x=left + 2 * slot, y=132)
    return chart


def dealer_trends(dealing: Dealing) -> Chart:
    """A row of bars for each of the first dealers, with a bar for each period."""
    rows = [(name, each.trend) for name, each in dealing.dealers.items()][:_ROWS_OF_A_KIND]
    most = max(incidents(work) / work.rounds for _, trend in rows for work in trend if work.rounds) or 1
    left, height, tallest = 150, 2 * _ROW, 2 * _ROW - 8
    chart, slot = Chart(_WIDE, height * len(rows) + 18), (_WIDE - left - 40) / len(dealing.periods)
    chart.line("grid", left, height - tallest, _WIDE - 40, height - tallest)
    chart.add("text", "soft small", f"{100 * most:.3g}%", x=_WIDE - 36, y=height - tallest + 3)
    for row, (name, trend) in enumerate(rows, 1):
        base = height * row
        chart.add("text", "", _label(name), x=0, y=base - 2)
        for place, work in enumerate(trend):
            if work.rounds:
                x, scale = left + slot * place, tallest / most / work.rounds
                for look, count in (("bar", incidents(work)), ("past", work.errors)):
                    size = count * scale
                    chart.add("rect", look, x=x + slot * 0.25, y=base - size, width=slot / 2, height=size)
                chart.line("zero", x + slot * 0.08, base, x + slot * 0.92, base)
    for place in range(len(dealing.periods)):
        chart.add("text", "middle soft", str(place + 1), x=left + slot * (place + 0.5), y=chart.height - 4)
    return chart


def _label(name: str) -> str:
    label = printable(name[: _LABEL_LENGTH + 1])
    return label[:_LABEL_LENGTH] + "…" * (len(label) > _LABEL_LENGTH)


def _look(measure: Measure, usual: str) -> str:
    return f"{usual} past" if abs(measure.deviation) > measure.limit else usual


def _short(measure: Measure) -> str:
    last = measure.name.rpartition(" ")[2]
    return {"T": "10", "busts": "bust"}.get(last, last)
