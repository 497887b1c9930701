import json

import pytest

from shoecert import load_profile
from shoecert.runs.watch.typed_rounds import RoundForm, typed_records
from shoecert.scenarios.planning.model import PlannedRound
from shoecert_drivers.journal import JournalWriter
from shoecert_engine import InputError
from tests.support import blamed, judged

LIVE = load_profile("live")


def planned(cards, bets, actions):
    return PlannedRound(
        round="1",
        cards=cards.split(),
        bets=[{"seat": seat, "stake": stake} for seat, stake in bets.items()],
        actions=[{"seat": int(each[0]), "action": each[1:]} for each in actions.split()],
    )


# Seat 1 has 19 for a stake of 13. The dealer's 6 and 7 draw a 4, so 26 is due.
PLAIN = planned("TS 6D 9C 7H 4D 2C 2S", {1: "13"}, "1stand")
# Against a soft 17: a doubled 20 wins, an 18 wins, insurance loses, and a blackjack is paid 3:2.
BUSY = planned(
    "8S AD AH 8D KC 6S 3C TD 9H 2C 4C", {1: "10", 3: "5"}, "1insure 3decline 1split 1double 1stand"
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "typed.journal"


def typed(path, round_, *answers):
    """The record, and all that the operator was shown."""
    shown, left = [], list(answers)

    def ask(question):
        shown.append(question)
        if not left:
            raise KeyboardInterrupt
        return left.pop(0)

    with JournalWriter.resume(path) if path.exists() else JournalWriter.create(path, {}) as journal:
        record = RoundForm(round_, LIVE, journal, ask, shown.append).fill()
    assert not left
    return record, "\n".join(shown)


def test_a_sound_round_passes_and_is_marked_as_observed(path):
    record, _ = typed(path, BUSY, "a 6", "40 20", "0 12.50", "y")
    assert judged([record], LIVE).verdict == "PASS"
    assert record["observed_by"] == "operator"
    assert list(typed_records(path)) == [record]


@pytest.mark.parametrize(
    ("round_", "answers", "kind"),
    [
        (BUSY, ("a 6", "40 20 0 10"), "payout"),
        (BUSY, ("a 6", "40 20 15 12.5"), "payout"),
        (PLAIN, ("6 7", "26"), "dealer"),
        (PLAIN, ("6742", "13"), "dealer"),
    ],
)
def test_what_is_typed_is_judged_and_not_the_plan(path, round_, answers, kind):
    record, _ = typed(path, round_, *answers, "y", "y")
    assert ("1", kind) in blamed(judged([record], LIVE))


def test_neither_the_dealers_cards_nor_the_amount_due_is_shown(path):
    _, shown = typed(path, PLAIN, "T T", "0", "y", "y")
    assert not {"6", "7", "4"} & set(shown)


def test_corrections_are_kept(path):
    record, _ = typed(path, PLAIN, "6 7 5", "back", "6 7 4", "62", "2 26", "y")
    assert record["corrections"] == [
        {"item": "dealer's cards", "was": "6 7 5", "now": "6 7 4"},
        {"item": "seat 1", "was": "62", "now": "26"},
    ]
    assert judged([record], LIVE).verdict == "PASS"


@pytest.mark.parametrize("slip", ["", "6", "17", "24", "6 X", "y"])
def test_what_is_not_the_dealers_cards_is_asked_again(path, slip):
    record, shown = typed(path, PLAIN, slip, "6 7 4", "26", "y")
    assert record["dealer"] == ["6", "7", "4"]
    assert shown.count("Not taken") == 1


@pytest.mark.parametrize("slip", ["", "-13", "+13", "2,6", "1e2", "NaN", "26 0"])
def test_what_is_not_an_amount_is_never_read_as_one(path, slip):
    record, shown = typed(path, PLAIN, "6 7 4", slip, "26", "y")
    assert record["seats"][0]["hands"][0]["returned"] == "26"
    assert shown.count("Not taken") == 1


def test_a_skipped_round_is_void_and_keeps_what_was_typed(path):
    record, _ = typed(path, PLAIN, "6 7", "skip", "", "seat 1 hit")
    assert (record["void"], record["corrections"][0]["was"]) == ("seat 1 hit", "6 7")
    assert judged([record], LIVE).verdict == "INCONCLUSIVE"


def test_an_unconfirmed_round_has_no_record_and_can_be_typed_again(path):
    with pytest.raises(KeyboardInterrupt):
        typed(path, PLAIN, "6 7 4", "62")
    assert list(typed_records(path)) == []
    record, _ = typed(path, PLAIN, "6 7 4", "26", "y")
    assert list(typed_records(path)) == [record]
    assert json.dumps('"typed": "62"')[1:-1] in path.read_text()


def test_a_plan_for_other_rules_is_refused(path):
    with pytest.raises(InputError, match="cannot be played under live"):
        typed(path, planned("TS 6D 9C 7H 4D", {1: "10"}, "1surrender"))
