"""shoecert rules infer"""

import random
import tomllib

import pytest

from shoecert import load_profile
from shoecert.core.paytables import SideBetEntry, shipped_paytables
from shoecert.runs.audit import AuditRun
from shoecert.tools.inference import digest
from shoecert.tools.inference.run import infer
from shoecert.tools.inference.writing import profile_text
from shoecert_drivers.tables.simulated.session import play_session
from tests.support import (
    OUTSIDE_SETTINGS,
    hand,
    judged,
    outside_rounds,
    random_profile,
    round_of,
    seat,
    session,
    settled,
    write_log,
)

WIN = ("T 8", seat(hand("T T", "stand", "20")))
STANDS_ON_SOFT_17 = ("6 A", seat(hand("T 8", "stand", "20")))
HITS_SOFT_17 = ("6 A 4", seat(hand("T 8", "stand", "0")))
SURRENDER = ("T 8", seat(hand("T 6", "surrender", "5")))
THREE_HANDS = (
    "7 T",
    seat(hand("8 T", "split split stand", "20"), hand("8 T", "stand", "20"), hand("8 T", "stand", "20")),
)


def numbered(*rounds, **more):
    return [round_of(*each, number=number, **more) for number, each in enumerate(rounds, 1)]


@pytest.fixture
def log(tmp_path):
    return lambda records: write_log(tmp_path / "rounds.jsonl", records)


@pytest.fixture
def inferred(log):
    return lambda records: infer(AuditRun(logs=[str(log(records))]), {"live": load_profile("live")})


@pytest.mark.parametrize(("seed", "rounds"), [(0, 1), (1, 3), (2, 10), (3, 10), (4, 40), (5, 40), (6, 150)])
@pytest.mark.exhaustive
def test_the_true_value_is_never_ruled_out_and_the_log_passes_the_profile(cli, log, tmp_path, seed, rounds):
    table = random_profile(seed)
    records, _ = session(table, rounds, seed, strategy="random")
    ran = cli("rules", "infer", log(records), "--json", "--out", tmp_path / "found.toml")
    assert ran.code == 0
    for name, setting in ran.json["settings"].items():
        assert table.values[name] in (setting["possible"] or [table.values[name]]), name
    result = judged(records, load_profile(tmp_path / "found.toml"))
    assert (result.verdict, result.findings) == ("PASS", [])


def test_only_what_was_decided_is_a_setting_and_it_has_its_evidence(cli, log):
    ran = cli("rules", "infer", log(numbered(HITS_SOFT_17, HITS_SOFT_17, WIN)), "--profile", "live")
    assert ran.out.startswith('extends = "live"\n')
    assert tomllib.loads(ran.out) == {"extends": "live", "dealer_hits_soft_17": True}
    assert "dealer_hits_soft_17 = true  # false is ruled out by 2 rounds" in ran.out
    assert '#   surrender: "none", "late"' in ran.out
    assert "not a certificate" in ran.out


def test_a_value_that_another_setting_can_make_up_for_is_not_decided(inferred):
    # 3:2 on 5 is 7.50 and 7:5 is 7, so 7 is either one rounded down to a whole unit.
    odds = inferred(numbered(("9 9", seat(hand("A K", "", "12", "5"), stake="5")))).settings["blackjack_pays"]
    assert odds.status == "undecided"
    assert {"3:2", "7:5"} <= set(odds.possible)
    assert "2:1" not in odds.possible


def test_a_narrowed_setting_stays_open_and_still_departs_from_the_rulebook(cli, log, tmp_path):
    out = tmp_path / "found.toml"
    assert cli("rules", "infer", log(numbered(THREE_HANDS)), "--profile", "live", "--out", out).out == ""
    profile = load_profile(out)
    assert profile.open_settings["max_hands"] == (3, 4)
    assert [(each.setting, each.clauses) for each in profile.departures] == [("max_hands", ("LIVE-17",))]


