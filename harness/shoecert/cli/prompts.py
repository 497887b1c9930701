"""Questions for the person at the terminal. They go to stderr, so that stdout holds the result alone."""

import sys
from collections.abc import Sequence

from shoecert.core.events import EndOfInput
from shoecert_drivers.interrupts import stopping, terminated
from shoecert_drivers.text import printable
from shoecert_engine.errors import InputError

from .options import tell


def can_ask() -> bool:
    return sys.stdin.isatty()


def ask(question: str) -> str:
    """The answer, stripped. The end of input raises a KeyboardInterrupt, as Ctrl-C does."""
    print(f"{printable(question)} ", end="", file=sys.stderr, flush=True)
    try:
        answer = "" if terminated.is_set() else sys.stdin.readline()
    except OSError:
        answer = ""
    if not answer:
        # If the terminal was closed, its SIGHUP is still to come.
        stopping.set()
        raise EndOfInput
    return printable(answer.strip())


def require(value: str | None, question: str, option: str) -> str:
    while not (value and value.strip()):
        if not can_ask():
            raise InputError(f"there is no terminal to ask on: give {option}")
        value = ask(question)
    return value.strip()


def pick(question: str, choices: Sequence[str]) -> int:
    """The index of the choice."""
    for number, choice in enumerate(choices, 1):
        tell(f"{number}. {choice}")
    numbers = [str(number) for number in range(1, len(choices) + 1)]
    while (answer := ask(f"{question} [1-{len(choices)}]")) not in numbers:
        tell("Type one of the numbers.")
    return int(answer) - 1
