"""job.toml. People edit it too, so a change keeps their comments and layout."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import tomlkit
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from shoecert.core.result import Verdict
from shoecert.core.statements import Attestation, Withdrawal
from shoecert.evidence.details import Details, details_of
from shoecert.runs.job.required import REQUIREMENTS, Required
from shoecert_drivers.text import printable
from shoecert_drivers.toml_file import check_keys, read_settings, toml_text
from shoecert_engine.errors import InputError

JOB = "job.toml"


def _folder_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w. -]*", name):
        raise ValueError("it must be the name of a folder in runs")
    return name


class HeldRun(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Annotated[str, AfterValidator(_folder_name)] = Field(description="Of its folder in `runs`.")
    id: str
    verdict: Verdict
    manifest_sha256: str


class JobFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    profile: str = Field(description="A built-in profile, or a file beside this one.")
    requires: list[Required] = Field(default=[], description="Beside evidence on each clause.")
    bench: str | None = Field(default=None, description="A bench file, to fill in the next commands.")
    table: str | None = Field(default=None, description="The table's software, for the same.")
    details: Details = Details()
    run: list[HeldRun] = []
    attested: list[Attestation] = Field(default=[], description="Oldest first. The last on a clause counts.")
    withdrawn: list[Withdrawal] = []


def read_job_file(path: Path) -> JobFile:
    what, data = f"job file {printable(str(path))}", read_settings(path, "job file", JobFile.model_fields)
    if isinstance(details := data.get("details"), dict):
        check_keys(details, f"[details] in {what}", Details.model_fields)
        data["details"] = details_of(details, what)
    try:
        return JobFile.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        where = " ".join(str(at + 1) if isinstance(at, int) else at for at in problem["loc"])
        why = (
            "it is missing" if problem["type"] == "missing" else problem["msg"].removeprefix("Value error, ")
        )
        raise InputError(printable(f"in {what}, {where[:100]}: {why}")) from None


def new_job_text(job: JobFile) -> str:
    document = tomlkit.document()
    document.add(tomlkit.comment("A certification job. 'shoecert job status' says what is left to do."))
    document.update(format=1, **job.model_dump(include={"profile", "bench", "table"}, exclude_none=True))
    document.add(tomlkit.nl())
    document.add(
        tomlkit.comment(f"The evidence that it needs, beside some on each clause: {', '.join(REQUIREMENTS)}.")
    )
    document["requires"] = job.requires
    details = tomlkit.table()
    details.add(tomlkit.comment("What the report names. One that is blank is printed as not given."))
    usual = ("report_number", "lab", "lab_address", "client", "item", "item_version", "location", "approver")
    details.update(dict.fromkeys(usual, "") | job.details.model_dump(exclude_defaults=True))
    document["details"] = details
    return tomlkit.dumps(document)


@contextmanager
def editing(path: Path) -> Iterator[dict[str, Any]]:
    document = tomlkit.parse(toml_text(path, "job file"))
    yield document
    write_whole(path, tomlkit.dumps(document))


def append(document: dict[str, Any], key: str, entry: BaseModel) -> None:
    if not document.get(key):
        document.pop(key, None)
        document[key] = tomlkit.aot()
    table = tomlkit.table()
    table.update(entry.model_dump(exclude_defaults=True))
    document[key].append(table)
    table.trivia.indent = "\n"


def write_whole(path: Path, text: str) -> None:
    """A crash leaves the old file or the new one."""
    beside = path.with_name(f".{path.name}.new")
    with beside.open("w", encoding="utf-8", newline="\n") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    beside.replace(path)
