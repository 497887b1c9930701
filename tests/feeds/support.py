"""Event logs written by hand, and ways to save and audit them."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta

from shoecert import audit
from shoecert.judge.recorded import RecordedPlay, binding_limits
from shoecert.runs.audit import judge_play
from shoecert_drivers.logs.jsonl import parse_raw
from shoecert_drivers.logs.mapping.model import Mapping
from shoecert_drivers.logs.rows import Row, ignore_unread
from shoecert_drivers.logs.streams.events import EventStream
from shoecert_drivers.logs.streams.gathering import stream_rounds

START = datetime(2026, 3, 1, 19, tzinfo=UTC)

TWO_SEATS = """
bets-open; bet 1 10; bet 2 20; bets-closed
card 1 TS; card 2 5H; card dealer 9C; card 1 9D; card 2 6D; card dealer 7H
stand 1; hit 2; card 2 8S; stand 2
reveal 7H; card dealer 2C; payout 1 20; payout 2 40; end
"""
"""19 and 19 against 18."""

SPLIT = """
bets-open; bet 1 10; bets-closed
card 1 8S; card dealer TC; card 1 8H; card dealer 8D
split 1; bet 1/2 10 split; card 1 3D; card 1/2 9C
double 1; bet 1 10 double; card 1 KD; stand 1/2
reveal 8D; payout 1 40; payout 1/2 0; end
"""
"""A doubled 21 and a 17 against 18."""


def events(script, number=1, **more):
    """Steps such as `card 1/2 9C`, for hand 2 of seat 1, a second apart. `@SECONDS` gives a step its own time."""
    rows = []
    for place, step in enumerate(filter(None, map(str.strip, script.replace("\n", ";").split(";")))):
        step, _, at = step.partition(" @")
        word, *rest = step.split()
        moment = START + timedelta(seconds=1000 * number + float(at or place))
        row = {"time": moment.isoformat(), "round": str(number), "event": word, **more}
        if word in ("reveal", "burn", "void"):
            row |= dict(zip(["reason" if word == "void" else "card"], rest, strict=False))
        elif rest:
            row |= dict(zip(("seat", "hand"), rest[0].split("/"), strict=False))
            names = {"card": ("card",), "bet": ("amount", "wager"), "payout": ("amount", "wager")}
            row |= dict(zip(names.get(word, ("timed_out",)), rest[1:], strict=False))
            row |= {} if word in names else {"event": "decision", "action": word}
        rows.append(row)
    return rows


def changed(script, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert script.count(old) == 1, old
        script = script.replace(old, new)
    return script


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def audited(folder, text, profile, mapping=None, name="log"):
    (folder / name).write_text(text, encoding="utf-8")
    if mapping:
        (folder / "mapping.toml").write_text(mapping, encoding="utf-8")
    return audit([folder / name], profile, mapping=mapping and folder / "mapping.toml")


def entries_of(rows):
    stream = EventStream(Mapping(row="event"), ignore_unread)
    return [*map(parse_raw, stream_rounds(stream, (Row(f"log:{n}", row) for n, row in enumerate(rows, 1))))]


def judged(rows, profile):
    """The result for events that are held in memory."""
    entries = entries_of(rows)
    return judge_play(RecordedPlay(lambda: entries, None, binding_limits(profile)), profile)


def found(result):
    return [(finding.round, finding.kind, finding.clause) for finding in result.findings]
