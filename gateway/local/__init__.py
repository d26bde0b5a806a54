"""`g6-gateway up`: installs and starts Cognee and the bundled model provider."""
