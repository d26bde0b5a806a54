-- A hash of the token under which Cognee last listed each dataset. Another token may not see a
-- dataset that still exists, so only this one can show that it was deleted.
CREATE TABLE listed_datasets (
    dataset_id TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL
) STRICT, WITHOUT ROWID;
