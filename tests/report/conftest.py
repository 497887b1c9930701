import pytest

from shoecert.runs.stored import open_run
from shoecert_engine.cards import DECK
from tests.report.samples import DETAILS
from tests.review.sealed.making import FEATURE, made
from tests.support import hand, round_of, seat, write_log

# Round 1 is sound. In round 2 a blackjack is paid 6:5, and in round 3 the shoe reads 8C for the 9C.
ROUNDS = [
    round_of("9H TD", seat(hand("TS QH", "stand", "20"), player="ann@example"), number=1, dealer_id="d1"),
    round_of(
        "9S 9D",
        seat(hand("AS KH", "", "22"), player="bob@example", behind=[{"player": "cy@example", "stake": "5"}]),
        number=2,
        dealer_id="d2",
    ),
    round_of("8H TC", seat(hand("JS 9C", "stand", "20"), player="bob@example"), number=3, dealer_id="d2"),
]
READ = "TS 9H QH TD AS 9S KH 9D JS 8H 8C TC"


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    """Evidence folders by name."""
    home = tmp_path_factory.mktemp("reported")
    for name, cards in (("cards", READ.split()), ("order", DECK), ("read", ["9C", *DECK[1:]])):
        (home / f"{name}.txt").write_text("".join(f"{card}\n" for card in cards))
    (home / "small.feature").write_text(FEATURE)
    log, sound = write_log(home / "rounds.jsonl", ROUNDS), write_log(home / "sound.jsonl", ROUNDS[:1])
    live, barcode = ("--profile", "live"), ("--protocol", "barcode")
    audit = ("audit", log, *live, "--shoe", home / "cards.txt", *barcode)
    commands = {
        "fail": audit,
        "window": (*audit, "--from-round", "2", "--from-card", "5", "--details", DETAILS),
        "pass": ("audit", sound, *live, "--set", "max_hands=4"),
        "inconclusive": ("audit", write_log(home / "empty.jsonl", [{"round": "1"}, ROUNDS[2]]), *live),
        "engine": ("spec", "run", *live, "--features", home / "small.feature"),
        "shoe": ("shoe", "test", home / "read.txt", *barcode, "--order", home / "order.txt"),
        "sound shoe": ("shoe", "test", home / "order.txt", *barcode, "--order", home / "order.txt"),
        "emulator": ("audit", sound, *live, "--shoe", home / "cards.txt", *barcode, "--to-card", "4"),
    }
    commands["emulator"] += ("--declare", "emulator")
    folders = {name: made(home / name, *arguments) for name, arguments in commands.items()}
    parts = [folders[name] for name in ("fail", "engine", "shoe")]
    return folders | {"job": made(home / "job", "report", *parts, "--pseudonyms")}


@pytest.fixture(scope="session")
def failed(runs):
    return open_run(runs["fail"])
