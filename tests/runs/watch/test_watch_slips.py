"""People slip at a planned shoe: packets out of turn, wrong stakes, mistyped answers. And its checks."""

import random
from itertools import pairwise

import pytest

from shoecert import load_profile
from shoecert.runs.watch.guide import Guide
from shoecert.runs.watch.matching import as_bound
from shoecert.runs.watch.stack_tracker import StackTracker
from shoecert.scenarios.planning.model import Plan
from shoecert.scenarios.planning.planner import make_plan
from shoecert.tools import studio
from shoecert_drivers.shoes.events import CardRead
from tests.runs.terminal import Terminal
from tests.runs.watch.test_watch_plan import recorded
from tests.support import sampled

LIVE = load_profile("live")
exhaustive = pytest.mark.exhaustive


def packet(name, cards, spares, stakes, actions, checks=()):
    return {
        "round": name,
        "cards": f"{cards} {spares}".split(),
        "used": len(cards.split()),
        "any_suit": list(range(2, len(f"{cards} {spares}".split()) + 1)),
        "bets": [{"seat": seat, "stake": stake} for seat, stake in enumerate(stakes, 1)],
        "actions": [{"seat": int(each[0]), "action": each[1:]} for each in actions.split()],
        "scenarios": [{"name": f"{name}.{n}", "source": "mine", "seats": [n]} for n in (1, 2)],
        "checks": [{"source": "mine", "steps": ["Try it."], **each} for each in checks],
    }


TAKEN = {"name": "taken seat", "clauses": ["LIVE-01"], "seats": [1]}
UNLIKE = {"name": "no split", "clauses": ["LIVE-13"], "seats": [2], "turn": 2}
LATE = {"name": "no double", "clauses": ["LIVE-12"], "seats": [1], "turn": 2, "assumes": ["double_after_hit"]}
# 1: 19 and 18 beat 17. 2: 2, 3 and 9 lose to 18, and 20 wins. 3: 17 and 16 lose to 19, and seat 3's 20 wins.
ROUNDS = [
    packet("1", "TS 8H 7D 9C QD KH", "4S 5S", ["10", "20"], "1stand 2stand", [TAKEN, UNLIKE]),
    packet("2", "2S KD 8C 3H JH QS 9D", "6C 6D", ["15", "25"], "1hit 1stand 2stand", [LATE]),
    packet("3", "9S 7H KC 9H 8D 9D QH TC", "2C 3C", ["30", "40", "50"], "1stand 2stand 3stand"),
]
PLAN = Plan(rounds=ROUNDS)
TYPED = {"1": ["7 K", "20 40", "y"], "2": ["8 Q", "0 50", "y"], "3": ["9 T", "0 0 100", "y"]}


@pytest.fixture
def watch(cli, tmp_path, monkeypatch, capsys):
    def watch(dealt=None, answers=None, *, plan=PLAN, shoe=True, log=True, profile="live", more=(), **slips):
        (tmp_path / "plan.json").write_text(plan.model_dump_json())
        given = recorded(tmp_path, dealt or studio.planned_rounds(LIVE, plan, suits_seed=1, **slips))
        given = (*given[:4] * shoe, *given[4:] * log, *more)
        watch.terminal = answers is not None and Terminal(monkeypatch, capsys, answers)
        watch.ran = cli("watch", "--profile", profile, "--plan", tmp_path, *given, "--json", "--out", out)
        assert watch.ran.code in (0, 1, 3), watch.ran.err
        return watch.ran.json

    watch.out = out = tmp_path / "out"
    return watch


def named(result, status):
    return [each["name"] for each in result["scenario_results"] if each["status"] == status]


def codes(result):
    return [each["code"] for each in result["reasons"]]


def unchecked(*names):
    return Plan(rounds=[{**each, "checks": []} for each in ROUNDS if not names or each["round"] in names])


def test_an_unattended_watch_passes_with_its_checks_deferred_in_any_free_suits(watch):
    result = watch()
    assert (result["verdict"], result["scenarios"]["total"], result["listed"]) == ("PASS", 6, [])
    assert [each["name"] for each in result["deferred"]] == ["taken seat", "no split", "no double"]
    assert {"checks-deferred", "free-suits"} <= {*codes(result)}
    assert "events" not in codes(result)


def test_answered_checks_count_under_their_clauses_and_verify(watch, cli):
    result = watch(answers=["y", "s", "y", "y"])
    observed = [each["name"] for each in result["scenario_results"] if each.get("observed")]
    assert (result["verdict"], observed) == ("PASS", ["taken seat", "no double"])
    assert (result["clauses"]["LIVE-01"]["passed"], [c["name"] for c in result["deferred"]]) == (
        1,
        ["no split"],
    )
    assert "stake 20  CHECK 2, stand" in watch.terminal.screens[0]
    assert cli("verify", watch.out).code == 0


