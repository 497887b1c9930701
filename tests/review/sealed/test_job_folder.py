"""shoecert job: from a rulebook to a signed report."""

import io
import json
import shlex
import shutil
import sys
import tomllib
from pathlib import Path

import pytest

from shoecert import load_profile
from shoecert.core.open_settings import moot_settings, settings_to_settle
from tests.review.sealed.making import dealt, forge, made
from tests.support import hand, round_of, sampled, seat, session, settled, write_log

EXAMPLES = Path(__file__).parents[3] / "examples"
SIGNED = "--by", "A. Tester", "--reason", "Seen at the table"
AS_REAL = """\
import json, subprocess, sys
table = subprocess.Popen([sys.executable, "-m", "shoecert", "table", "emulate", *sys.argv[1:]],
                         stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
for line in sys.stdin:
    print(line, end="", file=table.stdin, flush=True)
    reply = json.loads(table.stdout.readline())
    reply.pop("emulator", None)
    print(json.dumps(reply), flush=True)
"""


class Engineer:
    """Runs what `job status` says and nothing else. The simulated table and files stand in for the studio."""

    def __init__(self, cli, job, monkeypatch):
        self.cli, self.job, self.monkeypatch, self.ran = cli, job, monkeypatch, []
        self.key = job.parent / "lab.key"
        monkeypatch.setattr("shoecert.review.job.next_steps._can_print", lambda: False)
        cli("keygen", self.key)

    def finish(self):
        while line := self.cli("job", "status", self.job, "--json").json["next"]:
            words = shlex.split(line)[1:]
            self.ran.append(" ".join(words[: 1 + (words[0] in ("job", "shoe", "spec"))]))
            assert len(self.ran) < 20, self.ran
            ran = self.run(words)
            assert ran.code == 0, (line, ran.out, ran.err)
        return self.ran

    def run(self, words):
        profile, home = load_profile(self.job / "profile.json"), self.job.parent
        blanks = {"PORT": EXAMPLES / "table/sorted-deck.txt", "PROTOCOL": "barcode", "KEY": self.key}
        blanks |= {"FINDING": "holds", "NAME": "A. Tester", "REASON": "Seen at the table"}
        if words[0] == "watch":
            plan = Path(words[words.index("--plan") + 1], "plan.json")
            blanks["LOG"], blanks["PORT"] = dealt(profile, plan, home / f"dealt{len(self.ran)}")
        if words[:2] == ["spec", "run"]:
            (home / "table.py").write_text(AS_REAL)
            table = sys.executable, home / "table.py", "--profile", self.job / "profile.json"
            blanks["TABLE"] = f"exec:{shlex.join(map(str, table))}"
        if words[:2] == ["job", "settle"]:
            form = self.job / "questionnaire.toml"
            text = form.read_text()
            for name, value in profile.assumed().items():
                text = text.replace(f'\n{name} = ""', f'\n{name} = "{value}"')
            form.write_text(text)
        self.monkeypatch.setattr("sys.stdin", io.StringIO("y\n" * 99))
        return self.cli(*(blanks.get(word, word) for word in words))


@pytest.fixture
def job(cli, lab, tmp_path):
    assert cli("job", "new", tmp_path / "job", "--profile", lab / "game.toml").code == 0
    return tmp_path / "job"


@pytest.fixture(scope="module")
def _whole(lab, tmp_path_factory):
    from shoecert.review.job import changes

    job = tmp_path_factory.mktemp("whole") / "job"
    changes.start(job, load_profile(lab / "game.toml"), None, None, None)
    changes.add(job, [lab / "whole", lab / "asked", lab / "reader"])
    return job


@pytest.fixture
def whole(_whole, tmp_path):
    return shutil.copytree(_whole, tmp_path / "job")


@pytest.fixture
def status(cli, tmp_path):
    def verdict_and_gaps(job=tmp_path / "job"):
        ran = cli("job", "status", job, "--json")
        assert ran.code == {"PASS": 0, "FAIL": 1, "INCONCLUSIVE": 3}[ran.json["verdict"]]
        return ran.json["verdict"], [each["code"] for each in ran.json["missing"]]

    return verdict_and_gaps


