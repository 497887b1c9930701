"""The console in headless Chromium: with a mouse at a desk, by touch on a tablet, and by keyboard alone."""

import json
import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from shoecert.core.card_order import sorted_pack
from shoecert.web.access import Access
from tests.floor.studio import play
from tests.processes import wait_until
from tests.report.test_report_in_a_browser import QUIET, tool
from tests.web.support import deal_packet, everything, small_plan
from tests.web.test_access import MARKUP, OPERATE, VIEW
from tests.web.test_tablet import PHOTO

pytestmark = pytest.mark.exhaustive
SCREENS = {"desktop": (1400, 900), "tablet": (820, 1180), "keyboard": (1180, 820)}
FAULT = ("blackjack-pays-6-to-5",)
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    chromium = tool("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split()[1:])


class User:
    def __init__(self, page, way, studio):
        self.page, self.way, self._studio = page, way, studio

    def open(self, path):
        self.page.goto(self._studio.url + path)

    def _reach(self, target):
        """By Tab alone, and the focus must be seen."""
        for _ in range(80):
            if target.evaluate("element => element === document.activeElement"):
                shown = "e => getComputedStyle(e.closest('.photo') ?? e).outlineStyle"
                assert target.evaluate(shown) != "none"
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    def use(self, name, role="button"):
        target = (
            self.page.get_by_role(role, name=name, exact=isinstance(name, str))
            if role
            else self.page.get_by_text(name)
        )
        self.press(target.first, is_button=role == "button")

    def press(self, target, *, is_button=False):
        expect(target).to_be_visible()
        if self.way == "keyboard":
            self._reach(target)
            self.page.keyboard.press("Enter")
        elif self.way == "tablet":
            assert not is_button or target.bounding_box()["height"] >= 39
            target.tap()
        else:
            target.click()

    def write(self, label, text):
        field = self.page.get_by_label(label)
        if self.way == "keyboard":
            self._reach(field)
            self.page.keyboard.type(text)
        else:
            field.fill(text)

    def sees(self, text):
        expect(self.page.locator("body")).to_contain_text(text, use_inner_text=True)
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@contextmanager
def someone(browser, studio, way):
    width, height = SCREENS[way]
    problems = []
    with browser.new_context(
        viewport={"width": width, "height": height}, has_touch=way == "tablet"
    ) as context:
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: problems.append(str(error.error)))
        context.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and problems.append(line.text)
        )
        context.on(
            "request", lambda request: request.url.startswith(studio.url) or problems.append(request.url)
        )
        yield User(context.new_page(), way, studio)
    assert problems == []


@pytest.fixture(params=SCREENS)
def user(request, browser, studio):
    with someone(browser, studio, request.param) as user:
        yield user


@pytest.fixture
def at_a_desk(browser, studio):
    with someone(browser, studio, "desktop") as user:
        yield user


def test_from_the_floor_to_a_finding_and_its_acknowledgement_with_no_reload(studio, user):
    sound, faulty, page = studio.table("BJ-1"), studio.table("BJ-2"), user.page
    studio.start()
    user.open("/")
    user.sees("Live")
    page.evaluate("window.notReloaded = true")
    expect(page.locator(".tile h2")).to_have_text(["BJ-1", "BJ-2"])
    sound.deal(play(2))
    faulty.deal(play(3, FAULT), lambda played: json.dumps(played.record | {"dealer_id": "D-7"}) + "\n")
    expect(page.locator(".tile h2")).to_have_text(["BJ-2", "BJ-1"])
    expect(page.locator(".tile").first).to_contain_text(
        re.compile("FAIL.*Shoe up.*D-7.*1 open finding", re.S)
    )
    expect(page.locator("[data-count]")).to_have_text(["2", "1", "1", "0"])
    assert page.evaluate("window.notReloaded")
    user.use("BJ-2", "link")
    user.sees("Round 3")
    faulty.deal(play(4)[3:])
    expect(page.locator(".dealt h3")).to_have_text([f"Round {number}" for number in (4, 3, 2, 1)])
    expect(page.locator(".dealt").first.locator(".card")).to_have_count(len(play(4)[3].cards))
    user.use("Findings", "link")
    user.write("Round", "1")
    user.use("Filter")
    user.sees("1 finding that matches")
    user.use(re.compile("payout", re.I), "link")
    user.sees("Card by card")
    expect(page.locator(".steps .card")).to_have_count(len(play(1)[0].cards))
    user.write("Note", "Repaid at")
    # Neither news nor a reload may cost what is half typed.
    studio.client.post(page.url, data={"note": "Seen by the other shift."})
    user.sees("Seen by the other shift.")
    page.keyboard.type(" the desk.")
    page.reload()
    user.use("Add a note")
    user.sees("Repaid at the desk.")
    user.use("Floor", "link")
    user.sees("All acknowledged")


