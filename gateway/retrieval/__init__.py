"""Finding the stored passages that bear on a query."""
