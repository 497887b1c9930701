"""The tablet's sessions leave the terminal's evidence."""

import io
import json

import pytest

from shoecert.core.card_order import sorted_pack
from tests.floor.studio import SETTLED, identities, play
from tests.floor.test_service import serve
from tests.processes import needs_posix, wait_until
from tests.web.support import answer, asked, begin, begin_plan, choose, deal_packet, post, small_plan

pytestmark = pytest.mark.exhaustive
PHOTO = b"\x89PNG\r\n\x1a\n a picture"


def draw_deck(table, cards, serial="A-1"):
    begin(table, "shoe-check", serial=serial, firmware="2.10")
    choose(table, "y")
    assert wait_until(lambda: type(table.session.showing).__name__ == "DrawingDue")
    table.draw(cards)


@pytest.fixture(autouse=True)
def quick_end(monkeypatch):
    monkeypatch.setattr("shoecert.runs.reader.run.SETTLE_SECONDS", 0.05)


def test_a_shoe_check_is_the_terminals_and_the_watch_goes_on_after_it(studio, cli):
    table, rounds = studio.table(), play(4)
    studio.start()
    table.deal(rounds[:2])
    draw_deck(table, ["8S" if card == "3S" else card for card in sorted_pack()])
    assert asked(table) is None and "NO-GO" in studio.client.get("/tablet/BJ-1").text
    (record,) = studio.data.glob("shoes/*/*")
    typed = cli(
        "shoe",
        "check",
        record / "inputs/shoe.journal",
        "--serial",
        "A-1",
        "--firmware",
        "2.10",
        "--json",
        "--records",
        studio.folder / "typed",
    ).json
    result = json.loads((record / "result.json").read_text())
    assert [result[key] == typed[key] for key in ("verdict", "cards", "shoe_test", "not_checked")] == [
        True
    ] * 4
    assert result["cards"]["misread"] == 1 and cli("verify", record).code == 0
    assert (
        cli("shoe", "list", "--records", studio.data / "shoes", "--json").json["shoes"][0]["status"]
        == "NO-GO"
    )
    table.reaches(activity="watching", shoe="up")
    table.deal(rounds[2:])
    assert table.status["verdict"] == "PASS"


def test_a_table_that_plays_on_through_a_check_does_not_pass_and_ends_it(studio):
    table, rounds = studio.table(), play(14)
    studio.start()
    table.deal(rounds[:1])
    draw_deck(table, [])
    assert table.status["verdict"] == "INCONCLUSIVE"
    table.draw([card for each in rounds[1:] for card in each.cards][:130])
    assert asked(table) is None and table.session.result.verdict == "FAIL"
    table.reaches(activity="watching", open_findings=8)


def test_a_mistyped_serial_number_and_a_deck_in_another_order_are_queried(studio):
    table, deck = studio.table(), sorted_pack()
    studio.start()
    draw_deck(table, deck, "SN-100")
    assert asked(table) is None and table.session.result.verdict == "PASS"
    begin(table, "shoe-check", serial="sn 100", firmware="2.10")
    assert [*asked(table).choices.values()] == ["SN-100, as on record", "sn 100, as typed"]
    choose(table, "0"), choose(table, "y")
    assert wait_until(lambda: type(table.session.showing).__name__ == "DrawingDue")
    table.draw([*deck[:9], deck[10], deck[9], *deck[11:]])
    choose(table, "y")
    assert asked(table) is None and table.session.result.shoe_test.withdrawn
    assert "recheck" in studio.client.get("/shoes/SN-100").text


def test_a_planned_shoe_passes_and_its_rounds_are_not_watched_twice(studio, cli):
    table, packets = begin_plan(studio)
    for each in packets:
        deal_packet(table, each)
    assert asked(table) is None
    table.reaches(activity="watching", verdict="PASS")
    assert table.status["rounds"]["total"] == len(packets)
    assert [each["scenarios"]["not_run"] for each in table.results("planned")] == [0]
    assert cli("verify", *table.folders("planned")).code == 0
    assert not studio.floor.index.run(table.session.run).held


def test_after_a_review_the_check_that_was_being_asked_is_shown_again(studio):
    table, packets = begin_plan(studio, tags=None)
    deal_packet(table, packets[0])
    for choice in ("y", "review", "1", "s", "y"):
        choose(table, choice)
    assert asked(table) and "Round 1, CHECK 2" in studio.client.get("/tablet/BJ-1").text
    assert [each.answer for each in table.session.begun.answers.checks["1", 1, 1]] == ["yes", "skip"]


