"""What a dictionary says of a word. It tells names from common words, and finds unlisted verbs."""

from functools import lru_cache

from gateway.text.lexicon.words import grammar, people, words

# These make one word with what follows the hyphen: "non-production", "e-commerce".
_PREFIXES = words("anti co de e micro multi non pre re semi sub un")
_SHORTEST_PART = 4


@lru_cache(maxsize=65536)
def classes(word: str) -> dict[str, str]:
    """Each of NOUN, VERB, ADJ and ADV that a lower-case word can be, with its base form."""
    from lemminflect import getAllLemmas  # here, so that start-up does not load the dictionary

    return {part: lemmas[0] for part, lemmas in getAllLemmas(word).items()}


@lru_cache(maxsize=65536)
def is_ordinary(word: str) -> bool:
    """Whether it is a word of the language, or several with hyphens between them."""
    low = word.lower()
    if "-" in low:
        return all(part in _PREFIXES or is_ordinary(part) for part in low.split("-"))
    return low in grammar.FUNCTION_WORDS or (low.isalpha() and bool(classes(low)))


def is_two_words(word: str) -> bool:
    """As "failover" is."""
    cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
    return any(is_ordinary(word[:cut]) and is_ordinary(word[cut:]) for cut in cuts)


def is_noun(word: str) -> bool:
    """A gerund counts: "billing"."""
    found = classes(word)
    return "NOUN" in found or ("VERB" in found and word.endswith("ing"))


def is_plural(word: str) -> bool:
    return word.endswith("s") and classes(word).get("NOUN", word) != word


def is_verb(word: str) -> bool:
    return "VERB" in classes(word)


def is_only_verb(word: str) -> bool:
    return is_verb(word) and "NOUN" not in classes(word)


def is_office(label: str) -> bool:
    """Whether it is a post that somebody holds: "Treasurer", "Head of Design", "site manager"."""
    return label.lower().partition(" of ")[0].rpartition(" ")[2] in people.POSTS
