import pytest

from shoecert.core.card_order import order_for_decks, order_sheet, read_order, sorted_pack
from shoecert_engine.errors import InputError


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "order.csv"
    path.write_bytes(text.encode(encoding))
    return read_order(str(path))


def test_a_sorted_pack_goes_deck_after_deck():
    pack = read_order("sorted", 2)
    assert (len(pack), pack[:2], pack[12:14], pack[51:53]) == (104, ["AS", "2S"], ["KS", "AH"], ["KC", "AS"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "as\r\n\r\n# next\r\n10h # ten\r\n2♣",
        'Pack 7, as stacked\n;;\nPosition;Card\n1;"AS";\n2;"T♥";\n3;"2C";\n',
        "format,1\ncard\n'AS',\nTH,\n2C,",
        "#REF!,AS\n2,TH\n3,2C",
        "1. AS\n2. TH\n3. 2C\n",
    ],
)
def test_an_order_as_people_save_it(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == ["AS", "TH", "2C"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AX\n2S", "line 1: 'AX' is not a card"),
        ("Ace of spades\n2S", "line 1"),
        ("position,card\n1,joker\n2,2S", "line 2"),
        ("#N/A\n2S", "line 1"),
        ("AS\nQ", "line 2: 'Q' is not a card"),
        ("AS\njoker", "line 2"),
        ("AS,2S\n3S,4S", "line 1: there are 2 cards"),
        ("1,AS\n3,3S", "line 2: card number 3 stands where 2 is due"),
        ("card\n\n", "has no cards"),
        ("format,2\nAS", "format 2"),
    ],
)
def test_a_doubtful_order_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_file_must_agree_with_the_decks(tmp_path):
    read(tmp_path, "AS")
    with pytest.raises(InputError, match="--decks 2 means 104"):
        order_for_decks(str(tmp_path / "order.csv"), 2)


def test_the_sheet_numbers_its_rows():
    assert "14 to 26:  AH  2H  3H  4H  5H  6H  7H  8H  9H 10H  JH  QH  KH\n" in order_sheet(sorted_pack())
