"""Records of `shoe check`, written as the manual describes them."""

import json
import tarfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from shoecert.core.card_order import sorted_pack
from shoecert.evidence.manifest import hash_files, manifest_bytes
from shoecert.runs.reader.record_names import folder_name

SORTED = list(sorted_pack(1))
MISREAD = [*SORTED[:5], "9S", *SORTED[6:]]


def seal(folder):
    (folder / "manifest.json").write_bytes(manifest_bytes(hash_files(folder, {"manifest.json"})))


def record(records, serial, days_ago, errors=0, firmware="1.0", declared="hardware", verdict=None, **test):
    """Only the files that a listing reads."""
    when = datetime.now(UTC) - timedelta(days=days_ago)
    folder = records / folder_name(serial) / f"{when:%Y%m%d-%H%M%S-%f}"
    folder.mkdir(parents=True)
    names = {"serial": serial, "firmware": firmware}
    result = {
        "verdict": verdict or ("FAIL" if errors else "PASS"),
        "evidence": [{"declared": declared}],
        "cards": {"expected": 52},
        "shoe_test": {"identity_checked": True, "trials": 52, "errors": errors, **names, **test},
    }
    run = {"id": str(folder), "started": when.isoformat(timespec="seconds"), "job": names}
    (folder / "result.json").write_text(json.dumps(result))
    (folder / "run.json").write_text(json.dumps(run))
    seal(folder)
    return folder


def check(cli, records, serial, firmware="1.0", cards=SORTED, *more):
    (read := records.parent / "read.txt").write_text("\n".join(cards))
    names = "--serial", serial, "--firmware", firmware
    return cli("shoe", "check", read, "--protocol", "barcode", *names, "--records", records, *more)


def of_release_0_1(records):
    """Written by that release: OLD-1 had a GO on firmware 1.0 and then a misread on 1.1, and OLD-2 a GO on 1.0."""
    with tarfile.open(Path(__file__).with_name("records-0.1.0.tar.gz")) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (path := records / member.name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())
    return records
