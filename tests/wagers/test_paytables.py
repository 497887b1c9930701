"""Side bets in a profile, and their exact returns."""

import csv
from collections import Counter
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pytest

from shoecert import load_profile
from shoecert.core.side_bet_returns import side_bet_returns, warnings_on
from shoecert_engine.cards import DECK
from shoecert_engine.odds.side_bets import situations
from tests.support import hand, round_of, sampled, seat, write_log
from tests.wagers.support import backer, defined, side, with_bets

RULEBOOKS = Path(__file__).parents[2] / "examples/rulebooks"
PAIRS = '[[side_bet]]\ninclude = "Perfect Pairs"\n'


def saved(folder, text, name="p.toml", extends="live"):
    (folder / name).write_text(f'extends = "{extends}"\n{text}', encoding="utf-8")
    return folder / name


def own(lines, more=""):
    return f'[[side_bet]]\nname = "Own"\ncards = "seat"\n{more}\nlines = [{lines}]\n'


def test_an_included_bet_can_be_altered_again_by_a_later_profile(tmp_path):
    saved(tmp_path, PAIRS + 'also_called = "PP"\npays = { "perfect pair" = "30:1" }', "base.toml")
    profile = load_profile(saved(tmp_path, PAIRS + 'pays = { "Mixed pair" = "push" }', extends="base.toml"))
    assert [line.odds for line in profile.rules.side_bet("pp").lines] == ["30:1", "12:1", "push"]
    assert profile.clause_ids.count("Perfect Pairs") == 1
    assert type(profile).model_validate_json(profile.model_dump_json()).rules == profile.rules


def test_a_name_is_found_however_it_was_typed(tmp_path):
    rules = load_profile(saved(tmp_path, PAIRS + 'name = "Königs Paar"')).rules
    assert rules.side_bet("KO\u0308NIGS\u00a0 paar").name == "Königs Paar"
    assert rules.side_bet("perfectpair") is None


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('[[side_bet]]\ninclude = "Perfect Pears"', "did you mean 'Perfect Pairs'"),
        (PAIRS + 'pays = { "Perfect pear" = "30:1" }', "did you mean 'Perfect pair'"),
        (PAIRS + 'clause = "LIVE-99"', "no clause 'LIVE-99'"),
        (PAIRS + "decks = 6", "move it up"),
        (PAIRS + PAIRS, "two side bets are called"),
        (
            PAIRS + own('{ name = "a", pays = "1:1" }', 'also_called = ["PerfectPair"]'),
            "two side bets are called",
        ),
        ('[[side_bet]]\nname = "Own"', "no cards and no lines"),
        (own('{ name = "a", pays = 25 }'), "side bet 'Own', line 'a', pays: it cannot be '25'"),
        (own('{ name = "a", pays = "1:1", same_color = true }'), "did you mean 'same_colour'"),
        (own('{ name = "a", pays = "1:1", same_suit = "no" }'), "same_suit"),
        (own('{ name = "a", pays = "1:1", ranks = "QH QH" }'), "a suit under"),
        (own('{ name = "a", pays = "1:1", suit = "red" }'), "not a suit"),
        (own('{ name = "a", pays = "1:1" }, { name = "A", pays = "2:1" }'), "two lines are called"),
        (own(", ".join(f'{{ name = "{n}", pays = "1:1" }}' for n in range(41))), "40"),
        ("[currency.JPY]\ndecks = 6", "move decks above"),
        ("[currency.JPY]\nmin_bet = 9\nmax_bet = 8", "under min_bet"),
        ("max_bet = 500\n[currency.JPY]\nmin_bet = 800", "give both under [currency.JPY]"),
        ("[currency.JPY]\nunit = 9", "no setting 'unit'"),
    ],
)
def test_a_bad_definition_is_refused_by_name(cli, tmp_path, text, says):
    ran = cli("rules", "show", "--profile", saved(tmp_path, text))
    assert (ran.code, says in ran.err) == (2, True), ran.err


