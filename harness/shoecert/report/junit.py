"""A result as JUnit XML, for CI. A run that is not a PASS always has a failure or an error."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from shoecert.core.result import Result
from shoecert_drivers.text import printable

_ELEMENTS = {"failed": "failure", "not_run": "error", "not_applicable": "skipped"}
MOST_BYTES = 4_000_000
"""For the cases. CI servers refuse, or fail on, a file of tens of megabytes."""
_LONGEST, _MOST_LINES = 2000, 200


def junit_xml(result: Result) -> str:
    suite = Element("testsuite", name=_text(f"shoecert {result.command} {result.profile or ''}".strip()))

    cases = list(_cases(result))
    kept = _within_bounds(cases)
    suite.extend(kept)
    why = f"{result.findings_total} findings" if result.verdict == "FAIL" else " ".join(result.inconclusive)
    suite.append(
        _case("shoecert", "verdict", {"FAIL": "failure", "INCONCLUSIVE": "error"}.get(result.verdict), why)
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


def _cases(result: Result) -> Iterator[Element]:
    for each in result.scenario_results:
        file, _, line = each.source.rpartition(":")
        yield _case(file, f"{each.name} (line {line})", _ELEMENTS.get(each.status), each.message)
    for finding in result.findings:
        if finding.scenario is None:
            element = "error" if finding.kind in ("record", "unresolved") else "failure"
            yield _case(finding.clause or finding.kind, finding.source, element, finding.message)


def _case(group: str, name: str, element: str | None, message: str) -> Element:
    made = Element("testcase", classname=_text(group), name=_text(name))
    if element:
        SubElement(made, element, message=_text(message))
    return made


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