def test_a_dealer_who_does_both_decides_nothing(inferred):
    found = inferred(numbered(*[STANDS_ON_SOFT_17] * 3, *[HITS_SOFT_17] * 2))
    assert (found.exit_code, found.rounds.misfit) == (1, 2)
    assert found.settings["dealer_hits_soft_17"].status == "contested"
    assert "true would fit 2 other rounds and fail 3" in profile_text(found)


def test_one_slip_is_named_and_does_not_hide_the_rule(inferred):
    found = inferred(numbered(*[HITS_SOFT_17] * 9, STANDS_ON_SOFT_17))
    assert tomllib.loads(profile_text(found))["dealer_hits_soft_17"] is True
    assert "but false would fit 1 other round" in profile_text(found)
    assert (found.exit_code, [each.source for each in found.misfits]) == (1, ["rounds.jsonl:10"])


def test_a_rare_late_round_counts_in_a_log_that_is_not_kept_whole(inferred, monkeypatch):
    monkeypatch.setattr(digest, "_AT_RANDOM", 5)
    found = inferred(numbered(*[WIN] * 300, SURRENDER, STANDS_ON_SOFT_17))
    assert (found.rounds.fit, found.rounds.weighed < 20) == (302, True)
    decided = {name: each.value for name, each in found.settings.items() if each.status == "decided"}
    assert decided == {"surrender": "late", "dealer_hits_soft_17": False}


def test_a_round_that_the_digest_missed_is_still_fitted(inferred, monkeypatch):
    monkeypatch.setattr(digest, "_AT_RANDOM", 1)
    monkeypatch.setattr(digest, "_OF_EACH_KIND", 0)
    found = inferred(numbered(*[WIN] * 300, SURRENDER))
    assert (found.exit_code, found.settings["surrender"].value) == (0, "late")


def test_more_copies_than_any_shoe_holds_show_a_shuffle_in_every_round(inferred):
    same_cards = ("TS 8S", seat(hand("TH TD", "stand", "20")))
    assert inferred(numbered(*[same_cards] * 8, shoe="1")).settings["shuffle"].status == "undecided"
    shuffle = inferred(numbered(*[same_cards] * 9, shoe="1")).settings["shuffle"]
    assert (shuffle.status, shuffle.value) == ("decided", "per-round")


def test_a_setting_that_is_given_is_kept(cli, log):
    ran = cli("rules", "infer", log(numbered(SURRENDER, WIN)), "--set", "surrender=none", "--set", "decks=6")
    written = tomllib.loads(ran.out)
    assert (ran.code, written["surrender"], written["decks"]) == (1, "none", 6)


def test_a_profile_file_is_extended_from_where_the_output_lies(cli, log, tmp_path):
    (tmp_path / "house.toml").write_text('extends = "live"\nmin_bet = 25\nseat_order = "descending"\n')
    (tmp_path / "new").mkdir()
    out, records = tmp_path / "new/found.toml", numbered(WIN)
    assert cli("rules", "infer", log(records), "--profile", tmp_path / "house.toml", "--out", out).code == 0
    assert load_profile(out).values["seat_order"] == "descending"
    assert judged(records, load_profile(out)).verdict == "PASS"
    before = out.read_bytes()
    assert (cli("rules", "infer", log(records), "--out", out).code, out.read_bytes()) == (2, before)


def test_one_table_can_be_picked(cli, log):
    path = log(numbered(HITS_SOFT_17, table="a") + numbered(STANDS_ON_SOFT_17, table="b"))
    assert "Tables taken as one: a, b" in cli("rules", "infer", path).out
    assert tomllib.loads(cli("rules", "infer", path, "--table", "a").out)["dealer_hits_soft_17"] is True


def test_text_from_the_log_stays_in_its_comment(inferred):
    overpaid = round_of("T 8", seat(hand("T T", "stand", "35")), number='1\ndecks = 1\x1b"')
    assert tomllib.loads(profile_text(inferred([overpaid]))) == {"extends": "live"}


