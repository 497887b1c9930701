"""A folder has one writer. The second is refused, and changes nothing."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Barrier

import pytest

from shoecert.evidence.folder import evidence_folder
from shoecert.evidence.marker import Marker
from shoecert.runs.reader.record_names import new_record
from shoecert.scenarios.planning import sheet
from shoecert_engine.errors import InputError
from tests.processes import needs_posix, read_until, started
from tests.support import hand, round_of, seat, write_log


@pytest.fixture(autouse=True)
def log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_log(Path("log.jsonl"), [round_of("T 8", seat(hand("T T", "stand", "20")))])


@pytest.mark.parametrize(
    "command",
    [
        "audit log.jsonl --profile live --out out",
        "audit log.jsonl --profile live --out out/inside",
        "watch --profile live --log log.jsonl --out out --resume",
        "checklist --out out --resume",
        "report other --out out",
        "report out --out job",
        "plan --out out",
        "sign out --key key",
        "verify out",
    ],
)
def test_a_running_folder_is_refused(cli, command):
    cli("keygen", "key")
    cli("audit", "log.jsonl", "--profile", "live", "--out", "other")
    with evidence_folder(Path("out")):
        ran = cli(*command.split())
        assert (ran.code, ran.err.count("\n"), len([*Path("out").iterdir()])) == (2, 1, 1)
        assert ("in use" in ran.err) or not command.endswith(("--resume", "key", "verify out"))


def test_one_of_many_that_start_at_once_gets_the_folder():
    together = Barrier(8)

    def claim(_):
        with ExitStack() as stack:
            together.wait()
            try:
                return stack.enter_context(evidence_folder(Path("out"))).kept
            except InputError as error:
                return "in use" not in str(error) and error
            finally:
                together.wait()

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(claim, range(8))) == [False] * 7 + [True]


def test_a_run_that_was_overtaken_leaves_the_sealed_folder_alone(cli, monkeypatch):
    create, audit = Marker.create, ("audit", "log.jsonl", "--profile", "live", "--out", "out")

    def overtaken(folder):
        monkeypatch.setattr(Marker, "create", create)
        assert cli(*audit).code == 0
        return create(folder)

    monkeypatch.setattr(Marker, "create", overtaken)
    assert (cli(*audit).code, cli("verify", "out").code) == (2, 0)


def test_a_plan_that_was_overtaken_leaves_the_other_alone(cli, monkeypatch):
    Path("out").mkdir()
    monkeypatch.setattr(sheet, "check_free", lambda folder: (folder / "plan.json").write_text("theirs"))
    assert cli("plan", "--out", "out", "--tags", "LIVE-15").code == 2
    assert [path.read_text() for path in Path("out").iterdir()] == ["theirs"]


def test_a_signature_that_is_being_written_is_no_damage_to_a_second_signer(cli):
    cli("keygen", "key")
    cli("audit", "log.jsonl", "--profile", "live", "--out", "out")
    Path("out/signature.json").touch()
    assert cli("sign", "out", "--key", "key").code == 2


@needs_posix
def test_checks_of_one_shoe_in_one_second_get_a_folder_each():
    assert new_record(Path(), "S1") != new_record(Path(), "S1")


@needs_posix
@pytest.mark.exhaustive
def test_a_killed_watch_does_not_keep_its_folder(cli):
    watch = ("watch", "--profile", "live", "--log", "log.jsonl", "--out", "out")
    with started(*watch) as process:
        read_until(process.stderr, "Round 1")
        journal = Path("out/inputs/watch.journal").read_bytes()
        assert cli(*watch, "--resume", "--rounds", 1).code == 2
        assert Path("out/inputs/watch.journal").read_bytes() == journal
    assert cli("verify", "out").code == 1
    assert cli(*watch, "--resume", "--rounds", 1, "--json").json["rounds"]["passed"] == 1
    assert cli("verify", "out").code == 0
