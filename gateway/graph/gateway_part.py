"""Keeps a network and a corpus in step with the facts in the gateway's own database."""

from collections.abc import Iterable
from sqlite3 import Connection

from gateway.computing import lightly_paced, paced
from gateway.graph.corpus import Corpus, StoredText
from gateway.graph.corrections import Corrections
from gateway.graph.network import Network
from gateway.graph.saved_readings import reading_of
from gateway.graph.spellings import Spellings
from gateway.store import graph as store
from gateway.store import readings
from gateway.store.graph import Fact, Mark, Owner
from gateway.text.extractor import UNTYPED, named
from gateway.text.names import normalise

_PAGE = 1000


class GatewayPart:
    def __init__(
        self,
        owner: Owner,
        network: Network,
        corpus: Corpus,
        spellings: Spellings,
        corrections: Corrections,
    ) -> None:
        self.facts: dict[int, Fact] = {}
        self._owner, self._network = owner, network
        self._corpus, self._spellings, self._corrections = corpus, spellings, corrections
        self._texts: dict[int, StoredText] = {}
        self._newest = 0

    def put_again(self) -> None:
        """After the network was cleared."""
        for fact in paced(self.facts.values()):
            self._put(fact)

    def catch_up(self, db: Connection, then: Mark, now: Mark) -> dict[int, bytes]:
        """Gives the readings that it had to make, by fact."""
        removed, unsaved = store.removed_between(db, then, now), dict[int, bytes]()
        if removed is None:
            self._remove(list(self.facts))
            self._newest = 0
        while facts := store.after(db, self._owner, self._newest, _PAGE):
            for fact in paced(facts):
                if fact.kind == "text" and (body := self._add_text(db, fact)):
                    unsaved[fact.id] = body
                if not fact.is_correction:
                    fact.text = None  # a sentence is quoted from its text, so need not be held
                self.facts[fact.id] = fact
                self._know(fact, 1)
                self._put(fact)
                self._newest = fact.id
        # After the additions, so that what was only replaced keeps its place.
        self._remove(removed or ())
        return unsaved

    def _add_text(self, db: Connection, fact: Fact) -> bytes | None:
        text, source = fact.text or "", fact.source or None
        reading, unsaved = reading_of(text, source, readings.of_text(db, fact.id), fact.name)
        self._texts[fact.id] = StoredText(text, reading, source, fact_id=fact.id)
        self._corpus.add(self._texts[fact.id])
        return unsaved

    def _know(self, fact: Fact, times: int) -> None:
        """An extracted name is known from the reading of its text."""
        self._spellings.count_fact(fact, times)
        if fact.is_correction:
            self._corrections.count(fact, times)
        elif fact.kind == "entity" and fact.provenance == "declared":
            label, kind = fact.name or fact.key, fact.entity_type
            self._corpus.known.declare(named(label, type=kind or UNTYPED), times)

    def _put(self, fact: Fact) -> None:
        if fact.kind in ("entity", "link"):
            self._facts_of(fact)[fact.id] = fact

    def _facts_of(self, fact: Fact) -> dict[int, Fact]:
        """Those of the entity or the link that it is about."""
        node = self._network.node(self._spellings.key(fact.key), fact.key)
        if fact.kind == "entity":
            node.own_facts = node.own_facts or {}
            return node.own_facts
        end = self._network.node(self._spellings.key(fact.target), fact.target)
        link = self._network.link(node, fact.relation, end)
        link.facts = link.facts or {}
        return link.facts

    def _remove(self, fact_ids: Iterable[int]) -> None:
        facts = [self.facts.pop(one) for one in lightly_paced(fact_ids) if one in self.facts]
        self._corpus.remove([self._texts.pop(one.id) for one in facts if one.kind == "text"])
        for fact in paced(one for one in facts if one.kind != "text"):
            self._know(fact, -1)
            if not fact.is_correction:
                del self._facts_of(fact)[fact.id]
                self._network.touch((), may_have_lost=True)
        for spelling in paced({fact.key for fact in facts if fact.kind == "entity"}):
            self._drop_from_id(spelling)

    def _drop_from_id(self, spelling: str) -> None:
        """A forgotten spelling must not live on in the id of what remains."""
        node = self._network.by_key[self._spellings.key(spelling)]
        if node.id == f"name:{spelling}":
            left = [fact.key for fact in (node.own_facts or {}).values()]
            left += (normalise(name.label) for name in node.names or ())
            if left and spelling not in left:
                self._network.rename(node, self._network.free_id(node.key, left[0]))
