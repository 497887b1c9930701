"""Each fault in side bets, bets behind and the later settings, on a round worked out from the rules.

A seat stakes 10, a side bet 2 and a backer 20. Kings follow the cards given.
"""

import pytest

from shoecert_drivers.tables.simulated import FAULTS, SimulatedTable
from tests.drivers.simulated_wagers import (
    SIDE_BETS,
    WAGER_FAULTS,
    backer,
    bet,
    line,
    play,
    returns,
    side_bet,
    terms,
)

KINGS = " KS" * 8
LOW_TOTALS = {"side_bet": [side_bet("own", "seat", line("3:1", total=9))]}
OFFSUIT = {"side_bet": [side_bet("own", "seat", line("3:1", same_rank=True, same_suit=False))]}
NATURAL = {"side_bet": [side_bet("own", "seat", line("3:1", dealer_blackjack=True))]}
LATE, EARLY = {"surrender": "late"}, {"surrender": "early"}
EVEN, STAND, HIT = {"even_money": True}, {"timeout_decision": "stand"}, {"timeout_decision": "hit-to-11"}
CAP = {"max_cards": 3, "at_max_cards": "win-always"}
WHOLE = {"payout_unit": "1"}
SECOND_SEAT = [bet(), bet("pair", seat=2)]

# The fault, the side bets (or all the bets), cards, decisions, right and wrong returns, and other settings.
SIDE = [
    ("tens-pair", "pair", "TS 9C KH 9C", "", "0", "14"),
    ("court-cards-pair", "pair", "JS 9C KH 9C", "", "0", "14"),
    ("aces-never-pair", "pair", "AS 9C AH 9C", "", "14", "0"),
    ("third-rank-ignored", "poker", "8S 9C 8H 9C", "", "0", "62"),
    ("middle-rank-ignored", "poker", "9S 9C 4H 9C", "", "0", "62"),
    ("ace-only-high", "poker", "AS 3C 2H 9C", "", "22", "0"),
    ("ace-only-low", "poker", "AS QC KH 9C", "", "22", "0"),
    ("run-wraps", "poker", "2S KC AH 9C", "", "0", "22"),
    ("run-in-dealt-order", "poker", "7S 8C 9H 9C", "", "22", "0"),
    ("run-by-its-ends", "poker", "5S 7C 5H 9C", "", "0", "22"),
    ("run-by-value", "poker", "8S KC 9H 9C", "", "0", "22"),
    ("ten-sorts-first", "poker", "8S TC 9H 9C", "", "22", "0"),
    ("ranks-in-listed-order", "sum", "8S 7C 6H TC", "", "102", "10"),
    ("ranks-by-value", "queens", "KH 9C JH 9C", "", "10", "252"),
    ("ranks-may-repeat", "sum", "6S 7C 6H TC", "", "0", "102"),
    ("named-rank-found-twice", "sum", "7S 9C 2H 9C", "", "0", "202"),
    ("black-is-no-colour", "pair", "8S 9C 8C 9C", "", "26", "14"),
    ("red-is-no-colour", "pair", "8H 9C 8D 9C", "", "26", "14"),
    ("colours-mispaired", "pair", "8S 9C 8H 9C", "", "14", "26"),
    ("diamonds-go-with-clubs", "pair", "8D 9C 8C 9C", "", "14", "26"),
    ("clubs-never-suited", "pair", "8C 9C 8C 9C", "", "52", "26"),
    ("diamonds-are-hearts", "pair", "8D 9C 8H 9C", "", "26", "52"),
    ("suited-by-colour", "pair", "8S 9C 8C 9C", "", "26", "52"),
    ("third-suit-ignored", "poker", "2S 9C 5S 9C", "", "0", "12"),
    ("first-suit-ignored", "poker", "2S 9C 5C 9C", "", "0", "12"),
    ("any-suit-is-named", "queens", "QS 9C QS 9C", "", "10", "252"),
    ("named-suit-by-colour", "queens", "QD 9C QH 9C", "", "10", "252"),
    ("named-suit-on-one-card", "queens", "QS 9C QH 9C", "", "10", "252"),
    ("ace-counts-one", "queens", "A 9 9 9", "", "10", "0"),
    ("ace-counts-eleven", "sum", "A T T 9", "", "10", "0"),
    ("several-aces-all-low", "sum", "A 9 A 9", "", "10", "0"),
    ("soft-total-counts-twice", "own", "A 9 8 9", "", "0", "8", LOW_TOTALS),
    ("total-is-a-minimum", "sum", "T 9 T 9", "", "0", "10"),
    ("21-is-bust", "bust", "T T T 6 5", "", "0", "4"),
    ("22-is-not-bust", "bust", "T T T 6 6", "", "4", "0"),
    ("busts-on-high-ace", "bust", "T T T 6 A", "", "0", "4"),
    ("counts-a-card-short", "bust", "T T T 2 2 T", "", "6", "4"),
    ("count-is-a-maximum", "bust", "T T T 6 T", "", "4", "6"),
    ("count-from-is-exact", "bust", "T 2 T 2 2 2 6 T", "", "102", "0"),
    ("count-from-needs-more", "bust", "T 2 T 2 2 8 T", "", "102", "0"),
    ("last-line-paid", "pair", "8S 9C 8S 9C", "", "52", "14"),
    ("best-line-paid", "bust", "A T K 6 T", "", "2", "4"),
    ("lines-added", "pair", "8S 9C 8C 9C", "", "26", "38"),
    ("odds-of-next-line", "pair", "8S 9C 8C 9C", "", "26", "14"),
    ("first-line-skipped", "pair", "8S 9C 8S 9C", "", "52", "26"),
    ("last-line-skipped", "pair", "8S 9C 8H 9C", "", "14", "0"),
    ("middle-lines-swapped", "pair", "8S 9C 8C 9C", "", "26", "14"),
    ("false-condition-ignored", "own", "8S 9C 8S 9C", "", "0", "8", OFFSUIT),
    ("stake-kept", "pair", "8 9 8 9", "", "14", "12"),
    ("stake-returned-twice", "pair", "8 9 8 9", "", "14", "16"),
    ("push-lost", "bust", "A 9 K 9", "", "2", "0"),
    ("push-paid", "bust", "A 9 K 9", "", "2", "4"),
    ("odds-capped", "sum", "7 7 7 T", "", "202", "200"),
    ("win-capped", "sum 60", "7 7 7 T", "", "6060", "5060"),
    ("odds-cut-to-whole", "royal", "2S 9C 5S 9C", "", "7", "6"),
    ("odds-not-divided", "royal", "2S 9C 5S 9C", "", "7", "12"),
    ("rounded-the-other-way", "royal 1", "2S 9C 5S 9C", "", "3", "4", WHOLE),
    ("cents-dropped", "royal 1", "2S 9C 5S 9C", "", "3.5", "3"),
    ("paid-on-main-stake", "pair", "8 9 8 9", "", "14", "62"),
    ("needs-no-dealer-blackjack", "queens", "QH 9C QH 9C", "", "252", "2002"),
    ("misses-blackjack-under-ten", "queens", "QH TC QH AC", "", "2002", "252"),
    ("dealer-21-is-blackjack", "own", "T T T 6 5", "", "0", "8", NATURAL),
    ("drawn-21-is-blackjack", "bust", "5 9 6 9 T", "H", "0", "2"),
    ("split-21-is-blackjack", "bust", "A 9 A 9 5 T", "P", "0", "2"),
    ("any-seats-blackjack", [bet(), bet("bust", seat=2)], "A T 9 K T 9", "", "0", "2"),
    ("lost-on-split", "pair", "8 9 8 9", "P", "14", "0"),
    ("lost-on-double", "pair", "5 9 5 9", "D", "14", "0"),
    ("lost-on-bust", "pair", "8 9 8 9", "H", "14", "0"),
    ("lost-on-surrender", "pair", "8 9 8 9", "R", "14", "0", LATE),
    ("lost-on-insurance", "pair", "8 A 8 9", "I", "14", "0"),
    ("lost-on-blackjack", "royal", "AS 9C KS 9C", "", "7", "0"),
    ("lost-on-even-money", "royal", "AS AC KS 9C", "E", "7", "0", EVEN),
    ("lost-on-time-out", "pair", "8 9 8 9", "O", "14", "0", STAND),
    ("lost-with-the-hand", "pair", "8 9 8 9", "", "14", "0"),
    ("lost-at-the-peek", "pair", "8 A 8 K", "", "14", "0"),
    ("lost-to-late-blackjack", "pair", "8 K 8 A", "", "14", "0"),
    ("refunded-at-the-peek", "pair", "8 A 7 K", "", "0", "2"),
    ("pushes-with-the-hand", "pair", "T 9 8 9", "", "0", "2"),
    ("surrendered-too", "pair", "T 9 6 9", "R", "0", "1", LATE),
    ("paid-for-each-hand", "pair", "8 9 8 9", "P", "14", "28"),
    ("return-doubled", "pair", "5 9 5 9", "D", "14", "28"),
    ("stake-doubled", "pair", "5 9 5 9", "D", "14", "28"),
    ("on-hole-card", "poker", "7 9 8 T", "", "22", "0"),
    ("without-up-card", "sum", "T 9 T 9", "", "0", "6"),
    ("judged-after-split", "pair", "8 9 8 9", "P", "14", "0"),
    ("judged-after-hit", "pair", "4 9 4 9", "H", "14", "0"),
    ("on-neighbours-cards", SECOND_SEAT, "T 8 9 7 8 9", "", "14", "0"),
    ("judged-before-dealer-draws", "bust", "T T T 6", "", "4", "0"),
    ("dealer-does-not-play-out", "bust", "T T 6 6", "H", "4", "0"),
    ("dealer-stops-for-busts", "bust", "T T 6 6", "H", "4", "0"),
    ("dealer-stops-for-surrenders", "bust", "T T 6 6", "R", "4", "0", LATE),
    ("dealer-draws-for-first-seat", [bet(), bet("bust", seat=2)], "T T T 6 6 6", "H H", "4", "0"),
    ("only-first-settled", "pair, queens", "T 9 T 9", "", "14 10", "14 0"),
    ("only-first-seat-settled", [bet("pair"), SECOND_SEAT[1]], "8 8 9 8 8 9", "", "14 14", "14 0"),
    ("paid-on-first-stake", "pair 1, queens", "T 9 T 9", "", "7 10", "7 5"),
    ("returns-swapped", "pair, queens", "T 9 T 9", "", "14 10", "10 14"),
    ("lost-is-not-recorded", "pair, queens", "T 9 K 9", "", "0 10", "10"),
]

