"""shoecert shoe learn"""

import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from shoecert.core.card_order import order_sheet
from shoecert.core.result import EXIT_CODES
from shoecert.evidence.shoe_input import NO_BYTES
from shoecert.tools import learning
from shoecert.tools.learning import Heard, Lesson, Orders
from shoecert.tools.learning_port import UNKNOWN_RATE, ShoeHearing
from shoecert_drivers.shoes.base import LineSettings
from shoecert_drivers.shoes.card_map import look_up
from shoecert_drivers.shoes.detect import SHOWN_BYTES, hex_dump, known_protocol, recorded_line
from shoecert_drivers.shoes.learning.draft import Draft, deck_faults, in_hex
from shoecert_drivers.shoes.learning.readings import best_reading
from shoecert_drivers.shoes.port import line_settings
from shoecert_drivers.shoes.sources import is_live
from shoecert_engine.cards import DECK, Card
from shoecert_engine.errors import InputError

from . import options as opt
from . import prompts
from .new_file import check_free, free_path, new_file
from .views.console import badge, bullets, console, say

_CARDS_ASKED = 5
_NO_RATE = "No baud rate gave bytes that look like messages. Keep drawing for longer, or give --baud."


def learn_command(
    *,
    source: Annotated[
        str,
        typer.Argument(metavar="SOURCE", help="A port, or a capture of the sorted deck or of both decks."),
    ],
    shuffled: Annotated[
        str | None, typer.Argument(metavar="SHUFFLED", help="A capture of the same deck, shuffled.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE.toml", help="The new protocol file.")],
    order: Annotated[
        str, typer.Option(metavar="FILE|sorted", help="The order of the first deck.")
    ] = "sorted",
    shuffled_order: Annotated[
        str | None, typer.Option(metavar="FILE", help="The order of the shuffled deck, to check every card.")
    ] = None,
    baud: Annotated[int | None, typer.Option(metavar="RATE", min=1, help="The baud rate, if known.")] = None,
    line: Annotated[
        str | None, typer.Option(metavar="8N1", help="The data bits, parity and stop bits, if known.")
    ] = None,
    idle: Annotated[
        float, typer.Option(metavar="SECONDS", help="On a live port, give up after this much silence.")
    ] = 120,
    as_json: opt.AsJson = False,
) -> None:
    """Write the protocol file of an unknown shoe. You draw a sorted deck, then the same deck shuffled.

    Exit 0 if the file is proven, and 3 if it is not or nothing fits.
    """
    if out.suffix.lower() != ".toml":
        raise InputError(f"a protocol file's name ends in .toml: give --out {out.name or 'shoe'}.toml")
    if not 0 < idle < math.inf:
        raise InputError(f"--idle takes a number of seconds above 0, and not {idle:g}")
    check_free(out)
    check_free(learning.map_path(out))
    orders = Orders(
        learning.deck_order(order), learning.deck_order(shuffled_order) if shuffled_order else None
    )
    sources = [source] if shuffled is None else [source, shuffled]
    live, journal = any(map(is_live, sources)), None
    if live and shuffled is not None:
        raise InputError("both decks are drawn on the one port: name just the port, or two captures")
    if live:
        journal = free_path(str(out.with_suffix("")), ".journal")
        with ShoeHearing(source, baud, line, idle, journal, out) as hearing, suppress(KeyboardInterrupt):
            _hear(hearing, orders.first)
        heard, start = hearing.heard(), b"".join(hearing.decks) or hearing.first_bytes
        journal = journal if journal.exists() else None
    else:
        heard = _read_captures([Path(name) for name in sources], baud, line)
        start = b"".join(heard.captures)
    if any(heard.captures):
        lesson = learning.learn(heard, orders, _ask_last_cards if live and prompts.can_ask() else None)
    else:
        lesson = Lesson([_NO_RATE if start else NO_BYTES.in_full])
    _write(lesson, out)
    (_print_json if as_json else _show)(lesson, out, journal, start)
    raise typer.Exit(0 if lesson.proven else EXIT_CODES["INCONCLUSIVE"])


def _read_captures(paths: Sequence[Path], baud: int | None, framing: str | None) -> Heard:
    recorded = recorded_line(paths[0])
    line = line_settings(recorded or LineSettings(), baud, framing)
    untold = [] if baud or recorded else [UNKNOWN_RATE.format(line=line)]
    return Heard([learning.read_capture(path) for path in paths], line, untold)


