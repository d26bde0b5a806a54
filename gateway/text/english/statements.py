"""Collects what a sentence says, and adds the statements that need no verb."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice, product

from gateway.text.english.coreference import Referents
from gateway.text.english.entity_types import could_be_person
from gateway.text.english.mentions import Mention, Triple, is_entity, weaker
from gateway.text.english.name_confidence import is_compound, is_proper
from gateway.text.english.weak_links import tie_to_title, under_short_names
from gateway.text.extractor import DOCUMENT, HAS_ROLE, UNWORDED, Mood
from gateway.text.lexicon.dictionary import is_office
from gateway.text.lexicon.inflection import inflected
from gateway.text.lexicon.words import nouns, people, places, verbs
from gateway.text.relations import relation_name
from gateway.text.vocabulary import RELATIONS

# Two long lists would otherwise give a statement for every pair.
_MOST_IN_A_SENTENCE = 200
_KINDS = nouns.KINDS | nouns.IDENTIFIED


@dataclass(slots=True)
class _Draft:
    # Lists, because the subject of "Born in Oslo, she..." is filled in afterwards.
    subjects: list[Mention]
    wording: str
    targets: list[Mention]
    mood: Mood
    vouched: bool
    link: bool
    sure: bool


@dataclass(slots=True)
class Collector:
    """Collects the statements of one sentence."""

    referents: Referents
    # The sentence says "respectively".
    paired: bool = False
    # It is part of an accepted decision, so "will" and an order say what was decided.
    decided: bool = False
    in_a_note: bool = True  # its text is short
    in_a_title: bool = False
    mentions: list[Mention] = field(default_factory=list)
    means: list[Mention] = field(default_factory=list)
    # The sentence holds a doubt or a denial somewhere.
    hedged: bool = False
    has_verb: bool = False
    # It doubts or denies that one thing bears on another.
    is_ruled_out: bool = False
    # Whether what is added now stands close to the words; see `attachment`.
    sure: bool = True
    _garbled: bool = False
    _subject: Mention | None = None
    # Each phrase, with the subject of the main clause that it stands in.
    _beside: list[tuple[Mention, Mention]] = field(default_factory=list)
    # The phrases in order, with those of one list together.
    groups: list[list[Mention]] = field(default_factory=list)
    is_reported: bool = False
    _drafts: list[_Draft] = field(default_factory=list)

    def add(
        self,
        subjects: list[Mention],
        wording: str,
        targets: list[Mention],
        mood: Mood,
        *,
        vouched: bool = False,
        link: bool = True,
    ) -> None:
        """`vouched`: the wording is of the kind that makes entities of plain nouns."""
        self._drafts.append(_Draft(subjects, wording, targets, mood, vouched, link, self.sure))

    def add_open_relation(
        self, subjects: list[Mention], wording: str, targets: list[Mention]
    ) -> None:
        """Links those that nothing has yet said anything sure about."""
        subject = subjects[0].meant
        joined: set[Mention] = set()
        for draft in self._drafts:
            if draft.sure and draft.wording and draft.link and draft.mood == "fact":
                speakers = (self._speaker(one, draft.wording) for one in draft.subjects)
                ends = [one.meant for one in (*speakers, *draft.targets)]
                joined.update(ends if subject in ends else ())
        if new := [one for one in targets if one.meant not in joined]:
            self._drafts.append(_Draft(subjects, wording, new, "fact", False, link=True, sure=True))

    @property
    def is_doubtful(self) -> bool:
        return self.hedged or any(draft.mood != "fact" for draft in self._drafts)

    def reword(self, targets: list[Mention], ending: str) -> None:
        """In "the upgrade caused Redis to fail", what was caused is not Redis."""
        for draft in self._drafts:
            if draft.targets is targets:
                draft.wording += f" {ending}"

    def doubt_all(self) -> None:
        self._garbled = True

    def unlink(self, targets: list[Mention]) -> None:
        """In "Bob thinks Atlas calls Redis", Atlas turns out to be no object of "thinks"."""
        if self._drafts and self._drafts[-1].targets is targets:
            self._drafts[-1].link = False

    def note_group(self, group: list[Mention], mood: Mood) -> None:
        self.groups.append(group)
        self.is_reported |= mood != "fact"

    def note_subject(self, subject: Mention | None) -> None:
        if subject and not is_entity(subject):
            subject = subject.owner
        self._subject = subject if subject and subject.meant.kind == "name" else None

    def statements(self, mood: Mood) -> list[Triple]:
        every = (
            _settle(draft, self._speaker(subject, draft.wording), target, garbled=self._garbled)
            for draft in self._drafts
            for subject, target in _ends(draft, self.paired)
        )
        found = list(islice(every, _MOST_IN_A_SENTENCE))
        if self.referents.in_article and (topic := self.referents.topic):
            found += under_short_names(found)
            denies = mood == "denied" or any(one.mood == "denied" for one in found)
            if not denies and all(subject.meant is topic for subject, _ in self._beside):
                found += tie_to_title(topic, self.mentions, found)
        return found

    def _speaker(self, subject: Mention, wording: str) -> Mention:
        """Under a title, "we use Redis" tells what that thing uses."""
        topic = self.referents.topic
        if topic is None or subject.name != "we" or self.referents.is_person(topic):
            return subject
        if topic.entity_type == DOCUMENT:
            return subject  # a report or a decision record uses nothing
        verb, _, rest = wording.partition(" ")
        base = inflected(verb).base
        using = not verbs.USING.isdisjoint((base, f"{base} {rest.partition(' ')[0]}"))
        return topic if using else subject

    def add_role(self, holders: list[Mention], role: Mention, owner: Mention, mood: Mood) -> None:
        """ "Ada is the owner of Atlas", however the sentence put it."""
        wording = f"{role_words(role)} of"
        if role.kind == "term":
            mood = weaker(mood, role.mood)
        self.add(holders, wording, [owner], mood, vouched=role.head in verbs.AGENTS)

    def add_holder(self, holders: list[Mention], post: Mention, mood: Mood) -> None:
        """Only for a post that is nobody else's: "the treasurer", but not "Acme's treasurer"."""
        is_whole = post.determiner in ("", "the", "our") and not (post.owner or post.partial)
        written = " ".join(post.words) or post.name
        if is_whole and not post.modifier and is_office(written) and post not in holders:
            persons = [one for one in holders if could_be_person(one.meant)]
            self.add(persons, HAS_ROLE, [post], mood)

    def add_phrase(self, mention: Mention, mood: Mood) -> None:
        """What a phrase says within itself: "her father Olav", "Acme's Oslo office"."""
        owner = mention.owner
        self.mentions.append(mention)
        if self._subject:
            self._beside.append((self._subject, mention))
        if owner:
            self.add_phrase(owner, mood)
        if mention.kind == "name" and mention.words:
            self.add_description([mention], mention, mood)
        elif owner and owner.kind != "pronoun":
            self.add(
                [owner], "has", [mention], mood, link=owner.kind == "name" and is_proper(mention)
            )

    def add_description(self, subjects: list[Mention], description: Mention, mood: Mood) -> None:
        """What "a Danish engineer" or "Ada's manager" says about the one it describes."""
        # A former Danish minister is still Danish.
        self._add_nationality(
            subjects, description, mood if description.mood != "denied" else "unsure"
        )
        if description.kind == "term" or description.mood == "unsure":
            mood = weaker(mood, description.mood)
        for subject in subjects:
            self.referents.describe(subject, description)
        kind = Mention(" ".join(description.words), "term", description.words)
        kinds = [kind, Mention(description.head, "term")][: len(description.words)]
        self.add(subjects, "is a", kinds, mood, link=False)
        self.add_holder(subjects, description, mood)
        owner = description.owner or (description.modifier if _is_position(description) else None)
        if owner and description.kind == "name" and description.head in _KINDS:
            self.add(subjects, UNWORDED, [owner], mood)  # "Acme's Redis instance"
        elif owner:
            self.add(subjects, f"{role_words(description)} of", [owner], mood)

    def _add_nationality(self, subjects: list[Mention], description: Mention, mood: Mood) -> None:
        personal = description.describes_person or description.head in people.AMBIGUOUS_OCCUPATIONS
        if description.nationality and (personal or self._are_people(subjects)):
            countries = [Mention(part, "name") for part in description.nationality.split("-")]
            self.add(subjects, "has nationality", countries, mood)

    def _are_people(self, subjects: list[Mention]) -> bool:
        return any(self.referents.is_person(subject.meant) for subject in subjects)


