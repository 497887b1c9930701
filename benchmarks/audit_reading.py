"""How long an audit of flat CSV takes, against that of the same rounds as JSON Lines. Needs a Unix."""

import argparse
import csv
import io
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from shoecert import load_profile
from shoecert_drivers.logs.converting import write_csv
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.tables.simulated import play_session

MOST = 2
SIDE_BETS = 'extends = "live"\n[[side_bet]]\ninclude = "21+3"\n[[side_bet]]\ninclude = "Perfect Pairs"\n'
NEEDED = ("returned", "stake", "actions", "cards", "insurance_returned", "insurance_stake")
NEEDED += ("seat_stake", "seat", "dealer", "round", "shoe")


def with_names_and_times(records: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    start = datetime(2026, 3, 1, tzinfo=UTC)
    for number, record in enumerate(records):
        seats = [seat | {"player": f"p{number // 20}-{seat['seat']}"} for seat in record["seats"]]
        time = (start + timedelta(seconds=50 * number)).isoformat()
        yield record | {"table": "bj-1", "time": time, "dealer_id": f"d{number // 40 % 9}", "seats": seats}


def with_needed_keys(records: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for record in records:
        seats = [{key: seat[key] for key in seat if key != "insurance_offered"} for seat in record["seats"]]
        yield {key: record[key] for key in record if key != "burned"} | {"seats": seats}


def as_csv(records: list[dict[str, Any]], columns: tuple[str, ...] = ()) -> str:
    whole, picked = io.StringIO(), io.StringIO()
    write_csv(map(parse_round, records), whole)
    if not columns:
        return whole.getvalue()
    writer = csv.DictWriter(picked, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(csv.DictReader(io.StringIO(whole.getvalue())))
    return picked.getvalue()


def cases(rounds: int, side_bets: Path) -> Iterator[tuple[str, str | Path, list[dict[str, Any]], str]]:
    """Each one's title, profile, rounds and CSV."""
    plain = [each.record for each in play_session(load_profile("live").terms, rounds, 1)]
    yield "as converted", "live", plain, as_csv(plain)
    needed = list(with_needed_keys(plain))
    yield "needed columns, reordered", "live", needed, as_csv(needed, NEEDED)
    played = play_session(load_profile(side_bets).terms, rounds, 1)
    full = list(with_names_and_times([each.record for each in played]))
    yield (
        "players, times, side bets, CRLF, BOM",
        side_bets,
        full,
        "\ufeff" + as_csv(full).replace("\n", "\r\n"),
    )


def audit(log: Path, profile: str | Path) -> tuple[float, dict[str, int]]:
    """Processor time of the whole command, start-up included, and its counts of rounds."""
    command = [sys.executable, "-m", "shoecert", "audit", log, "--profile", profile, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        counts = json.load(process.stdout)["rounds"]
        usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50_000)
    parser.add_argument("--tries", type=int, default=3)
    arguments, met = parser.parse_args(), []
    with TemporaryDirectory() as folder:
        lines, table, side_bets = (Path(folder, name) for name in ("log.jsonl", "log.csv", "side-bets.toml"))
        side_bets.write_text(SIDE_BETS, encoding="utf-8")
        for title, profile, records, text in cases(arguments.rounds, side_bets):
            lines.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
            table.write_bytes(text.encode())
            tries = [(*audit(lines, profile), *audit(table, profile)) for _ in range(arguments.tries)]
            as_lines, counts, as_table, table_counts = zip(*tries, strict=True)
            ratio = median(b / a for a, b in zip(as_lines, as_table, strict=True))
            print(
                f"{title:37} JSON Lines {median(as_lines):5.1f} s  CSV {median(as_table):5.1f} s  "
                f"{ratio:4.2f} times as long  {table_counts[0]['passed']:,} passed",
                flush=True,
            )
            met += [ratio <= MOST, counts == table_counts, counts[0]["passed"] == arguments.rounds]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
