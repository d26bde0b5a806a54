"""One module an operation. Nothing here knows HTTP."""
