"""What a test report must name and no run can know: the lab, the client, the item."""

import re
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from shoecert_drivers.text import printable
from shoecert_drivers.toml_file import read_settings
from shoecert_engine.errors import InputError

_LONGEST, _MOST = 2000, 100
_WANTED = {
    "software": 'a table: [software], then "file name" = "hash" lines',
    "bench": 'a table: [bench], then name = "text" lines',
    "deviations": 'a list, such as ["first", "second"]',
    "pseudonyms": "true or false, with no quotes",
}


class Details(BaseModel):
    model_config = ConfigDict(frozen=True, str_max_length=_LONGEST)

    report_number: str | None = None
    issued: str | None = Field(
        default=None, description="The date of issue, unless it is written at signing."
    )
    amends: str | None = Field(default=None, description="The report that this one replaces, and why.")
    lab: str | None = None
    lab_address: str | None = None
    client: str | None = None
    client_contact: str | None = None
    location: str | None = Field(default=None, description="Where the test was done.")
    jurisdiction: str | None = None
    item: str | None = None
    item_version: str | None = None
    item_condition: str | None = None
    received: str | None = Field(default=None, description="When the lab got the item or its records.")
    sampling: str | None = Field(default=None, description="Who chose the rounds tested, and how.")
    client_data: str | None = Field(default=None, description="What the client supplied.")
    external_results: str | None = Field(default=None, description="Results that another provider gave.")
    method: str | None = Field(default=None, description="The lab's own procedure.")
    deviations: list[str] = Field(default=[], max_length=_MOST)
    tested_by: str | None = None
    approver: str | None = None
    approver_role: str | None = None
    software: dict[str, str] = Field(default={}, max_length=_MOST, description="The item's files and hashes.")
    bench: dict[str, str] = Field(default={}, max_length=_MOST)
    pseudonyms: bool = Field(default=False, strict=True, description="Whether reports hide player ids.")


def load_details(path: Path) -> Details:
    data = read_settings(path, "details file", Details.model_fields)
    return details_of(data, f"details file {printable(str(path))}")


def details_of(data: dict[str, Any], what: str) -> Details:
    try:
        details = Details.model_validate(_as_text(data))
    except ValidationError as error:
        key, too_long = str(error.errors()[0]["loc"][0]), "too_long" in error.errors()[0]["type"]
        wanted = (
            f"within {_LONGEST:,} characters and {_MOST} entries" if too_long else _WANTED.get(key, "text")
        )
        raise InputError(f"in {what}, {key} must be {wanted}") from None
    for table in ("software", "bench"):
        # In TOML, a line below a table's heading belongs to that table.
        for key in getattr(details, table).keys() & Details.model_fields.keys():
            raise InputError(f"in {what}, {key} stands under [{table}]: move it above the first heading")
    for name, digest in details.software.items():
        if not re.fullmatch(r"([A-Za-z0-9-]+:)?([0-9A-Fa-f]{8}){4,16}", digest):
            raise InputError(
                f"in {what}, the hash of {printable(name[:60])} is not 32 to 128 hexadecimal digits"
            )
    return details


def _as_text(value: Any) -> Any:
    """Versions, numbers and dates are often written without quotes."""
    if isinstance(value, dict):
        return {key: _as_text(each) for key, each in value.items()}
    return str(value) if type(value) in (int, Decimal) or isinstance(value, date) else value
