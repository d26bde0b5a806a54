"""One clause: joins its subject to each phrase that follows its verb."""

from dataclasses import dataclass, field

from gateway.text.inflection import participle, past, present
from gateway.text.mentions import Mention, Mood, is_entity, is_institution, weaker
from gateway.text.relations import relation_name
from gateway.text.statements import UNWORDED, Ledger, role_words
from gateway.text.units import Group, Verb
from gateway.text.vocabulary import RELATIONS
from gateway.text.words import grammar, nouns, people, places, verbs


def copula() -> Verb:
    return Verb("is", "be", "present")


@dataclass(slots=True, eq=False)
class Clause:
    ledger: Ledger
    subjects: Group
    mood: Mood
    verbs: list[Verb] = field(default_factory=list)
    # Has a verb that can stand alone, unlike "owned by Ada".
    finite: bool = False
    # What an ownerless role belongs to: Oslo in "Oslo, where the mayor is Berg".
    setting: Mention | None = None
    # The object that went before: Atlas in "Atlas, which Ada owns".
    gap: Group = field(default_factory=list)
    opening: tuple[str, Group] | None = None
    # The place or body that the latest "in Oslo" told of.
    situated: Mention | None = None
    objects: Group = field(default_factory=list)
    # The latest phrase after the verb, and the preposition before it.
    last: Group = field(default_factory=list)
    preposition: str = ""

    @property
    def is_copular(self) -> bool:
        return bool(self.verbs) and self.verbs[0].base == "be"

    def finish(self) -> None:
        """Gives the verb the date that opened the sentence: "In 1999, Ada founded Acme"."""
        if self.verbs and self.opening and not self.is_copular:
            self.last, self.preposition = self.objects, ""
            self._complete(self.verbs[-1], *self.opening)
            self.opening = None

    def act(self, verb: Verb) -> None:
        self.finish()
        self.ledger.has_verb = True
        self.ledger.hedged |= verb.mood != "fact" or self.mood != "fact"
        self.verbs, self.objects, self.last, self.preposition = [verb], [], [], ""
        self.ledger.referents.note_action(self.subjects, verb.base, None)

    def take_object(self, group: Group) -> None:
        for verb in self.verbs:
            mood = weaker(self.mood, verb.mood)
            if verb.base == "be" or (verb.passive and verb.base in verbs.CALLING):
                self._equate(group, mood, "is" if verb.base == "be" else "also known as")
            elif verb.base not in ("do", "modal"):
                wording = f"was {verb.word}" if verb.passive else _active(verb)
                self.ledger.add(self.subjects, wording, group, mood, vouched=_vouches(verb, group))
            self.ledger.referents.note_action(self.subjects, verb.base, group[0])
        self.objects = self.last = group
        self.preposition = ""

    def take_prepositional(self, preposition: str, group: Group) -> None:
        self.situated = self.last[-1] if self.last and preposition == "in" else None
        if preposition in grammar.LOOSE_PREPOSITIONS:
            pass
        elif not self.verbs:
            if self.subjects:
                self._modify_subject(preposition, group)
            elif group[0].kind == "date" and preposition in ("in", "on"):
                self.opening = preposition, group
        elif not (self.last and self._modify_object(preposition, group)):
            for verb in self.verbs:
                self._complete(verb, preposition, group)
        self.last, self.preposition = group, preposition

    def _role(self) -> tuple[Mention, Mention] | None:
        """The subject and its owner, if the subject is a role such as "Oslo's mayor"."""
        role = self.subjects[0] if self.subjects else None
        if role is None or role.kind != "term" or role.referent:
            return None
        owner = role.owner or self.setting or self.ledger.referents.setting_for(role)
        return (role, owner) if owner else None

    def _equate(self, group: Group, mood: Mood, wording: str) -> None:
        role = self._role()
        subject = self.subjects[0].meant if self.subjects else None
        for complement in group:
            if role and (complement.kind != "term" or is_entity(complement)):
                self.ledger.add_role([complement], *role, mood)
            elif complement.kind == "term" or (
                complement.words and complement.determiner in ("a", "an")
            ):
                if complement.describes_person or complement.head in people.OFFICES:
                    complement.owner = complement.owner or (
                        None if complement.partial else self.setting
                    )
                self.ledger.add_description(self.subjects, complement, mood)
            elif complement.name.lower() in places.NATIONALITIES:
                self.ledger.add(self.subjects, "has nationality", [complement], mood)
            elif subject and subject.kind == complement.kind == "name":
                self.ledger.add(self.subjects, wording, [complement], mood)

    def _modify_subject(self, preposition: str, group: Group) -> None:
        """ "The mayor of Oslo", "the office in Oslo", "Ada of Acme"."""
        subject, noun, target = self.subjects[-1], (self.last or self.subjects)[-1], group[0]
        if subject.kind == "term" and not is_entity(subject):
            if subject.owner is None or not is_entity(subject.owner):
                if subject.head == "name" and target.kind == "term":
                    subject.words = target.words
                subject.owner, subject.partial = target.owner or target, True
                return
        if target.kind == "date" or not is_entity(noun):
            return
        placed = preposition in ("in", "at") and not self.ledger.referents.is_person(noun.meant)
        self.ledger.add([noun], "located in" if placed else UNWORDED, group, self.mood)

    def _modify_object(self, preposition: str, group: Group) -> bool:
        """Ties the phrase to the noun before it rather than to the verb, if that fits."""
        noun, target = self.last[-1], group[0].meant
        if target.kind == "date" or noun.kind == "date" or not is_entity(noun):
            return False
        if self.is_copular and noun in self.objects and noun.kind == "term":
            return False
        if preposition == "of":
            self.ledger.add([noun], UNWORDED, group, self.mood)
            return True
        if preposition not in ("in", "at") or target.kind != "name":
            return False
        if self.ledger.referents.is_person(noun.meant) or not _is_place(noun, self.preposition):
            return False
        self.ledger.add([noun], "located in", group, self.mood)
        return True

    def _complete(self, verb: Verb, preposition: str, group: Group) -> None:
        mood = weaker(self.mood, verb.mood)
        if noun := self._carrier(preposition):
            self._complete_through(verb, noun, preposition, group, weaker(mood, noun.mood))
        elif preposition == "by" and verb.form == "past" and (verb.passive or not self.objects):
            vouched = _vouches(verb, group + self.subjects)
            self.ledger.add(group, _active(verb), self.subjects, mood, vouched=vouched)
        elif preposition == "of" and self.last and verb.base != "die":
            return
        elif verb.base == "have" and self.last:
            self.ledger.add(
                self.subjects, UNWORDED, [one for one in group if one.kind != "date"], mood
            )
        elif verb.base == "be":
            self._locate(preposition, group, mood)
        elif self.objects and _befalls_object(verb, preposition, group[0]):
            wording = f"{participle(verb.base)} {preposition}"
            self.ledger.add(self.objects, wording, group, mood)
        else:
            self._complete_verb(verb, preposition, group, mood)

    def _locate(self, preposition: str, group: Group, mood: Mood) -> None:
        role = self._role()
        if self.objects:
            if group[0].kind != "date":
                self.ledger.add(self.subjects, UNWORDED, group, mood)
        elif role:
            self.ledger.add_role(group, *role, mood)
        elif preposition in ("in", "at") and group[0].kind != "date":
            self.ledger.add(self.subjects, "located in", group, mood)
        else:
            self.ledger.add(self.subjects, f"is {preposition}", group, mood)

    def _complete_verb(self, verb: Verb, preposition: str, group: Group, mood: Mood) -> None:
        word = _as_used(verb)
        if verb.passive and verb.base in verbs.SENDING and preposition in ("to", "from"):
            word = f"is {word}"
        if f"{verb.base} {preposition}" in verbs.NAMING_PHRASES:
            for member in group:
                if member.kind == "term" and member.head not in nouns.VAGUE and not member.partial:
                    member.entity_type = "concept"
        direct = not self.last and preposition in grammar.LINKING_PREPOSITIONS
        # In "uses Redis for sessions" the link is to Redis; the rest is its purpose.
        purpose = self.last and preposition in ("for", "as") and relation_name(word) in RELATIONS
        vouched = (
            direct and _vouches(verb, group)
        ) or f"{verb.base} {preposition}" in verbs.TENDING
        self.ledger.add(
            self.subjects, f"{word} {preposition}", group, mood, vouched=vouched, link=not purpose
        )
        if not self.last and (verb.base == "work" or verb.base in verbs.STEWARDING):
            self.ledger.referents.note_action(self.subjects, verb.base, group[0])

    def _carrier(self, preposition: str) -> Mention | None:
        """A plain noun that belongs in the wording: "member" in "is a member of"."""
        noun, verb = self.last[-1] if self.last else None, self.verbs[0]
        if noun is None or noun.kind != "term" or noun.referent or noun.entity_type:
            return None
        if self.preposition:
            tied = preposition == "of" or (preposition == "by" and noun.determiner in ("a", "an"))
            return noun if tied else None
        if self.is_copular:
            return noun
        vouched = _vouches(verb, [noun]) and (len(noun.words) > 1 or bool(noun.determiner))
        agent = preposition == "by" and verb.passive
        return None if agent or is_entity(noun, linked=vouched) else noun

    def _complete_through(
        self, verb: Verb, noun: Mention, preposition: str, group: Group, mood: Mood
    ) -> None:
        if self.preposition == "as" or (verb.base in ("be", "become") and not self.preposition):
            for role in self.last:
                if role is noun or (role.kind == "term" and preposition == "of"):
                    wording = f"{role_words(role)} {preposition}"
                    vouched = role.head in verbs.AGENTS or relation_name(wording) in RELATIONS
                    self.ledger.add(self.subjects, wording, group, mood, vouched=vouched)
            return
        word = _as_used(verb)
        if verb.base == "have" and preposition == "of":
            self.ledger.add(self.subjects, f"has {role_words(noun)}", group, mood)
            return
        wording = " ".join(filter(None, (word, self.preposition, noun.words[-1], preposition)))
        self.ledger.add(self.subjects, wording, group, mood, vouched=wording in verbs.TENDING)
        if not self.preposition and verb.base in verbs.RELATIONAL and preposition != "of":
            self.ledger.add(self.subjects, f"{word} {preposition}", group, mood, link=False)
            noun.partial = is_entity(group[0]) and relation_name(word) not in RELATIONS


