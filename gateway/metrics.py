"""Prometheus metrics. No label holds anything a caller wrote."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 600)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "g6_requests", "Requests answered.", ["operation", "code"], registry=registry
        )
        self.gate_decisions = Counter(
            "g6_gate_decisions", "Gate decisions.", ["operation", "decision"], registry=registry
        )
        self.upstream_seconds = Histogram(
            "g6_upstream_seconds", "Time of each Cognee call.", buckets=_SECONDS, registry=registry
        )
        self.queue_depth = Gauge("g6_queue_depth", "Texts waiting for Cognee.", registry=registry)
        self.cache_lookups = Counter(
            "g6_cache_lookups", "Cache hits and misses.", ["cache", "result"], registry=registry
        )