def test_unreadable_records_are_said_and_alone_give_no_profile(cli, log, tmp_path):
    ran = cli("rules", "infer", log([{"round": "9"}, *numbered(WIN)]))
    assert (ran.code, "could not be judged: 1" in ran.out) == (0, True)
    ran = cli("rules", "infer", log([{"round": "9"}]), "--out", tmp_path / "found.toml")
    assert (ran.code, ran.out, (tmp_path / "found.toml").exists()) == (3, "", False)


def test_the_built_in_profile_that_fits_best_is_chosen(cli, log):
    records, _ = session(settled("online-multihand"), 120)
    assert cli("rules", "infer", log(records), "--json").json["extends"] == "online-multihand"


@pytest.mark.exhaustive
def test_the_outside_simulator_is_described_as_its_author_set_it(inferred, shared):
    found = inferred(list(outside_rounds(shared))[:600])
    assert found.exit_code == 0
    for name in ("dealer_hits_soft_17", "peek", "dealer_draws"):
        assert found.settings[name].possible == [OUTSIDE_SETTINGS[name]]
    # An early surrender that was declined leaves no trace.
    surrender = found.settings["surrender"]
    assert (surrender.status, surrender.value, surrender.possible) == ("decided", "late", ["late", "early"])


def test_a_casinos_bonus_payments_fit_no_profile(cli, shared):
    ran = cli("rules", "infer", shared / "data/live-casino-rounds.jsonl", "--json")
    assert (ran.code, [each["source"][-2:] for each in ran.json["misfits"]]) == (1, [":1", ":2"])


def test_a_log_decides_that_there_is_no_insurance_only_if_it_records_the_offer(inferred):
    def under_an_ace(**offer):
        return inferred(numbered(("A 7", seat(hand("T T", "stand", "20"), **offer)))).settings

    assert under_an_ace(insurance_offered=False)["insurance"].possible == [False]
    silent = under_an_ace()
    assert (silent["insurance"].status, silent["insurance"].value) == ("undecided", True)
    assert "none" in silent["double_on"].possible
    assert silent["split_plays"].status == "not-shown"


def side_bet(cards, returned, name="Perfect Pairs", stake="2"):
    """A round that the seat loses, with one side bet."""
    placed = [{"name": name, "stake": stake, "returned": returned}]
    return "5C 6C TD", seat(hand(cards, "stand", "0"), side_bets=placed)


def backed(*hands, returned, **more):
    return "T 8", seat(*hands, behind=[{"stake": "5", "returned": returned, **more}])


def blackjack(currency, stake, returned):
    return "9 9", seat(hand("A K", "", returned, stake), stake=stake, currency=currency)


DOUBLED = hand("6 5 9", "double", "40", "20")
HOUSE = 'extends = "live"\n[[side_bet]]\ninclude = "Perfect Pairs"\n'


@pytest.fixture
def written(inferred, tmp_path):
    """The inference, the file's keys, and the verdict of the log's audit under that file."""

    def write(*rounds):
        found = inferred(records := numbered(*rounds))
        (tmp_path / "found.toml").write_text(text := profile_text(found), encoding="utf-8")
        return found, tomllib.loads(text), judged(records, load_profile(tmp_path / "found.toml")).verdict

    return write


def test_a_log_of_the_main_game_alone_gets_no_word_on_other_wagers(inferred):
    text = profile_text(inferred(numbered(WIN, SURRENDER)))
    assert [word for word in ("side", "behind", "timeout", "even_money", "currency") if word in text] == []
    assert 'surrender = "late"  # "none" is ruled out by 1 round; "early" fits too' in text


def test_a_profiles_side_bet_gets_the_odds_that_most_payments_show(cli, log, tmp_path):
    (tmp_path / "house.toml").write_text(HOUSE)
    rounds = [side_bet("9H 9S", "26"), *[side_bet("8H 8S", "12")] * 5, side_bet("7H 7D", "26")]
    out = tmp_path / "found.toml"
    ran = cli(
        "rules", "infer", log(numbered(*rounds)), "--profile", tmp_path / "house.toml", "--out", out, "--json"
    )
    assert (ran.code, [each["source"] for each in ran.json["misfits"]]) == (1, ["rounds.jsonl:1"])
    lines = [(each["status"], each["pays"]) for each in ran.json["side_bets"][0]["lines"]]
    assert lines == [("not-seen", "25:1"), ("decided", "12:1"), ("decided", "5:1")]
    assert tomllib.loads(out.read_text())["side_bet"] == [
        {"include": "Perfect Pairs", "pays": {"Mixed pair": "5:1"}}
    ]
    assert ran.json["departures"] == ["Perfect Pairs, Mixed pair at 5:1 departs from Perfect Pairs (6:1)"]


