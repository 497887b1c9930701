"""A profile's TOML file, with the values that the engine accepts for each setting."""

from bisect import bisect_left
from decimal import Decimal
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model

from shoecert.core.rulebook import ProfileFile
from shoecert_engine.errors import InputError
from shoecert_engine.money import Ratio
from shoecert_engine.settings import BY_CURRENCY, SETTINGS, Rules, parse_setting
from shoecert_engine.topics import TOPICS

from .round_log import Stake

_NUMBER = r"[0-9]+(\.[0-9]+)?"
_CLOSED = ConfigDict(extra="forbid")
_OPEN_ENDED: dict[object, Any] = {
    Ratio: Annotated[str, Field(pattern=f"^{_NUMBER}:{_NUMBER}$")],
    Decimal: Stake,
    Decimal | None: Stake | Literal["none"],
    Decimal | str: Annotated[float, Field(gt=1, le=100)]
    | Annotated[str, Field(pattern=r"^(unchecked|(100|([1-9][0-9]|[2-9])(\.[0-9]{1,6})?) ?%?)$")],
    tuple[Decimal, ...]: list[Stake]
    | Stake
    | Annotated[str, Field(pattern=f"^(any|{_NUMBER}(,? +{_NUMBER})+)$")],
}


class _Closed(ProfileFile):
    model_config = _CLOSED


def profile_model() -> type[BaseModel]:
    kinds = get_type_hints(Rules)
    values = {name: _values(name, kinds[name]) for name in SETTINGS}
    settings: dict[str, Any] = {
        name: (values[name], Field(default=None, description=setting.meaning))
        for name, setting in SETTINGS.items()
    }
    left_open: dict[str, Any] = {name: (_assumed(name, values[name]), None) for name in SETTINGS}
    topics: dict[str, Any] = dict.fromkeys(TOPICS, (list[str], None))
    bound = create_model("Settings", __config__=_CLOSED, **settings)
    by_currency = create_model(
        "Currency", __config__=_CLOSED, **{name: settings[name] for name in BY_CURRENCY}
    )
    return create_model(
        "ProfileFile",
        __base__=_Closed,
        format=(Literal[1], 1),
        stated=(bound, None),
        inferred=(bound, None),
        assumed=(create_model("OpenSettings", __config__=_CLOSED, **left_open), None),
        currency=(dict[str, by_currency], None),  # type: ignore[valid-type]
        topics=(create_model("Topics", __config__=_CLOSED, **topics), None),
        **settings,
    )


def _assumed(name: str, values: Any) -> type[BaseModel]:
    return create_model(
        f"open_{name}", __config__=_CLOSED, default=(values, ...), readings=(list[values], [])
    )


def _values(name: str, kind: object) -> Any:
    if kind is bool:
        return bool
    if kind is str:
        return Literal[SETTINGS[name].values]
    if kind == int | str:
        return _values(name, int) | Literal["unchecked"]
    if kind is not int:
        return Annotated[_OPEN_ENDED[kind], Field(examples=list(SETTINGS[name].values) or None)]
    # A count's bounds are known only to its parser, so they are found by asking it.
    low = next(number for number in range(1, 100) if _accepts(name, number))
    high = low - 1 + bisect_left(range(low, 10**9), True, key=lambda number: not _accepts(name, number))
    span = Annotated[int, Field(ge=low, le=high)]
    return span | Literal[0] if _accepts(name, 0) else span


def _accepts(name: str, number: int) -> bool:
    try:
        parse_setting(name, number)
    except InputError:
        return False
    return True
