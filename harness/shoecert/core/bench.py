"""The bench file: what stands on the test bench, named once."""

from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from shoecert_drivers.text import printable
from shoecert_drivers.toml_file import read_settings
from shoecert_engine.errors import InputError

_LABELS = ("table", "shoe_serial", "firmware", "operator", "feed_table")
MISTAKEN_KEYS = {"feed": "log", "port": "shoe"}
_WANTED = {
    "baud": "a whole number above 0, with no quotes",
    "rounds": "a whole number above 0, with no quotes",
    "listen_only": "true or false, with no quotes",
    "declare": '"hardware" or "emulator"',
    "options": "a table: [options], then name = value lines",
    "set": "a table: [set], then name = value lines",
}


class Bench(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    table: str | None = None
    shoe: str | None = None
    shoe_serial: str | None = None
    firmware: str | None = None
    protocol: str | None = None
    baud: int | None = Field(default=None, gt=0)
    line: str | None = None
    listen_only: bool = False
    declare: Literal["hardware", "emulator"] | None = None
    options: dict[str, Any] = {}
    log: str | None = None
    mapping: Path | None = None
    profile: str | None = None
    set: dict[str, Any] = {}
    plan: Path | None = None
    rounds: int | None = Field(default=None, gt=0)
    operator: str | None = None

    @property
    def option_list(self) -> list[str]:
        return _assignments(self.options)

    @property
    def set_list(self) -> list[str]:
        return _assignments(self.set, " ")

    def described(self) -> dict[str, str]:
        """What the file sets, as text for a report."""
        return {
            name: ", ".join(_assignments(value)) if isinstance(value, dict) else _text(value)
            for name, value in self
            if value
        }


_Bench = TypeVar("_Bench", bound=Bench)


def load_bench(path: Path) -> Bench:
    data = read_settings(path, "bench file", Bench.model_fields, **MISTAKEN_KEYS)
    return bench_of(Bench, data, f"bench file {printable(str(path))}", path.parent, {})


def bench_of(
    model: type[_Bench], data: dict[str, Any], what: str, folder: Path, wanted: dict[str, str]
) -> _Bench:
    """Paths in `data` are relative to the folder. `wanted` says what each of the model's further keys must be."""
    for key, value in data.items():
        if key in _LABELS and type(value) in (int, Decimal):
            data[key] = str(value)
        elif isinstance(value, str) and key not in _LABELS:
            if not value.strip() or any(character < " " for character in value):
                raise InputError(
                    f"{what} gives {key} as '{printable(value[:80])}': "
                    "give it a value, and put a Windows path in 'single quotes'"
                )
            data[key] = _located(key, value, folder)
        elif key == "options" and isinstance(value, dict) and isinstance(value.get("map"), str):
            value["map"] = _located("map", value["map"], folder)
    try:
        return model.model_validate(data)
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        must_be = (_WANTED | wanted).get(key, 'text in "quotes"')
        raise InputError(f"in {what}, {key} must be {must_be}") from None


def _located(key: str, value: str, folder: Path) -> str | Path:
    if key in ("plan", "mapping"):
        return folder / value
    if "://" in value:
        return value
    # A name such as "live", "beetek" or "COM3" is no path.
    named_file = value.lower().endswith(".toml") or "/" in value or "\\" in value
    if key == "log" or (key in ("profile", "protocol") and named_file):
        return str(folder / value)
    if (
        key in ("shoe", "map")
        and not value.upper().startswith(("COM", "\\\\", "/"))
        and (folder / value).exists()
    ):
        return str(folder / value)
    return value


def _assignments(values: dict[str, Any], between: str = ",") -> list[str]:
    return [f"{name}={_text(value, between)}" for name, value in values.items()]


def _text(value: object, between: str = ",") -> str:
    if isinstance(value, list):
        return between.join(map(_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
