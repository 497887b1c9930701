"""Compiles feature files to scenarios, and refuses what Gherkin would drop in silence."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from gherkin.dialect import Dialect
from gherkin.errors import (
    AstBuilderException,
    CompositeParserException,
    NoSuchLanguageException,
    ParserException,
)
from gherkin.parser import Parser
from gherkin.pickles.compiler import Compiler

from shoecert.core.resources import spec_dir
from shoecert.evidence.manifest import FEATURES, holds_evidence
from shoecert_drivers.text import plain_spaces, printable, read_text
from shoecert_engine.errors import InputError

from .firmware.forms import FORMS as FIRMWARE_FORMS
from .scenario import Scenario, Step, clause_tags, find_form
from .steps.forms import match

_MOST_SYNTAX_ERRORS = 20


class Problem(NamedTuple):
    path: Path | None
    """None for a clause that no scenario covers."""
    line: int | None
    message: str

    def __str__(self) -> str:
        where = ":".join(str(part) for part in (self.path, self.line) if part)
        return printable(f"{where}: {self.message}" if where else self.message)


class Compiled(NamedTuple):
    scenarios: list[Scenario]
    problems: list[Problem]
    whole: bool = True
    """False if lines that are not Gherkin had to be left out."""


def built_in_features() -> list[Path]:
    return [spec_dir() / "features" / "game"]


def built_in_firmware_features() -> list[Path]:
    return [spec_dir() / "features" / "shoe"]


def compile_features(paths: Iterable[Path]) -> list[Scenario]:
    """The scenarios of these files, and of every feature file under these folders."""
    return [scenario for file in feature_files(paths) for scenario in compile_text(feature_text(file), file)]


def feature_files(paths: Iterable[Path]) -> list[Path]:
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"there is no file or folder {printable(str(path))}: check the path")
        found = [path]
        if path.is_dir():
            found = [file for file in path.rglob("*") if file.suffix.lower() == ".feature"]
            # Paths themselves sort without regard to letter case on Windows alone.
            found.sort(key=lambda file: file.parts)
            # An earlier run that was written under this folder holds copies of these same files.
            copies = {
                marker.parent for marker in path.glob(f"*/**/{FEATURES}") if holds_evidence(marker.parent)
            }
            found = [file for file in found if copies.isdisjoint(file.parents)]
        if not found:
            raise InputError(f"{printable(str(path))} holds no .feature file: check the folder")
        files.update((file.resolve(), file) for file in found)
    return list(files.values())


def feature_text(path: Path) -> str:
    return plain_spaces(read_text(path, "feature file"))


def plain_text(path: Path) -> str:
    """A sound file, line for line, without the Gherkin that pytest-bdd refuses.

    That is a first step with And or *, and any tag, since a clause id need not be a valid name for a mark.
    """
    text = feature_text(path)
    feature, lines = _parse(text, path)[0]["feature"], text.split("\n")
    dialect = Dialect.for_name(feature["language"])
    assert dialect
    for node in _nodes(feature):
        for tag in node.get("tags", ()):
            lines[tag["location"]["line"] - 1] = ""
        for step in node.get("steps", ())[:1]:
            if step["keywordType"] in ("Conjunction", "Unknown"):
                lines[step["location"]["line"] - 1] = dialect.given_keywords[-1] + step["text"]
    return "\n".join(lines)


def compile_text(text: str, path: Path) -> list[Scenario]:
    compiled = _inspected(text)
    if compiled.problems:
        raise InputError(str(compiled.problems[0]._replace(path=path)))
    return [replace(scenario, path=path) for scenario in compiled.scenarios]


@lru_cache(maxsize=64)
def _inspected(text: str) -> Compiled:
    """Each run of a job holds its own copy of the same files."""
    return inspect_text(text, Path())


def inspect_text(text: str, path: Path) -> Compiled:
    """The scenarios that can be made out, and everything that is wrong with the file's structure."""
    document, problems = _parse(text, path)
    whole = not problems
    nodes = list(_nodes(document["feature"])) if document.get("feature") else []
    problems += (Problem(path, *gap) for gap in _silent_gaps(nodes))
    steps = {step["id"]: step for node in nodes for step in node.get("steps", ())}
    titles = {node.get("id"): node["name"] for node in nodes}
    rows = {row["id"]: _example(node, row) for node in nodes for row in node.get("tableBody", ())}
    scenarios = [
        Scenario(
            name=pickle["name"],
            path=path,
            line=pickle["location"]["line"],
            tags=(tags := tuple(dict.fromkeys(tag["name"][1:] for tag in pickle["tags"]))),
            steps=tuple(_step(steps[step["astNodeIds"][0]], step["text"]) for step in pickle["steps"]),
            title=titles[pickle["astNodeIds"][0]],
            example=rows.get(pickle["astNodeIds"][-1], ()),
            clauses=clause_tags(tags),
        )
        for pickle in Compiler().compile(document | {"uri": str(path)})
    ]
    if not scenarios and not problems:
        problems.append(Problem(path, 1, "the file has no scenario: add one, or remove the file"))
    return Compiled(scenarios, problems, whole)


