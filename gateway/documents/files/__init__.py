"""Reads files as the text that a person would see in them."""
