"""Where the faults in side bets, bets behind and the later settings apply."""

from random import Random

import pytest

from shoecert_drivers.tables.simulated import FAULTS, play_session
from tests.drivers.simulated_wagers import WAGER_FAULTS, line, side_bet, terms
from tests.support import random_profile, sampled

SUITED_PAIR = line("25:1", same_rank=True, same_suit=True)
PAIR = line("6:1", same_rank=True)


@pytest.mark.parametrize(
    ("name", "cards", "lines", "shows", "hidden"),
    [
        ("last-line-paid", "seat", [SUITED_PAIR, PAIR], {"decks": 2}, {"decks": 1}),
        ("stake-kept", "seat+up", [SUITED_PAIR], {"decks": 3}, {"decks": 2}),
        ("stake-kept", "dealer", [line("9:1", ranks="2 2 2 2 2 7")], {"decks": 2}, {"decks": 1}),
        (
            "stake-kept",
            "dealer",
            [line("9:1", ranks="A 6")],
            {"dealer_hits_soft_17": False},
            {"dealer_hits_soft_17": True},
        ),
        ("lost-on-split", "seat", [line("9:1", ranks="K Q")], {"split_by": "value"}, {"split_by": "rank"}),
        ("lost-on-double", "seat", [line("4:1", total=20)], {"double_on": "any"}, {"double_on": "9-11"}),
        ("lost-on-bust", "seat", [line("4:1", total=11)], {"max_cards": 4}, {"max_cards": 3}),
        (
            "lost-at-the-peek",
            "seat+up",
            [line("9:1", ranks="K K K")],
            {"peek": "ace-and-ten"},
            {"peek": "ace"},
        ),
    ],
)
def test_the_settings_decide(name, cards, lines, shows, hidden):
    defined = [side_bet("own", cards, *lines)]
    fault = FAULTS[f"side-bet-{name}"]
    assert [fault.applies(terms(side_bet=defined, **each)) for each in (shows, hidden)] == [True, False]


@pytest.mark.parametrize(
    ("name", "cards", "lines"),
    [
        ("best-line-paid", "seat", [SUITED_PAIR, PAIR]),
        ("tens-pair", "seat", [line("6:1", total=20), PAIR]),
        ("run-wraps", "seat", [line("2:1", straight=True)]),
        ("ranks-in-listed-order", "seat+up", [line("9:1", ranks="7 7 7")]),
        ("push-lost", "seat", [PAIR, line("push", same_rank=True, same_suit=True)]),
        ("lost-on-blackjack", "seat", [PAIR]),
        ("on-hole-card", "seat+up", [line("9:1", seat_blackjack=True)]),
    ],
)
def test_a_definition_that_hides_a_fault(name, cards, lines):
    assert not FAULTS[f"side-bet-{name}"].applies(terms(side_bet=[side_bet("own", cards, *lines)]))


def random_terms(seed):
    chance = Random(seed)
    flags = [
        "same_rank",
        "same_suit",
        "same_colour",
        "straight",
        "bust",
        "seat_blackjack",
        "dealer_blackjack",
    ]
    values = {name: [True, True, False] for name in flags} | {
        "ranks": ["Q Q", "A K", "6 7 8", "7 7 7", "T 6 6"],
        "suit": "SHDC",
        "total": [9, 12, 17, 20, 21, 22],
        "count": [2, 3, 4],
        "count_from": [3, 5],
    }

    def any_line():
        conditions = {
            name: chance.choice(values[name]) for name in chance.sample(list(values), chance.randint(1, 2))
        }
        return line(chance.choice(["push", "1:1", "5:2", "7:3", "9:1", "100:1"]), **conditions)

    defined = [
        side_bet(
            name,
            chance.choice(["seat", "seat+up", "dealer"]),
            *(any_line() for _ in range(chance.randint(1, 3))),
        )
        for name in "ab"[: chance.randint(1, 2)]
    ]
    changes = {"side_bet": defined, "decks": chance.choice([1, 2, 8]), "seats": chance.choice([1, 3, 7])}
    return dict(random_profile(seed).values) | changes


@pytest.mark.parametrize("seed", sampled([*range(10), 20, 38], 0))
def test_a_fault_that_does_not_apply_changes_no_session(seed):
    settings = random_terms(seed)
    idle = [name for name in WAGER_FAULTS if not FAULTS[name].applies(settings)]

    def session(faults):
        return list(play_session(settings, 200, seed, faults, strategy="random"))

    sound = session([])
    # Two faults may show together where neither does alone.
    suspects = idle if session(idle) != sound else []
    assert idle and [name for name in suspects if session([name]) != sound] == []


@pytest.mark.parametrize("seed", sampled(range(10)))
def test_all_faults_together_finish_their_rounds(seed):
    assert len(list(play_session(random_terms(seed), 30, seed, FAULTS, strategy="random"))) == 30
