"""The operations on graphs, and the cache that they read."""