@pytest.mark.parametrize(
    ("answers", "verdict", "findings"),
    [
        (["y", "n", "y", "it split", "y", "y"], "FAIL", [("decision", "LIVE-13")]),
        pytest.param(["n", "y", "", "y", "y", "y"], "FAIL", [("scenario", "LIVE-01")], marks=exhaustive),
        pytest.param(
            ["y", "y", "n", "y", "", "y"], "INCONCLUSIVE", [("unresolved", "LIVE-12")], marks=exhaustive
        ),
        pytest.param(["y", "n", "n", "y", "y", "y"], "PASS", [], marks=exhaustive),
        pytest.param(["y", "n"], "PASS", [], marks=exhaustive),
        pytest.param(["y", "n", "y", "", "y", "2", "y", "y"], "PASS", [], marks=exhaustive),
        pytest.param(
            ["y", "y", "review", "2", "n", "y", "", "y", "y", "y"],
            "FAIL",
            [("decision", "LIVE-13")],
            marks=exhaustive,
        ),
        pytest.param(["n", "y", "", KeyboardInterrupt, "1", "y", "y"], "PASS", [], marks=exhaustive),
    ],
)
def test_a_no_is_confirmed_and_can_be_corrected(watch, answers, verdict, findings):
    result = watch(answers=answers)
    assert (result["verdict"], [(f["kind"], f["clause"]) for f in result["findings"]]) == (verdict, findings)
    assert ("answer-corrected" in codes(result)) == bool({"1", "2"} & {*answers})
    assert {"1.1", "1.2"} <= {*named(result, "passed")}


@exhaustive
@pytest.mark.parametrize("seat", [1, 2])
def test_a_check_counts_only_if_the_round_was_as_planned_until_its_turn(watch, seat):
    strayed = PLAN.model_copy(deep=True)
    strayed.rounds[0].actions[seat - 1].action = "hit"
    result = watch(studio.planned_rounds(LIVE, strayed), lambda _: "y")
    assert [each["name"] for each in result.get("deferred", [])] == ["no split"] * (seat == 1)


@pytest.mark.parametrize("shoe", sampled([True, False]))
@pytest.mark.parametrize("order", sampled(["2,1,3", "1,3,2", "3,2,1", "1,2,1,3", "1/2,1,2,3"]))
def test_packets_in_another_order_pass(watch, order, shoe):
    result = watch(order=order, shoe=shoe)
    assert (result["verdict"], result["scenarios"]["passed"]) == ("PASS", 6)
    assert "packet-out-of-turn" in codes(result)
    assert "events" not in codes(result)
    assert "That was packet" in watch.ran.err


@exhaustive
@pytest.mark.parametrize("shoe", [True, False])
def test_a_packet_dealt_to_another_rounds_stakes_counts_for_neither(watch, shoe):
    result = watch(order="1/2,3", shoe=shoe)
    assert (result["verdict"], result["findings"]) == ("INCONCLUSIVE", [])
    assert named(result, "passed") == ["3.1", "3.2"]


def test_the_script_follows_the_shoe_without_a_question_on_its_first_card():
    guide = Guide(PLAN, LIVE.rules)
    guide.hear([CardRead(card) for card in ("9S", "7C", "KD")])
    assert (guide.upcoming.planned.round, guide.upcoming.instead_of, [*guide.wrong_cards()]) == ("3", "1", [])


@pytest.mark.parametrize(
    ("seat", "lost"), [(2, "3.2"), pytest.param(3, "The other hands of packet 3", marks=exhaustive)]
)
def test_a_wrong_stake_costs_that_seat_only(watch, seat, lost):
    result = watch(wrong_stakes=[f"3:{seat}"])
    assert (result["verdict"], result["findings"], named(result, "not_run")) == ("INCONCLUSIVE", [], [lost])


@exhaustive
def test_a_fault_at_another_seat_still_fails_its_scenario(watch):
    dealt = studio.planned_rounds(LIVE, PLAN, wrong_stakes=["1:1"])
    dealt[0].record["seats"][1]["hands"][0]["returned"] = "20"
    result = watch(dealt)
    assert (named(result, "not_run"), named(result, "failed")) == (["1.1"], ["1.2"])


