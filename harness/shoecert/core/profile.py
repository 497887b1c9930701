"""A game to certify: its clauses, its settings and where each value came from."""

import json
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain
from pathlib import Path
from types import NoneType
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from shoecert_drivers.logs.currencies import currency_named
from shoecert_drivers.text import check_format, read_text
from shoecert_drivers.toml_file import read_toml
from shoecert_engine.errors import InputError, did_you_mean
from shoecert_engine.settings import BY_CURRENCY, SETTINGS, Plain, Rules, parse_setting, plain
from shoecert_engine.side_bets import side_bet_topic
from shoecert_engine.topics import TOPICS

from .paytables import Paytable, SideBetEntry, with_entries
from .resources import spec_dir
from .rulebook import Clause, Defect, ProfileFile, Range

ASSUMED = "assumed"


class Value(BaseModel):
    model_config = ConfigDict(frozen=True)

    value: Plain
    origin: str
    """`stated`, `inferred` or `assumed` for a rulebook's value; `profile` or `--set` for the user's."""
    readings: tuple[Plain, ...] = ()
    """Every legitimate value of a setting that the rulebook only assumes, its default first."""
    rulebook: Plain | None = None
    """The value that the rulebook binds, if it binds one."""


@dataclass(frozen=True)
class Departure:
    """A user's setting that contradicts clauses of the rulebook."""

    setting: str
    value: Plain
    allowed: tuple[Plain, ...] | Range
    """By the first of the clauses."""
    clauses: tuple[str, ...]

    def __str__(self) -> str:
        allowed = (
            self.allowed if isinstance(self.allowed, Range) else " or ".join(map(toml_value, self.allowed))
        )
        return f"{setting_line(self.setting, self.value)} departs from {', '.join(self.clauses)} ({allowed})"


