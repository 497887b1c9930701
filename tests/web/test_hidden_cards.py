"""No card of an unsettled round leaves the process. Each test searches every response for one."""

import io
import json
import logging
import re
import zipfile
from dataclasses import replace
from html import unescape

import pytest

from shoecert_drivers.tables.simulated.shift import play_shift
from tests.floor.studio import GAME, as_events, play
from tests.processes import wait_until
from tests.support import hand, round_of, seat
from tests.web.support import asked, begin, begin_plan, choose, deal_packet, everything

HIDDEN = "QD"
SPELLINGS = re.compile(r"\bQD\b|Q<i>♦|Q♦|Q\\u2666")


def rounds_without_it(count, faults=(), rounds=None):
    """Every queen of diamonds is made a king, which changes no total."""
    for each in rounds or play(count, faults):
        text = json.dumps([each.record, each.cards, each.burned, getattr(each, "events", [])])
        record, cards, burned, events = json.loads(text.replace(HIDDEN, "KD"))
        yield replace(
            each, record=record, cards=cards, burned=burned, **({"events": events} if events else {})
        )


@pytest.fixture
def leaks(studio, caplog):
    """Gives the places where the hidden card is to be found."""
    caplog.set_level(logging.INFO, "shoecert.floor")

    def leaks(heard=()):
        found = everything(studio)
        found["events"], found["alerts"] = "\n".join(heard), json.dumps(studio.webhook.tries)
        found["log"] = repr([getattr(record, "fields", record.msg) for record in caplog.records])
        assert {"/", "/metrics", "/tables/BJ-1", "/tablet/BJ-1"} <= found.keys()
        return sorted(place for place, text in found.items() if SPELLINGS.search(unescape(text)))

    return leaks


def in_mid_round(table):
    table.draw(["TS", "9C", "TH", HIDDEN])
    journals = lambda: b"".join(each.read_bytes() for each in table.studio.data.rglob("*.journal"))  # noqa: E731
    assert wait_until(lambda: HIDDEN.encode() in journals())


def settle(table, number):
    table.write(
        json.dumps(round_of(f"9C {HIDDEN}", seat(hand("TS TH", "stand", "20")), number=number, shoe="1"))
        + "\n"
    )
    table.reaches(last_round=str(number))


def test_in_mid_round_it_is_nowhere_and_once_settled_it_is_shown(studio, leaks):
    table = studio.table(rounds=2)
    studio.start()
    with studio.events() as heard:
        for each in rounds_without_it(5, ["blackjack-pays-6-to-5"]):
            table.deal([each])
        assert wait_until(lambda: len(studio.floor.index.runs()) == 2)
        in_mid_round(table)
        table.reaches(in_play=True)
        assert wait_until(lambda: any('"in_play": true, "last_round": "5"' in line for line in heard))
        assert any(path.endswith("watch.journal") for path in everything(studio))
        assert leaks(heard) == []
        settle(table, 6)
        assert leaks(heard) == ["/tables/BJ-1"]


@pytest.mark.exhaustive
def test_a_feed_of_events_shows_no_card_until_its_round_ends(studio, leaks):
    table = studio.table(protocol=None)
    *earlier, last = rounds_without_it(0, rounds=play_shift(GAME.terms, 3, 1))
    studio.start()
    table.deal(earlier, as_events)
    cards = [event for event in last.events if event["event"] == "card"]
    begun = last.events[: last.events.index(cards[3])]
    table.write(as_events(replace(last, events=[*begun, cards[3] | {"card": HIDDEN}])))
    # A line that cannot be read is quoted in its finding.
    table.write(json.dumps(cards[3] | {"round": None, "card": f"{HIDDEN} face down", "event": HIDDEN}) + "\n")
    assert wait_until(lambda: studio.webhook.alerts)
    assert leaks() == []
    studio.stop()
    studio.start()
    assert studio.floor.index.runs()[0].held and leaks() == []


