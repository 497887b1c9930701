"""Requests and replies as WebSocket messages. The library's thread answers pings while shoecert is busy."""

import logging
import ssl
from contextlib import ExitStack, suppress

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.frames import CloseCode
from websockets.sync.client import connect
from websockets.typing import Subprotocol

from shoecert_engine.errors import InputError

from ..network import send_at_once
from .channel import MAX_LINE, TableLost, no_reply, unasked
from .masking import Mask
from .web import Endpoint, status_told

_CHECK_ADDRESS = "check that the address is a WebSocket's"
# The library logs tracebacks, and at its debug level the headers.
_NO_LOG = logging.Logger(__name__, logging.CRITICAL + 1)


class WebSocketChannel:
    def __init__(self, address: str, timeout: float, mask: Mask) -> None:
        endpoint = Endpoint.parse(address)
        self._timeout, self._mask = timeout, mask
        headers = dict(endpoint.headers)
        subprotocols = headers.pop("Sec-Websocket-Protocol", "").replace(",", " ").split()
        with ExitStack() as stack:
            # On a socket that it is given, the library follows no redirect and uses no proxy.
            connection = stack.enter_context(endpoint.connect(timeout))
            connection.settimeout(None)
            send_at_once(connection)
            try:
                opening = connect(
                    endpoint.origin + endpoint.target,
                    sock=connection,
                    ssl=endpoint.tls,
                    subprotocols=list(map(Subprotocol, subprotocols)) or None,
                    user_agent_header=headers.pop("User-Agent", "shoecert"),
                    additional_headers=headers,
                    compression=None,
                    open_timeout=timeout,
                    ping_interval=None,
                    close_timeout=1,
                    max_size=MAX_LINE,
                    logger=_NO_LOG,
                )
                self._socket = stack.enter_context(opening)
            except ssl.SSLError as error:
                raise endpoint.tls_failure(error) from None
            except (OSError, ValueError, WebSocketException) as error:
                told = self._handshake_told(error)
                raise InputError(f"the WebSocket handshake with {endpoint.origin} failed: {told}") from None
            self._open = stack.pop_all()

    def ask(self, request: bytes) -> bytes:
        self.listen(0)
        try:
            self._socket.send(request, text=True)
            return self._socket.recv(self._timeout, decode=False)
        except TimeoutError:
            raise no_reply(self._timeout, ": check that it answers each message with one") from None
        except ConnectionClosed as closed:
            raise TableLost(f"the table {self._ending(closed)}") from None

    def listen(self, seconds: float) -> None:
        with suppress(TimeoutError, ConnectionClosed):
            raise unasked("a message", self._mask.quote(self._socket.recv(seconds, decode=False)))

    def close(self, patient: bool) -> None:
        if not patient:
            self._socket.close_timeout = 0
        self._open.close()

    def _ending(self, closed: ConnectionClosed) -> str:
        if closed.sent and not closed.rcvd_then_sent:
            if closed.sent.code == CloseCode.MESSAGE_TOO_BIG:
                return "sent a message over 1 MB"
            return f"broke the WebSocket protocol ({self._mask.quote(closed.sent.reason)})"
        if not closed.rcvd:
            return "closed the connection"
        reason = f", {self._mask.quote(closed.rcvd.reason)}" if closed.rcvd.reason else ""
        return f"closed the connection (code {closed.rcvd.code}{reason})"

    def _handshake_told(self, error: Exception) -> str:
        # A redirect that is not followed comes as the cause of another error.
        for each in (error, error.__cause__):
            if isinstance(each, InvalidStatus):
                answer = each.response
                location = "".join(answer.headers.get_all("Location")[:1])
                return status_told(
                    answer.status_code, location, bytes(answer.body), self._mask, _CHECK_ADDRESS
                )
        if isinstance(error, TimeoutError):
            return f"no answer within {self._timeout:g} seconds: {_CHECK_ADDRESS}"
        return f"{self._mask.quote(str(error), 200)}: {_CHECK_ADDRESS}"
