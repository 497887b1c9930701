"""Draws docs/floor.png from `shoecert serve --demo`. It needs Chromium and the `test` extra."""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

command = [sys.executable, "-m", "shoecert", "serve", "--demo", "--port", "0"]
with (
    subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as demo,
    sync_playwright() as playwright,
):
    try:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1320, "height": 700})
        page.goto(next(word for word in demo.stdout.readline().split() if word.startswith("http")))
        page.get_by_text("Shoe silent").wait_for(timeout=60_000)
        page.screenshot(path=Path(__file__).with_name("floor.png"))
    finally:
        demo.terminate()
