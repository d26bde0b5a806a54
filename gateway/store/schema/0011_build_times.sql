-- What the latest batches took, and what is still to be sent, for estimates of the time left.
CREATE TABLE build_times (
    id INTEGER PRIMARY KEY,
    texts INTEGER NOT NULL,
    characters INTEGER NOT NULL,
    ms INTEGER NOT NULL
) STRICT;

ALTER TABLE job_texts ADD COLUMN characters INTEGER NOT NULL DEFAULT 0;
UPDATE job_texts SET characters = length(job_bodies.text) FROM job_bodies
WHERE (job_bodies.job_seq, job_bodies.position) = (job_texts.job_seq, job_texts.position);

-- When the send that is under way began.
ALTER TABLE job_texts ADD COLUMN sent_at INTEGER;
