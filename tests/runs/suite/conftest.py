from contextlib import nullcontext

import pytest


@pytest.fixture
def run_on(cli, monkeypatch, tmp_path):
    """`spec run` on a table in this process."""
    monkeypatch.chdir(tmp_path)  # A run that fails while exploring writes its scenarios here.

    def run(link, *options):
        monkeypatch.setattr("shoecert.runs.suite.run.open_table", lambda *_, **__: nullcontext(link))
        return cli("spec", "run", "--table", "exec:slow", "--json", *options)

    return run