def _is_position(description: Mention) -> bool:
    head = description.head
    return head in people.POSITIONS or head in people.TITLES or head in verbs.AGENTS


def role_words(role: Mention) -> str:
    """The noun, with the one before it where the two are a unit: "vice president"."""
    last = role.words[-1]
    if not people.LESSER_GRADES.isdisjoint(role.words[-2:-1]):
        return " ".join(role.words[-2:])
    if role.describes_person or role.head in verbs.AGENTS or len(role.words) == 1:
        return last
    before = role.words[-2]
    plain = before.isalpha() and before not in places.NATIONALITIES and not role.modifier
    return f"{before} {last}" if plain and last not in ("part", "member") else last


def _ends(draft: _Draft, paired: bool) -> Iterable[tuple[Mention, Mention]]:
    if paired and len(draft.subjects) == len(draft.targets):
        return zip(draft.subjects, draft.targets, strict=True)
    return product(draft.subjects, draft.targets)


def _settle(draft: _Draft, subject: Mention, target: Mention, *, garbled: bool) -> Triple:
    mood = draft.mood
    # "A planned upgrade caused it": what had an effect took place.
    for end in (subject, target)[draft.wording.startswith("caused") and subject.mood == "unsure" :]:
        mood = weaker(mood, end.mood)
    if mood == "fact" and (subject.alternative or target.alternative):
        mood = "unsure"
    # A compound such as "invoice run" is a subject worth keeping beside any sure entity.
    meant = subject.meant
    telling = len(meant.words) > 1 or meant.head.endswith(("er", "or"))
    compound = telling and meant.determiner in ("the", "our") and not meant.describes_person
    vouches = draft.vouched or compound, draft.vouched
    sure = any(is_entity(end) or is_compound(end) for end in (subject, target))
    link = draft.link and (sure or _joins_plain_nouns(meant, draft.wording))
    return Triple(subject, draft.wording, target, mood, link, vouches, draft.sure and not garbled)


def _joins_plain_nouns(subject: Mention, wording: str) -> bool:
    """ "Billing depends on auth" does; "kids need sleep" is only a general truth."""
    general = not subject.determiner and subject.words[-1:] != (subject.head,)
    joining = (
        relation_name(wording) in RELATIONS or inflected(wording.partition(" ")[0]).base == "cause"
    )
    return (joining or wording.startswith("located")) and not general
