"""Rounds and ledgers written by hand."""

from collections import defaultdict
from decimal import Decimal

from shoecert import audit
from tests.feeds.support import as_csv
from tests.support import hand, round_of, seat, settled, write_log

PROFILE = settled()


def won(player="ann", number=1, **more):
    """10 staked and 20 returned, against the dealer's 18."""
    return seat(hand("TS 9D", "stand", "20"), number=number, player=player, **more)


def lost(player="bob", number=2, **more):
    return seat(hand("TC 7D", "stand", "0"), number=number, player=player, **more)


def played(number, *seats, **more):
    return round_of("TH 8C", *(seats or (won(), lost())), number=number, **more)


def rounds(*numbers, **more):
    return [played(number, **more) for number in numbers]


def sound(*numbers):
    """The transactions of `rounds`."""
    return "".join(f"{n} ann debit 10; {n} bob debit 10; {n} ann credit 20; " for n in numbers)


def ledger(script, **more):
    """Rows such as `7 ann debit 10`, or `A/7 ...` with a table. `-` is no round. Balances start at 100."""
    rows, balances = [], defaultdict(lambda: Decimal(100))
    for number, step in enumerate(filter(str.strip, script.split(";")), 1):
        name, player, kind, amount, *currency = step.split()
        table, _, name = name.rpartition("/")
        balances[player, *currency] += Decimal(amount) * (-1 if kind in ("debit", "withdrawal") else 1)
        row = {"transaction": f"t{number}", "round": name.strip("-"), "player": player, "type": kind}
        row |= {"table": table} if table else {}
        row |= dict(zip(["currency"], currency, strict=False)) | more
        rows.append(row | {"amount": amount, "balance": str(balances[player, *currency])})
    return rows


def without(rows, *columns):
    return [{key: value for key, value in row.items() if key not in columns} for row in rows]


def save(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def reconciled(folder, log, rows, profile=PROFILE, ledger_mapping=None, **options):
    """`log` is records or a log's text, and `rows` a ledger's rows or text."""
    log = save(folder, "log", log) if isinstance(log, str) else write_log(folder / "log", log)
    file = save(folder, "ledger.csv", rows if isinstance(rows, str) else as_csv(rows))
    mapping = ledger_mapping and save(folder, "ledger.toml", ledger_mapping)
    return audit([log], profile, ledger=file, ledger_mapping=mapping, **options)


def outcome(result):
    """The verdict, the rounds with a wallet finding, and how many are unchecked."""
    blamed = dict.fromkeys(finding.round for finding in result.findings if finding.kind == "wallet")
    return result.verdict, [*map(int, blamed)], result.rounds.unchecked


def codes(result, *levels):
    return [reason.fields.get("why", reason.code) for reason in result.reasons_at(*levels or ["blocking"])]


PASS = ("PASS", [], 0)
