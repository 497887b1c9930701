"""The dealers' table: its figures, its marks and remarks, and how it is shown."""

import io
import random
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from math import comb

import pytest
from rich.console import Console

from shoecert.cli.views.brief import LINES, show_brief
from shoecert.cli.views.dealers import show_dealing
from shoecert.judge.dealers.standing_out import at_least, marks
from shoecert.judge.dealers.trend import Counts, Trend
from shoecert_drivers.tables.simulated.shift import play_shift
from tests.judge.shifts import shift
from tests.support import flat, judged, sampled, settled, write_log

PROFILE = settled()


def underpay(record):
    record["seats"][0]["hands"][0]["returned"] = "5"


def timed(records, seconds):
    for number, record in enumerate(records):
        record["time"] = (
            datetime(2026, 3, 1, 19, tzinfo=UTC) + timedelta(seconds=number * seconds)
        ).isoformat()
    return records


def shown(show, what):
    out = Console(file=io.StringIO(), width=80)
    show(out, what)
    return out.file.getvalue().splitlines()


def test_each_dealer_has_their_own_figures():
    records = shift(("a", "x", 1, 5), ("a", "y", 2, 3), ("a", "y", 4, 2), ("b", "x", 3, 5))
    underpay(records[1])
    records[2]["dealer"].append("2C")
    records[6]["void"] = "misdeal"
    records[7]["corrected"] = [{"from": "2C", "to": records[7]["dealer"][0]}]
    records.append({"round": "16", "shoe": "b", "dealer_id": "x"})
    x, y = judged(timed(records, 45), PROFILE).dealing.dealers.values()
    assert (x.rounds, x.errors, x.errors_by_kind, x.voids) == (10, 2, {"dealer": 1, "payout": 1}, 0)
    assert (y.rounds, y.errors, y.voids, y.corrections) == (5, 0, 1, 1)
    assert (x.burns_new_shoe, y.burns_taking_over, y.burns_mid_shoe) == ({1: 1, 3: 1}, {2: 1}, {4: 1})
    assert (y.shoes, y.mean_depth, x.deepest) == (1, 41 + 7, 20 + 3)
    assert x.rounds_an_hour == y.rounds_an_hour == 80


def test_dealers_whose_burns_or_depth_differ_draw_a_remark_with_no_setting():
    result = judged(shift(("a", "ann", 0, 10), ("b", "bo", 1, 10), ("c", "cy", 15, 25)), PROFILE)
    assert result.verdict == "PASS"
    assert result.dealing.remarks == [
        "Burns at a new shoe differ: ann burned 0, bo burned 1, cy burned 15.",
        "Depth differs: cy dealt up to 115, where 40 of 416 cards is usual.",
    ]
    assert all(any(remark in line for line in shown(show_brief, result)) for remark in result.dealing.remarks)


def test_a_burn_for_both_the_shoe_and_the_dealer_draws_no_remark():
    turns = [("a", "x", 1, 2), ("b", "x", 1, 2), ("b", "y", 1, 2), ("c", "z", 2, 2), ("d", "z", 1, 2)]
    assert judged(shift(*turns), PROFILE).dealing.remarks == []


def test_a_log_with_no_dealer_ids_shows_its_burns_and_depth():
    dealing = judged(shift(("a", None, 2, 5), ("b", None, 0, 3)), PROFILE).dealing
    assert (dealing.dealers, dealing.unnamed.burns_new_shoe, dealing.unnamed.deepest) == (
        {},
        {0: 1, 2: 1},
        22,
    )


def test_a_log_with_no_burns_shows_none():
    assert (
        judged(shift(("a", "x", 0, 2), ("b", "x", 0, 2)), PROFILE).dealing.dealers["x"].burns_new_shoe == {}
    )
    assert judged(shift((None, None, 0, 2)), PROFILE).dealing is None


def test_many_voids_are_marked_and_do_not_alter_the_verdict():
    records = shift((None, "x", 0, 20), (None, "y", 0, 80))
    for record in records[:6]:
        record["void"] = "misdeal"
    result = judged(records, PROFILE)
    assert result.verdict == "PASS"
    chance = 6 * comb(20, 6) / comb(100, 6)
    assert [each.stands_out for each in result.dealing.dealers.values()] == [
        {"voids": pytest.approx(chance, rel=0.05)},
        {},
    ]


def test_one_shoe_dealt_too_deep_is_one_slip():
    records = shift(*((shoe, "y", 0, 10) for shoe in "abcdef"), ("g", "x", 0, 24))
    x = judged(records, settled(max_penetration="12.5")).dealing.dealers["x"]
    assert (x.errors, x.stands_out) == (10, {})


