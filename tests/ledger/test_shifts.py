"""Over many simulated shifts, each wrong transaction blames its own round and no other."""

from decimal import Decimal
from functools import cache
from random import Random

import pytest

from shoecert_drivers.tables.simulated import play_shift
from tests.feeds.support import as_csv
from tests.ledger.support import PASS, outcome, reconciled
from tests.support import sampled, settled
from tests.wager_games import game

GAMES = [settled(), game("Perfect Pairs", "21+3", bet_behind="follows", surrender="late", max_hands=4)]
ROUNDS = 12


@cache
def shift(seed):
    """The profile, the log and the ledger."""
    profile = GAMES[seed % 2]
    played = list(play_shift(profile.terms, ROUNDS, seed, table="bj-1", void_share=0.1))
    log = [p.record for p in played] if seed % 3 else as_csv([row for p in played for row in p.events])
    return profile, log, [row for p in played for row in p.transactions]


def wrong_amount(row, chance, players):
    return [row | {"amount": str(Decimal(row["amount"]) + chance.choice([Decimal("-0.5"), 1, 100]))}]


def missing(row, chance, players):
    return []


def extra(row, chance, players):
    return [row, row | {"transaction": "extra", "type": chance.choice(["debit", "credit", "refund"])}]


def wrong_type(row, chance, players):
    return [row | {"type": "credit" if row["type"] == "debit" else "debit"}]


def wrong_player(row, chance, players):
    return [row | {"player": chance.choice(sorted(players - {row["player"]} | {"stranger"}))}]


def wrong_balance(row, chance, players):
    return [row | {"balance": str(Decimal(row["balance"]) + chance.choice([-1, Decimal(row["amount"])]))}]


def as_the_wallet_moved(rows):
    """With balances that follow the rows, as when the wallet itself is at fault and not its export."""
    balances, moved = {}, []
    for row in rows:
        change = Decimal(row["amount"]) * (-1 if row["type"] == "debit" else 1)
        balances[row["player"]] = balances.get(row["player"], 10_000) + change
        moved.append(row | {"balance": str(balances[row["player"]])})
    return moved


def faulty(rows, fault, chance):
    """A player's first balance has none before it, and a ledger's only row of an end round sets its span."""
    firsts = {row["player"]: row for row in reversed(rows)}.values()
    choices = [
        place
        for place, row in enumerate(rows)
        if row["round"]
        and not (fault is wrong_balance and row in firsts)
        and (1 < int(row["round"]) < ROUNDS or sum(other["round"] == row["round"] for other in rows) > 1)
    ]
    place = chance.choice(choices)
    changed = rows[:place] + fault(rows[place], chance, {row["player"] for row in rows}) + rows[place + 1 :]
    if fault is not wrong_balance and chance.random() < 0.3:
        changed = as_the_wallet_moved(changed)
    return changed[:: chance.choice([1, 1, -1])], int(rows[place]["round"])


@pytest.mark.parametrize("seeds", sampled([range(1), range(1, 60)]), ids=["few", "many"])
def test_a_sound_shift_raises_nothing(tmp_path, seeds):
    for seed in seeds:
        profile, log, rows = shift(seed)
        result = reconciled(tmp_path, log, rows, profile)
        assert (outcome(result), result.findings) == (PASS, []), seed


@pytest.mark.parametrize("seeds", sampled([range(2, 3), range(60)]), ids=["few", "many"])
@pytest.mark.parametrize("fault", [wrong_amount, missing, extra, wrong_type, wrong_player, wrong_balance])
def test_a_wrong_transaction_blames_its_own_round(tmp_path, fault, seeds):
    for seed in seeds:
        profile, log, rows = shift(seed)
        wrong, blamed = faulty(rows, fault, Random(f"{fault.__name__} {seed}"))
        result = reconciled(tmp_path, log, wrong, profile)
        assert outcome(result) == ("FAIL", [blamed], 0), seed
        assert {finding.kind for finding in result.findings} == {"wallet"}, seed
