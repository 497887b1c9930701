"""Listens for the console, on a thread beside the tables'."""

import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from shoecert.floor.service import Floor
from shoecert_drivers.text import printable
from shoecert_engine.errors import InputError

from .access import Access
from .app import make_app
from .events import Events


@dataclass(frozen=True)
class Tls:
    certificate: Path
    key: Path | None
    """None if it is in the certificate's file."""

    def __post_init__(self) -> None:
        try:
            # With no password given, OpenSSL would ask for one at the terminal.
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(self.certificate, self.key, password="")
        except OSError as error:
            why = "they are not a PEM certificate and its key with no passphrase"
            raise InputError(
                f"--tls-cert and --tls-key cannot be used: {why if isinstance(error, ssl.SSLError) else error.strerror}"
            ) from None


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, UnicodeError, TypeError) as error:
        why = (getattr(error, "strerror", None) or str(error)).partition(" (")[0]
        raise InputError(
            f"cannot listen on {printable(host)} port {port} ({why}): give another --port or --host"
        ) from None
    # Each connection takes it over, and so sends a short answer at once.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket, tls: Tls | None) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http{'s' * bool(tls)}://{f'[{host}]' if ':' in host else host}:{port}/"


@contextmanager
def serving(
    floor: Floor, listener: socket.socket, access: Access, tls: Tls | None = None, *, is_demo: bool = False
) -> Iterator[None]:
    events = Events(floor)
    config = uvicorn.Config(
        make_app(floor, events, access, is_demo=is_demo),
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2,
        ssl_certfile=str(tls.certificate) if tls else None,
        ssl_keyfile=str(tls.key) if tls and tls.key else None,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="console", daemon=True)
    thread.start()
    try:
        yield
    finally:
        events.close()
        server.should_exit = True
        thread.join()
