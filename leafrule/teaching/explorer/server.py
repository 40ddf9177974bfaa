"""Serves one table's page, on this computer alone, to whoever knows the secret in its address."""

import json
import secrets
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import unquote

from example_class import LeafruleError
from leafrule.teaching.explorer.page import as_json, page
from leafrule.teaching.explorer.questions import Explorer

_LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",  # The address holds the secret.
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Server(ThreadingTCPServer):
    """Each request has a thread, so that a step need not wait for a cross-validation."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # There, it would let two programs share a port.

    def __init__(self, explorer: Explorer, port: int = 0) -> None:
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except (OSError, OverflowError) as error:
            cause = getattr(error, "strerror", "a port is from 0 to 65535")
            raise LeafruleError(f"cannot listen on port {port}: {cause}") from None
        self.explorer, self.secret = explorer, secrets.token_urlsafe(16)
        self.port: int = self.server_address[1]
        self.address = f"http://{_LOOPBACK}:{self.port}/{self.secret}/"

    def is_named_by(self, host: str) -> bool:
        """Another site can point its own name at this computer, but cannot send one of these."""
        name, _, port = host.lower().partition(":")
        return name in (_LOOPBACK, "localhost") and (port or "80") == str(self.port)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A tab was closed.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    """GET /SECRET/ is the page, and GET /SECRET/QUESTION?EDITS an answer."""

    server: Server
    timeout = 60
    error_content_type = "text/plain; charset=utf-8"
    error_message_format = "%(message)s\n"

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        secret, slash, name = path.removeprefix("/").partition("/")
        if not self.server.is_named_by(self.headers.get("Host", "")):
            self._send(HTTPStatus.FORBIDDEN, "this server answers only to 127.0.0.1 and localhost")
        elif not (slash and secrets.compare_digest(secret.encode(), self.server.secret.encode())):
            self._send(HTTPStatus.FORBIDDEN, "use the whole address that leafrule explore printed")
        elif not name:
            self._send(HTTPStatus.OK, page(self.server.explorer.subject.title), "text/html")
        else:
            self._answer(name, unquote(query) or "[]")

    def _answer(self, name: str, query: str) -> None:
        try:
            answer = self.server.explorer.answer(name, _parsed(query))
        except LeafruleError as error:
            self._send(HTTPStatus.BAD_REQUEST, str(error))
        except MemoryError:
            self._send(HTTPStatus.INTERNAL_SERVER_ERROR, "out of memory")
        else:
            self._send(HTTPStatus.OK, as_json(answer), "application/json")

    def _send(self, status: HTTPStatus, text: str, kind: str = "text/plain") -> None:
        body = text.encode(errors="backslashreplace")
        self.send_response(status)
        own = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (own | _HEADERS).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Each line would show the secret, on what may be a projector."""


def _parsed(query: str) -> object:
    try:
        return json.loads(query)
    except (ValueError, RecursionError):
        raise LeafruleError("what follows the ? must be JSON") from None
