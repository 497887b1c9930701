import sys

import pytest

from shoecert.runs.firmware import operators
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import load_protocol

ASKED, WRONG = "TS AH TD 2C", "TS AH TD 3C"


class Keyboard:
    """Answers each prompt in turn, having first drawn that turn's cards."""

    def __init__(self, shoe, turns, terminal):
        self.shoe, self.turns, self.terminal = shoe, list(turns), terminal

    def isatty(self):
        return self.terminal

    def readline(self):
        cards, answer = self.turns.pop(0)
        for card in cards.split():
            self.shoe.draw(card)
        return answer + "\n"


@pytest.fixture
def prompted(cli, monkeypatch):
    monkeypatch.setattr(operators, "_QUIET", 0.1)
    monkeypatch.setattr(operators, "_LONGEST_SETTLING", 0.3)

    def run(turns, protocol="beetek", terminal=True):
        with EmulatedShoe(load_protocol("beetek")) as shoe:
            keyboard = Keyboard(shoe, turns, terminal)
            monkeypatch.setattr(sys, "stdin", keyboard)
            ran = cli(
                "spec", "run", "--json", "--tags", "SHOE-03", "--shoe", shoe.source, "--protocol", protocol
            )
        assert not keyboard.turns
        return ran

    return run


@pytest.mark.parametrize(
    ("turns", "code", "said"),
    [
        ([(ASKED, "")], 0, ""),
        ([(WRONG, ""), ("", ""), ("", "y")], 1, "card 4 (2C) was misread as 3C"),
        ([(WRONG, ""), ("", "n")], 3, "something else than was asked"),
        ([(WRONG, ""), ("", "q")], 3, "did not confirm"),
        ([("", "s")], 3, "skipped"),
        ([("", "")], 3, "silent"),
    ],
)
def test_the_operators_answers_decide(prompted, turns, code, said):
    ran = prompted(turns)
    assert ran.code == code
    assert said in ran.json["scenario_results"][0]["message"]
    assert ASKED in ran.err
    assert ran.json["evidence"][0]["declared"] == "undeclared"


def test_the_wrong_protocol_is_named_and_not_blamed(prompted):
    ran = prompted([(ASKED, "")], "angel-eye")
    assert (ran.code, ran.json["findings"]) == (3, [])
    assert "--protocol beetek" in ran.json["inconclusive"][0]
    assert "baccarat rounds" in ran.err


def test_without_a_terminal_nothing_is_asked(prompted):
    ran = prompted([], terminal=False)
    assert (ran.code, ran.err) == (3, "")
    assert "not a terminal" in ran.json["inconclusive"][0]
