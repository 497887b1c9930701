"""How often `stats` rejects a fair table, how many shoes it takes to flag a crooked one, and its speed."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean, pstdev

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from scipy.stats import binomtest

from shoecert.core.paytables import shipped_paytables
from shoecert.runs.stats.catalogue import OF_LAST_SHUFFLE
from shoecert.runs.stats.judging import judge_statistics
from shoecert_drivers.logs.records import as_json
from tests.runs.stats.dealing import (
    Table,
    breaking_pairs,
    cashing_out,
    many_tables,
    ranks_only,
    renamed,
    repeating,
    short_of_tens,
    sparing_the_dealer,
    swapping_up_cards,
    values_only,
    with_side_bets,
)
from tests.support import settled

LIVE, ONLINE, HANDS = settled("live"), settled("online"), settled("online-multihand")
LIBERAL = settled("live", decks=6, max_hands=4, surrender="late", hole_card="none", dealer_hits_soft_17=True)

FAIR = (
    ("live, 7 seats, best play", Table(LIVE, 7), 20, 200),
    ("live, 1 seat, random play", Table(LIVE, 1, "random"), 100, 200),
    ("live, 3 timid seats, ranks only", Table(LIVE, 3, "timid", spelling=ranks_only), 300, 100),
    ("live, 5 seats, 90% dealt, values only", Table(LIVE, 5, spelling=values_only, dealt=0.9), 300, 100),
    ("live, 4 seats, no shoe ids", Table(LIVE, 4, shoe_ids=False), 500, 60),
    ("6 decks, resplits, 2 random seats", Table(LIBERAL, 2, "random"), 1000, 40),
    ("2 decks, 2 counters", Table(settled("live", decks=2), 2, "counting", dealt=0.6), 1000, 40),
    ("online, best play", Table(ONLINE, 1), 30, 200),
    ("online, 3 hands, random play", Table(HANDS, 3, "random"), 1000, 40),
    ("live, 1 counter", Table(LIVE, 1, "counting", dealt=0.85), 30_000, 8),
    ("online, timid play", Table(ONLINE, 1, "timid"), 30_000, 6),
    (
        "live, 6 seats, values only, no shoe ids",
        Table(LIVE, 6, spelling=values_only, shoe_ids=False),
        20_000,
        6,
    ),
)
"""A name, the table, rounds in a log, and logs."""

KINDS = (
    [Table(ONLINE, 1, shoe_ids=False)],
    [Table(LIVE, 2)],
    [Table(LIVE, 1, shoe_ids=False)],
    [Table(ONLINE, 1), Table(ONLINE, 1, spelling=values_only), Table(ONLINE, 1, spelling=ranks_only)],
)
"""The tables of a floor. The last floor writes its cards in three ways."""

SPREADS = {
    "1 round a table": lambda kinds, n, seed: many_tables(kinds, [1] * n, seed),
    "2 rounds a table": lambda kinds, n, seed: many_tables(kinds, [2] * (n // 2), seed),
    "5 rounds a table, interleaved": lambda kinds, n, seed: many_tables(
        kinds, [5] * (n // 5), seed, interleaved=True
    ),
    "30 rounds a table": lambda kinds, n, seed: many_tables(kinds, [30] * (n // 30), seed),
    "uneven tables": lambda kinds, n, seed: many_tables(
        kinds, Random(seed).choices((1, 1, 1, 2, 3, 12, 60), k=n // 11), seed, interleaved=True
    ),
    "a table id for each 3 rounds of one": lambda kinds, n, seed: renamed(
        kinds[0].rounds(seed, rounds=n), "table", 3
    ),
    "a shoe id for each 2 rounds": lambda kinds, n, seed: renamed(kinds[0].rounds(seed, rounds=n), "shoe", 2),
    "a dealer for each round": lambda kinds, n, seed: renamed(
        kinds[0].rounds(seed, rounds=n), "dealer_id", 1
    ),
}

CROOKED = (
    ("eight tens short", Table(LIVE, shuffle=short_of_tens), "shoes", (10, 20, 30, 45)),
    ("the same, no shoe ids", Table(LIVE, shuffle=short_of_tens, shoe_ids=False), "shoes", (70, 100, 150)),
    ("the same, online", Table(ONLINE, 1, shuffle=short_of_tens), "rounds", (4000, 6000, 9000)),
    ("up cards swapped", Table(ONLINE, 1, shuffle=swapping_up_cards), "rounds", (1000, 2000, 3000)),
    ("12 cards repeated", Table(LIVE, shuffle=repeating), "shoes", (2, 3, 5, 8)),
    (
        "the same, values only",
        Table(LIVE, shuffle=repeating, spelling=values_only),
        "shoes",
        (3, 5, 10),
    ),
    ("the same, no shoe ids", Table(LIVE, shuffle=repeating, shoe_ids=False), "shoes", (3, 5, 8)),
)

SHIPPED = [bet.name for bet in shipped_paytables()]
SIDE, PAIRS, BUSTS = (with_side_bets(LIVE, *names) for names in (SHIPPED, ["Perfect Pairs"], ["Bust It"]))
NEW_RULES = SIDE.with_settings(
    {
        "even_money": True,
        "surrender": "early",
        "peek": "ace-and-ten",
        "max_cards": 4,
        "at_max_cards": "win-always",
    }
)

FAIR_WITH_SIDE_BETS = (
    ("7 seats", Table(SIDE, 7, side_bets="always"), 20, 120),
    ("7 seats, cash-outs", Table(SIDE, 7, side_bets="always", rewrite=cashing_out), 300, 25),
    ("3 random seats, the newer rules", Table(NEW_RULES, 3, "random", side_bets="always"), 300, 25),
    (
        "2 decks, 2 currencies",
        Table(
            SIDE.with_settings({"decks": 2}),
            2,
            side_bets="always",
            dealt=0.6,
            currencies=(("EUR", 1), ("JPY", 151)),
        ),
        300,
        20,
    ),
    ("online, 1 hand", Table(with_side_bets(ONLINE, *SHIPPED), 1, side_bets="always"), 1000, 6),
    ("7 counters", Table(SIDE, 7, side_bets="counting", dealt=0.85), 8000, 2),
    ("7 counters, no shoe ids", Table(SIDE, 7, side_bets="counting", dealt=0.85, shoe_ids=False), 8000, 2),
)

RIGGED_AGAINST_SIDE_BETS = (
    ("every pair broken up", Table(PAIRS, side_bets="always", rig=breaking_pairs(1)), "rounds", (100, 200)),
    ("one pair in two", Table(PAIRS, side_bets="always", rig=breaking_pairs(0.5)), "rounds", (300, 700)),
    ("one pair in four", Table(PAIRS, side_bets="always", rig=breaking_pairs(0.25)), "rounds", (2500,)),
    (
        "one in two, no shoe ids",
        Table(PAIRS, side_bets="always", rig=breaking_pairs(0.5), shoe_ids=False),
        "rounds",
        (1500,),
    ),
    (
        "no long busts",
        Table(BUSTS, 1, "timid", side_bets="always", rig=sparing_the_dealer),
        "rounds",
        (4000,),
    ),
)


def false_alarms(scale: float, tables: tuple = FAIR) -> bool:
    """A rare alarm says little, so each measure's deviations are shown too: they should be standard."""
    alarms = logs = seed = 0
    deviations, covered = defaultdict(list), []
    for name, table, rounds, count in tables:
        count, failed = max(round(count * scale), 1), 0
        for _ in range(count):
            seed += 1
            result = judge_statistics(table.profile, table.rounds(seed, rounds=rounds))
            failed += result.verdict == "FAIL"
            bets = [bet for bet in result.statistics.side_bets if bet.placed and table.side_bets == "always"]
            covered += [abs(bet.actual_percent - bet.exact_percent) <= bet.margin_percent for bet in bets]
            for test in result.statistics.tests if table.shoe_ids and rounds >= 300 else ():
                deviations[test.test] += [measure.deviation for measure in test.measures]
        print(f"{name:42} {count:4} logs of {rounds:6,} rounds: {failed} failed", flush=True)
        alarms, logs = alarms + failed, logs + count
    bound = binomtest(alarms, logs, alternative="less").proportion_ci(0.99).high
    print(f"{alarms} of {logs:,} fair logs failed: under {bound:.2%}, at 99% confidence")
    if covered:
        print(f"{sum(covered):,} of {len(covered):,} intervals of side bets held the exact return")
    for test, found in deviations.items():
        print(f"  {test:11} {len(found):6,} deviations, mean {fmean(found):+.2f}, spread {pstdev(found):.2f}")
    return alarms <= 0.01 * logs


