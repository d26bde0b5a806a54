"""`g6-gateway up`: starts Cognee and the bundled model provider."""
