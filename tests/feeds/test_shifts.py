"""Simulated shifts over many seeds: each breach blames its own round, and a bad delivery blames nobody."""

import random

import pytest

from shoecert import load_profile
from shoecert.judge.recorded import RecordedPlay, binding_limits
from shoecert.runs.audit import judge_play
from shoecert_drivers.shoes.events import CardRead
from shoecert_drivers.tables.simulated import BREACHES, play_shift
from tests.drivers.logs.support import EXAMPLES
from tests.feeds.support import entries_of, found, judged
from tests.support import random_profile, sampled, settled

HOUSE = {"burn_new_shoe": 1, "burn_new_dealer": 1, "max_penetration": 75, "rounds_after_cut_card": 0}
HOUSE |= {"decision_seconds": 15}
LIVE = settled(**HOUSE)
IN_A_ROUND = [name for name, breach in BREACHES.items() if breach.setting in (None, "decision_seconds")]


def game(seed):
    """Any mix of settings, and now and then the studio's side bets and bets behind."""
    if seed % 4 == 3:
        studio = load_profile(str(EXAMPLES.parent / "rulebooks/studio.toml"))
        return studio.with_settings({name: studio.values[name] for name in studio.open_settings} | HOUSE)
    return random_profile(seed).with_settings(HOUSE) if seed else LIVE


def rows_of(shift):
    return [event for played in shift for event in played.events]


@pytest.mark.parametrize("seed", sampled(range(40)))
def test_a_sound_shift_raises_nothing_with_its_shoe(seed):
    profile = game(seed)
    shift = list(
        play_shift(profile.terms, 100, seed, strategy=("sensible", "random")[seed % 2], void_share=0.03)
    )
    entries = entries_of(rows_of(shift))
    read = [
        [CardRead(card, burn=True) for card in each.burned] + [*map(CardRead, each.cards)] for each in shift
    ]
    result = judge_play(RecordedPlay(lambda: entries, lambda: read, binding_limits(profile)), profile)
    assert result.findings == []
    # The event log has no place for a backer's choice.
    assert result.rounds.unchecked == 0 or profile.rules.bet_behind == "chooses"


@pytest.mark.parametrize("seed", sampled(range(12)))
def test_each_breach_blames_its_own_round_and_no_other(seed):
    profile = game(seed)
    names = random.Random(seed).sample(IN_A_ROUND, len(IN_A_ROUND))
    shift = list(
        play_shift(
            profile.terms,
            200,
            seed,
            breaches={5 * n + 2: name for n, name in enumerate(names)},
            strategy="random",
        )
    )
    breaches = {each.record["round"]: BREACHES[each.breach] for each in shift if each.breach}
    assert seed or len(breaches) == len(names)
    findings = found(judged(rows_of(shift), profile))
    assert {(name, kind) for name, kind, _ in findings} == {(name, "procedure") for name in breaches}
    if profile.name == "live":
        assert {(name, "procedure", breach.clause) for name, breach in breaches.items()} <= set(findings)


def _late(chance, rows):
    rows.insert(chance.randrange(place := chance.randrange(len(rows)), len(rows)), rows.pop(place))


def _twice(chance, rows):
    place = chance.randrange(len(rows))
    again = chance.choice([place + 3, chance.randrange(place, len(rows)) + 3])
    rows[again:again] = rows[place : place + chance.randint(1, 3)]


def _lost(chance, rows):
    del rows[chance.randrange(1, len(rows) - 1)]


@pytest.mark.parametrize("seed", sampled(range(10), quick=0))
@pytest.mark.parametrize(("spoil", "ids"), [(_late, False), (_twice, True), (_twice, False), (_lost, True)])
def test_a_bad_delivery_fails_no_sound_round_and_passes_no_breach(seed, spoil, ids):
    profile, chance = game(seed), random.Random(seed)
    breaches = {4 * n + 1: name for n, name in enumerate(chance.sample(IN_A_ROUND, 10))}
    shift = list(play_shift(profile.terms, 60, seed, breaches=breaches))
    rows = [{key: value for key, value in row.items() if ids or key != "id"} for row in rows_of(shift)]
    if spoil is _late:
        # Only the order of rows tells events of one time apart, so each is given a time of its own.
        rows = [
            row | {"time": f"{row['time'][:-1]}{place % 1000:03}Z"}
            for each in shift
            for place, row in enumerate(each.events)
        ]
    for _ in range(40):
        spoil(chance, rows)
    statuses, entries = {}, entries_of(rows)
    play = RecordedPlay(lambda: entries, None, binding_limits(profile))
    judge_play(play, profile, on_round=lambda verdict: statuses.update({verdict.entry.round: verdict.status}))
    for each in shift:
        assert statuses[each.record["round"]] != ("passed" if each.breach else "failed"), each.record["round"]
    assert list(statuses.values()).count("passed") >= 5
