"""Tells an entity that is one thing from a common noun, which every text may mean differently."""

from gateway.graph.corpus import Corpus
from gateway.graph.elements import Node
from gateway.text import lexicon
from gateway.text.lexicon import is_office, singular

# A capital at the start of a sentence makes a name of a word that is this often one.
_SHARE_OF_USES = 0.5


def is_generic(corpus: Corpus, key: str, label: str) -> bool:
    known = corpus.known
    # Each club has its own treasurer.
    is_anyones = key.upper() in lexicon.GENERIC_ACRONYMS or (" " not in label and is_office(label))
    if is_anyones and not any(map(known.is_subject, known.same_as(key))):
        return True
    if known.is_surely_named(key):
        return False
    words = label.lower().split()
    if not all(lexicon.is_ordinary(word) or singular(word) in lexicon.TECHNICAL for word in words):
        return False
    if len(words) != 1:
        return bool(words) and lexicon.is_plural(words[-1])
    if singular(words[0]) in lexicon.VAGUE or words[0] in lexicon.CLASSIFIERS:
        return True
    if len(corpus.texts_naming(key)) <= 1 and not lexicon.is_plural(words[0]):
        return False  # within one text, "the queue" is one queue
    return known.uses_as_a_name(key) < _SHARE_OF_USES * max(len(corpus.texts_naming(key)), 1)


def is_passable(corpus: Corpus, node: Node) -> bool:
    """Whether a chain may go on from it. It may end in anything."""
    if node.is_date:
        return False
    if node.joined:
        return True
    return not (is_generic(corpus, node.name_key, node.label) or _is_any_role(corpus, node))


def _is_any_role(corpus: Corpus, node: Node) -> bool:
    """To be a "Member" each, of one group or another, does not join two people."""
    links = (link for link in node.links if not link.is_tie)
    is_held = (
        link.relation == "has_role" and link.end == node.id and link.is_only_read for link in links
    )
    return next(is_held, False) and all(is_held) and not corpus.known.is_subject(node.name_key)