@exhaustive
def test_a_top_up_repeats_a_slip_at_a_seat_with_no_scenario(watch, cli, tmp_path):
    watch(plan=Plan(profile="live", settings=LIVE.values, rounds=ROUNDS), wrong_stakes=["3:3"])
    again = cli("plan", "--top-up", watch.out, "--json", "--out", tmp_path / "again").json
    assert [each["name"] for r in again["rounds"] for each in r["scenarios"]][
        -1
    ] == "The other hands of packet 3"


@pytest.mark.parametrize(
    ("place", "verdict"),
    [pytest.param(1, "FAIL", marks=exhaustive), pytest.param(0, "INCONCLUSIVE", marks=exhaustive)],
)
def test_a_free_suit_must_be_the_same_in_shoe_and_log_and_a_bound_one_the_plans(watch, place, verdict):
    dealt = studio.planned_rounds(LIVE, PLAN)
    dealt[0].cards[place] = dealt[0].cards[place][0] + "C"
    assert watch(dealt)["verdict"] == verdict


@exhaustive
def test_a_burn_that_the_plan_did_not_order_is_listed(watch):
    dealt = studio.planned_rounds(LIVE, PLAN)
    dealt[0].burned_after.append("AS")
    assert [line.split(") ")[1] for line in watch(dealt)["listed"]] == [
        "came after 1 card burned in mid-shoe"
    ]


@pytest.mark.parametrize(
    ("answers", "verdict"),
    [
        (["9S", "n", "KS", "y"], "INCONCLUSIVE"),
        pytest.param(["9S", "y", "y"], "FAIL", marks=exhaustive),
        pytest.param(["9S", "y", "1", "KS", "y"], "INCONCLUSIVE", marks=exhaustive),
    ],
)
def test_a_card_that_would_fail_the_reader_is_confirmed(watch, answers, verdict):
    assert watch(answers=answers, plan=unchecked(), misstacked=["3:1"])["verdict"] == verdict


@pytest.mark.parametrize(
    ("first", "review", "verdict"),
    [
        (["7 K", "20 4", "y", "y"], ["1", "3 40", "y"], "PASS"),
        pytest.param(["7 K", "20 4", "y", "n", "3 40", "y"], [], "PASS", marks=exhaustive),
        pytest.param(["7 K", "20 4", "y", "y"], [], "FAIL", marks=exhaustive),
        pytest.param(["skip", "oops"], ["1", *TYPED["1"]], "PASS", marks=exhaustive),
        pytest.param(["skip", "oops"], ["deal 1", *TYPED["1"]], "PASS", marks=exhaustive),
    ],
)
def test_a_typed_round_is_confirmed_and_can_be_corrected_later(watch, cli, first, review, verdict):
    result = watch(
        answers=[*first, *TYPED["2"], *review, "y"], plan=unchecked("1", "2"), shoe=False, log=False
    )
    assert (result["verdict"], "answer-corrected" in codes(result)) == (verdict, "1" in review)
    assert not any("40" in screen for screen in watch.terminal.screens[:4] if "skip" not in first)
    assert cli("verify", watch.out).code == 0


@exhaustive
def test_typed_rounds_have_checks_and_no_suit_that_the_plan_left_free(watch):
    answers = [*TYPED["1"], "y", "y", *TYPED["2"], "y", *TYPED["3"], "y"]
    result = watch(answers=answers, log=False)
    assert (result["verdict"], result["scenarios"]["passed"]) == ("PASS", 9)


@exhaustive
def test_a_wrong_stake_in_a_typed_round_costs_that_seat_only(watch):
    answers = ["7 K", "stake 9 5", "stake 1 7", "14 4", "y", "y", "1", "3 40", "y", "y"]
    result = watch(answers=answers, plan=unchecked("1"), shoe=False, log=False)
    assert (result["findings"], named(result, "not_run"), named(result, "passed")) == ([], ["1.1"], ["1.2"])


@exhaustive
def test_a_typed_suit_that_the_shoe_did_not_read_is_confirmed(watch):
    dealt = studio.planned_rounds(LIVE, plan := unchecked("1"))
    result = watch(dealt, ["7S K", "20 40", "y", "n", "1 7D K", "y", "y"], plan=plan, log=False)
    assert (result["verdict"], "does not pass" in watch.terminal.screens[3]) == ("PASS", True)


@exhaustive
def test_a_log_may_keep_the_plans_numbers_in_another_order(watch):
    assert watch(studio.planned_rounds(LIVE, PLAN)[::-1])["verdict"] == "PASS"


@exhaustive
@pytest.mark.parametrize(
    ("answers", "passed"),
    [
        (["packet 2", "y", *TYPED["2"], *TYPED["1"]], 4),
        (["packet 2", "n", *TYPED["1"]], 2),
        (["8 Q", "0 40", "y", "y", "skip", "dealt already"], 0),
    ],
)
def test_another_packet_typed_never_fails_the_table(watch, answers, passed):
    result = watch(answers=[*answers, "y"], plan=unchecked("1", "2"), shoe=False, log=False)
    assert (result["findings"], result["scenarios"]["passed"]) == ([], passed)


