import pytest

from shoecert import Profile, load_profile
from shoecert_engine import InputError
from shoecert_engine.topics import PLAYING_TOPICS


@pytest.mark.parametrize(
    ("name", "clauses", "defects", "seats", "per_player"),
    [
        ("live", 28, 4, 7, 1),
        ("live-vip", 42, 8, 7, 3),
        ("online", 23, 5, 1, 1),
        ("online-multihand", 24, 5, 3, 3),
    ],
)
def test_built_in_profiles(name, clauses, defects, seats, per_player):
    profile = load_profile(name)
    assert (len(profile.clauses), len(profile.defects)) == (clauses, defects)
    assert (profile.rules.seats, profile.rules.seats_per_player) == (seats, per_player)
    shown_by_play = {clause for topic in PLAYING_TOPICS for clause in profile.topics.get(topic, ())}
    assert shown_by_play == {clause.id for clause in profile.clauses if clause.kind == "play"}
    assert Profile.model_validate_json(profile.model_dump_json()).rules == profile.rules


def test_a_setting_is_open_until_the_user_gives_it(tmp_path):
    (tmp_path / "house.toml").write_text('extends = "live"\npeek = "ace"\npayout_unit = 0.5\n')
    (tmp_path / "table.toml").write_text('extends = "house.toml"\nblackjack_pays = "6:5"\n')
    profile = load_profile(tmp_path / "table.toml", ["decks=6"])
    origins = {name: profile.settings[name].origin for name in ("peek", "decks", "rounding", "max_hands")}
    assert origins == {"peek": "profile", "decks": "--set", "rounding": "assumed", "max_hands": "stated"}
    assert profile.values["payout_unit"] == "0.5"
    assert [str(d) for d in profile.departures] == ['blackjack_pays = "6:5" departs from LIVE-21 ("3:2")']


@pytest.mark.parametrize(
    ("assignment", "words"),
    [
        ("peak=ace", ["'peak'", "'peek'"]),
        ("peek=ace-or-ten", ["peek", "'ace-or-ten'", "'ace-and-ten'"]),
        ("decks=9", ["decks", "'9'", "value is 8"]),
        ("max_cards=2", ["max_cards", "value is 3"]),
        ("stand_on_21=yes", ["stand_on_21", "true or false"]),
        ("blackjack_pays=1.5", ["blackjack_pays", "'3:2'"]),
        ("blackjack_pays=3:0", ["blackjack_pays", "ratio"]),
        ("payout_unit=0", ["payout_unit", "above zero"]),
        ("max_bet=2", ["max_bet", "value is 5"]),
        ("decks", ["NAME=VALUE"]),
    ],
)
def test_a_bad_setting_names_itself_and_the_nearest_valid_one(assignment, words):
    with pytest.raises(InputError) as error:
        load_profile("live", [assignment])
    assert all(word in str(error.value) for word in words), error.value


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('extends = "p.toml"', "extends itself"),
        ('extends = "lvie"', "did you mean 'live'"),
        ('extend = "live"', "did you mean 'extends'"),
        ('peek = "ace"', "extends"),
        ('format = 2\nextends = "live"', "format 2"),
        ('extends = "live"\npeek = ace', "line 2"),
        ('[[clause]]\nid = " "\ntext = "x"', "a clause id is"),
        ('[[clause]]\nid = "1"\ntext = "x"\n' * 2, "2 clauses have the id '1'"),
        ('extends = "live"\n[topics]\nwin = ["LIVE-99"]', "no clause 'LIVE-99'"),
    ],
)
def test_a_bad_profile_file_says_why(tmp_path, content, words):
    (tmp_path / "p.toml").write_text(content)
    with pytest.raises(InputError, match=words):
        load_profile(tmp_path / "p.toml")
