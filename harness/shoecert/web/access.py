"""Who may view and who may operate, and the checks on every request."""

import hmac
import ipaddress
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from shoecert_engine.errors import InputError

Right = Literal["view", "operate"]
SHORTEST_TOKEN = 16
_OPEN_TO_ALL = (
    "/healthz",
    "/login",
    "/logout",
    "/static/console.css",
    "/static/console.js",
    "/static/icon.svg",
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # With no referrer at all, a browser would send no origin with the console's own forms.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"
    """The address that is listened on."""
    names: tuple[str, ...] = ()
    """Further host names that it is reached by."""
    operate_token: str | None = None
    view_token: str | None = None

    def __post_init__(self) -> None:
        tokens = self._tokens()
        if not tokens and not all(map(is_loopback, (self.host, *self.names))):
            raise InputError(
                "other machines could reach the console, so it needs a token: "
                "give --token-file, or set SHOECERT_TOKEN"
            )
        for token in tokens.values():
            if len(token) < SHORTEST_TOKEN or not (token.isascii() and token.isprintable()) or " " in token:
                raise InputError(f"a token needs at least {SHORTEST_TOKEN} ASCII characters, with no spaces")
        if len(set(tokens.values())) < len(tokens):
            raise InputError("the token to view is the same as the token to operate: make another")

    def _tokens(self) -> dict[Right, str]:
        given: dict[Right, str | None] = {"operate": self.operate_token, "view": self.view_token}
        return {right: token for right, token in given.items() if token is not None}

    @property
    def needs_token(self) -> bool:
        return bool(self._tokens())

    def right_of(self, token: str, *, in_cookie: bool = False) -> Right | None:
        for right, known in self._tokens().items():
            if hmac.compare_digest(
                token.encode(errors="replace"), (cookie_of(known) if in_cookie else known).encode()
            ):
                return right
        return None if self.needs_token else "operate"

    def answers_to(self, host: str) -> bool:
        """A name that an attacker owns can be pointed at this machine. A bare address cannot."""
        if is_loopback(host) or host in (name.lower() for name in (self.host, *self.names) if name):
            return True
        try:
            ipaddress.ip_address(host)
        except ValueError:
            return False
        return not is_loopback(self.host)


def cookie_of(token: str) -> str:
    """It outlasts a restart, and ends when the token is changed."""
    return hmac.new(token.encode(), b"shoecert console", "sha256").hexdigest()


def cookie_name(request: Request) -> str:
    """A browser sends a host's cookies to all of its ports."""
    return f"shoecert-{(request.scope.get('server') or ('', 0))[1]}"


class Guard:
    """Sets `request.state.right`, or answers with a refusal."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (self._refusal(Request(scope)) or self._app)(scope, receive, with_headers)

    def _refusal(self, request: Request) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        host = headers.get("host", "").lower()
        if len(headers.getlist("host")) != 1 or not self._access.answers_to(_name_in(host)):
            return PlainTextResponse("The console is not known by this host name: see --allow-host.", 400)
        changes = request.method not in ("GET", "HEAD")
        if changes and _is_cross_site(request, host):
            return PlainTextResponse("A change must come from the console's own pages.", 403)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            right = self._access.right_of(token.strip())
        else:
            right = self._access.right_of(request.cookies.get(cookie_name(request), ""), in_cookie=True)
        request.state.right = right
        if path in _OPEN_TO_ALL:
            return None
        if right is None:
            if not changes and "text/html" in headers.get("accept", ""):
                back = (
                    quote(path) + "?" * bool(query := request.scope["query_string"].decode("latin-1")) + query
                )
                return RedirectResponse(f"/login?next={quote(back, safe='')}", 303)
            return PlainTextResponse("A token is needed.", 401, {"WWW-Authenticate": "Bearer"})
        if changes and right != "operate":
            return PlainTextResponse("This token may view, and not operate.", 403)
        return None


def _name_in(host: str) -> str:
    try:
        parts = urlsplit(f"//{host}")
        is_plain = parts.netloc == host and "@" not in host and parts.port != 0
    except ValueError:
        return ""
    return (parts.hostname or "") if is_plain else ""


def _is_cross_site(request: Request, host: str) -> bool:
    """Every browser sends one of these with a change, and no page can forge either. A script sends neither."""
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return True
    origin = request.headers.get("origin")
    return origin is not None and origin.lower().partition("://")[2] != host
