-- A graph's facts gain two kinds, `alias` and `retraction`, and a link may cite a stored text.
-- SQLite changes a CHECK only by making the table anew.
CREATE TABLE new_graph_facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    graph_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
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
    target_name TEXT,
    citation TEXT,
    UNIQUE (graph_id, key, kind, relation, target, source, provenance)
) STRICT;
INSERT INTO sqlite_sequence
    SELECT 'new_graph_facts', seq FROM sqlite_sequence WHERE name = 'graph_facts';
INSERT INTO new_graph_facts SELECT *, NULL, NULL FROM graph_facts;

-- Dropping the old table deletes the readings of its texts.
CREATE TABLE kept_text_readings AS SELECT * FROM text_readings;
DROP TABLE graph_facts;
ALTER TABLE new_graph_facts RENAME TO graph_facts;
INSERT OR IGNORE INTO text_readings SELECT * FROM kept_text_readings;
DROP TABLE kept_text_readings;

CREATE INDEX graph_facts_in_order ON graph_facts (graph_id);
CREATE INDEX graph_facts_by_source ON graph_facts (graph_id, source);
CREATE INDEX graph_facts_by_target ON graph_facts (graph_id, target) WHERE kind = 'link';
CREATE INDEX graph_corrections ON graph_facts (graph_id) WHERE kind IN ('alias', 'retraction');
