"""A person at a terminal of 80 by 24, for a command that runs in this process."""

from rich.text import Text

from shoecert.cli import prompts
from shoecert.core.events import EndOfInput


class Terminal:
    def __init__(self, monkeypatch, capsys, answers):
        """`answers` is a list, or a function of the question."""
        self.screens, self.scrolled_away = [], []
        """All that was printed since the question before, at each question, and what of it did not fit."""
        left = iter(() if callable(answers) else answers)
        self._answer = answers if callable(answers) else lambda _: next(left, EndOfInput)
        self._capsys = capsys
        for name, value in {"FORCE_COLOR": "1", "TERM": "dumb", "COLUMNS": "80", "LINES": "24"}.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(prompts, "can_ask", lambda: True)
        monkeypatch.setattr(prompts, "ask", self._ask)

    def _ask(self, question):
        lines = [*Text.from_ansi(self._capsys.readouterr().err).plain.splitlines(), question]
        rows = [line[at : at + 80] for line in lines for at in range(0, len(line) or 1, 80)]
        self.screens.append("\n".join(lines))
        self.scrolled_away += rows[:-24]
        if isinstance(answer := self._answer(question), str):
            return answer
        raise answer
