"""Which software a run of the suite speaks for, and which clauses."""

from pathlib import Path

import pytest

from shoecert.runs.stored import read_run
from tests.review.sealed.making import FEATURE, forge
from tests.vendor import ADDRESS, Table


def real():
    return Table(edit=lambda _, reply: reply.pop("emulator", None))


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("small.feature").write_text(FEATURE)

    def on(table, *options):
        table.plug_in(monkeypatch)
        return cli("spec", "run", "--features", "small.feature", "--table", ADDRESS, *options)

    return on


def test_software_is_declared_real_and_verify_holds_the_result_to_that(run, cli):
    ran = run(real(), "--declare", "real", "--out", "new")
    assert (ran.code, "declared real" in ran.out) == (0, True)
    stored = read_run(Path("new"))
    assert (stored.basis, stored.result.evidence[1].declared) == ("table", "hardware")
    assert cli("verify", "new").code == 0
    forge(Path("new"), "run.json", lambda record: record["job"].update(declared=None))
    assert '"evidence" in result.json' in cli("verify", "new").out


@pytest.mark.parametrize(
    ("options", "stored"),
    [((), "undeclared"), (("--declare", "hardware"), "hardware"), (("--declare", "emulator"), "emulator")],
)
def test_what_is_stored(run, options, stored):
    assert run(real(), "--json", *options).json["evidence"][1]["declared"] == stored


@pytest.mark.parametrize("kept", [(), ("--out", "new")])
def test_an_emulator_cannot_be_declared_real(run, kept):
    ran = run(Table(), "--declare", "real", *kept)
    assert (ran.code, "cannot be declared real" in ran.err, Path("new").exists()) == (2, True, False)


def test_a_declaration_needs_a_table_and_a_known_word(run, cli):
    assert "add --table" in cli("spec", "run", "--declare", "real").err
    assert "takes real, hardware or emulator" in run(real(), "--declare", "live").err


@pytest.mark.exhaustive
def test_a_baseline_holds_across_a_declaration_unless_it_is_of_an_emulator(run):
    run(real(), "--out", "old")
    assert run(real(), "--declare", "real", "--baseline", "old", "--out", "new").code == 0
    assert run(real(), "--baseline", "new").code == 0
    assert run(real(), "--declare", "emulator", "--baseline", "new").code == 3


@pytest.mark.parametrize(
    ("topics", "faults", "code"),
    [("", (), 3), ("", ("blackjack-pays-6-to-5",), 1), ('[topics]\nwin = ["H-1"]\n', (), 0)],
    ids=["no topics", "no topics and a fault", "one topic"],
)
def test_a_rulebook_passes_only_if_a_clause_was_tried(run, topics, faults, code):
    Path("small.feature").write_text(FEATURE.replace("LIVE-21", "blackjack-pays").replace("LIVE-22", "win"))
    Path("house.toml").write_text(
        f'extends = "live"\ninherit_clauses = false\n{topics}[[clause]]\nid = "H-1"\ntext = "A win pays 1:1."\n'
    )
    ran = run(Table(*faults), "--profile", "house.toml", "--json")
    assert ran.code == code
    assert ("no-clause-tried" in [each["code"] for each in ran.json["reasons"]]) == (not topics)
