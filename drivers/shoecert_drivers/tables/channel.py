"""What every transport gives the link to a table."""

from typing import Protocol

MAX_LINE = 1 << 20


class TableLost(Exception):
    """The table can no longer be asked anything. After a `stray_line`, replies may answer other requests."""

    def __init__(self, reason: str, *, stray_line: bool = False) -> None:
        super().__init__(reason)
        self.reason, self.stray_line = reason, stray_line


class Channel(Protocol):
    def ask(self, request: bytes) -> bytes:
        """Send a request once and give the reply, or raise `TableLost`."""

    def listen(self, seconds: float) -> None:
        """Raise `TableLost` if the table has spoken unasked, or does in this time. Its end is left for `ask`."""

    def close(self, patient: bool) -> None:
        """`patient` is for a sound table, which may finish by itself."""


def no_reply(timeout: float, detail: str) -> TableLost:
    return TableLost(f"the table gave no reply within {timeout:g} seconds{detail}")


def unasked(what: str, quoted: str) -> TableLost:
    return TableLost(f"the table sent {what} that nobody asked for: {quoted}", stray_line=True)
