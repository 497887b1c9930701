"""A watch follows JSON Lines only."""

import json

import pytest

from shoecert.runs.watch import recording
from tests.drivers.logs.support import as_text, own_rows, played, saved
from tests.drivers.logs.test_formats import workbook

OTHERS = {
    "flat": lambda: as_text(own_rows(played(2))),
    "vendor": lambda: "Game;Box;Cards\n1;1;TS KD\n".encode("utf-16"),
    "array": lambda: json.dumps(played(2), indent=1),
    "workbook": lambda: workbook(own_rows(played(2))),
}


@pytest.mark.parametrize("kind", OTHERS)
def test_another_format_is_refused_at_the_start(cli, tmp_path, kind):
    log = saved(tmp_path, OTHERS[kind]())
    ran = cli("watch", "--profile", "live", "--log", log, "--idle", "0.1", "--out", tmp_path / "out")
    assert ran.code == 2 and "JSON Lines only" in ran.err and "shoecert audit" in ran.err


def test_csv_that_arrives_later_is_judged_as_json_lines(cli, tmp_path, monkeypatch):
    log, open_feed = tmp_path / "rounds.csv", recording.open_feed

    def written_once_open(*arguments, **options):
        feed = open_feed(*arguments, **options)
        log.write_text(OTHERS["flat"](), encoding="utf-8")
        return feed

    monkeypatch.setattr(recording, "open_feed", written_once_open)
    ran = cli("watch", "--profile", "live", "--log", log, "--rounds", 3, "--json", "--out", tmp_path / "out")
    assert ran.code == 3 and [finding["kind"] for finding in ran.json["findings"]] == ["record"] * 3
    assert cli("verify", tmp_path / "out").code == 0
