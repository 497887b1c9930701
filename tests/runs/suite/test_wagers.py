"""Side bets, bets behind, time-outs and the turns before play, on a table."""

import json
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

import pytest

from shoecert.judge.difference import Difference
from shoecert.runs.suite.driving.player import Episode, Move, stacked_shoe
from shoecert.runs.suite.driving.session import InProcess, Session
from shoecert.runs.suite.driving.stakes import within_limits
from shoecert.runs.suite.driving.table_evidence import EpisodeJudge, bound_topics
from shoecert.runs.suite.wallet.session_case import SessionCase, as_sent
from shoecert.runs.suite.wallet.writing import session_text
from shoecert.scenarios.exploring.writer import feature_text
from shoecert.scenarios.features import compile_text
from shoecert.scenarios.runner import run_scenario
from shoecert.tools.power import judged_sessions
from shoecert_drivers.tables.engine_table import EngineTable
from shoecert_drivers.tables.simulated import SOUND_TABLES, SimulatedTable
from tests.support import sampled
from tests.wager_games import NEW_RULES, game, profile_file

BETS = ("Perfect Pairs", "21+3", "Bust It")
GAME = game(*BETS, bet_behind="chooses", **NEW_RULES)


class Edited(InProcess):
    """A sound table whose replies pass through a line of Python. `seat` is a record's first."""

    def __init__(self, code, profile=GAME, faults=()):
        super().__init__(SimulatedTable(profile.terms, faults))
        self.code = code

    def exchange(self, line):
        reply = json.loads(super().exchange(line))
        seat = reply["round"]["seats"][0] if "round" in reply else None
        names = {"request": json.loads(line), "reply": reply, "seat": seat, "turn": reply.get("turn")}
        exec(self.code, names)
        return json.dumps(reply).encode()


def deal(cards, actions, **wagers):
    opening = {"op": "deal", "cards": cards.split(), "bets": [{"seat": 1, "stake": "10"} | wagers]}
    return Episode(opening, [Move(1, action, False) for action in actions.split()])


def judged(episode, code="pass", profile=GAME, table=None):
    session = Session(Edited(code, table or profile))
    session.greet()
    went = session.play(episode, "1", None, profile.rules)
    return EpisodeJudge(profile.rules, bound_topics(profile)).judge(went)


# 5H 5D, a coloured pair, doubles to 20 and beats a soft 18. Bob wins 40 and loses his insurance, and Cy wins 20.
FULL = deal(
    "5H AS 5D 7C TS",
    "decline decline double",
    side_bets=[{"name": "Perfect Pairs", "stake": "2"}, {"name": "21+3", "stake": "3"}],
    behind=[
        {"player": "Bob", "stake": "20", "follows": ["double"], "insures": True},
        {"player": "Cy", "stake": "20", "follows": []},
    ],
)
NO_SUITS = "seat['hands'][0]['cards'] = ['5', '5', 'T']; reply['round']['dealer'] = ['A', '7']"


@pytest.mark.parametrize(
    "code",
    [
        "seat['side_bets'].reverse(); seat['behind'].reverse()",
        "seat['side_bets'][0]['name'] = 'PERFECT  pairs'",
        "seat['side_bets'].append({'name': 'Top 3', 'stake': '0', 'returned': '0'})",
        "seat['behind'].reverse(); seat['behind'][0]['player'] = 'u-17'; del seat['behind'][1]['player']",
        "del seat['behind'][0]['follows'], seat['behind'][1]['follows']",
        "reply['round']['currency'] = 'EUR'",
        NO_SUITS,
    ],
)
def test_a_sound_record_may_be_written_in_many_ways(code):
    assert judged(FULL, f"if seat: {code}").status == "passed"


