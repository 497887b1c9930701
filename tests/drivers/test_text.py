import gzip
from decimal import Decimal

import pytest

from shoecert_drivers.files import BLOCK
from shoecert_drivers.text import check_format, open_text, printable, read_text
from shoecert_drivers.toml_file import read_toml
from shoecert_engine.errors import InputError


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "file").write_bytes(data)
        return tmp_path / "file"

    return save


def lines(path):
    with open_text(path, "log") as file:
        return list(file)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", name) for name in ("utf-8", "utf-16-le", "utf-16-be")]
    + [("\ufeff", name) for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")],
)
def test_text_reads_the_same_however_it_was_saved(saved, mark, encoding, pack):
    path = saved(pack(f"{mark}Zoë\r\nQ♣\rone\nlast".encode(encoding)))
    assert lines(path) == ["Zoë\n", "Q♣\n", "one\n", "last"]
    assert read_text(path, "log") == "Zoë\nQ♣\none\nlast"


def test_a_bad_byte_spoils_only_its_line(saved):
    sound = "Q♣\n".encode() * 100
    assert lines(saved(sound + b"Q\xe2\x99\n" + sound)) == [
        *["Q♣\n"] * 100,
        "Q\udce2\udc99\n",
        *["Q♣\n"] * 100,
    ]
    assert lines(saved("a\nb".encode("utf-16") + b"c")) == ["a\n", "b\udce3"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("before", [0, *range(BLOCK - 7, BLOCK + 1), 5 * BLOCK])
def test_the_first_accent_may_come_anywhere(saved, encoding, before):
    text = ["x" * before + "\n", "Zoé’\n", "Zoë €5\n", "Zoé"]
    assert lines(saved("".join(text).encode(encoding))) == text


def test_names_in_another_code_page_stay_apart(saved):
    names = ["Ťa", "Źa", "ťa", "Ła", "Иван", "Иваи"]
    data = b"\n".join(name.encode("cp1251" if name > "Ѐ" else "cp1250") for name in names)
    assert len(set(lines(saved(data + b"\n")))) == len(names)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-32"])
def test_a_cut_off_archive_never_looks_whole(saved, encoding):
    path = saved(gzip.compress("é\n".encode(encoding) + "é\n".encode(encoding) * 200)[:-4])
    first, *_, last = lines(path)
    assert (first, last[-1:] == "\n", printable(last) == last) == ("é\n", False, False)
    with pytest.raises(InputError, match="damaged gzip"):
        read_text(path, "profile")


def test_a_small_file_may_be_windows_1252(saved):
    assert read_text(saved(b"\x80 5"), "profile") == "€ 5"


def test_a_path_that_is_no_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"round log .*absent does not exist"):
        open_text(tmp_path / "absent", "round log")
    with pytest.raises(InputError, match=r"round log .* is a folder"):
        open_text(tmp_path, "round log")


def test_toml_numbers_are_exact_and_errors_have_a_line(saved):
    assert read_toml(saved(b"a = 0.10"), "profile") == {"a": Decimal("0.10")}
    for text in (b"a = 1\nb = live\n", b'a = 1\nb = "live'):
        with pytest.raises(InputError, match="line 2"):
            read_toml(saved(text), "profile")


@pytest.mark.parametrize("value", [2, 0, True, "1", Decimal("1.5")])
def test_only_a_known_format_is_read(value):
    check_format(None, "profile")
    check_format(1, "profile")
    with pytest.raises(InputError, match=r"profile .*format"):
        check_format(value, "profile")


def test_hidden_characters_are_shown():
    assert printable("é♣\x1b[2J\n\u202e\udcff") == r"é♣\x1b[2J\n\u202e\udcff"
