import copy
import json
import tarfile
import tomllib
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from pydantic import TypeAdapter, ValidationError

from shoecert import load_profile
from shoecert.core.resources import spec_dir
from shoecert.runs.suite.driving.transcript import RECEIVED, SENT
from shoecert.tools.schemas import round_log
from shoecert.tools.schemas.catalogue import FORMATS, schema_of
from shoecert_drivers import journal
from shoecert_drivers.logs import parse
from shoecert_drivers.logs.records import RoundRecord
from shoecert_engine import InputError
from shoecert_engine.settings import SETTINGS, parse_setting
from tests.review.disputes.rounds import split, win
from tests.review.sealed.making import KEPT
from tests.support import random_profile, session

ROUND = TypeAdapter(round_log.LoggedRound)


@cache
def validator(name):
    return Draft202012Validator(schema_of(name))


def modelled(record):
    try:
        ROUND.validate_python(record)
    except ValidationError:
        return False
    return True


def test_each_schema_is_written_and_valid(cli, tmp_path):
    assert cli("schema", "--out", tmp_path).code == 0
    assert [line.split()[0] for line in cli("schema").out.splitlines()] == list(FORMATS)
    for name in FORMATS:
        Draft202012Validator.check_schema(json.loads((tmp_path / f"{name}.schema.json").read_text()))
    assert cli("schema", "plan").out == (tmp_path / "plan.schema.json").read_text()
    assert "exists already" in cli("schema", "--out", tmp_path).err
    assert "did you mean 'result'" in cli("schema", "results").err


def test_the_model_has_the_keys_of_the_parser():
    for models, keys in (
        ((round_log.PlayedRound, round_log.VoidRound), parse.TYPED_ROUND_KEYS),
        ((round_log.Seat,), parse.SEAT_KEYS),
        ((round_log.Hand,), parse.HAND_KEYS),
        ((round_log.Wager,), parse.WAGER_KEYS),
    ):
        assert {name for model in models for name in model.model_fields} == keys


def spoilt(whole):
    """The record with each of its parts left out, and then with each replaced by one of a wrong type."""

    def paths(part):
        for key in part if isinstance(part, dict) else range(len(part)) if isinstance(part, list) else ():
            yield (key,)
            yield from ((key, *rest) for rest in paths(part[key]))

    for *way, last in paths(whole):
        for leave_out in (True, False):
            part = record = copy.deepcopy(whole)
            for key in way:
                part = part[key]
            part[last] = {"a": []}
            if leave_out:
                del part[last]
            yield record


def test_schema_model_and_parser_agree_on_what_a_record_needs():
    full = split(1, shoe="2", burned=1, corrected=[{"from": "7H", "to": "8H"}])
    full["seats"][0] |= {
        "insurance": {"stake": "5", "returned": 0},
        "side_bets": [{"name": "x", "stake": "1"}],
    }
    summed = win(2)
    summed["seats"][0]["returned"] = summed["seats"][0]["hands"][0].pop("returned")
    bare_void = {
        "round": 4,
        "void": True,
        "cards": ["10H"],
        "seats": [{"seat": 1, "stake": 5, "returned": 5}],
    }
    verdicts = []
    for whole in (full, summed, win(3, "10", void="misdeal"), bare_void, {"round": "5", "seats": []}):
        for record in (whole, *spoilt(whole)):
            verdicts.append(isinstance(parse.parse_round(record), RoundRecord))
            assert validator("round-log").is_valid(record) == modelled(record) == verdicts[-1], record
    assert min(verdicts.count(True), verdicts.count(False)) > 30


def test_simulated_logs_validate():
    for seed in range(4):
        for record in session(random_profile(seed), 10, seed)[0]:
            validator("round-log").validate(record)


def test_the_sample_logs_validate(shared):
    for path in (shared / "samples").glob("*.jsonl"):
        records = [json.loads(line) for line in path.read_text().splitlines()]
        assert all(map(modelled, records))
        assert all(map(validator("round-log").is_valid, records[:20]))


def test_profiles_validate_and_slips_do_not():
    examples = Path(__file__).parents[3] / "examples" / "adapters"
    for path in (*(spec_dir() / "rules").glob("*.toml"), *examples.glob("*.toml")):
        validator("profile").validate(tomllib.loads(path.read_text(encoding="utf-8")))
    assert validator("profile").is_valid({"extends": "live", **load_profile("online").values})
    for slip in (
        {"peeks": "ace"},
        {"format": 2},
        {"stated": {"decks": 9}},
        {"assumed": {"peek": {"default": "x"}}},
    ):
        assert not validator("profile").is_valid({"extends": "live", **slip})


@pytest.mark.parametrize("name", SETTINGS)
def test_the_engine_takes_each_value_that_the_schema_does(name):
    assert all(validator("profile").is_valid({name: value}) for value in SETTINGS[name].values)
    for value in (-1, 0, 1, 2, 3, 7, 8, 9, 30, 31, 1000, 1001, 3600, 3601, "0", "x", "none", "3:2", True):
        try:
            parse_setting(name, value)
        except InputError:
            assert not validator("profile").is_valid({name: value}), value
        else:
            assert value == "0" or validator("profile").is_valid({name: value}) or name.endswith("_pays"), (
                value
            )


def test_the_results_of_every_command_validate(tmp_path, audited, evidence):
    with tarfile.open(max(KEPT.iterdir())) as kept:
        names = [name for name in kept.getnames() if name.endswith(("/result.json", "/run.json"))]
        files = [(Path(name).stem, json.load(kept.extractfile(name))) for name in names]
    job = evidence("report", audited([win(1, "0")]))
    files += [
        (path.stem, json.loads(path.read_text()))
        for stem in ("result", "run")
        for path in job.rglob(f"{stem}.json")
    ]
    assert {data["command"] for _, data in files} >= {
        "audit",
        "watch",
        "spec run",
        "checklist",
        "shoe test",
        "report",
    }
    for name, data in files:
        validator(name).validate(data)
    assert not validator("result").is_valid({"verdict": "OK"})


@pytest.mark.exhaustive
def test_a_transcript_validates(on_a_table):
    features = spec_dir() / "features"
    folder = on_a_table("--features", features, "--tags", "betting", profile="online-multihand")
    entries = [
        e for e in journal.read_journal(folder / "inputs" / "table.journal") if isinstance(e, journal.Chunk)
    ]
    for source, name in ((SENT, "table-request"), (RECEIVED, "table-reply")):
        lines = [json.loads(line) for line in {entry.data for entry in entries if entry.source == source}]
        assert len(lines) > 30
        for line in lines:
            validator(name).validate(line)
    assert validator("table-request").is_valid({"op": "deal", "round": "1", "shoe_cards": 9, "bets": []})
    assert not validator("table-request").is_valid({"op": "act", "seat": 1})
    assert not validator("table-reply").is_valid({"ok": True, "round": {"round": "1"}})


def test_plan_details_and_bench(evidence):
    plan = evidence("plan", "--profile", "live", "--tags", "LIVE-21") / "plan.json"
    validator("plan").validate(json.loads(plan.read_text()))
    for name, good in (
        ("details", {"lab": "A", "deviations": ["b"]}),
        ("bench", {"shoe": "COM3", "baud": 9600}),
    ):
        assert validator(name).is_valid({"format": 1, **good})
        assert not validator(name).is_valid({"colour": "red", **good})
