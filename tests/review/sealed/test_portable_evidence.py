"""Evidence can be carried between Linux and Windows. .ci/windows does carry it."""

from pathlib import PureWindowsPath

import pytest

from shoecert.evidence.names import portable_name
from shoecert.scenarios import features
from shoecert_engine.errors import InputError
from tests.processes import SHOECERT, needs_posix
from tests.review.sealed.making import forge
from tests.support import hand, round_of, seat, write_features, write_log


@pytest.mark.parametrize(
    ("name", "stored"),
    [
        ("Łódź.jsonl", "Łódź.jsonl"),
        ("19:02.jsonl", "19_02.jsonl"),
        ("aux.tar.gz", "_aux.tar.gz"),
        ("COM3", "_COM3"),
        ("console.log", "console.log"),
        ("log.", "log_"),
        ("log ", "log_"),
        ("TAKEN", "3-TAKEN"),
    ],
)
def test_a_stored_name_suits_every_system(name, stored):
    assert portable_name(name, ["taken", "2-Taken"]) == stored


def test_the_order_of_feature_files_is_not_the_systems(tmp_path, monkeypatch):
    names = ["B.feature", "Z/z.feature", "a/a.feature", "a.feature"]
    write_features(tmp_path, *names)
    monkeypatch.setattr(type(tmp_path), "__lt__", lambda a, b: PureWindowsPath(a) < PureWindowsPath(b))
    assert [file.relative_to(tmp_path).as_posix() for file in features.feature_files([tmp_path])] == names


@needs_posix
def test_no_two_stored_features_differ_only_in_letter_case(cli, tmp_path):
    first = write_features(
        tmp_path / "f", "a.feature", "A.feature", "d/x.feature", "D/x.feature", "nul.feature"
    )
    second = write_features(tmp_path / "F", "a.feature")
    out = tmp_path / "out"
    ran = cli("spec", "run", "--features", first, "--features", second, "--out", out, "--json")
    stored = [PureWindowsPath(path.relative_to(out)) for path in out.rglob("*")]
    assert (ran.json["scenarios"]["passed"], len(set(stored))) == (6, len(stored))
    assert (out / "features/f/_nul.feature").exists()
    assert cli("verify", out).code == 0


@pytest.mark.exhaustive
@pytest.mark.parametrize(("system", "code"), [("Windows AMD64", 0), ("Linux x86_64", 3)])
def test_0_1_0_ignored_letter_case_on_windows(cli, tmp_path, system, code):
    folder, out = write_features(tmp_path / "f", "a.feature", "B.feature"), tmp_path / "out"
    table = "exec:" + " ".join(
        f'"{word}"' for word in (*SHOECERT, "table", "emulate", "--fault=win-pays-half")
    )
    in_that_order = ("--features", folder / "a.feature", "--features", folder / "B.feature")
    assert cli("spec", "run", *in_that_order, "--table", table, "--out", out).code == 1
    (out / "features/_/f/B.feature").rename(out / "features/f/B.feature")

    def as_0_1_0(run):
        run.update(shoecert="0.1.0", build=None, system=f"Python 3.11.7 on {system}")
        run["job"]["features"] = ["features/f"]

    forge(out, "run.json", as_0_1_0)
    assert cli("verify", out).code == code


@pytest.mark.parametrize(("build", "code"), [({}, 1), ({"build": "another"}, 3)])
def test_inputs_that_only_this_build_refuses_are_no_damage(cli, tmp_path, monkeypatch, build, code):
    def refuse(*_):
        raise InputError("a row is too wide")

    log = write_log(tmp_path / "log.jsonl", [round_of("T 8", seat(hand("T T", "stand", "20")))])
    cli("audit", log, "--profile", "live", "--out", tmp_path / "out")
    forge(tmp_path / "out", "run.json", lambda run: run.update(build))
    monkeypatch.setattr("shoecert.runs.audit.AuditRun.judge_again", refuse)
    ran = cli("verify", tmp_path / "out")
    assert (ran.code, "a row is too wide" in ran.out) == (code, True)
