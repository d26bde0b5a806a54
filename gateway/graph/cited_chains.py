"""Finds the links that join two entities, and cites the sentence behind each."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Annotated

from pydantic import Field

from gateway.envelope import Shape, added_later
from gateway.errors import Ambiguous, NotFound
from gateway.graph import correction_effects, grounding, lookup, mentions
from gateway.graph.chains import LONG_CHAIN, Chain, ChainSearch, entities_on
from gateway.graph.elements import Link, Node, is_declared
from gateway.graph.explanations import Explanation, ExplanationSearch
from gateway.graph.presenter import Presenter
from gateway.graph.schemas import ChainStep, EntityCandidate, JoinedNames, Status
from gateway.inputs import Input, Label
from gateway.text.extractor import DOCUMENT
from gateway.text.names import name_key

MAX_ALTERNATIVES = 10
MAX_HOPS = 1000

End = Annotated[
    Label,
    Field(description="An entity's name, in any spelling, or its id. With `mentions`, any phrase."),
]
# It comes last in each input, since the generated Python client takes fields by position too.
Mentions = Annotated[
    bool,
    Field(
        description="Let an end be any phrase, and a step be `mentioned_with`: two names in one "
        "passage. The chain is then the best explanation, and need not be the shortest."
    ),
]

_TRY_MENTIONS = "Try `mentions`: true, which also joins names that share a passage."
_TRY_A_PHRASE = "Try `mentions`: true, with which an end may be any phrase in the texts."
_NOT_SHORTEST = "A shorter chain joins them only loosely, so this one was chosen."
_FALLBACKS = {
    "unknown_end": "An end is no entity",
    "ambiguous_end": "An end fits several entities",
    "no_chain": "Links alone do not join them",
    "weak_chain": "Links alone join them only loosely",
}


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


class AlternativeChain(Shape):
    chain: list[ChainStep]
    chain_grounding: Status | None


class GraphChainResult(Shape):
    chain: list[ChainStep] | None = Field(
        default=None,
        description="A shortest run of links, the best grounded among equals. One that joins "
        "its ends only loosely may give way to a longer one.",
    )
    chain_grounding: Status | None = Field(default=None, description="Of its weakest step.")
    alternatives: list[AlternativeChain] = Field(default=[], description="Shortest first.")
    same_named: list[EntityCandidate] = Field(
        default=[], description="Entities that share a name and, kept apart, break the chain."
    )
    joined_names: list[JoinedNames] = added_later(
        [], "The entities on the way that go by more than one name."
    )
    passed_over_shorter: bool = added_later(
        False, "Whether a shorter chain, which joins the ends only loosely, gave way to this one."
    )


@dataclass
class CitedChain:
    result: GraphChainResult
    reason: str
    nodes: list[Node] = field(default_factory=list)
    links: Chain = field(default_factory=list)


def find_chain(
    presenter: Presenter, link_from: str, link_to: str, options: ChainOptions
) -> CitedChain:
    try:
        start, goal = (
            presenter.only(presenter.all_named(label, name, _TRY_A_PHRASE), label, name)
            for label, name in ((link_from, "link_from"), (link_to, "link_to"))
        )
    except NotFound:
        _warn_of_unparsed(presenter)
        raise
    search = ChainSearch(presenter.index, options.min_grounding or "not_found", options.max_hops)
    chains = list(islice(search.chains(start, goal), 1 + options.alternatives))
    if search.left_out:
        presenter.report.checked("links_left_out", count=search.left_out)
        presenter.report.warn(
            "Links on the way were left out, being weaker than `min_grounding`."
            if options.min_grounding
            else "Links on the way were left out because the text denies them (`negated`)."
        )
    if not chains:
        presenter.shaped_by(
            correction_effects.on_chain(presenter.index, [start, goal], options.max_hops)
        )
        limited = options.max_hops < MAX_HOPS or search.left_out > 0
        found = _no_chain(
            presenter, search.parted_by_namesakes(start, goal), limited, [start, goal]
        )
        found.reason += f" {_TRY_MENTIONS}"
        _warn_of_unparsed(presenter)
        return found
    stops = [[presenter.index.nodes[n] for n in entities_on(chain, start.id)] for chain in chains]
    reason = _NOT_SHORTEST if search.passed_over_shorter else "A shortest chain."
    found = _found(presenter, stops, chains, reason)
    found.result.passed_over_shorter = search.passed_over_shorter
    if len(found.links) > LONG_CHAIN and any(link.is_tie for link in found.links):
        found.reason += f" So long a chain with weak links explains little. {_TRY_MENTIONS}"
    return found


def find_explanation(
    presenter: Presenter, link_from: str, link_to: str, options: ChainOptions
) -> CitedChain:
    start, goal = _end(presenter, link_from, "link_from"), _end(presenter, link_to, "link_to")
    if start.node.id == goal.node.id:
        presenter.include(Explanation([start.node], [], {}))
        return _found(presenter, [[start.node]], [[]], "")
    floor = options.min_grounding or "not_found"
    search = ExplanationSearch(presenter.index, start, goal, floor, options.max_hops)
    found = list(islice(search.explanations(), 1 + options.alternatives))
    if not found:
        ends = [start.node, goal.node]
        presenter.shaped_by(correction_effects.on_chain(presenter.index, ends, options.max_hops))
        presenter.shaped_by(correction_effects.on_entities(presenter.index, ends))
        limited = options.max_hops < MAX_HOPS or options.min_grounding is not None
        return _no_chain(presenter, [], limited, ends)
    for explanation in found:
        presenter.include(explanation)
    reason = "The chain that best explains them."
    if found[0].supports:
        reason += " A `mentioned_with` step only shows two names together; read its quote."
    return _found(presenter, [one.nodes for one in found], [one.links for one in found], reason)


def find_chain_or_explanation(
    presenter: Presenter, link_from: str, link_to: str, options: ChainOptions
) -> CitedChain:
    """A short, firm chain of links if there is one. Otherwise it tries mentions, and says why."""
    linked = None
    try:
        linked = find_chain(presenter, link_from, link_to, options)
    except NotFound:
        why = "unknown_end"
    except Ambiguous:
        why = "ambiguous_end"
    else:
        if linked.result.chain is None:
            why = "no_chain"
        elif len(linked.links) > LONG_CHAIN or any(map(_is_loose, linked.links)):
            why = "weak_chain"
        else:
            return linked
    found = find_explanation(presenter, link_from, link_to, options)
    if linked and linked.links and found.links in ([], linked.links):
        return linked
    if linked:
        found.result.same_named = linked.result.same_named
    presenter.report.checked("fallback", to="mentions", why=why)
    found.reason = f"{_FALLBACKS[why]}, so this fell back to `mentions`. {found.reason}"
    return found


def _warn_of_unparsed(presenter: Presenter) -> None:
    if count := sum(text.reading.is_unparsed for text in presenter.index.corpus):
        presenter.report.warn(
            f"{count} of the texts gave no links, being invalid as YAML, JSON or CSV. "
            "A dry run of `extract`, with a text's source, tells whether it is one of them."
        )


def _is_loose(link: Link) -> bool:
    """Whether the rules drew it from no more than a listing, or two names in one sentence."""
    return link.is_listing or (link.relation == "related_to" and not is_declared(link))


def _end(presenter: Presenter, label: str, name: str) -> mentions.End:
    """A phrase that the texts have is taken as it stands, rather than as part of a longer name."""
    presenter.refuse_if_retracted(label, name)
    index, (nodes, partial) = presenter.index, lookup.match(presenter.index, label)
    # Two people are never taken for one, nor two entities that Cognee keeps apart.
    apart = len(nodes) > 1 and (index.named(label) or all(n.type == "person" for n in nodes))
    # "Alerting" is `pay-alerting` all the same, if a text is about that.
    if partial and len(nodes) == 1 and nodes[0].key.endswith(name_key(label)):
        partial = not index.corpus.known.is_subject(nodes[0].key) or nodes[0].type == DOCUMENT
    if (partial or len(nodes) != 1) and not apart and (end := mentions.phrase_end(index, label)):
        return end
    if nodes:
        return mentions.entity_end(index, presenter.only(nodes, label, name), label)
    if end := mentions.scattered_end(index, label):
        presenter.report.warn(
            f"No text has `{name}` as a phrase; passages with its words were used."
        )
        return end
    reason = f"`{name}` names no entity of this graph, and no stored text has that phrase."
    raise NotFound(reason, nearest=presenter.nearest(label))


def _found(
    presenter: Presenter, stops: list[list[Node]], chains: list[Chain], reason: str
) -> CitedChain:
    for nodes in stops:
        shorter = len(nodes) - 2
        presenter.shaped_by(correction_effects.on_chain(presenter.index, nodes, shorter))
    best, *others = (_cited(presenter, *pair) for pair in zip(stops, chains, strict=True))
    result = GraphChainResult(
        chain=best.chain,
        chain_grounding=best.chain_grounding,
        alternatives=others,
        joined_names=presenter.joined_names(node for nodes in stops for node in nodes),
    )
    reason += " Its grounding is what the text says, not what is true."
    return CitedChain(
        result, reason if best.chain else "Both ends are one entity.", stops[0], chains[0]
    )


def _cited(presenter: Presenter, stops: list[Node], chain: Chain) -> AlternativeChain:
    cited = [presenter.step(link, stop.id) for link, stop in zip(chain, stops, strict=False)]
    statuses = (step.grounding.status for step in cited)
    weakest = min(statuses, key=grounding.STRENGTH.__getitem__, default=None)
    return AlternativeChain(chain=cited, chain_grounding=weakest)


def _no_chain(
    presenter: Presenter, namesakes: list[list[Node]], limited: bool, ends: list[Node]
) -> CitedChain:
    if namesakes:
        presenter.report.warn(
            "Cognee keeps entities of the same name apart, and that breaks the chain; see "
            "`same_named`. Declaring the links on either side joins them, as does an alias with "
            "that name as both `name` and `same_as`."
        )
    same_named = presenter.candidates([node for group in namesakes for node in group])
    where = "within `max_hops` and `min_grounding`" if limited else "in this graph"
    reason = f"No chain joins them {where}; that does not prove that they are unrelated."
    result = GraphChainResult(same_named=same_named, joined_names=presenter.joined_names(ends))
    return CitedChain(result, reason)