def next_of(cli, job):
    return shlex.split(cli("job", "status", job, "--json").json["next"])[1:]


@pytest.mark.exhaustive
def test_the_studio_rulebook_gets_a_signed_pass_and_needs_each_of_its_runs(
    cli, status, tmp_path, monkeypatch
):
    job = tmp_path / "job"
    cli(
        "job",
        "new",
        job,
        "--profile",
        EXAMPLES / "rulebooks/studio.toml",
        "--details",
        EXAMPLES / "details.toml",
    )
    engineer = Engineer(cli, job, monkeypatch)
    assert engineer.finish() == ["shoe test", "plan", "watch", "checklist", "job report", "sign"]
    verified = cli("verify", job / "report", "--key", f"{engineer.key}.pub", "--json").json
    assert (verified["outcome"], verified["verdict"]) == ("VERIFIED", "PASS")
    returns = json.loads((job / "report/result.json").read_text())["returns"]
    assert [each["wager"] for each in returns] == ["main bet", "insurance", "Perfect Pairs", "21+3"]
    assert "Example Studio Ltd" in (job / "report/report.html").read_text(encoding="utf-8")

    runs = sorted((job / "runs").iterdir())
    assert len(runs) == 3
    for run in runs:
        fewer = tmp_path / f"without-{run.name}"
        cli("job", "new", fewer, "--profile", EXAMPLES / "rulebooks/studio.toml")
        assert cli("job", "add", fewer, *(each for each in runs if each != run)).code == 0
        assert status(fewer)[0] == "INCONCLUSIVE"
        assert cli("job", "report", fewer).code == 3


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("profile", "steps"),
    [
        ("live-vip", ["job settle", "shoe test", "plan", "watch", "checklist"]),
        ("online", ["job settle", "spec run"]),
        (EXAMPLES / "rulebooks/european.toml", None),
    ],
    ids=["live-vip", "online", "european"],
)
def test_status_leads_other_games_to_a_pass(cli, status, tmp_path, monkeypatch, profile, steps):
    cli("job", "new", tmp_path / "job", "--profile", profile)
    ran = Engineer(cli, tmp_path / "job", monkeypatch).finish()
    assert status() == ("PASS", [])
    assert steps is None or ran == [*steps, "job report", "sign"]


@pytest.mark.exhaustive
def test_clauses_that_no_scenario_can_try_are_attested(cli, status, shared, tmp_path, monkeypatch):
    cli("job", "new", tmp_path / "job", "--profile", shared / "cases/house-rulebook.toml")
    Engineer(cli, tmp_path / "job", monkeypatch).finish()
    attested = cli("job", "status", tmp_path / "job", "--json").json["job"]["attested"]
    assert status() == ("PASS", [])
    # Those that its [topics] does not name.
    assert [each["clause"][6:] for each in attested] == ["1.1", "8.1", "8.2", "9.1", "10.1", "10.2", "11.1"]


@pytest.mark.exhaustive
def test_emulated_evidence_is_no_certificate(cli, status, job, lab):
    emulated = "--protocol", "barcode", "--declare", "emulator", "--job", job
    cli("shoe", "test", lab / "deck.txt", "--order", lab / "deck.txt", *emulated)
    cli("watch", "--plan", lab / "plan", "--log", lab / "whole.jsonl", "--shoe", lab / "whole.txt", *emulated)
    for clause in settled().clause_ids:
        cli("job", "attest", job, clause, "--finding", "holds", *SIGNED)
    assert status() == ("INCONCLUSIVE", ["no-reader", "no-dealer", "no-refusals"])
    reported = cli("job", "report", job)
    assert reported.code == 3
    advice = " ".join(reported.err.split())
    assert "shoecert job status" in advice and "shoecert sign" not in advice
    assert "Not a certificate" in (job / "report/report.html").read_text(encoding="utf-8")


