"""Tables at HTTP and WebSocket addresses."""

import json
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from shoecert import load_profile
from shoecert_drivers.tables.link import MAX_LINE, TableLost, open_table
from shoecert_drivers.tables.simulated import SimulatedTable
from shoecert_engine.errors import InputError
from tests.drivers.web_tables import answer, http_table, self_signed, websocket_table
from tests.support import write_features

OK, REFUSAL, TOKEN = b'{"ok": true}', b'{"ok": false, "reason": "no"}', "tk/93f1+c07a=="


@pytest.fixture
def link_to(tmp_path):
    @contextmanager
    def opened(server, timeout=20):
        with server as address, open_table(address, timeout=timeout, stderr_path=tmp_path / "err") as link:
            yield link

    return opened


@pytest.fixture(params=["http", "ws"])
def table(request):
    """A server of either kind, from a function of the request, its headers and its path."""

    def over_websocket(reply, tls=None):
        def respond(connection, message):
            connection.send(reply(message.encode(), connection.request.headers, connection.request.path))

        return websocket_table(respond, tls)

    def over_http(reply, tls=None):
        return http_table(lambda post: answer(reply(post.body, post.headers, post.path)), tls)

    return over_http if request.param == "http" else over_websocket


def echo(request, *_):
    return request


def why_lost(link):
    with pytest.raises(TableLost) as lost:
        link.exchange(b"{}")
    with pytest.raises(TableLost) as again:
        link.exchange(b"{}")
    assert again.value is lost.value
    return lost.value.reason


def why_not_opened(address, tmp_path, timeout=20):
    with pytest.raises(InputError) as error:
        open_table(address, timeout=timeout, stderr_path=tmp_path / "err")
    return str(error.value)


def test_replies_come_back_whole_up_to_the_limit(table, link_to):
    with link_to(table(echo)) as link:
        for request in (b"a", b"{\r\n}", b"x" * MAX_LINE):
            assert link.exchange(request + b"\n") == request
        link.expect_silence()


def test_a_reply_over_the_limit(table, link_to):
    with link_to(table(lambda *_: b"x" * (MAX_LINE + 1))) as link:
        assert "over 1 MB" in why_lost(link)


def test_a_silent_table_is_asked_once(table, link_to):
    asked, came, done = [], threading.Event(), threading.Event()

    def reply(request, *_):
        asked.append(request)
        came.set()
        done.wait(20)
        return OK

    with link_to(table(reply), timeout=0.3) as link:
        assert "no reply within 0.3 seconds" in why_lost(link)
        came.wait(20)
        done.set()
    assert asked == [b"{}"]


def test_headers_and_a_query_come_from_the_environment(table, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOECERT_HEADER_X_API_KEY", TOKEN)
    monkeypatch.setenv("SHOECERT_HEADER_USER_AGENT", "our-ci")
    monkeypatch.setenv("SHOECERT_QUERY", "token=a%2Fb-93f1c07a")
    seen = []

    def reply(_, headers, path):
        seen.extend((headers["X-Api-Key"], headers["User-Agent"], path))
        return json.dumps([*seen, "a/b-93f1c07a"]).encode()

    with table(reply) as address, open_table(f"{address}?id=7", timeout=20, stderr_path=tmp_path) as link:
        assert json.loads(link.exchange(b"{}")) == [
            "[hidden]",
            "[hidden]",
            "/table?id=7&[hidden]",
            "[hidden]",
        ]
    assert seen == [TOKEN, "our-ci", "/table?id=7&token=a%2Fb-93f1c07a"]


def test_tls_needs_a_trusted_certificate(table, link_to, tmp_path, monkeypatch):
    tls = self_signed(tmp_path / "table.pem")
    with table(echo, tls) as address:
        assert "SSL_CERT_FILE" in why_not_opened(address, tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "table.pem"))
    with link_to(table(echo, tls)) as link:
        assert [link.exchange(each) for each in (b"a", b"b" * 100_000)] == [b"a", b"b" * 100_000]
        link.expect_silence()


def test_tls_to_a_table_that_has_none(table, tmp_path):
    with table(echo) as address:
        assert "TLS" in why_not_opened(address.replace("://", "s://"), tmp_path, timeout=0.5)