def _hear(hearing: ShoeHearing, order: Sequence[Card]) -> None:
    if hearing.searches:
        opt.tell("To find the baud rate, keep drawing different spare cards, one at a time.")
        if not hearing.find_rate(lambda line: opt.tell(f"Listening at {line.baud} baud. Keep drawing.")):
            return
        opt.tell(f"The line is {hearing.line}. Stop drawing, and empty the shoe.")
    print(order_sheet(order), file=sys.stderr)
    if not prompts.can_ask():
        opt.tell("Listening. Draw the deck in that order. Then shuffle it well, and draw it again.")
        hearing.hear_both_decks()
        return
    while not hearing.decks:
        hearing.pass_over(
            lambda: prompts.ask("Load the deck in that order, and press Enter before you draw.")
        )
        hearing.hear_deck(lambda: prompts.ask("Draw all 52 cards, one at a time. Then press Enter."))
        if _draws_again(bytes(hearing.decks[0]), order):
            hearing.decks.clear()
    hearing.hear_deck(
        lambda: prompts.ask("Shuffle the same deck well, and draw all of it onto one pile. Then press Enter.")
    )


def _draws_again(data: bytes, order: Sequence[Card]) -> bool:
    """Asked now, since shuffling undoes the sorting."""
    reading = best_reading([data])
    faults = (
        deck_faults(reading, order) if reading else [f"No 52 cards were found in its {len(data):,} bytes."]
    )
    if not faults:
        return False
    opt.tell(" ".join(faults))
    return not prompts.ask("Draw the sorted deck again? [Y/n]").lower().startswith("n")


def _ask_last_cards(read: Sequence[Card]) -> str | None:
    """The tech is not told what was read, so cannot agree without looking."""
    opt.tell(
        f"Look at the last {_CARDS_ASKED} cards drawn, the very last first. Type each, such as QC or 10H."
    )
    for number in range(len(read), len(read) - _CARDS_ASKED, -1):
        while (card := look_up(None, prompts.ask(f"Card {number}:"))) not in DECK:
            opt.tell("Type the rank and then the suit: S, H, D or C.")
        if card != read[number - 1]:
            return (
                f"Card {number} of the shuffled deck is read as {read[number - 1]}, and you saw {card}: "
                "the first deck may not have been in order."
            )
    return None


def _write(lesson: Lesson, out: Path) -> None:
    if lesson.draft:
        check_free(learning.map_path(out))  # Another run may have written it meanwhile.
        with new_file(out) as file:
            file.write(learning.file_text(lesson, out))
            learning.write_map(lesson.draft, out)


def _has_map(lesson: Lesson) -> bool:
    return lesson.draft is not None and lesson.draft.card_map is not None


def _print_json(lesson: Lesson, out: Path, journal: Path | None, start: bytes) -> None:
    baud, framing = str(lesson.line).split()
    opt.print_json(
        {
            "format": 1,
            "proven": lesson.proven,
            "file": lesson.draft and str(out),
            "map": str(learning.map_path(out)) if _has_map(lesson) else None,
            "journal": journal and str(journal),
            "baud": lesson.draft and int(baud),
            "line": lesson.draft and framing,
            "known_protocol": known_protocol(start),
            "doubts": lesson.doubts,
            "not_told": lesson.untold,
            "heard": in_hex(start[:SHOWN_BYTES]),
        }
    )


def _show(lesson: Lesson, out: Path, journal: Path | None, start: bytes) -> None:
    screen = console()
    files = f"{out} and its card map {learning.map_path(out)}" if _has_map(lesson) else str(out)
    if lesson.proven:
        say(screen, badge("PROVEN", "PASS", f"Wrote {files}. Use it with --protocol {out}"))
    elif lesson.draft:
        say(screen, badge("UNPROVEN", "INCONCLUSIVE", f"Wrote {files}. Do not rely on it."))
    else:
        say(screen, badge("NOT LEARNT", "INCONCLUSIVE", "No file was written."))
    for doubt in lesson.doubts:
        say(screen, f"- {doubt}", indent=2)
    if known := known_protocol(start):
        say(
            screen,
            f"The {known} protocol already fits this shoe, and knows more of it: use --protocol {known}",
        )
    if lesson.draft:
        say(screen, _summary(lesson.draft, lesson.line))
    elif start:
        say(screen, "The shoe's bytes begin:")
        print(hex_dump(start))
    bullets(screen, "Could not tell", list(lesson.untold))
    if journal:
        screen.print()
        say(screen, f"What was heard is kept in {journal}, which 'shoecert shoe learn' also takes.")


def _summary(draft: Draft, line: LineSettings) -> str:
    reading, shape = draft.reading, draft.reading.shape
    parts = [
        "frames" if shape else "lines of text",
        shape and shape.checksum and f"checksum {shape.checksum}",
        reading.layout.numbered and "numbered",
        reading.copies > 1 and f"each sent {reading.copies} times",
        "codes are card names" if draft.card_map is None else "52 codes",
    ]
    return f"The shoe, at {line}: {', '.join(part for part in parts if part)}."
