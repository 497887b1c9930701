"""What the HTTP and WebSocket transports share: the address, TLS, and the words for a status."""

import socket
import ssl
from dataclasses import dataclass, field
from functools import cached_property
from http.client import responses
from urllib.parse import quote, urlsplit

from shoecert_drivers.network import connect
from shoecert_engine.errors import InputError

from . import credentials
from .masking import Mask

_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}
_CHECK_HEADERS = f"check the {credentials.HEADER} variables"
ADVICE = {
    401: _CHECK_HEADERS,
    403: _CHECK_HEADERS,
    404: "check the path in its address",
    405: "check the path in its address",
    407: "give an address that needs no proxy",
    408: "check the network",
    426: "check the scheme of its address",
    429: "lift its rate limit for this run",
}
"""The 4xx statuses that speak of the way to the table, and so never carry a refusal."""


@dataclass(frozen=True)
class Endpoint:
    scheme: str
    host: str
    port: int
    target: str = field(repr=False)
    """The path and the query."""
    headers: dict[str, str] = field(repr=False)

    @classmethod
    def parse(cls, address: str) -> "Endpoint":
        try:
            parts = urlsplit(address)
            host = (parts.hostname or "").encode("idna").decode("ascii")
            port = _PORTS[parts.scheme] if parts.port is None else parts.port
            if not host or not port or parts.fragment:
                raise ValueError
            query = "&".join(filter(None, (parts.query, credentials.secret_query())))
            target = quote((parts.path or "/") + (f"?{query}" if query else ""), safe="/?%:@!$&'()*+,;=[]")
        except InputError:
            raise
        except ValueError:
            scheme = address.partition(":")[0]
            raise InputError(
                f"the table's address cannot be read: write {scheme}://HOST:PORT/PATH, with a port from 1 to 65535"
            ) from None
        return cls(parts.scheme, host, port, target, credentials.headers())

    @property
    def authority(self) -> str:
        """As the Host header has it."""
        return self._host_and_port.removesuffix(f":{_PORTS[self.scheme]}")

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self._host_and_port}"

    @cached_property
    def tls(self) -> ssl.SSLContext | None:
        return ssl.create_default_context() if self.scheme in ("https", "wss") else None

    def connect(self, timeout: float) -> socket.socket:
        """Before any TLS."""
        return connect(self.origin, "table", timeout)

    def tls_failure(self, error: OSError) -> InputError:
        if isinstance(error, ssl.SSLCertVerificationError):
            cause = error.verify_message.rstrip(".")
            advice = "check the host's name, and name a private authority's certificate in SSL_CERT_FILE"
        else:
            cause = (
                "no answer"
                if isinstance(error, TimeoutError)
                else getattr(error, "reason", None) or str(error)
            )
            advice = f"check the port, or write {self.scheme[:-1]}:// if it has no TLS"
        return InputError(f"TLS with the table at {self.origin} failed ({cause}): {advice}")

    @property
    def _host_and_port(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def status_told(status: int, location: str, body: bytes, mask: Mask, otherwise: str) -> str:
    """A status that is no answer, with its cure. `otherwise` is the cure where the status suggests none."""
    told = f"HTTP {status} {responses.get(status, '')}".rstrip()
    if 300 <= status < 400:
        where = mask.quote(location.partition("?")[0], 200)
        return f"{told}, to {where}: a redirect is not followed, so give the table's final address"
    said = f" ({mask.quote(body.strip(), 200)})" if body.strip() else ""
    return (
        f"{told}{said}: {ADVICE.get(status, 'see its log' if status >= 500 and status != 501 else otherwise)}"
    )
