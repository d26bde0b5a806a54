"""The gateway's part of each graph, as facts that each belong to one source.

`gateway.graph.fact_writer` turns declarations and extractions into facts.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from sqlite3 import Connection
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

# An index that is further behind than this reads the gateway's part again.
_VERSIONS_LOGGED = 1000
_LOOKED_UP_AT_ONCE = 500
_COLUMNS = (
    "kind, key, source, provenance, relation, target, name, entity_type, properties, weight, text,"
    " target_name, citation"
)
_GRAPH = "(SELECT id FROM graphs WHERE owner_kind = ? AND owner = ?)"

FactKind = Literal["entity", "link", "text", "alias", "retraction"]
SAME_AS, DISTINCT_FROM = "same_as", "distinct_from"  # an alias's `relation`


class Owner(NamedTuple):
    kind: Literal["dataset", "user"]
    name: str  # for a dataset, its key


class Fact(Struct, gc=False):
    """`key` is an entity's normalised name, that of a link's start, or a text's SHA-256.

    An alias is held as a link is, and a retraction as the entity or link that it hides.
    """

    kind: FactKind
    key: str
    source: str  # empty if none was given
    provenance: Literal["declared", "pattern_extracted", "retrieved"]
    relation: str = ""
    target: str = ""
    name: str | None = None  # of an entity, or of who "I" is in a text
    entity_type: str | None = None  # None for an entity that is only the end of a declared link
    properties: str | None = None  # a JSON object
    weight: float | None = None
    text: str | None = None  # the whole text, the sentence behind a fact, or a retraction's reason
    target_name: str | None = None  # of a correction
    citation: str | None = None  # a fingerprint of the stored words that back a declared link
    id: int = 0

    @property
    def is_correction(self) -> bool:
        return self.kind in ("alias", "retraction")

    @property
    def about(self) -> tuple[str, str, str, str]:
        return self.kind, self.key, self.relation, self.target

    @property
    def names(self) -> tuple[str, str]:
        """A correction's two names, as they were written."""
        return self.name or self.key, self.target_name or self.target


class Mark(NamedTuple):
    """A moment in a graph's history. A graph that holds nothing has the default."""

    graph_id: int = 0
    version: int = 0


def mark(db: Connection, owner: Owner) -> Mark:
    row = db.execute(
        "SELECT id, version FROM graphs WHERE owner_kind = ? AND owner = ?", owner
    ).fetchone()
    return Mark(*row) if row else Mark()


def newest_fact(db: Connection) -> int:
    """Every fact stored from now on, in any graph, has a higher id."""
    return int(db.execute("SELECT coalesce(max(id), 0) FROM graph_facts").fetchone()[0])


def dataset_names(db: Connection) -> list[str]:
    """Those that have a part here, whether or not Cognee has them."""
    return [row[0] for row in db.execute("SELECT owner FROM graphs WHERE owner_kind = 'dataset'")]


def add(db: Connection, owner: Owner, facts: Iterable[Fact]) -> int:
    """Stores those that their source has not given before, and returns how many that is."""
    graph_id = _advance(db, owner).graph_id
    added = db.executemany(
        f"INSERT INTO graph_facts (graph_id, {_COLUMNS}) VALUES (?{', ?' * 13})"
        " ON CONFLICT DO NOTHING",
        ((graph_id, *astuple(fact)[:-1]) for fact in facts),
    ).rowcount
    _drop_if_empty(db, graph_id)
    return added


def remove(db: Connection, owner: Owner, facts: Iterable[Fact]) -> None:
    if not (ids := [fact.id for fact in facts]):
        return
    graph_id, version = _advance(db, owner)
    db.executemany("DELETE FROM graph_facts WHERE id = ?", ((one,) for one in ids))
    db.executemany(
        "INSERT INTO graph_removals VALUES (?, ?, ?)", ((graph_id, version, one) for one in ids)
    )
    db.execute(
        "DELETE FROM graph_removals WHERE graph_id = ? AND version <= ?",
        (graph_id, version - _VERSIONS_LOGGED),
    )


def delete(db: Connection, owner: Owner, facts: list[Fact]) -> list[Fact]:
    """As `remove`, and a graph that is left empty goes too, with its owner's name."""
    remove(db, owner, facts)
    _drop_if_empty(db, mark(db, owner).graph_id)
    return facts


def delete_graph(db: Connection, owner: Owner) -> int:
    """Returns how many facts it held."""
    return _drop(db, mark(db, owner).graph_id)


def of_source(db: Connection, owner: Owner, source: str) -> list[Fact]:
    return _select(db, owner, "source = ?", source)


