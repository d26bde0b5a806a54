"""A local gateway to Cognee's graph memory."""

__version__ = "0.1.0"
