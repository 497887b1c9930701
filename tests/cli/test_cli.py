import hashlib
import json
import re

import pytest

from shoecert.scenarios.exploring.generate import generate
from shoecert.tools.narration import narrate
from shoecert_engine.round import Round
from tests.support import hand, random_profile, round_of, sampled, seat, write_log

GOOD = json.dumps(round_of("TH 8H", seat(hand("TS TD", "stand", "20"))))
SECOND = GOOD.replace('"round": "1"', '"round": "2"')
VOID = json.dumps(round_of("T", seat(hand("T", "", "10")), void="misdeal"))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no rounds"),
        ("\n \n", "no rounds"),
        (f"{GOOD}\n{SECOND[:-9]}", "cut off"),
        (f"{GOOD}\n{GOOD}\n", "came earlier"),
        (GOOD.replace('"returned": "20"', '"returned": "0", "returned": "20"'), "given twice"),
        (GOOD.replace(', "returned": "20"', ""), "never read as zero"),
        (GOOD.replace('"20"', "null"), "never read as zero"),
        (GOOD.replace('"20"', '"2_0"'), "not an amount"),
        (GOOD.replace('"20"', "1e999999"), "past the limit"),
        (GOOD.replace('"20"', "NaN"), "NaN"),
        (GOOD.replace('"20"', "true"), "not an amount"),
        (GOOD.replace("TS", "XS"), "not a card"),
        (GOOD.replace("stand", "stnad"), "did you mean 'stand'"),
        ("[" * 100_000, "nested too deeply"),
        ("x" * 3_000_000 + "\n" + GOOD, "longer than"),
        (VOID, "void"),
    ],
    ids=lambda value: value[:20],
)
def test_what_was_not_checked_never_passes(cli, tmp_path, content, words):
    (tmp_path / "log.jsonl").write_text(content)
    ran = cli("audit", tmp_path / "log.jsonl", "--profile", "live")
    assert (ran.code, words in ran.out, "INCONCLUSIVE" in ran.out) == (3, True, True), ran.out


def test_a_json_number_is_never_read_through_a_float(cli, tmp_path):
    (tmp_path / "log.jsonl").write_text(GOOD.replace('"20"', "20.0000000000000001"))
    assert cli("audit", tmp_path / "log.jsonl", "--profile", "live").code == 1


@pytest.fixture
def log(tmp_path):
    (tmp_path / "log.jsonl").write_text(f"{GOOD}\n{SECOND}\n")
    return tmp_path / "log.jsonl"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("missing.jsonl --profile live", "does not exist"),
        ("x" * 300 + " --profile live", "check the path"),
        ("--profile liv", "did you mean 'live'"),
        ("--profile live --shoe /dev/ttyNOPE --protocol beetek", "does not exist"),
        ("--profile live --shoe missing.bin --protocol beetek", "does not exist"),
        ("--profile live --protocol beetek", "--shoe"),
        ("--profile live --from-round 9", "no such round"),
        ("--profile live --table x", "no table 'x'"),
        ("--profile live --nonsense", "--nonsense"),
        ("", "--profile"),
    ],
)
def test_a_run_that_cannot_start_exits_2_with_one_message(cli, log, tmp_path, arguments, words):
    ran = cli("audit", log, *arguments.split(), "--out", tmp_path / "out")
    assert (ran.code, ran.out, ran.err.count("\n"), words in ran.err) == (2, "", 1, True), ran.err
    assert not (tmp_path / "out").exists()


def test_a_newer_format_is_refused_by_name(cli, tmp_path):
    ran = cli("audit", write_log(tmp_path / "log", [json.loads(GOOD) | {"format": 2}]), "--profile", "live")
    assert (ran.code, "format 2" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("error", "code"), [(RuntimeError("boom"), 4), (KeyboardInterrupt(), 130), (OSError(28, "full"), 4)]
)
def test_a_crash_or_an_interrupt_never_reads_as_a_verdict(cli, log, monkeypatch, error, code):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("shoecert.runs.audit.conclude", fail)
    assert cli("audit", log, "--profile", "live").code == code


@pytest.mark.parametrize(
    ("cards", "window", "code"),
    [
        ("TS TH TD 8H TS TH TD 8H", "", 0),
        ("TS TH TD 8H TS TH TD", "", 3),
        ("TS TH TD 8H", "--to-round 1", 0),
        ("2S 3S TS TH TD 8H TS TH TD 8H 4S", "", 3),
        ("2S 3S TS TH TD 8H TS TH TD 8H 4S", "--from-round 1 --to-round 2", 0),
        ("2S 3S TS TH TD 8H TS TH TD 8H 4S", "--from-card 3 --to-card 10", 0),
    ],
)
def test_a_capture_shorter_or_longer_than_the_log_needs_a_window(cli, log, tmp_path, cards, window, code):
    (tmp_path / "cards.txt").write_text("\n".join(cards.split()))
    shoe = ["--shoe", tmp_path / "cards.txt", "--protocol", "barcode"]
    assert cli("audit", log, "--profile", "live", *shoe, *window.split()).code == code


