"""Every file can be named by a relative path, whether or not the run keeps its evidence."""

import shlex
import shutil
from pathlib import Path

import pytest

from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_engine.cards import DECK
from tests.review.sealed.making import FEATURE, made
from tests.support import flat, sampled, session, settled, write_log

EXAMPLES = Path(__file__).parents[2] / "examples"
BENCH = """
profile = "game.toml"
shoe = "dealt.txt"
protocol = "unmapped.toml"
log = "log.jsonl"
[options]
map = "numbered-cards.csv"
"""
FIRMWARE = """@SHOE-01
Feature: Reading
Scenario: Two cards
When the operator draws TS AH
Then the shoe reports exactly what was drawn
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    home = tmp_path_factory.mktemp("relative") / "files"
    shutil.copytree(EXAMPLES / "drivers/protocol-file", home)
    for name in ("details.toml", "mappings/hand-rows.csv", "mappings/hand-rows.toml"):
        shutil.copy(EXAMPLES / name, home)
    records, events = session(settled(), 4, seed=4)
    write_log(home / "log.jsonl", records)
    encoder = load_protocol(str(home / "numbered.toml")).encoder()
    for name, cards in (("dealt", [event.card for event in flat(events)]), ("deck", DECK)):
        (home / f"{name}.txt").write_bytes(b"".join(encoder.card(card) for card in cards))
    for name, text in {
        "unmapped.toml": (home / "numbered.toml").read_text().replace('map = "numbered-cards.csv"', ""),
        "base.toml": 'extends = "live"',
        "game.toml": 'extends = "base.toml"',
        "order.txt": "\n".join(DECK),
        "game.feature": FEATURE,
        "shoe.feature": FIRMWARE,
        "bench.toml": BENCH,
    }.items():
        (home / name).write_text(text)
    made(home / "plan", "plan", "--profile", home / "game.toml", "--features", home / "game.feature")
    return home


GAME = "--profile @game.toml"
MAPPED, UNMAPPED = "--protocol @numbered.toml", "--protocol @unmapped.toml --option map=@numbered-cards.csv"
# @ stands for the way to the files. Each line comes with its exit code.
RUNS = {
    f"spec run --shoe emulator {MAPPED} --features @shoe.feature": 0,
    "watch --bench @bench.toml --rounds 4": 0,
    f"audit @log.jsonl {GAME} --shoe @dealt.txt {MAPPED} --details @details.toml": 0,
    f"spec run --shoe emulator {UNMAPPED} --tags SHOE-02": 0,
    f"spec run {GAME} --features @game.feature --junit junit.xml": 0,
    f"audit @log.jsonl {GAME} --shoe @dealt.txt {UNMAPPED} --jobs 2": 0,
    f"audit @hand-rows.csv {GAME} --mapping @hand-rows.toml": 0,
    f"stats @log.jsonl {GAME} --shoe @dealt.txt {MAPPED}": 3,
    f"stats @hand-rows.csv {GAME} --mapping @hand-rows.toml": 3,
    f"shoe test @deck.txt {MAPPED} --order @order.txt": 0,
    f"shoe test @deck.txt {UNMAPPED} --order @order.txt": 0,
    f"watch {GAME} --log @log.jsonl --shoe @dealt.txt {MAPPED} --rounds 4": 0,
    f"watch {GAME} --log @log.jsonl --plan @plan --idle 0.2": 3,
    "checklist --bench @bench.toml --tags LIVE-01": 3,
}
TOOLS = [
    f"shoe read @deck.txt {UNMAPPED}",
    f"shoe check @deck.txt {MAPPED} --serial 1 --firmware 1 --decks 1 --records records",
    f"shoe emulate {MAPPED} --order @order.txt --to dump.bin",
    f"plan {GAME} --features @game.feature --bench @bench.toml --out new-plan",
    f"spec lint {GAME} --features @game.feature",
    f"rules show {GAME}",
    f"rules infer @hand-rows.csv {GAME} --mapping @hand-rows.toml --out found.toml",
    "log convert @hand-rows.csv --mapping @hand-rows.toml --out new.jsonl",
    f"play 'A 9 K 9' {GAME}",
]


@pytest.fixture(params=sampled(["../files/", ""]), ids=["beside", "inside"])
def run(request, files, cli, tmp_path, monkeypatch):
    shutil.copytree(files, tmp_path / "files")
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / ("work" if request.param else "files"))
    return lambda line: cli(*shlex.split(line.replace("@", request.param)))


@pytest.mark.parametrize("line", sampled(RUNS, 3))
def test_a_run_gives_one_verdict_with_and_without_out(run, cli, line, tmp_path, monkeypatch):
    scratch, kept = run(f"{line} --json"), run(f"{line} --json --out kept")
    assert (scratch.code, kept.code) == (RUNS[line],) * 2, scratch.err + kept.err
    counts = ("rounds", "scenarios", "cards")
    assert [*map(scratch.json.get, counts)] == [*map(kept.json.get, counts)]
    shutil.move("kept", tmp_path / "moved")
    monkeypatch.chdir(tmp_path)
    shutil.rmtree("files")
    assert cli("verify", "moved").code == 0


@pytest.mark.exhaustive
@pytest.mark.parametrize("line", TOOLS)
def test_the_other_commands_find_their_files(run, line):
    ran = run(line)
    assert ran.code in (0, 3), ran.err
