"""The entities of a graph that Cognee built with a custom `graph_model`.

Their types are the model's own. They differ from Cognee's scaffolding only in being what a chunk
contains, directly or through one another.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from gateway.cognee.replies import decode

_LONGEST_NAME = 200
_NAMING = re.compile(r"(?:name|title|label)\Z", re.IGNORECASE)
_COGNEES_OWN = re.compile(r"source_(?:pipeline|task|node_set|user|content_hash)|ontology_uri")
_WORD_BREAK = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class _Node(Struct, gc=False):
    id: str
    properties: msgspec.Raw = msgspec.Raw(b"null")


class _Nodes(Struct):
    nodes: list[_Node]


def type_name(class_name: str) -> str:
    """`SoftwareSystem` is `software_system`."""
    return _WORD_BREAK.sub("_", class_name).lower()


def reached(root: str, onward: Mapping[str, Collection[str]]) -> Iterator[str]:
    """The root, and all that it leads to."""
    seen, waiting = {root}, [root]
    for node_id in waiting:
        yield node_id
        new = [one for one in onward.get(node_id, ()) if one not in seen]
        seen.update(new)
        waiting += new


def names_in_properties(body: bytes, ids: Collection[str]) -> dict[str, str]:
    """For nodes that have no field called `name`: the field that does most to name each."""
    nodes = (node for node in decode(body, _Nodes).nodes if node.id in ids)
    names = {node.id: _name(msgspec.json.decode(node.properties) or {}) for node in nodes}
    return {node_id: name for node_id, name in names.items() if name}


def _name(properties: dict[str, Any]) -> str | None:
    texts = {
        field: value.strip()
        for field, value in properties.items()
        if isinstance(value, str) and 0 < len(value.strip()) <= _LONGEST_NAME
        if not _COGNEES_OWN.fullmatch(field)
    }
    return texts[min(texts, key=lambda field: not _NAMING.search(field))] if texts else None