@pytest.mark.parametrize("scheme", ["http", "https", "ws", "WSS"])
def test_a_wrong_port(scheme, tmp_path):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"{scheme}://127.0.0.1:{not_listening.getsockname()[1]}"
        assert "cannot connect" in why_not_opened(address, tmp_path)


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("http://", "cannot be read"),
        ("ws://127.0.0.1:0", "cannot be read"),
        ("http://127.0.0.1:port/", "cannot be read"),
        ("http://[::1/", "cannot be read"),
        ("http://ann:hunter2@127.0.0.1:0/", "SHOECERT_HEADER_AUTHORIZATION"),
        ("wss://ann:a/hunter2@127.0.0.1:0", "SHOECERT_HEADER_AUTHORIZATION"),
        ("wss://ann:a?hunter2@127.0.0.1:0", "SHOECERT_HEADER_AUTHORIZATION"),
        ("htp://hunter2@127.0.0.1:0", "SHOECERT_HEADER_AUTHORIZATION"),
        ("ws://127.0.0.1:0/?id=7&accessToken=hunter2", "SHOECERT_QUERY"),
    ],
)
def test_an_address_that_cannot_be_used(address, message, tmp_path):
    told = why_not_opened(address, tmp_path)
    assert message in told and "hunter2" not in told


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("AUTHORIZATION", "hunter2\n", "line break"),
        ("AUTHORIZATION", "hunter2\rX: 1", "line break"),
        ("AUTHORIZATION", "hunter2é", "ASCII"),
        ("AUTHORIZATION", " ", "empty"),
        ("", "hunter2", "names no header"),
        ("CONTENT_LENGTH", "2", "itself"),
    ],
)
def test_a_header_that_cannot_be_used(table, name, value, message, tmp_path, monkeypatch):
    monkeypatch.setenv(f"SHOECERT_HEADER_{name}", value)
    with table(echo) as address:
        told = why_not_opened(address, tmp_path)
    assert f"SHOECERT_HEADER_{name}" in told and message in told and "hunter2" not in told


def test_http_keeps_its_connection_and_its_cookies(link_to, monkeypatch):
    monkeypatch.setenv("SHOECERT_HEADER_COOKIE", "given=1; visit=old")
    monkeypatch.setattr("shoecert_drivers.tables.http_channel._LONGEST_IDLE", 60)
    seen = []

    def respond(post):
        seen.append((post.client_address, post.headers["Cookie"]))
        return answer(headers=[f"Set-Cookie: visit={len(seen)}; HttpOnly"])

    with link_to(http_table(respond)) as link:
        for _ in range(3):
            link.exchange(b"{}")
    assert seen == [(seen[0][0], f"given=1; visit={visit}") for visit in ("old", 1, 2)]


@pytest.mark.parametrize(
    "sent",
    [
        b"HTTP/1.0 200 OK\r\n\r\n" + OK,
        answer(headers=["Connection: close"]),
        b"HTTP/1.1 100 Continue\r\n\r\n" + answer(headers=["Connection: close"]),
        b"HTTP/1.1 200 OK\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\nc\r\n%s\r\n0\r\n\r\n"
        % OK,
    ],
)
def test_http_connects_again_after_an_answer_that_closes(link_to, sent):
    with link_to(http_table(lambda post: post.wfile.write(sent) and None)) as link:
        assert [link.exchange(b"{}") for _ in range(3)] == [OK] * 3


@pytest.mark.parametrize("farewell", [None, answer(b"", 408)])
def test_http_connects_again_after_an_idle_connection_is_closed(link_to, farewell):
    idle = threading.Event()

    def respond(post):
        post.wfile.write(answer())
        idle.wait(20)
        return farewell

    with link_to(http_table(respond)) as link:
        link.exchange(b"{}")
        idle.set()
        link.expect_silence(20)
        idle.clear()
        assert link.exchange(b"{}") == OK
        idle.set()


@pytest.mark.parametrize("status", [400, 409, 422])
def test_a_refusal_may_come_with_a_4xx_status(link_to, status):
    with link_to(http_table(lambda _: answer(REFUSAL, status))) as link:
        assert link.exchange(b"{}") == REFUSAL


@pytest.mark.parametrize(
    ("sent", "reason"),
    [
        (answer(REFUSAL, 401), "401 Unauthorized"),
        (answer(REFUSAL, 403), "SHOECERT_HEADER_"),
        (answer(REFUSAL, 404), "check the path"),
        (answer(REFUSAL, 429), "rate limit"),
        (answer(REFUSAL, 500), "500 Internal Server Error"),
        (answer(OK, 400), "400 Bad Request"),
        (answer(b"<h1>\x1b</h1>", 400), r"'<h1>\x1b</h1>'"),
        (answer(OK, 307, ["Location: /other?ticket=1"]), "to '/other': a redirect is not followed"),
        (b"", "closed the connection"),
        (answer()[:-1], "closed the connection"),
        (b"Welcome\r\n\r\n", "not valid HTTP"),
        (OK + b"\n", "closed the connection"),
        (answer() * 2, "nobody asked for"),
    ],
)
def test_an_http_answer_that_is_no_reply_ends_the_run_with_nothing_sent_again(link_to, sent, reason):
    asked = []

    def respond(post):
        asked.append(post.body)
        post.wfile.write(sent)

    with link_to(http_table(respond)) as link:
        assert reason in why_lost(link)
    assert asked == [b"{}"]