NEITHER, DOUBLES, SPLITS, BOTH = backer(), backer("double"), backer("split"), backer("double", "split")
INSURES = backer(insures=True)
WON_DOUBLE, WON_SPLIT = ("5 9 6 8 T", "D"), ("9 9 9 8 T T", "P")
# The first half loses with 12, and the second wins with 19.
HALF_WON = ("9 9 9 8 3 T", "P")
BEHIND = [
    ("always-doubles", [NEITHER], *WON_DOUBLE, "40", "80"),
    ("never-doubles", [DOUBLES], *WON_DOUBLE, "80", "40"),
    ("always-splits", [NEITHER], *WON_SPLIT, "40", "80"),
    ("never-splits", [SPLITS], *WON_SPLIT, "80", "40"),
    ("choices-swapped", [DOUBLES], *WON_DOUBLE, "80", "40"),
    ("one-choice-for-both", [SPLITS], *WON_DOUBLE, "40", "80"),
    ("no-choice-follows-all", [NEITHER], *WON_DOUBLE, "40", "80"),
    ("first-backer-chooses", [DOUBLES, NEITHER], *WON_DOUBLE, "80 40", "80 80"),
    ("rides-the-last-hand", [NEITHER], *HALF_WON, "0", "40"),
    ("misses-a-resplit", [SPLITS], "9 9 9 8 9 T T T", "P P", "120", "80", {"max_hands": 3}),
    ("refunded-on-split", [NEITHER], *WON_SPLIT, "40", "20"),
    ("misses-double-after-split", [BOTH], "9 9 9 8 2 T T", "P D", "120", "80"),
    ("doubles-every-hand", [BOTH], "9 9 9 8 2 T T", "P D", "120", "160"),
    ("double-adds-seats-stake", [BOTH], *WON_DOUBLE, "80", "60"),
    ("split-adds-seats-stake", [BOTH], *WON_SPLIT, "80", "60"),
    ("insured-with-the-seat", [NEITHER], "T A 9 K", "I", "0", "0 +10/30"),
    ("insured-only-with-the-seat", [INSURES], "T A 9 K", "N", "0 +10/30", "0"),
    ("insured-under-ten", [INSURES], "T K 9 8", "", "40", "40 +10/0"),
    ("forbidden-insurance", [INSURES], "T A 9 K", "", "0", "0 +10/30", {"insurance": False}),
    ("insurance-on-seats-stake", [INSURES], "T A 9 K", "", "0 +10/30", "0 +5/15"),
    (
        "insurance-not-rounded",
        [backer(stake="5", insures=True)],
        "T A 9 K",
        "",
        "0 +2/6",
        "0 +2.5/7.5",
        WHOLE,
    ),
    ("insurance-pays-even", [INSURES], "T A 9 K", "", "0 +10/30", "0 +10/20"),
    ("insurance-paid-twice", [INSURES], "T A 9 K", "", "0 +10/30", "30 +10/30"),
    ("blackjack-pays-even", [BOTH], "A 9 K 9", "", "50", "40"),
    ("rounded-the-other-way", [backer(stake="5")], "A 9 K 9", "", "12", "13", WHOLE),
    ("split-21-pays-bonus", [NEITHER], "A 9 A 9", "P", "40", "50"),
    ("push-lost", [BOTH], "9 9 9 9", "", "20", "0"),
    ("loses-both-blackjacks", [BOTH], "A K K A", "", "20", "0"),
    ("stake-kept", [BOTH], "T 9 T 9", "", "40", "20"),
    ("bust-wins-with-dealer-bust", [BOTH], "T T 6 6", "H", "0", "40", {"dealer_draws": "always"}),
    ("surrender-loses-all", [BOTH], "T 9 6 9", "R", "10", "0", LATE),
    ("plays-on-after-surrender", [BOTH], "T 9 T 9", "R", "10", "40", LATE),
    ("misses-even-money", [BOTH], "A A K K", "E", "40", "20", EVEN),
    ("blackjack-takes-all", [BOTH], "5 K 4 A 9", "D", "20", "0", {"dealer_blackjack_takes": "original"}),
    ("misses-win-at-cap", [BOTH], "2 9 3 9 4", "H", "40", "0", CAP),
    ("refunded-on-time-out", [BOTH], "T 9 T 9", "O", "40", "20", STAND),
    ("paid-on-seats-stake", [BOTH], "T 9 T 9", "", "40", "20"),
    ("paid-on-first-backers-stake", [BOTH, backer(stake="7")], "T 9 T 9", "", "40 14", "40 40"),
    ("second-backer-unpaid", [BOTH, BOTH], "T 9 T 9", "", "40 40", "40 0"),
    ("paid-to-the-seat", [BOTH], "T 9 T 9", "", "40", "0"),
    ("lost-is-not-recorded", [BOTH], "T 9 7 9", "", "0", ""),
]

