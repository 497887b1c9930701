"""What each player is owed, against amounts worked out by hand and against a sound simulated table."""

import csv
import io
from collections import Counter
from decimal import Decimal

import pytest

from shoecert.judge.judge import Judge
from shoecert.judge.rounds.replay import NO_LIMITS
from shoecert.judge.rounds.resettlements import Resettlements
from shoecert.review.disputes.shortfalls import shortfall_of
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.tables.simulated import play_shift
from tests.feeds.support import as_csv
from tests.ledger.support import ledger, save
from tests.review.disputes.rounds import small_feature
from tests.support import hand, round_of, seat, session
from tests.wager_games import game, profile_file


def refunds(cli, folder, *options):
    ran = cli("export", folder, "--refunds", *options)
    assert ran.code == 0
    rows = list(csv.DictReader(io.StringIO(ran.out)))
    owed = {f"{row['player']} {row['currency']}".strip(): row["owed"] for row in rows}
    assert len(owed) == len(rows)
    return owed, ran.err


def won(number, player, returned="20", stake="10", of_round=None, **more):
    """19 against 18 on an opening stake of 10, so 20 is due."""
    own = seat(hand("TS 9D", "stand", returned, stake), player=player, **more)
    return round_of("TH 8C", own, number=number, **(of_round or {}))


def lost(number, player, returned="0", stake="10", **more):
    return round_of(
        "TH 8C", seat(hand("TS 7D", "stand", returned, stake), player=player, **more), number=number
    )


def again(record):
    return record | {"resettled": "a complaint"}


def insured(number, player, stake, returned, **more):
    """Against a blackjack: 5 is due for the insurance, and 15 back."""
    own = seat(
        hand("TS 9D", "", "0"), player=player, insurance={"stake": stake, "returned": returned}, **more
    )
    return round_of("AH KC", own, number=number)


def pair(number, player, returned, **more):
    """A mixed pair at 6:1 on 2 is due 14."""
    bets = [{"name": "Perfect Pairs", "stake": "2", "returned": returned}]
    own = seat(hand("TS TD", "stand", "20"), player=player, side_bets=bets, **more)
    return round_of("TH 8C", own, number=number)


def behind(*bets):
    return [{"player": player, "stake": stake, "returned": back} for player, stake, back in bets]


def one_sum(number, player, stake, returned):
    own = seat(
        {"cards": ["TS", "9D"], "actions": ["stand"], "stake": stake}, player=player, returned=returned
    )
    return round_of("TH 8C", own, number=number)


def split(number, player, first, second):
    """Both hands win, and each is due 20."""
    hands = hand("9S TD", "split stand", first), hand("9H JC", "stand", second)
    return round_of("TH 8C", seat(*hands, player=player), number=number)


@pytest.fixture
def profile(tmp_path):
    return profile_file(tmp_path, "Perfect Pairs", bet_behind="follows")


GAME = game("Perfect Pairs", "21+3", bet_behind="follows")
BY_HAND = [
    ([won(1, "short", "19.99"), won(2, "short", "17.5"), won(3, "short", "100")], {"short": "2.51"}),
    (
        [won(4, "007", "19", currency="EUR"), won(5, "007", "18", currency="USD")],
        {"'007 EUR": "1", "'007 USD": "2"},
    ),
    ([won(6, "=1+1", "0")], {"'=1+1": "20"}),
    ([pair(7, "side", "2")], {"side": "12"}),
    ([won(8, "seat", "30", behind=behind(("b1", "5", "10"), ("b2", "4", "4")))], {"b2": "4"}),
    ([insured(9, "insured", "5", "10")], {"insured": "5"}),
    ([insured(10, "dear", "7", "15"), insured(11, "scaled", "10", "30")], {"dear": "2"}),
    ([lost(12, "twice", stake="20"), won(13, "twice", stake="20")], {"twice": "20"}),
    ([won(14, "paid-on-it", "40", "20"), won(15, "handed-back", "30", "20")], {}),
    (
        [won(16, "both", "15", "12"), one_sum(17, "sum", "12", "15"), one_sum(18, "sum", "10", "19")],
        {"both": "7", "sum": "8"},
    ),
    (
        [won(19, "void", "4", of_round={"void": "jam"}, behind=behind(("b3", "5", "0")))],
        {"void": "6", "b3": "5"},
    ),
    ([split(20, "hands", "19", "21")], {"hands": "1"}),
    ([won(21, "full", "15"), again(won(21, "full"))], {}),
    ([won(22, "part", "15"), again(won(22, "part", "18"))], {"part": "2"}),
    ([won(23, "more", "15"), again(won(23, "more", "25")), won(24, "more", "19")], {"more": "1"}),
    ([won(25, "taken"), again(won(25, "taken", "12"))], {"taken": "8"}),
    ([won(26, "too-far", "30"), again(won(26, "too-far", "17"))], {"too-far": "3"}),
    ([won(27, "thrice", "10"), again(won(27, "thrice", "14")), again(won(27, None, "19"))], {"thrice": "1"}),
    ([lost(28, "stake", stake="20"), again(lost(28, "stake", stake="13"))], {"stake": "3"}),
    ([pair(29, "late", "0"), again(pair(29, "late", "13"))], {"late": "1"}),
    (
        [
            won(30, "order", behind=behind(("b4", "5", "0"), ("b5", "5", "0"))),
            again(won(30, "order", behind=behind(("b5", "5", "10"), ("b4", "5", "9")))),
        ],
        {"b4": "1"},
    ),
    ([won(31, "balance", "15", wallet_net="-10")], {"balance": "20"}),
]


