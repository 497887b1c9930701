"""Serves the simulated table over the table protocol, on a pair of streams or on TCP."""

import json
import socket
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import IO, TYPE_CHECKING, Any, NoReturn, cast

from shoecert_engine.errors import InputError

from ..files import bounded_lines
from ..network import split_host_port
from ..text import printable
from .link import MAX_LINE
from .simulated import SimulatedTable

if TYPE_CHECKING:
    from .shoe_feed import ShoeFeed

_MOST_SHOE_CARDS = 10_000
_ACCEPT_POLL = 0.5


class TableServer:
    """`shoe` is the port to open when a hello names none."""

    def __init__(
        self,
        settings: Mapping[str, object],
        faults: Iterable[str] = (),
        choices: Iterable[str] = (),
        *,
        shoe: str | None = None,
        shoe_options: Mapping[str, str] | None = None,
        baud: int | None = None,
    ) -> None:
        self._new_table = partial(SimulatedTable, settings, list(faults), list(choices))
        self._shoe, self._shoe_options, self._baud = shoe, shoe_options or {}, baud
        self._feed: ShoeFeed | None = None
        try:
            self._table = self._new_table()
        except ValueError as error:
            raise InputError(str(error)) from None

    def serve(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        """Answer each line until the input ends, then leave a fresh table for the next client."""
        try:
            for line in bounded_lines(requests, MAX_LINE + 1):
                reply = _refusal("the request is over 1 MB") if line is None else self._answer(line)
                replies.write(json.dumps(reply).encode("ascii") + b"\n")
                replies.flush()
        finally:
            self._close_shoe()
            self._table = self._new_table()

    def serve_connections(self, listener: socket.socket) -> NoReturn:
        listener.settimeout(_ACCEPT_POLL)  # Windows does not let Ctrl-C into a blocking accept.
        while True:
            try:
                connection = listener.accept()[0]
            except (TimeoutError, ConnectionError):
                continue
            with suppress(OSError), connection, connection.makefile("rwb") as stream:
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.serve(cast(IO[bytes], stream), cast(IO[bytes], stream))

    def _answer(self, line: bytes) -> dict[str, Any]:
        try:
            request = json.loads(line.removeprefix(BOM_UTF8).decode())
        except (ValueError, RecursionError):
            request = None
        if not isinstance(request, dict):
            return _refusal("a request is one JSON object on one line of UTF-8")
        try:
            if request.get("op") in ("deal", "start") and "shoe_cards" in request:
                request["cards"] = self._take_cards(request["shoe_cards"])
            reply = self._table.handle(request)
            if request.get("op") == "hello" and reply["ok"]:
                reply["capabilities"].append("shoe")
                if request.get("shoe") is not None:
                    self._open_shoe(request["shoe"])
        except InputError as error:
            return _refusal(str(error))
        return reply

    def _open_shoe(self, shoe: object) -> None:
        from ..shoes.protocols import load_protocol
        from .shoe_feed import ShoeFeed

        if not isinstance(shoe, dict) or not isinstance(shoe.get("protocol"), str):
            raise InputError("shoe must be an object with a port and a protocol")
        port = self._shoe if shoe.get("port") is None else shoe["port"]
        if not isinstance(port, str):
            raise InputError("the hello names no port for the shoe: start this table with --shoe PORT")
        # pyserial has URLs that write files, and a client is not to choose those.
        if port != self._shoe and "://" in port and not port.startswith(("socket://", "rfc2217://")):
            raise InputError("the shoe's port must be a device, socket://HOST:PORT or rfc2217://HOST:PORT")
        protocol = load_protocol(shoe["protocol"], self._shoe_options)
        if self._baud is not None:
            protocol = replace(protocol, line=replace(protocol.line, baud=self._baud))
        self._close_shoe()
        self._feed = ShoeFeed(port, protocol)

    def _take_cards(self, count: object) -> list[str]:
        if self._feed is None:
            raise InputError("there is no shoe to take cards from: name one in the hello")
        if type(count) is not int or not 0 <= count <= _MOST_SHOE_CARDS:
            raise InputError(f"shoe_cards must be a whole number, {_MOST_SHOE_CARDS} at most")
        return self._feed.take(count)

    def _close_shoe(self) -> None:
        if self._feed:
            self._feed.close()
        self._feed = None


def listen(address: str) -> socket.socket:
    """Listen on `[HOST:]PORT`: on loopback if no host is given, and on any free port for 0."""
    where = split_host_port(address if ":" in address else f"127.0.0.1:{address}")
    if where is None:
        raise InputError(f"cannot listen on {address!r}: write PORT or HOST:PORT, with a port up to 65535")
    try:
        return socket.create_server(where, family=socket.AF_INET6 if ":" in where[0] else socket.AF_INET)
    except (OSError, UnicodeError, TypeError) as error:
        cause = printable(str(getattr(error, "strerror", None) or error)).partition(" (while")[0]
        raise InputError(
            f"cannot listen on {address} ({cause}): give an address of this machine and a free port, or 0"
        ) from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"tcp://[{host}]:{port}" if ":" in host else f"tcp://{host}:{port}"


def _refusal(reason: str) -> dict[str, Any]:
    return {"ok": False, "reason": reason}
