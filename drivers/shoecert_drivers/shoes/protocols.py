"""The registry of shoe protocols."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from types import MappingProxyType

from shoecert_engine.errors import InputError, NotInstalled, did_you_mean

from .base import Decoder, Driver, Encoder, LineSettings, ShoeProtocol

__all__ = ["Decoder", "Encoder", "LineSettings", "ShoeProtocol", "load_protocol", "protocol_names"]

# Each has a module of its name with a `DRIVER`, which is imported only when it is asked for.
_DRIVERS = ("angel-eye", "barcode", "beetek", "rfid")


def protocol_names() -> list[str]:
    """The built-in protocols and the installed plug-ins, none of which is imported for this."""
    from ..plug_ins import SHOES, plug_in_names

    return sorted({*_DRIVERS, *plug_in_names(SHOES)})


def load_protocol(name: str, options: Mapping[str, str] = MappingProxyType({})) -> ShoeProtocol:
    """`name` is a built-in protocol, a plug-in's entry point, or the path of a TOML file."""
    driver = _find_driver(name)
    for option in options:
        if option not in driver.options:
            hint, taken = did_you_mean(option, driver.options), ", ".join(driver.options) or "none"
            raise InputError(f"protocol {name} has no option {option!r}{hint}: it takes {taken}")
    return driver.build(dict(options))


def _find_driver(name: str) -> Driver:
    if name.lower() in _DRIVERS:
        driver: Driver = import_module(f".{name.lower().replace('-', '_')}", __package__).DRIVER
        return driver
    if name.lower().endswith(".toml") or "/" in name or "\\" in name:
        from .protocol_file import file_driver

        return file_driver(Path(name))
    from .plug_ins import plug_in_driver

    if plugged_in := plug_in_driver(name):
        return plugged_in
    names = protocol_names()
    raise NotInstalled(
        f"there is no shoe protocol {name!r}{did_you_mean(name, names)}: "
        f"the protocols are {', '.join(names)}, or the path of a .toml protocol file"
    )
