"""Compiles feature files to scenarios, and refuses or notes what Gherkin would drop in silence."""

from collections.abc import Container, Iterable, Iterator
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

from shoecert.core.reasons import Reason, gap
from shoecert.core.resources import spec_dir
from shoecert.evidence.manifest import FEATURES, holds_evidence
from shoecert_drivers.text import plain_spaces, printable, read_text
from shoecert_engine.errors import InputError, did_you_mean

from .firmware.forms import FORMS as FIRMWARE_FORMS
from .scenario import Scenario, Step, clause_tags, find_form, place_in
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
    notes: list[Problem]
    """What is valid, and gives nothing to check."""
    whole: bool
    """False if lines that are not Gherkin had to be left out."""


def built_in_features() -> list[Path]:
    return [spec_dir() / "features" / "game"]


def built_in_firmware_features() -> list[Path]:
    return [spec_dir() / "features" / "shoe"]


def compile_features(paths: Iterable[Path]) -> list[Scenario]:
    """The scenarios of these files, and of every feature file under these folders."""
    return [scenario for file in feature_files(paths) for scenario in compile_text(feature_text(file), file)]


def feature_files(paths: Iterable[Path], left_out: Container[Path] = ()) -> list[Path]:
    """`left_out` holds resolved paths, which are passed over in a folder and taken if they are named."""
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
            found = [
                file for file in found if copies.isdisjoint(file.parents) and file.resolve() not in left_out
            ]
        if not found:
            raise InputError(f"{printable(str(path))} holds no .feature file: check the folder")
        files.update((file.resolve(), file) for file in found)
    return list(files.values())


def feature_text(path: Path) -> str:
    return plain_spaces(read_text(path, "feature file"))


def passed_over(paths: Iterable[Path]) -> list[Reason]:
    """What these files hold that is valid Gherkin, and that no run checks."""
    places: dict[str, list[str]] = {}
    for file in feature_files(paths):
        for note in _inspected(feature_text(file)).notes:
            places.setdefault(note.message, []).append(place_in(file, note.line))
    text = "In the feature files, {what}: {count:place}, the first at {first}."
    return [gap("passed-over", text, what=what, count=len(at), first=at[0]) for what, at in places.items()]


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
    problems += (Problem(path, *mistake) for mistake in _mistakes(nodes))
    notes = [Problem(path, *note) for note in _nothing_to_check(nodes)]
    steps = {step["id"]: step for node in nodes for step in node.get("steps", ())}
    titles = {node.get("id"): node["name"] for node in nodes}
    scenarios = [
        Scenario(
            name=pickle["name"],
            path=path,
            line=pickle["location"]["line"],
            tags=(tags := tuple(dict.fromkeys(tag["name"][1:] for tag in pickle["tags"]))),
            steps=tuple(_step(steps[step["astNodeIds"][0]], step["text"]) for step in pickle["steps"]),
            title=titles[pickle["astNodeIds"][0]],
            feature=nodes[0]["name"],
            clauses=clause_tags(tags),
        )
        for pickle in _Compiler().compile(document | {"uri": str(path)})
    ]
    if not scenarios and not problems:
        notes.append(Problem(path, 1, "a file has no scenario"))
    return Compiled(scenarios, problems, notes, whole)


class _Compiler(Compiler):
    def _interpolate(self, name: Any, variable_cells: Iterable[Any], value_cells: Iterable[Any]) -> Any:
        """Gherkin's own takes a column's name for a pattern, and so misses `<won (net)>`."""
        for column, cell in zip(variable_cells, value_cells, strict=True):
            name = name and name.replace(f"<{column['value']}>", cell["value"])
        return name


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


def _nodes(node: Any) -> Iterator[Any]:
    yield node
    yield from node.get("examples", ())
    for child in node.get("children", ()):
        for inner in child.values():
            yield from _nodes(inner)


def _mistakes(nodes: list[Any]) -> Iterator[tuple[int, str]]:
    for node in nodes:
        line = node["location"]["line"]
        for prose, before in _steps_in_description(node):
            if did_you_mean(before, _step_keywords(nodes[0]["language"]), nearness=0.6):
                yield line, f"{prose!r} is read as a description: check the keywords below this line"
                break
        columns = [cell["value"] for cell in (node.get("tableHeader") or {}).get("cells", ())]
        for column in sorted({column for column in columns if columns.count(column) > 1}):
            yield line, f"two columns are named {column!r}, and only the first is read: rename one"
        if "examples" in node and not node["steps"]:
            yield line, "the scenario has no steps: check the spelling of its keywords"


def _nothing_to_check(nodes: list[Any]) -> Iterator[tuple[int, str]]:
    for node in nodes:
        line = node["location"]["line"]
        if any(_steps_in_description(node)):
            yield line, "a description reads like a step, and is not run"
        if node.get("tableBody") == []:
            yield line, "an Examples table has no rows"
        for step in node.get("steps", ()):
            if "dataTable" in step or "docString" in step:
                yield step["location"]["line"], "a table or a block of text under a step is not read"


def _steps_in_description(node: Any) -> Iterator[tuple[str, str]]:
    """Each line that ends in a step, with the words before that. A keyword can run to three words."""
    for prose in node["description"].splitlines():
        words = prose.split()
        for skip in range(4):
            tail = " ".join(words[skip:])
            if match(tail) or find_form(FIRMWARE_FORMS, tail):
                yield prose.strip(), " ".join(words[:skip])
                break


def _step_keywords(language: str) -> Iterator[str]:
    """With the English ones, which a file in another language may have by mistake."""
    for dialect in filter(None, map(Dialect.for_name, (language, "en"))):
        given, when, then = dialect.given_keywords, dialect.when_keywords, dialect.then_keywords
        yield from map(str.strip, (*given, *when, *then, *dialect.and_keywords, *dialect.but_keywords))
