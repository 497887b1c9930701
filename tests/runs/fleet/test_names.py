"""A serial number or version that nearly matches a known one."""

import io

import pytest

from shoecert.cli.shoe_fleet import confirmed_names
from shoecert.runs.fleet.names import near_serials, near_versions
from tests.runs.fleet.records import check, record

FLEET = [f"SN-{number:03}" for number in range(1, 61)]


@pytest.mark.parametrize(
    "typed", ["sn-017", "SN 017", "SN017", "SN_017", "SN-O17", "SN-17", "SN-0l7", "NS-017", "SN-071"]
)
def test_a_slip_in_a_serial_number_is_found(typed):
    assert near_serials(typed, FLEET) == ["SN-017"]


@pytest.mark.parametrize("pattern", ["SN-{:03}", "SN{}", "{:05}-B"])
def test_numbering_a_fleet_in_either_order_raises_no_query(pattern):
    for serials in (fleet := [pattern.format(number) for number in range(1, 33)], fleet[::-1]):
        assert [new for place, new in enumerate(serials) if near_serials(new, serials[:place])] == []


def test_the_next_serial_and_a_known_one_are_not_queried():
    assert near_serials("SN-061", FLEET) == near_serials("SN-016", [*FLEET, "sn-016"]) == []


def test_versions():
    for typed in ("v2.1", "V 2.1", "2,1", "2.01", "02.1", "2.1.0", "21", "2.I"):
        assert near_versions(typed, ["1.9", "2.1"]) == ["2.1"], typed
    for typed in ("2.1", "2.2", "2.10", "1.2", "2.1.1", "2.0.1", "3.1", "2.1b"):
        assert near_versions(typed, ["1.9", "2.1"]) == [], typed


def test_on_a_terminal_it_asks_which_is_meant(records, monkeypatch):
    record(records, "SN-001", 1, firmware="2.1")
    monkeypatch.setattr("shoecert.cli.prompts.can_ask", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n2\n"))
    assert confirmed_names(records, "SN-OO1", "v2.1") == ("SN-001", "v2.1")
    assert confirmed_names(records, "SN-002", "2.1") == ("SN-002", "2.1")


def test_with_no_terminal_it_warns_and_goes_on_as_typed(records, cli):
    record(records, "SN-001", 1)
    ran = check(cli, records, "SN 001")
    assert (ran.code, "nearly matches 'SN-001'" in ran.err, "Shoe SN 001," in ran.out) == (0, True, True)
