"""Turns parts of an index into parts of a reply, noting where each came from."""

from collections import Counter
from collections.abc import Iterable
from itertools import product
from sqlite3 import Connection
from typing import Literal

from gateway.cognee.replies import Dataset
from gateway.envelope import Answer, DrawnBy, Origin, Out
from gateway.errors import Ambiguous, NotFound
from gateway.graph import conflicts, correction_effects, directions, lookup, twins
from gateway.graph.corpus import StoredText
from gateway.graph.correction_records import records_of
from gateway.graph.elements import Link, Node, is_declared, sources_of
from gateway.graph.explanations import Explanation
from gateway.graph.grounding import Support
from gateway.graph.index import Index
from gateway.graph.schemas import (
    ChainStep,
    DeclaredQuote,
    EntityCandidate,
    FactConflict,
    GraphEdge,
    GraphEntity,
    GraphNode,
    GraphRelationship,
    GroundedEdge,
    Grounding,
    JoinedNames,
)
from gateway.report import Report
from gateway.store import sources
from gateway.store.graph import Fact
from gateway.text.names import nearest, normalise

Maker = Literal["model_generated", "pattern_extracted", "declared"]

_SHOWN_CANDIDATES = 50
_SHOWN_NEIGHBOURS = 10
_NOT_INDEPENDENT = "The rules that drew a `pattern_extracted` link are the ones that checked it."