class Profile(BaseModel):
    """A resolved profile. Its JSON form stands alone: it needs no other file to be read back."""

    model_config = ConfigDict(frozen=True)

    format: int = 1
    name: str
    title: str = ""
    version: str = ""
    dealer: Literal["live", "software"] | None = None
    settings: dict[str, Value] = {}
    clauses: tuple[Clause, ...] = ()
    defects: tuple[Defect, ...] = ()
    topics: dict[str, tuple[str, ...]] = {}
    cites_by_setting: bool = False
    """False in the evidence of 0.1.0, whose findings cite a topic's first clause and must still verify."""
    side_bets: tuple[Paytable, ...] = ()
    currencies: dict[str, dict[str, Plain]] = {}
    """By code, the settings that have other values in that currency."""

    @cached_property
    def rules(self) -> Rules:
        own = ((code, *each) for code, values in self.currencies.items() for each in values.items())
        return Rules.from_settings(
            self.values,
            side_bets=tuple(each.for_engine() for each in self.side_bets),
            currencies=tuple((code, name, parse_setting(name, value)) for code, name, value in own),
        )

    @property
    def terms(self) -> dict[str, Any]:
        """All that a round is judged by, as a profile file has it: the settings, side bets and currencies."""
        defined = {
            "side_bet": [each.model_dump(mode="json") for each in self.side_bets],
            "currency": self.currencies,
        }
        return self.values | {key: value for key, value in defined.items() if value}

    @property
    def values(self) -> dict[str, Plain]:
        """Every setting. One that is newer than a stored profile has its default."""
        return {n: self.settings[n].value if n in self.settings else s.default for n, s in SETTINGS.items()}

    @property
    def open_settings(self) -> dict[str, tuple[Plain, ...]]:
        """The settings that nobody has settled, each with its legitimate values."""
        return {name: entry.readings for name, entry in self.settings.items() if entry.origin == ASSUMED}

    @property
    def is_live(self) -> bool:
        """Whether a person deals real cards. A rulebook that does not say is live, unless it has no timer."""
        timer = self.settings.get("betting_seconds")
        return self.dealer == "live" if self.dealer else not (timer and timer.rulebook == 0)

    @property
    def clause_ids(self) -> list[str]:
        return [clause.id for clause in self.clauses]

    def assumed(self, among: Container[str] = SETTINGS) -> dict[str, Plain]:
        """The values that the open settings have."""
        return {name: self.settings[name].value for name in self.open_settings if name in among}

    def clauses_of(self, kind: str) -> list[str]:
        return [clause.id for clause in self.clauses if clause.kind == kind]

    def clauses_on(self, topics: Iterable[str]) -> set[str]:
        return {clause for topic in topics for clause in self.topics.get(topic, ())}

    @property
    def departures(self) -> list[Departure]:
        found = []
        for name, entry in self.settings.items():
            limits = ((clause.id, _allowed(clause, name, entry)) for clause in self.clauses)
            if broken := {
                each: allowed for each, allowed in limits if allowed and entry.value not in allowed
            }:
                found.append(Departure(name, entry.value, next(iter(broken.values())), tuple(broken)))
        return found

    def clause_for(self, topic: str | None, setting: str | None = None) -> str | None:
        """The clause that a finding cites: the one that holds the deciding setting, or else the topic's first."""
        ids = self.topics.get(topic or "", ())
        if setting is None or not self.cites_by_setting:
            return next(iter(ids), None)
        holders = [clause.id for clause in self.clauses if setting in clause.settings]
        return next(chain((each for each in ids if each in holders), holders, ids), None)

    def with_settings(self, changes: Mapping[str, object], origin: str = "--set") -> "Profile":
        """A copy in which these settings are settled."""
        settings = dict(self.settings)
        for name, raw in changes.items():
            update: dict[str, Any] = {"value": _checked(name, raw), "origin": origin}
            settings[name] = settings[name].model_copy(update=update) if name in settings else Value(**update)
        return self._but(settings=settings)

    def with_side_bets(self, entries: Iterable[SideBetEntry]) -> "Profile":
        """A copy that has these too. A bet that names no clause is a clause of its own, under its name."""
        own = {bet.name for bet in self.side_bets if bet.clause is None}
        clauses = {clause.id: clause for clause in self.clauses if clause.id not in own}
        stale = {side_bet_topic(bet.name) for bet in self.side_bets}
        topics = {topic: ids for topic, ids in self.topics.items() if topic not in stale}
        side_bets = with_entries(self.side_bets, entries)
        for bet in side_bets:
            if bet.clause is None and bet.name in clauses:
                raise InputError(
                    f"side bet {bet.name!r} has a clause's id as its name: give it as its clause too"
                )
            if bet.clause is not None and bet.clause not in clauses:
                near = did_you_mean(bet.clause, clauses)
                raise InputError(f"side bet {bet.name!r}: there is no clause {bet.clause[:60]!r}{near}")
            topics[side_bet_topic(bet.name)] = (bet.clause or bet.name,)
        own_clauses = (Clause(id=bet.name, text=bet.summary) for bet in side_bets if bet.clause is None)
        return self._but(side_bets=side_bets, clauses=(*clauses.values(), *own_clauses), topics=topics)

    def checked(self) -> "Profile":
        """Itself, unless its settings clash."""
        _ = self.rules
        _check_limits_by_currency(self)
        return self

    def _but(self, **fields: Any) -> "Profile":
        # Not model_copy, which would carry the cached rules along.
        return Profile(**{name: getattr(self, name) for name in Profile.model_fields} | fields)


def _allowed(clause: Clause, name: str, entry: Value) -> tuple[Plain, ...] | Range:
    """The values of a setting that a clause admits. Empty if it admits any."""
    if name in clause.allows or name not in clause.settings:
        return clause.allows.get(name, ())
    if entry.rulebook is not None:
        return (entry.rulebook,)
    # A default alone, or every usual value, is what a rulebook has where it is silent.
    silent = len(entry.readings) < 2 or entry.readings == _unstated(name).readings
    return () if silent else entry.readings


def built_in_profiles() -> list[str]:
    return sorted(path.stem for path in (spec_dir() / "rules").glob("*.toml"))


def load_profile(name: str | Path, settings: Mapping[str, object] | Iterable[str] = ()) -> Profile:
    """Load a built-in profile or a TOML file. `settings` is a mapping, or NAME=VALUE strings."""
    changes = settings if isinstance(settings, Mapping) else _parse_assignments(settings)
    return _load(str(name), Path(), ()).with_settings(changes).checked()


