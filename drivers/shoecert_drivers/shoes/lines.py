"""Cuts a byte stream into lines, for the protocols that send one message a line."""

from collections.abc import Callable

from .events import Noise, Notice, ShoeEvent

_LONGEST = 512
_REMEMBERED = 4096


class LineDecoder:
    """`read` gives a stripped line's event, always the same one, or None if the line is noise."""

    def __init__(self, read: Callable[[str], ShoeEvent | None]) -> None:
        self._read = read
        self._seen: dict[bytes, ShoeEvent] = {}
        self._pending = b""
        self._overlong = False

    def feed(self, data: bytes) -> list[ShoeEvent]:
        lines = (self._pending + data).replace(b"\r", b"\n").split(b"\n")
        rest = lines.pop()
        events: list[ShoeEvent] = []
        if lines and self._overlong:
            self._parse(lines.pop(0), events)
        try:
            events += list(map(self._seen.__getitem__, filter(None, lines)))
        except KeyError:
            for line in filter(None, lines):
                if event := self._seen.get(line):
                    events.append(event)
                else:
                    self._parse(line, events)
        self._pending = self._trim_noise(rest, events)
        return events

    def finish(self) -> list[ShoeEvent]:
        # The start of one code can be the whole of another, so an unended line is never looked up.
        rest, self._pending, self._overlong = self._pending.strip(), b"", False
        return [Noise(rest)] if rest else []

    def _trim_noise(self, line: bytes, events: list[ShoeEvent]) -> bytes:
        """Cut an overlong line down. Cuts count from its start, so chunking cannot move them."""
        while len(line) > _LONGEST:
            if noise := line[:_LONGEST].strip():
                events.append(Noise(noise))
                self._overlong = True
            line = line[_LONGEST:]
        return line

    def _parse(self, line: bytes, events: list[ShoeEvent]) -> None:
        line = self._trim_noise(line, events)
        overlong, self._overlong = self._overlong, False
        text = line.strip().decode("utf-8", "surrogateescape").removeprefix("\ufeff")
        if not text:
            return
        event = None if overlong else self._read(text)
        if event is None:
            events.append(Noise(line.strip()))
            return
        events.append(event)
        if len(self._seen) < _REMEMBERED:
            self._seen[line] = event


class LineCodes:
    """`code` gives the code in a stripped line, or None if it has none."""

    def __init__(self, code: Callable[[str], str | None]) -> None:
        self._decoder = LineDecoder(lambda text: Notice(found) if (found := code(text)) else None)

    def feed(self, data: bytes) -> list[str]:
        return [event.text for event in self._decoder.feed(data) if isinstance(event, Notice)]
