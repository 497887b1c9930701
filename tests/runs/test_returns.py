"""`rtp` as evidence."""

import json
import shutil

import pytest

from shoecert.runs.stored import read_run
from tests.review.sealed.making import forge, made
from tests.wager_games import profile_file


@pytest.fixture(scope="module")
def sealed(tmp_path_factory):
    home = tmp_path_factory.mktemp("returns")
    game = profile_file(home, "Perfect Pairs", peek="ace-and-ten")
    return made(home / "rtp", "rtp", "--profile", game, "--no-readings", "--stake", "10")


def figures(result):
    return {each.wager: each.rtp_percent for each in result.returns}


def test_each_wager_has_its_return_and_no_table_passes(sealed):
    run = read_run(sealed)
    assert list(figures(run.result).items()) == [
        # Eric Farmer's analyser gives an edge of 0.485780%.
        ("main bet", "99.5142"),
        ("insurance", f"{100 * 3 * 128 / 415:.4f}"),
        ("Perfect Pairs", f"{100 * (26 * 7 + 13 * 8 + 7 * 16) / 415:.4f}"),
    ]
    assert (run.basis, run.result.verdict, run.result.assumptions) == ("theory", "INCONCLUSIVE", {})
    assert {each.code: each.fields for each in run.result.reasons} == {
        "theory-only": {},
        "returns-at-stake": {"stake": "10"},
        "returns-first-round": {},
    }


def test_verify_works_the_figures_out_again_in_any_build(sealed, cli, tmp_path):
    assert cli("verify", sealed).code == 0
    folder = shutil.copytree(sealed, tmp_path / "forged")
    forge(folder, "result.json", lambda result: result["returns"][0].update(rtp_percent="99.9999"))
    forge(folder, "run.json", lambda run: run.update(build="another"))
    ran = cli("verify", folder)
    assert (ran.code, '"returns" in result.json' in ran.out) == (3, True)


@pytest.mark.exhaustive
def test_a_forged_figure_or_stake_is_damage(sealed, cli, tmp_path):
    for number, (name, change) in enumerate(
        [
            ("result.json", lambda result: result["returns"].pop()),
            ("run.json", lambda run: run["job"].update(stake="10.01")),
            ("run.json", lambda run: run["job"].update(stake="ten")),
            ("run.json", lambda run: run["job"].update(stake="0")),
        ]
    ):
        folder = shutil.copytree(sealed, tmp_path / str(number))
        forge(folder, name, change)
        assert cli("verify", folder).code == 1


@pytest.mark.exhaustive
def test_out_changes_nothing_that_is_printed_and_names_the_open_settings(cli, tmp_path):
    command = "rtp", "--profile", "live", "--set", "insurance=false", "--no-readings", "--json"
    plain, kept = cli(*command), cli(*command, "--out", tmp_path / "rtp")
    assert (kept.code, kept.out) == (0, plain.out)
    result = read_run(tmp_path / "rtp").result
    assert figures(result) == {"main bet": f"{json.loads(plain.out)['rtp_percent']:.4f}"}
    assert {"decks", "peek", "min_bet"} <= result.assumptions.keys()
    assert "seat_order" not in result.assumptions
    assert "decks = 8" in result.reasons_at("gap")[0].fields["settings"]


def test_it_has_no_rounds_and_no_findings(sealed, cli):
    shown, exported = cli("show", sealed, "1"), cli("export", sealed)
    assert (shown.code, "keeps no rounds" in shown.err) == (2, True)
    assert (exported.code, len(exported.out.splitlines())) == (0, 1)