@pytest.mark.parametrize(("records", "expected"), BY_HAND)
def test_amounts_worked_out_by_hand(records, expected):
    entries = [parse_round(record) for record in records]
    owed = Counter()
    for verdict in Judge(GAME.rules, NO_LIMITS).run(Resettlements(entries).joined(entries)):
        for (player, currency, _), amount, _ in shortfall_of(GAME.rules, verdict).debts:
            owed[f"{player} {currency or ''}".strip()] += amount
    assert owed == {player.lstrip("'"): Decimal(amount) for player, amount in expected.items()}


@pytest.mark.exhaustive
def test_the_same_amounts_as_csv(cli, audited, profile, tmp_path):
    folder = audited([record for records, _ in BY_HAND for record in records], profile=profile)
    owed, said = refunds(cli, folder)
    assert owed == {player: amount for _, own in BY_HAND for player, amount in own.items()}
    assert "1 EUR, 2 USD" in said and "decision" not in said
    assert cli("export", folder, "--refunds", "--out", tmp_path / "owed.csv").code == 0
    assert (tmp_path / "owed.csv").read_bytes().startswith(b"\xef\xbb\xbfplayer,currency,owed,")


def test_what_has_no_amount_is_left_to_a_person(cli, audited):
    """In round 1 the dealer draws on 17 and beats an 18. In round 2 the dealer stands on 16."""
    overdrew = seat(hand("TS 8D", "stand", "0"), player="ann"), seat(hand("TD 6D", "stand", "0"), number=2)
    records = [
        round_of("TH 7C 4D", *overdrew),
        round_of("TH 6C", seat(hand("TS 5D", "stand", "0"), player="bob"), number=2),
        won(3, "cy", "15"),
        won(3, "cy", "15"),
        won(4, None, "18", behind=[{"stake": "5", "returned": "0"}]),
        won(5, None, "17"),
        won(6, "dee", "soon"),
    ]
    owed, said = refunds(cli, audited(records))
    assert owed == {
        "ann": "20",
        "cy": "5",
        "(no id) seat 1, round 4 at rounds.jsonl:5": "2",
        "(no id) seat 1, round 5 at rounds.jsonl:6": "3",
    }
    assert "4 rounds need a person's decision" in said and "Not checked: 1 bet behind" in said


def test_a_loss_that_the_log_and_the_ledger_both_show_counts_once(cli, audited, tmp_path):
    cases = {
        # The log's return where 20 was due, the wallet's rows, and what is then owed.
        "sound": ("20", "debit 10, credit 20", None),
        "followed": ("15", "debit 10, credit 15", "5"),
        "made-good": ("15", "debit 10, credit 20", None),
        "in-part": ("15", "debit 10, credit 18", "2"),
        "nothing": ("15", "debit 10", "20"),
        "not-followed": ("30", "debit 10, credit 20", None),
        "under": ("30", "debit 10, credit 17", "3"),
        "twice": ("20", "debit 10, debit 10, credit 20", "10"),
        "last": ("20", "debit 10, credit 20", None),
    }
    records = [won(n, player, paid) for n, (player, (paid, _, _)) in enumerate(cases.items(), 1)]
    records[0]["seats"][0]["behind"] = behind(("backer", "5", "10"))
    script = "1 backer debit 5; 1 backer credit 11; 2 stranger debit 4;"
    script += ";".join(
        f"{n} {player} {row}"
        for n, (player, (_, rows, _)) in enumerate(cases.items(), 1)
        for row in rows.split(",")
    )
    folder = audited(records, "--ledger", save(tmp_path, "ledger.csv", as_csv(ledger(script))))
    expected = {player: owed for player, (_, _, owed) in cases.items() if owed}
    assert refunds(cli, folder)[0] == expected | {"stranger": "4"}
    rows = list(csv.DictReader(io.StringIO(cli("export", folder).out)))
    assert [row["player"] for row in rows if row["kind"] == "wallet"][:2] == ["backer", "stranger"]
    assert not any(player in cli("export", folder, "--pseudonyms").out for player in ("backer", "stranger"))