def _check_limits_by_currency(profile: Profile) -> None:
    """A currency takes the profile's limit where it has none of its own, and the two may leave no stake."""
    for code, own in profile.currencies.items():
        rules = profile.rules.in_currency(code)
        binds = all(name in own or name not in profile.open_settings for name in ("min_bet", "max_bet"))
        if binds and rules.max_bet is not None and rules.max_bet < rules.min_bet:
            raise InputError(
                f"in {code}, max_bet is {rules.max_bet}, which is under min_bet, {rules.min_bet}: "
                f"give both under [currency.{code}]"
            )


def toml_value(value: Plain) -> str:
    return json.dumps(value)


def setting_line(name: str, value: Plain) -> str:
    return f"{name} = {toml_value(value)}"


def settings_line(settings: Mapping[str, Plain]) -> str:
    return ", ".join(setting_line(name, value) for name, value in settings.items())


def _parse_assignments(assignments: Iterable[str]) -> dict[str, str]:
    changes = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, such as peek=ace-and-ten, and not {assignment!r}")
        changes[name.strip()] = value.strip().strip("\"'")
    return changes


def _checked(name: str, value: object) -> Plain:
    return plain(parse_setting(name, value))


def _find(name: str, folder: Path) -> Path:
    built_in = built_in_profiles()
    if name.strip().lower() in built_in:
        return spec_dir() / "rules" / f"{name.strip().lower()}.toml"
    path = folder / name
    if not path.exists() and not path.suffix:
        raise InputError(
            f"there is no profile {name!r}{did_you_mean(name, built_in)}: "
            f"give a TOML file, or one of {', '.join(built_in)}"
        )
    return path


def _load(name: str, folder: Path, extending: tuple[Path, ...]) -> Profile:
    path = _find(name, folder)
    if path.resolve() in extending:
        raise InputError(f"profile {path} extends itself: end the chain at a built-in profile")
    if path.suffix == ".json":
        return _load_resolved(path)
    data = read_toml(path, "profile")
    check_format(data.get("format", 1), f"profile {path}")
    try:
        file = ProfileFile.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        where, why = _place(data, problem["loc"]), problem["msg"].removeprefix("Value error, ")
        if len(problem["loc"]) > 1 and problem["loc"][-1] in SETTINGS:
            why = f"a setting belongs above the first [heading], and this is under [{problem['loc'][0]}]: move it up"
        raise InputError(f"profile {path}: {where}: {why}") from None
    try:
        base = (
            _load(file.extends, path.parent, (*extending, path.resolve()))
            if file.extends
            else Profile(name="", cites_by_setting=True)
        )
        return _extend(base, file, path.stem)
    except InputError as error:
        raise InputError(f"profile {path}: {error}") from None


def _load_resolved(path: Path) -> Profile:
    """The profile.json of a job or of an evidence folder."""
    try:
        profile = Profile.model_validate_json(read_text(path, "profile"))
    except ValidationError:
        raise InputError(
            f"profile {path} is no profile.json that shoecert wrote: give a whole copy, or a TOML file"
        ) from None
    check_format(profile.format, f"profile {path}")
    if not profile.clauses:
        raise InputError(f"profile {path} has no clauses: give a whole copy, or a TOML file")
    return profile


def _place(data: Any, path: tuple[int | str, ...]) -> str:
    """A side bet and a line go by their names, which are easier to find than their numbers."""
    if path[0] != "side_bet":
        return ".".join(map(str, path))
    parts: list[str] = []
    for key in path:
        data = data[key] if isinstance(key, int) else data.get(key) if isinstance(data, dict) else None
        if isinstance(key, int):
            name = data.get("name", data.get("include")) if isinstance(data, dict) else None
            parts[-1] += f" {name[:60]!r}" if isinstance(name, str) else f" {key + 1}"
        else:
            parts.append({"side_bet": "side bet", "lines": "line"}.get(key, key[:60]))
    return ", ".join(parts)


