"""verify, against accidents and forgers."""

import errno
import json
import shutil

import pytest

from shoecert import Result
from shoecert.report.junit import junit_xml
from shoecert.review import sealing, verifying
from tests.review.sealed.making import (
    FEATURE,
    KEPT,
    forge,
    made,
    one_of_each,
    recorded,
    rehash,
    simulated_table,
)
from tests.support import sampled

FILES = [
    *("inputs/rounds.jsonl", "inputs/cards.txt", "profile.json", "run.json", "result.json"),
    *("findings.jsonl", "junit.xml", "report.html", "manifest.json"),
]


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.fixture
def later_release(monkeypatch):
    monkeypatch.setattr(verifying, "tool_version", lambda: "99.0")
    monkeypatch.setattr(verifying, "build_digest", lambda: "another build")


def test_a_failing_run_verifies_and_is_left_as_it_was(cli, folder):
    before = contents(folder)
    ran = cli("verify", folder)
    assert (ran.code, contents(folder), sorted(before)) == (0, before, sorted(FILES))
    assert "consistency, not authorship" in ran.out and "FAIL" in ran.out


@pytest.mark.exhaustive
def test_every_kind_of_run_verifies_elsewhere_with_no_table(cli, tmp_path, monkeypatch):
    (tmp_path / "lab").mkdir()
    job = made(tmp_path / "lab/job", "report", *one_of_each(tmp_path / "lab", simulated_table()))
    moved = shutil.move(job, tmp_path / "moved")
    shutil.rmtree(tmp_path / "lab")
    monkeypatch.delattr("subprocess.Popen")
    assert cli("verify", moved, "--json").json["outcome"] == "VERIFIED"


@pytest.mark.parametrize("archive", sorted(KEPT.iterdir()), ids=lambda path: path.name)
def test_what_each_release_wrote_still_verifies(cli, archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path / "job", filter="data")
    found = cli("verify", tmp_path / "job", "--json").json
    assert (found["outcome"], found["problems"], found["recomputed"]) == ("VERIFIED", [], "FAIL")


@pytest.mark.parametrize("name", FILES)
def test_a_changed_or_removed_file_is_named(cli, folder, name):
    with (folder / name).open("ab") as file:
        file.write(b"\n")
    changed = cli("verify", folder)
    (folder / name).unlink()
    removed = cli("verify", folder)
    assert (changed.code, removed.code) == (1, 1)
    assert f"{name} was changed" in changed.out and f"{name} is missing" in removed.out


@pytest.mark.parametrize(
    "name", ["note.txt", ".hidden", "inputs/more.jsonl", "signature.json", "UNFINISHED.txt"]
)
def test_an_added_file_is_named(cli, folder, name):
    (folder / name).write_text("{}")
    ran = cli("verify", folder)
    assert ran.code == 1 and name in ran.out


@pytest.mark.parametrize("name", FILES[:-1])
@pytest.mark.parametrize("content", sampled([None, b"", b"[]", b'{"format": "1"}', b"\xff" * 9], 2))
def test_a_gutted_file_is_caught_though_the_hashes_were_redone(cli, folder, name, content):
    (folder / name).unlink() if content is None else (folder / name).write_bytes(content)
    rehash(folder)
    assert cli("verify", folder).code == 1


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("result.json", lambda r: r.update(verdict="PASS")),
        ("result.json", lambda r: r.update(findings=[], findings_total=0)),
        ("result.json", lambda r: r["findings"][0].update(observed="20")),
        ("result.json", lambda r: r["rounds"].update(passed=1200)),
        ("result.json", lambda r: r.update(not_checked=[])),
        ("result.json", lambda r: r["evidence"][1].update(declared="hardware")),
        ("result.json", lambda r: r["clauses"]["LIVE-01"].update(passed=3)),
        ("result.json", lambda r: r.update(approved_by="the regulator")),
        ("findings.jsonl", lambda f: f.update(round="4")),
        ("profile.json", lambda p: p["settings"]["decks"].update(value="many")),
        ("profile.json", lambda p: p["settings"]["blackjack_pays"].update(value="6:5")),
        ("run.json", lambda r: r.update(started="2020-01-01T00:00:00+00:00")),
        ("run.json", lambda r: r.update(shoecert="0.0.9")),
        ("run.json", lambda r: r.update(command="checklist")),
        ("run.json", lambda r: r["details"].update(client="Another")),
        ("run.json", lambda r: r["job"]["window"].update(from_round="4")),
    ],
)
def test_a_forgery_is_caught_though_the_hashes_were_redone(cli, folder, name, change):
    forge(folder, name, change)
    assert cli("verify", folder).code == 1


