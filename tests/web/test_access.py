"""Tokens, rights, host names, requests from other sites, files outside the data folder, and text from logs."""

import datetime
import io
import json
import re
import zipfile
from urllib.parse import quote

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from prometheus_client.parser import text_string_to_metric_families

from shoecert.web.access import Access
from shoecert.web.server import Tls
from tests.floor.studio import play
from tests.processes import wait_until
from tests.web.support import everything

OPERATE, VIEW = "operate-0123456789abcdef", "view-0123456789abcdef"
FAULT = ("blackjack-pays-6-to-5",)
MARKUP = """<script>alert(1)</script>"'><img src=x onerror=alert(1)>\n\ndata: {}"""


@pytest.fixture
def finding(studio):
    table = studio.table(protocol=None)
    studio.start(Access(operate_token=OPERATE, view_token=VIEW))
    table.deal(play(1, FAULT))
    return f"/findings/{studio.findings()[0]['id']}"


@pytest.fixture
def stranger(studio, finding):
    with httpx.Client(base_url=studio.url, trust_env=False) as client:
        yield client


def test_with_no_token_only_the_health_check_and_the_sign_in_page_answer(studio, finding, stranger):
    answering = {
        path for path in (*everything(studio), "/api/events") if stranger.get(path).status_code != 401
    }
    assert answering == {"/healthz", "/static/console.css", "/static/console.js", "/static/icon.svg"}
    assert stranger.get("/api/tables", headers={"Authorization": f"Bearer {VIEW}x"}).status_code == 401
    assert stranger.get("/healthz").json() == {"status": "ok"}
    assert (
        stranger.get(finding, headers={"Accept": "text/html"}).headers["location"].startswith("/login?next=")
    )


@pytest.mark.exhaustive
def test_the_token_to_view_changes_nothing(studio, finding, stranger):
    stranger.headers["Authorization"] = f"Bearer {VIEW}"
    assert stranger.get(finding).status_code == stranger.get("/metrics").status_code == 200
    assert '<form id="acknowledge"' not in stranger.get(finding).text
    form = {"note": "seen", "as_of": "1e99", "begin": "checklist"}
    for path in (finding, "/findings", "/tablet/BJ-1", "/api/photos/BJ-1"):
        assert stranger.post(path, data=form).status_code == 403
    assert stranger.get("/tablet/BJ-1").status_code == 403
    assert studio.findings()[0]["state"] == "open" and studio.tables[0].session is None


@pytest.mark.parametrize(
    "back", ["/dealers", "//example.invalid", "/\\example.invalid", "https://example.invalid"]
)
@pytest.mark.exhaustive
def test_signing_in_gives_a_cookie_that_is_not_the_token_and_stays_on_this_site(stranger, finding, back):
    assert stranger.post("/login", data={"token": "wrong é"}).status_code == 401
    signed_in = stranger.post("/login", data={"token": OPERATE, "next": back})
    cookie = signed_in.headers["set-cookie"]
    assert signed_in.headers["location"] == (back if back == "/dealers" else "/")
    assert OPERATE not in cookie and "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert stranger.post(finding, data={"note": "seen"}).status_code == 303
    stranger.post("/logout")
    assert stranger.get("/api/tables").status_code == 401


def test_a_change_from_another_site_and_a_forged_host_name_are_refused(studio):
    table = studio.table(protocol=None)
    studio.start()
    table.deal(play(1, FAULT))
    path, client = f"/findings/{studio.findings()[0]['id']}", studio.client
    for origin in ("http://example.invalid", "null", f"http://127.0.0.1:{studio.port + 1}"):
        assert client.post(path, data={"note": "x"}, headers={"Origin": origin}).status_code == 403
    for site in ("cross-site", "same-site"):
        assert client.post(path, data={"note": "x"}, headers={"Sec-Fetch-Site": site}).status_code == 403
    for host in (
        "example.invalid",
        "localhost.example.invalid",
        "example.invalid@localhost",
        "10.0.0.7",
        "[",
    ):
        assert client.get("/api/tables", headers={"Host": host}).status_code == 400
    assert studio.findings()[0]["state"] == "open"
    assert client.get("/api/tables", headers={"Host": f"localhost:{studio.port}"}).status_code == 200
    assert "access-control-allow-origin" not in client.get("/api/tables", headers={"Origin": "null"}).headers
    assert client.post(path, data={"note": "x"}, headers={"Origin": studio.url}).status_code == 303


