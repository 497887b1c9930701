"""The same rounds in every log format, as a structure whose values can be changed before it is saved."""

import copy
import json
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from shoecert import ShoeSource, audit, load_profile
from shoecert_drivers.logs.parse import parse_round
from shoecert_drivers.logs.records import as_json
from tests.drivers.logs.support import EXAMPLES, as_text, own_rows, saved
from tests.drivers.logs.test_formats import workbook
from tests.support import hand, round_of, seat, session, settled

PROFILE = settled(seats_per_player=1)
WITH_WAGERS = load_profile(str(EXAMPLES / "wagers-profile.toml")).with_settings(
    PROFILE.values | {"bet_behind": "chooses"}
)

NESTED = """row = "round"
[round]
round = "round"
table = "table"
shoe = "shoe"
time = "time"
dealer_id = "dealer_id"
dealer = "dealer"
burned = "burned"
void = "void"
resettled = "resettled"
[seat]
each = "seats"
seat = "seat"
player = "player"
stake = "stake"
currency = "currency"
insurance_offered = "insurance_offered"
insurance_stake = "insurance.stake"
insurance_returned = "insurance.returned"
[hand]
each = "hands"
cards = "cards"
actions = "actions"
stake = "stake"
returned = "returned"
timed_out = "timed_out"
outside_rules = "outside_rules"
"""
_BETS = """[[side_bet]]
{0}
stake = "{1}stake"
returned = "{1}returned"
[[behind]]
{2}
player = "{3}player"
stake = "{3}stake"
returned = "{3}returned"
follows = "{3}follows"
insurance_stake = "{3}insurance{4}stake"
insurance_returned = "{3}insurance{4}returned"
"""
BY_HAND = (
    NESTED.replace('row = "round"', 'row = "hand"')
    .replace('each = "seats"\n', "")
    .replace('each = "hands"\n', "")
    .replace('player"\nstake = "stake"', 'player"\nstake = "seat_stake"')
    .replace('"insurance.', '"insurance_')
) + _BETS.format('name = "side_bet"', "side_bet_", "", "behind_", "_")
NESTED += _BETS.format('each = "side_bets"\nname = "name"', "", 'each = "behind"', "", ".")


class Format(NamedTuple):
    write: Callable
    flat: bool = False
    mapping: str | None = None


def _lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def _table(rows):
    return [list(rows[0]), *(list(row.values()) for row in rows)]


FORMATS = {
    "jsonl": Format(_lines),
    "csv": Format(lambda rows: as_text(_table(rows)), True),
    "json array": Format(json.dumps),
    "json document": Format(lambda records: json.dumps({"rounds": records}, indent=1)),
    "tsv": Format(lambda rows: as_text(_table(rows), delimiter="\t"), True),
    "xlsx": Format(lambda rows: workbook(_table(rows)), True),
    "mapped json": Format(_lines, False, NESTED),
    "mapped csv": Format(lambda rows: as_text(_table(rows)), True, BY_HAND),
}


@cache
def _played(seed):
    records, events = session(PROFILE, 8, seed)
    records = [as_json(parse_round(record)) for record in records]
    cards = [[event.card for event in each] for each in events]
    insured = seat(hand("TS 9D", "stand", "20"), insurance={"stake": "5", "returned": "0"}, currency="EUR")
    insured["behind"] = [
        {"player": "p", "stake": "4", "returned": "8", "insurance": {"stake": "2", "returned": "0"}},
        {"stake": "4", "returned": "8", "follows": []},
    ]
    insured["side_bets"] = [{"name": "Perfect Pairs", "stake": "1", "returned": "0"}]
    doubled = seat(hand("5S 6D 9C", "double", "20", "20"), insurance={"stake": "5", "returned": "5"})
    last = {"shoe": records[-1]["shoe"]}
    records += [round_of("AH 7C", insured, number=9, **last)]
    records += [round_of("AD 4C", doubled, number=10, void="misdeal", **last)]
    records += [round_of("9H TC", seat(hand("TS KD", "stand", "20")), number=11, **last)]
    cards += [["TS", "AH", "9D", "7C"], ["5S", "AD", "6D", "4C", "9C"], ["TS", "9H", "KD", "TC"]]
    return records, [card for each in cards for card in each]


def content(name, seed):
    """A sound log as records, or as rows by column. It has no count of rows, which would give edits away."""
    records = copy.deepcopy(_played(seed)[0])
    if not FORMATS[name].flat:
        return records
    header, *rows = own_rows(records, without=("rows", "unreadable"))
    return [dict(zip(header, row, strict=True)) for row in rows]


def audited(folder, name, log, seed=None):
    """With a `seed`, beside that log's capture."""
    form, shoe = FORMATS[name], None
    if seed is not None:
        shoe = ShoeSource(str(saved(folder, "\n".join(_played(seed)[1]), "cards")), "barcode")
    mapping = form.mapping and saved(folder, form.mapping, "mapping.toml")
    return audit([saved(folder, form.write(log))], WITH_WAGERS, shoe=shoe, mapping=mapping)


def objects_in(value):
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from objects_in(inner)