@pytest.mark.parametrize("name", ["report.html", "junit.xml"])
def test_a_forged_view_is_caught(cli, folder, name):
    (folder / name).write_bytes((folder / name).read_bytes().replace(b"777", b"20"))
    rehash(folder)
    ran = cli("verify", folder)
    assert ran.code == 1 and name in ran.out


def test_a_findings_wording_is_not_compared_and_that_is_said(cli, folder):
    forge(folder, "result.json", lambda result: result["findings"][0].update(message="Paid too much."))
    ran = cli("verify", folder)
    assert ran.code == 0 and "wording" in ran.out


def test_a_watchs_log_must_be_what_its_journal_received(cli, tmp_path):
    out = made(
        tmp_path / "out", "watch", "--log", *recorded(tmp_path, 4), "--profile", "live", "--rounds", "4"
    )
    log = out / "inputs/rounds.jsonl"
    log.write_text(log.read_text().replace("777", "20"))
    rehash(out)
    assert "is not what inputs/watch.journal received" in cli("verify", out).out


@pytest.mark.parametrize(
    "change",
    [
        lambda job, outside: job.update(logs=[str(outside)]),
        lambda job, outside: job.update(logs=["../outside.toml"]),
        lambda job, outside: job.update(mapping="inputs/../../outside.toml"),
        lambda job, outside: job["shoe"].update(file=str(outside)),
        lambda job, outside: job["shoe"].update(protocol=str(outside)),
        lambda job, outside: job["shoe"].update(options={"map": str(outside)}),
    ],
)
def test_nothing_outside_the_folder_is_read(cli, folder, change):
    outside = shutil.copy(folder / "inputs/rounds.jsonl", folder.parent / "outside.toml")
    forge(folder, "run.json", lambda run: change(run["job"], outside))
    ran = cli("verify", folder)
    assert ran.code == 1 and "not in the folder" in ran.out


def test_a_link_is_not_followed(cli, folder, needs_pty):
    outside = shutil.move(folder / "inputs", folder.parent / "outside")
    (folder / "inputs").symlink_to(outside)
    ran = cli("verify", folder)
    assert ran.code == 1 and "link" in ran.out


def test_a_later_release_may_word_and_draw_things_otherwise(cli, folder, later_release):
    reword(folder / "report.html", "</style>", "h1 { color: teal }</style>")
    forge(folder, "result.json", lambda result: result["reasons"][0].update(text="In older words."))
    ran = cli("verify", folder)
    assert ran.code == 0 and "report.html" in ran.out


def reword(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_a_later_release_that_judges_otherwise_exits_3(cli, folder, later_release):
    forge(folder, "result.json", lambda result: result.update(verdict="PASS", findings=[], findings_total=0))
    reword(folder / "report.html", "FAIL", "PASS")
    reword(folder / "report.html", "verdict fail", "verdict pass")
    (folder / "junit.xml").write_text(junit_xml(Result(verdict="PASS")))
    rehash(folder)
    ran = cli("verify", folder, "--json")
    assert (ran.code, ran.json["verdict"], ran.json["recomputed"]) == (3, "PASS", "FAIL")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("report.html", "<strong>FAIL</strong>", "<strong>PASS</strong>"),
        ("report.html", "verdict fail", "verdict pass"),
        ("report.html", ": FAIL (", ": PASS ("),
        ("junit.xml", "<failure", "<skipped"),
        ("result.json", '"verdict": "FAIL"', '"verdict": "PASS"'),
    ],
)
def test_an_edited_verdict_is_caught_in_a_folder_of_another_build(cli, folder, name, old, new):
    reword(folder / name, old, new)
    forge(folder, "run.json", lambda run: run.update(build="another build"))
    ran = cli("verify", folder)
    assert ran.code == 1 and name in ran.out