@pytest.mark.parametrize("counts", [(3, 10, 4, 50), (9, 9, 9, 30), (40, 300, 90, 1000), (1, 1, 1, 2)])
def test_the_tail_is_the_exact_one(counts):
    seen, drawn, marked, total = counts
    ways = sum(comb(marked, n) * comb(total - marked, drawn - n) for n in range(seen, drawn + 1))
    assert at_least(*counts) == pytest.approx(Fraction(ways, comb(total, drawn)), rel=1e-9)


@pytest.mark.parametrize("shifts", sampled([100, 4000]))
def test_dealers_who_are_alike_are_marked_in_under_1_shift_in_100(shifts):
    chooser, marked = random.Random(shifts), 0
    for _ in range(shifts):
        sizes = [chooser.randint(20, 2000) for _ in range(chooser.randint(2, 12))]
        drawn = [
            chooser.choices(range(len(sizes)), sizes, k=int(sum(sizes) * r)) for r in (0.002, 0.01, 0.02)
        ]
        dealers = {str(n): Counts(size, *(each.count(n) for each in drawn)) for n, size in enumerate(sizes)}
        marked += any(marks(dealers))
    assert marked <= shifts / 100


@pytest.mark.exhaustive
def test_sound_shifts_draw_no_remark():
    shifts = ([p.record for p in play_shift(PROFILE.terms, 300, n, void_share=0.03)] for n in range(20))
    assert flat(judged(records, PROFILE).dealing.remarks for records in shifts) == []


def test_the_trend_goes_by_the_clock_or_else_by_order():
    records = shift((None, "x", 0, 20), (None, "y", 0, 10))
    underpay(records[12])
    dealing = judged(records, PROFILE).dealing
    assert [each.start for each in dealing.periods] == ["1", "11", "21"]
    assert [(each.rounds, each.errors) for each in dealing.dealers["x"].trend] == [(10, 0), (10, 1), (0, 0)]
    periods = judged(timed(records, 180), PROFILE).dealing.periods
    assert [(each.start[-5:], each.rounds, each.errors) for each in periods[1:3]] == [
        ("19:15", 5, 0),
        ("19:30", 5, 1),
    ]


def test_periods_stay_few_and_lose_no_round():
    chooser, trend = random.Random(1), Trend(10**15)
    for _ in range(500):
        trend.counts("x", chooser.randrange(10**15, 10**16)).rounds += 1
    assert len(trend.periods) <= 12
    assert sum(period["x"].rounds for period in trend.periods.values()) == 500


@pytest.mark.parametrize("dealers", [1, 3, 50])
def test_the_table_fits_the_screen(dealers):
    turns = [(str(n), f"{n}, a dealer whose name is very long", n, 2) for n in range(dealers)]
    records = timed(shift(*turns), 100)
    for record in records[::3]:
        underpay(record)
    result = judged(records, PROFILE)
    brief = shown(show_brief, result)
    assert len(brief) <= LINES
    assert any(line.startswith("Dealer") for line in brief)
    assert max(map(len, [*brief, *shown(show_dealing, result.dealing)])) <= 80


def test_the_report_shows_names_as_text_and_verifies(cli, tmp_path):
    records = shift(("a", "<script>x", 1, 15), ("b", "y", 2, 15))
    underpay(records[3])
    cli("audit", write_log(tmp_path / "log.jsonl", records), "--profile", "live", "--out", tmp_path / "run")
    page = (tmp_path / "run/report.html").read_text(encoding="utf-8")
    section = page.split('<section id="dealers">')[1].split("</section>")[0]
    assert "&lt;script&gt;x burned 1, y burned 2" in section
    assert "<svg" in section
    assert "<script" not in page
    assert cli("verify", tmp_path / "run").code == 0


def test_a_job_does_not_take_a_log_with_no_money_for_a_full_audit(cli, tmp_path):
    records = shift(("a", "x", 1, 3), lacks=["money"])
    for record in records:
        record["seats"] = [{"seat": 1, "hands": [{"cards": ["TS", "KD"], "actions": ["stand"]}]}]
    cli("audit", write_log(tmp_path / "log.jsonl", records), "--profile", "live", "--out", tmp_path / "run")
    job = cli("report", tmp_path / "run", "--out", tmp_path / "job", "--json").json
    levels = {reason["code"]: reason["level"] for reason in job["reasons"]}
    assert (levels["no-money-checked"], levels["partial-run"]) == ("blocking", "gap")
    for folder in ("run", "job"):
        cover = (tmp_path / folder / "report.html").read_text(encoding="utf-8").split("</header>")[0]
        assert "cards and dealer only" in cover.lower()