@pytest.mark.parametrize(
    ("code", "wager", "cause"),
    [
        ("del seat['side_bets'][1]", "21+3", "a side bet left out of the record"),
        ("seat['side_bets'][1]['stake'] = '0'", "21+3", "a side bet left out of the record"),
        ("seat['side_bets'].append(seat['side_bets'][0])", "Perfect Pairs", "a side bet that was not placed"),
        (
            "seat['side_bets'].append({'name': 'Top 3', 'stake': '1', 'returned': '0'})",
            "Top 3",
            "a side bet that was not placed",
        ),
        ("seat['side_bets'][1]['name'] = 'Bust It'", "21+3", "a side bet under another name"),
        (
            "seat['side_bets'][0] |= {'stake': '1', 'returned': '13'}",
            "Perfect Pairs",
            "a side bet with another stake",
        ),
        (
            f"{NO_SUITS}; seat['side_bets'][0]['returned'] = '14'",
            "Perfect Pairs",
            "Perfect Pairs (Coloured pair) underpaid",
        ),
        ("del seat['behind'][1]", "bet behind", "a bet behind left out of the record"),
        ("seat['behind'].append(seat['behind'][1])", "bet behind", "a bet behind that was not placed"),
        (
            "seat['behind'][1] |= {'stake': '5', 'returned': '10'}",
            "bet behind",
            "a bet behind with another stake",
        ),
        ("seat['behind'][1]['player'] = 'Bob'", "bet behind", "a bet behind under another player's name"),
        ("seat['behind'][0]['follows'] = []", "bet behind", "a backer's choice recorded wrongly"),
        (
            "del seat['behind'][0]['follows']; seat['behind'][0]['returned'] = '40'",
            "bet behind",
            "a bet behind underpaid",
        ),
        ("del seat['behind'][0]['insurance']", "bet behind", "a bet behind wrongly not insured"),
        (
            "seat['behind'][1]['insurance'] = seat['behind'][0]['insurance']",
            "bet behind",
            "a bet behind wrongly insured",
        ),
    ],
)
def test_a_record_holds_exactly_the_wagers_that_were_placed(code, wager, cause):
    verdict = judged(FULL, f"if seat: {code}")
    assert (verdict.status, [(d.wager, d.cause) for d in verdict.differences]) == ("failed", [(wager, cause)])


@pytest.mark.parametrize(
    "code",
    [
        "del seat['side_bets'][0]['returned']",
        "del seat['behind'][1]['returned']",
        "del seat['behind'][0]['insurance']['returned']",
        "seat['currency'] = 'USD'; seat['side_bets'][0]['currency'] = 'EUR'",
        "seat['hands'][0]['outside_rules'] = 'a bonus'",
    ],
)
def test_a_wager_that_is_not_judged_does_not_pass(code):
    verdict = judged(FULL, f"if seat: {code}")
    assert (verdict.status, verdict.unchecked is not None) == ("unchecked", True)


def test_a_doubt_outlasts_the_later_rounds_of_a_betting_scenario():
    ann = {"player": "Ann", "seat": 1}
    one_round = [
        {"op": "chip", **ann, "amount": "10"},
        {"op": "confirm", "player": "Ann"},
        {"op": "start", "round": "", "cards": ["T", "9", "T", "9"]},
        {"op": "act", "seat": 1, "action": "stand"},
        {"op": "open"},
    ]
    episode = Episode(
        {"op": "reset", "balances": {"Ann": "100"}}, requests=[{"op": "sit", **ann}, *one_round * 2]
    )
    bonus = "if seat and reply['round']['round'] == '1': seat['hands'][0]['outside_rules'] = 'a bonus'"
    assert (judged(episode).status, judged(episode, bonus).status) == ("passed", "unchecked")


TIMES_OUT = deal("4H 9S 5D 9C 2S 8C", "time-out")
BLACKJACK, SIXTEEN = deal("AH AS KD 7C", "decline"), deal("TH AS 6D KC", "decline surrender")


