"""A result as JUnit XML, for CI. A run that is not a PASS has a failure or an error, unless a baseline excuses it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from shoecert.core.reasons import counted
from shoecert.core.result import Finding, Result, Verdict
from shoecert.judge.verdict import UNPROVEN_KINDS
from shoecert_drivers.text import printable

_ELEMENTS = {"failed": "failure", "not_run": "error", "not_applicable": "skipped"}
MOST_BYTES = 4_000_000
"""For the cases. CI servers refuse, or fail on, a file of tens of megabytes."""
_LONGEST, _MOST_LINES = 2000, 200


class Excused(NamedTuple):
    """What a baseline has too, and how the run stands against it."""

    scenarios: Set[int]
    """By their places in the result."""
    finding: Callable[[Finding], bool]
    """For a finding outside the scenarios."""
    standing: Verdict
    summary: str
    objections: Sequence[str]


def junit_xml(result: Result, excused: Excused | None = None) -> str:
    suite = Element("testsuite", name=_text(f"shoecert {result.command} {result.profile or ''}".strip()))

    # The verdict comes first, so that its name is never the one that is numbered.
    verdict, *cases = _named_apart([_verdict(result), *_cases(result, excused)])
    kept = _within_bounds(cases)
    suite.extend([*kept, verdict])
    if excused:
        element = {"FAIL": "failure", "INCONCLUSIVE": "error"}.get(excused.standing)
        suite.append(_case("shoecert", "baseline", element, excused.summary, excused.objections))
        _excuse(
            verdict, excused.standing == "PASS", f"The verdict is {result.verdict}, as the baseline allows"
        )
    suite.set("tests", str(len(suite)))
    for attribute, element in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{element}"))))
    lines = [f"Not checked: {line}" for line in result.not_checked[:_MOST_LINES]]
    if left_out := len(cases) - len(kept) + len(result.not_checked) - len(lines):
        lines.append(f"{left_out:,} more entries are left out for size: result.json has them.")
    SubElement(suite, "system-out").text = "\n".join(map(_text, lines))
    root = Element("testsuites")
    root.append(suite)
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode")


def _verdict(result: Result) -> Element:
    if result.verdict != "FAIL":
        element = "error" if result.verdict == "INCONCLUSIVE" else None
        return _case("shoecert", "verdict", element, " ".join(result.inconclusive), result.inconclusive)
    why = counted(result.findings_total, "finding")
    causes = dict.fromkeys(
        f"{each.clause or each.kind}: {each.cause or each.message}"
        for each in result.findings
        if each.kind not in UNPROVEN_KINDS
    )
    return _case("shoecert", "verdict", "failure", why, [why, *causes])


def _cases(result: Result, excused: Excused | None) -> Iterator[Element]:
    """A case for each scenario, which holds its findings, and one for each other finding."""
    not_passed = {(each.name, each.source) for each in result.scenario_results if each.status != "passed"}
    found: defaultdict[tuple[str | None, str], list[Finding]] = defaultdict(list)
    for finding in result.findings:
        found[finding.scenario, finding.source].append(finding)
    for place, each in enumerate(result.scenario_results):
        file, _, line = each.source.rpartition(":")
        lines = [line for finding in found[each.name, each.source] for line in _explained(finding)]
        lines = lines or [each.message, *(f"Clause: {clause}" for clause in each.clauses)]
        case = _case(file, f"{each.name} (line {line})", _ELEMENTS.get(each.status), each.message, lines)
        yield _excuse(case, excused is not None and place in excused.scenarios)
    for finding in result.findings:
        if (finding.scenario, finding.source) not in not_passed:
            element = "error" if finding.kind in UNPROVEN_KINDS else "failure"
            places = (("seat", finding.seat), ("hand", finding.hand))
            name = ", ".join([finding.source or finding.kind, *(f"{word} {n}" for word, n in places if n)])
            case = _case(finding.clause or finding.kind, name, element, finding.message, _explained(finding))
            yield _excuse(case, excused is not None and excused.finding(finding))


def _excuse(case: Element, known: bool, why: str = "Known from the baseline") -> Element:
    """JUnit has no word for an expected failure. Like pytest's, it is skipped, and keeps its text."""
    for element in case if known else ():
        element.tag = "skipped"
        element.set("message", f"{why}: {element.get('message')}")
    return case


def _explained(finding: Finding) -> list[str]:
    names = (
        "clause",
        "cause",
        "wager",
        "currency",
        "expected",
        "observed",
        "table",
        "shoe",
        "round",
        "scenario",
        "source",
    )
    given = ((name, getattr(finding, name)) for name in names)
    return [finding.message, *(f"{name.capitalize()}: {value}" for name, value in given if value)]


def _case(group: str, name: str, element: str | None, message: str, lines: Sequence[str]) -> Element:
    made = Element("testcase", classname=_text(group), name=_text(name))
    if element:
        # GitLab shows the text, and not the message.
        text = "\n".join(map(_text, lines[:_MOST_LINES]))
        SubElement(made, element, message=_text(message)).text = None if element == "skipped" else text
    return made


def _named_apart(cases: list[Element]) -> list[Element]:
    """GitLab keeps only the first case of each class and name, so later ones are numbered."""
    taken: set[str] = set()
    uses: Counter[str] = Counter()
    for case in cases:
        group, name = case.attrib["classname"], case.attrib["name"]
        while f"{group}_{case.attrib['name']}" in taken:
            uses[f"{group}_{name}"] += 1
            case.set("name", f"{name} ({uses[f'{group}_{name}'] + 1})")
        taken.add(f"{group}_{case.attrib['name']}")
    return cases


def _within_bounds(cases: list[Element]) -> list[Element]:
    """Failures are the last to be left out, and errors the next to last."""
    bytes_left, kept = MOST_BYTES, set()
    for case in sorted(cases, key=lambda case: (case.find("failure") is None, case.find("error") is None)):
        bytes_left -= len(tostring(case, encoding="utf-8"))
        if bytes_left < 0:
            break
        kept.add(case)
    return [case for case in cases if case in kept]


def _text(value: str) -> str:
    text = re.sub("[\ufffe\uffff]", "\ufffd", printable(value))
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
