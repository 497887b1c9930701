"""A watch follows what can be read line by line."""

import json

import pytest

from shoecert.runs.watch import recording
from tests.drivers.logs.support import EXAMPLES, as_text, own_rows, played, saved
from tests.drivers.logs.test_formats import workbook

HAND_ROWS = EXAMPLES / "hand-rows.toml"
VENDOR = "Game;Box;Cards\n1;1;TS KD\n2;1;9S 9D\n"
REFUSED = {
    "vendor": (lambda: VENDOR.encode("utf-16"), "needs --mapping"),
    "xml": (lambda: '<card game="1" box="1"/>\n', "needs --mapping"),
    "array": (lambda: json.dumps(played(2), indent=1), "use 'shoecert audit'"),
    "workbook": (lambda: workbook(own_rows(played(2))), "use 'shoecert audit'"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_what_cannot_be_followed_is_refused_at_the_start(cli, tmp_path, kind):
    content, advice = REFUSED[kind]
    log = saved(tmp_path, content())
    ran = cli("watch", "--profile", "live", "--log", log, "--idle", "0.1", "--out", tmp_path / "out")
    assert ran.code == 2 and advice in ran.err and not (tmp_path / "out").exists()


@pytest.fixture
def arriving(cli, tmp_path, monkeypatch):
    def arriving(text, *options):
        log, open_feed = tmp_path / "rounds.csv", recording.open_feed

        def written_once_open(*arguments, **more):
            feed = open_feed(*arguments, **more)
            log.write_text(text, encoding="utf-8")
            return feed

        monkeypatch.setattr(recording, "open_feed", written_once_open)
        ran = cli("watch", "--profile", "live", "--log", log, "--json", "--out", tmp_path / "out", *options)
        assert cli("verify", tmp_path / "out").code == 0
        return ran

    return arriving


def test_the_format_is_told_from_what_arrives(arriving):
    ran = arriving(as_text(own_rows(played(3))), "--rounds", 2)
    assert (ran.code, ran.json["rounds"]["total"], ran.err.count(": passed")) == (0, 2, 2)


@pytest.mark.exhaustive
def test_an_unknown_layout_that_arrives_later_is_a_finding_on_each_line(arriving):
    ran = arriving(VENDOR, "--idle", 0.01)
    assert ran.code == 3 and [finding["kind"] for finding in ran.json["findings"]] == ["record"] * 3


@pytest.mark.exhaustive
def test_a_mapping_that_does_not_fit_what_arrives_still_seals_the_evidence(arriving, tmp_path):
    ran = arriving(VENDOR, "--idle", 0.01, "--mapping", HAND_ROWS)
    assert ran.code == 3 and "has no column" in ran.json["inconclusive"][0]
    assert (tmp_path / "out/inputs/rounds.csv").read_text() == VENDOR
