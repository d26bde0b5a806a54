"""One module an operation, listed in `catalog`. Nothing here knows HTTP.

Start with `operation`, `call` and `gating`; `datasets` is a short example. The modules that declare
no `Operation` are what several of them share.
"""
