-- See word_pages.py.
CREATE TABLE word_pages (
    user_seq INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    position INTEGER NOT NULL,
    page INTEGER NOT NULL,
    terms BLOB NOT NULL,
    UNIQUE (user_seq, kind, page, position)
) STRICT;
CREATE INDEX word_pages_by_text ON word_pages (user_seq, kind, position);

-- See conversation_vectors.py. An id is never used twice, so a higher one is newer.
CREATE TABLE conversation_vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_seq INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    position INTEGER NOT NULL,
    model INTEGER NOT NULL,
    vectors BLOB NOT NULL,
    UNIQUE (user_seq, kind, position)
) STRICT;
CREATE INDEX conversation_vectors_by_model ON conversation_vectors (user_seq, kind, model);

CREATE TRIGGER interaction_deleted AFTER DELETE ON interactions
BEGIN
    DELETE FROM conversation_vectors
    WHERE user_seq = old.user_seq AND kind = 0 AND position = old.position;
END;
CREATE TRIGGER memory_deleted AFTER DELETE ON memories
BEGIN
    DELETE FROM conversation_vectors
    WHERE user_seq = old.user_seq AND kind = 1 AND position = old.position;
END;

-- The id of the memory that took this one's place.
ALTER TABLE memories ADD COLUMN superseded_by TEXT;
CREATE INDEX memories_superseded ON memories (user_seq, superseded_by)
WHERE superseded_by IS NOT NULL;

-- The IANA name that was last given with a turn or a memory.
ALTER TABLE users ADD COLUMN timezone TEXT;