def test_another_address_answers_to_addresses_and_to_the_names_given():
    access = Access("0.0.0.0", ("Floor.example",), OPERATE)
    assert [access.answers_to(each) for each in ("10.0.0.7", "floor.example", "other.example")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("options", "token", "cause"),
    [
        (["--host", "0.0.0.0"], "", "needs a token"),
        (["--host", ""], "", "needs a token"),
        (["--allow-host", "floor.example"], "", "needs a token"),
        (["--host", "0.0.0.0"], "short", "at least 16"),
        (["--tls-key", "key.pem"], "", "needs --tls-cert"),
        (["--tls-cert", "missing.pem"], "", "cannot be used"),
        (["floor.toml"], "", "not both"),
    ],
)
def test_an_unsafe_start_is_refused(cli, monkeypatch, options, token, cause):
    monkeypatch.setenv("SHOECERT_TOKEN", token)
    monkeypatch.delenv("SHOECERT_VIEW_TOKEN", raising=False)
    monkeypatch.setattr("shoecert.cli.serve.listen", None)
    ran = cli("serve", "--demo", *options)
    assert ran.code == 2 and cause in ran.err


def test_over_tls_the_cookie_is_secure(studio):
    key, name, now = ec.generate_private_key(ec.SECP256R1()), x509.Name([]), datetime.datetime(2020, 1, 1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now.replace(year=2099))
    pem, file = serialization.Encoding.PEM, studio.folder / "both.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    studio.start(Access(operate_token=OPERATE), Tls(file, None))
    assert studio.url.startswith("https://")
    assert "Secure" in studio.client.post("/login", data={"token": OPERATE}).headers["set-cookie"]


@pytest.mark.exhaustive
def test_only_whole_sealed_runs_are_served_and_their_archives_verify(studio, cli):
    table, secret = studio.table(protocol=None, rounds=1), studio.folder / "secret.txt"
    secret.write_text("not to be served")
    studio.start()
    table.deal(play(4))
    assert wait_until(lambda: len(studio.floor.index.runs()) == 3)
    whole, linked, moved, running = table.folders()
    name = studio.floor.data.name_of
    zipfile.ZipFile(io.BytesIO(studio.client.get(f"/runs/{name(whole)}/archive.zip").content)).extractall(
        studio.folder / "got"
    )
    assert cli("verify", *(studio.folder / "got").iterdir()).code == 0
    (linked / "report.html").unlink(), (linked / "report.html").symlink_to(secret)
    moved.symlink_to(moved.rename(studio.folder / "outside"))
    for path in (
        name(linked),
        name(moved),
        name(running),
        "..%2Fsecret.txt",
        f"{name(whole)}%2F..%2F..",
        quote(str(secret), safe=""),
    ):
        for file in ("", "/report.html", "/archive.zip"):
            assert studio.client.get(f"/runs/{path}{file}").status_code in (404, 409), path
    for path in (
        "/static/..%2Fapp.py",
        "/static/%2e%2e",
        f"/runs/{name(whole)}/inputs/watch.journal",
        "/index.sqlite",
    ):
        assert studio.client.get(path).status_code == 404


@pytest.mark.exhaustive
def test_text_from_a_log_stays_text_everywhere(studio):
    table = studio.table('<i>"B/J" & 1?#', protocol=None, rounds=1)
    studio.start()
    with studio.events() as heard:
        for number, each in enumerate(play(1, FAULT) * 2):
            each.record["seats"][0]["player"] = MARKUP
            table.write(
                json.dumps(each.record | {"round": f"{MARKUP}{number}", "dealer_id": MARKUP, "shoe": MARKUP})
                + "\n"
            )
        table.reaches(lambda status: status["rounds"]["failed"] == 2)
        assert wait_until(lambda: any('"failed": 2' in line for line in heard))
        studio.client.post(f"/findings/{studio.findings()[0]['id']}", data={"note": MARKUP, "name": MARKUP})
    studio.stop()
    pages = {
        path: text
        for path, text in everything(studio.start()).items()
        if text.lstrip().startswith("<!doctype")
    }
    assert {"/", "/findings", "/dealers"} <= {
        path for path, text in pages.items() if "&lt;script&gt;" in text
    }
    assert any(path.startswith("/tables/") and "&lt;img" in text for path, text in pages.items())
    assert [path for path, text in pages.items() if re.search('<script>|<img|<i>"', text)] == []
    events = [json.loads(line[5:]) for line in heard if line.startswith("data:")]
    assert all(re.match("event:|data:|retry:|$", line) for line in heard)
    assert not any("<img" in each.get("html", "") for each in events)
    families = text_string_to_metric_families(studio.client.get("/metrics").text)
    assert {sample.labels.get("table") for each in families for sample in each.samples} == {table.name, None}
