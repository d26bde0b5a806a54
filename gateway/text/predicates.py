"""One clause: joins its subject to each phrase that follows its verb."""

from dataclasses import dataclass, field

from gateway.text.inflection import participle, past, present, singular
from gateway.text.mentions import Mention, Mood, is_entity, weaker
from gateway.text.relations import relation_name
from gateway.text.statements import Ledger, role_words
from gateway.text.units import Group, Verb
from gateway.text.vocabulary import RELATIONS
from gateway.text.words import grammar, nouns, places, verbs

# These set a scene; they do not tie the subject to what follows.
_LOOSE_PREPOSITIONS = frozenset(
    {"despite", "like", "during", "per", "vs", "versus", "unlike", "than", "except", "throughout"}
)


def copula(mood: Mood = "fact") -> Verb:
    return Verb("is", "be", "present", mood)


@dataclass(slots=True, eq=False)
class Clause:
    ledger: Ledger
    subjects: Group
    mood: Mood
    verbs: list[Verb] = field(default_factory=list)
    # Has a verb of its own that can stand alone, unlike "owned by Ada".
    finite: bool = False
    # What an ownerless role belongs to: Oslo in "Oslo, where the mayor is Berg".
    setting: Mention | None = None
    # The object that went before: Atlas in "Atlas, which Ada owns".
    gap: Group = field(default_factory=list)
    objects: Group = field(default_factory=list)
    # The latest phrase after the verb, and the preposition before it.
    last: Group = field(default_factory=list)
    preposition: str = ""

    def act(self, verb: Verb) -> None:
        self.verbs, self.objects, self.last, self.preposition = [verb], [], [], ""
        self.ledger.referents.note_action(self.subjects, verb.base, None)

    def take_object(self, group: Group) -> None:
        for verb in self.verbs:
            mood = weaker(self.mood, verb.mood)
            if verb.base == "be" or (verb.passive and verb.base in verbs.CALLING):
                self._equate(group, mood, "is" if verb.base == "be" else "also known as")
            elif verb.base not in ("do", "modal"):
                wording = f"was {verb.word}" if verb.passive else _active(verb)
                self.ledger.add(
                    self.subjects, wording, group, mood, vouched=_vouches(verb, group[0])
                )
            self.ledger.referents.note_action(self.subjects, verb.base, group[0])
        self.objects = self.last = group
        self.preposition = ""

    def take_prepositional(self, preposition: str, group: Group) -> None:
        previous = self.last or ([] if self.verbs else self.subjects)
        if preposition in ("except", "without") or preposition in _LOOSE_PREPOSITIONS:
            pass
        elif previous and self._modifies(previous[-1], preposition, group):
            pass
        else:
            for verb in self.verbs:
                self._complete(verb, preposition, group)
        self.last, self.preposition = group, preposition

    def _equate(self, group: Group, mood: Mood, wording: str) -> None:
        role = self.subjects[0] if self.subjects else None
        owner = role and role.kind == "term" and not role.referent and (role.owner or self.setting)
        for complement in group:
            if (
                role
                and owner
                and (
                    complement.kind != "term"
                    or is_entity(complement, linked=role.head in verbs.AGENTS)
                )
            ):
                self.ledger.add_role([complement], role, owner, mood)
            elif complement.kind == "term":
                self.ledger.add_description(
                    self.subjects, complement, weaker(mood, complement.mood)
                )
            elif complement.name.lower() in places.NATIONALITIES:
                self.ledger.add(self.subjects, "has nationality", [complement], mood)
            elif role and role.meant.kind == complement.kind == "name":
                self.ledger.add(self.subjects, wording, [complement], mood)

    def _modifies(self, noun: Mention, preposition: str, group: Group) -> bool:
        """Ties the phrase to the noun before it, as in "the Oslo office of Acme", if it fits."""
        target = group[0]
        if not self.verbs and noun.kind == "term" and not is_entity(noun.meant):
            if noun.owner is None or noun.owner.kind == "term" and not is_entity(noun.owner):
                noun.partial = True
                if noun.head == "name" and target.kind == "term":
                    noun.words = target.words
                    target.partial = True
                noun.owner, noun.owner_preposition = (
                    target,
                    "of" if preposition in ("of", "in", "for", "at") else preposition,
                )
            return True
        if target.kind == "date" or not is_entity(noun) or noun.kind == "date":
            return not self.verbs
        if (
            self.verbs
            and self.verbs[0].base == "be"
            and noun in self.objects
            and noun.kind == "term"
        ):
            return False
        placing = any(verb.base in verbs.PLACING for verb in self.verbs)
        situated = preposition in ("in", "at") and target.meant.kind == "name" and not placing
        if (
            situated
            and not self.ledger.referents.is_person(noun.meant)
            and (not self.verbs or _is_place(noun, self.preposition))
        ):
            self.ledger.add([noun], "located in", group, self.mood)
            return True
        if preposition == "of" and noun.kind == "term":
            self.ledger.add(group, "has", [noun], self.mood)
        elif preposition == "of" or not self.verbs:
            self.ledger.add([noun], "", group, self.mood)
        return preposition == "of" or not self.verbs

    def _complete(self, verb: Verb, preposition: str, group: Group) -> None:
        mood = weaker(self.mood, verb.mood)
        noun = self._carrier(preposition)
        if (
            preposition == "by"
            and verb.form == "past"
            and not noun
            and (verb.passive or not self.objects)
        ):
            self.ledger.add(
                group,
                _active(verb),
                self.subjects,
                mood,
                vouched=_vouches(verb, group[0], *self.subjects),
            )
        elif noun:
            self._complete_through(verb, noun, preposition, group, weaker(mood, noun.mood))
        elif preposition == "of" and self.last:
            return
        elif verb.base == "be":
            wording = (
                "located in"
                if preposition in ("in", "at") and group[0].kind != "date"
                else f"is {preposition}"
            )
            self.ledger.add(self.subjects, wording, group, mood)
        elif (
            self.objects
            and verb.base in verbs.PLACING
            and not verb.passive
            and preposition in ("in", "on", "to", "into", "at", "from")
        ):
            self.ledger.add(self.objects, f"{participle(verb.base)} {preposition}", group, mood)
        else:
            word = verb.word if verb.passive else _active(verb)
            wording = f"{word} {preposition}"
            direct = not self.last or (self.preposition == preposition and not self.objects)
            naming = f"{verb.base} {preposition}" in verbs.NAMING_PHRASES
            vouched = (
                direct and _vouches(verb, group[0]) and preposition in grammar.LINKING_PREPOSITIONS
            )
            if naming:
                for member in group:
                    member.entity_type = (
                        "concept"
                        if member.kind == "term"
                        and member.head not in nouns.VAGUE
                        and not member.partial
                        else member.entity_type
                    )
            aside = (
                bool(self.last)
                and relation_name(word) in RELATIONS
                and preposition in ("for", "as")
            )
            self.ledger.add(self.subjects, wording, group, mood, vouched=vouched, link=not aside)
            if not self.last:
                self.ledger.referents.note_action(self.subjects, verb.base, group[0])

    def _carrier(self, preposition: str) -> Mention | None:
        """A plain noun that belongs in the wording: "member" in "is a member of"."""
        noun = self.last[-1] if self.last else None
        if noun is None or noun.kind != "term" or noun.referent:
            return None
        if self.preposition:
            tied = preposition == "of" or (preposition == "by" and noun.determiner in ("a", "an"))
            return noun if tied else None
        if self.verbs[0].base == "be":
            return noun
        vouched = _vouches(self.verbs[0], noun) and (len(noun.words) > 1 or bool(noun.determiner))
        return (
            None
            if is_entity(noun, linked=vouched) or (preposition == "by" and self.verbs[0].passive)
            else noun
        )

    def _complete_through(
        self, verb: Verb, noun: Mention, preposition: str, group: Group, mood: Mood
    ) -> None:
        if verb.base == "be" and not self.preposition:
            for role in self.last:
                if role.kind == "term" and (role is noun or preposition == "of"):
                    wording = f"{role_words(role)} {preposition}"
                    vouched = role.head in verbs.AGENTS or relation_name(wording) in RELATIONS
                    self.ledger.add(self.subjects, wording, group, mood, vouched=vouched)
            return
        word = verb.word if verb.passive else _active(verb)
        if self.preposition == "as" or verb.base == "become":
            word = ""
        elif self.preposition:
            word = f"{word} {self.preposition}"
        self.ledger.add(
            self.subjects, f"{word} {noun.words[-1]} {preposition}".strip(), group, mood
        )
        if not self.preposition and verb.base in verbs.RELATIONAL and preposition != "of":
            self.ledger.add(self.subjects, f"{word} {preposition}", group, mood, link=False)
            if any(is_entity(member) for member in group) and relation_name(word) not in RELATIONS:
                noun.partial = True


def _is_place(noun: Mention, preposition: str) -> bool:
    last = singular(noun.meant.name.lower().rpartition(" ")[2])
    if last in nouns.PLACES or last in nouns.ORGANISATIONS:
        return True
    return noun.meant.kind == "name" and preposition in ("in", "at", "of")


def _active(verb: Verb) -> str:
    """The verb as a link names it: "maintains" for "is maintained by" and "are maintaining"."""
    if verb.base == "have":
        return "has"
    if verb.base not in verbs.PLAIN and verb.base not in verbs.ALSO_NOUNS:
        return present(verb.base) if verb.form == "base" else verb.word
    lasting = verb.base in verbs.RELATIONAL and verb.passive and verb.word != "written"
    if verb.form == "past" and not verb.tensed and lasting:
        return present(verb.base)
    if verb.in_past or (verb.form == "past" and verb.base not in verbs.RELATIONAL | verbs.ONGOING):
        return past(verb.base)
    return present(verb.base)


def _vouches(verb: Verb, *ends: Mention) -> bool:
    if verb.base in verbs.RELATIONAL:
        return True
    return verb.base != "have" and any(
        len(end.words) > 1 and end.determiner in ("the", "our") and verb.base in verbs.STEWARDING
        for end in ends
    )
