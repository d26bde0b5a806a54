"""What the fake Cognee holds, and its replies, shaped on those of Cognee 1.6.6 and 0.5.8."""

import hashlib
import re
import uuid
from dataclasses import dataclass, field

LINK = re.compile(
    r"(?:the )?(.+?) (maintains|depends on|owns|calls|uses|runs in) (?:the )?(.+)", re.I
)
CREATED = "2026-01-02T03:04:05.678901"


def stable_id(*parts):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, "/".join(parts)))


@dataclass
class Item:
    name: str
    text: str
    node_set: str | None = None
    built: bool = False
    links: list | None = None  # in place of those that the text's sentences give
    id: str = field(default_factory=lambda: str(uuid.uuid4()))

    @property
    def chunk_id(self):
        return stable_id("chunk", self.id)

    def triples(self):
        matches = (LINK.fullmatch(part.strip()) for part in re.split(r"[.\n]", self.text))
        found = [match.groups() for match in matches if match] if self.links is None else self.links
        return [(a.lower(), verb.lower().replace(" ", "_"), b.lower()) for a, verb, b in found]

    def listed(self, old):
        entry = {
            "id": self.id,
            "name": self.name,
            "createdAt": CREATED,
            "updatedAt": f"2026-01-02T03:04:0{6 + self.built}",
            "rawDataLocation": f"file:///srv/cognee/data/{self.name}.txt",
        }
        data = self.text.encode()
        newer = {"contentHash": hashlib.md5(data).hexdigest(), "dataSize": len(data)}
        return entry if old else entry | newer

    def hit(self, search_type, query, old):
        words = set(re.findall(r"\w+", query.lower()))
        shared = len(words & set(re.findall(r"\w+", self.text.lower())))
        hit = {"id": self.chunk_id, "text": self.text}
        newer = {"score": 1 / (1 + shared), "document_id": self.id, "chunk_index": 0}
        if search_type == "SUMMARIES":
            hit["id"] = stable_id("summary", self.id)
            newer |= {"document_id": None, "chunk_index": None, "source_chunk_id": self.chunk_id}
        if search_type == "CHUNKS_LEXICAL":
            del newer["score"]
            newer["source_user"] = "owner@example.com"
            hit = {"text": self.text, "chunk_index": 0} if old else hit
        return -shared, hit if old else hit | newer


@dataclass
class Dataset:
    name: str
    items: dict = field(default_factory=dict)
    changes: int = 0
    owner: str = "me"
    permissions: tuple = ("write", "delete")
    graph: dict | None = None  # served in place of the one that the items give

    @property
    def id(self):
        return stable_id("dataset", self.key)

    @property
    def key(self):
        return self.name if self.owner == "me" else f"{self.owner}/{self.name}"

    def put(self, text, name=None, **fields):
        """Stores a built item, as if someone had added it to Cognee directly."""
        item = Item(name or f"item-{len(self.items)}", text, **{"built": True} | fields)
        self.items[item.id] = item
        self.changes += 1
        return item

    def run(self, items):
        info = [{"run_info": {"status": status}, "data_id": item.id} for item, status in items]
        return {
            "status": "PipelineRunCompleted",
            "pipeline_run_id": str(uuid.uuid4()),
            "dataset_id": self.id,
            "dataset_name": self.name,
            "data_ingestion_info": info,
        }


def graph_of(items):
    nodes, edges = {}, {}

    def node(node_id, label, kind, **properties):
        properties["source_user"] = "owner@example.com"
        nodes[node_id] = {"id": node_id, "label": label, "type": kind, "properties": properties}
        return node_id

    def edge(source, label, target):
        edges[source, label, target] = {"source": source, "target": target, "label": label}

    for item in (item for item in items if item.built):
        document = node(item.id, item.name, "TextDocument", raw_data_location="/srv/cognee/x.txt")
        facts = {"text": item.text, "chunk_index": 0, "document_id": item.id}
        chunk = node(item.chunk_id, f"DocumentChunk_{item.chunk_id}", "DocumentChunk", **facts)
        summary = node(stable_id("summary", item.id), "TextSummary", "TextSummary", text=item.text)
        edge(chunk, "is_part_of", document)
        edge(summary, "made_from", chunk)
        for source, relation, target in item.triples():
            ends = [node(stable_id("entity", name), name, "Entity") for name in (source, target)]
            edge(ends[0], relation, ends[1])
            for end in ends:
                edge(chunk, "contains", end)
                edge(end, "is_a", node(stable_id("type"), "thing", "EntityType"))
    return {"nodes": list(nodes.values()), "edges": list(edges.values())}