def test_a_shoe_check(studio, user, monkeypatch):
    monkeypatch.setattr("shoecert.runs.reader.run.SETTLE_SECONDS", 0.05)
    table, deck = studio.table(), sorted_pack()
    studio.start()
    user.open("/")
    user.use("Tablet", "link")
    user.use("BJ-1", "link")
    user.write("Serial number", "A-1042")
    user.write("Firmware", "2.10")
    user.use("Start the shoe check")
    expect(user.page.locator(".deck .card")).to_have_count(52)
    user.sees("Sort one deck")
    user.use("Yes, start drawing")
    user.sees("0 of 52")
    table.draw(deck[:20])
    user.sees("20 of 52")
    user.page.reload()
    user.sees("20 of 52")
    table.draw(deck[20:])
    user.sees("Every card was read rightly.")
    expect(user.page.locator(".answer")).to_have_text("GO")
    user.use("Done")
    user.use("Shoes", "link")
    user.use("A-1042", "link")
    user.sees("the last check was a GO")


def test_a_planned_shoe(studio, user):
    plan, packets = small_plan(studio.folder, tags=None)
    table, rounds = studio.table(plan=plan), json.loads((studio.folder / plan).read_text())["rounds"]
    studio.start()
    user.open("/tablet/BJ-1")
    user.use("Start the planned shoe")
    for number, (packet, planned) in enumerate(zip(packets, rounds, strict=True), 1):
        user.sees(f"Play round {number} of 2")
        user.page.reload()
        expect(user.page.locator(".plays tbody tr")).to_have_count(len(planned["bets"]))
        deal_packet(table, packet)
        for check in range(1, len(planned["checks"]) + 1):
            user.sees(f"Round {number}, CHECK {check}")
            user.use("Yes")
    user.sees("Finish and give the verdict?")
    user.use("Yes")
    expect(user.page.locator(".answer")).to_have_text("PASS")
    user.sees("2 rounds: 2 passed")
    (result,) = table.results("planned")
    assert (
        sum(each.get("observed", False) for each in result["scenario_results"])
        == sum(len(r["checks"]) for r in rounds)
        > 0
    )


def test_a_checklist_with_a_photo(studio, user, cli):
    table, photo = studio.table(plan=small_plan(studio.folder, tags=None)[0]), studio.folder / "IMG 1.png"
    photo.write_bytes(PHOTO)
    studio.start()
    user.open("/tablet/BJ-1")
    user.use("Start the checklist")
    user.sees("Item 1 of")
    user.write("A note on this item", "The chip stayed.")
    user.page.reload()
    user.use("Add the note")
    user.sees("Noted: The chip stayed.")
    with user.page.expect_file_chooser() as chooser:
        user.press(user.page.get_by_label("Attach a photo"))
    chooser.value.set_files(photo)
    user.sees("1 photo attached.")
    user.use("No")
    user.sees("Did you follow the steps exactly?")
    user.page.reload()
    for button in ("Yes", "Step 1", "No note", "None"):
        user.use(button)
    items = len(table.session.begun.items)
    for number in range(2, items + 1):
        user.sees(f"Item {number} of {items}")
        user.use("Yes")
    user.sees(f"You answered yes to {items - 1} of {items}")
    user.use("Finish")
    expect(user.page.locator(".answer")).to_have_text("FAIL")
    user.sees("The chip stayed.")
    user.use("The sealed run", "link")
    user.sees("Manifest SHA-256")
    user.use("Report", "link")
    user.sees("Test report")
    (folder,) = table.folders("checklist")
    assert (folder / "inputs/photo.png").read_bytes() == PHOTO and cli("verify", folder).code == 0


