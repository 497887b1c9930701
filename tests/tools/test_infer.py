"""shoecert rules infer"""

import tomllib

import pytest

from shoecert import load_profile
from shoecert.runs.audit import AuditRun
from shoecert.tools.inference import digest
from shoecert.tools.inference.run import infer
from shoecert.tools.inference.writing import profile_text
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
    for name in ("dealer_hits_soft_17", "peek", "dealer_draws", "surrender"):
        assert found.settings[name].possible == [OUTSIDE_SETTINGS[name]]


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
