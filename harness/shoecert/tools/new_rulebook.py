"""A rulebook to start from, written from the declarations of the settings and topics."""

from collections.abc import Iterator

from shoecert.core.paytables import shipped_paytables
from shoecert.core.profile import setting_line, toml_value
from shoecert_engine.settings import SETTINGS, Rules
from shoecert_engine.topics import BETTING_TOPICS, PLAYING_TOPICS

_START = """\
# A rulebook for shoecert. Lines that begin with # are comments: remove the # to use one.
# Check it with: shoecert spec lint --profile THIS-FILE
format = 1
title = "Name of the game"
version = "1"
# "live" if a person deals real cards, or "software". A job on a live game needs a dealer and a reader.
dealer = "live"

# 1. One [[clause]] for each rule of the document, under the document's own number.
# `kind` is "play" or "betting". `settings` names those whose values the clause lays down, and a finding
# that one of them decides cites this clause. Only a setting that a clause names can be a departure.
[[clause]]
id = "1(a)"
kind = "play"
text = "A winning blackjack pays 3 to 2."
settings = ["blackjack_pays"]

# 2. A gap or a contradiction in the document, for the report.
# [[defect]]
# clauses = ["1(a)"]
# problem = "The document does not say how half a cent is paid."
# setting = "rounding"

# 3. Side bets. One that names no clause is a clause of its own.
# Include a common one and alter its odds: {shipped}.
# [[side_bet]]
# include = "Perfect Pairs"
# pays = {{ "Perfect pair" = "30:1" }}
# Or define one. `cards` is "seat", "seat+up" or "dealer", and the first line that holds is paid.
# [[side_bet]]
# name = "Sevens"
# cards = "seat"
# lines = [
#   {{ name = "Two of one suit", pays = "100:1", ranks = "7 7", same_suit = true }},
#   {{ name = "Any two", pays = "50:1", ranks = "7 7" }},
# ]

# 4. The values that the document states. Each line shows the default.
# A setting that is left out stays open: a table that plays another value is inconclusive, and does not fail.
[stated]"""
_MIDDLE = """
# Values that follow from the document without being stated.
[inferred]

# Open settings with a default or readings of your own.
[assumed]
# peek = { default = "ace", readings = ["ace-and-ten"] }

# 5. The clauses on each topic. Scenarios are tagged by topic, and count for these clauses.
# A clause that is listed under no topic is reported as not checked.
[topics]

# Play is checked even on a topic with no clause."""


def new_rulebook() -> str:
    return "\n".join(_lines()) + "\n"


def _lines() -> Iterator[str]:
    yield _START.format(shipped=", ".join(bet.name for bet in shipped_paytables()))
    for name, setting in SETTINGS.items():
        note = f"{setting.meaning[0].upper()}{setting.meaning[1:]}."
        if values := setting.values or setting.usual:
            closed = isinstance(getattr(Rules(), name), bool | str)
            note += f" {'One of' if closed else 'Such as'} {', '.join(map(toml_value, values))}."
        if setting.optional:
            note += " If left out, the default binds."
        yield f"\n# {note}"
        yield ("" if name == "blackjack_pays" else "# ") + setting_line(name, setting.default)
    yield _MIDDLE
    yield from _topics(PLAYING_TOPICS)
    yield "\n# Betting is checked only on topics that have a clause."
    yield from _topics(BETTING_TOPICS)


def _topics(topics: dict[str, str]) -> Iterator[str]:
    for topic, meaning in topics.items():
        line = f'{topic} = ["1(a)"]' if topic == "blackjack-pays" else f"# {topic} = []"
        yield f"{line:<28} # {meaning}"