@pytest.mark.parametrize(
    ("episode", "code", "settings", "cause"),
    [
        (TIMES_OUT, "if seat: del seat['hands'][0]['timed_out']", {}, "a time-out left out of the record"),
        (TIMES_OUT, "pass", {"timeout_decision": "stand"}, "a time-out decided wrongly"),
        (TIMES_OUT, "pass", {"timeout_decision": "any"}, "time-out refused wrongly"),
        (TIMES_OUT, "if turn: turn['offered'].append('time-out')", {}, "an unknown offer"),
        (FULL, "if seat: seat['hands'][0]['timed_out'] = True", {}, "a time-out that did not happen"),
        (BLACKJACK, "pass", {"even_money": False}, "even money not offered"),
        (BLACKJACK, "if turn: turn['offered'].append('insure')", {}, "even money offered wrongly"),
        (SIXTEEN, "pass", {"surrender": "late"}, "early surrender not offered"),
    ],
)
def test_a_wrong_turn_or_time_out_is_named(episode, code, settings, cause):
    assert judged(episode).status == "passed"
    assert judged(episode, code, table=GAME.with_settings(settings)).differences[0].cause == cause


@pytest.mark.parametrize(
    ("episode", "settings", "cause"),
    [
        (BLACKJACK, {"even_money": False}, "even money offered, but this game has no even money"),
        (SIXTEEN, {"surrender": "late"}, "early surrender offered, but this game has only late surrender"),
    ],
)
def test_a_turn_that_the_rules_lack_is_named(episode, settings, cause):
    assert judged(episode, profile=GAME.with_settings(settings), table=GAME).differences[0].cause == cause


def test_side_stakes_move_with_their_seat_and_a_backer_keeps_to_the_limits():
    def stakes(least, most):
        (bet,) = within_limits(FULL, (Decimal(least), Decimal(most))).opening["bets"]
        return [each["stake"] for each in (bet, *bet["side_bets"], *bet["behind"])]

    assert stakes(5, 500) == ["10", "2", "3", "20", "20"]
    assert stakes(15, 500) == ["25", "17", "18", "20", "20"]
    assert stakes(25, 40) == ["35", "27", "28", "40", "40"]


@pytest.mark.parametrize(
    "wagers",
    [
        {"side_bets": [{"name": "Top 3", "stake": "1"}]},
        {"side_bets": [{"name": "21+3", "stake": "-1"}]},
        {"side_bets": "21+3"},
        {"behind": [{"player": "Bob", "stake": "0"}]},
        {"behind": [{"player": "Bob", "stake": "5", "follows": [["hit"]]}]},
        {"behind": [{"player": "Bob", "stake": "5", "insures": "yes"}]},
        {"behind": [None]},
    ],
)
def test_the_engines_table_refuses_a_bad_wager(wagers):
    table = EngineTable(GAME.rules)
    assert table.handle(FULL.opening | {"round": "1"})["ok"]
    assert not table.handle(deal("5H AS 5D 7C TS", "", **wagers).opening | {"round": "2"})["ok"]


@pytest.mark.parametrize("sound", sampled(list(SOUND_TABLES)))
@pytest.mark.parametrize(
    "settings", sampled([{}, {"peek": "ace-and-ten", "insurance": False}, {"hole_card": "none"}])
)
def test_a_sound_wallet_passes_under_the_turns_before_play(sound, settings):
    profile = GAME.with_settings({"max_cards": 4, "at_max_cards": "win-always"} | settings)
    table = SimulatedTable(profile.terms, choices=SOUND_TABLES[sound])
    assert {each.status for each in judged_sessions(profile, table, 40, seed=1)} == {"passed"}


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("capability", "tag"),
    [("side-bets", "side-bets"), ("bets-behind", "bets-behind"), ("time-outs", "time-out")],
)
def test_a_table_that_lacks_a_capability_of_the_profile_is_inconclusive(run_on, tmp_path, capability, tag):
    table = Edited(f"if 'capabilities' in reply: reply['capabilities'].remove('{capability}')")
    options = ["--profile", profile_file(tmp_path, *BETS, bet_behind="chooses", **NEW_RULES), "--explore", 20]
    ran = run_on(table, *options, "--seed", 1, "--tags", f"play and ({tag} or push)")
    (reason,) = (each for each in ran.json["reasons"] if each["level"] == "blocking")
    assert (ran.code, f'--tags "not {tag}"' in reason["next_step"]) == (3, True)
    ran = run_on(table, *options, "--seed", 1, "--tags", f"play and push and not {tag}")
    assert (ran.code, f"no-{capability}" in {each["code"] for each in ran.json["reasons"]}) == (0, True)


