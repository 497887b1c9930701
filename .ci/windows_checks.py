"""What .ci/windows runs. The tests are on Linux, and start shoecert there or under Wine."""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest

from shoecert.core.card_order import sorted_pack
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import load_protocol
from tests.processes import read_until, still_running
from tests.review.sealed.making import rehash
from tests.support import write_features

CHECKOUT = Path(__file__).parents[1]
SCRIPTS = Path(os.environ["WINDOWS_VENV"], "Scripts")
WINDOWS, LINUX = ("wine", SCRIPTS / "shoecert.exe"), (sys.executable, "-m", "shoecert")
PYTHON = ("wine", SCRIPTS / "python.exe")
PROFILE = ("--profile", "table/settled.toml")
EMULATOR = "exec:shoecert table emulate"
ONE_RULE = ("spec", "run", *PROFILE, "--tags", "LIVE-21")
both_ways = pytest.mark.parametrize(
    ("maker", "checker"), [(LINUX, WINDOWS), (WINDOWS, LINUX)], ids=["to Windows", "to Linux"]
)


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    folder = tmp_path / "Łódź lab"
    shutil.copytree(CHECKOUT / "examples", folder)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def run(program, *arguments, code=0, typed=None):
    """Gives stdout's bytes. Unless something is typed, stdin is NUL."""
    stdin = {"input": typed.encode()} if typed else {"stdin": subprocess.DEVNULL}
    ran = subprocess.run([*program, *arguments], capture_output=True, timeout=300, **stdin)
    assert (ran.returncode, b"Traceback" in ran.stderr) == (code, False), (ran.stdout + ran.stderr)[-3000:]
    return ran.stdout


def result(program, *arguments, **options):
    return json.loads(run(program, *arguments, "--json", **options))


@contextmanager
def started(program, *arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*program, *arguments], encoding="utf-8", **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def shoe_on(port):
    link = Path(os.environ["WINEPREFIX"], "dosdevices", port.lower())
    with EmulatedShoe(load_protocol("beetek"), "pty") as shoe:
        link.unlink(missing_ok=True)
        link.symlink_to(shoe.source)
        try:
            yield shoe
        finally:
            link.unlink()


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def rounds(day):
    return [json.loads(line) for line in Path(f"table/{day}.jsonl").read_text().splitlines()]


def write_rounds(name, records):
    write(name, "".join(json.dumps(record) + "\n" for record in records))


def audit(day):
    shoe = ("--shoe", f"table/{day}-cards.txt", "--protocol", "barcode", "--declare", "emulator")
    return ("audit", f"table/{day}.jsonl", *PROFILE, *shoe, "--out", day)


@both_ways
def test_the_certification_engineer(maker, checker):
    findings = result(maker, *audit("monday"), code=1)["findings"]
    assert [finding["round"] for finding in findings] == ["6", "14", "28"]
    assert result(maker, *audit("tuesday"))["verdict"] == "PASS"
    run(maker, "stats", "table/tuesday.jsonl", *PROFILE, "--out", "stats", code=3)
    run(maker, "diff", "monday", "tuesday")
    run(maker, "report", "monday", "stats", "--details", "details.toml", "--out", "job", code=1)
    run(maker, "keygen", "lab.key")
    run(maker, "sign", "job", "--key", "lab.key")
    for program in (maker, checker):
        found = result(program, "verify", "job", "--key", "lab.key.pub")
        assert (found["outcome"], found["recomputed"], found["not_checked"]) == ("VERIFIED", "FAIL", [])
    run(maker, "export", "monday", "--out", "findings.csv")
    assert Path("findings.csv").read_text("utf-8-sig") == run(checker, "export", "monday").decode()
    write("job/runs/1-audit/inputs/monday.jsonl", "")
    run(checker, "verify", "job", code=1)


@pytest.mark.parametrize(("dropped", "code"), [(None, 0), ("5H", 1)])
def test_the_studio_tech(dropped, code):
    check = ("shoe", "check", "COM12", "--protocol", "beetek", "--serial", "S-1", "--firmware", "2.0")
    with shoe_on("COM12") as shoe, started(WINDOWS, *check, "--records", "records") as process:
        read_until(process.stderr, "Listening on COM12")
        for card in sorted_pack(1):
            if card != dropped:
                shoe.draw(card)
        answer = process.communicate(timeout=300)[0].splitlines()[-1].split()[0]
    assert (process.returncode, answer) == (code, "NO-GO" if dropped else "GO")
    (record,) = Path("records/shoe-S-1").iterdir()
    run(LINUX, "verify", record)


