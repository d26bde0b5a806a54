"""`graph_chain`: the links that join two entities, with the sentence behind each."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Annotated

from pydantic import Field

from gateway.envelope import Shape
from gateway.graph.chains import Chain, ChainSearch, entities_on
from gateway.graph.parts import Node
from gateway.ops.call import Call
from gateway.ops.graph.reader import Reader
from gateway.ops.graph.shapes import ChainStep, EntityCandidate, Status
from gateway.ops.graph.view import ReadingGraph, view_for_reading
from gateway.ops.inputs import Input, Label
from gateway.ops.operation import Answer, Operation
from gateway.text import grounding

MAX_ALTERNATIVES = 10
MAX_HOPS = 1000

End = Annotated[Label, Field(description="An entity's label, in any case, or its id.")]


class ChainOptions(Input):
    min_grounding: grounding.Status | None = Field(
        default=None,
        description="The weakest link to follow: `not_found` if none is given. "
        "`negated` follows even links that the text denies.",
    )
    max_hops: int = Field(default=MAX_HOPS, ge=1, le=MAX_HOPS, description="The longest chain.")
    alternatives: int = Field(
        default=0, ge=0, le=MAX_ALTERNATIVES, description="How many more chains to look for."
    )


class GraphChainInput(ChainOptions, ReadingGraph):
    link_from: End
    link_to: End


class AlternativeChain(Shape):
    chain: list[ChainStep]
    chain_grounding: Status | None


class GraphChainResult(Shape):
    chain: list[ChainStep] | None = Field(
        default=None, description="A shortest run of links, the best grounded among equals."
    )
    chain_grounding: Status | None = Field(default=None, description="Of its weakest step.")
    alternatives: list[AlternativeChain] = Field(default=[], description="Shortest first.")
    same_named: list[EntityCandidate] = Field(
        default=[], description="Entities that share a name and, kept apart, break the chain."
    )


@dataclass
class Found:
    result: GraphChainResult
    reason: str
    nodes: list[Node] = field(default_factory=list)
    links: Chain = field(default_factory=list)


def find_chain(reader: Reader, link_from: str, link_to: str, options: ChainOptions) -> Found:
    start, goal = reader.one_named(link_from, "link_from"), reader.one_named(link_to, "link_to")
    search = ChainSearch(reader.index, options.min_grounding or "not_found", options.max_hops)
    chains = list(islice(search.chains(start, goal), 1 + options.alternatives))
    if search.left_out:
        reader.call.checked("links_left_out", count=search.left_out)
        reader.call.warn(
            "Links on the way were left out, being weaker than `min_grounding`."
            if options.min_grounding
            else "Links on the way were left out because the text denies them (`negated`)."
        )
    if not chains:
        limited = options.max_hops < MAX_HOPS or search.left_out > 0
        return _no_chain(reader, search.parted_by_namesakes(start, goal), limited)
    best, *others = (_cited(reader, chain, start) for chain in chains)
    result = GraphChainResult(
        chain=best.chain, chain_grounding=best.chain_grounding, alternatives=others
    )
    reason = "A shortest chain. Its grounding is what the text says, not what is true."
    nodes = [reader.index.nodes[stop] for stop in entities_on(chains[0], start.id)]
    return Found(result, reason if best.chain else "Both ends are one entity.", nodes, chains[0])


def _cited(reader: Reader, chain: Chain, start: Node) -> AlternativeChain:
    stops = entities_on(chain, start.id)
    steps = [reader.step(link, stop) for link, stop in zip(chain, stops, strict=False)]
    statuses = (step.grounding.status for step in steps)
    weakest = min(statuses, key=grounding.STRENGTH.__getitem__, default=None)
    return AlternativeChain(chain=steps, chain_grounding=weakest)


def _no_chain(reader: Reader, namesakes: list[list[Node]], limited: bool) -> Found:
    if namesakes:
        reader.call.warn(
            "Cognee keeps entities of the same name apart, and that breaks the chain; see "
            "`same_named`. Declaring the links on either side joins them."
        )
    same_named = reader.candidates([node for group in namesakes for node in group])
    where = "within `max_hops` and `min_grounding`" if limited else "in this graph"
    reason = f"No chain joins them {where}; that does not prove that they are unrelated."
    return Found(GraphChainResult(same_named=same_named), reason)


async def chain(call: Call, request: GraphChainInput) -> Answer[GraphChainResult]:
    """Finds a shortest chain between two entities, with the stored sentence behind each link.

    Links are followed either way, and never through a date. Without Cognee it searches the links
    that were declared or extracted here.
    """

    def answer(reader: Reader) -> Answer[GraphChainResult]:
        found = find_chain(reader, request.link_from, request.link_to, request)
        return reader.answer(found.result, found.reason)

    return await (await view_for_reading(call, request)).read(answer)


GRAPH_CHAIN = Operation(
    "graph_chain",
    "Find the cited chain between two entities",
    "graph_tools",
    "read",
    GraphChainInput,
    GraphChainResult,
    chain,
    example={"link_from": "Ada Lovelace", "link_to": "ledger database"},
)
