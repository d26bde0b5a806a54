-- What the gateway made of each stored text, so that a restart need not read it again. A row is
-- sealed with its own text (see graph/saved_readings.py), and can be dropped at any time.
CREATE TABLE item_readings (
    dataset_id TEXT NOT NULL,
    item_id TEXT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (dataset_id, item_id)
) STRICT;

CREATE TABLE text_readings (
    fact_id INTEGER PRIMARY KEY REFERENCES graph_facts ON DELETE CASCADE,
    body BLOB NOT NULL
) STRICT;
