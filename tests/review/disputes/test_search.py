"""Rounds found by player and time, and the pages that are printed of them."""

import hashlib
import re
from datetime import datetime, timedelta

import pytest

from shoecert.review.disputes.times import Period, played_at
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine import InputError
from tests.review.disputes.rounds import blackjack, win
from tests.support import hand, round_of, seat

HOSTILE = "</style><script>alert(1)</script>"


def away(logged, at=None, first=None, last=None):
    gap = Period.parse(at, first, last).away(RoundRecord("1", [], []), played_at(logged).moment)
    return None if gap is None else gap / timedelta(seconds=1)


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        ("2026-03-03", None),
        ("2026-03-03 19:10", None),
        ("2026-03-03T19:10:30", None),
        ("2026-03-03T18:10Z", None),
        ("2026-03-03 13:10 -05:00", None),
        ("2026-03-03 20:10 UTC+02", None),
        ("Tuesday 7:10 pm", None),
        ("tue 19:10", None),
        ("thu 19:10", -172770),
        ("19:10", None),
        ("1772561430000", None),
        ("2026-03-03 19:10Z", -3570),
        ("2026-03-03 19:09", 30),
        ("2026-03-04", -17370),
        ("Monday", 69030),
    ],
)
def test_a_time_is_as_exact_as_it_was_typed(typed, seconds):
    assert datetime(2026, 3, 3).strftime("%w") == "2"
    assert away("2026-03-03T19:10:30+01:00", typed) == seconds


def test_a_range_holds_both_its_ends():
    assert away("2026-03-03T23:59:59Z", None, "2026-03-03", "2026-03-03") is None
    assert away("2026-03-04T00:00:00Z", None, None, "2026-03-03") == 0
    assert away("1772561430", None, "2026-03-03 18:11") == -30
    assert away("2026-03-04T00:00:10Z", "23:59") == 10


@pytest.mark.parametrize(
    "times",
    [
        *(
            (typed, None, None)
            for typed in ("", "03/04/2026", "2026-02-30", "25:00", "13:00 pm", "soon", "Z")
        ),
        ("9999-12-31", None, None),
        ("19:10", "2026-03-03", None),
        (None, "19:00", None),
        (None, "2026-03-04", "2026-03-03"),
    ],
)
def test_a_time_that_is_unclear_is_refused(times):
    with pytest.raises(InputError, match=r"--time|--from"):
        Period.parse(*times)


def evening():
    backed = seat(hand("TS KD", "stand", "20"), player="bob-the-other", number=2)
    backed["behind"] = [{"player": "p17", "stake": "5", "returned": "9"}]
    return [
        round_of("9H TC", seat(hand("TS KD", "stand", "20"), player="p17"), time="2026-03-03T19:02:11+01:00"),
        round_of("9H TC", backed, number=2, time="2026-03-03T19:10:40+01:00", dealer_id=HOSTILE),
        win(3, time="2026-03-03T19:10:55+01:00"),
        round_of("9H TC", seat(hand("TS KD", "stand", "20"), player="p17"), number=4),
    ]


def test_a_complaint_from_search_to_page(cli, audited, tmp_path):
    folder, page = audited(evening(), "--set", "bet_behind=follows"), tmp_path / "p17.html"
    several = cli("show", folder, "--player", "p17", "--time", "2026-03-03")
    assert (several.code, "behind seat 2" in several.out, "--nth" in several.out) == (0, True, True)
    assert "UTC+01:00" in several.err and "1 round with no time" in several.err
    none = cli("show", folder, "--player", "p17", "--time", "Tuesday 19:08", "--json")
    assert none.code == 2
    assert [(each["round"], each["seconds_away"]) for each in none.json["nearest"]] == [
        ("2", 100),
        ("1", -349),
    ]
    assert "did you mean 'p17'" in cli("show", folder, "--player", "P17").err

    one = cli("show", folder, "--player", "p17", "--time", "2026-03-03 19:10", "--json", "--html", page)
    assert (one.json["round"], [(o["player"], o["owed"]) for o in one.json["owed"]]) == ("2", [("p17", "1")])
    html = page.read_text(encoding="utf-8")
    assert hashlib.sha256((folder / "manifest.json").read_bytes()).hexdigest() in html
    assert one.json["run"] in html and "p17" in html and "bob-the-other" not in html
    assert "<script" not in html and "&lt;script" in html and not re.search(r"src=|href=|url\(", html)
    assert "never overwritten" in cli("show", folder, 2, "--html", page).err
    assert cli("show", folder, 2, "--html", folder / "page.html").code == 2


@pytest.mark.exhaustive
def test_pseudonyms_hide_the_one_who_complained_too(cli, audited, tmp_path):
    folder, page = audited(evening()), tmp_path / "page.html"
    ran = cli("show", folder, 2, "--player", "p17", "--pseudonyms", "--json", "--html", page)
    assert ran.code == 0 and not re.search("p17|bob-the", ran.out + page.read_text(encoding="utf-8"))
    assert cli("show", folder, "--player", "p17", "--html", tmp_path / "none.html").code == 2
    assert not (tmp_path / "none.html").exists()


@pytest.mark.exhaustive
def test_a_job_is_searched_in_all_its_runs(cli, audited, evidence, tmp_path):
    emulated = audited([win(7)], "--declare", "emulator", cards=["TS", "9H", "KD", "TC"])
    job, page = evidence("report", audited(evening()), emulated), tmp_path / "page.html"
    found = cli("show", job, "--player", "ann", "--json").json["matches"]
    assert [(each["run"][-7:], each["round"]) for each in found] == [("1-audit", "3"), ("2-audit", "7")]
    assert cli("show", job, "--player", "ann", "--nth", 2, "--html", page).code == 0
    html = page.read_text(encoding="utf-8")
    assert "Not from a real table." in html
    for folder in (job, emulated):
        assert hashlib.sha256((folder / "manifest.json").read_bytes()).hexdigest() in html


def test_a_retest_as_a_page(cli, audited, tmp_path):
    old, new = audited([blackjack(HOSTILE, "22")]), audited([blackjack(HOSTILE)])
    assert cli("diff", old, new, "--html", tmp_path / "retest.html").code == 0
    html = (tmp_path / "retest.html").read_text(encoding="utf-8")
    assert "NOTHING BROKE" in html and "Fixed" in html and "LIVE-21" in html and "<script" not in html
    for folder in (old, new):
        assert hashlib.sha256((folder / "manifest.json").read_bytes()).hexdigest() in html