@pytest.mark.parametrize("odd", [("9H 9D", "37.13"), ("9H 9D", "0"), ("9H 8D", "14")])
@pytest.mark.exhaustive
def test_a_payment_that_no_odds_explain_stays_a_misfit(written, odd):
    found, keys, verdict = written(side_bet(*odd), *[side_bet("8H 8S", "14")] * 4)
    assert (found.rounds.misfit, keys["side_bet"], verdict) == (1, [{"include": "Perfect Pairs"}], "FAIL")


def test_rounded_winnings_are_not_taken_for_other_odds(written):
    _, keys, verdict = written(side_bet("9H 7H", "17", "Royal Match", stake="5"))
    assert (keys["side_bet"], verdict) == ([{"include": "Royal Match"}], "PASS")


def test_a_bet_of_an_unknown_name_is_found_by_which_cards_win(written):
    name = 'Twins "\N{GAME DIE}"'
    paid = ("9H 9H", "62"), ("8H 8D", "22"), ("7H 7S", "12"), ("9H 7H", "0"), ("KS QS", "0")
    _, keys, verdict = written(*(side_bet(*each, name) for each in paid))
    (entry,) = keys["side_bet"]
    assert (entry["include"], entry["name"], verdict) == ("Perfect Pairs", name, "PASS")
    assert entry["pays"] == {"Perfect pair": "30:1", "Coloured pair": "10:1", "Mixed pair": "5:1"}


@pytest.mark.parametrize(
    ("name", "paid", "why"),
    [
        ("Under 13", ["2H 3S", "4H 5S", "2H 9S"], "cards"),
        ("Perfect Pairs", ["2H 3S", "4H 5S", "2H 9S"], "cards"),
        ("Perfect Pairs", ["9 9"], "suits"),
        ("x\x1b\ndecks = 1", ["9H 9S", "8H 8S", "7H 7S"], "name"),
    ],
)
def test_a_bet_that_cannot_be_worked_out_is_said_and_not_defined(written, name, paid, why):
    found, keys, _ = written(*(side_bet(cards, "14", name) for cards in paid))
    assert ([bet.why_not for bet in found.side_bets], found.exit_code) == ([why], 0)
    assert not keys.keys() & {"side_bet", "decks"}
    assert "could not be worked out" in profile_text(found)


def test_one_unknown_bet_leaves_its_rounds_unchecked_and_the_other_bet_defined(written):
    found, keys, verdict = written(side_bet("9H 9S", "14"), side_bet("2H 3S", "4", "Under 13"))
    assert (found.rounds.fit, found.rounds.with_unknown_bets, verdict) == (2, 1, "INCONCLUSIVE")
    assert keys["side_bet"] == [{"include": "Perfect Pairs"}]


@pytest.mark.parametrize(
    ("rounds", "value", "verdict"),
    [
        ([backed(DOUBLED, returned="20")], "follows", "PASS"),
        ([backed(DOUBLED, returned="10", follows=[])], "chooses", "PASS"),
        ([*[backed(DOUBLED, returned="20")] * 5, backed(DOUBLED, returned="10")], "follows", "FAIL"),
        ([backed(DOUBLED, returned="10")] * 3, "chooses", "INCONCLUSIVE"),
    ],
)
@pytest.mark.exhaustive
def test_bets_behind_follow_unless_the_log_shows_a_choice(written, rounds, value, verdict):
    _, keys, audited = written(WIN, *rounds)
    assert (keys["bet_behind"], audited) == (value, verdict)


