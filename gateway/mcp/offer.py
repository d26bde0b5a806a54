"""Which operations are offered as tools. Each is sensitive, so a person has to name it."""

import re
from collections.abc import Mapping

from gateway.errors import Forbidden, NoRoute, SetupError
from gateway.mcp import agent
from gateway.mcp.tool import Tool
from gateway.ops.catalog import OPERATIONS
from gateway.text.names import nearest

Offer = Mapping[str, Tool]

_GROUPS = sorted({agent.GROUP, *(operation.group for operation in OPERATIONS.values())})
_HOW_TO_OFFER = (
    "set G6_MCP_SENSITIVE in the gateway's environment to a comma-separated list of operations "
    f"or groups ({', '.join(_GROUPS)}), and restart it"
)
_NAMES = list(dict.fromkeys((*OPERATIONS, *agent.TOOLS)))
NOTHING_OFFERED = (
    "No tool is offered, because every operation reads or changes private memory. To offer "
    f"some, a person must {_HOW_TO_OFFER}. The group `{agent.GROUP}` suits most hosts. "
    f"The operations are {', '.join(_NAMES)}."
)


def read_offer(setting: str) -> Offer:
    """A tool that is in `agent`, and is also named or in another named group, is listed in full."""
    named = set(re.findall(r"[^,\s]+", setting.lower()))
    known = [*_GROUPS, *_NAMES]
    if unknown := sorted(named.difference(known)):
        close = nearest(unknown[0], known)[:1]
        raise SetupError(
            f"G6_MCP_SENSITIVE names {unknown[0]!r}, which is no operation or group. "
            + "".join(f"Did you mean {name}? " for name in close)
            + f"Groups: {', '.join(_GROUPS)}. Operations: {', '.join(_NAMES)}."
        )
    full = {
        name: Tool(name, operation)
        for name, operation in OPERATIONS.items()
        if named & {name, operation.group} - {agent.GROUP}
    }
    brief = {name: tool for name, tool in agent.TOOLS.items() if named & {name, agent.GROUP}}
    return full | {name: tool for name, tool in brief.items() if name not in full}


def offered_tool(offer: Offer, name: str) -> Tool:
    if name in offer:
        return offer[name]
    if name in _NAMES:
        raise Forbidden(f"`{name}` is not offered over MCP; a person must {_HOW_TO_OFFER}.")
    raise NoRoute("No tool has this name; `tools/list` lists them.")