def test_a_finding_is_one_sentence_beside_its_cards(cli, tmp_path):
    record = round_of("9H 9S", seat(hand("AS KD", "", "20"), number=4), number="3\x1b[2J[red]")
    ran = cli("audit", write_log(tmp_path / "rounds.jsonl", [record]), "--profile", "live", "--verbose")
    sentence = (
        r"Round 3\x1b[2J[red], seat 4: a winning blackjack, AS KD "
        "on a stake of 10, returned 20, but 25 was due (LIVE-21)."
    )
    assert sentence in ran.out
    assert "dealer  9H 9S" in ran.out
    assert "\x1b" not in ran.out


def test_out_keeps_the_inputs_and_never_overwrites(cli, log, tmp_path):
    out = tmp_path / "evidence"
    ran = cli("audit", log, "--profile", "live", "--set", "peek=never", "--out", out, "--json")
    assert json.loads((out / "result.json").read_text()) == ran.json
    assert (out / "inputs/log.jsonl").read_bytes() == log.read_bytes()
    assert json.loads((out / "profile.json").read_text())["settings"]["peek"]["origin"] == "--set"
    hashes = json.loads((out / "manifest.json").read_text())["sha256"]
    assert hashes["inputs/log.jsonl"] == hashlib.sha256(log.read_bytes()).hexdigest()
    assert cli("audit", log, "--profile", "live", "--out", out).code == 2
    assert json.loads((out / "result.json").read_text()) == ran.json


def test_the_result_holds_the_first_thousand_findings_and_the_folder_all(cli, tmp_path):
    records = [round_of("T 8", seat(hand("T T", "stand", "0")), number=n) for n in range(1200)]
    ran = cli(
        "audit", write_log(tmp_path / "log", records), "--profile", "live", "--json", "--out", tmp_path / "o"
    )
    assert (len(ran.json["findings"]), ran.json["findings_total"]) == (1000, 1200)
    assert len((tmp_path / "o/findings.jsonl").read_text().splitlines()) == 1200


def test_play_explains_a_round_and_prints_a_record_that_audits(cli, tmp_path):
    command = ["play", "T A 8 6", "--actions", "decline,stand", "--stake", "10", "--profile", "live"]
    assert "The dealer stands on soft 17 (A 6) (LIVE-20)." in cli(*command).out
    ran = cli(*command, "--json")
    assert ran.json["seats"][0]["hands"] == [hand("T 8", "stand", "20")]
    assert cli("audit", write_log(tmp_path / "log", [ran.json]), "--profile", "live").code == 0


TOLD_AS = {
    **{f"{action}s": action for action in ("hit", "stand", "double", "split", "surrender", "insure")},
    "takes no insurance": "decline",
    "declines": "decline",
    "takes even money": "even-money",
    "times out": "time-out",
}


@pytest.mark.parametrize("seed", sampled(range(20), 2))
def test_play_tells_every_card_and_decision_in_order_with_a_clause(seed):
    profile = random_profile(seed)
    for case in generate(profile.rules, 40, seed):
        played = Round(profile.rules, case.bets, case.cards)
        for number, action in case.acts:
            if not played.refusal(action, number):
                played.act(action, number)
        lines = [line for line in narrate(played, profile) if " nets " not in line]
        assert re.findall(r"is dealt (\w+)", " ".join(lines)) == list(played.deal.drawn)
        decided = re.findall(f"^Seat[^:\\n]*? ({'|'.join(TOLD_AS)})", "\n".join(lines), re.M)
        # The table's own hits, before its last decision for a hand, read as any others.
        asked = "".join(f"{'(hit )*' * (action == 'time-out')}{action} " for _, action in played.history)
        assert re.fullmatch(asked, "".join(f"{TOLD_AS[words]} " for words in decided))
        # The live rulebook has no clause on surrender, even money or a cap on cards.
        assert all("(LIVE-" in line or re.search("surrender|even money|card cap", line) for line in lines)


@pytest.mark.parametrize(
    ("cards", "actions", "words"),
    [
        ("T 7 9 T", "split", "LIVE-13"),
        ("T 7 9 T", "", "still to act"),
        ("T 7 9", "", "more than the 3"),
        ("T 7 X T", "", "'X'"),
        ("T 7 9 T", "stnd", "'stand'"),
    ],
)
def test_play_says_why_it_cannot(cli, cards, actions, words):
    ran = cli("play", cards, "--actions", actions)
    assert (ran.code, words in ran.err) == (2, True), ran.err


def test_rules_show_has_clauses_origins_and_defects(cli):
    shown = cli("rules", "show", "--profile", "live-vip", "--set", "decks=6").out
    assert all(part in shown for part in ("VIP-14", "assumed, open", "--set", "Defects", "idle_rounds"))


def test_demo(cli):
    ran = cli("demo")
    assert (ran.code, "Sound table: PASS. Faulty table: FAIL." in ran.out, "LIVE-21" in ran.out) == (
        0,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("second", "window"), [({"round": "2"}, "--table a"), ({"table": "a"}, "--to-round 1")]
)
def test_a_window_hides_no_round_that_may_be_inside_it(cli, tmp_path, second, window):
    records = [json.loads(GOOD) | {"table": "a"}, json.loads(GOOD) | second]
    assert cli("audit", write_log(tmp_path / "log", records), "--profile", "live", *window.split()).code == 3
