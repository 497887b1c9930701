import csv
import io
import json
import shutil

import pytest

from shoecert.evidence.manifest import hash_files, manifest_bytes
from shoecert.review.disputes.export import text_cell
from tests.review.disputes.rounds import blackjack, win
from tests.review.sealed.making import KEPT
from tests.support import write_log


def test_every_finding_is_a_row_and_amounts_stay_numbers(cli, audited, tmp_path):
    folder = audited(
        [blackjack(number, "22.5", dealer_id="Zoë") for number in (*range(1, 1002), "007", "-5")]
    )
    assert cli("export", folder, "--out", tmp_path / "all.csv").code == 0
    written = (tmp_path / "all.csv").read_bytes()
    assert written.startswith(b"\xef\xbb\xbftable,") and written.count(b"\r\n") == 1004
    rows = list(csv.DictReader(io.StringIO(written.decode("utf-8-sig"))))
    assert {(r["expected"], r["observed"], r["overpaid"], r["dealer_id"]) for r in rows} == {
        ("25", "22.5", "-2.5", "Zoë")
    }
    assert [row["round"] for row in rows[-3:]] == ["1001", "'007", "'-5"]


def test_a_job_names_the_run_of_each_finding(cli, audited, evidence):
    job = evidence("report", audited([blackjack(1, "22")]), audited([win(1)]), audited([win(7, "0")]))
    rows = csv.DictReader(io.StringIO(cli("export", job).out))
    assert [(row["run"], row["round"]) for row in rows] == [("runs/1-audit", "1"), ("runs/3-audit", "7")]


def test_pseudonyms_withhold_what_a_damaged_record_quotes(cli, audited):
    folder = audited([win(1, "ann@example.org")])
    assert "ann@" in cli("export", folder).out
    assert "ann@" not in cli("export", folder, "--pseudonyms").out


@pytest.mark.parametrize("start", [*"=+-@\t\r\n ＝＋－＠﹦", "  =", "\u3000=", "\u200d=", '"='])
def test_no_cell_starts_a_formula(start):
    assert text_cell(f"{start}SUM(A1)").startswith("'")


def test_nor_does_one_where_the_semicolon_separates():
    assert text_cell("a;=1+1; b; @c") == "a;'=1+1; b;' @c"


COLUMNS_OF_0_1_0 = (
    "run,table,shoe,round,seat,hand,kind,clause,expected,observed,source,message,cause,overpaid,scenario,"
    "dealer_id,card_number,position,points_to,"
)


@pytest.mark.exhaustive
def test_a_folder_of_the_first_release_gets_players_and_times(cli, tmp_path):
    """Its log names neither, so they are put in and the folder is sealed again."""
    shutil.unpack_archive(KEPT / "0.1.0.tar.gz", tmp_path)
    assert cli("export", tmp_path).out.startswith(COLUMNS_OF_0_1_0)
    folder = tmp_path / "runs" / "1-audit"
    log = folder / "inputs" / "rounds.jsonl"
    records = [json.loads(line) | {"time": "2026-03-03T19:10Z"} for line in log.read_text().splitlines()]
    records[2]["seats"][0] |= {"player": "p17", "currency": "EUR"}
    write_log(log, records)
    (folder / "manifest.json").write_bytes(manifest_bytes(hash_files(folder, {"manifest.json"})))
    (row,) = csv.DictReader(io.StringIO(cli("export", folder).out))
    assert (row["player"], row["time"], row["currency"]) == ("p17", "2026-03-03T19:10Z", "EUR")
