"""Reads English, one heading, sentence or value at a time."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from gateway.text.dates import is_date
from gateway.text.english import lexicon, titles
from gateway.text.english.capitals import settle_capitals
from gateway.text.english.clauses import read_clauses
from gateway.text.english.fields import field_of, read_values
from gateway.text.english.inflection import inflected
from gateway.text.english.lead_ins import complete, has_verb, is_reported
from gateway.text.english.mentions import Mention, Statement
from gateway.text.english.moods import mood_of
from gateway.text.english.openings import read_opening
from gateway.text.english.referents import Referents
from gateway.text.english.standing import (
    acts_as_a_thing,
    is_proper,
    is_system,
    other_keys,
    standing_of,
)
from gateway.text.english.statements import Ledger
from gateway.text.english.tagging import mark_verbs
from gateway.text.english.tokens import Token, at, tokenise
from gateway.text.english.units import gather
from gateway.text.english.words import nouns
from gateway.text.extractor import (
    DOCUMENT,
    UNTYPED,
    UNWORDED,
    Claim,
    Field,
    Findings,
    Heading,
    Line,
    Name,
    Setting,
    Standing,
    named,
)
from gateway.text.languages import is_english, marked_names
from gateway.text.names import name_key
from gateway.text.vocabulary import TYPE_PREFIXES

# "Python/Locust", but not "CI/CD" or a path.
_EITHER = re.compile(r"(?<=[a-z])/(?=[A-Z][a-z]+\Z)")
_ABBREVIATION = re.compile(r"[A-Z]{1,3}")
_RULED_OUT = re.compile(r"\bun(?:affected|related|involved)\b|\bruled out\b")
_LONGEST_HEADING = 120
_LONGEST_LINK, _LONGEST_PREDICATE = 8, 4
# Whether a title's words recur is judged on this much of the text.
_BODY = 20_000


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
        tentative = titles.is_tentative(title)
        sums_up = titles.sums_up(title) and not is_title
        if not is_title and (field := field_of(title)) and field.relational and title.endswith("s"):
            return Heading()
        if tentative or sums_up or titles.is_section(title, of_a_page=is_title):
            return Heading(None, tentative, title.lower() in nouns.DECIDED, sums_up)
        if is_title:
            mention = titles.subject_of_title(title, recurs=self._recurs(title))
            found = (mention, Standing.SUBJECT) if mention else None
        else:
            found = titles.subject_of_section(title, under)
        if found is None:
            return Heading(is_sentence=True)
        mention, standing = found
        subject = named(mention.name, standing, mention.entity_type or UNTYPED)
        if standing == Standing.CANDIDATE and self._recurs(mention.name):
            subject = replace(subject, standing=Standing.SUBJECT)
        return Heading(subject, is_sentence=subject.type == DOCUMENT)

    def turn_to(self, subjects: Sequence[Name]) -> None:
        self._referents.turn_to([self._subject(name) for name in subjects])
        self._opening = bool(subjects)

    def sentence(self, line: Line, setting: Setting) -> Findings:
        if not is_english(line.text):
            return Findings([named(label) for label in marked_names(line.text)], [])
        if setting.is_title:
            body = self._text.replace(line.text, "")
            cased = titles.in_sentence_case(line.text, body)
            line = line._replace(text=cased[0].upper() + cased[1:])
        tokens = self._tagged(line)
        mood = mood_of(line.text, tokens, setting.tentative or line.struck)
        completed = None
        if setting.lead_in:
            opening = self._tagged(setting.lead_in)
            mood = mood_of(setting.lead_in.text, opening, mood != "fact" or is_reported(opening))
            completed = complete(opening, tokens)
        units = gather(completed or tokens)
        self._referents.next_sentence(is_first=self._opening)
        ledger = Ledger(self._referents, "respectively" in line.text, setting.decided)
        if self._opening and (alias := read_opening(units, self._referents)):
            ledger.add([alias.meant], "also known as", [Mention(alias.name, "name")], mood)
        self._opening &= setting.is_title
        read_clauses(units, ledger, mood)
        # "The Hellman cluster" mentions Hellman.
        inner = [one.modifier for one in ledger.mentions if one.modifier and one.kind == "term"]
        inner = [one for one in inner if is_proper(one) and not _ABBREVIATION.fullmatch(one.name)]
        names = (self._name(mention, line) for mention in (*ledger.mentions, *inner))
        is_instruction = (first := at(tokens, 0)).tag == "verb" and inflected(
            first.low
        ).form == "base"
        asserted = mood == "fact" and not ledger.is_doubtful and not completed
        involved = [one for one in (*ledger.mentions, *inner) if is_proper(one)]
        if is_instruction:
            # In an instruction, code is what to type or the label on a button.
            involved = [one for one in involved if asserted and f"`{one.name}`" not in line.text]
        else:
            involved += filter(is_system, ledger.mentions)
            involved *= (
                mood == "fact"
                and not (ledger.rules_out or _RULED_OUT.search(line.text))
                and not completed
            )
        return Findings(
            [name for name in names if name.standing > Standing.CANDIDATE],
            [claim for one in ledger.statements(mood) for claim in self._claims(one, line)],
            completed is not None,
            [self._name(one, line) for one in involved],
            is_instruction,
            asserted,
        )

    def names_in_title(self, line: Line) -> list[Name]:
        title = titles.trimmed(line.text)
        if self._recurs(title):
            return []
        cased = titles.in_sentence_case(title, self._text.replace(line.text, ""))
        marked = [named(label) for label in marked_names(cased) if not is_date(label)]
        # "Kubernetes", in "Use kubernetes", is a name if the dataset knows it as one.
        unknown = (word for word in cased.split() if word.isalpha() and word.islower())
        plain = [
            named(word, Standing.CANDIDATE) for word in unknown if not lexicon.is_ordinary(word)
        ]
        return [one for one in marked if " " in one.label or self.is_proper(one.label)] + plain

    def values(self, line: Line, *, plain: bool = False) -> list[Name]:
        if line.struck:
            return []
        if not is_english(line.text):
            return [named(label) for label in marked_names(line.text, whole=True)]
        tokens = tokenise(
            _EITHER.sub(", ", line.text) if not line.links else line.text, self._spans(line)
        )
        if len(tokens) > 1:
            settle_capitals(tokens)
            mark_verbs(tokens)
        mentions = read_values(tokens)
        names = [self._value(mention, line, plain) for mention in mentions]
        if 2 * sum(name.standing >= Standing.NAME for name in names) > len(names):
            # Among names, "Dental" is one too.
            names = [
                replace(n, standing=Standing.NAME) if n.standing and n.label[0].isupper() else n
                for n in names
            ]
        return names if all(name.standing for name in names) else []

    def field(self, label: str) -> Field | None:
        return None if label.lower().rpartition(" ")[2] in TYPE_PREFIXES else field_of(label)

    def is_common(self, label: str) -> bool:
        words = label.split()
        if not words or not all(map(lexicon.is_ordinary, words)) or "-" in words[-1]:
            return False
        if len(words) == 1 and not words[0].islower():
            low = label.lower()
            return low in nouns.SECTIONS or lexicon.is_plural(low) or not lexicon.is_noun(low)
        return not words[-1][0].isupper() or titles.is_section(label)

    def is_proper(self, label: str) -> bool:
        last = label.rpartition(" ")[2]
        is_phrase = " " in label and last.islower() and lexicon.is_ordinary(last)
        return not is_phrase and is_proper(Mention(label, "name"))

    def is_predicate(self, label: str) -> bool:
        words = label.lower().split()
        is_verb = bool(words) and lexicon.is_verb(words[0]) and words[0].endswith(("s", "ed"))
        return is_verb and len(words) <= _LONGEST_PREDICATE

    def settled(self, name: Name) -> Name:
        referents = self._referents
        kind = referents.type_of(name.label) if name.type == UNTYPED else name.type
        short = referents.short_names_of(name.label) if kind == "person" else ()
        return replace(name, type=kind, spellings=(*name.spellings, *map(name_key, short)))

    def _recurs(self, title: str) -> bool:
        """Whether the text has it within a line, written as the heading has it."""
        written = re.escape(title)
        within = (
            rf"\w[,;]? [*_`\"“]*{written}\b|(?m:^)[*_`\"“]*(?:The )?{written}[*_`\"”]*,? [a-z(]"
        )
        return self._text.count(title) > 1 and re.search(within, self._text) is not None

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
        _supply_is(tokens)
        return tokens

    def _spans(self, line: Line) -> list[tuple[int, int]]:
        """Where a known name stands, so that "Gone with the Wind" or a link's text stays whole."""
        labels = [label for label, keys in line.links.items() if keys and _names_its_target(label)]
        topic = self._referents.topic
        if topic and " " in topic.name and topic.entity_type != DOCUMENT:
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

    def _name(self, mention: Mention, line: Line, *, vouched: bool = False) -> Name:
        meant = mention.meant
        name = meant.given or named(
            meant.name,
            standing_of(meant, vouched=vouched),
            "date" if meant.kind == "date" else meant.entity_type or UNTYPED,
            line.links.get(meant.name, ()) if meant.kind == "name" else (),
        )
        others = tuple(key for key in dict.fromkeys(other_keys(mention)) if key != name.key)
        return replace(name, spellings=others) if others else name

    def _value(self, mention: Mention, line: Line, plain: bool) -> Name:
        """A value has a capital whether or not it is a name: "Accepted", "High", "Finance"."""
        name = self._name(mention, line, vouched=True)
        low = mention.name.lower()
        if mention.kind == "name" and not any(map(str.isalpha, low)):
            return replace(name, standing=Standing.NONE)
        if mention.kind in ("date", "number", "pronoun") or not lexicon.is_ordinary(low):
            sure = plain and name.standing == Standing.CANDIDATE
            return replace(name, standing=Standing.NAME) if sure else name
        if not name.standing or name.refs:
            return name
        if plain or (
            "-" in low and lexicon.is_noun(low.rpartition("-")[2]) and low == mention.name
        ):
            return replace(name, standing=Standing.NAME)
        described = "ADJ" in lexicon.classes(low) or mention.kind == "term"
        return replace(name, standing=Standing.CANDIDATE if described else name.standing)

    def _claims(self, statement: Statement, line: Line) -> list[Claim]:
        """A reading that is not sure leaves only a loose tie, and that only between two names."""
        ends = statement.subject.meant, statement.target.meant
        if any(end.kind == "pronoun" for end in ends):
            return []
        subject = self._name(statement.subject, line, vouched=statement.vouches[0])
        target = self._name(statement.target, line, vouched=statement.vouches[1])
        if (
            subject.standing == Standing.COMMON
            and ends[0].doubtful
            and not acts_as_a_thing(statement)
        ):
            subject = replace(subject, standing=Standing.CANDIDATE)
        link = statement.link and bool(subject.standing and target.standing)
        if statement.wording and (statement.sure or statement.mood != "fact"):
            return [Claim(subject, statement.wording, target, statement.mood, link)]
        link &= all(end.kind != "term" for end in ends) and target.standing >= Standing.NAME
        tie = Claim(subject, UNWORDED, target, statement.mood, link)
        doubted = Claim(subject, statement.wording, target, "unsure", link=False)
        return [doubted, tie] if statement.wording else [tie]


def _names_its_target(label: str) -> bool:
    """As a link's text does, unless it is "here" or a part of its sentence."""
    words = label.split()
    return len(words) <= _LONGEST_LINK and not (
        words[0].islower() and lexicon.is_ordinary(words[0])
    )


def _supply_is(tokens: list[Token]) -> None:
    """A note may leave it out: "Ada responsible for Atlas", but not "the Java part of Atlas"."""
    if has_verb(tokens):
        return
    for index in range(1, len(tokens) - 2):
        before, wording = tokens[index - 1], (tokens[index].text, tokens[index + 1].text)
        if wording == ("responsible", "for"):
            fits = before.tag in ("name", "literal", "word")
        else:
            is_name = before.tag in ("name", "literal") and tokens[0].tag != "determiner"
            prefix, colon = at(tokens, index - 3), at(tokens, index - 2)
            typed = before.low == "service" or (prefix.low in TYPE_PREFIXES and colon.tag == ":")
            fits = wording == ("part", "of") and (is_name or typed)
        if fits:
            tokens.insert(index, Token("be", "is", "is"))
            return
