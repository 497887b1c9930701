"""What the command line shows: its help, and a verdict on one screen."""

import io
import subprocess
import sys

import pytest
from rich.console import Console

from shoecert import Finding, Result
from shoecert.cli.commands import COMMANDS
from shoecert.cli.views.brief import show_brief
from shoecert.core.reasons import blocking, gap, routine
from shoecert.core.result import RoundCounts
from shoecert_engine.cards import DECK
from tests.support import hand, round_of, seat, write_log


def on_a_terminal(result):
    out = Console(file=io.StringIO(), force_terminal=True, color_system=None, width=80)
    show_brief(out, result)
    return out.file.getvalue().splitlines()


@pytest.mark.parametrize("words", [1, 15, 200])
@pytest.mark.parametrize(("findings", "gaps"), [(0, 40), (40, 0), (40, 40), (1, 40), (40, 1)])
def test_a_verdict_fits_a_terminal_and_says_what_it_left_out(findings, gaps, words):
    long = " word" * words
    result = Result(
        verdict="FAIL",
        profile="live",
        rounds=RoundCounts(total=9, failed=9),
        findings=[Finding(kind="payout", message=f"Finding {n}{long}") for n in range(findings)],
        findings_total=findings,
        reasons=[gap("gap", f"Gap {n}{long}") for n in range(gaps)],
        departures=[long] * 5,
        explained_by={"decks": 6},
    )
    lines = on_a_terminal(result)
    assert len(lines) <= 20 and max(map(len, lines)) <= 80
    for title, item, count in (("Found", "  - Finding", findings), ("Not checked", "  - Gap", gaps)):
        shown = sum(line.startswith(item) for line in lines)
        assert bool(shown) == bool(count)
        assert shown == count or f"{title} ({count - shown} more with --verbose)" in lines


def test_the_worst_gap_comes_first_and_gives_the_next_step():
    reasons = [routine("c", "Usual."), gap("b", "Odd."), blocking("a", "Lost.", "Check the cable.")]
    lines = on_a_terminal(Result(verdict="INCONCLUSIVE", reasons=reasons))
    assert lines[:4] == ["Not checked", "  - Lost.", "  - Odd.", "  - Usual."]
    assert lines[-1] == "Next: Check the cable."


def test_verbose_adds_the_cards_and_the_sources(cli, tmp_path):
    log = write_log(tmp_path / "rounds.jsonl", [round_of("9H 9S", seat(hand("AS KD", "", "20")))])
    brief, whole = (cli("audit", log, "--profile", "live", *more).out for more in ([], ["--verbose"]))
    assert "(LIVE-21)" in brief and "dealer  9H 9S" not in brief
    assert "dealer  9H 9S" in whole and "log: rounds.jsonl, file" in whole


@pytest.mark.parametrize("more", [[], ["--verbose"]])
def test_a_failed_shoe_gets_no_bound_on_its_error_rate(cli, tmp_path, more):
    (tmp_path / "order").write_text("\n".join(DECK) + "\n")
    (tmp_path / "read").write_text("\n".join(["9C", *DECK[1:]]) + "\n")
    order = ("--protocol", "barcode", "--order", tmp_path / "order", *more)
    sound, failed = (cli("shoe", "test", tmp_path / name, *order) for name in ("order", "read"))
    assert (sound.code, "error rate is under" in sound.out) == (0, True)
    assert (failed.code, "error rate is under" in failed.out) == (1, False)


def test_help_loads_no_command():
    program = "import sys; from shoecert.cli.main import run; run(['--help']); print(*sys.modules, sep='\\n')"
    lines = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert "Certify a table:" in lines
    assert not {"pydantic", "serial", "shoecert_engine", "shoecert.cli.options"} & set(lines.splitlines())


@pytest.mark.parametrize("name", [name for section in COMMANDS.values() for name in section])
def test_each_command_has_help_with_no_python_types_for_flags(cli, name):
    ran = cli(name, "--help")
    assert ran.code == 0 and f"Usage: shoecert {name}" in ran.out and "<bool>" not in ran.out


def test_a_mistyped_command_gets_a_suggestion(cli):
    ran = cli("audt")
    assert ran.code == 2 and "'audit'" in ran.err
