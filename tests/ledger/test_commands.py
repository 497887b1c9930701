"""A ledger on the command line, and in the evidence."""

import pytest

from tests.feeds.support import as_csv, changed
from tests.ledger.support import ledger, reconciled, rounds, save, sound, without
from tests.support import sampled, write_log

LOG, ROWS = rounds(1, 2, 3), ledger(sound(1, 2, 3))
OVERPAID = ledger(changed(sound(1, 2, 3), "2 ann credit 20", "2 ann credit 25"))


@pytest.mark.parametrize("log", sampled(["rounds.jsonl", "events.csv"]))
def test_the_sample_passes(cli, shared, log):
    feeds, profile = shared / "samples/feeds", shared / "samples/settled-live.toml"
    ran = cli("audit", feeds / log, "--profile", profile, "--ledger", feeds / "ledger.csv", "--json")
    assert (ran.code, ran.json["rounds"]["passed"]) == (0, 40)


def test_a_mapping_needs_a_ledger_and_a_ledger_must_exist(cli, tmp_path):
    audit = "audit", write_log(tmp_path / "log", LOG), "--profile", "live"
    assert "add --ledger FILE" in cli(*audit, "--ledger-mapping", tmp_path / "any.toml").err
    assert cli(*audit, "--ledger", tmp_path / "none.csv").code == 2
    assert "ledger" not in cli(*audit, "--json").out.replace(str(tmp_path), "")


def test_the_evidence_holds_the_ledger_and_can_hide_its_players(cli, tmp_path):
    out, name = tmp_path / "run", 'o\'neil "x"'
    text = as_csv([row | {"player": name} if row["round"] == "2" else row for row in ROWS])
    log, file = write_log(tmp_path / "log", LOG), save(tmp_path, "wallet.csv", text)
    assert cli("audit", log, "--profile", "live", "--ledger", file, "--out", out).code == 1
    file.unlink()
    assert cli("verify", out).code == 0
    assert "neil" in cli("show", out, "2").out
    hidden = cli("show", out, "2", "--pseudonyms").out
    assert "the ledger has" in hidden
    assert not any(player in hidden for player in ("neil", "'ann'", "'bob'"))


@pytest.mark.exhaustive
def test_other_processes_give_the_same_result(tmp_path):
    assert reconciled(tmp_path, LOG, OVERPAID, jobs=2) == reconciled(tmp_path, LOG, OVERPAID)


_MISTYPED = [row | {"balance": "1"} if row["transaction"] == "t6" else row for row in ROWS]


@pytest.mark.parametrize(
    "case",
    sampled(
        [
            (OVERPAID, None, "not_retested"),
            (OVERPAID, ROWS, "fixed"),
            (OVERPAID, ROWS[:3], "not_retested"),
            (_MISTYPED, without(ROWS, "balance"), "not_retested"),
            (_MISTYPED, ROWS, "fixed"),
        ]
    ),
)
def test_a_wallet_fault_is_fixed_only_if_the_retest_could_have_shown_it(cli, tmp_path, case):
    *ledgers, outcome = case
    log = write_log(tmp_path / "log", LOG)
    for name, rows in zip(("old", "new"), ledgers, strict=True):
        given = ("--ledger", save(tmp_path, "ledger.csv", as_csv(rows))) if rows else ()
        cli("audit", log, "--profile", "live", *given, "--out", tmp_path / name)
    retest = cli("diff", tmp_path / "old", tmp_path / "new", "--json").json
    assert [each for each in ("fixed", "not_retested") if retest[each]] == [outcome]
