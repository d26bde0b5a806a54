-- While the gate holds a job: its code, and the number of the rule that decided, if one did.
-- `waiting` then has its explanation.
ALTER TABLE jobs ADD COLUMN hold TEXT;
ALTER TABLE jobs ADD COLUMN hold_rule INTEGER;

-- Earlier schemas marked a hold by how `waiting` began, and kept only its words.
UPDATE jobs SET hold = '', waiting = substr(waiting, length('The gate holds this job. ') + 1)
WHERE waiting GLOB 'The gate holds this job. *';

UPDATE jobs SET
    hold = CASE
        WHEN waiting GLOB 'Rule [0-9]*' THEN 'G6_E_GATE_RULE'
        WHEN waiting GLOB 'The text looks as if *' THEN 'G6_E_GATE_CREDENTIAL'
        WHEN waiting GLOB 'Nothing is sent to Cognee until *' THEN 'G6_E_GATE_NO_TOKEN'
        ELSE 'G6_E_GATE_POLICY_BROKEN'
    END,
    hold_rule = iif(waiting GLOB 'Rule [0-9]*', CAST(substr(waiting, 6) AS INTEGER), NULL)
WHERE hold = '';
