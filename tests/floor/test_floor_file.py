from pathlib import Path

import pytest

from shoecert.floor.data import DataFolder
from shoecert.floor.file import load_floor

TABLE = '[[table]]\ntable = "BJ-1"\nprofile = "live"\nlog = "feeds/bj-1.jsonl"\n'
SHOE = 'shoe = "socket://127.0.0.1:4001"\nprotocol = "beetek"\n'
REFUSED = {
    "must stand under a line [[table]]": TABLE.replace("[[table]]", "[table]"),
    "has no key 'tables' (did you mean 'table'?)": TABLE.replace("[[table]]", "[[tables]]"),
    "has no key 'feed' (did you mean 'log'?)": TABLE.replace("log", "feed"),
    "webhook stands under [[table]]": TABLE + 'webhook = "http://127.0.0.1:1/"\n',
    "webhook must be an address": 'webhook = "file:///etc/passwd"\n' + TABLE,
    "needs a name": TABLE.replace('"BJ-1"', '".."'),
    "2 tables named BJ-1": TABLE + TABLE.replace('"BJ-1"', '"bj-1"'),
    "a port serves one": TABLE + SHOE + TABLE.replace("BJ-1", "BJ-2") + SHOE,
    "table BJ-1: name its game": TABLE.replace('profile = "live"\n', ""),
    "table BJ-1: name its feed": TABLE.replace('log = "feeds/bj-1.jsonl"\n', ""),
    "cannot be followed": TABLE.replace("feeds/", "https://"),
    "name its shoe's protocol": TABLE + 'shoe = "COM3"\n',
    "a protocol, but no shoe": TABLE + 'protocol = "beetek"\n',
    'seal must be "shoe" or "hour"': TABLE + 'seal = "day"\n',
    "min_free_mb must be a whole number": 'min_free_mb = "1 GB"\n' + TABLE,
    "is not a line setting": TABLE + SHOE + 'line = "9Z9"\n',
    "write [set] as [table.set]": TABLE + "[set]\ndecks = 6\n",
    'as shoe = "socket://127.0.0.1:4001"': TABLE + SHOE.replace("socket://", ""),
    "upgrade": "format = 2\n" + TABLE,
    "one service takes 1,000": TABLE * 1001,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_floor_that_could_never_work_is_refused_with_its_cause(cli, tmp_path, cause, monkeypatch):
    monkeypatch.setattr("shoecert.cli.serve._prepare_process", lambda: None)
    (tmp_path / "floor.toml").write_text(REFUSED[cause])
    ran = cli("serve", tmp_path / "floor.toml", "--port", 0)
    assert ran.code == 2 and cause in ran.err
    assert [each.name for each in tmp_path.iterdir()] == ["floor.toml"]


def test_paths_are_from_the_files_folder_and_the_floors_keys_are_each_tables_default(tmp_path):
    (tmp_path / "floor.toml").write_text(
        'seal = "hour"\n' + TABLE + TABLE.replace("1", "2") + 'seal = "shoe"\n'
    )
    one, two = load_floor(tmp_path / "floor.toml").tables
    assert Path(one.keys.log) == tmp_path / "feeds/bj-1.jsonl"
    assert (one.keys.seal, two.keys.seal, one.keys.feed_table) == ("hour", "shoe", None)


def test_the_example_loads():
    assert len(load_floor(Path(__file__).parents[2] / "examples/floor/floor.toml").tables) == 3


def test_each_name_gets_its_own_folder_inside_the_data_folder(tmp_path):
    data, names = DataFolder(tmp_path), ["BJ-1", "BJ 1", "BJ_1", "BJ/1", "../1", "CON", "Tisch ä", "Tisch ö"]
    homes = {data.home(name) for name in names}
    assert len(homes) == len(names) and {home.parent for home in homes} == {data.tables}
