"""Sends a table one request and reads one reply, with limits on time and size."""

from pathlib import Path

from shoecert_drivers.closable import Closable
from shoecert_drivers.network import connect
from shoecert_engine.errors import InputError

from .channel import MAX_LINE, Channel, TableLost
from .credentials import refuse_secrets_in, secret_values
from .lines import LineChannel
from .masking import Mask
from .network import TableConnection
from .process import TableProcess

__all__ = ["MAX_LINE", "TableLink", "TableLost", "open_table"]

_LONGEST_TIMEOUT = 86_400


class TableLink(Closable):
    def __init__(self, channel: Channel, transport: str, mask: Mask) -> None:
        self.transport = transport
        self._channel, self._mask = channel, mask
        self._awaiting = False
        self._lost: TableLost | None = None

    def exchange(self, line: bytes) -> bytes:
        """Send a request and give the reply, with secrets masked. After one `TableLost`, every call raises it."""
        if self._lost:
            raise self._lost
        self._mask.spare(line)
        self._awaiting = True
        try:
            reply = self._channel.ask(line.removesuffix(b"\n"))
        except TableLost as lost:
            self._lost = lost
            raise
        self._awaiting = False
        return self._mask.reply(reply)

    def expect_silence(self, seconds: float = 0) -> None:
        """Raise `TableLost` if a stray line has come, or comes in this time.

        A stray line that crosses a request is taken for its reply, and shows only when the true reply comes.
        """
        if self._lost:
            raise self._lost
        try:
            self._channel.listen(seconds)
        except TableLost as lost:
            self._lost = lost
            raise

    def close(self) -> None:
        is_sound = not (self._lost or self._awaiting)
        self._lost = self._lost or TableLost("the link to the table is closed")
        self._channel.close(patient=is_sound)


def open_table(address: str, *, timeout: float, stderr_path: Path) -> TableLink:
    """Start `exec:COMMAND` or connect to any other address. Only `exec` writes `stderr_path`."""
    if not 0 < timeout <= _LONGEST_TIMEOUT:
        raise InputError(f"a timeout of {timeout:g} cannot be used: give seconds above 0, and a day at most")
    mask = Mask(secret_values())
    scheme, _, rest = address.partition(":")
    if (scheme := scheme.lower()) == "exec":
        return TableLink(LineChannel(TableProcess(rest, stderr_path, mask), timeout, mask), scheme, mask)
    refuse_secrets_in(address)
    return TableLink(
        _connected(scheme if rest.startswith("//") else "", address, timeout, mask), scheme, mask
    )


def _connected(scheme: str, address: str, timeout: float, mask: Mask) -> Channel:
    # The web libraries are imported late, so that other commands start without them.
    if scheme == "tcp":
        return LineChannel(TableConnection(connect(address, "table", timeout)), timeout, mask)
    if scheme in ("http", "https"):
        from .http_channel import HttpChannel

        return HttpChannel(address, timeout, mask)
    if scheme in ("ws", "wss"):
        from .websocket_channel import WebSocketChannel

        return WebSocketChannel(address, timeout, mask)
    raise InputError(
        f"{address!r} is not a table's address: "
        "write exec:COMMAND or tcp://HOST:PORT, or one that starts with http://, https://, ws:// or wss://"
    )
