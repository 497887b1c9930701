"""What a wallet is held to, and what it may choose."""

import json

import pytest

from shoecert import load_profile
from shoecert.core.resources import spec_dir
from shoecert.runs.suite.driving.player import Episode
from shoecert.runs.suite.driving.session import InProcess, Session
from shoecert.runs.suite.driving.table_evidence import EpisodeJudge, bound_topics
from shoecert_drivers.tables.simulated import SOUND_TABLES, SimulatedTable

LIVE = load_profile("live")
WALLET = ["--features", spec_dir() / "features/game/wallet.feature"]
REPORTED = {
    "negative-chip": "chip accepted with a negative amount",
    "confirm-charges-again": "a wrong balance after",
    "deal-drops-the-hand": "start accepted in the middle of a round",
    "late-stand-pays-again": "a refused decision that changed the table",
    "hole-card-shown": "a reply that shows the hole card",
    "win-lost-on-disconnect": "a wrong balance after the round",
    "wallet-emptied-loss-free": "a ",
}


def table(faults=(), choices=(), profile=LIVE):
    return InProcess(SimulatedTable(profile.values, faults, choices))


@pytest.mark.parametrize(("fault", "cause"), REPORTED.items())
def test_the_written_scenarios_catch_each_reported_fault(run_on, fault, cause):
    ran = run_on(table([fault]), *WALLET)
    assert ran.code == 1
    assert any(finding["cause"].startswith(cause) for finding in ran.json["findings"])


def test_one_wallet_fault_hides_no_other(run_on):
    faults = list(REPORTED)[:5]
    causes = [finding["cause"] for finding in run_on(table(faults), *WALLET).json["findings"]]
    assert [fault for fault in faults if not any(each.startswith(REPORTED[fault]) for each in causes)] == []


def test_a_table_without_the_optional_requests_passes_and_they_are_named(run_on):
    ran = run_on(table(choices=["no-disconnect", "no-transfer"]), *WALLET)
    lacking = [each for each in ran.json["scenario_results"] if "lacks the capability" in each["message"]]
    assert (ran.code, [each["status"] for each in lacking]) == (0, ["not_applicable"] * 5)
    assert ran.json["scenarios"]["not_run"] == 0
    assert {"no-disconnect", "no-transfer", "no-sessions"} <= {each["code"] for each in ran.json["reasons"]}


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", ["live-vip", "online-multihand"])
@pytest.mark.parametrize("sound", SOUND_TABLES)
def test_a_sound_table_passes_the_betting_scenarios_whatever_it_chooses(run_on, sound, name):
    link = table(choices=SOUND_TABLES[sound], profile=load_profile(name))
    ran = run_on(link, "--profile", name, "--tags", "betting")
    assert (ran.code, ran.json["findings"]) == (0, [])


@pytest.mark.exhaustive
@pytest.mark.parametrize("setting", ["hole_card=first", "payout_unit=1", "min_bet=2", "idle_rounds=2"])
def test_a_table_on_another_reading_is_not_failed_for_its_wallet_or_its_open_cards(run_on, setting):
    link = table(choices=["shows-open-cards"], profile=load_profile("live-vip", [setting]))
    ran = run_on(link, "--profile", "live-vip", "--tags", "betting", "--explore", 40, "--seed", 1)
    assert (ran.code, ran.json["profile_lines"][0].split()[0]) == (3, setting.partition("=")[0])


@pytest.mark.exhaustive
def test_another_order_of_split_hands_is_one_cause_and_hides_no_wallet_fault(run_on):
    link = table(["negative-chip"], profile=load_profile("live", ["split_plays=second"]))
    result = run_on(link, "--tags", "betting", "--explore", 60, "--seed", 1).json
    assert {(each["clause"], each["cause"]) for each in result["findings"]} == {
        ("LIVE-05", "cards that went to the wrong hands"),
        ("LIVE-02", "chip accepted with a negative amount"),
    }
    assert result["partly_explained_by"] == {"split_plays": "second"}


class Edited(InProcess):
    """A sound table whose replies pass through a function."""

    def __init__(self, edit):
        super().__init__(SimulatedTable(LIVE.values))
        self.edit = edit

    def exchange(self, line):
        reply = json.loads(super().exchange(line))
        self.edit(json.loads(line), reply)
        return json.dumps(reply).encode()


ANN = {"player": "Ann", "seat": 1}
# Ann has 5S 6D against 9H over a hidden QC, and hits to 4H. KS is next.
ONE_ROUND = Episode(
    {"op": "reset", "balances": {"Ann": "100", "Bob": "100"}},
    requests=[
        {"op": "sit", **ANN},
        {"op": "chip", **ANN, "amount": "10"},
        {"op": "confirm", "player": "Ann"},
        {"op": "start", "round": "", "cards": ["5S", "9H", "6D", "QC", "4H", "KS"]},
        {"op": "act", "seat": 1, "action": "hit"},
        {"op": "act", "seat": 1, "action": "stand"},
    ],
)


