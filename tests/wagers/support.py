from shoecert.core.paytables import SideBetEntry
from tests.support import settled

SIX = ("Perfect Pairs", "21+3", "Hot 3", "Lucky Ladies", "Royal Match", "Bust It")


def with_bets(*names, **changes):
    return settled(**changes).with_side_bets(SideBetEntry(include=name) for name in names or SIX)


def defined(cards, *lines, **changes):
    """A profile with the one side bet "Test". Each line is its conditions, and pays its own number."""
    listed = [{"name": str(odds), "pays": f"{odds}:1", **line} for odds, line in enumerate(lines, 1)]
    return settled(**changes).with_side_bets([SideBetEntry(name="Test", cards=cards, lines=listed)])


def side(name, returned, stake="2"):
    return {"name": name, "stake": stake, "returned": returned}


def backer(returned, stake="4", **more):
    return {"stake": stake, "returned": returned, **more}


def said(result):
    return [(each.kind, each.wager, each.expected, each.observed) for each in result.findings]


def why(result):
    return {reason.fields.get("why") for reason in result.reasons_at("blocking")}
