"""HTTP and WebSocket servers on the loopback address, each of which answers with a function."""

import ipaddress
import logging
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve


def answer(body=b'{"ok": true}', status=200, headers=()):
    lines = [f"HTTP/1.1 {status} Whatever", f"Content-Length: {len(body)}", *headers, "", ""]
    return "\r\n".join(lines).encode() + body


@contextmanager
def _running(server, *arguments):
    thread = threading.Thread(target=server.serve_forever, args=arguments, daemon=True)
    thread.start()
    with server:
        try:
            yield server.socket.getsockname()[1]
        finally:
            server.shutdown()
            thread.join()


@contextmanager
def http_table(respond, tls=None):
    """`respond` takes the handler, with the request's `body`, and gives the bytes to send, or None to close."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self):
            self.body = self.rfile.read(int(self.headers["Content-Length"]))
            with suppress(OSError):
                data = respond(self)
                self.close_connection |= data is None
                self.wfile.write(data or b"")

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *_: None
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    with _running(server, 0.005) as port:
        yield f"http{'s' * bool(tls)}://127.0.0.1:{port}/table"


@contextmanager
def websocket_table(respond, tls=None, **options):
    """`respond` takes the connection and a message."""

    def converse(connection):
        with suppress(ConnectionClosed):
            for message in connection:
                respond(connection, message)

    quiet = logging.Logger("quiet", logging.CRITICAL)
    with _running(serve(converse, "127.0.0.1", 0, ssl=tls, logger=quiet, **options)) as port:
        yield f"ws{'s' * bool(tls)}://127.0.0.1:{port}/table"


def self_signed(path):
    """A server's context. The certificate, which is its own authority, is written to `path`."""
    key = ec.derive_private_key(13, ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=table")
    years = datetime(2020, 1, 1, tzinfo=UTC), datetime(2120, 1, 1, tzinfo=UTC)
    hosts = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *years).add_extension(hosts, False)
    pem = serialization.Encoding.PEM
    path.write_bytes(
        builder.sign(key, hashes.SHA256()).public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    # A session ticket that arrives as the WebSocket client writes its request can break its handshake.
    context.num_tickets = 0
    return context
