"""Writes a draft as TOML."""

from typing import Any

import tomlkit

from ...text import printable
from .guesses import Draft

_TO_CONFIRM = "No audit starts while a question is left here. Settle each one, then delete its line."


def as_toml(draft: Draft, name: str) -> str:
    document = tomlkit.document()
    document.add(
        tomlkit.comment(f"Drafted from the first {draft.sample.count:,} records of {printable(name)}.")
    )
    document.update({"format": 1} | {key: _value(value) for key, value in draft.options.items()})
    if draft.questions:
        document.add(tomlkit.nl()).add(tomlkit.comment(_TO_CONFIRM))
        document["to_confirm"] = tomlkit.item(_value(draft.questions)).multiline(True)
    for section, fields in draft.sections.items():
        if fields:
            document[section] = {printable(key): _value(value) for key, value in fields.items()}
    return tomlkit.dumps(document)


def _value(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update(value)
        return table
    if isinstance(value, list):
        return list(map(_value, value))
    return printable(value) if isinstance(value, str) else value
