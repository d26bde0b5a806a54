"""What a sentence says about two things, and the statements that need no verb."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gateway.text.dates import readings
from gateway.text.mentions import Mention, Mood, is_entity, weaker
from gateway.text.referents import Referents, could_be_person
from gateway.text.units import Unit, tag_of, word_of
from gateway.text.words import people, places, verbs

# Two long lists would otherwise give a statement for every pair.
_MOST_IN_A_SENTENCE = 200
_SHORTEST_LIFE = 15


class Statement(NamedTuple):
    subject: Mention
    wording: str
    target: Mention
    mood: Mood
    # Worth a link in a graph; the others only serve to check claims.
    link: bool


@dataclass(slots=True)
class _Draft:
    # Lists, because the subject of "Born in Oslo, she..." is filled in afterwards.
    subjects: list[Mention]
    wording: str
    targets: list[Mention]
    mood: Mood
    vouched: bool
    link: bool


@dataclass(slots=True)
class Ledger:
    """Collects the statements of one sentence."""

    referents: Referents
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
        self._drafts.append(_Draft(subjects, wording, targets, mood, vouched, link))

    def statements(self) -> list[Statement]:
        found: list[Statement] = []
        for draft in self._drafts:
            for subject in draft.subjects:
                for target in draft.targets:
                    if len(found) == _MOST_IN_A_SENTENCE:
                        return found
                    found.append(_settle(draft, subject, target))
        return found

    def add_role(self, holders: list[Mention], role: Mention, owner: Mention, mood: Mood) -> None:
        """ "Ada is the owner of Atlas", however the sentence put it."""
        wording = f"{role_words(role)} {role.owner_preposition}"
        if role.kind == "term":
            mood = weaker(mood, role.mood)
        self.add(holders, wording, [owner], mood, vouched=role.head in verbs.AGENTS)

    def add_inner(self, mention: Mention, mood: Mood) -> None:
        """What a phrase says within itself: "her father Olav", "Acme's Oslo office"."""
        owner = mention.owner
        if owner:
            self.add_inner(owner, mood)
        if mention.kind == "name" and mention.words:
            self.add_description([mention], mention, mood)
        elif owner and owner.kind != "pronoun":
            self.add([owner], "has", [mention], mood, link=mention.kind == "name")

    def add_description(self, subjects: list[Mention], description: Mention, mood: Mood) -> None:
        """What "a Danish engineer" or "Ada's manager" says about the one it describes."""
        if description.mood == "unsure":
            mood = "unsure"
        for subject in subjects:
            self.referents.describe(subject, description)
        kind = Mention(" ".join(description.words), "term", description.words)
        kinds = [kind, Mention(description.head, "term")][: len(description.words)]
        self.add(subjects, "is a", kinds, mood, link=False)
        if description.owner:
            self.add_role(subjects, description, description.owner, mood)
        elif description.modifier and _is_position(description):
            self.add_role(subjects, description, description.modifier, mood)
        personal = description.describes_person or description.head in people.AMBIGUOUS_OCCUPATIONS
        if description.nationality and (personal or self._are_people(subjects)):
            countries = [Mention(part, "name") for part in description.nationality.split("-")]
            self.add(subjects, "has nationality", countries, mood)

    def _are_people(self, subjects: list[Mention]) -> bool:
        return any(self.referents.is_person(subject.meant) for subject in subjects)

    def add_lifespan(self, person: Mention, units: list[Unit], mood: Mood) -> bool:
        """Reads the brackets of "Ada (London, 1815 – 1852)"; false if they hold something else."""
        dashes = [index for index in range(len(units)) if tag_of(units, index) == "-"]
        if not dashes or not could_be_person(person):
            return False
        start = max((i + 1 for i in range(dashes[-1]) if word_of(units, i) == ";"), default=0)
        birth, death = (
            _when_and_where(units[start : dashes[-1]]),
            _when_and_where(units[dashes[-1] :]),
        )
        days = [readings(one.name) for one in (*birth, *death) if one.kind == "date"]
        years = [day[0].year for day in days if day]
        exact = any(day and day[0].day for day in days)
        if not years or (len(years) > 1 and years[-1] - years[0] < _SHORTEST_LIFE):
            return False
        if not (exact or self.referents.is_person(person)):
            return False
        self.referents.mark_person(person)
        for verb, facts in (("born", birth), ("died", death)):
            for fact in facts:
                self.add([person], f"{verb} {'on' if _is_day(fact) else 'in'}", [fact], mood)
        return True


def _is_day(mention: Mention) -> bool:
    return mention.kind == "date" and any(day.day for day in readings(mention.name))


def _when_and_where(units: list[Unit]) -> list[Mention]:
    """The date, and a place written just before it or after "in"."""
    facts = []
    for index, unit in enumerate(units):
        if not isinstance(unit, list):
            continue
        leads = (
            index <= 1 and word_of(units, index + 1) == "," and tag_of(units, index - 1) != "verb"
        )
        if unit[0].kind == "date" or (
            unit[0].kind == "name" and (leads or word_of(units, index - 1) == "in")
        ):
            facts.append(unit[0])
    return facts if any(fact.kind == "date" for fact in facts) else []


def _is_position(description: Mention) -> bool:
    head = description.head
    return head in people.POSITIONS or head in people.HONORIFICS or head in verbs.AGENTS


def role_words(role: Mention) -> str:
    """The noun, with the one before it where the two are a unit: "vice president"."""
    last = role.words[-1]
    if role.describes_person or role.head in verbs.AGENTS or len(role.words) == 1:
        return last
    before = role.words[-2]
    plain = before.isalpha() and before not in places.NATIONALITIES and not role.modifier
    return f"{before} {last}" if plain and last not in ("part", "member") else last


def _settle(draft: _Draft, subject: Mention, target: Mention) -> Statement:
    mood = draft.mood
    for end in (subject, target):
        mood = weaker(mood, end.mood)
    if mood == "fact" and (subject.alternative or target.alternative):
        mood = "unsure"
    # A compound such as "invoice run" is a subject worth keeping beside any sure entity.
    compound = len(subject.meant.words) > 1 and subject.meant.determiner in ("the", "our")
    link = (
        draft.link
        and is_entity(subject, linked=draft.vouched or compound)
        and is_entity(target, linked=draft.vouched)
    )
    return Statement(subject, draft.wording, target, mood, link)
