"""Recall over a user's conversations."""
