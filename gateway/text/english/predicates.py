"""One clause: its subject, its verb, and what the two say of its object."""

from dataclasses import dataclass, field

from gateway.text.english.mentions import Mention, is_entity, weaker
from gateway.text.english.quantities import add_count, add_measure
from gateway.text.english.statements import Collector
from gateway.text.english.units import Group
from gateway.text.english.verb_groups import Verb
from gateway.text.english.verb_wording import active, vouches
from gateway.text.extractor import ALSO_KNOWN_AS, Mood
from gateway.text.lexicon.words import people, places, verbs


def copula() -> Verb:
    return Verb("is", "be", "present")


@dataclass(slots=True, eq=False)
class Clause:
    collector: Collector
    subjects: Group
    mood: Mood
    verbs: list[Verb] = field(default_factory=list)
    # Has a verb that can stand alone, unlike "owned by Ada".
    finite: bool = False
    # What an ownerless role belongs to: Oslo in "Oslo, where the mayor is Berg".
    setting: Mention | None = None
    # The object that went before: Atlas in "Atlas, which Ada owns".
    gap: Group = field(default_factory=list)
    # A date that came before the subject, with its preposition.
    opening: tuple[str, Group] | None = None
    objects: Group = field(default_factory=list)
    # The latest phrase after the verb, and the preposition before it.
    last: Group = field(default_factory=list)
    preposition: str = ""

    @property
    def is_copular(self) -> bool:
        return bool(self.verbs) and self.verbs[0].base == "be"

    def act(self, verb: Verb) -> None:
        self.collector.has_verb = True
        self.collector.hedged |= verb.mood != "fact" or self.mood != "fact"
        self.verbs, self.objects, self.last, self.preposition = [verb], [], [], ""
        self.collector.is_ruled_out |= verb.mood != "fact" and verb.base in verbs.BEARING_ON
        if self.mood == "fact":
            verb.subjects = self.subjects
        self.collector.referents.note_action(self.subjects, verb.base, None)

    def take_object(self, group: Group) -> None:
        for verb in self.verbs:
            mood = weaker(self.mood, verb.mood)
            if verb.base == "be" or (verb.passive and verb.base in verbs.CALLING):
                self._equate(group, mood, "is" if verb.base == "be" else ALSO_KNOWN_AS)
            elif verb.base == "have" and any(member.count for member in group):
                for member in group:
                    add_count(self.collector, self.subjects, member, mood)
            elif verb.base not in ("do", "modal"):
                wording = f"was {verb.word}" if verb.passive else active(verb)
                # The "it" of "makes it easy" is nothing.
                acts_on = verb.base in verbs.RELATIONAL or verb.base in verbs.STEWARDING
                self.collector.sure &= acts_on or group[0].name != "it"
                self.collector.add(
                    self.subjects, wording, group, mood, vouched=vouches(verb, group)
                )
            self.collector.referents.note_action(self.subjects, verb.base, group[0])
        self.objects = self.last = group
        self.preposition = ""

    def role(self) -> tuple[Mention, Mention] | None:
        """The subject and its owner, if the subject is a role such as "Oslo's mayor"."""
        role = self.subjects[0] if self.subjects else None
        if role is None or role.kind != "term" or role.referent:
            return None
        owner = role.owner or self.setting or self.collector.referents.setting_for(role)
        return (role, owner) if owner else None

    def _equate(self, group: Group, mood: Mood, wording: str) -> None:
        role = self.role()
        subject = self.subjects[0].meant if self.subjects else None
        if subject and any(member.kind == "term" and member.describes_person for member in group):
            self.collector.referents.mark_person(subject)
        if subject and subject.name == "this" and mood == "fact":
            self.collector.referents.note_description_of_topic(group[0])
        for complement in group:
            self.collector.is_ruled_out |= mood != "fact" and complement.head in verbs.BEARING_ON
            if role and add_measure(self.collector, [role[1]], role[0], complement, mood):
                continue
            if role and (complement.kind != "term" or is_entity(complement)):
                self.collector.add_role([complement], *role, mood)
            elif complement.is_description:
                self._describe(complement, mood)
            elif complement.name.lower() in places.NATIONALITIES:
                self.collector.add(self.subjects, "has nationality", [complement], mood)
            elif subject and subject.kind == complement.kind == "name":
                self.collector.sure &= wording != "is" or not (
                    complement.words or complement.determiner in ("a", "an")
                )
                self.collector.add(self.subjects, wording, [complement], mood)

    def _describe(self, description: Mention, mood: Mood) -> None:
        office = description.describes_person or description.head in people.OFFICES
        if office and not description.partial:
            # "Oslo, where Berg is the mayor".
            description.owner = description.owner or self.setting
        self.collector.add_description(self.subjects, description, mood)
