import os
import random
import select
import tomllib
from contextlib import contextmanager

import pytest

from shoecert_drivers.shoes.events import CardRead
from shoecert_drivers.shoes.protocols import load_protocol
from tests.invented_shoes import SORTED, shuffled, uart
from tests.support import sampled

SHUFFLED = shuffled(random.Random(1))
TABLE = dict(zip(SORTED, random.Random(2).sample(range(256), 52), strict=True))


def lines(cards):
    return b"".join(b"CARD %s\r\n" % card.encode() for card in cards)


def frames(cards):
    """With a sum, and codes from a table with no order."""
    return b"".join(bytes([0xAA, 2, 0x43, TABLE[card], (0x45 + TABLE[card]) % 256, 3]) for card in cards)


def unchecked(cards):
    return b"".join(bytes([0xFE, SORTED.index(card) + 1, 0x0D]) for card in cards)


def even_parity(cards):
    return bytes(byte | (bin(byte).count("1") % 2) << 7 for byte in lines(cards))


@pytest.fixture
def learn(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*captures, options=()):
        names = [f"{number}.bin" for number in range(len(captures))]
        for name, data in zip(names, captures, strict=True):
            (tmp_path / name).write_bytes(data)
        return cli("shoe", "learn", *names, "--out", "acme.toml", *options)

    return run


def written(tmp_path):
    return tomllib.loads((tmp_path / "acme.toml").read_text("utf-8"))


def test_a_learnt_file_passes_the_shoe_and_is_emulated(cli, learn, tmp_path):
    ran = learn(frames(SORTED), frames(SHUFFLED))
    assert ran.code == 0
    for untold in ("no-read, burn and alarm", "baud rate", "first deck was in order"):
        assert untold in ran.out
    assert written(tmp_path)["frame"] == {"start": "AA", "length_bytes": 1, "checksum": "sum8", "end": "03"}
    assert cli("shoe", "read", "1.bin", "--protocol", "acme.toml").out.split() == SHUFFLED
    assert b"".join(map(load_protocol("acme.toml").encoder().card, SORTED)) == frames(SORTED)
    assert learn(frames(SORTED), frames(SHUFFLED)).code == 2


def test_the_shared_sample_is_learnt_and_one_deck_proves_nothing(learn, shared, tmp_path):
    ran = learn((shared / "samples/protocols/framed.bin").read_bytes(), options=["--json"])
    assert (ran.code, ran.json["proven"], ran.json["map"]) == (3, False, None)
    sample = tomllib.loads((shared / "samples/protocols/framed.toml").read_text("utf-8"))
    assert [written(tmp_path)[key] for key in ("frame", "pattern")] == [sample["frame"], sample["pattern"]]
    assert written(tmp_path)["confirmed"].startswith("UNPROVEN")


@pytest.mark.parametrize(
    ("captures", "said", "has_file"),
    [
        ((lines(SORTED), lines(SORTED)), "same order", True),
        ((lines(SORTED[::-1]), lines(SHUFFLED)), "may not have been in order", True),
        ((lines(SORTED), lines(SHUFFLED[:9] + SHUFFLED[10:])), f"{SHUFFLED[9]} never came", True),
        ((lines(SORTED[:9] + SORTED[10:]), lines(SHUFFLED)), "first deck gave 51 cards", False),
        ((b"", b""), "no bytes at all", False),
        ((random.Random(1).randbytes(600),), "The shoe's bytes begin", False),
    ],
    ids=["not shuffled", "upside down", "second short", "first short", "empty", "random"],
)
def test_what_is_not_proven_exits_3_and_says_why(learn, tmp_path, captures, said, has_file):
    ran = learn(*captures)
    assert (ran.code, said in ran.out, (tmp_path / "acme.toml").exists()) == (3, True, has_file)
    assert not has_file or said in written(tmp_path)["confirmed"]


@pytest.mark.exhaustive
def test_a_damaged_frame_is_not_explained_away_by_dropping_the_checksum(learn):
    data = bytearray(frames(SHUFFLED))
    data[6 * 20 + 4] ^= 1
    ran = learn(frames(SORTED), data)
    assert (ran.code, "checksum sum8" in ran.out, "no sound message" in ran.out) == (3, True, True)


@pytest.mark.exhaustive
def test_one_burned_card_does_not_make_burns_read_as_cards(learn):
    burned = lines(SHUFFLED).replace(b"CARD QC", b"BURN QC")
    assert learn(lines(SORTED), burned).code == 3


@pytest.mark.exhaustive
def test_a_steady_number_of_copies_keeps_like_cards_apart(learn, cli, tmp_path):
    assert learn(*(lines(card for card in deck for _ in range(2)) for deck in (SORTED, SHUFFLED))).code == 0
    (tmp_path / "play.bin").write_bytes(lines(["QC"] * 4 + ["2H"] * 2))
    assert cli("shoe", "read", "play.bin", "--protocol", "acme.toml").out.split() == ["QC", "QC", "2H"]


@pytest.mark.exhaustive
def test_varying_repeats_with_no_counter_are_flagged(learn):
    decks = ([card for n, card in enumerate(deck) for _ in range(2 + n % 3)] for deck in (SORTED, SHUFFLED))
    ran = learn(*map(lines, decks))
    assert (ran.code, "has no counter" in ran.out) == (3, True)


@pytest.mark.parametrize("first", sampled([[SORTED[1], SORTED[0], *SORTED[2:]], SORTED]))
def test_the_shuffled_order_shows_a_swap_that_a_table_hides(learn, tmp_path, first):
    (tmp_path / "order.txt").write_text("\n".join(SHUFFLED), "utf-8")
    ran = learn(frames(first), frames(SHUFFLED), options=["--shuffled-order", "order.txt"])
    assert (ran.code, "2 cards of the shuffled deck" in ran.out) == (
        (0, False) if first == SORTED else (3, True)
    )


