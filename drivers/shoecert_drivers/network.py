"""TCP addresses and connections, for tables, feeds and serial servers."""

import re
import select
import socket
import sys
from contextlib import suppress

from shoecert_engine.errors import InputError

from .text import printable

_HOST_AND_PORT = re.compile(r"(?:\[([0-9A-Za-z:.%]+)\]|([\w.-]+)):([0-9]{1,5})")


def split_host_port(text: str) -> tuple[str, int] | None:
    """The parts of `HOST:PORT` or `[IPV6]:PORT`, or None if it is neither."""
    found = _HOST_AND_PORT.fullmatch(text)
    return (found[1] or found[2], int(found[3])) if found and int(found[3]) <= 65535 else None


def server_of(address: str, what: str) -> tuple[str, int]:
    """The host and the port of `tcp://HOST:PORT`. `what` names the server in errors."""
    server = split_host_port(address.partition("://")[2].rstrip("/"))
    if server is None or not server[1]:
        raise InputError(
            f"{address!r} is not a {what}'s address: write tcp://HOST:PORT, with a port from 1 to 65535"
        )
    return server


def connect(address: str, what: str, timeout: float) -> socket.socket:
    server = server_of(address, what)
    try:
        return socket.create_connection(server, timeout)
    except (OSError, UnicodeError) as error:
        cause = printable(str(getattr(error, "strerror", None) or error))
        raise InputError(
            f"cannot connect to the {what} at {address} ({cause}): "
            "check that it is running, and the host and the port"
        ) from None


def is_ready(descriptor: int, seconds: float, *, to_write: bool = False) -> bool:
    """Waits until it can be used, or has failed."""
    if sys.platform == "linux":
        # `select` refuses a descriptor above 1,023, and a floor of tables has that many.
        poll = select.poll()
        poll.register(descriptor, select.POLLOUT if to_write else select.POLLIN)
        return bool(poll.poll(1000 * seconds))
    wanted = [descriptor]
    return any(select.select(*(([], wanted, wanted) if to_write else (wanted, [], [])), seconds))


def keep_alive(connection: socket.socket, idle: int) -> None:
    """A server that loses its cable or power sends nothing. Probes find that after 2.5 times `idle` seconds."""
    with suppress(OSError):
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in (("TCP_KEEPIDLE", idle), ("TCP_KEEPINTVL", idle // 2), ("TCP_KEEPCNT", 3)):
            if hasattr(socket, name):
                connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def send_at_once(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
