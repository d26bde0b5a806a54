-- Cognee keeps one item for one text, so an item may have several sources. '' is "none given".
CREATE TABLE item_sources (
    dataset_id TEXT NOT NULL,
    item_id TEXT NOT NULL,
    source TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    job_seq INTEGER NOT NULL,
    UNIQUE (dataset_id, item_id, source)
) STRICT;
CREATE INDEX item_sources_by_source ON item_sources (dataset_id, source);

-- Texts that may have reached Cognee and are not known to be built. Written before the upload.
CREATE TABLE unfinished (
    dataset TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    source TEXT NOT NULL,
    created INTEGER NOT NULL,
    job_seq INTEGER NOT NULL,
    client TEXT,
    discard INTEGER NOT NULL,
    PRIMARY KEY (dataset, sha256, job_seq, source)
) STRICT;

CREATE TABLE jobs (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    operation TEXT NOT NULL,
    dataset TEXT NOT NULL,
    client TEXT,
    node_set TEXT,
    replaces INTEGER NOT NULL,
    characters INTEGER NOT NULL,
    approved INTEGER NOT NULL,
    audit_id INTEGER,
    runner TEXT NOT NULL,
    idempotency_key TEXT,
    digest TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued',
    waiting TEXT,
    replaced TEXT NOT NULL DEFAULT '[]',
    created_at INTEGER NOT NULL,
    closed_at INTEGER
) STRICT;
CREATE UNIQUE INDEX jobs_by_key ON jobs (coalesce(client, ''), idempotency_key)
    WHERE idempotency_key IS NOT NULL;
CREATE INDEX jobs_open ON jobs (dataset, seq) WHERE closed_at IS NULL;
CREATE INDEX jobs_by_kind ON jobs (kind, seq);

CREATE TABLE job_texts (
    job_seq INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    sha256 TEXT NOT NULL,
    source TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued',
    attempts INTEGER NOT NULL DEFAULT 0,
    outcome TEXT,
    PRIMARY KEY (job_seq, position)
) STRICT;
CREATE INDEX job_texts_by_state ON job_texts (job_seq, state, position);

-- Apart from job_texts so that a text is written once, never moved by an update, and then erased.
-- The padding pushes the text out of the tree's pages, where rebalancing leaves copies that
-- secure_delete misses, into overflow pages, which never move and are zeroed when freed.
CREATE TABLE job_bodies (
    job_seq INTEGER NOT NULL,
    position INTEGER NOT NULL,
    padding BLOB NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (job_seq, position),
    FOREIGN KEY (job_seq, position) REFERENCES job_texts ON DELETE CASCADE
) STRICT;
