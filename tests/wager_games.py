"""Games with side bets, bets behind and the rules that go with them."""

from decimal import Decimal
from random import Random

from shoecert.core.paytables import SideBetEntry
from shoecert.core.profile import setting_line
from shoecert_engine.cards import RANKS, SUITS
from shoecert_engine.hands import Backing, Bet, SideStake
from tests.support import random_profile, settled

SIX_BETS = ("Perfect Pairs", "21+3", "Hot 3", "Lucky Ladies", "Royal Match", "Bust It")
NEW_RULES = {"even_money": True, "surrender": "early", "timeout_decision": "hit-to-11"}
_FLAGS = ("same_rank", "same_suit", "same_colour", "straight", "bust", "seat_blackjack", "dealer_blackjack")


def game(*side_bets, **settings):
    """A settled `live` with these shipped side bets."""
    return settled(**settings).with_side_bets(SideBetEntry(include=name) for name in side_bets)


def profile_file(folder, *side_bets, **settings):
    """The same game, for the command line."""
    given = {
        name: each.value for name, each in settled(**settings).settings.items() if each.origin == "--set"
    }
    lines = ['extends = "live"', *(setting_line(*each) for each in given.items())]
    lines += [f'[[side_bet]]\ninclude = "{name}"' for name in side_bets]
    (folder / "game.toml").write_text("\n".join(lines) + "\n")
    return folder / "game.toml"


def random_game(seed):
    return random_profile(seed).with_side_bets(random_side_bets(Random(f"side bets {seed}")))


def random_side_bets(chance):
    for number in range(chance.choice((1, 2, 3))):
        cards = chance.choice(("seat", "seat+up", "dealer"))
        lines = [_random_line(f"Line {place}", cards, chance) for place in range(chance.randint(1, 5))]
        yield SideBetEntry(name=f"Bet {number}", also_called=[f"b{number}"], cards=cards, lines=lines)


def _random_line(name, cards, chance):
    size = {"seat": 2, "seat+up": 3}.get(cards) or chance.choice((2, 3, 4))
    conditions = {flag: chance.random() < 0.7 for flag in _FLAGS} | {
        "ranks": " ".join(chance.choices(chance.choice((RANKS, "ATK", "A2", "A56T")), k=size)),
        "suit": chance.choice(SUITS),
        "total": chance.choice((12, 13, 17, 20, 21, 22)),
        "count": size,
        "count_from": size,
    }
    chosen = chance.sample(sorted(conditions), chance.choice((1, 1, 2, 3)))
    pays = chance.choice(("push", "1:1", "5:2", "7:3", "1:3", "25:1", "1000:1"))
    return {"name": name, "pays": pays} | {key: conditions[key] for key in chosen}


def random_bet(rules, seat, stakes, chance):
    """With any of the other wagers that the rules have, by any of their names."""

    def stake():
        return Decimal(chance.choice(stakes))

    placed = [bet for bet in rules.side_bets if chance.random() < 0.5]
    side_bets = [SideStake(chance.choice((bet.name.upper(), *bet.also_called)), stake()) for bet in placed]
    choices = ((), ("double",), ("split",), ("double", "split"))
    backers = ("Bob", "Cy")[: chance.randrange(3) if rules.bet_behind != "unchecked" else 0]
    behind = [Backing(stake(), chance.choice(choices), chance.random() < 0.5, name) for name in backers]
    return Bet(seat, stake(), None, tuple(side_bets), tuple(behind))
