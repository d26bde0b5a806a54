-- `jobs.dataset`, `unfinished.dataset` and a dataset's `graphs.owner` now hold its key (see
-- dataset_keys.py). This is Cognee's last list, which tells what a name means while it is down.
CREATE TABLE known_datasets (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    key TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX known_datasets_by_name ON known_datasets (name);

-- Earlier schemas kept a shared dataset's rows under its bare name too. Cognee's next list shows
-- which of these names that was.
CREATE TABLE unsettled_names (name TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
INSERT INTO unsettled_names
SELECT dataset FROM jobs UNION SELECT dataset FROM unfinished
UNION SELECT owner FROM graphs WHERE owner_kind = 'dataset'
EXCEPT SELECT 'g6-memories';