def test_a_typed_note_goes_with_the_answer_and_a_double_tap_answers_one_item(studio, at_a_desk):
    table, user = studio.table(), at_a_desk
    studio.start()
    user.page.clock.install()
    user.open("/tablet/BJ-1")
    user.use("Start the checklist")
    user.write("A note on this item", "Typed, and not added.")
    user.page.get_by_role("button", name="Yes").hover()
    user.page.clock.pause_at(user.page.evaluate("Date.now() / 1000") + 5)
    user.use("Yes")
    user.sees("Item 2 of")
    second = user.page.get_by_role("button", name="Yes")
    second.scroll_into_view_if_needed()
    assert second.evaluate("button => getComputedStyle(button).pointerEvents") == "none"
    said = table.session.begun.answers.by_item
    assert (said[1].answer, said[1].notes, said[2].answer) == ("yes", ["Typed, and not added."], None)


def test_a_page_says_when_it_is_disconnected_and_catches_up_by_itself(studio, at_a_desk):
    table, user = studio.table(protocol=None), at_a_desk
    studio.start()
    user.open("/")
    user.sees("Live")
    studio.stop()
    user.sees("Nothing on this page is live")
    table.deal(play(1, FAULT), wait=False)
    studio.table("BJ-2", protocol=None)
    studio.start()
    user.sees("1 open finding"), user.sees("BJ-2")
    expect(user.page.get_by_role("alert")).to_have_count(0)


def test_more_tabs_than_a_browser_has_connections_all_stay_live(studio, at_a_desk):
    table = studio.table(protocol=None)
    studio.start()
    tabs = [at_a_desk.page.context.new_page() for _ in range(8)]
    for tab in tabs:
        tab.goto(studio.url)
        expect(tab.locator("#live")).to_have_text("Live")
    tabs.pop(0).close()
    table.deal(play(2))
    for tab in tabs:
        expect(tab.locator(".tile")).to_contain_text("2 rounds")


def test_signing_in_leads_to_the_page_that_was_asked_for(studio, at_a_desk):
    studio.table(protocol=None)
    studio.start(Access(operate_token=OPERATE, view_token=VIEW))
    at_a_desk.open("/tables/BJ-1")
    at_a_desk.sees("Sign in")
    at_a_desk.write("Token", VIEW)
    at_a_desk.use("Sign in")
    at_a_desk.sees("No round yet"), at_a_desk.sees("Live")
    expect(at_a_desk.page.get_by_role("link", name=re.compile("tablet", re.I))).to_have_count(0)


@pytest.mark.parametrize("width", [360, 820])
def test_long_and_hostile_text_runs_nothing_and_widens_no_page(studio, at_a_desk, width):
    table, text = studio.table("W" * 80, protocol=None, rounds=1), MARKUP + "W" * 150
    studio.start()
    at_a_desk.page.set_viewport_size({"width": width, "height": 900})
    at_a_desk.open("/")
    for number, each in enumerate(play(1, FAULT) * 2):
        table.write(
            json.dumps(
                each.record | {"round": f"{text}{number}", "dealer_id": text, "shoe": f"{text}{number}"}
            )
            + "\n"
        )
    at_a_desk.sees("<script>alert(1)</script>")
    assert wait_until(studio.floor.index.runs)
    for path, html in everything(studio).items():
        if 'id="main"' in html:
            at_a_desk.open(path)
            at_a_desk.sees("shoecert")
            expect(at_a_desk.page.locator("main img, main script")).to_have_count(0)
