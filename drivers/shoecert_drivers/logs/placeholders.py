"""What logs write where there is no value, and their words for yes and no."""

from typing import Any

from shoecert_engine.errors import InputError

# A spreadsheet writes TRUE and FALSE in the language of its user.
TRUE = frozenset(
    "true wahr vrai verdadero verdadeiro vero waar sant sann sand tosi prawda pravda igaz doğru "  # noqa: SIM905
    "adevărat истина істина αληθεσ".split()
)
FALSE = frozenset(
    "false falsch faux falso onwaar falskt usann falsk epätosi fałsz nepravda hamis yanliş yanlış "  # noqa: SIM905
    "fals ложь хибність ψευδεσ".split()
)
YES = TRUE | {"yes", "y", "t", "1", "1.0", "ja", "oui", "si", "sí", "sì", "sim", "tak", "да"}
NO = FALSE | {"no", "n", "f", "0", "0.0", "nein", "non", "nee", "nej", "nei", "não", "nie", "нет"}

_ABSENT = FALSE | {"", "-", "--", "---", "–", "—", "−", "n/a", "n.a.", "na", "<na>", "nan", "none", "nil"}
_ABSENT |= {"null", "(null)", "<null>", "undefined", "\\n"}
_SHEET_ERRORS = frozenset({"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"})


def word_of(value: object) -> str:
    return str(value).strip().casefold()


def is_absent(value: object) -> bool:
    """Whether a value stands for no value. Only a flag must tell false from the rest."""
    if isinstance(value, str):
        return value.strip().casefold() in _ABSENT
    return value is None or value is False


def given(data: dict[str, Any], key: str) -> Any:
    """The key's value, or None where it is missing or a placeholder."""
    value = data.get(key)
    return None if is_absent(value) else value


def check_not_sheet_error(text: str, what: str) -> None:
    """A formula that failed may hide any value, so it is no placeholder."""
    if word_of(text) in _SHEET_ERRORS:
        raise InputError(f"{what} holds the error {text.strip()}")
