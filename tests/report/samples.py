"""Runs to draw: real ones, and the worst that a result can hold."""

from dataclasses import replace
from html.parser import HTMLParser
from itertools import cycle
from pathlib import Path

from shoecert.core.reasons import blocking, event, gap
from shoecert.core.result import (
    Cause,
    Example,
    Finding,
    Input,
    Result,
    RoundCounts,
    ScenarioCounts,
    ScenarioResult,
    WagerReturn,
)
from shoecert.core.statements import Attestation, Withdrawal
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


def attestation(clause, outcome, reason="Seen in the studio.", by="A. Jones", **more):
    return Attestation(clause=clause, outcome=outcome, by=by, reason=reason, date="2026-03-04", **more)


def with_job(run, **fields):
    job = run.result.job.model_copy(update=fields)
    return replace(run, result=run.result.model_copy(update={"job": job}))


def crowded_job(run, text):
    """The job with every list of page one too long for it, and `text` wherever a person can write."""
    outcomes = cycle(("holds", "fails", "out-of-scope", "out-of-scope"))
    attested = [
        attestation(
            clause, outcome, f"{clause}{text}", f"{clause}{text}", attachments={"attachments/a": text}
        )
        for clause, outcome in zip(run.profile.clause_ids, outcomes, strict=False)
    ]
    withdrawn = [Withdrawal(run=text, id=text, verdict="FAIL", reason=text)] * 9
    run = with_job(run, attested=attested, withdrawn=withdrawn, runs=run.result.job.runs * 3)
    run.result.job.coverage = {clause: counts * 3 for clause, counts in run.result.job.coverage.items()}
    run.result.returns = [WagerReturn(wager=text, rtp_percent="99.0000")] * 20
    run.result.reasons = [make("sample", f"{n}{text}") for make in (blocking, gap) for n in range(20)]
    stated = {name: text for name, field in Details.model_fields.items() if field.default is None}
    profile = run.profile.with_settings({"max_hands": 4, "blackjack_pays": "6:5", "split_by": "rank"})
    record = run.record.model_copy(update={"details": Details(**stated, deviations=[text])})
    return replace(run, profile=profile.model_copy(update={"title": text}), record=record)
