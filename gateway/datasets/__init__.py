"""Finding, locking and deleting from Cognee's datasets."""