@pytest.mark.parametrize(
    ("cards", "actions", "value"),
    [("5 4", "stand", "stand"), ("5 4 6", "hit stand", "hit-to-11"), ("T 6 9", "hit", "any")],
)
def test_what_a_time_out_decides_is_read_from_the_hands_that_timed_out(written, cards, actions, value):
    found, _, verdict = written(("T 8", seat(hand(cards, actions, "0") | {"timed_out": True})))
    assert (found.settings["timeout_decision"].value, verdict) == (value, "PASS")


@pytest.mark.parametrize(
    ("played", "name", "value"),
    [
        (("A 7", seat(hand("A K", "even-money", "20"))), "even_money", True),
        (("A K", seat(hand("T 6", "surrender", "5"))), "surrender", "early"),
        (("K A", seat(hand("2 3 2 3 4", "hit hit hit", "20"))), "at_max_cards", "win-always"),
    ],
)
@pytest.mark.exhaustive
def test_a_rule_that_holds_against_an_ace_or_a_blackjack_is_found(written, played, name, value):
    _, keys, verdict = written(WIN, played)
    assert (keys[name], verdict) == (value, "PASS")


def test_rounding_to_a_whole_yen_is_not_the_tables_unit(written):
    found, keys, verdict = written(*[blackjack("JPY", "101", "252")] * 3)
    assert (found.settings["payout_unit"].value, "currency" in keys, verdict) == ("0.01", False, "PASS")


@pytest.mark.exhaustive
def test_a_currency_with_a_unit_or_limits_of_its_own_gets_them_and_the_table_does_not(written):
    forints, coins = blackjack("HUF", "101", "252"), blackjack("BTC", "0.001", "0.0025")
    found, keys, verdict = written(*[forints] * 6, blackjack("EUR", "5.5", "13.75"), coins)
    assert (found.settings["payout_unit"].value, found.settings["min_bet"].value, verdict) == (
        "0.01",
        "5",
        "PASS",
    )
    assert keys["currency"] == {
        "HUF": {"payout_unit": "1"},
        "BTC": {"min_bet": "0.001", "payout_unit": "0.0001"},
    }


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", (0, 2, 4))
def test_a_table_with_every_wager_is_described_and_its_log_passes(cli, log, tmp_path, seed):
    chooser = random.Random(seed)
    entries = [
        SideBetEntry(
            include=bet.name, name=f"bet {n}", pays={bet.lines[-1].name: chooser.choice(["3:1", "7:2"])}
        )
        for n, bet in enumerate(chooser.sample([b for b in shipped_paytables() if b.name != "Any Pair"], 3))
    ]
    table = random_profile(seed).with_side_bets(entries)
    records = [each.record for each in play_session(table.terms, 120, seed, every_side_bet=True)]
    ran = cli("rules", "infer", log(records), "--json", "--out", tmp_path / "found.toml")
    assert (ran.code, judged(records, load_profile(tmp_path / "found.toml")).verdict) == (0, "PASS")
    for name, setting in ran.json["settings"].items():
        assert table.values[name] in (setting["possible"] or [table.values[name]]), name
    true = {(bet.name, line.name): line.pays for bet in table.side_bets for line in bet.lines}
    decided = [
        (b["name"], line) for b in ran.json["side_bets"] for line in b["lines"] if line["status"] == "decided"
    ]
    assert len(decided) >= 3
    assert [line["pays"] for _, line in decided] == [true[name, line["name"]] for name, line in decided]


@pytest.mark.exhaustive
def test_a_casinos_side_bets_are_found_by_their_names(cli, shared):
    found = cli("rules", "infer", shared / "data/live-casino-rounds.jsonl", "--json").json["side_bets"]
    seen = {
        (bet["name"], each["name"], each["pays"])
        for bet in found
        for each in bet["lines"]
        if each["explained"]
    }
    assert seen == {
        ("21+3", "Straight", "10:1"),
        ("21+3", "Flush", "5:1"),
        ("Perfect Pairs", "Perfect pair", "25:1"),
    }