@pytest.mark.parametrize(("fault", "code"), [("", 0), (" --fault dealer-stands-on-16", 1)])
def test_a_pipeline(fault, code):
    write("my adapter/start.cmd", f"@shoecert table emulate{fault}\n")
    table = ("--table", r'exec:"my adapter\start.cmd"', "--explore", "50", "--seed", "1")
    run(WINDOWS, "spec", "run", "--tags", "play", *table, "--junit", "junit.xml", "--out", "out", code=code)
    assert bool(ElementTree.parse("junit.xml").findall(".//failure")) == bool(fault)
    assert Path("junit.xml").read_bytes() + b"\n" == Path("out/junit.xml").read_bytes()
    run(LINUX, "verify", "out")


@both_ways
def test_feature_files_that_differ_in_letter_case(maker, checker):
    write_features(Path("features"), "alpha.feature", "Beta.feature", "Zeta/one.feature", "gamma/Two.feature")
    suite = ("spec", "run", *PROFILE, "--features", "features", "--table", EMULATOR)
    made = result(maker, *suite, "--out", "suite")
    assert made["scenario_results"] == result(checker, *suite)["scenario_results"]
    run(checker, "verify", "suite")


def test_names_that_windows_cannot_hold_are_stored_as_others():
    write_features(Path("features"), "same.feature", "SAME.feature", "aux.feature", "why?/one.feature")
    run(LINUX, "spec", "run", *PROFILE, "--features", "features", "--table", EMULATOR, "--out", "suite")
    shutil.copy("table/tuesday.jsonl", "con.jsonl")
    run(LINUX, "audit", "con.jsonl", *PROFILE, "--out", "audit")
    for name in ("suite", "audit"):
        run(PYTHON, "-c", f"import shutil; shutil.copytree('{name}', '{name}-copy')")
        run(WINDOWS, "verify", f"{name}-copy")


@both_ways
def test_a_checklist_and_a_firmware_run(maker, checker):
    run(maker, "checklist", "--profile", "live", "--out", "list", typed="note Łukasz\ny\nquit\ny\n", code=3)
    assert "Łukasz" in str(json.loads(Path("list/result.json").read_bytes()))
    run(maker, "spec", "run", "--shoe", "emulator", "--protocol", "beetek", "--out", "firmware")
    for name in ("list", "firmware"):
        run(checker, "verify", name)


@both_ways
def test_a_mapping_a_protocol_file_and_its_map(maker, checker):
    log = ("mappings/hand-rows.csv", "--mapping", "mappings/hand-rows.toml")
    run(maker, "audit", *log, "--profile", "live", "--out", "audit")
    protocol = ("--protocol", "drivers/protocol-file/numbered.toml", "--order", "sorted")
    run(maker, "shoe", "emulate", *protocol, "--to", "dump.bin")
    run(maker, "shoe", "test", "dump.bin", *protocol, "--out", "reader")
    for name in ("audit", "reader"):
        run(checker, "verify", name)


def test_a_plan_is_the_same_as_on_linux():
    for name, program in (("windows", WINDOWS), ("linux", LINUX)):
        run(program, "plan", "--tags", "LIVE-21", "--out", name)
    for name in ("plan.json", "sheet.html"):
        assert Path("windows", name).read_bytes() == Path("linux", name).read_bytes()


def test_a_forgery_is_caught():
    run(LINUX, *audit("monday"), code=1)
    write("monday/findings.jsonl", "")
    rehash(Path("monday"))
    run(WINDOWS, "verify", "monday", code=1)


def test_the_evidence_of_0_1_0_verifies():
    with tarfile.open(CHECKOUT / "tests/review/sealed/kept/0.1.0.tar.gz") as archive:
        archive.extractall("kept")
    folders = [path.parent for path in Path("kept").rglob("manifest.json") if "runs" not in path.parts]
    assert folders
    for folder in folders:
        run(WINDOWS, "verify", folder)


def test_an_adapter_sees_the_end_of_its_input():
    write(
        "adapter.py",
        "import sys, time\nfrom shoecert.cli.main import run\n"
        "run(['table', 'emulate'])\ntime.sleep(1.5)\nprint('saved', file=sys.stderr)\n",
    )
    run(WINDOWS, *ONE_RULE, "--table", "exec:python adapter.py", "--out", "out")
    assert Path("out/table-stderr.txt").read_text().split() == ["saved"]


