"""Which values contradict which clauses. The tables are read off the clauses' wording, and not off the rule files."""

import pytest

from shoecert.core.profile import Profile, load_profile
from shoecert_engine.errors import InputError
from shoecert_engine.settings import SETTINGS

# Each setting's values that contradict clauses. Every other value contradicts none.
LIVE = {
    "blackjack_pays": [(lambda v: v != "3:2", "LIVE-21")],
    "insurance": [(lambda v: not v, "LIVE-25")],
    "insurance_pays": [(lambda v: v != "2:1", "LIVE-27")],
    "dealer_hits_soft_17": [(bool, "LIVE-20")],
    "hole_card": [(lambda v: v == "none", "LIVE-05")],
    "split_by": [(lambda v: v == "rank", "LIVE-13")],
    "max_hands": [(lambda v: v == 1, "LIVE-13"), (lambda v: v > 2, "LIVE-17")],
    "split_21_is_blackjack": [(bool, "LIVE-16")],
    "resplit_aces": [(bool, "LIVE-17")],
    "hit_split_aces": [(bool, "LIVE-15")],
    "double_split_aces": [(bool, "LIVE-15")],
    "double_on": [(lambda v: v != "any", "LIVE-12")],
    "surrender": [(lambda v: v != "none", "LIVE-10")],
    "max_cards": [(bool, "LIVE-11")],
    "at_max_cards": [(lambda v: v != "stand", "LIVE-11")],
    "payout_unit": [(lambda v: v == "5", "LIVE-21"), (lambda v: v == "5", "LIVE-22")],
    "seats": [(lambda v: v != 7, "LIVE-01")],
    "seats_per_player": [(lambda v: v != 1, "LIVE-01")],
    "betting_seconds": [(lambda v: v == 0, "LIVE-03")],
}
VIP = LIVE | {
    "seats_per_player": [(lambda v: v != 3, "VIP-02")],
    "idle_rounds": [(lambda v: v == 0, "VIP-04")],
    "unseat_lock_seconds": [(lambda v: v != 10, "VIP-10")],
}
ONLINE = {
    "blackjack_pays": [(lambda v: v != "3:2", "ONLINE-21")],
    "insurance": [(lambda v: not v, "ONLINE-15")],
    "insurance_pays": [(lambda v: v != "2:1", "ONLINE-16")],
    "dealer_hits_soft_17": [(bool, "ONLINE-13")],
    "peek": [(lambda v: v == "never", "ONLINE-15")],
    "hole_card": [(lambda v: v == "none", "ONLINE-05")],
    "dealer_draws": [(lambda v: v == "if-hands-remain", "ONLINE-11")],
    "max_hands": [(lambda v: v == 1, "ONLINE-08")],
    "resplit_aces": [(bool, "ONLINE-19")],
    "hit_split_aces": [(bool, "ONLINE-18")],
    "double_split_aces": [(bool, "ONLINE-17")],
    "double_on": [(lambda v: v != "any", "ONLINE-10")],
    "surrender": [(lambda v: v != "none", "ONLINE-07")],
    "max_cards": [(lambda v: v not in (8, 10), "ONLINE-20")],
    "payout_unit": [(lambda v: v == "5", "ONLINE-21"), (lambda v: v == "5", "ONLINE-22")],
    "chips": [(lambda v: v != "1 5 25 100 500 1000 5000 10000", "ONLINE-03")],
}
MULTIHAND = ONLINE | {name: [(lambda v: v != 3, "ONLINE-24")] for name in ("seats", "seats_per_player")}
MORE_VALUES = {
    "payout_unit": ["0.001", "5"],
    "max_cards": [3, 12],
    "chips": ["any", "1 2", "1 5 25 100 500 1000 5000 10000"],
    "betting_seconds": [0, 12, 20, 60],
    "unseat_lock_seconds": [0, 5, 10],
}


def departures(profile):
    return {each.setting: list(each.clauses) for each in profile.departures}