def spread_alarms(scale: float) -> bool:
    """A bias too small for an alarm would show in the long logs, as a deviation far from 0."""
    alarms = logs = 0
    for name, spread in SPREADS.items():
        failed, furthest = 0, 0.0
        for kinds in KINDS:
            for rounds in (*[600] * max(round(8 * scale), 1), 9000):
                logs += 1
                result = judge_statistics(kinds[0].profile, spread(kinds, rounds, logs))
                failed += result.verdict == "FAIL"
            # Shoe ids that mark no shuffle do lower these, which is reported and is no alarm.
            tests = [test for test in result.statistics.tests if test.test not in OF_LAST_SHUFFLE]
            furthest = max(furthest, *(abs(each.deviation) for test in tests for each in test.measures))
        print(f"{name:36} {failed} failed; in the long logs, {furthest:.1f} deviations at most", flush=True)
        alarms += failed
    bound = binomtest(alarms, logs, alternative="less").proportion_ci(0.99).high
    print(f"{alarms} of {logs:,} fair logs failed: under {bound:.2%}, at 99% confidence")
    return alarms <= 0.01 * logs


def spread_power(scale: float) -> None:
    seeds = max(round(5 * scale), 1)
    for kinds, rounds in zip(KINDS[:2], (9000, 6000), strict=True):
        short = [replace(kinds[0], shuffle=short_of_tens)]
        for name in list(SPREADS)[:3:2]:
            logs = (SPREADS[name](short, rounds, seed) for seed in range(seeds))
            flagged = sum(judge_statistics(short[0].profile, log).verdict == "FAIL" for log in logs)
            print(
                f"eight tens short, {short[0].profile.name}, {rounds:,} rounds, {name}: {flagged} of {seeds}"
            )


