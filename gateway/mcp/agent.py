"""The group `agent`: the few tools that an agent needs, described in few words.

A tool lists only its most useful fields, and still takes the others.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from gateway.envelope import Answer
from gateway.graph.cited_chains import GraphChainResult, find_chain_or_explanation
from gateway.graph.presenter import Presenter
from gateway.mcp.tool import CURSOR, CURSOR_SCHEMA, Schema, Tool
from gateway.ops import graph_chain
from gateway.ops.call import Call
from gateway.ops.catalog import OPERATIONS

GROUP = "agent"

_KEPT_KEYWORDS = ("type", "enum", "items", "default")


@dataclass(frozen=True)
class AgentTool(Tool):
    when: str
    fields: Mapping[str, str]  # those that are listed, each with its description
    required: tuple[str, ...] = ()

    @property
    def description(self) -> str:
        return self.when

    @property
    def listed(self) -> Schema:
        properties = {
            name: _bare(self.accepted["properties"][name]) | {"description": about}
            for name, about in self.fields.items()
        }
        required = {"required": list(self.required)} if self.required else {}
        return {"type": "object", "properties": properties | {CURSOR: CURSOR_SCHEMA}, **required}


def _bare(field: Schema) -> Schema:
    """Its type alone. Leaving a field out does what null would."""
    field = field | field.get("anyOf", [{}])[0]
    return {word: field[word] for word in _KEPT_KEYWORDS if field.get(word) is not None}


async def _chain(call: Call, request: graph_chain.GraphChainInput) -> Answer[GraphChainResult]:
    if "mentions" in request.model_fields_set:
        return await graph_chain.chain(call, request)

    def answer(presenter: Presenter) -> Answer[GraphChainResult]:
        found = find_chain_or_explanation(presenter, request.link_from, request.link_to, request)
        return presenter.answer(found.result, found.reason)

    return await call.graphs.read(request, answer)


_GRAPH = "The dataset; `main` if left out."
_TOOLS = (
    AgentTool(
        "ask",
        OPERATIONS["ask"],
        "Use first, for any question about what is stored, in any language. Gives the few "
        "passages that bear on it, word for word and best first, each with its source. It follows "
        "names from one text to another, so ask the whole question at once. It writes no answer: "
        "read the quotes. `unmatched` has the question's words that no text has.",
        {
            "question": "In plain words.",
            "dataset": "All that you may read, if left out.",
            "max_characters": "Of all the quotes. Raise it if `truncated` is true.",
        },
        required=("question",),
    ),
    # It has a name of its own, so that `graph_chain` keeps to links when both are offered.
    AgentTool(
        "chain",
        replace(graph_chain.OPERATION, run=_chain),
        "Use when you know two things and want to know how they are connected. Gives the steps "
        "from one to the other, each with its stored sentence. If no links join them, or an end "
        "is no entity, it falls back to passages that mention names together, and says so: a "
        "`mentioned_with` step proves no relation, so read its quote.",
        {
            "link_from": "A name, or any phrase in the texts.",
            "link_to": "The other end.",
            "dataset": _GRAPH,
            "alternatives": "How many more chains to look for, up to 10.",
        },
        required=("link_from", "link_to"),
    ),
    AgentTool(
        "graph_query",
        OPERATIONS["graph_query"],
        'Use for a list or for impact around one named thing: "What depends on X?", "What breaks '
        'if X goes down?", "What does X depend on?", "Who owns X?". Follows the links of that '
        "kind and direction, each with its quote. It knows only what was read as a link, so an "
        "empty or short answer proves nothing: check with `ask`.",
        {
            "query": "A question that names the thing, or its name alone for all its links.",
            "dataset": _GRAPH,
            "max_depth": "How many links away to go.",
            "kinds": "Follow only these, in place of what the question implies.",
            "direction": "`out`: what it depends on, owns, causes, is part of or replaces. "
            "`in`: the reverse.",
        },
        required=("query",),
    ),
    AgentTool(
        "items_get",
        OPERATIONS["items_get"],
        "Use to open a citation, when a quote is not enough. Gives the whole stored text that an "
        "`item_id` names.",
        {"id": "The `item_id` beside the quote.", "dataset": "The dataset that it is in."},
        required=("id", "dataset"),
    ),
    AgentTool(
        "datasets",
        OPERATIONS["datasets"],
        "Use to learn which datasets there are or, given one, which items and sources it holds.",
        {"dataset": "List this one's items.", "offset": "How many entries to skip."},
    ),
    AgentTool(
        "add",
        OPERATIONS["add"],
        "Use to remember a text. Nothing is stored unless `dry_run` is false. A long text takes "
        "a while to build: set `wait` to false, and follow the job with `jobs_get`.",
        {
            "text": "Plain text or Markdown. Name things in full.",
            "dataset": "It is created if need be.",
            "source": "Where the text came from, such as a path. Quotes cite it.",
            "replace": "Then forget this source's older texts. Use it to correct one.",
            "wait": "If false, answer at once with a job.",
            "dry_run": "Only say what would happen.",
        },
        required=("text", "dataset"),
    ),
    AgentTool(
        "jobs_get",
        OPERATIONS["jobs_get"],
        "Use after `add` gave a job, until its `state` is `done`, `failed` or `cancelled`. "
        "`waiting` says why a job is not moving.",
        {"id": "The job's id."},
        required=("id",),
    ),
    AgentTool(
        "forget",
        OPERATIONS["forget"],
        "Use to delete a stored text that is wrong or unwanted, by `item_id` or by `source`. It "
        "only shows what would go, unless `dry_run` is false. A delete cannot be undone.",
        {
            "dataset": "The dataset that it is in.",
            "item_id": "The item to delete.",
            "source": "Or every item of this source.",
            "reason": "Why. It is kept in the audit log.",
            "dry_run": "Only say what would be deleted.",
        },
        required=("dataset", "reason"),
    ),
)

TOOLS: dict[str, Tool] = {tool.name: tool for tool in _TOOLS}