@pytest.mark.exhaustive
def test_a_run_that_was_sealed_in_mid_round_is_held_until_a_later_round_is_settled(studio, leaks):
    table, rounds = studio.table(), [*rounds_without_it(8)]
    studio.start()
    table.deal(rounds[:2])
    in_mid_round(table)
    studio.stop()
    for reindex in (False, True):
        studio.start(reindex=reindex)
        assert wait_until(studio.floor.index.runs)
        name = studio.floor.data.name_of(table.folders()[0])
        assert studio.client.get(f"/runs/{name}/archive.zip").status_code == 409
        assert leaks() == []
        if not reindex:
            studio.stop()
    table.rounds = 0
    table.deal(rounds[3:4])
    assert wait_until(lambda: not studio.floor.index.run(name).held)
    archive = zipfile.ZipFile(io.BytesIO(studio.client.get(f"/runs/{name}/archive.zip").content))
    assert any(HIDDEN.encode() in archive.read(each) for each in archive.namelist())


@pytest.mark.exhaustive
def test_a_finding_does_not_name_a_card_that_the_shoe_dealt_to_a_later_round(studio, leaks):
    """The shoe dropped a round's last card, so the next round's first stands in its place."""
    table, rounds = studio.table(), [*rounds_without_it(3)]
    studio.start()
    table.deal(rounds[:2])
    table.deal([replace(rounds[2], cards=[*rounds[2].cards[:-1], HIDDEN])])
    assert leaks() == []
    studio.stop()
    assert HIDDEN in table.results()[0]["findings"][0]["message"]
    studio.start()
    assert [each["held"] for each in studio.findings()] == [True] and leaks() == []


@pytest.mark.exhaustive
def test_a_round_that_is_logged_before_it_is_settled_is_not_shown(studio, leaks):
    table = studio.table(protocol=None)
    studio.start()
    table.deal(rounds_without_it(1))
    unpaid = {"seat": 1, "stake": "10", "hands": [{"cards": ["TS", "5H"], "actions": [], "stake": "10"}]}
    table.write(json.dumps(round_of(f"4C {HIDDEN}", unpaid, number=2)) + "\n")
    table.reaches(last_round="2")
    assert leaks() == []


@pytest.mark.exhaustive
def test_a_shoe_check_on_a_shoe_in_play_names_no_card(studio, leaks):
    table = studio.table()
    studio.start()
    begin(table, "shoe-check", serial="A-1", firmware="1")
    choose(table, "y")
    assert wait_until(lambda: type(table.session.showing).__name__ == "DrawingDue")
    in_mid_round(table)
    assert wait_until(lambda: table.session.cards_out == 4) and leaks() == []
    studio.client.post("/tablet/BJ-1", data={"end": table.session.id})
    assert wait_until(lambda: table.session.is_over)
    assert HIDDEN in json.dumps(table.session.result.model_dump()) and leaks() == []


@pytest.mark.exhaustive
def test_a_planned_shoe_asks_about_no_card_until_its_round_is_logged(studio, leaks):
    table, packets = begin_plan(studio)
    cards = [*packets[0].cards[:4], HIDDEN, *packets[0].cards[5:]]
    table.draw(cards)
    assert wait_until(lambda: table.session.begun.guide.stack.place[1] == len(cards))
    assert table.session.question is None and leaks() == []
    table.write(json.dumps(packets[0].record) + "\n")
    assert wait_until(lambda: table.session.question)
    assert leaks() == ["/tablet/BJ-1"]


@pytest.mark.exhaustive
def test_a_planned_shoe_that_play_began_after_is_held(studio, leaks):
    table, packets = begin_plan(studio, tags=None)
    for each in packets:
        deal_packet(table, each)
    while type(asked(table) and table.session.showing).__name__ != "Review":
        choose(table, "y")
    in_mid_round(table)
    choose(table, "y")
    assert asked(table) is None and studio.floor.index.run(table.session.run).held
    assert not any(place.startswith("/runs/") for place in leaks())
