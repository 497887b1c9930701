"""Rounds with side bets, backers and time-outs at the simulated table, written briefly."""

from shoecert import load_profile
from shoecert_drivers.tables.simulated import FAULTS, SimulatedTable

_SUBJECTS = ("side-bet-", "behind-", "even-money", "-surrender-", "cap-", "time-out-")
WAGER_FAULTS = [
    name
    for name, fault in FAULTS.items()
    if fault.shows_in in ("play", "offers") and any(each in name for each in _SUBJECTS)
]
_LIVE = dict(load_profile("live").values)
_ACTIONS = {
    "H": "hit", "S": "stand", "D": "double", "P": "split", "R": "surrender", "I": "insure", "N": "decline",
    "E": "even-money", "O": "time-out",
}  # fmt: skip


def line(pays, **conditions):
    return {"name": f"{pays} {conditions}", "pays": pays, **conditions}


def side_bet(name, cards, *lines):
    return {"name": name, "also_called": [name + " bet"], "cards": cards, "lines": list(lines)}


SIDE_BETS = [
    side_bet(
        "pair",
        "seat",
        line("25:1", same_rank=True, same_suit=True),
        line("12:1", same_rank=True, same_colour=True),
        line("6:1", same_rank=True),
    ),
    side_bet(
        "poker",
        "seat+up",
        line("40:1", straight=True, same_suit=True),
        line("30:1", same_rank=True),
        line("10:1", straight=True),
        line("5:1", same_suit=True),
    ),
    side_bet(
        "sum",
        "seat+up",
        line("100:1", ranks="7 7 7"),
        line("50:1", ranks="6 7 8"),
        line("4:1", total=21),
        line("2:1", total=20),
    ),
    side_bet(
        "queens",
        "seat",
        line("1000:1", ranks="Q Q", suit="H", dealer_blackjack=True),
        line("125:1", ranks="Q Q", suit="H"),
        line("4:1", total=20),
    ),
    side_bet("royal", "seat", line("25:1", ranks="K Q", same_suit=True), line("5:2", same_suit=True)),
    side_bet(
        "bust",
        "dealer",
        line("push", seat_blackjack=True),
        line("50:1", bust=True, count_from=5),
        line("2:1", bust=True, count=4),
        line("1:1", bust=True, count=3),
    ),
]


def terms(**changes):
    """The `live` profile: a peek under an ace, one split, no surrender, and winnings rounded down."""
    return _LIVE | {"side_bet": SIDE_BETS, "bet_behind": "chooses"} | changes


def bet(*side_bets, behind=(), seat=1, stake="10"):
    """A side bet is its name, with a stake of 2 unless one follows: `pair 5`."""
    placed = [dict(zip(("name", "stake"), [*each.split(), "2"], strict=False)) for each in side_bets]
    return {"seat": seat, "stake": stake, "side_bets": placed, "behind": list(behind)}


def backer(*follows, stake="20", insures=False):
    return {"player": "b", "stake": stake, "follows": list(follows), "insures": insures}


def deal(table, cards, bets):
    return table.handle({"op": "deal", "round": "1", "cards": cards.split(), "bets": bets})


def act(table, letter, seat=1):
    return table.handle({"op": "act", "seat": seat, "action": _ACTIONS[letter]})


def play(table, cards, decisions, bets):
    """The record and the turns. When the decisions run out, or one is refused, a seat declines or stands."""
    reply, waiting, turns = deal(table, cards, bets), decisions.split(), []
    while turn := reply.get("turn"):
        turns.append(turn)
        otherwise = "N" if "decline" in turn["offered"] else "S"
        reply = act(table, waiting.pop(0) if waiting else otherwise, turn["seat"])
        if not reply["ok"]:
            reply = act(table, otherwise, turn["seat"])
    return reply["round"], turns


def played(cards, decisions="", bets=None, faults=(), **changes):
    return play(SimulatedTable(terms(**changes), faults), cards, decisions, bets or [bet()])


def returns(record, kind):
    """What came back on each wager of a kind. Insurance follows its holder: `0 +10/30` cost 10 and paid 30."""
    words = []
    for seat in record["seats"]:
        for wager in seat.get(kind, []):
            words += [wager["returned"], *_insurance(wager)]
        words += _insurance(seat) if kind == "hands" else []
    return " ".join(words)


def _insurance(holder):
    return ["+{stake}/{returned}".format(**holder["insurance"])] if "insurance" in holder else []
