-- An upload that got no reply can still land. Its row stays until `expected_until`, and is `absent`
-- while Cognee does not list its item.
ALTER TABLE unfinished ADD COLUMN expected_until INTEGER NOT NULL DEFAULT 0;
ALTER TABLE unfinished ADD COLUMN absent INTEGER NOT NULL DEFAULT 0;
