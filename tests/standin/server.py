"""The HTTP side of the stand-in: routes, a log of requests, and faults on demand."""

import json
import socket
import struct
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes
    kind: str = ""  # A route names what was asked for: "write", "review", "image"...
    billed_micro_usd: int = 0

    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    body: bytes | str | dict | list = b""  # A dict or list is sent as JSON, a str as HTML.
    status: int = 200
    headers: dict = field(default_factory=dict)


RESET = Response(status=0)  # Drops the connection.


class StandIn:
    """`routes` maps a path, or a prefix that ends in "/", to a function of a Request.

    `intercept(request, answer)` wraps every route; it may call `answer()` or not.
    """

    def __init__(self):
        self.routes = {}
        self.requests = []
        self.intercept = lambda request, answer: answer()
        self.closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.standin = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def count(self, kind):
        return sum(request.kind == kind for request in self.requests)

    def kinds(self):
        return sorted(request.kind or request.path for request in self.requests)

    @property
    def billed_micro_usd(self):
        return sum(request.billed_micro_usd for request in self.requests)

    def answer(self, request):
        self.requests.append(request)
        prefixes = [p for p in self.routes if p.endswith("/") and request.path.startswith(p)]
        route = self.routes.get(request.path) or self.routes.get(max(prefixes, key=len, default=""))
        return self.intercept(request, lambda: route(request) if route else Response("", 404))


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except OSError:  # The client was killed or gave up.
            self.close_connection = True

    def respond(self):
        url, length = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            raise ConnectionError
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
        response = self.server.standin.answer(request)
        if response is RESET:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            raise ConnectionError
        body, content_type = response.body, "text/html; charset=utf-8"
        if isinstance(body, dict | list):
            body, content_type = json.dumps(body), "application/json"
        body = body.encode() if isinstance(body, str) else body
        self.send_response(response.status)
        headers = {"Content-Type": content_type, "Content-Length": len(body), **response.headers}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = respond

    def log_message(self, *arguments):
        pass