def test_job_supplies_the_profile_and_the_details(cli, tmp_path):
    job, log = (
        tmp_path / "job",
        write_log(tmp_path / "log.jsonl", [round_of("T 9", seat(hand("A K", "", "22")))]),
    )
    (tmp_path / "details.toml").write_text('client = "Studio"')
    cli(
        "job",
        "new",
        job,
        "--profile",
        "live",
        "--set",
        "blackjack_pays=6:5",
        "--details",
        tmp_path / "details.toml",
    )
    for out in ((), ("--out", tmp_path / "beside")):
        assert cli("audit", log, "--job", job, *out).code == 0
    assert [run["name"] for run in tomllib.loads((job / "job.toml").read_text())["run"]] == [
        "audit",
        "audit-2",
    ]
    assert json.loads((tmp_path / "beside/run.json").read_text())["details"]["client"] == "Studio"


def test_a_required_run_cannot_be_taken_out_of_job_toml(cli, status, whole):
    assert status() == ("PASS", [])
    text = (whole / "job.toml").read_text()
    (whole / "job.toml").write_text(text.replace('["reader", "dealer", "refusals"]', '["statistics"] # ours'))
    cli("job", "withdraw", whole, "shoe-test", "--reason", "Another shoe")
    assert status() == ("INCONCLUSIVE", ["no-reader", "no-statistics"])
    assert "# ours" in (whole / "job.toml").read_text()


def test_a_failed_run_leaves_only_by_being_withdrawn_in_the_report(cli, status, whole, lab, tmp_path):
    log = write_log(tmp_path / "log.jsonl", [round_of("T 9", seat(hand("A K", "", "22")))])
    assert cli("audit", log, "--job", whole).code == 1
    cli("job", "attest", whole, "LIVE-21", "--finding", "holds", *SIGNED)
    assert status() == ("FAIL", [])
    cli("job", "attest", whole, "LIVE-21", "--finding", "out-of-scope", *SIGNED)
    assert status() == ("FAIL", [])

    shutil.rmtree(whole / "runs/audit")
    assert status() == ("INCONCLUSIVE", ["run-damaged"])
    cli(*next_of(cli, whole))
    after = cli("job", "status", whole, "--json").json
    assert (after["verdict"], after["job"]["withdrawn"][0]["verdict"]) == ("PASS", "FAIL")
    assert any("FAIL was withdrawn" in line for line in after["not_checked"])


def test_a_run_that_was_changed_or_never_taken_in_holds_up_the_job(cli, status, whole, lab, audited):
    forge(whole / "runs/checklist", "result.json", lambda result: result.update(profile="other"))
    assert "run-damaged" in status()[1]
    assert cli("job", "add", whole, lab / "asked", lab / "reader").code == 0
    assert status() == ("PASS", [])

    shutil.copytree(audited, whole / "runs/dropped")
    assert status() == ("INCONCLUSIVE", ["run-unfinished"])
    cli(*next_of(cli, whole))
    assert status()[0] == "FAIL"


