-- The vectors of a text's snippets, masked with that text (see retrieval/vectors.py). They are kept
-- beside its reading so that they go when it goes.
ALTER TABLE item_readings ADD COLUMN vectors BLOB;
ALTER TABLE text_readings ADD COLUMN vectors BLOB;
