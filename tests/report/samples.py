"""Runs to draw: real ones, and the worst that a result can hold."""

from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

from shoecert.core.reasons import event, gap
from shoecert.core.result import (
    Cause,
    Example,
    Finding,
    Input,
    Result,
    RoundCounts,
    ScenarioCounts,
    ScenarioResult,
)
from shoecert.evidence.details import Details
from tests.support import hand, round_of, seat

DETAILS = Path(__file__).parents[2] / "examples/details.toml"
HOSTILE = (
    """"'></title></style><script>document.title='ran'</script><img src=/leak>"""
    """<style>@import "/leak";</style>{{7*7}}\x1b[2J\u202e"""
)
HOSTILE_AS_SHOWN = HOSTILE.replace("\x1b", "\\x1b").replace("\u202e", "\\u202e")


class Page(HTMLParser):
    """A report's tags, and its text with a space between cells."""

    def __init__(self, html):
        super().__init__()
        self.tags, self._parts = [], []
        self.feed(html)
        self.text = " ".join("".join(self._parts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        self._parts.append("" if tag in ("a", "i", "code") else " ")

    def handle_data(self, data):
        if self.lasttag != "style":
            self._parts.append(data)


def page_of(folder):
    return Page((folder / "report.html").read_text(encoding="utf-8"))


def cover_of(html):
    return Page(html.partition("<main")[0].partition("<body>")[2]).text


def stuffed(run, text, many):
    """The run with `text` in every place that outside text can reach, and `many` of everything."""
    hands = [hand("2S " * 100, "hit " * 100, "9" * 30)] * 2
    bets = [{"name": text, "player": text, "stake": "1"}] * 5
    seats = [seat(*hands, number=n, player=text, behind=bets, side_bets=bets) for n in range(min(many, 100))]
    record = round_of("TS 6H", *seats, table=text, shoe=text, dealer_id=text, time=text, void=text)
    fields = dict.fromkeys(
        ("table", "dealer_id", "expected", "observed", "message", "scenario", "cause"), text
    )
    findings = [
        Finding(kind="payout", source=text, round=f"{n % 40}{text}", seat=n, hand=1, card_number=n, **fields)
        for n in range(min(many, 1000))
    ]
    examples = [
        Example(source=text, round=f.round, record=record, due_order=["2S"] * 300, shoe_read=["3H"] * 299)
        for f in findings[:100]
    ]
    lines = [f"{n}{text}" for n in range(many)]
    counts = dict.fromkeys(lines, RoundCounts(total=10**6, failed=10**6))
    cause = {
        "kind": "payout",
        "clause": None,
        "cause": text,
        "count": 2000,
        "overpaid": "9" * 30,
        "underpaid": "1",
    }
    causes = [Cause(finding=f, example=e, **cause) for f, e in zip(findings, examples, strict=False)]
    root = {"symptoms": causes, "explained_by": {"peek": text}, "hidden": 9, "hidden_by": {"peek": text}}
    result = {
        "verdict": "FAIL",
        "evidence": [Input(role="shoe", name=line, transport=text, declared="emulator") for line in lines],
        "rounds": RoundCounts(total=10**6, failed=10**6),
        "scenarios": ScenarioCounts(total=many, failed=many),
        "scenario_results": [
            ScenarioResult(name=line, source=text, clauses=(), status=status, message=text)
            for line in lines
            for status in ("failed", "not_run")
        ],
        "findings": findings,
        "findings_total": 10**6,
        "examples": examples,
        "causes": [each.model_copy(update=root) for each in causes],
        "partly_explained_by": {"peek": text},
        "tables": counts,
        "dealers": counts,
        "table_stderr": text,
        "departures": lines,
        "reasons": [make("sample", line) for make in (gap, event) for line in lines],
    }
    assert result.keys() <= Result.model_fields.keys()  # model_copy would drop a stray key in silence.
    stated = {name: text for name, field in Details.model_fields.items() if field.default is None}
    table = dict.fromkeys(lines[:100], text)
    details = Details(**stated, deviations=lines[:100], software=table, bench=table)
    clauses = tuple(clause.model_copy(update={"text": text}) for clause in run.profile.clauses)
    return replace(
        run,
        result=run.result.model_copy(update=result),
        record=run.record.model_copy(update={"details": details}),
        profile=run.profile.model_copy(update={"title": text, "version": text, "clauses": clauses}),
        files=dict.fromkeys(lines, "0" * 64),
    )
