"""A PDF in the evidence, with a script in the browser's place."""

import json

import psutil
import pytest

from shoecert.report.pdf import find_browser
from shoecert.review.sealing import SealedWithoutPdf, run_and_seal
from shoecert.review.verifying import PDF_BY_HASH, verify
from shoecert.runs.audit import Recorded, run_audit
from shoecert_engine.errors import InputError
from tests.support import session, settled, write_log

PRINTS = r"printf '%%PDF-1.4\n%%%%EOF\n' > $pdf"


@pytest.fixture
def browser(needs_pty, tmp_path, monkeypatch):
    def install(code, name="browser"):
        script = tmp_path / name
        script.parent.mkdir(parents=True, exist_ok=True)
        find_pdf = 'for a; do case $a in --print-to-pdf=*) pdf="${a#*=}";; esac; done'
        script.write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\n{find_pdf}\n{code}\n')
        script.chmod(0o755)
        monkeypatch.setenv("SHOECERT_BROWSER", str(script))
        return script

    return install


def sealed_with_pdf(home):
    log = write_log(home / "rounds.jsonl", session(settled(), 1)[0])
    run_and_seal(lambda folder: run_audit(folder, settled(), Recorded([log])), home / "out", pdf=True)
    return home / "out"


def test_the_pdf_is_held_by_its_hash_and_the_report_does_not_know_of_it(browser, tmp_path):
    browser(PRINTS)
    out = sealed_with_pdf(tmp_path)
    found = verify(out)
    assert (found.outcome, PDF_BY_HASH in found.not_checked) == ("VERIFIED", True)
    assert "report.pdf" not in (out / "report.html").read_text("utf-8")
    assert "--no-sandbox" not in (tmp_path / "calls").read_text()
    (out / "report.pdf").write_bytes(b"%PDF-1.4\nPASS\n%%EOF\n")
    assert verify(out).problems == ["report.pdf was changed."]


def test_where_the_sandbox_cannot_start_it_prints_without(browser, tmp_path):
    browser(f'case "$*" in *--no-sandbox*) {PRINTS};; *) exit 1;; esac')
    assert "report.pdf" in json.loads((sealed_with_pdf(tmp_path) / "manifest.json").read_bytes())["sha256"]


@pytest.mark.parametrize(
    ("code", "why"),
    [
        (f"{PRINTS}; echo no display >&2; exit 7", r"exit code 7 \(no display\)"),
        ("printf %%PDF-1.4 > $pdf", "wrote no whole PDF"),
    ],
)
def test_if_printing_fails_the_rest_is_sealed_and_the_cause_is_told(browser, tmp_path, code, why):
    browser(code)
    with pytest.raises(SealedWithoutPdf, match=f"{why}.*sealed without it, and its verdict is PASS"):
        sealed_with_pdf(tmp_path)
    found = verify(tmp_path / "out")
    assert (found.outcome, PDF_BY_HASH in found.not_checked) == ("VERIFIED", False)


@pytest.mark.exhaustive
def test_a_browser_that_hangs_is_ended_with_its_children(browser, tmp_path, monkeypatch):
    browser(f"{PRINTS}; sleep 600 & echo $! > {tmp_path}/child; wait")
    monkeypatch.setattr("shoecert.report.pdf.MOST_SECONDS", 2)
    with pytest.raises(SealedWithoutPdf, match="had not finished after 2 seconds"):
        sealed_with_pdf(tmp_path)
    assert not (tmp_path / "out/report.pdf").exists()
    child = int((tmp_path / "child").read_text())
    assert not psutil.pid_exists(child) or psutil.Process(child).status() == psutil.STATUS_ZOMBIE


def test_with_no_browser_or_no_folder_nothing_is_run(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOECERT_BROWSER", str(tmp_path / "gone"))
    with pytest.raises(InputError, match=r"SHOECERT_BROWSER is .*gone, which is no program"):
        run_and_seal(pytest.fail, tmp_path / "out", pdf=True)
    assert not (tmp_path / "out").exists()
    with pytest.raises(InputError, match="--pdf needs --out"):
        run_and_seal(pytest.fail, pdf=True)
    monkeypatch.delenv("SHOECERT_BROWSER")
    monkeypatch.setattr("shutil.which", lambda _: None)
    with pytest.raises(InputError, match="needs Chromium, Chrome or Edge"):
        find_browser()


@pytest.mark.parametrize(
    "place",
    [
        "bin/google-chrome",
        "programs/Microsoft/Edge/Application/msedge.exe",
        "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ],
)
def test_a_browser_is_found_in_the_usual_places(browser, tmp_path, monkeypatch, place):
    script = browser("", place)
    monkeypatch.delenv("SHOECERT_BROWSER")
    for name, folder in {"PATH": "bin", "PROGRAMFILES(X86)": "programs", "HOME": ""}.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    assert find_browser() == script
