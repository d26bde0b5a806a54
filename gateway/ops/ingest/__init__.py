"""The way of a text into Cognee: a durable queue, one writer a dataset, shared builds."""
