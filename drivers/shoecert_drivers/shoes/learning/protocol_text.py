"""The text of a learnt protocol file."""

import tomlkit
from tomlkit.items import String, Table

from ..base import LineSettings
from ..frame_shape import FrameShape
from .draft import Draft, in_hex


def protocol_text(draft: Draft, line: LineSettings, map_name: str, confirmed: str, *, template: bool) -> str:
    document = tomlkit.document()
    document.add(
        tomlkit.comment("Written by 'shoecert shoe learn'. Use it with --protocol and this file's name.")
    )
    document.update(format=1, confirmed=confirmed, baud=line.baud, line=str(line).split()[1])

    def add(comment: str, key: str, text: str) -> None:
        document.add(tomlkit.nl()).add(tomlkit.comment(comment)).add(key, _quoted(text))

    layout = draft.reading.layout
    has_sequence = layout.drops_repeats and layout.copies == 1
    repeats = " A message with a sequence that comes again is a repeat." if has_sequence else ""
    add(f"A card's message.{repeats}", "pattern", layout.pattern)
    if layout.copies > 1:
        document.add("copies", layout.copies)
    if template:
        add("What the emulator sends for a card.", "template", layout.template)
    if draft.ignore:
        add("Messages that came with no card, such as a heartbeat or a banner.", "ignore", draft.ignore)
    if draft.card_map is not None:
        add("The card for each code. Keep it beside this file.", "map", map_name)
    if draft.hex_codes:
        document.add("codes", "hex")
    document.add(tomlkit.nl())
    document.add(
        tomlkit.comment("No pattern for unread, burn or alarm was learnt: add those above this line.")
    )
    if draft.reading.shape:
        document.add("frame", _frame_table(draft.reading.shape))
    return tomlkit.dumps(document)


def _quoted(text: str) -> String:
    """A backslash stands for itself only between single quotes."""
    return tomlkit.string(text, literal="'" not in text and text.isprintable())


def _frame_table(shape: FrameShape) -> Table:
    has_order = shape.length_bytes > 1 or shape.checksum_size > (2 if shape.checksum_as == "hex" else 1)
    covers = [part for part in shape.checksum_covers if part != "length" or shape.length_bytes]
    values = {
        "start": in_hex(shape.start),
        "length_bytes": shape.length_bytes,
        "payload_bytes": shape.payload_bytes,
        "checksum": shape.checksum,
        "checksum_as": shape.checksum_as == "hex" and "hex",
        "checksum_covers": shape.checksum_covers != FrameShape().checksum_covers and covers,
        "byte_order": has_order and shape.byte_order,
        "end": in_hex(shape.end),
    }
    table = tomlkit.table()
    table.update({key: value for key, value in values.items() if value})
    return table
