"""Which operations are offered as tools. Each is sensitive, so a person has to name it."""

import re
from collections.abc import Mapping

from gateway.errors import Forbidden, NoRoute, SetupError
from gateway.ops.catalog import OPERATIONS
from gateway.ops.operation import AnyOperation
from gateway.text.names import nearest

Offer = Mapping[str, AnyOperation]

_GROUPS = sorted({operation.group for operation in OPERATIONS.values()})
_HOW_TO_OFFER = (
    "set G6_MCP_SENSITIVE in the gateway's environment to a comma-separated list of operations "
    f"or groups ({', '.join(_GROUPS)}), and restart it"
)
NOTHING_OFFERED = (
    "No tool is offered, because every operation reads or changes private memory. To offer "
    f"some, a person must {_HOW_TO_OFFER}. The operations are {', '.join(OPERATIONS)}."
)


def read_offer(setting: str) -> Offer:
    named = set(re.findall(r"[^,\s]+", setting.lower()))
    known = [*_GROUPS, *OPERATIONS]
    if unknown := sorted(named.difference(known)):
        close = nearest(unknown[0], known)[:1]
        raise SetupError(
            f"G6_MCP_SENSITIVE names {unknown[0]!r}, which is no operation or group. "
            + "".join(f"Did you mean {name}? " for name in close)
            + f"Groups: {', '.join(_GROUPS)}. Operations: {', '.join(OPERATIONS)}."
        )
    return {name: op for name, op in OPERATIONS.items() if name in named or op.group in named}


def offered_operation(offer: Offer, name: str) -> AnyOperation:
    if name in offer:
        return offer[name]
    if name in OPERATIONS:
        raise Forbidden(f"`{name}` is not offered over MCP; a person must {_HOW_TO_OFFER}.")
    raise NoRoute("No tool has this name; `tools/list` lists them.")
