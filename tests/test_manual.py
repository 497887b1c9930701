"""The manual's commands work, and its links lead somewhere."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from shoecert.cli.commands import load_command
from tests.support import sampled

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def commands(page, language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [line for line in lines if line.startswith("shoecert ")]


@pytest.mark.parametrize("page", sampled(["studio-tech", "engineer", "ci"]))
def test_each_users_path_runs_as_written(cli, page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    lines = commands(ROOT / f"docs/{page}.md", "sh")
    assert lines
    for line in lines:
        itself = f"exec:{shlex.quote(sys.executable)} -m shoecert"
        ran = cli(*(word.replace("exec:shoecert", itself) for word in shlex.split(line, comments=True)[1:]))
        assert ran.code == int(line.partition("# exits ")[2] or 0), (line, ran.err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_names_only_commands_options_and_files_that_exist(page):
    for line in commands(page, "(?:sh|bat)"):
        words = shlex.split(line.partition(" | ")[0], comments=True)[1:]
        command = load_command(words.pop(0))
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= known, line
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
