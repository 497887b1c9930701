"""The simulated table as a server, and its commands."""

import io
import json
import re
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from shoecert import load_profile
from shoecert.cli.table import app
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_drivers.tables.link import MAX_LINE, open_table
from shoecert_drivers.tables.server import TableServer, listen
from shoecert_drivers.tables.simulated import CHOICES
from shoecert_engine.errors import InputError
from tests.support import sampled

LAUNCH = "from shoecert.cli.table import app; app()"
HELLO = {"op": "hello", "protocol": 1}
DEAL = {"op": "deal", "round": "7", "bets": [{"seat": 1, "stake": "10"}]}
OF_WAGERS = ["side-bets", "bets-behind", "time-outs"]
BLACKJACK = ["AS", "9H", "KD", "8C"]


def ask(link, request):
    return json.loads(link.exchange(json.dumps(request).encode()))


def returned(reply):
    return reply["round"]["seats"][0]["hands"][0]["returned"]


@contextmanager
def emulated(tmp_path, arguments=""):
    address = f'exec:"{sys.executable}" -c "{LAUNCH}" emulate {arguments}'
    with open_table(address, timeout=30, stderr_path=tmp_path / "err") as link:
        yield link


def test_stdio_with_a_fault(tmp_path):
    with emulated(tmp_path, "--fault natural-pays-even --fault ninth-card") as link:
        hello = ask(link, HELLO)
        assert (hello["name"], hello["emulator"]) == ("shoecert-simulated", True)
        assert hello["capabilities"] == ["play", "betting", "disconnect", "transfer", *OF_WAGERS, "shoe"]
        assert returned(ask(link, DEAL | {"cards": BLACKJACK})) == "20"
    assert (tmp_path / "err").read_text().strip() == "The fault ninth-card cannot show under these settings."


def test_stdio_with_choices(tmp_path):
    with emulated(tmp_path, "--choice no-transfer --choice two-decimals") as link:
        assert ask(link, HELLO)["capabilities"] == ["play", "betting", "disconnect", *OF_WAGERS, "shoe"]
        assert returned(ask(link, DEAL | {"cards": BLACKJACK})) == "25.00"


def test_tcp_serves_a_fresh_table_to_each_connection(tmp_path):
    command = [sys.executable, "-c", LAUNCH, "emulate", "--listen", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = re.search(r"tcp://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            for _ in range(2):
                with open_table(address, timeout=30, stderr_path=tmp_path / "err") as link:
                    assert not ask(link, {"op": "look"})["ok"]
                    assert returned(ask(link, DEAL | {"cards": BLACKJACK})) == "25"
                    assert ask(link, {"op": "reset", "balances": {}})["ok"]
        finally:
            server.kill()


@pytest.mark.parametrize("protocol", sampled(["beetek", "barcode"]))
@pytest.mark.parametrize("is_named", sampled([True, False]))
def test_cards_from_a_shoe(tmp_path, protocol, is_named):
    with (
        EmulatedShoe(load_protocol(protocol)) as shoe,
        emulated(tmp_path, "" if is_named else f"--shoe {shoe.source}") as link,
    ):
        port = shoe.source if is_named else None
        assert ask(link, HELLO | {"shoe": {"port": port, "protocol": protocol}})["ok"]
        for is_spoilt in (False, True, False):
            for card in BLACKJACK:
                shoe.draw(card)
            shoe.unread() if is_spoilt else shoe.draw("2C")
            reply = ask(link, DEAL | {"shoe_cards": 5})
            assert "could not be read" in reply["reason"] if is_spoilt else returned(reply) == "25"


def test_every_bad_line_gets_one_refusal():
    shoes = [{"port": None, "protocol": "beetek"}, {"port": "x", "protocol": "morse"}, 3]
    requests = [HELLO | {"shoe": shoe} for shoe in shoes] + [
        HELLO | {"protocol": 2},
        DEAL | {"shoe_cards": 4},
    ]
    lines = [
        b"",
        b"\xff",
        b"[]",
        b"[" * 100_000,
        b"x" * 3 * MAX_LINE,
        *(json.dumps(r).encode() for r in requests),
    ]
    replies = io.BytesIO()
    TableServer(load_profile("live").values).serve(
        io.BytesIO(b"\n".join([*lines, json.dumps(HELLO).encode()])), replies
    )
    assert [json.loads(line)["ok"] for line in replies.getvalue().splitlines()] == [False] * len(lines) + [
        True
    ]


def test_bad_input():
    with pytest.raises(InputError, match="did you mean 'push-loses'"):
        TableServer(load_profile("live").values, ["push-looses"])
    with pytest.raises(InputError, match=r"no choice 'no-transfers' \(did you mean 'no-transfer'"):
        TableServer(load_profile("live").values, choices=["no-transfers"])
    for address in ("", "port", ":0", "70000"):
        with pytest.raises(InputError, match="PORT or HOST:PORT"):
            listen(address)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="free port"):
        listen(str(taken.getsockname()[1]))


def test_faults_are_listed():
    listed = json.loads(CliRunner().invoke(app, ["faults", "--profile", "live-vip", "--json"]).stdout)[
        "faults"
    ]
    applies = {fault["name"]: fault["applies"] for fault in listed}
    assert (applies["fourth-seat-granted"], applies["ninth-card"]) == (True, False)
    shown = CliRunner().invoke(app, ["faults", "--profile", "live"]).stdout
    assert (
        shown.index("push-loses") < shown.index("Not applicable to live") < shown.index("fourth-seat-granted")
    )


def test_choices_are_listed_beside_the_faults():
    listed = json.loads(CliRunner().invoke(app, ["faults", "--json"]).stdout)["choices"]
    assert {choice["name"]: choice["description"] for choice in listed} == CHOICES
    shown = CliRunner().invoke(app, ["faults"]).stdout
    assert shown.index("push-loses") < shown.index("Sound choices") < shown.index("two-decimals")