def test_an_attested_failure_fails_the_job_and_its_file_is_sealed(cli, status, whole, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8")
    attest = "job", "attest", whole, "live-01", *SIGNED, "--attach", tmp_path / "photo.jpg", "--finding"
    assert cli(*attest, "fails").code == 0
    assert status() == ("FAIL", [])
    cli(*attest, "holds")
    assert any("had attested" in line for line in cli("job", "status", whole, "--json").json["not_checked"])
    (whole / "attachments/2-photo.jpg").write_bytes(b"")
    assert status() == ("INCONCLUSIVE", ["attested-file-changed"])


@pytest.mark.exhaustive
def test_a_report_is_current_until_the_job_changes(cli, whole, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8")
    cli("job", "attest", whole, "LIVE-01", "--finding", "fails", *SIGNED, "--attach", tmp_path / "photo.jpg")
    assert cli("job", "report", whole).code == 1
    assert (whole / "report/attachments/photo.jpg").read_bytes() == b"\xff\xd8"
    assert (cli("verify", whole / "report").code, next_of(cli, whole)[0]) == (0, "sign")
    cli("job", "attest", whole, "LIVE-01", "--finding", "out-of-scope", *SIGNED)
    assert next_of(cli, whole)[:2] == ["job", "report"]
    reported = cli("job", "report", whole)
    assert reported.code == 0 and "shoecert sign" in " ".join(reported.err.split())
    page = (whole / "report-2/report.html").read_text(encoding="utf-8")
    assert "Seen at the table" in page.partition("</header>")[0]


@pytest.mark.exhaustive
def test_status_lists_as_not_checked_what_the_report_does(cli, whole):
    before = cli("job", "status", whole, "--json").json["not_checked"]
    assert before
    assert cli("job", "report", whole, "--json").json["not_checked"] == before


@pytest.mark.exhaustive
@pytest.mark.parametrize(("pays", "is_a_gap"), [(None, True), ("6:5", True), ("3:2", False)])
def test_the_return_is_a_gap_until_it_is_worked_out_for_this_game(cli, lab, tmp_path, pays, is_a_gap):
    runs = [lab / "whole"]
    if pays:
        game = "--profile", lab / "game.toml", "--set", f"blackjack_pays={pays}"
        runs.append(made(tmp_path / "rtp", "rtp", *game))
    result = cli("report", *runs, "--out", tmp_path / "report", "--json").json
    assert ("no-returns" in [each["code"] for each in result["reasons"]]) == is_a_gap
    assert (result.get("returns") is None) == is_a_gap


def test_wagers_that_nothing_checked_are_a_gap_until_they_are_out_of_scope(cli, status, whole, tmp_path):
    pairs = [{"name": "Pairs", "stake": "5", "returned": "500"}]
    log = write_log(tmp_path / "log.jsonl", [round_of("T 9", seat(hand("A K", "", "25"), side_bets=pairs))])
    assert cli("audit", log, "--job", whole).code == 0
    assert status() == ("INCONCLUSIVE", ["side-bets"])
    assert cli("job", "attest", whole, "side-bets", "--finding", "holds", *SIGNED).code == 2
    cli(*next_of(cli, whole))
    assert status() == ("PASS", [])


def test_a_shoe_that_was_cut_short_is_topped_up(cli, status, job, lab):
    cli("job", "add", job, lab / "first", lab / "asked", lab / "reader")
    assert next_of(cli, job)[:2] == ["plan", "--top-up"]
    assert cli(*next_of(cli, job)).code == 0
    log, cards = dealt(settled(), job / "plan/plan.json", job.parent / "more")
    blanks = {"LOG": log, "PORT": cards, "PROTOCOL": "barcode"}
    cli(*(blanks.get(word, word) for word in next_of(cli, job)))
    assert status() == ("PASS", [])


@pytest.mark.exhaustive
def test_a_planned_shoe_with_no_rounds_is_dealt_again_and_not_attested(cli, job, lab, tmp_path):
    for name in ("log.jsonl", "cards.txt"):
        (tmp_path / name).touch()
    shoe = "--shoe", tmp_path / "cards.txt", "--protocol", "barcode", "--declare", "hardware"
    cli("watch", "--plan", lab / "plan", "--log", tmp_path / "log.jsonl", *shoe, "--idle", 0.1, "--job", job)
    cli("job", "add", job, lab / "asked", lab / "reader")
    missing = cli("job", "status", job, "--json").json["missing"]
    steps = {each["code"]: each["next"] for each in missing}
    assert steps["clauses-uncovered"] == steps["run-inconclusive"]
    assert not any("attest" in each["next"] for each in missing)


def test_a_bench_fills_in_the_commands_unless_it_is_an_emulators(cli, tmp_path):
    for declared, port in (("hardware", "COM3"), ("emulator", "PORT")):
        bench = f'shoe = "COM3"\nprotocol = "beetek"\nlisten_only = true\ndeclare = "{declared}"'
        (tmp_path / "bench.toml").write_text(bench)
        game = "--profile", EXAMPLES / "table/settled.toml", "--bench", tmp_path / "bench.toml"
        cli("job", "new", tmp_path / declared, *game)
        words = next_of(cli, tmp_path / declared)
        assert (words[2], "--listen-only" in words) == (port, declared == "hardware")


def test_the_maker_is_asked_only_what_can_matter_and_no_answer_is_lost(cli, tmp_path):
    job = tmp_path / "job"
    cli("job", "new", job, "--profile", "live")
    form = job / "questionnaire.toml"
    asked = tomllib.loads(form.read_text())
    assert "dealer_blackjack_takes" in asked and "unconfirmed_extra_seat" not in asked
    form.write_text(form.read_text().replace('peek = ""', 'peek = "Ace-and-ten"'))
    assert cli("job", "settle", job, "--set", "decks=nine").code == 2
    assert cli("job", "settle", job, "--set", "decks=6").code == 0
    values = load_profile(job / "profile.json").values
    assert (values["peek"], values["decks"]) == ("ace-and-ten", 6)
    assert not {"peek", "decks", "dealer_blackjack_takes"} & tomllib.loads(form.read_text()).keys()


MOOT_UNDER = [
    ("live", {"peek": "ace-and-ten"}),
    ("live", {"max_hands": 1, "double_on": "none", "seats": 1}),
    ("online", {"max_hands": 2, "max_cards": 0, "payout_unit": "0.01", "min_bet": "1"}),
]


@pytest.mark.parametrize("game", sampled(MOOT_UNDER))
def test_a_setting_that_is_not_asked_changes_no_round(game):
    profile = load_profile(*game)
    moot = moot_settings(profile)
    assert len(moot) > 2
    played = session(profile, 150)[0]
    for setting in moot:
        for value in profile.open_settings[setting][1:]:
            assert session(profile.with_settings({setting: value}), 150)[0] == played, setting


def test_a_setting_is_asked_while_an_open_one_could_make_it_matter():
    assert {"resplit_plays", "at_max_cards", "rounding"} <= set(settings_to_settle(load_profile("online")))
    assert "rounding" in settings_to_settle(load_profile("online", {"payout_unit": "1"}))


def test_bad_input_names_its_cause_and_leaves_the_job_as_it_was(cli, job, lab, folder, tmp_path):
    before = sorted(job.rglob("*")), (job / "job.toml").read_text()
    online = made(tmp_path / "online", "audit", lab / "whole.jsonl", "--profile", "online")
    forge(folder, "result.json", lambda result: result.update(verdict="PASS"))
    for arguments, cause in (
        (("job", "new", job, "--profile", "live"), "a job already"),
        (("job", "new", lab, "--profile", "live"), "in use"),
        (("job", "status", lab / "reader"), "no job"),
        (("job", "add", job, lab / "reader", online), "each game"),
        (("job", "add", job, lab / "reader", folder), "does not verify"),
        (("job", "add", job, job), "is a job"),
        (("job", "attest", job, "LIVE-99", "--finding", "holds", *SIGNED), "no clause"),
        (("job", "attest", job, "LIVE-01", "--finding", "holds", *SIGNED, "--by", " "), "--by"),
        (("job", "attest", job, "LIVE-01", "--finding", "holds", *SIGNED, "--attach", "none"), "not a file"),
        (("job", "withdraw", job, "../..", "--reason", "None"), "no run"),
        (("job", "settle", job), "no answers"),
        (("report", job), "job report"),
        (("audit", lab / "whole.jsonl", "--job", tmp_path), "job.toml"),
    ):
        ran = cli(*arguments, *("--out", tmp_path / "out") * (arguments[0] == "report"))
        assert ran.code == 2 and cause in ran.err, arguments
    files = [path for path in sorted(job.rglob("*")) if path.is_file() and path.name != ".lock"]
    assert (files, (job / "job.toml").read_text()) == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 2", "format 2"),
        ('"reader"', '"raeder"', "requires 1"),
        ("client =", "cleint =", "client"),
        (
            "[details]",
            '[[run]]\nname = "../x"\nid = ""\nverdict = "PASS"\nmanifest_sha256 = ""\n[details]',
            "name",
        ),
    ],
)
def test_a_mistake_in_job_toml_is_named(cli, job, old, new, cause):
    (job / "job.toml").write_text((job / "job.toml").read_text().replace(old, new))
    ran = cli("job", "status", job)
    assert ran.code == 2 and cause in ran.err