def test_an_unsound_paytable_is_warned_of(cli, tmp_path):
    lines = (
        '{ name = "Pair", pays = "20:1", same_rank = true }, { name = "Eights", pays = "50:1", ranks = "8 8" }, '
        '{ name = "Three", pays = "9:1", count = 3 }'
    )
    path = saved(tmp_path, own(lines))
    over, hidden, impossible = cli("rules", "show", "--profile", path, "--json").json["warnings"]
    assert f"{100 * 21 * 31 / 415:.4f}%, which is over 100%" in over
    assert "'Eights' can never be reached, since an earlier line" in hidden
    assert "'Three' can never be reached, since no deal" in impossible
    assert hidden in cli("rules", "show", "--profile", path).out
    assert "'Perfect pair' can never" in next(warnings_on(with_bets("Perfect Pairs", decks=1)))
    assert not list(warnings_on(with_bets("Perfect Pairs")))


@pytest.mark.exhaustive
def test_the_returns_are_those_counted_apart(shared):
    with (shared / "data/exact-side-bets.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            given = load_profile(shared / "samples/wagers/side-bets.toml", {"decks": row["decks"]})
            for profile in (given, with_bets(row["side_bet"], decks=row["decks"])):
                found = side_bet_returns(profile)[row["side_bet"]].rtp_percent
                assert found == pytest.approx(float(row["rtp_percent"]), abs=1e-6)


@pytest.mark.parametrize("decks", [1, 3])
def test_the_chances_of_a_pair(decks):
    others = 52 * decks - 1
    due = [(decks - 1) / others, decks / others, 2 * decks / others]
    found = side_bet_returns(with_bets("Perfect Pairs", decks=decks))["Perfect Pairs"]
    assert list(found.lines.values()) == pytest.approx(due, rel=1e-11)


def chances(profile):
    return list(side_bet_returns(profile)["Test"].lines.values())


@pytest.mark.exhaustive
def test_the_chances_on_three_cards_and_the_hole_card_of_one_deck():
    lines = [
        {"straight": True, "same_colour": True, "same_suit": False},
        {"seat_blackjack": True, "dealer_blackjack": True},
        {"bust": True, "suit": "D"},
    ]
    runs = ["A23", "234", "345", "456", "567", "678", "789", "89T", "9TJ", "TJQ", "JQK", "QKA"]
    worth = {rank: 10 if rank in "TJQK" else 1 if rank == "A" else int(rank) for rank in "A23456789TJQK"}
    runs, ways = {frozenset(run) for run in runs}, Counter()
    for cards in permutations(DECK, 3):
        suits, (first, second, up) = {card[1] for card in cards}, (worth[card[0]] for card in cards)
        if frozenset(card[0] for card in cards) in runs and suits in ({"S", "C"}, {"H", "D"}):
            ways[0] += 49
        elif {first, second} == {1, 10}:
            ways[1] += {1: 15, 10: 3}.get(up, 0)
        elif first + second + up > 21 and suits == {"D"}:
            ways[2] += 49
    due = [ways[line] / (52 * 51 * 50 * 49) for line in range(3)]
    assert chances(defined("seat+up", *lines, decks=1)) == pytest.approx(due, rel=1e-10)


def dealt_out(left, size, cards=(), low=0):
    """The chance of each hand that a dealer who hits soft 17 ends with, out of some of the pack."""
    total = low + 10 if low <= 11 and any(card[0] == "A" for card in cards) else low
    if total > 17 or low == 17:
        yield cards, total, Fraction(1)
        return
    for card in [card for card in left if left[card]]:
        chance, points = Fraction(left[card], size), min("A23456789TJQK".index(card[0]) + 1, 10)
        for held, end, rest in dealt_out(left - Counter([card]), size - 1, (*cards, card), low + points):
            yield held, end, chance * rest


@pytest.mark.exhaustive
def test_the_chances_on_the_dealers_suits_and_ranks():
    lines = (
        {"suit": "H", "bust": True},
        {"ranks": "K Q", "same_colour": True},
        {"dealer_blackjack": True, "same_suit": False},
    )
    profile = defined("dealer", *lines, decks=1, dealer_hits_soft_17=True)
    hearts = Counter(card for card in DECK if card[1] == "H")
    busts = sum(chance for _, total, chance in dealt_out(hearts, 52) if total > 21)
    assert chances(profile) == pytest.approx(
        [float(busts), 2 * 4 * 2 / (52 * 51), 2 * 4 * 12 / (52 * 51)], rel=1e-10
    )
    listed = list(situations(profile.rules, profile.rules.side_bets[0]))
    assert sum(each.chance for each in listed) == pytest.approx(1)
    assert all(len(set(each.cards)) == len(each.cards) for each in listed)


@pytest.mark.exhaustive
def test_the_studio_table_returns_what_is_published(cli):
    theory = cli("rtp", "--profile", RULEBOOKS / "studio.toml", "--json").json
    # The studios' help screens give 99.29% for the main game, 95.90% and 96.30%.
    returns = [theory["rtp_percent"], *(each["rtp_percent"] for each in theory["side_bets"].values())]
    assert [round(each, 2) for each in returns] == [99.29, 95.90, 96.30]


@pytest.mark.parametrize("name", sampled(["european", "studio"], quick=0))
def test_an_example_rulebook_is_settled_and_every_clause_has_a_scenario(cli, name):
    profile = load_profile(RULEBOOKS / f"{name}.toml")
    assert (profile.open_settings, profile.departures) == ({}, [])
    assert cli("spec", "lint", "--profile", RULEBOOKS / f"{name}.toml").code == 0


def test_show_and_the_report_give_each_wager_beside_what_was_due(cli, tmp_path):
    name = "<b>PP</b>"
    profile = saved(tmp_path, f'bet_behind = "follows"\n{PAIRS}name = "{name}"')
    played = seat(
        hand("KH KH", "stand", "20"), side_bets=[side(name, "14"), side("Other", "0")], behind=[backer("4")]
    )
    log, out = write_log(tmp_path / "log.jsonl", [round_of("9S TC", played)]), tmp_path / "evidence"
    assert cli("audit", log, "--profile", profile, "--out", out).code == 1
    wagers = [
        (each["outcome"], each["due"], each["paid"])
        for each in cli("show", out, "1", "--json").json["wagers"]
    ]
    assert wagers == [
        ("win", "20", "20"),
        ("Perfect pair, 25:1", "52", "14"),
        ("not checked", None, "0"),
        ("win", "8", "4"),
    ]
    report = (out / "report.html").read_text(encoding="utf-8")
    assert name not in report and "95.9036%" in report
    assert (report.count("(not checked)"), "side bet Other (not checked)" in report) == (1, True)


def test_a_job_refuses_a_run_under_another_paytable(cli, tmp_path):
    played = round_of("9S TC", seat(hand("KH QH", "stand", "20"), side_bets=[side("Perfect Pairs", "0")]))
    log = write_log(tmp_path / "log.jsonl", [played])
    bet = PAIRS + 'clause = "LIVE-22"\n'
    for name, text in (("a", bet), ("b", bet + 'pays = { "Mixed pair" = "5:1" }')):
        assert cli("audit", log, "--profile", saved(tmp_path, text), "--out", tmp_path / name).code == 0
    job = cli("report", tmp_path / "a", tmp_path / "b", "--out", tmp_path / "job", "--json").json
    assert "other-definitions" in [reason["code"] for reason in job["reasons"]]


def test_play_pays_a_side_bet(cli):
    game = "--profile", RULEBOOKS / "studio.toml", "--actions", "stand"
    record = cli("play", "9H TH JH 9C", "--side-bet", "21-3=5", *game, "--json").json
    assert record["seats"][0]["side_bets"] == [{"name": "21+3", "stake": "5", "returned": "205"}]
    assert "depends on suits" in cli("play", "9 Q J 9", "--side-bet", "21+3=5", *game).err
