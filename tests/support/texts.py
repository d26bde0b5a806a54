from gateway.documents.formats import read_text
from gateway.graph.corpus import Corpus, StoredText
from gateway.graph.grounding import Checker
from gateway.graph.index import Index
from gateway.store.graph import Owner


def stored(text, source=None, item_id=None):
    return StoredText(text, read_text(text, source), source, item_id)


def checker_of(*texts):
    corpus = Corpus()
    for text in texts:
        corpus.add(stored(text))
    return Checker(corpus)


def index_of(*texts):
    """As if Cognee held these and had drawn nothing. A text may be (source, text)."""
    pairs = [text if isinstance(text, tuple) else (None, text) for text in texts]
    index = Index(Owner("dataset", "notes"))
    index.hold_items([stored(text, source, f"item-{n}") for n, (source, text) in enumerate(pairs)])
    index.draw([], [])
    return index


def stated(*texts):
    """Each stated link of those texts, as "start relation end"."""
    return _links("stated", texts)


def tied(*texts):
    return _links("co_mentioned", texts)


def _links(status, texts):
    index = index_of(*texts)
    return {
        f"{index.nodes[link.start].label} {link.relation} {index.nodes[link.end].label}"
        for link in index.links()
        if index.support(link).status == status
    }


def entities(*texts):
    return {node.label for node in index_of(*texts).nodes.values()}
