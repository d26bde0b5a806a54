"""A reply that is too long for a host, as parts that are each a whole envelope."""

from collections.abc import Iterator

from pydantic_core import from_json

from gateway.mcp.splitting import Json, Part, split, written
from gateway.mcp.tool import CURSOR, MAX_REPLY

_GROWING = ("result", "evidence", "warnings")
_ROOM_FOR_THE_NOTICE = 1000
_ROOM_FOR_PATHS = 400
# The lists of entities that a result may have, each with the list of the links between them.
_LINK_LISTS = {"nodes": "edges", "entities": "relationships"}


def in_parts(body: bytes, limit: int, tool: str, token: str) -> list[Json]:
    """The cursor of each part is `token`, a dot and the part's number."""
    envelope: Json = from_json(body)
    fixed = {name: value for name, value in envelope.items() if name not in _GROWING}
    room = limit - len(written(fixed)) - _ROOM_FOR_THE_NOTICE
    parts = list(_split_graph({name: envelope[name] for name in _GROWING}, room))
    length = len(body.decode())
    for number, (part, unfinished) in enumerate(parts, 1):
        cursor = f"{token}.{number + 1}" if unfinished else None
        paths = [".".join(path) for path in unfinished]
        while len(written(paths)) > _ROOM_FOR_PATHS:
            paths.remove(max(paths, key=len))
        facts = {"part": number, "parts": len(parts), CURSOR: cursor, "unfinished": paths}
        part["evidence"] = [*part["evidence"], {"kind": "reply_cut", **facts}]
        if cursor:
            part["result"] = part["result"] | {"truncated": True}
            advice = (
                f"This is part {number} of {len(parts)} of a long reply. For the next part, call "
                f'`{tool}` again with `{CURSOR}`: "{cursor}"; that runs nothing again. For all of '
                f"it at once, give `{MAX_REPLY}`: {length} with the cursor."
            )
            part["warnings"] = [*part["warnings"], advice]
    return [envelope | part.value for part in parts]


def _split_graph(reply: Json, room: int) -> Iterator[Part]:
    """Each link comes right after the later of its ends, so that no part points ahead."""
    result = reply["result"]
    for entities, links in _LINK_LISTS.items():
        if result.get(entities) and result.get(links) and "from_id" in result[links][0]:
            break
    else:
        yield from split(reply, room)
        return
    place = {entity["id"]: number for number, entity in enumerate(result[entities])}

    def position(entry: Json) -> int:
        ends = (entry["from_id"], entry["to_id"]) if "from_id" in entry else (entry["id"],)
        return max(place.get(end, 0) for end in ends)

    mixed = sorted(result[entities] + result[links], key=position)
    for value, unfinished in split(reply | {"result": result | {entities: mixed, links: []}}, room):
        given = value["result"][entities]
        value["result"] = value["result"] | {
            entities: [entry for entry in given if "from_id" not in entry],
            links: [entry for entry in given if "from_id" in entry],
        }
        if ("result", entities) in unfinished:
            last = links if given and "from_id" in given[-1] else entities
            unfinished[:] = [
                ("result", last, *path[2:]) if path[1:2] == (entities,) and path[2:] else path
                for path in (*unfinished, ("result", links))
            ]
        yield Part(value, unfinished)