def judged(edit, rules=LIVE.rules):
    session = Session(Edited(edit))
    session.greet()
    return EpisodeJudge(rules, bound_topics(LIVE)).judge(session.play(ONE_ROUND, "7", None, LIVE.rules))


def after_the_hit(extra):
    return lambda request, reply: reply.update(extra) if request.get("action") == "hit" else None


@pytest.mark.parametrize(
    "extra",
    [
        {"dealer": ["9H", "QC"]},
        {"dealer": ["9", "Q"]},
        {"state": {"hole": {"rank": "Queen", "suit": "clubs"}}},
        {"debug": "dealer has 9♥ Q♣"},
        {"hole": "qc"},
        {"image": "/cards/qc.png"},
        {"dealer": "9HQC"},
        {"alt": "the Queen of Clubs"},
        {"faces": "\N{PLAYING CARD QUEEN OF CLUBS}"},
    ],
)
def test_the_hole_card_is_found_however_a_reply_writes_it(extra):
    assert [each.cause for each in judged(after_the_hit(extra)).differences] == [
        "a reply that shows the hole card"
    ]


class Telling(Edited):
    """Each reply in mid-round holds what `tell` makes of the hole card and the count of rounds."""

    def __init__(self, tell):
        super().__init__(self.add)
        self.tell, self.rounds = tell, 0

    def add(self, request, reply):
        if request["op"] == "start" and reply["ok"]:
            self.shoe, self.rounds = request["cards"], self.rounds + 1
        if "turn" in reply:
            reply["more"] = self.tell(self.shoe[3], self.rounds)


@pytest.mark.parametrize(
    ("tell", "causes"),
    [
        (lambda hole, _: "A23456789TJQK".index(hole[0]), ["a reply that gives the hole card away"]),
        (lambda hole, _: hole[0] in "TJQK", ["a reply that gives the hole card away"]),
        (lambda _, rounds: [rounds, rounds % 2, rounds == 1], []),
        (lambda *_: "Studio 7D", []),
    ],
)
def test_a_value_that_follows_the_hole_card_is_a_leak_and_a_label_is_none(run_on, tell, causes):
    ran = run_on(Telling(tell), *WALLET, "--tags", "deal")
    assert (ran.code, [each["cause"] for each in ran.json["findings"]]) == (len(causes), causes)


@pytest.mark.parametrize(("shuffle", "status"), [("per-shoe", "failed"), ("per-round", "passed")])
def test_the_next_card_stays_hidden_after_the_round_unless_the_pack_is_shuffled(shuffle, status):
    def edit(request, reply):
        if "round" in reply:
            reply["next"] = "KS"

    assert judged(edit, LIVE.rules.changed(shuffle=shuffle)).status == status


@pytest.mark.parametrize(("player", "status"), [("account-17", "passed"), ("Bob", "failed")])
def test_a_record_may_call_a_player_by_any_name_but_anothers(player, status):
    def edit(request, reply):
        if "round" in reply:
            reply["round"]["seats"][0]["player"] = player

    assert judged(edit).status == status


def test_the_next_card_is_found():
    (found,) = judged(after_the_hit({"next": "KS"})).differences
    assert (found.cause, found.observed) == ("a reply that shows the cards to come", "KS")


@pytest.mark.parametrize(
    "extra",
    [
        {"dealer": ["9H", "??"], "hand": ["5S", "6D", "4H"]},
        {"dealer": ["9", None], "total": 15, "grade": "Q"},
        {"message": "AS SOON AS YOU LIKE"},
        {"history": ["QC", "2D", "7C", "8S"]},
    ],
)
def test_open_cards_and_other_text_are_no_leak(extra):
    assert judged(after_the_hit(extra)).status == "passed"


@pytest.mark.parametrize(
    ("given", "status"), [("7", "passed"), (7, "passed"), ("6", "failed"), (None, "unchecked")]
)
def test_a_record_must_bear_its_own_id(given, status):
    assert judged(lambda _, reply: reply.get("round", {}).update(round=given)).status == status


@pytest.mark.parametrize(("phase", "shown", "due"), [("betting", "99.99", "100"), ("playing", "100", "90")])
def test_a_balance_is_held_to_the_cent_after_each_request(phase, shown, due):
    def edit(request, reply):
        if "table" in reply and reply["table"]["phase"] == phase:
            reply["table"]["balances"]["Ann"] = shown

    first = judged(edit).differences[0]
    assert (first.kind, first.expected, first.observed) == ("payout", due, shown)
