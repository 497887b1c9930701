"""What a table at a web address is told from the environment, so that no address has to hold a secret."""

import os
import re
from urllib.parse import parse_qsl

from shoecert_drivers.text import printable
from shoecert_engine.errors import InputError

HEADER, QUERY = "SHOECERT_HEADER_", "SHOECERT_QUERY"

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]*")
_RESERVED = re.compile(
    "Host|Connection|Upgrade|Content-Length|Transfer-Encoding|Accept-Encoding|Sec-Websocket-(Key|Version|Extensions)"
)
_SECRET_NAME = re.compile(
    r"token|key|secret|pass|pwd|auth|jwt|session|credential|signature|^sig$|^sid$", re.I
)


def secret_values() -> list[str]:
    query = os.environ.get(QUERY, "").removeprefix("?")
    return [*_header_variables().values(), query, *(value for _, value in parse_qsl(query))]


def headers() -> dict[str, str]:
    found = {}
    for variable, value in _header_variables().items():
        name = variable.removeprefix(HEADER).replace("_", "-").title()
        if not _NAME.fullmatch(name):
            raise InputError(f"{printable(variable)} names no header: write it as in {HEADER}X_API_KEY")
        if _RESERVED.fullmatch(name):
            raise InputError(f"{variable} cannot be used, as shoecert sets that header itself: unset it")
        found[name] = _checked(variable, value)
    return found


def secret_query() -> str:
    return _checked(QUERY, os.environ[QUERY]).removeprefix("?") if QUERY in os.environ else ""


def refuse_secrets_in(address: str) -> None:
    """The address is stored as evidence. These messages do not repeat it."""
    # A password may hold a slash, so this looks further than a URL parser would.
    if re.match(r"[^/]*//(?:[^/?]*@|[^/?:\[]*:(?![0-9]*[/?])[^@]*@)", address):
        raise InputError(
            "the table's address holds a user name or a password, which would be kept in the evidence: "
            f"take it out, and set {HEADER}AUTHORIZATION to 'Basic ' and the Base64 of USER:PASSWORD"
        )
    for name, _ in parse_qsl(address.partition("?")[2]):
        if _SECRET_NAME.search(name):
            raise InputError(
                f"the table's address holds {name[:40]!r}, whose value would be kept in the evidence: "
                f"move the query to {QUERY}, or send a header with {HEADER}NAME"
            )


def _header_variables() -> dict[str, str]:
    return {name: value for name, value in sorted(os.environ.items()) if name.startswith(HEADER)}


def _checked(variable: str, value: str) -> str:
    if "\n" in value or "\r" in value:
        raise InputError(f"{variable} holds a line break: take it out, also at the end")
    if not (value.isascii() and value.isprintable()):
        raise InputError(
            f"{variable} holds a character that is not printable ASCII: encode it or take it out"
        )
    if not value.strip():
        raise InputError(f"{variable} is empty: give it a value, or unset it")
    return value.strip()