ONE, TWO = [bet()], [bet(), bet(seat=2)]
HANDS = [
    ("side-bet-also-paid-on-the-hand", [bet("pair")], "T 9 T 9", "", "20", "34", {}),
    ("even-money-pays-blackjack-odds", ONE, "A A K 9", "E", "20", "25", EVEN),
    ("even-money-pushes-with-blackjack", ONE, "A A K K", "E", "20", "10", EVEN),
    ("even-money-stake-kept", ONE, "A A K 9", "E", "20", "10", EVEN),
    ("even-money-paid-when-declined", ONE, "A A K 9", "N", "25", "20", EVEN),
    ("even-money-taken-for-all", TWO, "A A A K K 9", "E N", "20 25", "20 20", EVEN),
    ("even-money-under-ten", ONE, "A K K 9", "E", "25", "20", EVEN),
    ("even-money-not-offered", ONE, "A A K K", "E", "20", "10", EVEN),
    ("even-money-needs-insurance", ONE, "A A K K", "E", "20", "10", EVEN | {"insurance": False}),
    ("even-money-then-insurance", ONE, "A A K K", "N I", "10", "10 +5/15", EVEN),
    ("forbidden-even-money", ONE, "A A K K", "E", "10", "20", {}),
    ("early-surrender-after-peek", ONE, "T A 6 K", "N R", "5", "0", EARLY),
    ("early-surrender-not-under-ace", ONE, "T A 6 9", "N R", "5", "0", EARLY),
    ("early-surrender-late-under-ten", ONE, "T K 6 A", "R", "5", "0", EARLY | {"peek": "ace-and-ten"}),
    ("early-surrender-only-before-peek", ONE, "T 9 6 9", "R", "5", "0", EARLY),
    ("early-surrender-not-when-insured", ONE, "T A 6 9", "I R", "5 +5/0", "0 +5/0", EARLY),
    ("early-surrender-offered-again", ONE, "T A 6 9", "N N R", "0", "5", EARLY),
    ("early-surrender-of-blackjack", ONE, "A A K 9", "N R", "25", "5", EARLY),
    ("early-surrender-before-insurance", ONE, "T A 6 K", "I R", "5 +5/15", "0", EARLY),
    ("early-surrender-lost-at-peek", ONE, "T A 6 K", "N R", "5", "0", EARLY),
    ("early-surrender-lost-without-peek", ONE, "T K 6 A", "R", "5", "0", EARLY),
    ("early-surrender-rounded", [bet(stake="5")], "T 9 6 9", "R", "2.5", "2", EARLY | WHOLE),
    ("early-surrender-loses-insurance", ONE, "T A 6 K", "I R", "5 +5/15", "5 +5/0", EARLY),
    ("late-surrender-holds", ONE, "T K 6 A", "R", "0", "5", LATE),
    ("cap-loses-to-blackjack", ONE, "2 K 3 A 4", "H", "20", "0", CAP),
    ("cap-pushes-with-blackjack", ONE, "2 K 3 A 4", "H", "20", "10", CAP),
    ("cap-beats-only-blackjack", ONE, "2 K 3 9 4", "H", "20", "0", CAP),
    ("cap-split-hand-loses-to-blackjack", ONE, "2 K 2 A 3 3 4", "P H", "20 0", "0 0", CAP),
    ("cap-bust-beats-blackjack", ONE, "T K 6 A", "H", "0", "20", CAP),
    ("cap-a-card-early-beats-blackjack", ONE, "2 K 3 A 4", "H", "0", "20", CAP | {"max_cards": 4}),
    ("cap-pays-blackjack-odds", ONE, "2 K 3 9 4", "H", "20", "25", CAP),
    ("cap-double-wins-one-stake", ONE, "2 K 3 A 4", "D", "40", "30", CAP),
    ("cap-beats-blackjack", ONE, "2 K 3 A 4", "H", "0", "20", CAP | {"at_max_cards": "win"}),
    ("time-out-hits", ONE, "5 9 6 9", "O", "0", "20", STAND),
    ("time-out-stands", ONE, "5 9 5 9", "O", "20", "0", HIT),
    ("time-out-stands-on-11", ONE, "5 9 6 9", "O", "20", "0", HIT),
    ("time-out-hits-12", ONE, "T 9 2 9 8", "O", "0", "20", HIT),
    ("time-out-hits-soft-hands", ONE, "A 9 8 9 5", "O", "20", "0", HIT),
    ("time-out-hits-once", ONE, "2 9 3 9 5", "O", "20", "0", HIT),
    ("time-out-asks-again", ONE, "2 9 3 9 5", "O S", "20", "0", HIT),
    ("time-out-doubles-11", ONE, "5 9 6 9", "O", "20", "40", HIT),
    ("time-out-ends-all-hands", ONE, "8 9 8 9 T 3", "P O H", "10 20", "10 0", STAND),
    ("time-out-ends-next-seat", TWO, "T 5 9 T 6 9", "O H", "20 20", "20 0", STAND),
    ("time-out-loses", ONE, "T 9 T 9", "O", "20", "0", STAND),
    ("time-out-refunded", ONE, "T 9 T 9", "O", "20", "10", STAND),
]


