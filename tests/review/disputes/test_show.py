import json

import pytest

from shoecert_engine.cards import DECK
from tests.review.disputes.rounds import (
    BLACKJACK_CARDS,
    SPLIT_CARDS,
    WIN_CARDS,
    blackjack,
    shoe_test,
    small_feature,
    split,
    win,
)
from tests.review.sealed.making import rehash
from tests.support import hand, round_of, seat, write_log


def read(shown):
    return [
        (step["card"], step["shoe"] and step["shoe"]["card"])
        for step in shown["steps"]
        if step["kind"] != "decision"
    ]


def test_a_passed_round_is_told_in_shoe_order_down_to_the_byte(cli, audited):
    folder = audited([win(1), split(2, burned=1)], cards=[*WIN_CARDS, "2C", *SPLIT_CARDS])
    shown = cli("show", folder, 2, "--json").json
    assert [(s["to"], s["hand"], s["card"] or s["action"], s["total"]) for s in shown["steps"]] == [
        ("seat", None, "8S", "8"),
        ("dealer", None, "6D", "6"),
        ("seat", None, "8H", "16"),
        ("dealer", None, "TH", "16"),
        ("seat", None, "split", "16"),
        ("seat", 1, "3D", "11"),
        ("seat", 2, "JC", "18"),
        ("seat", 1, "double", "11"),
        ("seat", 1, "TD", "21"),
        ("seat", 2, "stand", "18"),
        ("dealer", None, "9C", "25"),
        ("dealer", None, "bust", "25"),
    ]
    seen = [step["shoe"] for step in shown["steps"] if step["card"]]
    # Each line of the capture is three bytes.
    assert [(c["card"], c["number"], c["offset"]) for c in seen] == [
        (c, n, 3 * n) for n, c in enumerate(SPLIT_CARDS, 6)
    ]
    assert [card["card"] for card in shown["before"]] == ["2C"]
    assert [(wager["due"], wager["paid"]) for wager in shown["wagers"]] == [("40", "40"), ("20", "20")]
    assert (shown["status"], shown["source"]) == ("passed", "rounds.jsonl:2")
    assert "seat 1, hand 1 TD 21 TD 12 36" in " ".join(cli("show", folder, 2).out.split())


@pytest.mark.parametrize(
    ("cards", "pairs"),
    [
        ("AS 9C QH 8D", [("AS", "AS"), ("9C", "9C"), ("KH", "QH"), ("8D", "8D")]),
        ("AS KH 8D", [("AS", "AS"), ("9C", None), ("KH", "KH"), ("8D", "8D")]),
        ("AS 9C 2D KH 8D", [("AS", "AS"), ("9C", "9C"), (None, "2D"), ("KH", "KH"), ("8D", "8D")]),
        ("AS 9C KH 8D 8D", [("AS", "AS"), ("9C", "9C"), ("KH", "KH"), ("8D", "8D"), (None, "8D")]),
    ],
)
def test_what_the_shoe_read_stands_beside_the_card_it_differs_from(cli, audited, cards, pairs):
    folder = audited([win(1), blackjack(2), split(3)], cards=[*WIN_CARDS, *cards.split(), *SPLIT_CARDS])
    shown = cli("show", folder, 2, "--json").json
    assert (read(shown), shown["status"]) == (pairs, "failed")


def test_cards_swapped_across_rounds_are_shown_as_the_capture_has_them(cli, audited):
    cards = [*WIN_CARDS[:3], "AS", "TC", *BLACKJACK_CARDS[1:], *SPLIT_CARDS]
    folder = audited([win(1), blackjack(2), split(3)], cards=cards)
    assert read(cli("show", folder, 1, "--json").json)[-1] == ("TC", "AS")


def test_card_numbers_count_from_the_start_of_the_capture_whatever_the_window(cli, audited):
    folder = audited([blackjack(2)], "--from-card", 5, cards=WIN_CARDS + BLACKJACK_CARDS)
    first = cli("show", folder, 2, "--json").json["steps"][0]["shoe"]
    assert (first["card"], first["number"], first["offset"]) == ("AS", 5, 15)


def test_a_round_past_the_first_thousand_findings(cli, audited):
    folder = audited([blackjack(number, "22") for number in range(1, 1003)])
    shown = cli("show", folder, 1002, "--json").json
    assert [(finding["round"], finding["clause"]) for finding in shown["findings"]] == [("1002", "LIVE-21")]
    assert [(wager["due"], wager["paid"]) for wager in shown["wagers"]] == [("25", "22")]


def test_what_was_due_leaves_out_a_card_that_the_dealer_should_not_have_drawn(cli, audited):
    folder = audited([round_of("TH 7C 4D", seat(hand("TS KD", "stand", "0")))])
    shown = cli("show", folder, 1, "--json").json
    assert [step["card"] for step in shown["steps"] if step["not_due"]] == ["4D"]
    assert (shown["wagers"][0]["due"], shown["wagers"][0]["paid"]) == ("20", "0")


