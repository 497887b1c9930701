"""shoecert schema"""

import json
from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.reasons import counted
from shoecert.tools.schemas.catalogue import FORMATS, schema_of
from shoecert_engine.errors import InputError, did_you_mean

from . import options as opt
from .new_file import check_free, new_file


def schema_command(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="A format. With no name, they are listed.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write NAME.schema.json here: all, with no name.")
    ] = None,
) -> None:
    """Print the JSON Schema of a format."""
    if name is not None and name not in FORMATS:
        raise InputError(
            f"there is no schema {name[:60]!r}{did_you_mean(name, FORMATS)}: give one of {', '.join(FORMATS)}"
        )
    if out is not None:
        files = {out / f"{each}.schema.json": each for each in ([name] if name else FORMATS)}
        for path in files:
            check_free(path)
        for path, each in files.items():
            with new_file(path) as file:
                file.write(json.dumps(schema_of(each), indent=2) + "\n")
        opt.tell(f"Wrote {counted(len(files), 'schema')} to {out}.")
    elif name is not None:
        opt.print_json(schema_of(name))
    else:
        for each, described in FORMATS.items():
            print(f"{each:<15}{described.about}")
