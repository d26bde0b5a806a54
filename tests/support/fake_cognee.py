"""A small Cognee for faults. Anything that works is also tested on the real one."""

import email.parser
import email.policy
import json
import re
import socket
import struct
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.support.fake_store import CREATED, Dataset, graph_of

ROUTES = {
    "health": "GET /health",
    "model_health": "GET /health/detailed",
    "stop_build": "POST /g6/stop-build",
    "account": "GET /api/v1/users/me",
    "datasets": "GET /api/v1/datasets",
    "create_dataset": "POST /api/v1/datasets",
    "items": "GET /api/v1/datasets/([^/]+)/data",
    "raw": "GET /api/v1/datasets/([^/]+)/data/([^/]+)/raw",
    "progress": "GET /api/v1/datasets/([^/]+)/processing-status",
    "graph": "GET /api/v1/datasets/([^/]+)/graph",
    "activity": "GET /api/v1/activity/pipeline-runs",
    "add": "POST /api/v1/add",
    "cognify": "POST /api/v1/cognify",
    "search": "POST /api/v1/search",
    "delete": "DELETE /api/v1/datasets/([^/]+)/data/([^/]+)",
    "delete_dataset": "DELETE /api/v1/datasets/([^/]+)",
}
NOT_FOUND = 404, {"detail": "Not Found"}
DENIED = 403, {"detail": "Request owner does not have permission. [PermissionDeniedError]"}