@pytest.mark.parametrize(
    ("name", "table"),
    [("live", LIVE), ("live-vip", VIP), ("online", ONLINE), ("online-multihand", MULTIHAND)],
)
def test_every_value_of_every_setting_departs_from_the_clauses_that_it_contradicts(name, table):
    profile = load_profile(name)
    assert not profile.departures
    for key, setting in SETTINGS.items():
        for value in (setting.default, *setting.values, *setting.usual, *MORE_VALUES.get(key, ())):
            broken = [clause for contradicts, clause in table.get(key, ()) if contradicts(value)]
            assert departures(profile.with_settings({key: value})) == ({key: broken} if broken else {}), value


@pytest.mark.parametrize(
    "assignment", ["blackjack_pays=15:10", "insurance_pays=4:2", "chips=10000 5000 1000 500 100 25 5 1.00"]
)
def test_another_spelling_of_the_value_is_no_departure(assignment):
    assert not load_profile("online", [assignment]).departures


def test_a_departure_says_what_the_clause_allows_and_survives_storing():
    profile = load_profile("live", ["hole_card=none", "max_hands=1"])
    assert sorted(map(str, Profile.model_validate_json(profile.model_dump_json()).departures)) == [
        'hole_card = "none" departs from LIVE-05 ("second" or "first")',
        "max_hands = 1 departs from LIVE-13 (at least 2)",
    ]


HOUSE = """
extends = "live"
inherit_clauses = false
[stated]
blackjack_pays = "6:5"
rounding = "up"
[assumed]
peek = { default = "never", readings = ["ace"] }
[[clause]]
id = "1"
text = "A blackjack pays 6 to 5. The dealer may look under an ace. The least bet is shown at the table."
settings = ["blackjack_pays", "peek", "min_bet"]
[[clause]]
id = "2"
text = "Six to eight decks are used, and no bet is over 500."
allows = { decks = { least = 6, most = 8 }, max_bet = { most = 500 } }
"""


@pytest.mark.parametrize(
    ("assignment", "clause"),
    [
        ("blackjack_pays=3:2", "1"),
        ("peek=ace-and-ten", "1"),
        ("decks=4", "2"),
        ("max_bet=none", "2"),
        ("peek=ace", None),
        ("decks=6", None),
        ("min_bet=25", None),
        ("rounding=down", None),
        ("hole_card=none", None),
        ("dealer_hits_soft_17=true", None),
    ],
)
def test_a_clients_rulebook_has_departures_from_its_own_clauses_alone(tmp_path, assignment, clause):
    (tmp_path / "house.toml").write_text(HOUSE)
    profile = load_profile(tmp_path / "house.toml", ["max_bet=500", assignment])
    assert departures(profile) == ({assignment.partition("=")[0]: [clause]} if clause else {})


@pytest.mark.parametrize(
    ("lines", "found"),
    [
        ('[stated]\nblackjack_pays = "6:5"', {"blackjack_pays": ["LIVE-21"]}),
        ('[assumed]\nhole_card = { default = "none" }', {"hole_card": ["LIVE-05"]}),
        ('[assumed]\nsplit_by = { default = "rank", readings = ["value"] }', {"split_by": ["LIVE-13"]}),
        ('[stated]\nblackjack_pays = "6:5"\n[[clause]]\nid = "LIVE-21"\ntext = "6 to 5."', {}),
    ],
)
def test_an_inherited_clause_holds_until_it_is_replaced(tmp_path, lines, found):
    (tmp_path / "own.toml").write_text(f'extends = "live"\n{lines}')
    assert departures(load_profile(tmp_path / "own.toml")) == found


@pytest.mark.parametrize(
    ("allows", "words"),
    [
        ('peak = ["ace"]', "did you mean 'peek'"),
        ('peek = ["aces"]', "peek cannot be 'aces'"),
        ("peek = { most = 2 }", "list the values"),
        ("decks = { most = 'many' }", "allows.decks"),
    ],
)
def test_a_clause_that_allows_nonsense_is_refused(tmp_path, allows, words):
    (tmp_path / "own.toml").write_text(f'[[clause]]\nid = "1"\ntext = "x"\nallows = {{ {allows} }}')
    with pytest.raises(InputError, match=words):
        load_profile(tmp_path / "own.toml")


def test_scenarios_that_a_setting_rules_out_do_not_fail_where_it_is_no_departure(cli):
    ran = cli("spec", "run", "--profile", "online", "--set", "seats=3", "--tags", "betting", "--json")
    assert (ran.code, ran.json["departures"]) == (0, [])