@exhaustive
def test_a_resumed_watch_asks_only_the_checks_that_are_left(watch, cli, tmp_path, monkeypatch, capsys):
    with pytest.raises(AssertionError, match="crashed"):
        watch(answers=["y", "y", RuntimeError], shoe=False)
    Terminal(monkeypatch, capsys, ["y", "y"])
    given = ("--profile", "live", "--plan", tmp_path, "--log", tmp_path / "rounds.jsonl", "--out", watch.out)
    assert cli("watch", *given, "--resume", "--json").json["scenarios"]["passed"] == 9


@pytest.fixture(scope="module")
def real_plan():
    return make_plan(LIVE)


@exhaustive
@pytest.mark.parametrize("spares", ["burned", "drawn unmarked", "taken out"])
def test_the_shoe_shows_each_packet_of_a_whole_plan_in_any_order(real_plan, spares):
    names = [each.round for each in real_plan.rounds]
    for seed in range(30):
        order = random.Random(seed).sample(names, len(names))
        tracker, events = StackTracker(as_bound(real_plan)), []
        for each in studio.planned_rounds(LIVE, real_plan, order=",".join(order), suits_seed=seed):
            events += map(CardRead, each.cards)
            events += (
                CardRead(card, spares == "burned") for card in each.burned_after if spares != "taken out"
            )
        assert ([*tracker.add(events)], tracker.opened) == ([], order)


@exhaustive
@pytest.mark.parametrize("shoe", [True, False])
def test_a_whole_plan_staked_one_round_behind_blames_nobody_and_counts_nothing(watch, real_plan, shoe):
    order = ",".join(f"{a.round}/{b.round}" for a, b in pairwise(real_plan.rounds))
    result = watch(plan=real_plan, order=order, shoe=shoe)
    assert (result["verdict"], result["findings"]) == ("INCONCLUSIVE", [])
    stakes = {each.round: {bet.seat: bet.stake for bet in each.bets} for each in real_plan.rounds}
    for earlier, each in pairwise(real_plan.rounds):
        for scenario in each.scenarios:
            if any(stakes[earlier.round].get(seat) != stakes[each.round][seat] for seat in scenario.seats):
                assert scenario.name not in named(result, "passed")


@exhaustive
@pytest.mark.parametrize("log", [True, False])
def test_a_full_table_with_every_wager_never_scrolls_off_the_screen(watch, tmp_path, log):
    bets = "".join(f'[[side_bet]]\ninclude = "{name}"\n' for name in ("Perfect Pairs", "21+3", "Hot 3"))
    (tmp_path / "game.toml").write_text(f'extends = "live"\nbet_behind = "chooses"\n{bets}')
    profile = load_profile(tmp_path / "game.toml")
    checks = [
        {**TAKEN, "turn": turn, "steps": ["Try this, and see that. " * 6]} for turn in (None, 1, 3, 5, 8)
    ]
    stands = " ".join(f"{seat}stand" for seat in range(1, 8))
    full = packet("1", "9S " * 8 + "KH " * 8, "2C", ["10"] * 7, stands, checks) | {"any_suit": []}
    for bet in full["bets"]:
        bet["side_bets"] = [{"name": each.name, "stake": "5"} for each in profile.side_bets]
        bet["behind"] = [{"player": f"backer {n}", "stake": "7", "follows": ["split"]} for n in (1, 2)]
    plan = Plan(rounds=[full])
    dealt = studio.planned_rounds(profile, plan, suits_seed=1)
    cards, amounts = (" ".join(each.record["dealer"]) for each in dealt), returned(dealt)

    def answer(question):
        if question.startswith("Dealer's"):
            return next(cards)
        return next(amounts) if "amounts in" in question or "Came back" in question else "y"

    result = watch(dealt, answer, plan=plan, profile=tmp_path / "game.toml", log=log)
    assert (result["verdict"], result.get("deferred")) == ("PASS", None)
    assert [row for row in watch.terminal.scrolled_away if row] == []


def returned(dealt):
    for seat in (seat for each in dealt for seat in each.record["seats"]):
        wagers = [*seat["hands"], seat.get("insurance"), *seat.get("side_bets", ())]
        wagers += (wager for backer in seat.get("behind", ()) for wager in (backer, backer.get("insurance")))
        yield from (str(wager["returned"]) for wager in wagers if wager)
