"""Reads files as Markdown that keeps what a person would see in them."""