@pytest.mark.exhaustive
def test_an_attended_watch_shortens_the_checklist_and_an_unattended_one_cannot(
    cli, status, job, lab, tmp_path, monkeypatch
):
    engineer = Engineer(cli, job, monkeypatch)
    monkeypatch.setattr("shoecert.cli.prompts.can_ask", lambda: True)
    engineer.finish()
    short, whole = (
        json.loads((run / "result.json").read_text()) for run in (job / "runs/checklist", lab / "asked")
    )
    assert status() == ("PASS", [])
    assert short["deferred"] and short["scenarios"]["total"] < whole["scenarios"]["total"]

    unattended = tmp_path / "unattended"
    cli("job", "new", unattended, "--profile", lab / "game.toml")
    cli("job", "add", unattended, lab / "reader", lab / "whole", job / "runs/checklist")
    assert "checks-not-tried" in status(unattended)[1]
    cli("job", "add", unattended, lab / "asked")
    assert status(unattended) == ("PASS", [])

    cli("job", "withdraw", job, "checklist", "--reason", "To see that it is needed")
    assert "no-refusals" in status()[1]


def _page_one(cli, job):
    cli("job", "report", job)
    return (job / "report/report.html").read_text(encoding="utf-8").partition("</header>")[0]


@pytest.mark.exhaustive
def test_a_watch_that_died_after_a_failure_is_withdrawn_as_failed(
    cli, status, whole, lab, tmp_path, monkeypatch
):
    log, cards = dealt(settled(), lab / "plan/plan.json", tmp_path / "bad", faults=["dealer-stands-on-16"])
    with monkeypatch.context() as dying:
        dying.setattr("shoecert.runs.watch.recording.Recording.write_log", None)
        cli(
            "watch",
            "--plan",
            lab / "plan",
            "--log",
            log,
            "--shoe",
            cards,
            "--protocol",
            "barcode",
            "--job",
            whole,
        )
    assert status() == ("INCONCLUSIVE", ["run-unfinished"])
    assert "--resume" in next_of(cli, whole)
    assert "(FAIL)" in cli("job", "withdraw", whole, "watch-2", "--reason", "The laptop died").out
    assert "had failed LIVE-19" in _page_one(cli, whole)


