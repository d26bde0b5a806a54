"""Reads English, one heading, sentence or value at a time."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from gateway.text.acronyms import definitions
from gateway.text.dates import is_date
from gateway.text.english import doubt, titles
from gateway.text.english.capitals import settle_capitals
from gateway.text.english.claims import parsed_sentence, values_of
from gateway.text.english.clauses import read_clauses
from gateway.text.english.coreference import Referents
from gateway.text.english.entity_types import evident_type
from gateway.text.english.fields import field_of, read_values
from gateway.text.english.fragments import as_description, complete, is_reported, supply_is
from gateway.text.english.lead_sentences import read_lead_sentence
from gateway.text.english.mentions import Mention
from gateway.text.english.name_confidence import is_proper
from gateway.text.english.statements import Collector
from gateway.text.english.tagging import mark_verbs
from gateway.text.english.tokens import Token, at, tokenise
from gateway.text.english.units import gather
from gateway.text.extractor import (
    ALSO_KNOWN_AS,
    DOCUMENT,
    UNTYPED,
    Confidence,
    Context,
    Field,
    Heading,
    Line,
    Name,
    ParsedSentence,
    named,
)
from gateway.text.languages import is_english, marked_names
from gateway.text.lexicon import dictionary
from gateway.text.lexicon.dictionary import is_office
from gateway.text.lexicon.words import grammar, nouns
from gateway.text.names import name_key
from gateway.text.vocabulary import TYPE_PREFIXES

# "Python/Locust", but not "CI/CD" or a path.
_EITHER = re.compile(r"(?<=[a-z])/(?=[A-Z][a-z]+\Z)")
# "4.2 Payments", "14:45 Restarted it", "c) A letter".
_NUMBERING = re.compile(r"\A(?:\w{1,2}\)|\d+(?:[.:/]\d+)+) (?=[A-Z])")
_A_FIRM = re.compile(r"[A-Z][a-z]+ & [A-Z][a-z]+")
# A name with little words inside: "Ruby on Rails".
_A_TITLE = re.compile(r"[A-Z]\w+(?: (?:[A-Z]\w+|of|on|to|the|&)){1,3} [A-Z]\w+")
_WITHIN_A_LINE = re.compile(r"\w[,;]? [*_`\"“\[]*\Z")
_OPENS_A_LINE = re.compile(r"[\r\n][*_`\"“]*(?:The )?\Z")
_GOES_ON = re.compile(r"[*_`\"”]*,? [a-z(]")
_LONGEST_HEADING = 120
_LONGEST_LINK, _LONGEST_PREDICATE = 8, 4
# Whether a title's words recur is judged on this much of the text.
_BODY = 20_000
_LONGEST_NOTE = 1000


class EnglishExtractor:
    def __init__(self, text: str) -> None:
        self._text = text[:_BODY]
        self._referents = Referents()
        self._subjects: dict[Name, Mention] = {}
        self._opening = False

    def heading(self, line: Line, *, is_title: bool = False, under: str = "") -> Heading:
        title = titles.trimmed(line.text)
        if not title or len(title) > _LONGEST_HEADING:
            return Heading(is_sentence=True)
        tentative = doubt.is_tentative(title, of_a_page=is_title)
        sums_up = titles.sums_up(title) and not is_title
        if not is_title and (field := field_of(title)) and field.relational and title.endswith("s"):
            return Heading()
        if tentative or sums_up or titles.is_section(title, of_a_page=is_title):
            return Heading(None, tentative, title.lower() in nouns.DECIDED, sums_up)
        if (linked := _linked_name(titles.without_explanation(title), line)) and not is_title:
            return Heading(linked)
        if is_title:
            mention = titles.subject_of_title(title, recurs=self._recurs(title))
            found = (mention, Confidence.SUBJECT) if mention else None
        else:
            found = titles.subject_of_section(title, under)
        if found is None:
            return Heading(is_sentence=True)
        mention, confidence = found
        subject = named(mention.name, confidence, mention.entity_type or UNTYPED)
        if confidence == Confidence.CANDIDATE and self._recurs(mention.name):
            subject = replace(subject, confidence=Confidence.SUBJECT)
        return Heading(subject, is_sentence=subject.type == DOCUMENT)

    def set_subjects(self, subjects: Sequence[Name]) -> None:
        self._referents.set_subjects([self._subject(name) for name in subjects])
        self._opening = bool(subjects)

    def sentence(self, line: Line, context: Context) -> ParsedSentence:
        if not is_english(line.text):
            return ParsedSentence([named(label) for label in marked_names(line.text)], [])
        line = line._replace(text=_NUMBERING.sub("", line.text))
        if context.is_title:
            body = self._text.replace(line.text, "")
            cased = titles.in_sentence_case(line.text, body)
            line = line._replace(text=cased[:1].upper() + cased[1:])
        tokens = self._tagged(line)
        mood = doubt.mood_of(line.text, tokens, context.tentative or line.struck)
        completed = None
        if context.lead_in:
            opening = self._tagged(context.lead_in)
            mood = doubt.mood_of(
                context.lead_in.text, opening, mood != "fact" or is_reported(opening)
            )
            completed = complete(opening, tokens)
        self._referents.next_sentence(is_first=self._opening, under_topic=context.under_its_subject)
        topic = self._referents.topic_thing
        if topic and self._referents.opens_topic and not context.is_title:
            tokens = as_description(tokens, topic.name)
        units = gather(completed or tokens)
        self._referents.speaker = self._subject(context.speaker) if context.speaker else None
        collector = Collector(self._referents, "respectively" in line.text, context.decided)
        collector.in_a_note = len(self._text) <= _LONGEST_NOTE
        collector.in_a_title = context.is_title
        if self._opening and (alias := read_lead_sentence(units, self._referents)):
            collector.add([alias.meant], ALSO_KNOWN_AS, [Mention(alias.name, "name")], mood)
        self._opening &= context.is_title
        read_clauses(units, collector, mood)
        return parsed_sentence(collector, line, mood, uses_lead_in=completed is not None)

    def names_in_title(self, line: Line) -> list[Name]:
        title = titles.trimmed(line.text)
        if self._recurs(title):
            return []
        cased = titles.in_sentence_case(title, self._text.replace(line.text, ""))
        marked = [named(label) for label in marked_names(cased) if not is_date(label)]
        # "Kubernetes", in "Use kubernetes", is a name if the dataset knows it as one.
        unknown = (word for word in cased.split() if word.isalpha() and word.islower())
        plain = [
            named(word, Confidence.CANDIDATE)
            for word in unknown
            if not dictionary.is_ordinary(word)
        ]
        return [one for one in marked if " " in one.label or self.is_proper(one.label)] + plain

    def values(self, line: Line, *, plain: bool = False) -> list[Name]:
        if line.struck or "> " in line.text:  # a way through menus, or a mapping: "a -> b"
            return []
        if not is_english(line.text):
            return [named(label) for label in marked_names(line.text, whole=True)]
        line = line if line.links else Line(_EITHER.sub(", ", line.text))
        if _A_FIRM.fullmatch(line.text) and not any(map(evident_type, line.text.split())):
            return [named(line.text)]
        tokens = tokenise(line.text, self._spans(line))
        if len(tokens) > 1 + (at(tokens, 1).tag == "number"):  # "Switch 3" is no order
            settle_capitals(tokens)
            mark_verbs(tokens)
        return values_of(read_values(tokens), line, plain=plain)

    def field(self, label: str) -> Field | None:
        return None if label.lower().rpartition(" ")[2] in TYPE_PREFIXES else field_of(label)

    def is_common(self, label: str) -> bool:
        words = label.split()
        if not words or not all(map(dictionary.is_ordinary, words)) or "-" in words[-1]:
            return False
        if len(words) == 1 and not words[0].islower():
            low = label.lower()
            return low in nouns.SECTIONS or dictionary.is_plural(low) or not dictionary.is_noun(low)
        return not words[-1][0].isupper() or titles.is_section(label)

    def is_proper(self, label: str) -> bool:
        last = label.rpartition(" ")[2]
        is_phrase = " " in label and last.islower() and dictionary.is_ordinary(last)
        return not is_phrase and is_proper(Mention(label, "name"))

    def is_not_current(self, status: str) -> bool:
        return doubt.is_not_current(status)

    def casts_doubt(self, remark: str) -> bool:
        return doubt.casts_doubt(remark)

    def is_kind(self, label: str) -> bool:
        low = label.lower()
        return (low in nouns.TECHNICAL or low in nouns.STAND_INS) and low not in nouns.GROUPS

    def is_office(self, label: str) -> bool:
        return is_office(label)

    def is_predicate(self, label: str) -> bool:
        words = label.lower().split()
        is_verb = bool(words) and dictionary.is_verb(words[0]) and words[0].endswith(("s", "ed"))
        return is_verb and len(words) <= _LONGEST_PREDICATE

    def settled(self, name: Name) -> Name:
        referents = self._referents
        kind = referents.type_of(name.label) if name.type == UNTYPED else name.type
        short = referents.short_names_of(name.label) if kind == "person" else ()
        return replace(name, type=kind, spellings=(*name.spellings, *map(name_key, short)))

    def _recurs(self, title: str) -> bool:
        """Whether the text has it within a line, written as the heading has it."""
        text, start = self._text, self._text.find(title)
        while (start := text.find(title, start + 1)) > 0:
            before, after = text[max(start - 8, 0) : start], text[start + len(title) :][:8]
            within = _WITHIN_A_LINE.search(before) and not after[:1].isalnum()
            if within or (_OPENS_A_LINE.search(before) and _GOES_ON.match(after)):
                return True
        return False

    def _subject(self, name: Name) -> Mention:
        if name not in self._subjects:
            kind = "" if name.type == UNTYPED else name.type
            doubtful = " " not in name.label or not name.label.split()[-1][0].isupper()
            mention = Mention(name.label, "name", entity_type=kind, doubtful=doubtful, given=name)
            self._subjects[name] = mention
        return self._subjects[name]

    def _tagged(self, line: Line) -> list[Token]:
        tokens = tokenise(line.text, self._spans(line))
        while tokens and tokens[0].tag == "other":  # an emoji, as a bullet
            del tokens[0]
        settle_capitals(tokens, shouted=line.text.isupper())
        mark_verbs(tokens)
        supply_is(tokens)
        return tokens

    def _spans(self, line: Line) -> list[tuple[int, int]]:
        """Where a known name stands, so that "Gone with the Wind" or a link's text stays whole."""
        links = {label.partition(" (")[0]: keys for label, keys in line.links.items()}
        labels = [label for label, keys in links.items() if _names_its_target(label, keys)]
        labels += line.names
        labels += (full for _, full in definitions(line.text) if " and " in full)
        topic = self._referents.topic_thing
        if topic and " " in topic.name:
            labels.append(topic.name)
        folded = line.text.lower()
        found = sorted(
            (match.start(), -match.end())
            for label in labels
            if label.lower() in folded and len(folded) == len(line.text)
            for match in re.finditer(rf"(?<![\w`-]){re.escape(label.lower())}(?![\w`-])", folded)
            if line.text[match.start()] == label[0]
        )
        spans: list[tuple[int, int]] = []
        for start, negated_end in found:
            if not spans or start >= spans[-1][1]:
                spans.append((start, -negated_end))
        return spans


def _linked_name(label: str, line: Line) -> Name | None:
    """A heading that is a link is about what it links to."""
    words = label.split()
    is_capitalised = bool(words) and words[0][0].isupper() and words[-1][0].isupper()
    if label in line.names or (label in line.links and is_capitalised):
        return named(label, Confidence.SUBJECT, refs=line.links[label])
    return None


def _names_its_target(label: str, keys: tuple[str, ...]) -> bool:
    """As a link's text does, unless it is "here" or a part of its sentence."""
    first, *rest = label.split()
    if not keys:
        return _A_TITLE.fullmatch(label) is not None and not dictionary.is_only_verb(first.lower())
    is_phrase = keys[-1] == name_key(label)  # a wikilink
    is_phrase |= first in ("the", "our") or (dictionary.is_noun(first) and not rest[1:])
    is_wording = first.islower() and dictionary.is_ordinary(first) and not is_phrase
    is_order = dictionary.is_verb(first.lower()) and bool(rest) and rest[0] in grammar.DETERMINERS
    is_wording |= is_order and rest[-1].islower()
    return len(rest) < _LONGEST_LINK and not is_wording