def side_bet_row(name, placed, cards, decisions, right, wrong, changes=()):
    bets = [bet(*placed.split(", "))] if isinstance(placed, str) else placed
    return f"side-bet-{name}", "side_bets", bets, cards, decisions, right, wrong, dict(changes)


def behind_row(name, backers, cards, decisions, right, wrong, changes=()):
    return f"behind-{name}", "behind", [bet(behind=backers)], cards, decisions, right, wrong, dict(changes)


NEXT_SEAT_BACKED = [bet(), bet(behind=[BOTH], seat=2)]
ROWS = [
    *(side_bet_row(*row) for row in SIDE),
    *(behind_row(*row) for row in BEHIND),
    ("behind-on-neighbours-hands", "behind", NEXT_SEAT_BACKED, "T T 9 7 T 9", "", "40", "0", {}),
    *((name, "hands", *rest) for name, *rest in HANDS),
]
DEALER_CARDS = [
    ("side-bet-dealer-stops-for-blackjacks", "bust", "A T K 6", "", 3, 2),
    ("side-bet-dealer-draws-for-any", "pair", "T T 6 6", "H", 2, 3),
]
NEXT_ROUND = [
    ("side-bet-result-carried-over", [bet("pair")], "T 9 8 9", "0", "14"),
    ("side-bet-stays-on", [bet()], "T 9 T 9", "", "14"),
]


