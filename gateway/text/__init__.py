"""Sentences, names, extraction and grounding. Pure functions."""