@pytest.mark.exhaustive
@pytest.mark.parametrize(("unit", "code"), [("1", 0), ("0.01", 1)])
def test_a_table_that_names_its_currency_is_judged_in_it(run_on, tmp_path, unit, code):
    path = profile_file(tmp_path, "Royal Match", bet_behind="follows")
    path.write_text(path.read_text() + "[currency.JPY]\nmax_bet = 500\n")
    pays_so = game("Royal Match", bet_behind="follows", payout_unit=unit, max_bet=500)
    # It deals any stake of a `deal`, whose limits are for shoecert to keep.
    table = Edited("if seat: reply['round']['currency'] = 'JPY'", pays_so)
    more = ["--explore", 40, "--seed", 1] if code == 0 else ["--tags", "play and blackjack-pays"]
    assert run_on(table, "--profile", path, *more).code == code


@pytest.mark.exhaustive
def test_explore_writes_a_scenario_with_the_wager_that_was_wrong(run_on, tmp_path):
    profile = ["--profile", profile_file(tmp_path, *BETS, bet_behind="chooses", **NEW_RULES)]
    wrong = Edited(
        "if seat and seat.get('side_bets') and seat['side_bets'][0]['name'] == '21+3': del seat['side_bets'][0]"
    )
    ran = run_on(
        wrong,
        *profile,
        "--tags",
        "play and bust and not side-bets",
        "--explore",
        40,
        "--seed",
        1,
        "--out",
        tmp_path / "out",
    )
    written = tmp_path / "out/explored.feature"
    assert ran.code == 1
    assert [line.strip() for line in written.read_text().splitlines() if " bets " in line] == [
        'And seat 1 bets 10 on the side bet "21+3"'
    ]
    again = [*profile, "--features", written]
    assert (run_on(Edited("pass"), *again).code, run_on(wrong, *again).code) == (0, 1)


@pytest.mark.exhaustive
@pytest.mark.parametrize("insurance", [True, False])
def test_a_session_cut_at_a_turn_before_play_is_written_as_it_went(insurance):
    profile = game(peek="ace-and-ten", insurance=insurance, **NEW_RULES)
    sessions, found, cuts = defaultdict(list), Difference("decision", None, "", ""), 0
    for verdict in judged_sessions(profile, SimulatedTable(profile.terms), 30, seed=1):
        sessions[verdict.went.round_id.split(".")[0]].append(verdict.went)
    for played in sessions.values():
        (reset, *sent), table = as_sent(played), EngineTable(profile.rules)
        table.handle(reset.request)
        for place, each in enumerate(sent[:150], 1):
            cards = {"cards": stacked_shoe(each.request["cards"], "")} if each.op == "start" else {}
            table.handle(each.request | cards)
            if (
                table.round
                and table.round.turn
                and table.round.turn.offered[0] in ("surrender", "even-money")
            ):
                case, cuts = SessionCase(reset.request["balances"], sent[:place]), cuts + 1
                text = feature_text("Cut", [session_text(profile, bound_topics(profile), case, "Cut", found)])
                outcome = run_scenario(*compile_text(text, Path("cut.feature")), profile.rules)
                assert outcome.status == "passed", str(outcome)
                assert [each["op"] for each in outcome.script.requests[1:]][:place] == [
                    each.op for each in case.sent
                ]
    assert cuts >= 5
