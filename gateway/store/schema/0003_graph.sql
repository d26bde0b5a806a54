-- The gateway's part of a graph. An id is never used twice, and `version` moves with each change.
CREATE TABLE graphs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner_kind TEXT NOT NULL CHECK (owner_kind IN ('dataset', 'user')),
    owner TEXT NOT NULL,
    version INTEGER NOT NULL DEFAULT 0,
    UNIQUE (owner_kind, owner)
) STRICT;

-- What one source says: an entity, a link, or a text that they were extracted from. Something that
-- several sources give has a row for each. Rows are replaced, never updated, so a higher id is newer.
CREATE TABLE graph_facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    graph_id INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('entity', 'link', 'text')),
    key TEXT NOT NULL,
    source TEXT NOT NULL,
    provenance TEXT NOT NULL,
    relation TEXT NOT NULL,
    target TEXT NOT NULL,
    name TEXT,
    entity_type TEXT,
    properties TEXT,
    weight REAL,
    text TEXT,
    UNIQUE (graph_id, key, kind, relation, target, source, provenance)
) STRICT;
CREATE INDEX graph_facts_in_order ON graph_facts (graph_id);
CREATE INDEX graph_facts_by_source ON graph_facts (graph_id, source);
CREATE INDEX graph_facts_by_target ON graph_facts (graph_id, target) WHERE kind = 'link';

-- Recent deletions, by id alone, so that an index in any process can catch up.
CREATE TABLE graph_removals (
    graph_id INTEGER NOT NULL,
    version INTEGER NOT NULL,
    fact_id INTEGER NOT NULL,
    PRIMARY KEY (graph_id, version, fact_id)
) STRICT, WITHOUT ROWID;