def _extend(base: Profile, file: ProfileFile, name: str) -> Profile:
    own = dict(file.model_extra or {})
    for key in own:
        if key not in SETTINGS:
            known = [*SETTINGS, *ProfileFile.model_fields]
            raise InputError(f"there is no setting {key[:60]!r}{did_you_mean(key, known)}")
    if not file.extends and not file.clause:
        raise InputError('it names no rulebook: begin it with a line such as extends = "live"')
    if not file.inherit_clauses:
        unbound = tuple(bet.model_copy(update={"clause": None}) for bet in base.side_bets)
        base = base._but(clauses=(), defects=(), topics={}, side_bets=unbound)
    settings = dict(base.settings)
    for origin, values in (("stated", file.stated), ("inferred", file.inferred)):
        for key, raw in values.items():
            value = _checked(key, raw)
            settings[key] = Value(value=value, origin=origin, rulebook=value)
    for key, assumed in file.assumed.items():
        readings = tuple(_checked(key, raw) for raw in (assumed.default, *assumed.readings))
        # An inherited clause, and the scenarios written for it, still hold to the value that was bound.
        bound = settings[key].rulebook if key in settings and file.inherit_clauses else None
        settings[key] = Value(value=readings[0], origin=ASSUMED, readings=readings, rulebook=bound)
    settings |= {key: _unstated(key) for key in SETTINGS if key not in settings}

    for clause_id, count in Counter(clause.id for clause in file.clause).items():
        if count > 1:
            raise InputError(f"{count} clauses have the id {clause_id!r}: give each its own")
    clauses = {clause.id: clause for clause in (*base.clauses, *file.clause)}
    _check_references(file, clauses)
    clauses |= {clause.id: _with_its_values(clause, settings) for clause in file.clause}
    return (
        base._but(
            name=name,
            title=file.title or base.title,
            version=file.version or base.version,
            dealer=file.dealer or base.dealer,
            settings=settings,
            clauses=tuple(clauses.values()),
            defects=base.defects + file.defect,
            topics=base.topics | file.topics,
            currencies=_with_currencies(base.currencies, file.currency),
        )
        .with_side_bets(file.side_bet)
        .with_settings(own, "profile")
    )


def _with_currencies(
    known: Mapping[str, dict[str, Plain]], given: Mapping[str, Mapping[str, object]]
) -> dict[str, dict[str, Plain]]:
    merged, seen = dict(known), set()
    for written, values in given.items():
        try:
            code = currency_named(written)
            if code in seen:
                raise InputError("it is given twice, in two spellings")
            seen.add(code)
            for name in values:
                if name in SETTINGS and name not in BY_CURRENCY:
                    raise InputError(
                        f"it may set only {', '.join(BY_CURRENCY)}: move {name} above the first [heading]"
                    )
            merged[code] = merged.get(code, {}) | {name: _checked(name, raw) for name, raw in values.items()}
        except InputError as error:
            raise InputError(f"[currency.{written[:20]}]: {error}") from None
    return merged


def _with_its_values(clause: Clause, settings: Mapping[str, Value]) -> Clause:
    """A clause keeps the values of the rulebook that wrote it, whatever a file that extends it states."""
    allows = {name: _allowed(clause, name, settings[name]) for name in (*clause.settings, *clause.allows)}
    for name, allowed in allows.items():
        if not isinstance(allowed, Range):
            allows[name] = tuple(_checked(name, raw) for raw in allowed)
        elif type(getattr(Rules(), name)) not in (int, Decimal, NoneType):
            raise InputError(f"clause {clause.id} gives {name} a range: list the values that it allows")
    return clause.model_copy(update={"allows": allows})


def _unstated(name: str) -> Value:
    setting = SETTINGS[name]
    if setting.optional:
        return Value(value=setting.default, origin="inferred", rulebook=setting.default)
    return Value(value=setting.default, origin=ASSUMED, readings=setting.readings)


def _check_references(file: ProfileFile, clauses: Mapping[str, Clause]) -> None:
    cited = [*file.topics.values(), *(defect.clauses for defect in file.defect)]
    bound = [name for clause in file.clause for name in (*clause.settings, *clause.allows)]
    for what, names, known in (
        ("topic", list(file.topics), TOPICS),
        ("clause", [clause_id for ids in cited for clause_id in ids], clauses),
        ("setting", bound, SETTINGS),
    ):
        for name in names:
            if name not in known:
                raise InputError(f"there is no {what} {name!r}{did_you_mean(name, known)}")
