"""Requests to the simulated table, written as short scripts."""

from shoecert import load_profile
from shoecert_drivers.tables.simulated import SimulatedTable

FIELDS = {
    "sit": "player seat", "leave": "player seat", "chip": "player seat amount", "lower": "player seat amount",
    "wait": "seconds", "act": "seat action", "start": "cards round", "transfer": "player amount",
}  # fmt: skip
VIP = "live-vip"
TWO_SEATS = "sit Ann 1; sit Ann 2"
BET = "sit Ann 1; chip Ann 1 10; confirm Ann"
WON = "start T9T9; act 1 stand; open"


def new_table(profile=VIP, balance="100", faults=(), choices=(), **settings):
    table = SimulatedTable(load_profile(profile, settings).values, faults, choices)
    assert table.handle({"op": "reset", "balances": {"Ann": balance, "Bob": "50"}})["ok"]
    return table


def table_after(script, **options):
    """Run steps such as `chip Ann 1 5`. Those marked `!` must be refused and change nothing."""
    table = new_table(**options)
    for step in script.split("; "):
        before, reply = look(table), table.handle(request_for(step))
        assert reply["ok"] != step.startswith("!"), (step, reply)
        assert reply["ok"] or look(table) == before
    return table


def replies_to(script, table):
    return [table.handle(request_for(step)) for step in script.split("; ")]


def request_for(step):
    op, *words = step.lstrip("!").split()
    readers = {"seat": int, "seconds": int, "cards": list}
    fields = zip(FIELDS.get(op, "player").split(), words, strict=False)
    return {"op": op, "round": "1", "cards": []} | {
        name: readers.get(name, str)(word) for name, word in fields
    }


def look(table):
    return table.handle({"op": "look"})["table"]


def summary(table):
    """The phase, Ann's and Bob's balances, then each seat with its holder's initial and its bet.

    A confirmed bet is starred: `betting 100 50 1A=10*`.
    """
    seen = look(table)
    seats = [f"{s['seat']}{s['player'][0]}={s['bet']}{'*' * s['confirmed']}" for s in seen["seats"]]
    return " ".join([seen["phase"], *seen["balances"].values(), *seats])


def check_fault(name, script, right, wrong, options):
    """The sound table follows the script and ends at `right`. The faulty one ends at `wrong`."""
    assert summary(table_after(script, **options)) == right
    faulty = new_table(faults=[name], **options)
    replies_to(script, faulty)
    assert summary(faulty) == wrong != right
