"""Serves one made-up graph in Cognee's shape, scaffolding included, and does so at once.

Usage: python -m benchmarks.graph_upstream PORT ENTITIES
"""

import random
import sys
import uuid
from collections.abc import Callable, Iterator, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from urllib.parse import parse_qs

import msgspec

DATASET, DATASET_ID = "big", "c4f2a1de-5b6c-4d7e-8f90-a1b2c3d4e5f6"
GRAPH_PATH = f"/api/v1/datasets/{DATASET_ID}/graph"
LINKS_AN_ENTITY = 3
SENTENCES_A_CHUNK = 10

# A body, or what makes one of a request's query.
Reply = bytes | Callable[[dict[str, list[str]]], object]

_VERBS = ("depends on", "calls", "triggers", "owns")
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]


def label(number: int) -> str:
    """A made-up word for each number. Half of the entities share a last word, as real ones do."""
    base = len(_SYLLABLES)
    word = "".join(_SYLLABLES[number // base**place % base] for place in range(3))
    return f"{word}x service" if number % 2 else f"{word}x"


def node_id(kind: int, number: int) -> str:
    return str(uuid.UUID(int=kind << 120 | number))


def node(id_: str, name: str, kind: str, **properties: object) -> object:
    common = {"created_at": 1798174412551, "updated_at": 1798174412551, "version": 1}
    return {"id": id_, "label": name, "type": kind, "properties": common | properties}


def edge(source: str, relation: str, target: str) -> object:
    return {"source": source, "target": target, "label": relation}


def random_links(entities: int) -> Iterator[tuple[int, str, int]]:
    """Each entity links to three others, picked at random."""
    chance = random.Random(1)
    for start in range(entities):
        for step in chance.sample(range(1, entities), LINKS_AN_ENTITY):
            yield start, chance.choice(_VERBS), (start + step) % entities


def _sentence(start: int, verb: str, end: int) -> str:
    first, second = (f"the {label(n)}" if n % 2 else label(n).title() for n in (start, end))
    return f"{first[0].upper()}{first[1:]} {verb} {second}."


def graph_body(entities: int) -> bytes:
    ids, thing = [node_id(1, number) for number in range(entities)], node_id(2, 0)
    nodes = [node(thing, "thing", "EntityType")]
    nodes += (node(ids[n], label(n), "Entity", description=label(n)) for n in range(entities))
    edges = [edge(entity, "is_a", thing) for entity in ids]
    links = random_links(entities)
    while batch := list(islice(links, SENTENCES_A_CHUNK)):
        chunk, item = node_id(3, len(nodes)), node_id(4, len(nodes))
        text = " ".join(_sentence(*link) for link in batch)
        nodes += [
            node(chunk, f"DocumentChunk_{chunk}", "DocumentChunk", text=text, document_id=item),
            node(item, "note", "TextDocument"),
        ]
        edges.append(edge(chunk, "is_part_of", item))
        edges += (edge(ids[a], verb.replace(" ", "_"), ids[b]) for a, verb, b in batch)
        named = dict.fromkeys(end for a, _, b in batch for end in (a, b))
        edges += (edge(chunk, "contains", ids[end]) for end in named)
    return msgspec.json.encode({"nodes": nodes, "edges": edges})


def activity_row(number: int, operation: str = "cognify_pipeline") -> object:
    return {
        "id": str(number),
        "operation_name": operation,
        "status": "DATASET_PROCESSING_COMPLETED",
    }


def replies_with(graph: bytes) -> dict[str, Reply]:
    """By path."""
    small = {
        "/health": {"status": "ready", "health": "healthy", "version": "1.6.6"},
        "/api/v1/datasets": [{"id": DATASET_ID, "name": DATASET}],
        "/api/v1/search": [{"dataset_id": DATASET_ID, "search_result": []}],
        "/api/v1/activity/pipeline-runs": [activity_row(0)],
    }
    return {GRAPH_PATH: graph, **{path: msgspec.json.encode(body) for path, body in small.items()}}


def server(port: int, replies: Mapping[str, Reply]) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            path, _, query = self.path.partition("?")
            reply = replies[path]
            body = msgspec.json.encode(reply(parse_qs(query))) if callable(reply) else reply
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, format: str, *args: object) -> None:
            pass

    return ThreadingHTTPServer(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    server(int(sys.argv[1]), replies_with(graph_body(int(sys.argv[2])))).serve_forever()
