"""Makes docs/report.png from an emulated run. It needs chromium, pdftoppm, pdftotext and `pip install pillow`."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from shoecert import audit, load_profile
from shoecert.evidence.details import load_details
from shoecert.evidence.shoe_input import ShoeSource
from shoecert_drivers.tables.simulated import play_session

DOCS = Path(__file__).resolve().parent
GAP = 24
FAULTS = ["blackjack-pays-6-to-5", "dealer-stands-on-16"]
MISREAD = 40
CHROMIUM = "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
CHROMIUM += " --disable-component-update --disable-sync --no-pdf-header-footer"


def emulated_run(scratch: Path) -> Path:
    profile, log, dump = load_profile("live"), scratch / "rounds.jsonl", scratch / "cards.txt"
    session = list(play_session(profile.values, 120, 7, FAULTS))
    log.write_text("".join(json.dumps(played.record) + "\n" for played in session))
    cards = [card for played in session for card in (*played.burned, *played.cards)]
    cards[MISREAD] = "2C"
    dump.write_text("".join(f"{card}\n" for card in cards))
    shoe = ShoeSource(str(dump), "barcode", declared="emulator")
    audit(
        [log],
        profile,
        shoe=shoe,
        out=scratch / "run",
        details=load_details(DOCS.parent / "examples/details.toml"),
    )
    return scratch / "run/report.html"


def printed_pages(report: Path, scratch: Path) -> list[Image.Image]:
    """Page one, and the first page that compares the draw order with the shoe."""
    pdf = scratch / "report.pdf"
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [*CHROMIUM.split(), *as_root, f"--user-data-dir={scratch / 'browser'}", f"--print-to-pdf={pdf}"]
    subprocess.run([*command, report.as_uri()], check=True, capture_output=True)
    texts = subprocess.check_output(["pdftotext", pdf, "-"], encoding="utf-8").split("\f")
    subprocess.run(["pdftoppm", "-r", "110", "-png", pdf, scratch / "page"], check=True)
    files = sorted(scratch.glob("page-*.png"))
    rounds = next(file for file, text in zip(files, texts, strict=False) if "Shoe read" in text)
    return [Image.open(file).convert("RGB") for file in (files[0], rounds)]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pages = printed_pages(emulated_run(Path(scratch)), Path(scratch))
    width, height = pages[0].size
    picture = Image.new("RGB", (2 * width + 3 * GAP, height + 2 * GAP), "#cfd4db")
    for place, page in enumerate(pages):
        picture.paste(page, (GAP + place * (width + GAP), GAP))
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        DOCS / "report.png", optimize=True
    )


if __name__ == "__main__":
    main()
