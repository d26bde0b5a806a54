"""Thin routes and ASGI middleware."""
