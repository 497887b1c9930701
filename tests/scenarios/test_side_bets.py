"""The scenarios that are generated from a profile's side bets."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from decimal import Decimal
from functools import cache
from random import Random

import pytest

from shoecert import load_profile
from shoecert.core.paytables import SideBetEntry, shipped_paytables
from shoecert.scenarios.clauses import traced
from shoecert.scenarios.features import built_in_features
from shoecert.scenarios.generated import generated_feature, generated_scenarios
from shoecert.scenarios.runner import run_scenario
from shoecert.scenarios.selection import select
from shoecert_engine.odds.side_bets import odds_of
from tests.support import random_profile, sampled, write_features

PAIRS = 'extends = "live"\n[[side_bet]]\ninclude = "Any Pair"\n'
SUITED = [{"name": "Suited", "pays": "5:2", "same_suit": True}]
NAMES = ['say "when" | <now> #1', "engine", "Hot 3", "@x \\n", "paytable"]


def having(*entries, base=None, **settings):
    entries = [{"include": each} if isinstance(each, str) else each for each in entries]
    return (base or load_profile("live", settings)).with_side_bets(SideBetEntry(**each) for each in entries)


def played(profile):
    """Each generated scenario with its rounds. All must hold."""
    scenarios = traced(generated_scenarios(built_in_features(), profile), profile)
    outcomes = [run_scenario(each, profile.rules) for each in scenarios]
    assert [str(each) for each in outcomes if each.status != "passed"] == []
    return [(each.scenario, each.script.rounds) for each in outcomes]


@cache
def shipped(name):
    """Each scenario of one seat with this bet alone: its round, its seat, and what the bet wins for each unit."""
    found = []
    for scenario, (round_, *later) in played(having(name, surrender="late")):
        if not later and len(round_.seats) == 1:
            (seat,) = round_.seats
            how, amount = re.search(r"(wins|loses|pushes) ?(\S*) on the", scenario.steps[-1].text).groups()
            odds = -1 if how == "loses" else Decimal(amount or 0) / Decimal(seat.side_bets[0].stake)
            found.append((scenario, round_, seat, odds))
    return found


def ranks(cards):
    return "".join(card[0] for card in cards)


def test_pairs_are_tried_in_every_rank_and_suit_and_a_ten_is_no_king():
    cases = [(seat.cards[:2], odds) for _, _, seat, odds in shipped("Perfect Pairs")]
    for (one, other), odds in cases:
        alike = (one[1:] in "HD") == (other[1:] in "HD")
        assert odds == (-1 if one[0] != other[0] else 25 if one == other else 12 if alike else 6)
    for due in (25, 12, 6):
        assert {cards[0][0] for cards, odds in cases if odds == due} == set("A23456789TJQK")
    assert len({frozenset(card[1] for card in cards) for cards, odds in cases if odds > 0}) == 4 + 6
    assert any(re.fullmatch("T[JQK]|[JQK]T", ranks(cards)) for cards, _ in cases)


def test_the_bet_is_tried_whatever_the_hand_does():
    paid = [(round_, seat) for _, round_, seat, odds in shipped("Perfect Pairs") if odds > 0]
    assert {"split", "hit", "double", "surrender", "insure"} <= {
        d for _, seat in paid for d in seat.decisions
    }
    assert any(re.fullmatch("A[TJQK]", ranks(round_.dealer)) for round_, _ in paid)


def test_each_line_and_one_loss_is_on_the_paytable():
    marked = [odds for scenario, *_, odds in shipped("Perfect Pairs") if "paytable" in scenario.tags]
    assert marked == [25, 12, 6, -1]


@pytest.mark.exhaustive
def test_runs_are_tried_in_every_order_and_round_the_ace():
    cases = [((*seat.cards[:2], round_.dealer[0]), odds) for _, round_, seat, odds in shipped("21+3")]
    ladder = "A23456789TJQKA"
    runs = {frozenset(ladder[start : start + 3]) for start in range(12)}
    for due in (10, 40):
        assert {frozenset(ranks(cards)) for cards, odds in cases if odds == due} == runs
    middle = [ranks(cards) for cards, odds in cases if odds == 10 and "A" not in ranks(cards)]
    assert len({tuple(sorted(run, key=ladder.index).index(rank) for rank in run) for run in middle}) >= 5
    assert {odds for cards, odds in cases if set(ranks(cards)) == set("KA2")} & {-1, 5}
    assert not {odds for cards, odds in cases if set(ranks(cards)) == set("KA2")} - {-1, 5}
    # The hole card would have made a flush that the up card does not.
    assert any(
        odds == -1 and {card[1:] for card in seat.cards[:2]} == {round_.dealer[1][1:]}
        for _, round_, seat, odds in shipped("21+3")
    )


@pytest.mark.exhaustive
def test_the_dealer_plays_out_for_a_bet_on_the_dealer():
    cases = shipped("Bust It")
    by_count = {3: 1, 4: 2, 5: 9, 6: 50, 7: 100, 8: 250, 9: 250, 10: 250}
    assert {(len(round_.dealer), odds) for _, round_, _, odds in cases if odds > 0} >= set(by_count.items())
    no_hand_waits = Counter(
        "blackjack" if odds == 0 else seat.decisions[-1]
        for _, round_, seat, odds in cases
        if len(round_.dealer) > 2 and (odds == 0 or seat.decisions[-1] in ("hit", "surrender"))
    )
    assert no_hand_waits.keys() == {"blackjack", "hit", "surrender"}


def test_a_name_stays_text_and_leads_to_its_own_clause():
    profile = having(*({"name": name, "cards": "seat", "lines": SUITED} for name in NAMES[:2]))
    found = [scenario for scenario, _ in played(profile)]
    assert not any(each.engine_only for each in found)
    for scenario in found:
        bets = {name for name in NAMES if any(f'"{name}"' in step.text for step in scenario.steps)}
        assert scenario.clauses == (tuple(bets) if len(bets) == 1 else ())


def test_one_deck_deals_no_card_twice_and_a_line_that_it_cannot_pay_is_said():
    profile = having("Any Pair", decks=1)
    for _, rounds in played(profile):
        for round_ in rounds:
            suited = [card for card in (*round_.cards, *round_.dealer_would_draw) if card[1:]]
            assert len(set(suited)) == len(suited)
    (note,) = generated_feature(built_in_features(), profile).never_paid
    assert '"Suited pair" of the side bet "Any Pair" is never paid' in note


def test_they_come_with_the_built_in_features_alone(tmp_path):
    profile, own = having("Any Pair"), [write_features(tmp_path, "a.feature")]
    assert select(own, profile, "side-bets") == select(own, load_profile("live"), "side-bets") == []
    assert len(select([*own, *built_in_features()], profile, "paytable")) == 3


@pytest.mark.exhaustive
def test_evidence_keeps_the_text_and_verifies_from_it(cli, tmp_path, monkeypatch):
    (game := tmp_path / "game.toml").write_text(PAIRS)
    ran = cli("spec", "run", "--profile", game, "--tags", "Any Pair", "--json", "--out", tmp_path / "out")
    assert (ran.code, ran.json["clauses"]["Any Pair"]["passed"] >= 40) == (0, True)
    kept = (tmp_path / "out/features/generated/side_bets.feature").read_text("utf-8")
    assert kept == cli("spec", "side-bets", "--profile", game).out
    unkept = cli("spec", "run", "--profile", game, "--tags", "Any Pair", "--json")
    assert unkept.json["scenario_results"] == ran.json["scenario_results"]
    monkeypatch.delattr("shoecert.scenarios.side_bets.feature.side_bet_feature")
    assert cli("verify", tmp_path / "out").code == 0


@pytest.mark.exhaustive
def test_lint_covers_each_bet_and_reads_the_printed_file(cli, tmp_path):
    entries = (f"[[side_bet]]\ninclude = 'Any Pair'\nname = {json.dumps(name)}\n" for name in NAMES)
    (game := tmp_path / "game.toml").write_text('extends = "live"\ndecks = 1\n' + "".join(entries))
    report = cli("spec", "lint", "--profile", game, "--json").json
    assert (report["problems"], len(report["notes"])) == ([], len(NAMES))
    counts = [row["applicable"] for row in report["coverage"] if row["clause"] in NAMES]
    assert len(counts) == len(NAMES)
    assert all(30 < count <= 120 for count in counts)
    (file := tmp_path / "x.feature").write_text(cli("spec", "side-bets", "--profile", game).out, "utf-8")
    assert cli("spec", "run", "--profile", game, "--features", file).code == 0
    assert cli("spec", "side-bets").code == 2


@pytest.mark.exhaustive
def test_the_text_is_the_same_in_every_process(tmp_path):
    (game := tmp_path / "game.toml").write_text(PAIRS + '[[side_bet]]\ninclude = "21+3"\n')
    command = [sys.executable, "-m", "shoecert", "spec", "side-bets", "--profile", game]
    one, other = (
        subprocess.run(
            command, check=True, capture_output=True, env=os.environ | {"PYTHONHASHSEED": seed}
        ).stdout
        for seed in "12"
    )
    assert one == other != b""


@pytest.mark.exhaustive
def test_they_hold_under_every_reading_of_the_open_settings():
    profile, rng = having(*(each.name for each in shipped_paytables())), Random(1)
    scenarios = [scenario for scenario, _ in played(profile)]
    for _ in range(5):
        rules = profile.rules.changed(
            **{name: rng.choice(all_) for name, all_ in profile.open_settings.items()}
        )
        statuses = Counter(run_scenario(each, rules).status for each in scenarios)
        assert (statuses["failed"], statuses["passed"] > 0.95 * len(scenarios)) == (0, True)


def random_bet(rng, name, cards):
    size = {"seat": 2, "seat+up": 3, "dealer": rng.randint(2, 5)}[cards]
    flags = (
        "same_rank",
        "same_suit",
        "same_colour",
        "straight",
        "bust",
        "seat_blackjack",
        "dealer_blackjack",
    )

    def conditions():
        every = {flag: rng.random() < 0.7 for flag in flags} | {
            "ranks": " ".join(rng.choices("A2678TQK", k=size)),
            "suit": rng.choice("SHDC"),
            "total": rng.randint(12, 26),
            "count": rng.randint(2, 8),
            "count_from": rng.randint(2, 12),
        }
        return dict(rng.sample(sorted(every.items()), rng.choice((0, 1, 1, 1, 2, 2, 2, 2, 3, 3))))

    odds = ("push", "1:1", "5:2", "7:3", "30:1", "1:2")
    lines = [{"name": f"L{n}", "pays": rng.choice(odds), **conditions()} for n in range(rng.randint(1, 8))]
    return {"name": name, "cards": cards, "lines": lines}


@pytest.mark.parametrize("seed", sampled(range(8), quick=0))
def test_any_definition_gets_true_scenarios_for_every_line_that_can_be_paid(seed):
    rng = Random(seed)
    base = random_profile(seed).with_settings({"decks": rng.choice((1, 1, 2, 8))})
    kinds = ("seat", rng.choice(("seat+up", "dealer")))
    profile = having(*(random_bet(rng, cards, cards) for cards in kinds), base=base)
    found = played(profile)
    for round_ in (each for _, rounds in found for each in rounds):
        cards = (*round_.cards, *round_.dealer_would_draw)
        assert max(Counter(ranks(cards)).values()) <= 4 * profile.rules.decks
        assert max(Counter(card for card in cards if card[1:]).values(), default=0) <= profile.rules.decks
    for bet in profile.rules.side_bets:
        own = [scenario for scenario, _ in found if scenario.clauses == (bet.name,)]
        marked = {
            name for each in own if "paytable" in each.tags for name in re.findall(r'"(L\d)"', each.name)
        }
        assert marked == {line.name for line, chance in odds_of(profile.rules, bet).chances.items() if chance}
        assert len(own) <= 120
