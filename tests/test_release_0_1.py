"""What programs written against release 0.1.0 rely on. Its stored files are in review/sealed/kept."""

import inspect
import json
from pathlib import Path
from pkgutil import resolve_name

import pytest

import shoecert
from shoecert.cli.commands import load_command
from tests.support import hand, round_of, seat, write_log

COMMANDS = dict(
    line.split(":")
    for line in (Path(__file__).parent / "commands-0.1.0.txt").read_text("utf-8").splitlines()[1:]
)
NAMES = {
    "shoecert": "audit load_profile Details Profile Result Finding ShoeSource Window",
    "shoecert_engine": "play_round Round Turn Bet Rules Refused OutOfCards InputError Table",
    "shoecert_engine.cards": "DECK Card",
    "shoecert_drivers.logs.records": "BadRecord",
    "shoecert_drivers.shoes.base": "Driver Encoder LineSettings ShoeProtocol",
    "shoecert_drivers.shoes.emulator": "EmulatedShoe",
    "shoecert_drivers.shoes.events": "Alarm CardRead Gap Noise Notice Restart ShoeEvent Unread",
    "shoecert_drivers.shoes.protocols": "load_protocol",
}
PARAMETERS = {
    "shoecert:audit": "logs profile shoe window out on_round log_format mapping any_ten jobs details",
    "shoecert:ShoeSource": "source protocol options baud count idle declared on_open line listen_only",
    "shoecert:Window": "table from_round to_round from_card to_card",
}
UNDERPAID = round_of("9H 9S", seat(hand("AS KD", "", "20")))

SHOE_PLUG_IN = """
from shoecert_drivers.shoes.base import Driver, Encoder, ShoeProtocol
from shoecert_drivers.shoes.events import CardRead

class Decoder:
    def feed(self, data):
        return [CardRead(card) for card in data.decode().split()]

    def finish(self):
        return []

class Words(Encoder):
    def card(self, card, burn=False):
        return f"{card} ".encode()

DRIVER = Driver((), lambda options: ShoeProtocol("words", Decoder, Words))
"""
LOG_PLUG_IN = """
from shoecert_drivers.logs.records import BadRecord

def read(path):
    for number, line in enumerate(path.read_text().splitlines(), 1):
        source = f"{path.name}:{number}"
        yield (source, line[::-1]) if line else BadRecord(source, "its checksum is wrong")
"""


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_takes_what_it_took(name):
    first, *rest = name.split()
    command = load_command(first).commands[rest[0]] if rest else load_command(first)
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each.param_type_name == "option"]
    took = COMMANDS[name].split()
    takes = {
        word + "=" * (not each.is_flag) for each in options for word in (*each.opts, *each.secondary_opts)
    }
    assert set(took) - {"ARGUMENT"} <= takes
    assert took.count("ARGUMENT") == len(arguments)


@pytest.mark.parametrize("module", NAMES)
def test_the_documented_names_are_there(module):
    assert [name for name in NAMES[module].split() if not hasattr(resolve_name(module), name)] == []


@pytest.mark.parametrize("name", PARAMETERS)
def test_parameters_keep_their_names_and_order(name):
    had = PARAMETERS[name].split()
    assert list(inspect.signature(resolve_name(name)).parameters)[: len(had)] == had


def test_a_result_keeps_its_fields_and_reads_its_own_json(tmp_path):
    log = write_log(tmp_path / "rounds.jsonl", [UNDERPAID, {"round": "2"}])
    result = shoecert.audit([log], shoecert.load_profile("live", {"decks": 6}))
    assert (result.verdict, result.exit_code, result.findings[0].clause) == ("FAIL", 1, "LIVE-21")
    assert result.inconclusive == result.not_checked[:1] and result.listed == []
    stored = json.loads(result.to_json())
    assert (stored["format"], stored["not_checked"]) == (1, result.not_checked)
    assert shoecert.Result.model_validate(stored) == result
    del stored["reasons"]
    assert shoecert.Result.model_validate(stored).not_checked == result.not_checked


def test_plug_ins_for_a_shoe_and_a_log_work_together(cli, tmp_path, monkeypatch):
    (info := tmp_path / "lab-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: lab\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[shoecert.shoes]\nwords = lab_shoe:DRIVER\n[shoecert.log_readers]\nbackwards = lab_log:read\n"
    )
    (tmp_path / "lab_shoe.py").write_text(SHOE_PLUG_IN)
    (tmp_path / "lab_log.py").write_text(LOG_PLUG_IN)
    (tmp_path / "log").write_text(json.dumps(UNDERPAID)[::-1] + "\n\n")
    (tmp_path / "cards").write_text("AS 9H KD 9S ")
    monkeypatch.syspath_prepend(tmp_path)
    shoe = ("--shoe", tmp_path / "cards", "--protocol", "words")
    ran = cli("audit", tmp_path / "log", "--format", "backwards", *shoe, "--profile", "live", "--json")
    assert [finding["kind"] for finding in ran.json["findings"]] == ["payout", "record"]
    assert [source.get("protocol") for source in ran.json["evidence"]] == [None, "words"]
