"""Every operation, by id."""

from gateway.ops import add, audit, datasets, datasets_forget, forget, items, jobs, search, status
from gateway.ops.conversation import export, memories, respond, think, validate
from gateway.ops.conversation.forget import CONVERSATIONS_FORGET
from gateway.ops.graph import graph
from gateway.ops.graph.catalog import GRAPH_TOOLS
from gateway.ops.operation import AnyOperation

_ALL: list[AnyOperation] = [
    status.STATUS,
    datasets.DATASETS,
    add.ADD,
    search.SEARCH,
    graph.GRAPH,
    forget.FORGET,
    jobs.JOBS_CREATE,
    jobs.JOBS_GET,
    jobs.JOBS_LIST,
    jobs.JOBS_CANCEL,
    items.ITEMS_GET,
    datasets_forget.DATASETS_FORGET,
    audit.AUDIT,
    *GRAPH_TOOLS,
    think.THINK,
    respond.RESPOND,
    validate.VALIDATE,
    memories.MEMORIES_CREATE,
    memories.MEMORIES_LIST,
    CONVERSATIONS_FORGET,
    export.CONVERSATIONS_EXPORT,
]

OPERATIONS = {operation.id: operation for operation in _ALL}