def test_an_ambiguous_id_lists_its_candidates(cli, audited):
    folder = audited([win(1, shoe="a", table="x"), win(1, shoe="b", table="x"), win(1, shoe="b", table="y")])
    ran = cli("show", folder, 1)
    assert ran.code == 2
    assert "(1) a/1 of table x at rounds.jsonl:1; (2) b/1 of table x" in ran.err
    for line, choice in (
        (1, ["a/1"]),
        (2, [1, "--nth", 2]),
        (3, [1, "--table", "y"]),
        (2, ["rounds.jsonl:2"]),
    ):
        assert cli("show", folder, *choice, "--json").json["source"] == f"rounds.jsonl:{line}"
    assert "has no round '9'" in cli("show", folder, 9).err
    assert cli("show", folder, 1, "--nth", 4).code == 2


def test_rounds_that_have_no_order_of_cards(cli, audited):
    short = round_of("9H TC", seat(hand("TS KD", "hit", "20")), number=3)
    folder = audited([win(1, "0", void="card dropped"), {"round": "2"}, short])
    shown = [cli("show", folder, number, "--json").json for number in (1, 2, 3)]
    assert [(each["status"], each["steps"]) for each in shown] == [
        ("failed", []),
        ("unchecked", []),
        ("failed", []),
    ]
    assert [shown[0]["wagers"][0]["due"], shown[2]["wagers"][0]["due"]] == ["10", None]
    for number in (1, 2, 3):
        assert cli("show", folder, number).code == 0
        ran = cli("show", folder, number, "--gherkin")
        assert (ran.code, ran.out) == (2, "")
        assert "cannot be written as a scenario" in ran.err


def test_a_round_that_another_reading_explains_is_not_shown_as_passed(cli, audited):
    drew_for_nobody = round_of("9H 5C 4D", seat(hand("TS 6D KD", "hit", "0")))
    shown = cli("show", audited([drew_for_nobody]), 1, "--json").json
    assert (shown["status"], list(shown["reading"])) == ("unchecked", ["dealer_draws"])


def test_pseudonyms_by_option_or_by_the_details(cli, audited, tmp_path):
    (tmp_path / "details.toml").write_text("pseudonyms = true\n")
    plain, private = audited([win(1)]), audited([win(1)], "--details", tmp_path / "details.toml")
    assert "seat 1 ann" in cli("show", plain, 1).out
    for ran in (
        cli("show", plain, 1, "--pseudonyms"),
        cli("show", private, 1),
        cli("show", private, 1, "--json"),
    ):
        assert "ann" not in ran.out and "Player 1" in ran.out


def test_a_watch_on_a_plan(cli, evidence, tmp_path):
    bets = [{"seat": 1, "stake": "10"}]
    packets = [
        {
            "round": "1",
            "cards": [*WIN_CARDS, "2C"],
            "bets": bets,
            "actions": [{"seat": 1, "action": "stand"}],
        },
        {"round": "2", "cards": [*BLACKJACK_CARDS, "3C"], "bets": bets, "actions": []},
    ]
    (tmp_path / "plan.json").write_text(json.dumps({"rounds": packets}))
    (tmp_path / "cards.txt").write_text(
        "".join(f"{card}\n" for packet in packets for card in packet["cards"])
    )
    log = write_log(tmp_path / "log.jsonl", [win(1), blackjack(2, "20")])
    shoe = ("--shoe", tmp_path / "cards.txt", "--protocol", "barcode")
    folder = evidence(
        "watch", "--profile", "live", "--log", log, *shoe, "--plan", tmp_path / "plan.json", "--rounds", 2
    )
    shown = cli("show", folder, 2, "--json").json
    assert (shown["status"], read(shown)) == ("failed", [(card, card) for card in BLACKJACK_CARDS])


def test_a_round_of_a_spec_run_with_what_the_table_was_asked(cli, on_a_table, tmp_path):
    folder = on_a_table("--features", small_feature(tmp_path), faults=["push-loses"])
    shown = cli("show", folder, 2, "--json").json
    assert (shown["scenario"], shown["status"], shown["stacked"]) == ("A tie pushes", "failed", True)
    assert [each["request"] for each in shown["exchanges"]] == ["deal (seat 1 stakes 10)", "seat 1: stand"]
    assert [(card[0], stacked[0]) for card, stacked in read(shown)] == list(zip("T99T", "T99T", strict=True))
    assert (shown["wagers"][0]["due"], shown["wagers"][0]["paid"]) == ("10", "0")
    assert "Then the dealer draws nothing\n    And seat 1 pushes" in cli("show", folder, 2, "--gherkin").out


def test_a_folder_with_no_rounds_says_so(cli, evidence, tmp_path):
    ran = cli("show", shoe_test(evidence, tmp_path, DECK, DECK), 1)
    assert (ran.code, "no rounds" in ran.err) == (2, True)


def test_findings_that_cannot_be_read_are_no_crash(cli, audited):
    folder = audited([win(1, "0")])
    (folder / "findings.jsonl").write_text("{\n")
    rehash(folder)
    for command in (("show", folder, 1), ("diff", folder, folder), ("export", folder)):
        ran = cli(*command)
        assert (ran.code, "Line 1 of findings.jsonl" in ran.err) == (2, True)
