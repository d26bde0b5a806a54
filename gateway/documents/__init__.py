"""Turns files into text, and a text into passages, names and statements."""