def sound_and_faulty(name, changes=()):
    settings = terms(**dict(changes))
    assert FAULTS[name].applies(settings)
    return SimulatedTable(settings), SimulatedTable(settings, [name])


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row[0])
def test_a_fault_changes_what_is_returned(row):
    name, kind, bets, cards, decisions, right, wrong, changes = row
    if kind == "side_bets":  # With only these bets defined, `applies` must find the fault in them.
        placed = {each["name"] for one in bets for each in one["side_bets"]}
        changes = {"side_bet": [each for each in SIDE_BETS if each["name"] in placed]} | changes
    records = [play(table, cards + KINGS, decisions, bets)[0] for table in sound_and_faulty(name, changes)]
    assert [returns(record, kind) for record in records] == [right, wrong]


@pytest.mark.parametrize(("name", "placed", "cards", "decisions", "right", "wrong"), DEALER_CARDS)
def test_a_fault_changes_what_the_dealer_draws(name, placed, cards, decisions, right, wrong):
    records = [play(table, cards + KINGS, decisions, [bet(placed)])[0] for table in sound_and_faulty(name)]
    assert [len(record["dealer"]) for record in records] == [right, wrong]


@pytest.mark.parametrize(("name", "bets", "cards", "right", "wrong"), NEXT_ROUND)
def test_a_fault_reaches_the_next_round(name, bets, cards, right, wrong):
    for table, expected in zip(sound_and_faulty(name), (right, wrong), strict=True):
        assert returns(play(table, "8 9 8 9", "", [bet("pair")])[0], "side_bets") == "14"
        assert returns(play(table, cards, "", bets)[0], "side_bets") == expected


def test_a_time_out_left_out_of_the_record():
    records = [
        play(table, "T 9 T 9", "O", ONE)[0] for table in sound_and_faulty("time-out-not-recorded", STAND)
    ]
    assert [record["seats"][0]["hands"][0].get("timed_out") for record in records] == [True, None]


def test_every_such_fault_has_a_round_here():
    tested = {row[0] for row in (*ROWS, *DEALER_CARDS, *NEXT_ROUND)} | {"time-out-not-recorded"}
    assert tested == set(WAGER_FAULTS)