def test_a_folder_of_another_build_with_the_same_version_verifies(cli, folder):
    reword(folder / "report.html", "</style>", "h1 { color: teal }</style>")
    forge(folder, "run.json", lambda run: run.update(build="another build"))
    assert cli("verify", folder).code == 0


@pytest.mark.parametrize("change", [{"shoecert": "99.0"}, {"format": 2}])
def test_a_later_releases_folder_is_not_vouched_for(cli, folder, change):
    forge(folder, "run.json", lambda run: run.update(change))
    ran = cli("verify", folder)
    assert ran.code == 2 and "upgrade" in ran.err


def test_what_is_no_evidence_folder_cannot_start(cli, folder, tmp_path):
    assert [cli("verify", path).code for path in (tmp_path, tmp_path / "none", folder / "run.json")] == [
        2,
        2,
        2,
    ]


def test_a_full_disk_leaves_the_run_marked_unfinished(cli, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(sealing.os, "fsync", full)
    ran = cli("audit", *recorded(tmp_path), "--profile", "live", "--out", tmp_path / "out")
    assert ran.code == 4 and "No space" in ran.err
    ran = cli("verify", tmp_path / "out")
    assert ran.code == 1 and "did not finish" in ran.out


def test_findings_past_the_first_thousand_are_verified(cli, tmp_path):
    (tmp_path / "log.jsonl").write_text('{"round": "1"}\n' * 1002)
    out = made(tmp_path / "out", "audit", tmp_path / "log.jsonl", "--profile", "live")
    lines = (out / "findings.jsonl").read_text().splitlines(keepends=True)
    assert (len(lines), json.loads(lines[-1])["source"]) == (1002, "log.jsonl:1002")
    (out / "findings.jsonl").write_text("".join(lines[:-1]))
    rehash(out)
    assert "Finding 1,002" in cli("verify", out).out


def test_no_command_writes_into_sealed_evidence(cli, folder, tmp_path):
    log, suite = folder / "inputs/rounds.jsonl", ("spec", "run", "--tags", "LIVE-15")
    for command in (
        ("audit", log, "--profile", "live", "--out", folder / "again"),
        ("keygen", folder / "lab.key"),
        ("report", folder, "--out", folder / "job"),
        ("log", "convert", log, "--out", folder / "copy.csv"),
        ("rules", "infer", log, "--out", folder / "game.toml"),
        ("plan", "--profile", "live", "--out", folder / "plan"),
        (*suite, "--junit", folder / "junit.xml"),
        (*suite, "--junit", tmp_path / "new/junit.xml", "--out", tmp_path / "new"),
    ):
        assert cli(*command).code == 2, command
    assert cli("verify", folder).code == 0


def test_rewording_in_the_list_of_all_findings_is_said_too(cli, folder):
    forge(folder, "findings.jsonl", lambda finding: finding.update(message="All is well."))
    assert "wording" in cli("verify", folder).out


def test_the_same_scenarios_run_with_and_without_out(cli, tmp_path):
    (tmp_path / "a.feature").write_text(FEATURE)
    (tmp_path / "B.FEATURE").write_text(FEATURE)
    for out in ([], ["--out", tmp_path / "first"], ["--out", tmp_path / "second"]):
        assert cli("spec", "run", "--features", tmp_path, "--json", *out).json["scenarios"]["passed"] == 4
    assert cli("verify", tmp_path / "second").code == 0


def test_a_run_that_cannot_start_leaves_the_users_own_folder_in_place(cli, tmp_path):
    (tmp_path / "mine").mkdir(0o700)
    before = (tmp_path / "mine").stat()
    assert cli("audit", tmp_path / "none", "--profile", "live", "--out", tmp_path / "mine").code == 2
    assert ((tmp_path / "mine").stat()[:2], contents(tmp_path)) == (before[:2], {})
