"""The formats that have a schema."""

from typing import Any, Literal, NamedTuple

from pydantic import ConfigDict, Field, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from shoecert.core.bench import Bench
from shoecert.core.result import Result
from shoecert.evidence.details import Details
from shoecert.floor.file import FloorKeys, TableKeys
from shoecert.review.job.file import JobFile
from shoecert.review.job.next_steps import JobStatus
from shoecert.runs.fleet.listing import Fleet, History
from shoecert.runs.kind import RunRecord
from shoecert.scenarios.planning.model import Plan

from .profile_file import profile_model
from .round_log import LoggedRound
from .table_protocol import TableReply, TableRequest


class DetailsFile(Details):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1] = 1


class BenchFile(Bench):
    format: Literal[1] = 1


class FloorToml(FloorKeys):
    format: Literal[1] = 1
    table: list[TableKeys] = Field(default=[])


class JobToml(JobFile):
    format: Literal[1] = 1


class Format(NamedTuple):
    about: str
    model: Any


FORMATS = {
    "round-log": Format("One line of a round log.", LoggedRound),
    "profile": Format("A profile's TOML file.", profile_model()),
    "result": Format("result.json, and what --json prints with a verdict.", Result),
    "table-request": Format("A line that a table is sent in the table protocol.", TableRequest),
    "table-reply": Format("A line that a table answers with.", TableReply),
    "run": Format("run.json in an evidence folder.", RunRecord),
    "details": Format("The TOML file of --details.", DetailsFile),
    "plan": Format("plan.json.", Plan),
    "bench": Format("The TOML file of --bench.", BenchFile),
    "floor": Format("The TOML file of serve.", FloorToml),
    "job": Format("job.toml.", JobToml),
    "job-status": Format("What job status --json prints.", JobStatus),
    "shoe-list": Format("What shoe list --json prints.", Fleet),
    "shoe-history": Format("What shoe history --json prints.", History),
}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """None stands for a key that is left out, and an editor should not offer it as a value."""
        made = super().default_schema(schema)
        return {key: value for key, value in made.items() if key != "default" or value is not None}


def schema_of(name: str) -> dict[str, Any]:
    about, model = FORMATS[name]
    heading = {"$schema": _Generator.schema_dialect, "title": f"shoecert {name}", "description": about}
    # A result is written with the sentences that its reasons give, and read without them.
    mode: Literal["serialization", "validation"] = "serialization" if model is Result else "validation"
    return heading | TypeAdapter(model).json_schema(schema_generator=_Generator, mode=mode) | heading