@pytest.mark.exhaustive
def test_a_job_counts_each_round_once_and_only_real_play(cli, audited, evidence, on_a_table, tmp_path):
    monday = [won(1, "ann", "15"), won(2, "bob", "16"), won(3, "cy", "17"), won(4, "dee", "10")]
    tuesday = [won(2, "bob", "16"), won(3, "eve", "17"), again(won(1, "ann", "19")), won(4, "dee")]
    emulated = audited([won(9, "ann", "0")], "--declare", "emulator", cards=["TS", "TH", "9D", "8C"])
    suite = on_a_table("--features", small_feature(tmp_path), faults=["natural-pays-even"])
    owed, said = refunds(cli, evidence("report", audited(tuesday), audited(monday), emulated, suite))
    assert owed == {"ann": "1", "bob": "4", "cy": "3", "dee": "10", "eve": "3"}
    assert "1 round needs a person's decision" in said and said.count("no real player's money") == 2
    owed, said = refunds(cli, emulated)
    assert owed == {"ann": "20"} and "Pay nothing" in said


@pytest.mark.exhaustive
def test_an_unresolved_difference_is_said_and_not_owed(cli, audited):
    """A blackjack on 5 is due 12.5, or 12 if winnings are rounded to 1, which `live` leaves open."""
    rounded = round_of("9H 8C", seat(hand("AS KD", "", "12", "5"), stake="5", player="ann"))
    owed, said = refunds(cli, audited([rounded]))
    assert not owed and "unresolved differences in 1 round" in said


@pytest.mark.exhaustive
def test_findings_beyond_the_first_thousand_count(cli, audited):
    folder = audited([won(number, "ann", "19.99") for number in range(1, 1602)])
    assert refunds(cli, folder)[0] == {"ann": "16.01"}
    assert refunds(cli, folder, "--pseudonyms")[0] == {"Player 1": "16.01"}


def results(records):
    """What each wager won or lost, with its player. The seats have no ids, so their numbers stand in."""
    for own in (each for record in records for each in record["seats"]):
        player = own.setdefault("player", f"p{own['seat']}")
        wagers = [*own["hands"], *own.get("side_bets", ()), *filter(None, [own.get("insurance")])]
        yield from ((player, Decimal(w["returned"]) - Decimal(w["stake"])) for w in wagers)
        for bet in own.get("behind", ()):
            yield bet["player"], Decimal(bet["returned"])
            if cover := bet.get("insurance"):
                yield bet["player"], Decimal(cover["returned"]) - Decimal(cover["stake"])


MONEY_FAULTS = (
    *("payout-a-cent-short", "stake-taken-twice", "blackjack-pays-6-to-5", "push-loses"),
    *("seats-payouts-swapped", "errors-that-cancel", "split-stakes-on-first-hand", "side-bet-stake-kept"),
    *("side-bet-returns-swapped", "behind-paid-to-the-seat", "behind-paid-on-seats-stake"),
    *("insurance-pays-even", "behind-insurance-pays-even", "behind-insurance-on-seats-stake"),
)


@pytest.mark.exhaustive
@pytest.mark.parametrize("fault", MONEY_FAULTS)
def test_a_faulty_table_owes_what_a_sound_one_paid_more(fault):
    sound, faulty = (session(GAME, 150, 3, faults)[0] for faults in ((), [fault]))
    expected, owed = Counter(), Counter()
    for (player, right), (_, wrong) in zip(results(sound), results(faulty), strict=True):
        expected[player] += max(right - wrong, 0)
    for verdict in Judge(GAME.rules, NO_LIMITS).run(map(parse_round, faulty)):
        debts, undecided = shortfall_of(GAME.rules, verdict)
        assert not undecided
        for holder, amount, _ in debts:
            owed[holder.player] += amount
    assert owed and owed == +expected


@pytest.mark.exhaustive
@pytest.mark.parametrize("fault", ["push-loses", "behind-paid-to-the-seat"])
def test_and_what_its_wallet_gave_less(cli, audited, tmp_path, fault):
    sound, faulty = (list(play_shift(GAME.terms, 25, 3, faults=faults)) for faults in ((), [fault]))
    short, expected = Counter(), Counter()
    for played, sign in ((sound, 1), (faulty, -1)):
        for row in (row for each in played for row in each.transactions if row["round"]):
            short[row["player"], row["round"]] += (
                sign * Decimal(row["amount"]) * (-1 if row["type"] == "debit" else 1)
            )
    for (player, _), amount in (+short).items():
        expected[player] += amount
    wallet = save(tmp_path, "ledger.csv", as_csv([row for each in faulty for row in each.transactions]))
    profile = profile_file(tmp_path, "Perfect Pairs", "21+3", bet_behind="follows")
    owed, _ = refunds(cli, audited([each.record for each in faulty], "--ledger", wallet, profile=profile))
    assert owed and {player: Decimal(amount) for player, amount in owed.items()} == expected


@pytest.mark.exhaustive
def test_a_working_job_folder_is_read_like_its_report(cli, audited, tmp_path):
    job = tmp_path / "job"
    assert cli("job", "new", job, "--profile", "live").code == 0
    assert "No round of real play" in refunds(cli, job)[1]
    assert cli("job", "add", job, audited([won(1, "ann", "15")]), audited([won(2, "ann", "19")])).code == 0
    assert refunds(cli, job)[0] == {"ann": "6"}
    assert cli("show", job, 2, "--json").json["owed"][0]["owed"] == "1"