def test_an_http_answer_that_never_ends_times_out(link_to):
    def respond(post):
        while True:
            post.wfile.write(b"HTTP/1.1 102 Processing\r\n\r\n")

    with link_to(http_table(respond), timeout=0.2) as link:
        assert "no reply within" in why_lost(link)


@pytest.mark.parametrize("kind", ["http", "ws"])
def test_a_late_second_reply_is_a_stray(link_to, kind):
    taken = threading.Event()

    def twice(send, reply):
        send(reply)
        taken.wait(20)
        send(reply)

    over_http = http_table(lambda post: twice(post.wfile.write, answer()))
    over_websocket = websocket_table(lambda connection, _: twice(connection.send, OK))
    with link_to(over_http if kind == "http" else over_websocket) as link:
        assert link.exchange(b"{}") == OK
        taken.set()
        with pytest.raises(TableLost, match="nobody asked for") as lost:
            link.expect_silence(20)
    assert lost.value.stray_line


def test_a_websocket_that_closes_says_why(link_to, monkeypatch):
    monkeypatch.setenv("SHOECERT_HEADER_AUTHORIZATION", f"Bearer {TOKEN}")
    with link_to(websocket_table(lambda connection, _: connection.close(4001, f"{TOKEN} expired"))) as link:
        assert why_lost(link) == "the table closed the connection (code 4001, '[hidden] expired')"


def test_a_websocket_can_ask_for_a_subprotocol_and_ping_an_idle_run(link_to, monkeypatch):
    monkeypatch.setenv("SHOECERT_HEADER_SEC_WEBSOCKET_PROTOCOL", "acme.v2")
    connections = []

    def respond(connection, message):
        connections.append(connection)
        connection.send(message)

    with link_to(websocket_table(respond, subprotocols=["acme.v2"])) as link:
        link.exchange(b"{}")
        assert connections[0].ping().wait(20)


@pytest.mark.parametrize(
    ("status", "message"), [(401, "401 Unauthorized ('no [hidden]')"), (200, "200 OK"), (307, "not followed")]
)
def test_a_failed_handshake(status, message, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOECERT_HEADER_X_API_KEY", TOKEN)
    paths = []

    def turn_away(connection, request):
        paths.append(request.path)
        response = connection.respond(status, f"no {request.headers['X-Api-Key']}")
        response.headers["Location"] = "/other"
        return response

    with websocket_table(None, process_request=turn_away) as address:
        assert message in why_not_opened(address, tmp_path)
    assert paths == ["/table"]


def test_a_handshake_that_gets_no_answer(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"ws://127.0.0.1:{silent.getsockname()[1]}"
        assert "no answer within 0.1 seconds" in why_not_opened(address, tmp_path, timeout=0.1)


def run_on(cli, address, folder):
    features = write_features(folder / "features", "a.feature")
    options = ["--features", features, "--out", folder / "out", "--junit", folder / "junit.xml"]
    ran = cli("spec", "run", "--table", address, *options)
    kept = b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())
    assert "93f1" not in ran.out + ran.err and b"93f1+" not in kept
    return ran


def test_a_run_on_a_table_that_prints_prettily_and_echoes_a_header(table, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOECERT_HEADER_AUTHORIZATION", f"Bearer {TOKEN}")
    monkeypatch.setenv("SHOECERT_HEADER_X_TABLE", "10")
    simulated = SimulatedTable(load_profile("live").values)

    def reply(request, headers, _):
        said = simulated.handle(json.loads(request)) | {"name": f"table for {headers['Authorization']}"}
        return json.dumps(said, indent=2).replace("/", "\\/").encode()

    with table(reply) as address:
        ran = run_on(cli, address, tmp_path)
    assert ran.code == 0, ran.out
    assert cli("verify", tmp_path / "out").code == 0


def test_a_token_that_expires_in_mid_run_is_not_held_against_the_table(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOECERT_HEADER_AUTHORIZATION", f"Bearer {TOKEN}")
    simulated = SimulatedTable(load_profile("live").values)

    def respond(post):
        if (request := json.loads(post.body))["op"] == "act":
            return answer(json.dumps({"ok": False, "reason": f"{TOKEN} expired"}).encode(), 401)
        return answer(json.dumps(simulated.handle(request)).encode())

    with http_table(respond) as address:
        ran = run_on(cli, address, tmp_path)
    assert ran.code == 3 and "401" in ran.out


def test_a_refused_address_leaves_no_trace_of_its_password(cli, tmp_path):
    assert run_on(cli, "http://ann:93f1+@127.0.0.1:0/", tmp_path).code == 2


def test_other_addresses_load_no_web_library():
    code = "import sys, shoecert_drivers.tables.link; print({'h11', 'websockets', 'ssl'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
