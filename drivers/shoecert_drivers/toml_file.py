"""Reads the TOML files that people type: profiles, mappings, protocol files and bench files."""

import re
import tomllib
from collections.abc import Collection
from decimal import Decimal
from pathlib import Path
from typing import Any

from shoecert_engine.errors import InputError, did_you_mean

from .text import check_format, plain_spaces, printable, read_text

_TEXT_OR_BARE = re.compile(
    r"""#.*|"{3}(?:\\[\s\S]|[^\\])*?"{3,5}|'{3}[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'.*?'|(?P<bare>[^#"']+)"""
)
_MISTAKES = (
    (r"^\s*(```|~~~)", "Remove the lines that mark a block of code"),
    (r"""^[^#"']*[\u2018\u2019\u201c-\u201e]""", 'Write straight "quotes" for the curly ones'),
    (r'=\s*"[^"]*\\', "Put text that has a backslash, such as a Windows path, in 'single quotes'"),
    (r"=\s*(True|TRUE|False|FALSE)\b", "Write true and false in small letters"),
    (r"=\s*[0-9]+,[0-9]", "Write a number with a decimal point and no commas"),
    ("", 'Write each setting once, as name = value, with text in "quotes"'),
)


def read_settings(path: Path, what: str, keys: Collection[str], **aliases: str) -> dict[str, Any]:
    """A TOML file of format 1 with no key but these. `aliases` gives the key that a wrong one may mean."""
    name, data = f"{what} {printable(str(path))}", read_toml(path, what)
    check_format(data.pop("format", None), name)
    check_keys(data, name, keys, **aliases)
    return data


def check_keys(data: dict[str, Any], name: str, keys: Collection[str], **aliases: str) -> None:
    for key in data:
        if key not in keys:
            hint = did_you_mean(aliases.get(key, key), keys) or f": its keys are {', '.join(keys)}"
            raise InputError(f"{name} has no key '{printable(key[:60])}'{hint}")


def toml_text(path: Path, what: str) -> str:
    """With plain spaces between its keys and values, where a word processor may have put others."""
    text = read_text(path, what)
    if not text.isascii():
        text = _TEXT_OR_BARE.sub(lambda part: plain_spaces(part[0]) if part["bare"] else part[0], text)
    return text


def read_toml(path: Path, what: str) -> dict[str, Any]:
    """A TOML file, with every number that has a fraction as an exact `Decimal`."""
    text = toml_text(path, what)
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        lines = text.rstrip("\n").split("\n")
        reason = printable(str(error)).replace("end of document", f"line {len(lines)}")
        at = re.search(r"\(at line ([0-9]+)[^(]*$", reason)
        line = "".join(lines[int(at[1]) - 1 : int(at[1])]).strip()[:200] if at else ""
        fix = next(fix for mistake, fix in _MISTAKES if re.search(mistake, line))
        shown = f" in `{printable(line[:60])}`" if line else ""
        raise InputError(f"{what} {printable(str(path))} is not valid TOML: {reason}{shown}. {fix}") from None
