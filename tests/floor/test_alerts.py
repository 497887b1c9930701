import pytest

from shoecert.floor import alerts
from shoecert.floor.alerts import Alert, Alerts
from tests.floor.studio import Webhook, play
from tests.processes import wait_until


@pytest.fixture
def webhook(monkeypatch):
    monkeypatch.setattr(alerts, "_FIRST_RETRY", 0.001)
    with Webhook() as webhook:
        yield webhook


@pytest.fixture
def sender(webhook):
    with Alerts() as sender:
        sender.webhook = webhook.url
        yield sender


def test_a_finding_is_posted_with_the_contracts_keys(studio):
    table = studio.table()
    studio.start()
    table.deal(play(1, ["blackjack-pays-6-to-5"]))
    alert = studio.webhook.gets("payout")
    assert (alert["table"], alert["round"], alert["count"]) == ("BJ-1", "1", 1)
    assert studio.findings()[0]["message"] in alert["text"] and alert["finding"] == studio.findings()[0]["id"]


def test_an_alert_is_tried_again_under_one_id_until_it_is_taken(sender, webhook):
    webhook.answers = [500, 429, 503, 502]
    sender.send(Alert("BJ-1", "payout", "first", "1", "a"))
    sender.send(Alert("BJ-1", "payout", "second", "2", "b"))
    assert wait_until(lambda: sender.outcomes["delivered"] == 2)
    assert [each["text"] for each in webhook.tries] == ["first"] * 5 + ["second"]
    assert len({each["id"] for each in webhook.tries}) == 2 and not sender.failing


def test_one_that_is_refused_does_not_hold_up_the_rest(sender, webhook):
    webhook.answers = [400] * 3
    for text in ("refused", "taken"):
        sender.send(Alert("BJ-1", "payout", text, "1", text))
    assert webhook.gets("payout")["text"] == "taken" and sender.outcomes["dropped"] == 1


def test_a_storm_is_added_up_and_hides_no_other_table_or_kind(sender, webhook):
    for number in range(500):
        sender.send(Alert("BJ-1", "payout", f"round {number}", str(number), str(number)))
    sender.send(Alert("BJ-1", "dealer", "another kind", "1", "x"))
    sender.send(Alert("BJ-2", "payout", "another table", "1", "y"))
    sender.close()
    assert [each["count"] for each in webhook.alerts] == [1] * 10 + [492]
    assert webhook.alerts[-1]["round"] == "499"


def test_a_link_that_is_down_at_every_table_is_not_told_200_times(sender, webhook):
    for number in range(200):
        sender.send(Alert(f"BJ-{number}", "shoe-down", "down"))
    sender.close()
    assert [each["count"] for each in webhook.alerts] == [1] * 10 + [190]
    assert webhook.alerts[-1]["table"] is None and "BJ-10, BJ-11" in webhook.alerts[-1]["text"]


def test_a_dead_webhook_takes_bounded_memory(sender, webhook, monkeypatch):
    monkeypatch.setattr(alerts, "MOST_WAITING", 5)
    webhook.answers = [500] * 10**5
    for number in range(50):
        sender.send(Alert(f"BJ-{number}", "payout", "text", "1", "a"))
    assert sender.outcomes["dropped"] in (44, 45)
