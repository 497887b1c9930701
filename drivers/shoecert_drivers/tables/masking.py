"""Keeps the values of a table's headers out of all that is shown or stored."""

import re
from collections.abc import Iterable

from shoecert_drivers.text import printable

HIDDEN = b"[hidden]"
REPLY_WORDS = (
    "true false null reason name version capabilities emulator warning play betting disconnect transfer shoe "
    "turn offered stand double split surrender insure decline table phase closed playing settled seconds_left "
    "balances extra confirmed round dealer_id seats player hands cards actions stake returned insurance_offered "
    "time burned void corrected from resettled format side_bets behind timed_out"
)
_CARD_OR_AMOUNT = re.compile(r".{1,3}|-?[0-9.]{1,7}")
_SCHEME = re.compile(r"^[A-Za-z]+ +")
_LONG_PART = re.compile(r'[^\s;,="]{8,}')
_REASON = re.compile(rb'("reason"\s*:\s*)("(?:[^"\\]|\\.)*+")')
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;", " ": r"\+"}


class Mask:
    """A value that a reply could hold by itself is hidden only in prose, so that masking changes no verdict."""

    def __init__(self, values: Iterable[str]) -> None:
        secrets = {part for value in values for part in _parts(value)}
        self._distinct = {
            each for each in secrets if not (_CARD_OR_AMOUNT.fullmatch(each) or each in REPLY_WORDS)
        }
        self._anywhere = _pattern(self._distinct)
        self._in_prose = _pattern(secrets, whole_words=secrets - self._distinct)

    def spare(self, request: bytes) -> None:
        """What shoecert says itself, such as a player's name, must come back as it is."""
        if self._distinct and (said := {each for each in self._distinct if _encoded(each) in request}):
            self._distinct -= said
            self._anywhere = _pattern(self._distinct)

    def reply(self, data: bytes) -> bytes:
        if not self._in_prose or not self._in_prose.search(data):
            return data
        data = _REASON.sub(lambda found: found[1] + b'"%s"' % self.prose(found[2][1:-1]), data)
        return self._anywhere.sub(HIDDEN, data) if self._anywhere else data

    def prose(self, data: bytes) -> bytes:
        return self._in_prose.sub(HIDDEN, data) if self._in_prose else data

    def quote(self, said: bytes | str, longest: int = 80) -> str:
        """The start of what a table said, for a message. It is masked first, or the cut could spare half a value."""
        data = self.prose(_encoded(said) if isinstance(said, str) else said)
        return (
            f"'{printable(data[:longest].decode('utf-8', 'replace'))}{'...' if len(data) > longest else ''}'"
        )


def _parts(value: str) -> list[str]:
    """A table may echo only the token of `Bearer TOKEN`, or one cookie of several."""
    value = value.strip()
    return [value, _SCHEME.sub("", value), *_LONG_PART.findall(value)] if value else []


def _pattern(secrets: set[str], whole_words: Iterable[str] = ()) -> re.Pattern[bytes] | None:
    spelt = {
        each: "".join(map(_spellings, each)) for each in sorted(secrets, key=lambda each: (-len(each), each))
    }
    for each in whole_words:
        spelt[each] = rf"(?:(?<![\w\\])|(?<=\\[nrt])){spelt[each]}(?!\w)"
    return re.compile(_encoded("|".join(spelt.values()))) if spelt else None


def _spellings(character: str) -> str:
    """As JSON, a URL or HTML may write it."""
    code = ord(character)
    escapes = rf"(?i:\\u{code:04x}|%{code:02x}|&#x{code:x};|&#0?{code};)"
    if character.isalnum():
        return f"(?:{character}|{escapes})"
    entity = f"|{_ENTITIES[character]}" if character in _ENTITIES else ""
    return rf"(?:{escapes}{entity}|\\{{0,3}}{re.escape(character)})"


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")
