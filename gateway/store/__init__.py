"""The gateway's SQLite database."""
