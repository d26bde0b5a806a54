-- Append-only. A decision is one row; each outcome is a later row that names it in `decision_id`.
CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    decision_id INTEGER,
    record TEXT NOT NULL,
    hash TEXT NOT NULL
) STRICT;
CREATE INDEX audit_by_decision ON audit (decision_id);

-- The signed end of the chain, so that cutting rows off the end shows.
CREATE TABLE audit_head (
    only INTEGER PRIMARY KEY CHECK (only = 1),
    id INTEGER NOT NULL,
    hash TEXT NOT NULL,
    seal TEXT NOT NULL
) STRICT;

CREATE TABLE approvals (
    id TEXT PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    operation TEXT NOT NULL,
    client TEXT,
    datasets TEXT NOT NULL,
    characters INTEGER NOT NULL,
    target TEXT,
    cause TEXT NOT NULL,
    approved INTEGER NOT NULL DEFAULT 0,
    held_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX approvals_by_expiry ON approvals (expires_at);

-- A revoked key keeps its row: once any row exists, the gateway stays locked.
CREATE TABLE client_keys (
    hash TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    read_only INTEGER NOT NULL,
    datasets TEXT NOT NULL,
    users TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    revoked_at INTEGER
) STRICT;
CREATE UNIQUE INDEX client_keys_live_name ON client_keys (name) WHERE revoked_at IS NULL;