def test_a_planned_shoe_that_is_ended_early_does_not_pass(studio):
    table, _ = begin_plan(studio)
    assert post(table, begin="checklist").status_code == 400
    post(table, end=table.session.id)
    assert asked(table) is None and table.session.result.verdict == "INCONCLUSIVE"


def test_an_abandoned_session_gives_the_table_back_to_its_watch(studio, monkeypatch):
    monkeypatch.setattr("shoecert.floor.tablet.ABANDONED_SECONDS", 0.01)
    table = studio.table()
    studio.start()
    begin(table, "shoe-check", serial="A-1", firmware="1")
    assert wait_until(lambda: table.session.is_over and len(table.folders()) == 2)
    table.reaches(activity="watching")
    assert "Nothing was checked" in studio.client.get("/tablet/BJ-1").text


def attach(table, content=PHOTO, kind="image/png"):
    path = f"/api/photos/{table.name}?step={table.session.step}"
    return table.studio.client.post(path, content=content, headers={"Content-Type": kind}).status_code


def test_a_checklist_with_a_photo_gives_what_the_same_answers_give_at_a_terminal(studio, cli, monkeypatch):
    table = studio.table(protocol=None)
    studio.start()
    begin(table, "checklist", operator="second shift")
    for choice in ("y", "s", "n", "y", ""):
        choose(table, choice)
    answer(table, text="It took the bet.")
    assert asked(table).takes == "file" and attach(table) == 204
    post(table, end=table.session.id)
    assert wait_until(lambda: table.session.is_over)
    (folder,), (result,) = table.folders("checklist"), table.results("checklist")
    assert (folder / "inputs/photo.png").read_bytes() == PHOTO and cli("verify", folder).code == 0
    monkeypatch.setattr("sys.stdin", io.StringIO(f"y\ns\nn\n\nIt took the bet.\n{folder}/inputs/photo.png\n"))
    settings = [
        word
        for name, value in SETTLED.items()
        for word in ("--set", f"{name}={json.dumps(value).strip(chr(34))}")
    ]
    typed = cli("checklist", "--profile", "live", *settings, "--json", "--out", studio.folder / "typed").json
    assert (result["verdict"], result["scenarios"]) == ("FAIL", typed["scenarios"])
    assert identities(studio.findings()) == identities(result["findings"]) == identities(typed["findings"])
    assert [(each["name"], each["transport"]) for each in result["evidence"]] == [("second shift", "tablet")]
    table.reaches(verdict="FAIL")
    assert not any((studio.data / "uploads").iterdir())


def test_an_answer_counts_once_and_can_name_no_file(studio, monkeypatch):
    monkeypatch.setattr("shoecert.web.tablet.LARGEST_PHOTO", 100)
    table, secret = studio.table(protocol=None), studio.folder / "secret.txt"
    secret.write_text("not to be copied")
    studio.start()
    begin(table, "checklist")
    asked(table)
    assert post(table, step=table.session.step, choice=f"attach {secret}").status_code == 400
    answer(table, text=f"attach {secret}")
    assert [attach(table, kind="text/html"), attach(table, b"x" * 101), attach(table, b"")] == [415, 413, 400]
    step = table.session.step
    for _ in range(2):
        post(table, step=step, choice="y")
    assert [said.answer for said in table.session.begun.answers.by_item.values() if said.answer] == ["yes"]
    for choice in ("n", "y", "", ""):
        choose(table, choice)
    assert (
        asked(table).takes == "file"
        and post(table, step=table.session.step, text=str(secret)).status_code == 400
    )
    assert not any(studio.data.rglob("secret*"))


@needs_posix
@pytest.mark.parametrize("kind", ["checklist", "planned"])
def test_a_session_is_taken_up_again_after_a_crash(studio, kind):
    plan, packets = small_plan(studio.folder)
    table = studio.table(protocol=None, **({"plan": plan} if kind == "planned" else {}))
    process = serve(studio)
    begin(table, kind)
    page = lambda: studio.client.get("/tablet/BJ-1").text  # noqa: E731
    assert wait_until(lambda: "Item 1 of" in page() or "round 1 of" in page())
    if kind == "checklist":
        post(table, step=page().partition('name="step" value="')[2].partition('"')[0], choice="y")
    else:
        table.write(json.dumps(packets[0].record) + "\n")
    is_at_two = lambda: "Item 2 of" in page() or "round 2 of" in page()  # noqa: E731
    assert wait_until(is_at_two)
    process.kill(), process.wait()
    studio.start()
    assert wait_until(is_at_two)
    studio.stop()
    assert [each["verdict"] for each in table.results(kind)] == ["INCONCLUSIVE"]
