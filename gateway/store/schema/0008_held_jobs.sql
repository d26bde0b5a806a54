-- The gate's code while it holds the job; `waiting` then has its explanation.
ALTER TABLE jobs ADD COLUMN hold TEXT;

-- Earlier schemas marked a hold by how `waiting` began, and kept no code.
UPDATE jobs SET
    hold = iif(
        waiting GLOB 'The gate holds this job. Nothing is sent to Cognee until you add the line *',
        'G6_E_GATE_NO_TOKEN',
        'unknown'
    ),
    waiting = substr(waiting, length('The gate holds this job. ') + 1)
WHERE waiting GLOB 'The gate holds this job. *';
