"""Which names a set of texts knows, and which of them are one thing.

Spelling is settled by `name_key`. What is left depends on all the texts together: a short name or
an alias stands for a longer one only while it fits no other.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from operator import attrgetter

from gateway.computing import lightly_paced, paced
from gateway.documents.reading import Reading
from gateway.documents.sources import PATH
from gateway.text import lexicon
from gateway.text.extractor import DOCUMENT, UNTYPED, VALUE_TYPES, Confidence, Name
from gateway.text.lexicon import GENERIC_ACRONYMS, HONORIFICS, KINDS, RANKS, SITES, is_office
from gateway.text.names import name_key

# Looking a member up in its enum is slow, and these are used for every name of every text.
_COMMON, _SUBJECT = Confidence.COMMON, Confidence.SUBJECT
_CONFIDENCE = attrgetter("confidence")
_KINDS = tuple(sorted(KINDS, key=len, reverse=True))
_RANKS = RANKS | HONORIFICS
_SHORTEST_SHORT_NAME = 3
_LAST_OF_SEVERAL = re.compile(r"(?<=[a-z ])[A-Z][a-z]+s\Z")

Counts = dict[str, int]


class KnownNames:
    def __init__(self) -> None:
        self._named: Counts = {}  # by how many texts each key is used as a name
        self._subjects: Counts = {}
        self._capitalised: Counts = {}  # those of them that only a first capital shows
        self._phrases: Counts = {}  # how often each compound of common nouns is used
        self._people: Counts = {}
        self._places: Counts = {}  # those that somebody lives or was born in
        self._declared: Counts = {}
        self._typed: Counts = {}  # the keys declared with a type, alone and with that type after
        self._pointed_at: dict[str, Counts] = {}
        self._short: Counts = {}  # the keys that may stand for another
        self.keys: Counts = {}  # of every name and alias
        # For each key, the keys that it may stand for.
        self._aliases: dict[str, Counts] = {}
        self._plurals: dict[str, Counts] = {}
        self._fuller: dict[str, Counts] = {}
        self._products: dict[str, Counts] = {}
        self._fuller_people: dict[str, Counts] = {}
        # The keys whose meaning may have changed. Whoever keeps a graph of them empties it.
        self.changed: set[str] = set()

    def add(self, reading: Reading, times: int = 1) -> None:
        """With `times` of -1, takes it out again."""
        self.add_all([reading], times)

    def add_all(self, readings: Iterable[Reading], times: int = 1) -> None:
        """A name that many of them have is looked into only once."""
        uses = Counter[Name]()
        for reading in paced(readings):
            # Of a text's several uses of one key, the surest counts.
            names = lightly_paced(sorted(reading.names, key=_CONFIDENCE))
            uses.update({one.key: one for one in names if one.confidence >= _COMMON}.values())
            self._add_the_rest(reading, times)
        for name, count in paced(uses.items()):
            self.add_name(name, count * times)

    def _add_the_rest(self, reading: Reading, times: int) -> None:
        for key in (reading.names[place].key for place in lightly_paced(reading.phrases)):
            recurred = self._phrases.get(key, 0) > 1
            _counted(self._phrases, key, times)
            _counted(self.keys, key, times)
            if recurred != (self._phrases.get(key, 0) > 1):
                self.changed.add(key)
        for statement in lightly_paced(reading.statements):
            if statement.wording in lexicon.RESIDING:
                self._count(self._places, reading.names[statement.target].key, times)
        for key, place in reading.aliases:
            self._point(self._aliases, key, reading.names[place].key, times)
            _counted(self.keys, key, times)

    def add_name(self, name: Name, times: int = 1) -> None:
        key, label, confidence, kind = name.key, name.label, name.confidence, name.type
        # "Billing", at the start of a sentence, is a name as far as anything shows.
        if kind in VALUE_TYPES or (
            confidence == _COMMON and not (label[0].isupper() or is_office(label))
        ):
            return
        if _counted(self._named, key, times):
            self.changed.add(key)
            _counted(self.keys, key, 1 if times > 0 else -1)
        if confidence == _COMMON:
            _counted(self._capitalised, key, times)
            return
        if confidence == _SUBJECT:
            self._count(self._subjects, key, times)
        if label[-1] == "s" and (one := _one_of(label)):
            self._point(self._plurals, key, one, times)
        is_several = " " in label
        if is_several and (untitled := _without_rank(label)):
            self._point(self._fuller, untitled, key, times)
        if kind == "person":
            self._add_person(name, times)
        elif kind == DOCUMENT:
            return
        elif short := _without_kind(key, label) or (is_several and (_place(label) or _post(label))):
            self._point(self._fuller, short, key, times)
        elif is_several and (short := _product(label)):
            self._point(self._products, short, key, times)

    def _add_person(self, name: Name, times: int) -> None:
        if " " not in name.label:
            self._count(self._people, name.key, times)
        for short in _parts_of_a_name(name.label):
            self._point(self._fuller_people, short, name.key, times)

    def declare(self, name: Name, times: int = 1) -> None:
        """Two names that were each declared are never taken for a short and a long one."""
        self.add_name(name, times)
        self._count(self._subjects, name.key, times)
        self._count(self._declared, name.key, times)
        if name.type != UNTYPED:
            self._count(self._typed, name.key, times)
            _counted(self._typed, name.key + name_key(name.type), times)
            self.changed.add(name.key)

    def uses_as_a_name(self, key: str) -> int:
        return self._named.get(key, 0)

    def is_subject(self, key: str) -> bool:
        """Whether some document, section, row or record is about it."""
        return key in self._subjects or len(self._aliases.get(key, ())) == 1

    def is_surely_named(self, key: str) -> bool:
        return self._named.get(key, 0) > self._capitalised.get(key, 0) or key in self._subjects

    def meant(self, name: Name) -> str:
        """The key of the thing that a name stands for; empty if it stands for no entity."""
        for key in name.refs:
            if key.startswith(PATH):
                if len(targets := self._aliases.get(key, ())) == 1:
                    return next(iter(targets))
            elif self.vouches_for(key):
                return key
        if name.confidence == Confidence.CANDIDATE:
            return name.key if self.vouches_for(name.key) else ""
        return name.key if name.confidence else ""

    def canonical(self, key: str) -> str:
        """The one key of all that are the same thing."""
        if key not in self._short:
            return key
        way = [key]
        while len(fuller := self.fuller(way[-1])) == 1:
            if fuller[0] in way:
                return min(way[way.index(fuller[0]) :])
            if way[-1] in self._declared and fuller[0] in self._declared:
                break
            way.append(fuller[0])
        return way[-1]

    def same_as(self, key: str) -> list[str]:
        """Every key of the thing, the canonical one first."""
        keys = [self.canonical(key)]
        for one in keys:
            pointing = self._pointed_at.get(one, ())
            keys += [k for k in pointing if k not in keys and self.canonical(k) == keys[0]]
        return keys

    @property
    def short_keys(self) -> Collection[str]:
        """Those that may stand for another."""
        return self._short.keys()

    def leading_to(self, keys: Collection[str]) -> set[str]:
        """These, and every key that may stand for one of them, directly or through others."""
        found, waiting = set(keys), list(self._pointed_at.keys() & keys)
        while waiting:
            new = self._pointed_at.get(waiting.pop(), {}).keys() - found
            found |= new
            waiting += new
        return found

    def fuller(self, key: str) -> list[str]:
        """The names that it may be short for."""
        if key not in self._short:
            return []
        if aliased := self._aliases.get(key):
            return list(aliased)
        # A surname may be a town's name too, unless a text shows that it is somebody's.
        if key in self._fuller_people and key in self._people:
            return list(self._fuller_people[key])
        # The town Frankfurt is not the Frankfurt cluster.
        if key not in self._named or key in self._places:
            return []
        if singulars := [one for one in self._plurals.get(key, ()) if one in self._named]:
            return singulars
        # The team Heron is not the Heron service.
        kinds = (k for k in self._fuller.get(key, ()) if key not in self._typed or k in self._typed)
        return list(self._products.get(key) or kinds)

    def with_kind(self, key: str) -> list[str]:
        """The names that are this and a kind of thing, or this and the rest of a person's name."""
        tables = self._products, self._fuller, self._fuller_people
        return [fuller for table in tables for fuller in table.get(key, ())]

    def vouches_for(self, key: str) -> bool:
        """A common word is a name only where some document, row or record is about it.

        A compound of common words is one wherever it recurs.
        """
        if self.is_subject(key) or self._phrases.get(key, 0) > 1:
            return True
        return key in self._named and not lexicon.is_ordinary(key)

    def _count(self, counts: Counts, key: str, times: int) -> None:
        if _counted(counts, key, times):
            self.changed.add(key)

    def _point(self, table: dict[str, Counts], key: str, target: str, times: int) -> None:
        if key != target and _counted(targets := table.setdefault(key, {}), target, times):
            self.changed.add(key)
            once = 1 if times > 0 else -1
            _counted(self._short, key, once)
            _counted(pointing := self._pointed_at.setdefault(target, {}), key, once)
            if not targets:
                del table[key]
            if not pointing:
                del self._pointed_at[target]


