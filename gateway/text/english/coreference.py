"""Who or what a pronoun, a short name or "the company" stands for, and what type each name has."""

from gateway.text.english.entity_types import (
    HEAD_TYPES,
    NOT_PERSONAL,
    could_be_person,
    evident_type,
)
from gateway.text.english.mentions import Mention, is_entity, is_institution
from gateway.text.extractor import DOCUMENT, UNTYPED
from gateway.text.lexicon import dictionary
from gateway.text.lexicon.words import grammar, nouns, people, places, verbs
from gateway.text.names import normalise

_MOST_SUBJECTS = 12
_NOT_NAMES = people.RANKS | grammar.FUNCTION_WORDS | {"jr.", "sr.", "iii"}
STAND_INS = nouns.STAND_INS | nouns.PLACE_KINDS | nouns.REPORTED
# In sentences. Further back than this, "it" is as likely to be nothing: "it seems best to wait".
_REACH_OF_IT = 2
_HAD_BY_A_PERSON = {*verbs.AGENTS, *nouns.PLACE_KINDS, "home", "hometown", "name", "employer"}
_PERSONAL = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}


class Referents:
    """Follows one text from its start."""

    def __init__(self) -> None:
        self.topic: Mention | None = None
        self.speaker: Mention | None = None  # who "I" is in this sentence
        # The text opened by defining its title, as an encyclopaedia does, and will keep to it.
        self.in_article = False
        self.subjects: list[Mention] = []
        self._topics: list[Mention] = []
        self._is_first_sentence = self.opens_topic = False
        self._sentences_since_focus = 0
        self._thing: Mention | None = None
        self._earlier_thing: Mention | None = None
        # What the current subject has acted on, and what the subject before it had.
        self._object: Mention | None = None
        self._earlier_object: Mention | None = None
        self._people: list[Mention] = []
        self._types: dict[str, str] = {}
        self._short_names: dict[str, Mention | None] = {}
        self._pronouns: dict[str, str] = {}
        self._kinds: dict[str, Mention] = {}

    @property
    def topic_thing(self) -> Mention | None:
        """What the section is about, if that is a thing and no document."""
        return self.topic if self.topic and self.topic.entity_type != DOCUMENT else None

    def set_subjects(self, topics: list[Mention]) -> None:
        """A heading, a row or a list item starts afresh, about the last of `topics`."""
        self._topics, topic = topics, topics[-1] if topics else None
        self.in_article = self.in_article and topic is self.topic
        self.topic = topic
        self._thing = self.topic_thing
        self._sentences_since_focus = 0
        self._earlier_thing = self._object = self._earlier_object = None
        self.subjects, self._people, self._kinds = [topic] if topic else [], [], {}
        if topic:
            self._meet(topic)
            self._kinds[topic.name.lower().rpartition(" ")[2]] = topic
            if could_be_person(topic) and not topic.doubtful and len(topic.name.split()) in (2, 3):
                first, *_, last = topic.name.split()
                if last.istitle():
                    self._short_names[last] = topic
                if not dictionary.is_ordinary(first) and not dictionary.is_ordinary(last):
                    self._short_names[first] = topic

    def next_sentence(self, *, is_first: bool, under_topic: bool) -> None:
        self._is_first_sentence, self.opens_topic = is_first, is_first and under_topic
        self._sentences_since_focus += 1
        if self._sentences_since_focus > _REACH_OF_IT and self._thing is not self.topic:
            self._thing = self._earlier_thing = self._object = self._earlier_object = None

    def return_to_topic(self) -> None:
        if self.topic and self._is_first_sentence:
            self._thing = self.topic_thing

    def setting_for(self, role: Mention) -> Mention | None:
        """Whose "the owner" or "our provider" is, when the sentence does not say."""
        if role.determiner == "our":
            return self.topic
        is_role = role.determiner == "the" and role.head in verbs.AGENTS
        return self._thing if is_role and self._thing is not role else None

    def type_of(self, label: str) -> str:
        return self._types.get(normalise(label)) or evident_type(label) or UNTYPED

    def is_person(self, mention: Mention) -> bool:
        return mention.kind == "name" and self._types.get(normalise(mention.name)) == "person"

    def resolve(self, mention: Mention, subjects: list[Mention]) -> None:
        """Sets `mention.referent`. An object is never one of its own clause's `subjects`."""
        if self.speaker and mention.determiner == "my" and _says_whose(mention):
            mention.owner = Mention("i", "pronoun")
        if mention.owner:
            self.resolve(mention.owner, [])
        topic = self.topic
        if mention.kind == "pronoun":
            mention.referent = self._antecedent(mention.name, [one.meant for one in subjects])
            mention.ambiguous = not subjects and self._has_a_rival(mention)
        elif topic and mention.name.lower() == topic.name.lower() and not mention.entity_type:
            mention.referent = topic
        elif mention.kind == "name":
            self._resolve_name(mention)
        elif len(mention.words) == 1 and mention.determiner in ("the", "this"):
            # "This workflow", just under a heading, can be nothing else.
            points = mention.determiner == "this" and self._is_first_sentence
            points &= mention.head not in nouns.VAGUE
            if (points or mention.head in STAND_INS) and not mention.partial:
                known = self._kinds.get(mention.words[0])
                # "This project" is the text's own, unless another was only just spoken of.
                is_near = mention.determiner == "the" or known in (self._thing, self._object)
                mention.referent = (known if is_near else None) or self._topic_as(mention) or known
        elif mention.head in nouns.STAND_INS and is_entity(mention) and not self.in_article:
            self._kinds[mention.head] = mention

    def _resolve_name(self, mention: Mention) -> None:
        name = mention.name.lower()
        if mention.referent is None:
            # "The Institute", after its full name.
            known = self._kinds.get(name) if mention.determiner == "the" else None
            full = self._short_names.get(mention.name)
            # "Dr. Berg" is not the "Lady Berg" of the same text.
            has_another_title = (
                mention.words and full and full.name.lower().split()[0] in people.RANKS
            )
            mention.referent = known or (None if has_another_title else full)
        self._meet(mention.meant)
        self.describe(mention, mention)
        if " " in name and name not in places.COUNTRIES:
            head = name.partition(" of ")[0].rpartition(" ")[2]
            if head in STAND_INS or head in NOT_PERSONAL:
                self._kinds[head] = mention.meant

    def describe(self, mention: Mention, description: Mention) -> None:
        """Learns from "Ada is an engineer" or "the tool Vim"."""
        named = mention.meant
        if named.kind != "name" or not description.words:
            return
        if not (self.in_article and self._kinds.get(description.head) is self.topic):
            self._kinds[description.head] = named
        if description.describes_person:
            self.mark_person(named)
        elif description.head in HEAD_TYPES:
            self._types.setdefault(normalise(named.name), HEAD_TYPES[description.head])

    def note_description_of_topic(self, description: Mention) -> None:
        """After "This is the nightly workflow", "this workflow" is still what the title names."""
        if self._is_first_sentence and self._thing is self.topic and self.topic:
            self._kinds[description.head] = self.topic

    def note_subjects(self, subjects: list[Mention]) -> None:
        if subjects[0].meant is self.speaker:  # who is never "he" or "she"
            self.subjects, self._object, self._earlier_object = [], None, self._object
            return
        self.subjects = [subject.meant for subject in subjects[:_MOST_SUBJECTS]]
        self._object, self._earlier_object = None, self._object
        first = self.subjects[0]
        if self.is_person(first):
            self._people = [one for one in self._people if one is not first] + [first]
        elif first.kind == "name" or (
            first.kind == "term" and not first.owner and first.head not in verbs.AGENTS
        ):
            # Even a subject that is no entity takes the next "it": "The outage was long. It..."
            self._focus(first)

    def note_action(self, subjects: list[Mention], verb: str, target: Mention | None) -> None:
        if not subjects:
            return
        subject = subjects[0].meant
        if verb in verbs.HUMAN and could_be_person(subject):
            self.mark_person(subject)
        if target is None or target.kind in ("date", "number") or self.is_person(target.meant):
            return
        self._object = target.meant
        human = subjects[0].meant is self.speaker or subject.kind == "pronoun"
        human = human or subject.head in nouns.GROUPS or self.is_person(subject)
        steward = verb in verbs.STEWARDING and subject.kind == "name" and target.kind == "term"
        if human or (steward and subject is not self.topic):
            self._focus(target.meant)

    def mark_person(self, mention: Mention) -> None:
        if mention.kind != "name" or mention is self.speaker:
            return
        self._types[normalise(mention.name)] = "person"
        if mention not in self._people:
            self._people = [*self._people[-3:], mention]
        if self._thing is mention:
            self._thing = self._earlier_thing
        self.add_short_names(mention.name, mention)

    def short_names_of(self, name: str) -> list[str]:
        parts = name.split()
        known = ((part, self._short_names.get(part)) for part in parts[:1] + parts[-1:])
        return [part for part, full in known if full and full.name == name]

    def add_short_names(self, name: str, mention: Mention) -> None:
        parts = name.partition(",")[0].partition(" of ")[0].split()
        surname = " ".join(parts[-2:])
        parts = [part for part in parts if len(part) > 2 and part.lower() not in _NOT_NAMES]
        shorts = {parts[0], parts[-1], surname[0].upper() + surname[1:]} if parts else set()
        for short in shorts - {mention.name}:
            known = self._short_names.get(short, mention)
            if mention is self.topic or (known and known.name == mention.name):
                self._short_names[short] = mention
            elif known is not self.topic:
                # A name that two people share stands for neither.
                self._short_names[short] = None

    def _meet(self, mention: Mention) -> None:
        key = normalise(mention.name)
        found = mention.entity_type or self._types.get(key) or evident_type(mention.name)
        if found:
            self._types[key] = found
        if found == "person":
            self.mark_person(mention)

    def _focus(self, thing: Mention) -> None:
        self._sentences_since_focus = 0
        if thing is not self._thing:
            self._thing, self._earlier_thing = thing, self._thing

    def _topic_as(self, term: Mention) -> Mention | None:
        """The nearest subject that "this service" or "the outage" can be."""
        is_event = term.head in nouns.REPORTED
        if term.head in nouns.PLACE_KINDS or term.words[0] != term.head:
            return None
        for topic in reversed(self._topics):
            last = topic.name.lower().rpartition(" ")[2]
            if is_event:
                fits = topic.entity_type == DOCUMENT or term.head in topic.name.lower()
            elif term.head in nouns.GROUPS or last in nouns.GROUPS:
                fits = last == term.head or (term.determiner == "this" and last not in nouns.GROUPS)
            else:
                fits = topic.entity_type != DOCUMENT and not self.is_person(topic)
            if fits:
                return topic
        return None

    def _antecedent(self, pronoun: str, excluded: list[Mention]) -> Mention | None:
        if pronoun in ("i", "me", "myself"):
            return self.speaker
        if pronoun == "this" and self.opens_topic:
            return self._thing
        if pronoun in ("it", "its"):
            return self._it(excluded)
        if pronoun in ("they", "their") and len(self.subjects) == 1:
            only = self.subjects[0]
            is_a_body = only is self.topic and is_institution(only)
            return (
                only if only.name.endswith("s") or only.head in nouns.GROUPS or is_a_body else None
            )
        if pronoun not in _PERSONAL:
            return None
        for person in self._candidates():
            if person not in excluded and self._pronoun_of(person) in ("", _PERSONAL[pronoun]):
                self._pronouns[person.name] = _PERSONAL[pronoun]
                self.mark_person(person)
                return person
        return None

    def _it(self, subjects: list[Mention]) -> Mention | None:
        topic = self.topic if self.in_article and not self._is_about_person() else None
        things = (topic, self._object if subjects else None, self._thing, self._earlier_thing)
        thing = next((one for one in things if one and one not in subjects), None)
        # In "Atlas uses Redis. Hermes calls it" it may be either, so it is neither.
        rivalled = subjects and self._earlier_object not in (None, thing)
        return None if rivalled and thing not in (topic, self._object) else thing

    def _has_a_rival(self, pronoun: Mention) -> bool:
        """Whether "it" could be the last object too. A text keeps to its topic, though."""
        rival, meant = self._object, pronoun.referent
        is_open = pronoun.name in ("it", "its") and meant not in (rival, self.topic)
        return is_open and rival is not None and is_entity(rival)

    def _is_about_person(self) -> bool:
        return self.topic is not None and self.is_person(self.topic)

    def _candidates(self) -> list[Mention]:
        """Who "he" or "she" may be, likeliest first."""
        near = [one for one in (*self.subjects[:1], self.topic) if one and could_be_person(one)]
        if self._is_about_person():
            # A biography keeps to its subject, past a film's title or "her father, Olav,".
            near = [one for one in near if self.is_person(one) and not one.owner]
        return [*near, *reversed(self._people)]

    def _pronoun_of(self, person: Mention) -> str:
        first = person.name.partition(" ")[0].lower()
        is_she = first in people.SHE_NAMES or first.rstrip(".") in ("mrs", "lady")
        usual = "she" if is_she else "he" if first in people.HE_NAMES else ""
        return self._pronouns.get(person.name, usual)


def _says_whose(mention: Mention) -> bool:
    """As "my sister Ana" and "my home" do. "My laptop" and "my team" can be entities themselves."""
    if mention.owner or not mention.words:
        return False
    if mention.kind == "name" or mention.describes_person:
        return True
    return mention.head in _HAD_BY_A_PERSON
