from gateway.documents.formats import read_text
from gateway.graph.grounding import Checker
from gateway.graph.library import Library, StoredText


def stored(text, source=None, item_id=None):
    return StoredText(text, read_text(text, source), source, item_id)


def checker_of(*texts):
    library = Library()
    for text in texts:
        library.add(stored(text))
    return Checker(library)