def _counted(counts: Counts, key: str, times: int) -> bool:
    """Whether the key came or went."""
    before = counts.get(key, 0)
    if before + times:
        counts[key] = before + times
    else:
        del counts[key]
    return not before or not before + times


def _without_kind(key: str, label: str) -> str:
    if not key.endswith(_KINDS):
        return ""
    short = key.removesuffix(next(kind for kind in _KINDS if key.endswith(kind)))
    if label.endswith("DB") and " " not in label:
        return ""  # DocumentDB is no document
    if " " not in label and not key.endswith("service") and not lexicon.is_ordinary(short):
        return ""  # `kafka-app` is somebody's own, and only named for Kafka
    is_one_word = " " not in label and lexicon.is_ordinary(key)  # "observer" is no server
    return short if len(short) >= _SHORTEST_SHORT_NAME and not is_one_word else ""


def _place(label: str) -> str:
    """The name in "Frankfurt region" and "Dublin data centre"."""
    first, _, rest = label.partition(" ")
    is_site = rest.islower() and rest.rpartition(" ")[2] in SITES
    return name_key(first) if is_site and first[0].isupper() else ""


def _one_of(label: str) -> str:
    """The key of the singular, for "Content Stores" and "JupyterHubs" but not "Adams"."""
    last = _LAST_OF_SEVERAL.search(label)
    return name_key(label[:-1]) if last and lexicon.is_noun(last[0].lower()[:-1]) else ""


