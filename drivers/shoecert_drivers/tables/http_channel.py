"""Requests and replies as HTTP POSTs.

A full client has no limit on a whole answer's time, and drops a connection on which a second answer waits, which
would hide replies that are out of step. So h11 runs on the table's own connection.
"""

import json
import re
import ssl
import time
from http.client import HTTPMessage, HTTPResponse
from http.cookiejar import CookieJar
from types import SimpleNamespace
from typing import cast
from urllib.request import Request

import h11

from shoecert_engine.errors import InputError

from .channel import MAX_LINE, TableLost, no_reply, unasked
from .masking import Mask
from .network import TableConnection
from .web import ADVICE, Endpoint, status_told

_LONGEST_IDLE = 1.0
"""A server closes an idle connection after some seconds, and a request that crosses the close is lost."""
_IDLE_NOTICE = re.compile(rb"HTTP/1\.[01] 408 ")


class _Connection(TableConnection):
    def _is_silence(self, error: OSError) -> bool:
        return isinstance(error, ssl.SSLWantReadError) or super()._is_silence(error)


class HttpChannel:
    def __init__(self, address: str, timeout: float, mask: Mask) -> None:
        endpoint = Endpoint.parse(address)
        self._endpoint, self._timeout, self._mask = endpoint, timeout, mask
        self._headers = {
            "Host": endpoint.authority,
            "User-Agent": "shoecert",
            "Content-Type": "application/json",
            "Accept": "application/json",
            "Accept-Encoding": "identity",
        } | endpoint.headers
        self._cookies = CookieJar()
        self._connection: TableConnection | None = None
        self._connect()

    def ask(self, request: bytes) -> bytes:
        self.listen(0)
        if time.monotonic() - self._last_used > _LONGEST_IDLE:
            self.close(patient=True)
        try:
            response, body = self._post(self._connection or self._connect(), request)
        except InputError as error:
            raise TableLost(str(error)) from None
        except TimeoutError:
            raise no_reply(self._timeout, ": check that it speaks HTTP and ends each answer") from None
        self._keep_cookies(response)
        self._end_cycle()
        status = response.status_code
        if status < 300 or (400 <= status < 500 and status not in ADVICE and _is_refusal(body)):
            return body
        location = dict(response.headers).get(b"location", b"").decode("latin-1")
        told = status_told(status, location, body, self._mask, 'a refusal needs the body {"ok": false}')
        raise TableLost(f"the table answered {told}")

    def listen(self, seconds: float) -> None:
        data = self._connection.read(seconds) if self._connection else None
        if data and not _IDLE_NOTICE.match(data):
            raise unasked("an answer", self._mask.quote(data))
        if data is not None:
            self.close(patient=True)

    def close(self, patient: bool) -> None:
        if self._connection:
            self._connection.close(patient)
        self._connection = None

    def _connect(self) -> TableConnection:
        connection = self._endpoint.connect(self._timeout)
        if tls := self._endpoint.tls:
            try:
                connection = tls.wrap_socket(connection, server_hostname=self._endpoint.host)
            except OSError as error:
                raise self._endpoint.tls_failure(error) from None
        self._connection, self._http = _Connection(connection), h11.Connection(h11.CLIENT)
        self._last_used = time.monotonic()
        return self._connection

    def _post(self, connection: TableConnection, request: bytes) -> tuple[h11.Response, bytes]:
        deadline = time.monotonic() + self._timeout
        headers = self._headers | self._cookie_header() | {"Content-Length": str(len(request))}
        fields = [(name.encode(), value.encode("latin-1")) for name, value in headers.items()]
        head = h11.Request(method="POST", target=self._endpoint.target, headers=fields)
        events = (head, h11.Data(request), h11.EndOfMessage())
        connection.write(b"".join(self._http.send(event) or b"" for event in events), self._timeout)
        response, body = None, bytearray()
        while not isinstance(event := self._next_event(connection, deadline), h11.EndOfMessage):
            if isinstance(event, h11.Response):
                response = event
            elif isinstance(event, h11.Data):
                body += event.data
                if len(body) > MAX_LINE:
                    raise TableLost(f"the table sent a body over 1 MB: {self._mask.quote(bytes(body))}")
        assert response
        return response, bytes(body)

    def _next_event(self, connection: TableConnection, deadline: float) -> object:
        data: bytes | None = b""
        try:
            while (event := self._http.next_event()) is h11.NEED_DATA:
                left = deadline - time.monotonic()
                if left <= 0 or (data := connection.read(left)) is None:
                    raise TimeoutError
                self._http.receive_data(data)
        except h11.RemoteProtocolError as error:
            if ending := connection.ending():
                raise TableLost(
                    f"the table {ending} with no whole answer: see its log, and check the scheme"
                ) from None
            said = self._mask.quote(data or str(error))
            raise TableLost(
                f"the table's answer is not valid HTTP ({said}): check the scheme and the port"
            ) from None
        return event

    def _end_cycle(self) -> None:
        if extra := self._http.trailing_data[0]:
            raise unasked("an answer", self._mask.quote(extra))
        if self._http.their_state is h11.DONE:
            self._http.start_next_cycle()
            self._last_used = time.monotonic()
        else:
            self.close(patient=True)

    def _keep_cookies(self, response: h11.Response) -> None:
        if cookies := [value.decode("latin-1") for name, value in response.headers if name == b"set-cookie"]:
            message = HTTPMessage()
            for cookie in cookies:
                message["Set-Cookie"] = cookie
            # The jar asks a response for nothing but its headers.
            answer = cast(HTTPResponse, SimpleNamespace(info=lambda: message))
            self._cookies.extract_cookies(answer, self._for_the_jar())

    def _cookie_header(self) -> dict[str, str]:
        if not self._cookies:
            return {}
        self._cookies.add_cookie_header(request := self._for_the_jar())
        kept = request.get_header("Cookie", "")
        # A cookie that the table has set replaces a given one of the same name.
        names = {cookie.name for cookie in self._cookies}
        given = [each.strip() for each in self._headers.get("Cookie", "").split(";")]
        cookies = "; ".join(
            filter(None, (*(each for each in given if each.split("=")[0] not in names), kept))
        )
        return {"Cookie": cookies} if cookies else {}

    def _for_the_jar(self) -> Request:
        return Request(self._endpoint.origin + self._endpoint.target)


def _is_refusal(body: bytes) -> bool:
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        return False
    return isinstance(reply, dict) and reply.get("ok") is False
