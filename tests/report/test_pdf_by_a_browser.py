"""The PDF that an installed Chromium prints into the evidence."""

import subprocess

import pytest

from shoecert.review.verifying import verify
from shoecert.runs.stored import read_run
from tests.report.test_report_in_a_browser import tool
from tests.review.sealed.test_pdf import sealed_with_pdf


@pytest.mark.exhaustive
def test_the_pdf_is_the_report_with_no_header_of_the_browsers(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOECERT_BROWSER", tool("chromium", "chromium-browser", "google-chrome"))
    pdftotext, home = tool("pdftotext"), tmp_path / "job #1 é 100%"
    home.mkdir()
    out = sealed_with_pdf(home)
    assert verify(out).outcome == "VERIFIED"
    command = [pdftotext, "-enc", "UTF-8", out / "report.pdf", "-"]
    text = " ".join(subprocess.check_output(command, encoding="utf-8").split())
    assert f"End of test report {read_run(out).record.id}" in text
    assert "file://" not in text
