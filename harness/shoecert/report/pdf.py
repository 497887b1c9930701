"""Prints a report to PDF through an installed Chromium, Chrome or Edge."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from shoecert_engine.errors import InputError

BROWSER = "SHOECERT_BROWSER"
MOST_SECONDS = 120

_ON_PATH = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
)
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_ON_WINDOWS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)
_ON_MACOS = ("Google Chrome", "Microsoft Edge", "Chromium")
_FLAGS = (
    "--headless",
    "--disable-gpu",
    # A container's /dev/shm is too small for a long report.
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--no-pdf-header-footer",
    "--disable-extensions",
    # No keyring may ask for a password.
    "--password-store=basic",
    "--use-mock-keychain",
    # The report asks for nothing, and the browser's own services get no address.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)


class NotPrinted(Exception):
    """The browser gave no PDF. The argument says why."""


def find_browser() -> Path:
    """Raises `InputError` if there is none."""
    if named := os.environ.get(BROWSER):
        if found := shutil.which(named.strip('"')):
            return Path(found)
        raise InputError(
            f"{BROWSER} is {named}, which is no program: give the path of Chromium, Chrome or Edge"
        )
    if found := next(filter(None, map(shutil.which, _usual_places())), None):
        return Path(found)
    raise InputError(
        f"--pdf needs Chromium, Chrome or Edge, and none was found: install one, or give its path in {BROWSER}"
    )


def _usual_places() -> Iterator[str]:
    yield from _ON_PATH
    for folder in filter(None, map(os.environ.get, _WINDOWS_FOLDERS)):
        yield from (str(Path(folder, program)) for program in _ON_WINDOWS)
    for folder in ("/Applications", os.path.expanduser("~/Applications")):  # noqa: PTH111 (there may be no home)
        yield from (f"{folder}/{name}.app/Contents/MacOS/{name}" for name in _ON_MACOS)


def print_pdf(browser: Path, page: Path, pdf: Path) -> None:
    """Raises `NotPrinted`, and leaves no part of a file, unless the PDF is whole."""
    job = [f"--print-to-pdf={pdf.resolve()}", page.resolve().as_uri()]
    # The sandbox does not start as root, or in most containers. The report runs no script.
    for flags in (_FLAGS, (*_FLAGS, "--no-sandbox")):
        printed = False
        try:
            code, said = _run(browser, [*flags, *job])
            if printed := code == 0 and _is_whole(pdf):
                return
        finally:
            if not printed:
                pdf.unlink(missing_ok=True)
    how = f"ended with exit code {code}" if code else "wrote no whole PDF"
    raise NotPrinted(f"{browser} {how}" + f" ({said})" * bool(said))


def _run(browser: Path, arguments: list[str]) -> tuple[int, str]:
    """The exit code, and the last line of output."""
    # Every run imports this module, and few need psutil.
    from shoecert_drivers.tables.process_tree import ProcessTree

    with tempfile.TemporaryDirectory(prefix="shoecert-", ignore_cleanup_errors=True) as scratch:
        # Crash reports and caches go by these, and a container's home may be read-only.
        environment = os.environ | {"XDG_CONFIG_HOME": scratch, "XDG_CACHE_HOME": scratch}
        # Not a pipe, which a child of the browser could hold open.
        with Path(scratch, "output").open("w+", encoding="utf-8", errors="replace") as output:
            command = [str(browser), f"--user-data-dir={Path(scratch, 'profile')}", *arguments]
            try:
                process = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    env=environment,
                    start_new_session=True,
                )
            except OSError as error:
                raise NotPrinted(f"{browser} could not be started ({error.strerror})") from None
            tree = ProcessTree(process.pid)
            try:
                code = process.wait(MOST_SECONDS)
            except subprocess.TimeoutExpired:
                raise NotPrinted(f"{browser} had not finished after {MOST_SECONDS} seconds") from None
            finally:
                # A child that lived on could write into the sealed folder.
                tree.kill()
                process.poll()
            output.seek(0)
            return code, output.read().strip().rpartition("\n")[2][-300:]


def _is_whole(pdf: Path) -> bool:
    written = pdf.read_bytes() if pdf.is_file() else b""
    return written.startswith(b"%PDF-") and written.rstrip().endswith(b"%%EOF")
