import json
import re
import time

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.floor.studio import play
from tests.processes import wait_until
from tests.support import settled
from tests.web.support import everything

pytestmark = pytest.mark.exhaustive
FAULT = ("win-pays-half",)


def with_dealer(name):
    return lambda played: json.dumps(played.record | {"dealer_id": name}) + "\n"


def test_every_page_of_an_empty_floor_says_what_will_come(studio):
    pages = everything(studio.start())
    assert all(
        'class="empty"' in pages[path]
        for path in ("/", "/findings", "/dealers", "/shoes", "/runs", "/tablet")
    )
    for path in ("/tables/x", "/api/tables/x", "/findings/x", "/shoes/x", "/runs/x", "/tablet/x"):
        assert studio.client.get(path).status_code == 404
    assert studio.client.get("/findings?page=-1&kind=%ff&table='").status_code == 200


def test_troubled_tables_come_first_and_an_acknowledgement_changes_no_verdict(studio):
    sound, _, seen, failing = (
        studio.table(name, protocol=None) for name in ("sound", "idle", "seen", "failing")
    )
    studio.table("unlinked", protocol=None, log="missing/feed.log")
    studio.start()
    sound.deal(play(2)), seen.deal(play(2, FAULT)), failing.deal(play(2, FAULT))
    studio.client.post("/findings", data={"table": "seen", "note": "Known.", "as_of": time.time()})
    order = re.findall(r'<li id="table-(\w+)"', studio.client.get("/").text)
    assert order == ["failing", "unlinked", "seen", "sound", "idle"]
    assert (seen.status["verdict"], seen.status["open_findings"]) == ("FAIL", 0)


def test_after_a_restart_a_table_with_open_findings_is_not_drawn_as_cleared(studio):
    table = studio.table(protocol=None)
    studio.start()
    table.deal(play(2, FAULT))
    studio.stop(), studio.start()
    table.rounds = 0
    table.deal(play(3)[2:])
    floor = studio.client.get("/").text
    assert table.status["verdict"] == "PASS" and "PASS so far" in floor and "badge pass" not in floor


def test_findings_are_filtered_and_acknowledged_only_as_far_as_they_were_listed(studio):
    one, two = studio.table("one", protocol=None), studio.table("two", protocol=None)
    studio.start()
    rounds = play(4, FAULT)
    one.deal(rounds[:2], with_dealer("D-1")), two.deal(play(8, ["dealer-stands-on-16"]), with_dealer("D-2"))
    listed, as_of = (
        studio.findings(table="one"),
        re.search('"as_of" value="(.*?)"', studio.client.get("/findings").text)[1],
    )
    assert listed == studio.findings(kind="payout") == studio.findings(dealer="D-1") != []
    assert studio.findings(table="two") == studio.findings(kind="dealer") != []
    assert {each["round"] for each in studio.findings(round="1")} == {"1"}
    one.deal(rounds[2:], with_dealer("D-1"))
    assert (
        studio.client.post("/findings", data={"table": "one", "note": " ", "as_of": as_of}).status_code == 400
    )
    studio.client.post("/findings", data={"table": "one", "note": "Repaid.", "as_of": as_of})
    assert [each["id"] for each in studio.findings(state="acknowledged")] == [each["id"] for each in listed]
    assert studio.findings(table="one", state="open")


def test_a_dealers_work_adds_up_over_sealed_and_running_folders(studio):
    good, bad = (studio.table(name, protocol=None, rounds=20) for name in ("good", "bad"))
    studio.start()
    good.deal(play(30), with_dealer("D-1")), bad.deal(play(30, ["payout-a-cent-short"]), with_dealer("D-2"))
    assert wait_until(lambda: len(studio.floor.index.runs()) == 2)
    wins = sum(
        any(float(h["returned"]) > float(h["stake"]) for s in p.record["seats"] for h in s["hands"])
        for p in play(30)
    )
    cells = re.findall(
        r'id="d-(D-\d)"|data-label="(?:Rounds|errors)">(.*?)<', studio.client.get("/dealers").text
    )
    assert [*map("".join, cells)] == ["D-2", "30", f"{wins}*", "D-1", "30", "–"]


def test_a_table_that_passes_says_what_its_last_run_did_not_check(studio):
    table = studio.table(protocol=None, rounds=2)
    studio.start()
    table.deal(play(3))
    assert wait_until(lambda: "their order was not checked" in studio.client.get("/tables/BJ-1").text)


def test_the_metrics_are_labelled_by_table(studio):
    table = studio.table()
    studio.start()
    table.deal(play(3, ["blackjack-pays-6-to-5"]))
    studio.webhook.gets("payout")
    families = text_string_to_metric_families(studio.client.get("/metrics").text)
    values = {(s.name, *sorted(s.labels.values())): s.value for each in families for s in each.samples}
    assert (
        values["shoecert_rounds", "BJ-1", "passed"] == 2 and values["shoecert_rounds", "BJ-1", "failed"] == 1
    )
    assert values["shoecert_verdict", "BJ-1", "FAIL"] == values["shoecert_link", "BJ-1", "shoe", "up"] == 1
    assert (
        values["shoecert_findings_total", "BJ-1", "payout"] == values["shoecert_open_findings", "BJ-1"] == 1
    )


def test_a_difference_that_an_open_setting_explains_does_not_fail_the_table(studio):
    table = studio.table(protocol=None, set={})
    studio.start()
    table.deal(play(40, game=settled(dealer_draws="always")))
    assert table.status["verdict"] == "INCONCLUSIVE"
    live = studio.findings()
    studio.stop()
    assert {each["kind"] for each in live} == {"unresolved"}
    assert {each["id"] for each in live} == {each["id"] for each in studio.start().findings(state="open")}
