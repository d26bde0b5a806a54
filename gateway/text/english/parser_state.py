"""Where the reading of a sentence has got to: the next unit, and the clauses still open."""

from gateway.text.english.predicates import Clause
from gateway.text.english.prepositions import attach_opening
from gateway.text.english.statements import Collector
from gateway.text.english.units import Group, Unit, tag_of, word_of
from gateway.text.english.verb_groups import Verb
from gateway.text.extractor import Mood
from gateway.text.lexicon.words import verbs


class ParserState:
    def __init__(self, units: list[Unit], collector: Collector, mood: Mood, depth: int = 0) -> None:
        self.units = units
        self.collector = collector
        self.referents = collector.referents
        self.mood = mood
        # How many brackets enclose these units.
        self.depth = depth
        self.is_sure = True  # of what the brackets tell about
        self.index = 0
        # `clause` is `main`, or a clause that hangs from it such as "which Ada owns".
        self.main = self.clause = Clause(collector, [], mood)
        self.last: Group = []
        # The clause that a "because" is about to explain.
        self.effect: Clause | None = None

    def word(self, offset: int) -> str:
        return word_of(self.units, self.index + offset)

    def tag(self, offset: int) -> str:
        return tag_of(self.units, self.index + offset)

    def next_verb(self, offset: int = 0, *, tensed: bool = False) -> tuple[int, Verb] | None:
        """The first verb from `offset` on, with its offset."""
        for distance, unit in enumerate(self.units[self.index + offset :], offset):
            if isinstance(unit, Verb) and (unit.tensed or not tensed):
                return distance, unit
        return None

    def begin(self, mood: Mood) -> None:
        self.close()
        self.collector.note_subject(None)
        self.main = self.clause = Clause(self.collector, [], mood)

    def close(self) -> None:
        """Under a title, "Depends on Redis" is about the title."""
        attach_opening(self.main)
        topic = self.referents.topic
        if topic and not self.main.subjects and not self.depth and self._lacks_its_subject():
            self.main.subjects.append(topic)

    def _lacks_its_subject(self) -> bool:
        """As "Calls Redis" and "Owned by Ada" do. "Restarted Redis" was done by somebody."""
        verb = self.units[0] if self.units else None
        if not isinstance(verb, Verb) or self.is_order():
            return False
        if verb.form == "past":
            return tag_of(self.units, 1) != "group"
        return verb.tensed and self.referents.topic_thing is not None

    def branch(self, subjects: Group) -> Clause:
        self.clause = Clause(self.collector, subjects, self.main.mood)
        return self.clause

    def is_order(self) -> bool:
        """An instruction such as "Use Redis" has no subject to find."""
        verb = next((unit for unit in self.units if isinstance(unit, Verb)), None)
        return verb is not None and verb.form == "base" and not verb.third_person

    def antecedent(self) -> Group:
        """What "which", "who" or a participle here refers back to."""
        clause = self.clause
        if not self.last:
            return []
        last = self.last[-1]
        if last.is_description and last in clause.objects and clause.is_copular:
            return clause.subjects
        if last.kind in ("date", "number"):
            return clause.subjects
        return [last]

    def reported_mood(self) -> Mood:
        """Of a clause inside another: "we confirmed that" gives a fact, "we hope that" does not."""
        verb = self.clause.verbs[-1] if self.clause.verbs else None
        known = verb is not None and verb.base in verbs.FACTIVE and verb.mood == "fact"
        nobody = any(
            subject.mood != "fact" or subject.name.lower() in ("nobody", "nothing", "none")
            for subject in self.clause.subjects
        )
        return self.clause.mood if known and not nobody else "unsure"

    def after_place(self) -> bool:
        placing = self.clause.preposition in ("in", "at", "near", "from")
        return placing and bool(self.last) and self.last[0].kind == "name"
