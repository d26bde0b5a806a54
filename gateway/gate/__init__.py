"""Decides what may be done, by whom, and keeps the record."""
