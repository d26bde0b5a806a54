-- A user exists while they have an interaction or a memory. `node_set` stands for them in Cognee.
CREATE TABLE users (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    node_set TEXT NOT NULL,
    interactions INTEGER NOT NULL DEFAULT 0
) STRICT;

-- `position` counts within one user's rows, and is what the word index refers to.
CREATE TABLE interactions (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    user_seq INTEGER NOT NULL REFERENCES users,
    position INTEGER NOT NULL,
    timestamp INTEGER NOT NULL,
    previous_id TEXT REFERENCES interactions (id) ON DELETE SET NULL,
    intent TEXT,
    sentiment TEXT,
    topics TEXT NOT NULL,
    entities TEXT NOT NULL,
    input TEXT NOT NULL,
    output TEXT NOT NULL,
    UNIQUE (user_seq, position)
) STRICT;
CREATE INDEX interactions_by_time ON interactions (user_seq, timestamp);
CREATE INDEX interactions_by_previous ON interactions (previous_id) WHERE previous_id IS NOT NULL;

CREATE TABLE user_topics (
    user_seq INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    key TEXT NOT NULL,
    count INTEGER NOT NULL,
    topic TEXT NOT NULL,
    PRIMARY KEY (user_seq, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX user_topics_by_count ON user_topics (user_seq, count DESC);

-- `job_seq` is the job that takes it to Cognee; without one, `unsent` says why.
CREATE TABLE memories (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    user_seq INTEGER NOT NULL REFERENCES users,
    position INTEGER NOT NULL,
    timestamp INTEGER NOT NULL,
    interaction_id TEXT REFERENCES interactions (id),
    job_seq INTEGER REFERENCES jobs,
    unsent TEXT,
    item_id TEXT,
    memory_type TEXT NOT NULL,
    importance REAL NOT NULL,
    tags TEXT NOT NULL,
    content TEXT NOT NULL,
    UNIQUE (user_seq, position)
) STRICT;
CREATE INDEX memories_by_interaction ON memories (interaction_id);
CREATE INDEX memories_by_job ON memories (job_seq);
CREATE INDEX memories_by_item ON memories (user_seq, item_id);

-- So that a hit is matched to its owner's memory without a walk through the jobs.
CREATE TRIGGER memory_built AFTER UPDATE OF state ON job_texts WHEN new.state = 'added'
BEGIN
    UPDATE memories SET item_id = json_extract(new.outcome, '$.item_id') WHERE job_seq = new.job_seq;
END;

-- Idempotency keys. Each is one user's, and goes with what its request stored.
CREATE TABLE conversation_keys (
    user_seq INTEGER NOT NULL REFERENCES users,
    key TEXT NOT NULL,
    digest TEXT NOT NULL,
    interaction_id TEXT REFERENCES interactions (id) ON DELETE CASCADE,
    memory_id TEXT REFERENCES memories (id) ON DELETE CASCADE,
    PRIMARY KEY (user_seq, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX conversation_keys_by_interaction ON conversation_keys (interaction_id);
CREATE INDEX conversation_keys_by_memory ON conversation_keys (memory_id);

-- See word_index.py.
CREATE TABLE word_index (
    user_seq INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    block INTEGER NOT NULL,
    term TEXT NOT NULL,
    entries BLOB NOT NULL,
    UNIQUE (user_seq, kind, term, block)
) STRICT;