def of_entity(db: Connection, owner: Owner, key: str) -> list[Fact]:
    return _select(db, owner, "key = ? AND kind = 'entity'", key)


def of_link(db: Connection, owner: Owner, key: str, relation: str, target: str) -> list[Fact]:
    where = "key = ? AND kind = 'link' AND relation = ? AND target = ?"
    return _select(db, owner, where, key, relation, target)


def corrections(db: Connection, owner: Owner) -> list[Fact]:
    return _select(db, owner, "kind IN ('alias', 'retraction')")


def like(db: Connection, owner: Owner, facts: Iterable[Fact]) -> Iterator[Fact]:
    """What each source has said of the same things in the same way. Of one thing, oldest first."""
    graph_id = mark(db, owner).graph_id
    wanted = list({(*fact.about, fact.provenance) for fact in facts}) if graph_id else []
    for at in range(0, len(wanted), _LOOKED_UP_AT_ONCE):
        batch = wanted[at : at + _LOOKED_UP_AT_ONCE]
        rows = db.execute(
            f"WITH wanted (a, b, c, d, e) AS (VALUES {', '.join(['(?, ?, ?, ?, ?)'] * len(batch))})"
            f" SELECT {_COLUMNS}, id FROM wanted CROSS JOIN graph_facts WHERE graph_id = ?"
            " AND (kind, key, relation, target, provenance) = (a, b, c, d, e) ORDER BY +id",
            (*chain.from_iterable(batch), graph_id),
        )
        yield from (Fact(*row) for row in rows)


def spelling(db: Connection, owner: Owner, key: str, source: str, provenance: str) -> str:
    """How one source wrote an entity's name."""
    row = db.execute(
        f"SELECT name FROM graph_facts WHERE graph_id = {_GRAPH} AND key = ? AND kind = 'entity'"
        " AND relation = '' AND target = '' AND source = ? AND provenance = ?",
        (*owner, key, source, provenance),
    ).fetchone()
    return str(row[0]) if row else key


def links_at(db: Connection, owner: Owner, key: str) -> list[Fact]:
    leaving = _select(db, owner, "key = ? AND kind = 'link'", key)
    return leaving + _select(db, owner, "target = ? AND kind = 'link' AND key != target", key)


def after(db: Connection, owner: Owner, fact_id: int = 0, limit: int = -1) -> list[Fact]:
    """The facts that are newer than `fact_id`, oldest first."""
    rows = db.execute(
        f"SELECT {_COLUMNS}, id FROM graph_facts WHERE graph_id = {_GRAPH} AND id > ?"
        " ORDER BY id LIMIT ?",
        (*owner, fact_id, limit),
    )
    return [Fact(*row) for row in rows]


def removed_between(db: Connection, then: Mark, now: Mark) -> list[int] | None:
    """The ids of the facts deleted meanwhile; None if the log does not reach back so far."""
    if then.graph_id != now.graph_id or now.version - then.version > _VERSIONS_LOGGED:
        return None
    rows = db.execute("SELECT fact_id FROM graph_removals WHERE graph_id = ? AND version > ?", then)
    return [row[0] for row in rows]


def all_sources(db: Connection, owner: Owner) -> list[str]:
    rows = db.execute(
        f"SELECT DISTINCT source FROM graph_facts WHERE graph_id = {_GRAPH} AND source != ''", owner
    )
    return [row[0] for row in rows]


def _select(db: Connection, owner: Owner, where: str, *values: str) -> list[Fact]:
    # `+id` keeps SQLite from walking the whole graph in order, to save itself a small sort.
    rows = db.execute(
        f"SELECT {_COLUMNS}, id FROM graph_facts WHERE graph_id = {_GRAPH} AND {where}"
        " ORDER BY +id",
        (*owner, *values),
    )
    return [Fact(*row) for row in rows]


def _advance(db: Connection, owner: Owner) -> Mark:
    (row,) = db.execute(
        "INSERT INTO graphs (owner_kind, owner) VALUES (?, ?)"
        " ON CONFLICT DO UPDATE SET version = version + 1 RETURNING id, version",
        owner,
    )
    return Mark(*row)


def _drop_if_empty(db: Connection, graph_id: int) -> None:
    if not db.execute("SELECT 1 FROM graph_facts WHERE graph_id = ?", (graph_id,)).fetchone():
        _drop(db, graph_id)


def _drop(db: Connection, graph_id: int) -> int:
    db.execute("DELETE FROM graphs WHERE id = ?", (graph_id,))
    db.execute("DELETE FROM graph_removals WHERE graph_id = ?", (graph_id,))
    return db.execute("DELETE FROM graph_facts WHERE graph_id = ?", (graph_id,)).rowcount