@pytest.mark.exhaustive
def test_the_first_deck_may_be_in_a_listed_order(cli, learn, tmp_path):
    (tmp_path / "order.txt").write_text("\n".join(SHUFFLED), "utf-8")
    assert learn(unchecked(SHUFFLED + SORTED), options=["--order", "order.txt"]).code == 0
    assert cli("shoe", "read", "0.bin", "--protocol", "acme.toml").out.split() == SHUFFLED + SORTED


def test_a_built_in_protocol_is_named(learn):
    ran = learn(b"".join(b"[Game]<Card:%s>" % card.encode() for card in SORTED + SHUFFLED))
    assert (ran.code, "--protocol beetek" in ran.out) == (0, True)


def test_a_run_that_cannot_start_exits_2(cli, learn, tmp_path):
    assert "record just the decks" in learn(bytes(1 << 20)).err
    assert "ends in .toml" in cli("shoe", "learn", "0.bin", "--out", "acme").err
    (tmp_path / "order.txt").write_text("AS\nAS\n", "utf-8")
    assert "not one whole deck" in learn(b"", options=["--order", "order.txt"]).err
    (tmp_path / "acme-cards.csv").touch()
    assert learn(frames(SORTED), frames(SHUFFLED)).code == 2


class Tech:
    """Draws cards on a pty as the prompts say. Its bytes are garbled unless the port has the shoe's speed."""

    def __init__(self, send, baud, garble):
        self.master, self._slave = os.openpty()
        self.source = os.ttyname(self._slave)
        self._send, self._baud, self._garble = send, baud, garble
        self._spares = random.Random(3)

    def draw(self, cards):
        import termios

        speed = termios.tcgetattr(self._slave)[4]
        rate = next(
            int(name[1:])
            for name in dir(termios)
            if name[1:].isdigit() and name[0] == "B" and getattr(termios, name) == speed
        )
        data = self._send(cards)
        os.write(self.master, data if rate == self._baud else self._garble(data, self._baud, rate))

    def told(self, message):
        if message.startswith("Listening at"):
            self.draw(self._spares.sample(SORTED, 40))
        elif message.startswith("Listening."):
            self.draw(SORTED + SHUFFLED)

    def close(self):
        os.close(self.master)
        os.close(self._slave)


@pytest.fixture
def tech_at(needs_pty, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    @contextmanager
    def start(send, baud, garble=uart):
        tech = Tech(send, baud, garble)
        monkeypatch.setattr("shoecert.cli.options.tell", tech.told)
        try:
            yield tech
            assert not select.select([tech.master], [], [], 0)[0], "a byte was written to the shoe"
        finally:
            tech.close()

    return start


def at_random(data, *rates):
    return random.Random(str(rates)).randbytes(len(data))


def flipped(data, *_):
    return bytes(byte ^ 0xA5 for byte in data)


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("send", "baud", "garble", "framing"),
    [
        (lines, 9600, uart, "8N1"),
        (lines, 115200, uart, "8N1"),
        (even_parity, 2400, uart, "7E1"),
        (frames, 38400, uart, "8N1"),
        (frames, 4800, at_random, "8N1"),
        (unchecked, 19200, uart, "8N1"),
        (unchecked, 9600, flipped, "8N1"),
    ],
)
def test_the_baud_rate_is_found_on_a_live_port(cli, tech_at, tmp_path, send, baud, garble, framing):
    with tech_at(send, baud, garble) as tech:
        ran = cli("shoe", "learn", tech.source, "--out", "acme.toml", "--idle", 1, "--json")
    assert (ran.code, ran.json["baud"], ran.json["line"]) == (0, baud, framing)
    assert (written(tmp_path)["baud"], written(tmp_path)["line"]) == (baud, framing)
    assert cli("shoe", "read", ran.json["journal"]).out.split()[-104:] == SORTED + SHUFFLED


@pytest.mark.exhaustive
def test_a_failed_attempt_keeps_what_was_heard(cli, tech_at, tmp_path):
    with tech_at(lines, 300, at_random) as tech:
        ran = cli("shoe", "learn", tech.source, "--out", "acme.toml", "--idle", 1)
    assert (ran.code, "No baud rate" in ran.out, "acme.journal" in ran.out) == (3, True, True)
    assert [path.name for path in tmp_path.iterdir()] == ["acme.journal"]


@pytest.mark.exhaustive
@pytest.mark.parametrize("seen", [SHUFFLED, SORTED], ids=["as read", "another card"])
def test_on_a_terminal_a_short_deck_is_drawn_again_and_cards_are_confirmed(cli, tech_at, monkeypatch, seen):
    first_decks = [SORTED[1:], SORTED]

    def ask(question):
        if question.startswith("Card "):
            return seen[int(question[5:-1]) - 1].lower()
        if question.startswith("Draw all"):
            tech.draw(first_decks.pop(0))
        elif question.startswith("Shuffle"):
            tech.draw(SHUFFLED)
        return ""

    monkeypatch.setattr("shoecert.cli.prompts.can_ask", lambda: True)
    monkeypatch.setattr("shoecert.cli.prompts.ask", ask)
    with tech_at(frames, 19200) as tech:
        ran = cli("shoe", "learn", tech.source, "--out", "acme.toml")
    assert (first_decks, ran.code) == ([], 0 if seen == SHUFFLED else 3)
    assert load_protocol("acme.toml").decoder().feed(frames(SORTED)) == list(map(CardRead, SORTED))
    assert cli("shoe", "learn", "acme.journal", "--out", "again.toml", "--json").json["baud"] == 19200
