"""The report in headless Chromium, served from loopback so that every request it makes is seen."""

import json
import os
import re
import shutil
import subprocess
from html import unescape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from shoecert.report.page import report_html
from shoecert.runs.stored import open_run
from tests.report.samples import HOSTILE, HOSTILE_AS_SHOWN, crowded_job, stuffed
from tests.support import sampled

QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
QUIET += " --disable-component-update --disable-sync --no-proxy-server --no-pdf-header-footer"
WIDTHS = (340, 800)
# A report may run no script, so a page around it does the measuring.
MEASURE = """<link rel="icon" href="data:,"><pre></pre><script>onload = () => {
  document.querySelector("pre").textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
    const page = frame.contentDocument, root = page.documentElement;
    return {name: frame.name, overflow: root.scrollWidth - root.clientWidth, title: page.title,
            active: page.querySelectorAll("script, img").length, lab: page.querySelector(".lab").textContent,
            styled: frame.contentWindow.getComputedStyle(page.body).marginTop == "0px"};
  }));
}</script>"""


def tool(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"browser test: no {names[0]}")


def chromium(home, *arguments):
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    browser = tool("chromium", "chromium-browser", "google-chrome")
    command = [browser, *QUIET.split(), *as_root, f"--user-data-dir={home / 'browser'}", *arguments]
    return subprocess.run(command, capture_output=True, check=True, timeout=120, encoding="utf-8").stdout


@pytest.fixture(scope="module")
def shown(runs, failed, tmp_path_factory):
    """What was measured of each report at each width, and the paths asked for that are not reports."""
    pages = {name: (runs[name] / "report.html").read_text("utf-8") for name in ("fail", "shoe", "job")}
    pages["long"] = report_html(stuffed(failed, "W" * 300, 1))
    pages["hostile"] = report_html(stuffed(failed, HOSTILE, 1))
    # Escaping must hold by itself, as in a viewer that ignores the policy.
    pages["unguarded"] = pages["hostile"].replace("Content-Security-Policy", "")
    frames = [f'<iframe name="{name}" src="/{name}" width="{w}"></iframe>' for name in pages for w in WIDTHS]
    pages[""], strays = MEASURE + "".join(frames), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path[1:] not in pages:
                strays.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(pages.get(self.path[1:], "").encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            dom = chromium(
                tmp_path_factory.mktemp("dom"), "--dump-dom", f"http://127.0.0.1:{server.server_port}/"
            )
        finally:
            server.shutdown()
    measured = json.loads(unescape(re.search("<pre>(.*?)</pre>", dom)[1]))
    assert len(measured) == len(frames)
    return measured, strays


def test_on_screen_a_report_is_styled_fits_its_window_and_asks_for_nothing(shown):
    measured, strays = shown
    assert strays == []
    assert [each for each in measured if each["overflow"] or not each["styled"]] == []
    hostile = [each for each in measured if each["name"] in ("hostile", "unguarded")]
    assert {(each["active"], each["lab"], each["title"][:11]) for each in hostile} == {
        (0, HOSTILE_AS_SHOWN, "Test report")
    }


@pytest.mark.parametrize("page", sampled(["job", "crowded run", "crowded job"]))
def test_in_print_page_one_is_one_a4_sheet_and_every_page_is_numbered(runs, failed, tmp_path, page):
    pdftotext, pdf, html = tool("pdftotext"), tmp_path / "report.pdf", tmp_path / "report.html"
    run, crowded = open_run(runs["job"]), page == "crowded run"
    if crowded:
        # Short lines in wide letters are the tallest that page one can get.
        run = stuffed(failed, "WM " * 30, 14)
        run.result.examples = []
        run.result.causes = [cause.model_copy(update={"example": None}) for cause in run.result.causes]
    elif page == "crowded job":
        run = crowded_job(run, "WM " * 30)
    html.write_text(report_html(run), encoding="utf-8")
    chromium(tmp_path, f"--print-to-pdf={pdf}", html.as_uri())

    def read(*options):
        return subprocess.check_output([pdftotext, "-enc", "UTF-8", *options, pdf, "-"], encoding="utf-8")

    size = re.search(r'<page width="([\d.]+)" height="([\d.]+)"', read("-bbox", "-l", "1")).groups()
    assert [round(float(points) / 72 * 25.4) for points in size] == [210, 297]
    pages = [" ".join(page.split()) for page in read("-layout").split("\f")[:-1]]
    for answer in ("FAIL", "On what evidence", "What was not", "SIGNATURE"):
        assert answer.replace(" ", "") in pages[0].replace(" ", "")
    assert "Contents" in pages[1][:50]
    name = run.record.id
    for number, text in enumerate(pages, 1):
        assert f"Test report {name} Page {number} of {len(pages)}" in text
        assert ("NOTACERTIFICATE:EMULATOR" in text.replace(" ", "")) == crowded
    assert f"End of test report {name}" in pages[-1]