def _parse(text: str, path: Path) -> tuple[Any, list[Problem]]:
    """Each line that Gherkin refuses is noted and blanked, so that the rest can still be read."""
    lines = text.split("\n")
    problems: list[Problem] = []
    while len(problems) < _MOST_SYNTAX_ERRORS:
        try:
            return Parser().parse("\n".join(lines)), problems
        except (CompositeParserException, ParserException) as error:
            first = error.errors[0] if isinstance(error, CompositeParserException) else error
        line = first.location["line"]
        written = "".join(lines[line - 1 : line]).strip()
        if not written:
            end = len(text.rstrip().split("\n"))
            return {}, [
                *problems,
                Problem(path, end, "the file ends too soon: add a scenario, or remove this line"),
            ]
        if isinstance(first, NoSuchLanguageException):
            return {}, [
                Problem(path, line, f"{written[:80]!r} names no Gherkin language: use a code such as en")
            ]
        if isinstance(first, AstBuilderException):
            cure = "has more or fewer cells than the table's first row"
        elif not any(each.strip()[:1] not in ("", "#", "@") for each in lines[: line - 1]):
            cure = "is not Gherkin here: begin with 'Feature:', or name the language, as in '# language: de'"
            return {}, [*problems, Problem(path, line, f"{written[:80]!r} {cure}")]
        else:
            cure = "is not Gherkin here: check its keyword"
        problems.append(Problem(path, line, f"{written[:80]!r} {cure}"))
        lines[line - 1] = ""
    return {}, [
        *problems,
        Problem(path, line, "the rest of the file was not read: correct the lines above first"),
    ]


def _step(node: Any, text: str) -> Step:
    return Step(node["keyword"].strip(), text, node["location"]["line"])


def _example(examples: Any, row: Any) -> tuple[tuple[str, str], ...]:
    cells = zip(examples["tableHeader"]["cells"], row["cells"], strict=True)
    return tuple((name["value"], cell["value"]) for name, cell in cells)


def _nodes(node: Any) -> Iterator[Any]:
    yield node
    yield from node.get("examples", ())
    for child in node.get("children", ()):
        for inner in child.values():
            yield from _nodes(inner)


def _silent_gaps(nodes: list[Any]) -> Iterator[tuple[int, str]]:
    names: set[str] = set()
    # Keywords in other languages run to several words.
    keyword_words = 1 if not nodes or nodes[0]["language"] == "en" else 3
    for node in nodes:
        line = node["location"]["line"]
        for prose in node["description"].splitlines():
            tails = (" ".join(prose.split()[skip:]) for skip in range(keyword_words + 1))
            if any(match(tail) or find_form(FIRMWARE_FORMS, tail) for tail in tails):
                problem = f"{prose.strip()!r} is read as a description: check the keywords below this line"
                yield line, problem
                break
        for step in node.get("steps", ()):
            if "dataTable" in step or "docString" in step:
                problem = "no step takes a table or a block of text: is 'Examples:' missing?"
                yield step["location"]["line"], problem
        if node.get("tableBody") == []:
            yield line, "the Examples table has no rows: add one"
        columns = [cell["value"] for cell in (node.get("tableHeader") or {}).get("cells", ())]
        for column in sorted({column for column in columns if columns.count(column) > 1}):
            yield line, f"two columns are named {column!r}, and only the first is read: rename one"
        if "examples" in node:
            if not node["steps"]:
                yield line, "the scenario has no steps: check the spelling of its keywords"
            if node["name"] in names:
                yield line, f"two scenarios are named {node['name']!r}: rename one"
            names.add(node["name"])