def growth(rounds: int) -> bool:
    """Processor time for ten times the rounds, which is 10 if it is linear."""
    ratios = []
    for name, sizes in (
        ("one table", lambda n: [n]),
        ("1 round a table", lambda n: [1] * n),
        ("5 rounds a table, interleaved", lambda n: [5] * (n // 5)),
    ):
        seconds = []
        # The first run works out the exact odds, which are then kept.
        for size in (rounds, rounds // 10, rounds):
            log = many_tables(KINDS[1], sizes(size), 1, interleaved=True)
            start = time.process_time()
            judge_statistics(LIVE, log)
            seconds.append(time.process_time() - start)
        ratios.append(seconds[2] / seconds[1])
        print(f"{name:30} {rounds:,} rounds: {seconds[2]:.1f} s, {ratios[-1]:.1f} times a tenth of them")
    return max(ratios) < 15


def power(scale: float, tables: tuple = CROOKED) -> None:
    seeds = max(round(20 * scale), 1)
    for name, table, unit, sizes in tables:
        found = []
        for size in sizes:
            logs = (table.rounds(1000 * size + seed, **{unit: size}) for seed in range(seeds))
            verdicts = [judge_statistics(table.profile, log).verdict for log in logs]
            passed = f" ({verdicts.count('PASS')} passed)" * ("PASS" in verdicts)
            found.append(f"{size:,} {unit}: {verdicts.count('FAIL')}{passed}")
        print(f"{name:22} flagged, of {seeds}, at {'; '.join(found)}", flush=True)


def speed(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for size in (rounds // 10, rounds):
            log = Path(folder, f"{size}.jsonl")
            with log.open("w", encoding="utf-8") as file:
                file.writelines(json.dumps(as_json(r)) + "\n" for r in Table(LIVE, 4).rounds(1, rounds=size))
            (audit, _), (stats, peak) = (_cost(command, log) for command in ("audit", "stats"))
            print(
                f"{size:,} rounds: {stats:.0f} s, {stats / audit:.1f} times an audit, {peak:.0f} MB at most"
            )


def _cost(command: str, log: Path) -> tuple[float, float]:
    line = [sys.executable, "-m", "shoecert", command, str(log), "--profile", "live", "--json"]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 3)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("alarms", "power", "speed", "spread", "growth", "side-bets"))
    parser.add_argument("--scale", type=float, default=1, help="Multiplies the number of logs, or of rounds.")
    asked, met = parser.parse_args(), True
    if asked.only in (None, "speed"):
        speed(round(200_000 * asked.scale))
    if asked.only in (None, "alarms"):
        met &= false_alarms(asked.scale)
    if asked.only in (None, "spread"):
        met &= spread_alarms(asked.scale)
        spread_power(asked.scale)
    if asked.only in (None, "growth"):
        met &= growth(round(20_000 * asked.scale))
    if asked.only in (None, "power"):
        power(asked.scale)
    if asked.only in (None, "side-bets"):
        met &= false_alarms(asked.scale, FAIR_WITH_SIDE_BETS)
        power(asked.scale / 2, RIGGED_AGAINST_SIDE_BETS)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
