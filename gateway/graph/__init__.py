"""The graph index: chains, neighbourhoods and drawings."""
