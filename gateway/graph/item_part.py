"""Puts the names and links that the readings of Cognee's items give into a network."""

from msgspec import Struct

from gateway.computing import paced
from gateway.graph.corpus import Corpus, StoredText
from gateway.graph.elements import Link, Node
from gateway.graph.network import Network
from gateway.graph.spellings import Spellings
from gateway.text.extractor import VALUE_TYPES, Confidence, Name

# Looking a member up in its enum is slow, and these are used for every name of every text.
_CANDIDATE, _NAME = Confidence.CANDIDATE, Confidence.NAME


class _Contribution(Struct, gc=False):
    """What one item has put in."""

    names: tuple[Name, ...]
    links: tuple[Link, ...]
    listed: tuple[Link, ...]


class ItemPart:
    def __init__(self, network: Network, corpus: Corpus, spellings: Spellings) -> None:
        self._network, self._corpus, self._spellings = network, corpus, spellings
        self._contributions: dict[StoredText, _Contribution] = {}
        self._waiting: dict[str, list[StoredText]] = {}  # where a key's meaning decides a link

    def put(self, text: StoredText) -> None:
        reading, network = text.reading, self._network
        names = reading.names
        stated = [statement for statement in reading.statements if statement.relation]
        sure = {
            at
            for passage in reading.passages
            for sentence in passage.sentences
            for at in sentence.names
            if names[at].confidence >= _NAME and names[at].type not in VALUE_TYPES
        }
        meant = {
            at: self._meant(text, name) if name.refs or name.confidence <= _CANDIDATE else name.key
            for at in sure.union([one.subject for one in stated], [one.target for one in stated])
            for name in [names[at]]
        }
        links, listed, nodes = [], [], dict[int, Node]()
        for statement in paced(stated):
            start, end = statement.subject, statement.target
            if meant[start] and meant[end] and meant[start] != meant[end]:
                if start not in nodes:
                    nodes[start] = self._node(meant[start], names[start])
                if end not in nodes:
                    nodes[end] = self._node(meant[end], names[end])
                link = network.link(nodes[start], statement.relation, nodes[end])
                link.read += 1
                links.append(link)
                if statement.listed:
                    link.listed += 1
                    listed.append(link)
        given = []
        for at in paced(sorted(sure.union(nodes))):
            if meant[at] == (name := names[at]).key:
                node = nodes.get(at) or self._node(name.key, name)
                node.item_id = node.item_id or text.item_id
                if node.names:
                    node.names.append(name)
                else:
                    node.names = [name]
                given.append(name)
        self._contributions[text] = _Contribution(tuple(given), tuple(links), tuple(listed))

    def follow_names(self) -> None:
        """Puts in again each item with a name that may now mean something else."""
        changed = self._corpus.known.changed & self._waiting.keys()
        again = {text for key in changed for text in self._waiting.pop(key)}
        for text in sorted(again, key=lambda text: text.first):
            self._take_out(text)
            self.put(text)

    def _meant(self, text: StoredText, name: Name) -> str:
        """For a name whose meaning depends on the other texts, and may change with them."""
        for key in (name.key, *name.refs):
            waiting = self._waiting.setdefault(key, [])
            if not waiting or waiting[-1] is not text:
                waiting.append(text)
        return self._corpus.known.meant(name)

    def _node(self, key: str, name: Name) -> Node:
        """A link may lead to a page that names its subject nowhere but in its file's name."""
        if key == name.key:
            return self._network.node(self._spellings.key(name.label, key), name.label)
        node = self._network.node(key, label := self._corpus.label(key))
        node.fallback_label = label
        return node

    def _take_out(self, text: StoredText) -> None:
        given = self._contributions.pop(text)
        for name in given.names:
            (self._node(name.key, name).names or []).remove(name)
        for link in given.listed:
            link.listed -= 1
        for link in given.links:
            link.read -= 1
            self._network.touch(link.keys, may_have_lost=True)