class Presenter:
    """Lives for one request, in the thread that has the index."""

    def __init__(
        self,
        index: Index,
        dataset: Dataset | None,
        db: Connection,
        report: Report,
        drawn_by: DrawnBy,
    ) -> None:
        self.db = db
        self.report = report
        self.index = index
        self.dataset = dataset
        self.origins: set[Origin] = set()
        self._drawn_by = drawn_by
        self._item_sources: dict[str, str | None] = {}
        self._checked: Counter[Origin] = Counter()
        # The parts of an explanation that are not in the graph: phrases, and shared passages.
        self._phrases: dict[str, Node] = {}
        self._quoted: dict[Link, Support] = {}
        self._typed: dict[Node, list[str]] = {}
        self._shaping: dict[int, Fact] = {}

    def answer(self, result: Out, reason: str) -> Answer[Out]:
        self.report_caveats()
        if self._checked:
            circular = "pattern_extracted" in self._checked
            note = _NOT_INDEPENDENT if circular else None
            links = self._checked.total()
            self.report.checked("grounding", links=links, independent=not circular, note=note)
        return Answer(result, reason, self.origins)

    def shaped_by(self, corrections: Iterable[Fact]) -> None:
        self._shaping.update((fact.id, fact) for fact in corrections)

    def report_caveats(self) -> None:
        if self.index.disputed is None:
            self.report.warn(conflicts.UNREAD)
        if shaping := self._shaping.values():
            self.origins.add("declared")
            self.report.checked("corrections", count=len(shaping), applied=records_of(shaping))
            self.report.warn("Corrections shaped this answer; the `corrections` evidence has them.")

    def refuse_if_retracted(self, label: str, field: str) -> None:
        corrections = self.index.corrections
        if corrections.retracted_names:
            node = corrections.hidden_nodes.get(label)
            key = (
                self.index.corpus.known.canonical(node.key)
                if node
                else corrections.canonical(label)
            )
            if facts := corrections.retracted_names.get(key):
                raise NotFound(
                    f"`{field}` names an entity that was retracted; `corrections` says why.",
                    nearest=[],
                    corrections=records_of(facts),
                )

    def all_named(self, label: str, field: str, advice: str = "") -> list[Node]:
        if found := lookup.find(self.index, label):
            return found
        self.refuse_if_retracted(label, field)
        reason = f"`{field}` names no entity of this graph. {advice}".strip()
        raise NotFound(reason, nearest=self.nearest(label))

    def only(self, found: list[Node], label: str, field: str) -> Node:
        """The one entity that the caller's name stands for."""
        if len(found) > 1:
            raise Ambiguous(
                f"`{field}` names several entities; repeat with an id from result.candidates.",
                candidates=self.candidates(found),
            )
        if self.index.with_id(label) is None:
            self._typed.setdefault(found[0], []).append(label)
        return found[0]

    def include(self, explanation: Explanation) -> None:
        self._phrases |= {n.id: n for n in explanation.nodes if n.id not in self.index.nodes}
        self._quoted |= explanation.supports

    def joined_names(self, nodes: Iterable[Node]) -> list[JoinedNames]:
        found = []
        for node in dict.fromkeys(nodes):
            labels = {
                normalise(one): one
                for one in reversed((*node.spellings, *self._typed.get(node, ())))
            }
            del labels[normalise(node.label)]
            if labels:
                names = list(reversed(labels.values()))[:_SHOWN_NEIGHBOURS]
                found.append(JoinedNames(entity=node.label, names=names))
        return found

    def nearest(self, label: str) -> list[str]:
        return nearest(label, (node.label for node in self.index.nodes.values()))

    def origin(self, part: Node | Link) -> Maker:
        origin: Maker = self._drawn_by if part.drawn else "pattern_extracted"
        if part.facts and is_declared(part):
            origin = "declared"
        self.origins.add(origin)
        return origin

    def node(self, node: Node) -> GraphNode:
        return GraphNode(id=node.id, label=node.label, type=node.type, provenance=self.origin(node))

    def candidates(self, nodes: list[Node]) -> list[EntityCandidate]:
        def neighbours(node: Node) -> list[str]:
            ids = dict.fromkeys(link.other(node.id) for link in node.links[:_SHOWN_NEIGHBOURS])
            return [self.index.nodes[other].label for other in ids]

        return [
            EntityCandidate(**dict(self.node(node)), neighbours=neighbours(node))
            for node in nodes[:_SHOWN_CANDIDATES]
        ]

    def entity(self, node: Node) -> GraphEntity:
        return GraphEntity(
            id=node.id,
            name=node.label,
            entity_type=node.type,
            properties=node.properties,
            source=next(iter(sources_of(node)), None) or self.item_source(node.item_id),
            provenance=self.origin(node),
        )

    def edge(self, link: Link) -> GraphEdge:
        return GraphEdge.model_validate(self._ends(link) | {"relation": link.relation})

    def grounded_edge(self, link: Link) -> GroundedEdge:
        return GroundedEdge.model_validate(self._grounded(link) | {"relation": link.relation})

    def step(self, link: Link, from_id: str) -> ChainStep:
        followed = "as written" if link.start == from_id else "the other way"
        rest = {"relation": link.relation, "followed": followed}
        return ChainStep.model_validate(self._grounded(link) | rest)

    def relationship(self, link: Link) -> GraphRelationship:
        source = next(iter(sources_of(link)), None)
        rest = {"relationship": link.relation, "weight": link.weight, "source": source}
        meaning = directions.meaning(self.index, link)._asdict()
        return GraphRelationship.model_validate(self._grounded(link) | rest | meaning)

    def support(self, link: Link) -> Support:
        self._checked[self.origin(link)] += 1
        return self._quoted.get(link) or self.index.support(link)

    def grounding(self, support: Support) -> Grounding:
        if (text := support.found_in) is None:
            return Grounding(status=support.status)
        self.origins.add("retrieved")
        return Grounding(
            status=support.status,
            quote=support.quote,
            item_id=text.item_id,
            chunk_id=text.chunk_at(support.start),
            source=self.source_of(text),
            section=support.section,
        )

    def link_grounding(self, link: Link, support: Support) -> Grounding:
        """The rules alone decide its status, and a caller may have chosen its quote."""
        if not link.facts or (place := self.index.quotes.of(link)) is None:
            return self.grounding(support)
        start, end = self.index.ends_of(link)
        claim = start.label, link.relation, end.label
        grounding = self.grounding(self.index.quotes.cited(place, support, claim))
        grounding.declared_quote = DeclaredQuote(
            quote=place.words, item_id=place.text.item_id, source=self.source_of(place.text)
        )
        return grounding

    def conflicts_of(self, link: Link) -> list[FactConflict]:
        if not self.index.disputed:
            return []
        found = list(
            map(conflicts.shown, conflicts.of_link(self.index, link, self._quoted.get(link)))
        )
        if found:
            self.origins.add("model_generated")
            conflicts.warn(self.report, found)
        return found

    def note_claim(self, start: str, relation: str, end: str) -> list[FactConflict]:
        """A text may state what has since been retracted or superseded."""
        index, corrections, found = self.index, self.index.corrections, list[FactConflict]()
        if not (corrections.facts or index.disputed):
            return found
        for one, other in product(corrections.entities(start), corrections.entities(end)):
            self.shaped_by(correction_effects.on_names(index, (one, other)))
            for link in twins.saying(index, corrections.links_between(one, other), one, relation):
                if link in corrections.hidden_links:
                    self.shaped_by([corrections.hidden_links[link]])
                    self.report.warn("This link is retracted, whatever the texts say of it.")
                found += (new for new in self.conflicts_of(link) if new not in found)
        return found

    def source_of(self, text: StoredText) -> str | None:
        return self.item_source(text.item_id) if text.item_id else text.source

    def item_source(self, item_id: str | None) -> str | None:
        """Read each time, since a source can let go of an item while the graph stays the same."""
        if item_id is None or self.dataset is None:
            return None
        if item_id not in self._item_sources:
            held_by = sources.holders(self.db, self.dataset.id, item_id)
            self._item_sources[item_id] = next(filter(None, held_by), None)
        return self._item_sources[item_id]

    def _ends(self, link: Link) -> dict[str, object]:
        nodes, hidden = self.index.nodes, self.index.corrections.hidden_nodes
        start, end = (
            nodes.get(n) or self._phrases.get(n) or hidden[n] for n in (link.start, link.end)
        )
        ends = {"from": start.label, "to": end.label, "from_id": start.id, "to_id": end.id}
        return {**ends, "provenance": self.origin(link), "conflicts": self.conflicts_of(link)}

    def _grounded(self, link: Link) -> dict[str, object]:
        return self._ends(link) | {"grounding": self.link_grounding(link, self.support(link))}
