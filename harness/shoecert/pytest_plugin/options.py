"""The plug-in's options. Each is `--shoecert-NAME` on the command line, and `shoecert_NAME` in the ini file."""

from pathlib import Path
from typing import Literal

import pytest

_OPTIONS = {
    "table": ("T", "exec:COMMAND, or a tcp://, http:// or ws:// address. Else the fixture shoecert_table."),
    "profile": ("P", "live (the default), live-vip, online, online-multihand, or a TOML file."),
    "set": ("NAME=VALUE", "Settle or change a setting. Repeats."),
    "tags": ("EXPR", 'The scenarios to play, such as "play and not LIVE-15".'),
    "features": ("DIR", "Your own feature files, not the built-in ones. Repeats."),
    "explore": ("N", "Also play N generated rounds, and N rounds in betting sessions."),
    "seed": ("S", "Makes the explored rounds repeatable."),
    "timeout": ("SECONDS", "Seconds to wait for each reply. 10 if not given."),
    "baseline": ("DIR", "An earlier run's evidence. Only what is new, or tested less, fails."),
    "out": ("DIR", "Write the evidence to this new folder."),
}
_REPEATED = ("set", "features")


def add_to(parser: pytest.Parser) -> None:
    group = parser.getgroup("shoecert", "testing a blackjack table with shoecert")
    for name, (metavar, meaning) in _OPTIONS.items():
        group.addoption(f"--shoecert-{name}", action="append", metavar=metavar, help=meaning)
        kind: Literal["linelist", "string"] = "linelist" if name in _REPEATED else "string"
        parser.addini(f"shoecert_{name}", meaning, kind)


def on_command_line(config: pytest.Config) -> bool:
    return any(config.getoption(f"shoecert_{name}") for name in _OPTIONS)


def values(config: pytest.Config, name: str) -> list[str]:
    """The command line wins. Settings add up, with the command line's last."""
    given: list[str] = config.getoption(f"shoecert_{name}") or []
    try:
        written = config.getini(f"shoecert_{name}")
    except (TypeError, ValueError) as error:
        raise pytest.UsageError(f"shoecert: {error}") from None
    in_file = [str(each) for each in (written if isinstance(written, list) else [written]) if each != ""]
    return in_file + given if name == "set" else given or in_file


def value(config: pytest.Config, name: str) -> str | None:
    return next(reversed(values(config, name)), None)


def home(config: pytest.Config, name: str) -> Path:
    """Where a relative path starts: at the ini file if it is written there."""
    in_file = config.inipath is not None and not config.getoption(f"shoecert_{name}")
    return config.inipath.parent if in_file and config.inipath else config.invocation_params.dir
