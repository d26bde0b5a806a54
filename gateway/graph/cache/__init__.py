"""Keeps each graph's index in memory, and in step with Cognee."""
