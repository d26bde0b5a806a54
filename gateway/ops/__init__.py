"""One module an operation, named by its id and listed in `catalog`. Nothing here knows HTTP.

`operation` and `call` hold the types that all of them share. `datasets` is a short example.
"""
