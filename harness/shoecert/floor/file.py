"""The floor file: a studio's tables, each with the keys of a bench file."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from shoecert.core.bench import MISTAKEN_KEYS, Bench, bench_of
from shoecert.core.profile import Profile, load_profile
from shoecert.evidence.details import Details, load_details
from shoecert.evidence.shoe_input import ShoeSource, shoe_protocol
from shoecert.runs.watch.recording import WatchOptions, check_feed_mapping
from shoecert.scenarios.planning.model import load_plan, plan_file
from shoecert_drivers.logs.feed import check_feed_source
from shoecert_drivers.network import split_host_port
from shoecert_drivers.shoes.port import line_settings
from shoecert_drivers.text import check_format, printable
from shoecert_drivers.toml_file import check_keys, read_toml
from shoecert_engine.errors import InputError

MOST_TABLES, _LONGEST_NAME = 1000, 80
_WANTED = {
    "seal": '"shoe" or "hour"',
    "silent_seconds": "a whole number above 0, with no quotes",
    "min_free_mb": "a whole number, with no quotes",
    **dict.fromkeys(("from_end", "any_ten"), "true or false, with no quotes"),
}


class TableKeys(Bench):
    feed_table: str | None = Field(default=None, description="Its id in a feed that several tables share.")
    from_end: bool = False
    any_ten: bool = False
    seal: Literal["shoe", "hour"] = "shoe"
    silent_seconds: int = Field(default=300, gt=0)


class FloorKeys(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    name: str = "Floor"
    webhook: str | None = None
    details: str | None = Field(default=None, description="A details file, for every report.")
    min_free_mb: int = Field(default=1000, ge=0)
    seal: Literal["shoe", "hour"] = "shoe"
    silent_seconds: int = Field(default=300, gt=0)
    """This and `seal` hold for each table that has none of its own."""


@dataclass(frozen=True)
class Table:
    """Two that are equal are watched in the same way."""

    name: str
    keys: TableKeys
    profile: Profile
    details: Details | None = None
    mapping_text: bytes = field(default=b"", repr=False)

    @property
    def shoe(self) -> ShoeSource | None:
        keys = self.keys
        if keys.shoe is None:
            return None
        return ShoeSource(
            keys.shoe,
            keys.protocol,
            dict(each.split("=", 1) for each in keys.option_list),
            keys.baud,
            declared=keys.declare,
            line=keys.line,
            listen_only=keys.listen_only,
            awaited=not Path(keys.shoe).is_file(),
        )

    @property
    def plan(self) -> Path | None:
        return plan_file(self.keys.plan)

    @property
    def bench(self) -> dict[str, str]:
        """What the evidence says of it."""
        return {key: text for key, text in self.keys.described().items() if key in Bench.model_fields}

    def watch_options(self, **more: Any) -> WatchOptions:
        keys = self.keys
        return WatchOptions(
            keys.log,
            self.shoe,
            from_end=keys.from_end and not more.get("position"),
            bench=self.bench,
            details=self.details,
            mapping=keys.mapping,
            any_ten=keys.any_ten,
            table=keys.feed_table,
            on_floor=True,
            **more,
        )


@dataclass(frozen=True)
class FloorFile:
    keys: FloorKeys
    tables: list[Table]


def load_floor(path: Path) -> FloorFile:
    """Refuses what could never work. A port or a feed that is not there yet is no reason."""
    what, folder = f"floor file {printable(str(path))}", path.absolute().parent
    data = read_toml(path, "floor file")
    check_format(data.pop("format", None), what)
    for key in data.keys() & {"set", "options"}:
        raise InputError(f"in {what}, write [{key}] as [table.{key}], below the table that it is for")
    check_keys(data, what, [*FloorKeys.model_fields, "table"], tables="table")
    entries = data.pop("table", [])
    if not (isinstance(entries, list) and all(isinstance(each, dict) for each in entries)):
        raise InputError(f"in {what}, each table must stand under a line [[table]]")
    if len(entries) > MOST_TABLES:
        raise InputError(f"{what} has {len(entries):,} tables, and one service takes {MOST_TABLES:,}")
    try:
        keys = FloorKeys.model_validate(data)
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        raise InputError(f"in {what}, {key} must be {_WANTED.get(key, 'text in quotes')}") from None
    if keys.webhook is not None:
        _check_webhook(keys.webhook, what)
    details = load_details(folder / keys.details) if keys.details else None
    usual = {"seal": keys.seal, "silent_seconds": keys.silent_seconds}
    benches = [_keys_of(usual | entry, number, what, folder) for number, entry in enumerate(entries, 1)]
    _check_apart(benches, what)
    logs, profiles = Counter(each.log for each in benches), dict[tuple[str | None, ...], Profile]()
    tables = []
    for each in benches:
        if logs[each.log] > 1 and each.feed_table is None:
            each = each.model_copy(update={"feed_table": each.table})
        try:
            tables.append(_table(each, details, profiles))
        except InputError as error:
            raise InputError(f"in {what}, table {each.table}: {error}") from None
    return FloorFile(keys, tables)


def _check_webhook(url: str, what: str) -> None:
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or printable(url) != url or " " in url:
        raise InputError(f"in {what}, webhook must be an address that begins with http:// or https://")


def _keys_of(entry: dict[str, Any], number: int, what: str, folder: Path) -> TableKeys:
    where = f"table {number} of {what}"
    # In TOML, a line below a table's heading belongs to that table.
    for key in entry.keys() & {"webhook", "details", "min_free_mb", "format"}:
        raise InputError(f"in {what}, {key} stands under [[table]]: move it above the first one")
    check_keys(entry, where, TableKeys.model_fields, **MISTAKEN_KEYS)
    keys = bench_of(TableKeys, entry, where, folder, _WANTED)
    name = keys.table or ""
    if not any(map(str.isalnum, name)) or len(name) > _LONGEST_NAME or printable(name).strip() != name:
        raise InputError(f'{where} needs a name of up to {_LONGEST_NAME} characters, such as table = "BJ-1"')
    return keys


def _check_apart(benches: list[TableKeys], what: str) -> None:
    names = Counter((each.table or "").casefold() for each in benches)
    for each in benches:
        if (count := names[(each.table or "").casefold()]) > 1:
            raise InputError(f"{what} has {count} tables named {each.table}: give each a name of its own")
    for shoe, count in Counter(each.shoe for each in benches if each.shoe).items():
        if count > 1 and not Path(shoe).is_file():
            raise InputError(f"{what} has {count} tables with the shoe {printable(shoe)}: a port serves one")


def _table(
    keys: TableKeys, details: Details | None, profiles: dict[tuple[str | None, ...], Profile]
) -> Table:
    assert keys.table is not None
    if keys.profile is None:
        raise InputError('name its game, such as profile = "live"')
    if keys.log is None:
        raise InputError('name its feed, as log = "FILE" or log = "tcp://HOST:PORT"')
    check_feed_source(keys.log)
    game = (keys.profile, *keys.set_list)
    if game not in profiles:
        profiles[game] = load_profile(keys.profile, keys.set_list)
    check_feed_mapping(keys.mapping)
    table = Table(
        keys.table, keys, profiles[game], details, keys.mapping.read_bytes() if keys.mapping else b""
    )
    if shoe := table.shoe:
        if split_host_port(shoe.source):
            raise InputError(f'write a serial server as shoe = "socket://{shoe.source}"')
        if shoe.is_live and shoe.protocol is None:
            raise InputError("name its shoe's protocol, which 'shoecert shoe detect' tells")
        line_settings(shoe_protocol(shoe)[1].line, shoe.baud, shoe.line)
    elif keys.protocol:
        raise InputError("it has a protocol, but no shoe: name the shoe's port")
    if table.plan:
        load_plan(table.plan)
    return table