@dataclass
class Seen:
    route: str
    query: dict
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class FakeCognee:
    def __init__(self):
        self.token = "5f0c" * 16
        self.sign_in = self.isolation = True
        self.old = False  # answer as 0.5.8 does
        self.poison = None  # a pending item that holds this word fails every build
        self.datasets, self.seen, self.faults = {}, [], []
        self.connections = set()
        self.lock, self.closing = threading.RLock(), threading.Event()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server.fake, self.server.request_queue_size = self, 128
        self.server.handle_error = lambda *_: None
        self.server.server_bind()
        self.server.server_activate()
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self, *, sparing=None):
        """Idle connections end too, as they do when a real server stops."""
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()
        for connection in self.connections.copy() - {sparing}:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def stop_after_this(self, handler):
        """A fault: this call is answered, and every later one finds nothing listening."""
        self.close(sparing=handler.connection)
        handler.close_connection = True

    def dataset(self, name):
        return self.datasets.setdefault(name, Dataset(name))

    def share(self, name, *permissions, owner="bob"):
        """Another user's dataset, which this account may read."""
        dataset = Dataset(name, owner=owner, permissions=permissions)
        return self.datasets.setdefault(dataset.key, dataset)

    def calls(self, *routes):
        return [seen for seen in self.seen if seen.route in routes]

    def fail(self, route, fault, *, skip=0, times=1):
        """`fault` is (status, body), "stall", "drip", "reset", "hang up", or a function of the
        handler that returns one of those or None. It strikes after `skip` good calls."""
        start = len(self.calls(route)) + skip
        self.faults.append((route, range(start + 1, start + 1 + times), fault))

    def pause(self, route, **when):
        """Holds a call back. Returns two events: it has arrived; let it go on."""
        arrived, go_on = threading.Event(), threading.Event()

        def wait(handler):
            arrived.set()
            while not (go_on.wait(0.02) or self.closing.is_set()):
                pass

        self.fail(route, wait, **when)
        return arrived, go_on

    def answer(self, seen, ids):
        open_to_all = (
            seen.route in ("health", "model_health", "stop_build", "unknown") or not self.sign_in
        )
        if not open_to_all and seen.headers.get("X-Api-Key") != self.token:
            return 401, {"detail": "Unauthorized"}
        if seen.route == "unknown" or (self.old and seen.route in ("progress", "activity")):
            return NOT_FOUND
        needs = "delete" if seen.route.startswith("delete") else None
        if ids and self._by_id(ids[0], needs) is None:
            denied = 401, {"detail": "Dataset not accessible. [UnauthorizedDataAccessError]"}
            return denied if seen.route == "delete" else DENIED
        arguments = (self._by_id(ids[0]), *ids[1:]) if ids else ()
        return getattr(self, f"_{seen.route}")(seen, *arguments)

    def _by_id(self, dataset_id, permission=None):
        allowed = (d for d in self.datasets.values() if permission in (None, *d.permissions))
        return next((d for d in allowed if d.id == dataset_id), None)

    def _visible(self, dataset):
        datasets = [dataset] if self.isolation else self.datasets.values()
        return [item for d in datasets for item in d.items.values()]

    def _health(self, seen):
        version = "0.5.8" if self.old else "1.6.6"
        return 200, {"status": "ready", "health": "healthy", "version": version}

    def _model_health(self, seen):
        return 200, {"components": {"llm_provider": {"status": "healthy"}}}

    def _stop_build(self, seen):
        return NOT_FOUND

    def _datasets(self, seen):
        return 200, [
            {"id": d.id, "name": d.name, "createdAt": CREATED, "ownerId": d.owner}
            for d in self.datasets.values()
        ]

    def _account(self, seen):
        return (200, {"id": "me"}) if self.sign_in else (401, {"detail": "Unauthorized"})

    def _create_dataset(self, seen):
        dataset = self.dataset(seen.json["name"])
        return 200, {"id": dataset.id, "name": dataset.name, "createdAt": CREATED}

    def _items(self, seen, dataset):
        listed = [item.listed(self.old) for item in reversed(dataset.items.values())]
        offset, limit = int(seen.query.get("offset", 0)), int(seen.query.get("limit", 100))
        return 200, listed if self.old else listed[offset : offset + limit]

    def _raw(self, seen, dataset, item_id):
        return (
            (200, dataset.items[item_id].text.encode()) if item_id in dataset.items else NOT_FOUND
        )

    def _progress(self, seen, dataset):
        return 200, {"items": [{"id": i.id, "completed": i.built} for i in dataset.items.values()]}

    def _graph(self, seen, dataset):
        return 200, dataset.graph or graph_of(self._visible(dataset))

    def _activity(self, seen):
        dataset = self._by_id(seen.query["dataset_id"])
        row = {"operation_name": "cognify_pipeline", "status": "DATASET_PROCESSING_COMPLETED"}
        first_page = dataset and seen.query.get("offset", "0") == "0"
        return 200, [row | {"id": f"run-{dataset.changes}"}] if first_page else []

    def _add(self, seen):
        head = f"Content-Type: {seen.headers['Content-Type']}\r\n\r\n".encode()
        message = email.parser.BytesParser(policy=email.policy.HTTP).parsebytes(head + seen.body)
        fields, files = {}, []
        for part in message.iter_parts():
            value = part.get_payload(decode=True).decode()
            if name := part.get_filename():
                files.append((name.removesuffix(".txt"), value))
            else:
                fields[part.get_param("name", header="content-disposition")] = value
        by_name = "datasetName" in fields
        dataset = (
            self.dataset(fields["datasetName"])
            if by_name
            else self._by_id(fields["datasetId"], "write")
        )
        if dataset is None:
            return DENIED
        runs = []
        for name, text in files:
            held = next((item for item in dataset.items.values() if item.text == text), None)
            item = held or dataset.put(text, name, node_set=fields.get("node_set"), built=False)
            runs.append((item, "PipelineRunAlreadyCompleted" if held else "PipelineRunCompleted"))
        return 200, dataset.run(runs)

    def _cognify(self, seen):
        if (dataset := self._by_id(seen.json["dataset_ids"][0], "write")) is None:
            return DENIED
        items = list(dataset.items.values())
        dataset.changes += 1
        if self.poison and any(self.poison in item.text and not item.built for item in items):
            detail = "litellm.BadRequestError in /srv/cognee/llm.py for owner@example.com"
            return 500, {"error": "Internal server error", "detail": detail}
        for item in items:
            item.built = True
        return 200, {dataset.id: dataset.run((item, "PipelineRunCompleted") for item in items)}

    def _search(self, seen):
        asked = seen.json
        datasets = [self._by_id(dataset_id) for dataset_id in asked["dataset_ids"]]
        if None in datasets:
            return DENIED
        entries = []
        for dataset in datasets:
            entry = {"dataset_id": dataset.id, "dataset_name": dataset.name}
            items = [item for item in self._visible(dataset) if item.built]
            if not items and asked["search_type"] != "CODING_RULES":
                if self.old or len(datasets) == 1:
                    return 404, {"detail": "No searchable memory in dataset. [NoDataError]"}
                entry["error"] = "No searchable memory in dataset."
            entries.append(entry | {"search_result": self._hits(asked, items)})
        return 200, entries if self.isolation else entries[0]["search_result"]

    def _hits(self, asked, items):
        kind = asked["search_type"]
        if kind == "CODING_RULES" or kind.endswith("_COMPLETION"):
            return ["A written answer."] if items and kind != "CODING_RULES" else []
        if kind == "CHUNKS" and "node_name" in asked:
            items = [item for item in items if item.node_set in asked["node_name"]]
        ranked = sorted((i.hit(kind, asked["query"], self.old) for i in items), key=lambda h: h[0])
        return [hit for _, hit in ranked[: asked["top_k"]]]

    def _delete(self, seen, dataset, item_id):
        found = dataset.items.pop(item_id, None)
        dataset.changes += 1
        return 200, None if self.old else {"status": "success" if found else "not_found"}

    def _delete_dataset(self, seen, dataset):
        del self.datasets[dataset.key]
        return 200, None


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.fake.connections.add(self.connection)
        try:
            super().handle()
        finally:
            self.server.fake.connections.discard(self.connection)

    def handle_any(self):
        fake, url = self.server.fake, urlsplit(self.path)
        if fake.closing.is_set():
            return self.misbehave("hang up")
        matches = (
            (name, re.fullmatch(p, f"{self.command} {url.path}")) for name, p in ROUTES.items()
        )
        route, self.ids = next(((n, m.groups()) for n, m in matches if m), ("unknown", ()))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.seen = Seen(route, dict(parse_qsl(url.query)), self.headers, body)
        with fake.lock:
            fake.seen.append(self.seen)
            count = len(fake.calls(route))
        fault = next((f for r, when, f in fake.faults if r == route and count in when), None)
        fault = fault(self) if callable(fault) else fault
        return self.misbehave(fault) if isinstance(fault, str) else self.reply(*fault or self.act())

    do_GET = do_POST = do_DELETE = handle_any

    def act(self):
        """Does what the request asks, and gives the status and body that Cognee would."""
        with self.server.fake.lock:
            return self.server.fake.answer(self.seen, self.ids)

    def reply(self, status, body):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Set-Cookie", "auth_token=kept-by-mistake; Path=/")
        if self.close_connection:
            self.send_header("Connection", "close")
        if 300 <= status < 400:
            self.send_header("Location", f"{self.server.fake.url}/redirected")
        self.end_headers()
        self.wfile.write(data)

    def misbehave(self, how):
        closing, self.close_connection = self.server.fake.closing, True
        if how == "stall":
            closing.wait()
        elif how in ("drip", "reset"):
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n[")
            with suppress(OSError):
                while how == "drip" and not closing.wait(0.05):
                    self.wfile.write(b" ")
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def fake():
    cognee = FakeCognee()
    yield cognee
    cognee.close()
