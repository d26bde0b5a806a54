"""The only code that calls Cognee or knows the shapes of its replies."""