@pytest.mark.exhaustive
@pytest.mark.parametrize(("answers", "verdict"), [(["n", "", "", ""], "FAIL"), (["y"], "UNFINISHED")])
def test_a_paused_checklist_is_withdrawn_with_what_it_had_found(
    cli, status, whole, monkeypatch, answers, verdict
):
    left = iter(answers)

    def ask(_):
        if (answer := next(left, None)) is None:
            raise KeyboardInterrupt
        return answer

    monkeypatch.setattr("shoecert.cli.prompts.ask", ask)
    assert cli("checklist", "--job", whole).code == 130
    assert (status()[1], next_of(cli, whole)[:2]) == (["run-unfinished"], ["checklist", "--resume"])
    assert f"({verdict})" in cli("job", "withdraw", whole, "checklist-2", "--reason", "Lunch").out


@pytest.mark.exhaustive
def test_page_one_says_that_a_plan_was_cut_short_and_that_an_answer_was_changed(
    cli, job, tmp_path, monkeypatch
):
    lost = cli("plan", "--job", job, "--minutes", "30", "--json").json["given_up"]
    engineer = Engineer(cli, job, monkeypatch)
    for _ in ("shoe test", "watch"):
        engineer.run(next_of(cli, job))
    made(tmp_path / "asked", "checklist", "--job", job, answers="s\nback\n" + "y\n" * 99)
    cover = _page_one(cli, job)
    assert f"{len(lost)} key situations" in cover and "changed 1 answer" in cover


def test_a_run_on_another_game_is_refused_before_it_starts(cli, job, lab, tmp_path):
    audit = "audit", lab / "whole.jsonl", "--profile", "online"
    ran = cli(*audit, "--job", job)
    assert (ran.code, ran.out) == (2, "") and "another rulebook" in ran.err
    made(job / "runs/other", *audit)
    assert next_of(cli, job)[:2] == ["job", "withdraw"]
