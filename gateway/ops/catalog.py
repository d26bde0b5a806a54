"""Every operation, by id."""

from gateway.ops import add, audit, datasets, datasets_forget, forget, items, jobs, search, status
from gateway.ops.operation import AnyOperation

_ALL: list[AnyOperation] = [
    status.STATUS,
    datasets.DATASETS,
    add.ADD,
    search.SEARCH,
    forget.FORGET,
    jobs.JOBS_CREATE,
    jobs.JOBS_GET,
    jobs.JOBS_LIST,
    jobs.JOBS_CANCEL,
    items.ITEMS_GET,
    datasets_forget.DATASETS_FORGET,
    audit.AUDIT,
]

OPERATIONS = {operation.id: operation for operation in _ALL}