def _befalls_object(verb: Verb, preposition: str, target: Mention) -> bool:
    """In "Ada founded Acme in 1999" the year is Acme's; in "Ada joined Acme in 1999", hers."""
    if verb.passive or not verb.in_past or verb.base not in verbs.PLAIN | verbs.ALSO_NOUNS:
        return False
    if target.kind == "date":
        return verb.base not in verbs.OF_THE_SUBJECT
    return verb.base in verbs.PLACING and preposition in ("in", "on", "to", "into", "at", "from")


def _is_place(noun: Mention, preposition: str) -> bool:
    return is_institution(noun) or (noun.meant.kind == "name" and preposition in ("in", "at", "of"))


def _as_used(verb: Verb) -> str:
    return verb.word + verb.particle if verb.passive else _active(verb)


def _active(verb: Verb) -> str:
    """The verb as a link names it: "maintains" for "is maintained by" and "are maintaining"."""
    return _active_form(verb) + verb.particle


def _active_form(verb: Verb) -> str:
    if verb.base == "have":
        return "has"
    if verb.base not in verbs.PLAIN and verb.base not in verbs.ALSO_NOUNS:
        return present(verb.base) if verb.form == "base" else verb.word
    lasting = verb.base in verbs.ONGOING or (
        verb.base in verbs.RELATIONAL and verb.word != "written"
    )
    if verb.passive and lasting and not (verb.tensed and verb.in_past):
        return present(verb.base)
    return past(verb.base) if verb.in_past or verb.form == "past" else present(verb.base)


def _vouches(verb: Verb, ends: Group) -> bool:
    """Whether the verb is reason enough to make entities of plain nouns."""
    if verb.base in verbs.RELATIONAL:
        return True
    compound = any(len(end.words) > 1 and end.determiner in ("the", "our") for end in ends)
    return compound and verb.base in verbs.STEWARDING
