-- The version of the rules that made this text's entries in `word_index`; 0 if it is not known.
-- It is kept for each text, so that a rebuild can stop anywhere, and so that what another
-- gateway on the same home stores is never taken for this one's work.
ALTER TABLE interactions ADD COLUMN index_version INTEGER NOT NULL DEFAULT 0;
CREATE INDEX interactions_by_index_version ON interactions (user_seq, index_version);

ALTER TABLE memories ADD COLUMN index_version INTEGER NOT NULL DEFAULT 0;
CREATE INDEX memories_by_index_version ON memories (user_seq, index_version);
