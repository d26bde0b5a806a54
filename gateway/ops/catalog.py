"""Every operation, in the order in which the OpenAPI document and MCP list them."""

from importlib import import_module

from gateway.ops.operation import AnyOperation

# Each is a module of this package that defines `OPERATION`.
_IDS = (
    "status",
    "datasets",
    "add",
    "search",
    "graph",
    "forget",
    "files",
    "jobs_create",
    "jobs_get",
    "jobs_list",
    "jobs_cancel",
    "sync",
    "sync_texts",
    "sync_get",
    "items_get",
    "datasets_forget",
    "audit",
    "ask",
    "graph_chain",
    "check",
    "graph_entities",
    "graph_relationships",
    "graph_extract",
    "graph_query",
    "graph_visualize",
    "graph_stats",
    "graph_forget",
    "graph_export",
    "graph_import",
    "graph_aliases",
    "graph_retract",
    "graph_corrections",
    "think",
    "respond",
    "validate",
    "memories_create",
    "memories_list",
    "conversations_forget",
    "conversations_export",
)

OPERATIONS: dict[str, AnyOperation] = {
    name: import_module(f"gateway.ops.{name}").OPERATION for name in _IDS
}
