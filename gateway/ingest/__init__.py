"""The durable queue of texts on their way to Cognee, and the worker that sends them."""