def _without_rank(label: str) -> str:
    """The key of the full name in "Lady Ines Berg"."""
    rank, _, name = label.partition(" ")
    return name_key(name) if rank.lower() in _RANKS and " " in name and " of " not in label else ""


def _post(label: str) -> str:
    """The post in "Treasurer of the board"."""
    post, of, _ = label.partition(" of the ")
    return name_key(post) if of and is_office(post) else ""


def _product(label: str) -> str:
    """The word that makes the name in "Concourse CI" and "AWS OpenSearch"."""
    first, _, last = label.partition(" ")
    if not (first.isupper() or last.isupper()) or " " in last or last.islower() or not last:
        return ""
    has_a_maker = first.isupper() and first not in GENERIC_ACRONYMS
    short = first if last in GENERIC_ACRONYMS else last if has_a_maker else ""
    return name_key(short) if short[1:].isalpha() and not lexicon.is_ordinary(short) else ""


@lru_cache(maxsize=4096)
def _parts_of_a_name(label: str) -> set[str]:
    words = label.partition(",")[0].split()
    # "Lady Berg" and "Mrs Berg" are not the Berg of another text.
    is_titled = len(words) == 2 and words[0].lower() in RANKS
    ends = () if is_titled or "of" in words else (words[0], words[-1])
    return {name_key(word) for word in ends if len(word) >= _SHORTEST_SHORT_NAME}
