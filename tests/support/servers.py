"""A web server on loopback that counts what it sends, and can be made to misbehave."""

import hashlib
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


class RangeServer(ThreadingHTTPServer):
    """It serves the files in a folder. `faults` are what it does instead to the next requests."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}"
        self.sent, self.requests, self.faults = 0, [], []
        self.always = None
        """A status, "cut" or "stall", for every request."""
        self.ranges = self.validators = True
        self.failing_from, self.failing_name = None, ""
        """The offset from which it answers 503, in the files whose names end so."""
        self.query, self.authorization = None, ""
        """What a request must have, or be denied."""
        self.headers = {}
        self.stalling, self.released = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        server.requests.append((self.path, dict(self.headers)))
        fault = server.faults.pop(0) if server.faults else server.always
        file = server.folder / unquote(address.path).lstrip("/")
        if fault == "stall":
            server.stalling.set()
            server.released.wait(60)
        if isinstance(fault, int):
            return self._answer(fault)
        if server.query not in (None, address.query) or server.authorization not in (
            self.headers["Authorization"] or ""
        ):
            return self._answer(403)
        if not file.is_file():
            return self._answer(404)
        status, headers = file.stat(), {}
        if server.validators:
            headers["ETag"] = f'"{hashlib.md5(repr((status.st_size, status.st_mtime_ns)).encode()).hexdigest()}"'
            headers["Last-Modified"] = time.strftime("%a, %d %b %Y %H:%M:%S GMT", time.gmtime(status.st_mtime))
        wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers["Range"] or "") if server.ranges else None
        if not wanted:
            return self._answer(200, headers, file.read_bytes())
        start, end = int(wanted[1]), min(int(wanted[2] or status.st_size) + 1, status.st_size)
        if server.failing_from is not None and end > server.failing_from and file.name.endswith(server.failing_name):
            return self._answer(503)
        if start >= status.st_size:
            return self._answer(416, {"Content-Range": f"bytes */{status.st_size}"})
        with file.open("rb") as handle:
            handle.seek(start)
            body = handle.read(end - start)
        headers["Content-Range"] = f"bytes {start}-{end - 1}/{status.st_size}"
        return self._answer(206, headers, body, cut=fault == "cut")

    do_HEAD = do_GET

    def _answer(self, status, headers=(), body=b"", cut=False):
        self.send_response(status)
        for name, value in {**self.server.headers, **dict(headers), "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.close_connection, body = cut, body[: len(body) // 2] if cut else body
            self.server.sent += len(body)
            self.wfile.write(body)