def test_wildcards():
    records = rounds("tuesday")
    write_rounds("logs/b.jsonl", records[2:])
    write_rounds("logs/a.jsonl", records[:2])
    found = result(WINDOWS, "audit", r"logs\*.jsonl", *PROFILE, "--out", "run-1")
    assert (found["rounds"]["passed"], found["evidence"][0]["name"]) == (len(records), "a.jsonl")
    run(WINDOWS, "audit", r"logs\*.csv", *PROFILE, code=2)
    run(WINDOWS, "verify", "run-?")
    write_features(Path("features"), "a.feature", "b.feature")
    assert result(WINDOWS, "spec", "run", "--features", r"features\*.feature")["scenarios"]["passed"] == 2


def test_nul_is_no_terminal():
    run(WINDOWS, "keygen", "lab.key")
    run(WINDOWS, "shoe", "check", "table/sorted-deck.txt", "--records", "records", code=2)


def test_a_pipe_gets_the_same_bytes_as_on_linux():
    records = rounds("monday")
    for record in records:
        record["dealer_id"] = "Łukasz"
    write_rounds("log.jsonl", records)
    run(WINDOWS, "audit", "log.jsonl", *PROFILE, "--out", "out", code=1)
    for command in (("export", "out"), ("log", "convert", "log.jsonl", "--to", "csv")):
        written = run(WINDOWS, *command)
        assert any("Łukasz" in row for row in csv.reader(io.StringIO(written.decode())))
        assert written == run(LINUX, *command)


@pytest.mark.parametrize(("day", "code"), [("monday", 1), ("tuesday", 0)])
def test_a_closed_pipe_keeps_the_verdict(day, code):
    # A pipe of Windows' own, which fails otherwise than one that Wine is given.
    closing = (
        "import subprocess as s, sys; p = s.Popen(sys.argv[1:], stdout=s.PIPE, stderr=s.PIPE);"
        "p.stdout.close(); p.stderr.close(); sys.exit(p.wait())"
    )
    run(PYTHON, "-c", closing, "shoecert", *audit(day), code=code)
    run(LINUX, "verify", day)
    run(PYTHON, "-c", closing, "shoecert", "export", day)


def test_workers_give_the_same_result():
    command = ("audit", "table/monday.jsonl", *PROFILE)
    assert result(WINDOWS, *command, "--jobs", "2", code=1) == result(LINUX, *command, code=1)


def test_a_watch_has_one_writer_and_ends_on_ctrl_break():
    watch = ("watch", *PROFILE, "--log", "table/tuesday.jsonl", "--out", "out")
    # There is no console to press the keys in, so the signal is raised from within.
    program = (
        "import os, signal, threading; from shoecert.__main__ import main;"
        "threading.Thread(target=lambda: (os.read(os.dup(0), 1), signal.raise_signal(signal.SIGBREAK))).start();"
        "main()"
    )
    with started(PYTHON, "-c", program, *watch) as process:
        read_until(process.stderr, f"Round {rounds('tuesday')[-1]['round']}:")
        run(WINDOWS, *watch, "--resume", code=2)
        run(WINDOWS, "verify", "out", code=2)
        process.communicate("\n", timeout=300)
    assert process.returncode == 0
    run(LINUX, "verify", "out")


def test_a_run_that_cannot_start_leaves_no_folder():
    run(WINDOWS, "audit", "table/monday.jsonl", "missing.jsonl", *PROFILE, "--out", "out", code=2)
    run(WINDOWS, "spec", "run", "--table", "exec:no-such-program", "--out", "out", code=2)
    assert not Path("out").exists()


@pytest.mark.parametrize("ending", ["time.sleep(600)", "sys.exit()"], ids=["hangs", "leaves a child"])
def test_no_process_of_an_adapter_is_left(tmp_path, ending):
    write(
        "adapter.py",
        "import subprocess, sys, time\n"
        "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)', sys.argv[1]], stdout=sys.stdout)\n"
        f"{ending}\n",
    )
    run(WINDOWS, *ONE_RULE, "--table", f"exec:python adapter.py {tmp_path}", "--timeout", "5", code=3)
    found = [
        each for each in psutil.process_iter(["cmdline"]) if str(tmp_path) in (each.info["cmdline"] or ())
    ]
    assert still_running(found) == []
