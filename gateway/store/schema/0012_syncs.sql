-- A job that makes a dataset match a folder. Its texts may arrive in several requests.
CREATE TABLE syncs (
    job_seq INTEGER PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    -- The folder's sources and hashes, as JSON. It is emptied after the job has closed.
    manifest BLOB NOT NULL,
    -- Since when the job has had nothing to do but to wait for more texts.
    idle_since INTEGER,
    -- What it set out to delete, so that the receipt is whole even if a crash comes between.
    plan BLOB,
    receipt BLOB
) STRICT;

-- The sources whose texts the caller has yet to send.
CREATE TABLE sync_needs (
    job_seq INTEGER NOT NULL REFERENCES syncs ON DELETE CASCADE,
    source TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    characters INTEGER NOT NULL,
    PRIMARY KEY (job_seq, source)
) STRICT, WITHOUT ROWID;
