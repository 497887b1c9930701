import pytest

from shoecert_drivers.shoes.events import CardRead, Noise, Unread
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_engine.errors import InputError

PASSED = b"[Game]<Game>"
ALARM = b"[Game]<Alarm:E3 Card Not Read>"


def decode(name, data, options=None):
    decoder = load_protocol(name, options or {}).decoder()
    return decoder.feed(data) + decoder.finish()


@pytest.mark.parametrize(
    ("data", "kinds"),
    [
        (PASSED + ALARM, "Unread Alarm"),
        (PASSED + b" [GameAlarm]<Alarm:E3 Card Not Read>", "Unread Alarm"),
        (PASSED + b"[GameAlarm]" + ALARM, "Unread Alarm"),
        (PASSED + b"\r\n[GameAlarm]\r\n" + ALARM, "Unread Alarm"),
        (ALARM, "Unread Alarm"),
        (b"[Game]<Alarm:E3>", "Unread Alarm"),
        (PASSED + PASSED + ALARM, "Unread Unread Alarm"),
        (PASSED + b"[Game]<Card:4S>" + ALARM, "Unread CardRead Unread Alarm"),
        (b"[Game]<Alarm:E1 Cover Open>", "Alarm"),
        (b" \r\n <W0x01>\r\n\r\n", "Notice"),
        (b"[Game]<Card:1S>", "Noise"),
        (b"Cards]<Card:4S>", "Noise"),
        (b"[Game]<Card:4S\r\n[Game]<Card:5S>", "Noise CardRead"),
        (b"[Game]<Alarm:E1 [Game]<Card:5S>", "Noise CardRead"),
    ],
)
def test_beetek_messages(data, kinds):
    assert [type(event).__name__ for event in decode("beetek", data)] == kinds.split()


def test_beetek_burn_mode_may_be_ordinary_play():
    data = b"[Manual Burn Cards]<Card:10H>"
    assert decode("beetek", data) == [CardRead("TH", burn=True)]
    assert decode("beetek", data, {"burn-mode": "game"}) == [CardRead("TH")]


def test_barcode_card_names():
    events = decode("barcode", b"qc\r]C010h\n\n  \r\nNR\nZZ\n\x00QC\n")
    assert events[:2] == [CardRead("QC"), CardRead("TH")]
    assert [type(event) for event in events[2:]] == [Unread, Unread, Noise]


def test_barcode_map_and_prefix(tmp_path):
    path = tmp_path / "map.csv"
    path.write_text('format = 1\ncode,card\n# maker A\n0412,QC\n"77" = "10h"\nP9\tAS\n', "utf-8")
    options = {"map": str(path), "prefix": "P"}
    events = decode("barcode", b"P0412\n]C0P77\nP]C077\nPP9\nP9\nQC\n", options)
    assert events[:5] == [CardRead(card) for card in ("QC", "TH", "TH", "AS", "AS")]
    assert events[5:] == [Unread("code 'QC' is not in the card map")]
    protocol = load_protocol("barcode", options)
    assert protocol.files == (path,)
    assert protocol.encoder().card("QC") == b"P0412\r\n"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("1,QC\n1,QH", "line 2.*both QC and QH"),
        ("1,QX", "line 1.*not a card"),
        ("12345", "line 1"),
        ("", "no codes"),
        ("format = 2", "format 2"),
    ],
)
def test_a_bad_map_is_refused(tmp_path, text, complaint):
    (tmp_path / "map").write_text(text, "utf-8")
    with pytest.raises(InputError, match=complaint):
        load_protocol("barcode", {"map": str(tmp_path / "map")})


@pytest.mark.parametrize(
    ("name", "options", "meant"),
    [
        ("bee-tek", {}, "beetek"),
        ("beetek", {"burn_mode": "game"}, "burn-mode"),
        ("beetek", {"burn-mode": "gam"}, "game"),
        ("angel-eye", {"mode": "imediate"}, "immediate"),
    ],
)
def test_a_slip_names_the_nearest(name, options, meant):
    with pytest.raises(InputError, match=f"did you mean '{meant}'"):
        load_protocol(name, options)
