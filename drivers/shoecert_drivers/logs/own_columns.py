"""The columns of shoecert's own layouts, told from those that are nearly ours and those that are not."""

from functools import lru_cache
from typing import NamedTuple

from shoecert_engine.errors import InputError

from .keys import nearly, not_read
from .rows import Columns, Row, bare


class OtherColumns(NamedTuple):
    unread: list[str]
    """As a result names them."""
    nearly_ours: dict[str, str]
    """By `bare` name, why a value there cannot be read."""


@lru_cache(maxsize=256)
def other_columns(
    header: tuple[str, ...], columns: Columns, names: frozenset[str], *, of_play: bool = True
) -> OtherColumns:
    """`names` are those of `columns` that another may stand for. In a log `of_play`, so may any key of a round."""
    present = {name for name in names if bare(name) in map(bare, header)}
    present |= {"insurance"} if "insurance_stake" in present else set()
    others = [column.strip() for column in header if bare(column) and not columns.wants(bare(column))]
    like = {
        column: own
        for column in others
        if (own := nearly(column, names, present)) and (of_play or own in names)
    }
    return OtherColumns(
        [f"the column {column[:40]!r}" for column in others],
        {bare(column): not_read("column", column, own) for column, own in like.items()},
    )


def as_cells(row: Row) -> Row:
    """A JSON object, as a row of a table that has its keys for columns."""
    cells = {bare(key): str(value) if type(value) is int else value for key, value in row.data.items()}
    if len(cells) < len(row.data):
        raise InputError("it gives a key twice, in two spellings")
    return Row(row.source, cells, header=tuple(row.data) or ("",))
