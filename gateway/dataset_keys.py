"""A dataset's key: what its jobs, its lock and the gateway's part of its graph are kept under.

Cognee keeps names apart only among one user's datasets. So the key of this account's own dataset is
its name, which serves before the dataset exists and while Cognee is down. The key of one that
another user shares has its id as well.
"""

import re

_SHARED = re.compile(r"(.*) \(shared [0-9a-f-]{36}\)", re.DOTALL)


def shared_key(name: str, dataset_id: str) -> str:
    return f"{name} (shared {dataset_id})"


def is_shared(key: str) -> bool:
    return _SHARED.fullmatch(key) is not None


def name_in(key: str) -> str:
    shared = _SHARED.fullmatch(key)
    return shared[1] if shared else key
