"""Answers as Cognee does, from bytes made in advance, so that only what is in front of it counts.

Usage: python -m benchmarks.instant_upstream PORT
"""

import asyncio
import json
import re
import sys
import uuid

import uvloop

DATASET_ID = "c4f2a1de-5b6c-4d7e-8f90-a1b2c3d4e5f6"
HITS = 10


def _hit(number: int) -> dict[str, object]:
    """With the fields that Cognee 1.6.6 gives, since reading past them is part of the cost."""
    unused = ("ontology_uri", "source_pipeline", "source_task", "source_node_set", "source_user")
    return {
        "id": str(uuid.UUID(int=number)),
        "created_at": 1798174412551,
        "updated_at": 1798174412551,
        "version": 1,
        "type": "IndexSchema",
        **dict.fromkeys(unused),
        "text": f"Team {number} maintains the billing service, which depends on the ledger. " * 3,
        "document_id": str(uuid.UUID(int=1000 + number)),
        "document_name": f"g6-{number:016x}",
        "chunk_index": 0,
        "source_chunk_id": None,
        "score": 0.3 + number / 100,
    }


def _response(body: object) -> bytes:
    data = json.dumps(body).encode()
    head = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
    return head % len(data) + data


_FOUND = {"dataset_id": DATASET_ID, "search_result": [_hit(n) for n in range(HITS)]}
_REPLIES = {
    b"/health": _response({"status": "ready", "health": "healthy", "version": "1.6.6"}),
    b"/api/v1/datasets": _response([{"id": DATASET_ID, "name": "notes"}]),
    b"/api/v1/search": _response([_FOUND]),
}
_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)


class _Instant(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._write = transport.write  # type: ignore[attr-defined]
        self._pending = b""

    def data_received(self, data: bytes) -> None:
        self._pending += data
        head, blank, body = self._pending.partition(b"\r\n\r\n")
        length = _LENGTH.search(head)
        if blank and len(body) >= int(length[1] if length else 0):
            self._pending = b""
            self._write(_REPLIES[head.split(b" ", 2)[1]])


async def _serve(port: int) -> None:
    listening = await asyncio.get_running_loop().create_server(_Instant, "127.0.0.1", port)
    await listening.serve_forever()


if __name__ == "__main__":
    uvloop.run(_serve(int(sys.argv[1])))
