"""The graph tools."""

from gateway.ops.graph import (
    chain,
    check,
    entities,
    export,
    extract,
    forget,
    import_,
    query,
    relationships,
    stats,
    visualize,
)
from gateway.ops.operation import AnyOperation

GRAPH_TOOLS: list[AnyOperation] = [
    chain.GRAPH_CHAIN,
    check.CHECK,
    entities.GRAPH_ENTITIES,
    relationships.GRAPH_RELATIONSHIPS,
    extract.GRAPH_EXTRACT,
    query.GRAPH_QUERY,
    visualize.GRAPH_VISUALIZE,
    stats.GRAPH_STATS,
    forget.GRAPH_FORGET,
    export.GRAPH_EXPORT,
    import_.GRAPH_IMPORT,
]
