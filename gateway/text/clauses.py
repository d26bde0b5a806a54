"""Walks through a sentence, deciding which subject each verb has and how sure the text is."""

from gateway.text.mentions import Mention, Mood, is_entity, weaker
from gateway.text.predicates import Clause, copula
from gateway.text.referents import Referents
from gateway.text.statements import Ledger, Statement
from gateway.text.tokens import Token
from gateway.text.units import Group, Unit, Verb, acts, tag_of, word_of
from gateway.text.words import nouns, people, places, verbs

_DEEPEST_BRACKET = 3


def read_clauses(units: list[Unit], referents: Referents, mood: Mood) -> list[Statement]:
    ledger = Ledger(referents)
    _Walk(units, ledger, mood).run()
    return ledger.statements()


class _Walk:
    def __init__(self, units: list[Unit], ledger: Ledger, mood: Mood, depth: int = 0) -> None:
        self.units, self.ledger, self.referents = units, ledger, ledger.referents
        self.mood, self.depth = mood, depth
        self.main = self.clause = Clause(ledger, [], mood)
        self.last: Group = []
        self.index = 0
        self.last_tensed = max(
            (place for place, unit in enumerate(units) if isinstance(unit, Verb) and unit.tensed),
            default=-1,
        )

    def run(self) -> None:
        while self.index < len(self.units):
            unit = self.units[self.index]
            if isinstance(unit, Token):
                self._word(unit)
            elif isinstance(unit, Verb):
                self._verb(unit)
            else:
                self._group(unit)
            self.index += 1
        self._close()

    def _near(self, offset: int) -> str:
        return word_of(self.units, self.index + offset)

    def _tag(self, offset: int) -> str:
        return tag_of(self.units, self.index + offset)

    def _close(self) -> None:
        """Under a title, "Depends on Redis" is about the title."""
        main, topic = self.main, self.referents.topic
        if topic and not main.subjects and not self.depth and not _is_order(self.units):
            main.subjects.append(topic)

    def _begin(self, mood: Mood) -> None:
        self._close()
        self.main = self.clause = Clause(self.ledger, [], mood)

    def _aside(self, subjects: Group) -> Clause:
        self.clause = Clause(self.ledger, subjects, self.main.mood)
        return self.clause

    def _word(self, token: Token) -> None:
        if token.tag == "(":
            self._bracket()
        elif token.tag == "relative":
            self._relative(token.low)
        elif token.tag == "subordinator":
            self._subordinate(token.low)
        elif token.tag == "adverb":
            self.mood = self.main.mood = self.clause.mood = "unsure"
        elif token.tag == ":":
            self._colon()
        elif token.tag in (";", "-", "other") and self._tag(1) != "other":
            if token.tag == ";" or (self.main.finite and self._tag(1) == "group"):
                self._begin(self.mood)

    def _subordinate(self, word: str) -> None:
        verb = next((unit for unit in self.units[self.index :] if isinstance(unit, Verb)), None)
        supposed = word in ("when", "whenever") and not (verb and verb.in_past)
        mood: Mood = "unsure" if supposed or word in ("what", "why", "how") else self.mood
        if self._tag(1) == "verb":
            self._aside(self.main.subjects).mood = mood
        else:
            self._begin(weaker(mood, "fact") if self.main.mood == "fact" else "unsure")

    def _colon(self) -> None:
        clause = self.clause
        if clause.verbs and self._tag(-1) in ("verb", "preposition"):
            del self.units[self.index]
            self.index -= 1
        elif self.index == 1 and (role := _field(self.last)) and self.referents.topic:
            clause.subjects[:] = [role]
            clause.setting = self.referents.topic
            clause.act(copula())
        else:
            self._begin(self._reported_mood() if clause.verbs and not clause.last else self.mood)

    def _bracket(self) -> None:
        end, open_brackets = self.index, 0
        for end in range(self.index, len(self.units)):
            open_brackets += {"(": 1, ")": -1}.get(tag_of(self.units, end), 0)
            if not open_brackets:
                break
        inside = self.units[self.index + 1 : end + bool(open_brackets)]
        about = self.last[-1:] if self._tag(-1) == "group" else []
        del self.units[self.index : end + 1]
        self.last_tensed -= end + 1 - self.index
        self.index -= 1
        topic = self.referents.topic
        about = about or ([topic] if topic and self.index < 0 else [])
        mood = self.main.mood
        if self.depth >= _DEEPEST_BRACKET or (
            about and self.ledger.add_lifespan(about[0].meant, inside, mood)
        ):
            return
        walk = _Walk(inside, self.ledger, mood, self.depth + 1)
        if about and not (tag_of(inside, 0) == "group" and acts(inside, 1)):
            walk.main.subjects.extend(about)
            walk.last = about
        walk.run()

    def _relative(self, word: str) -> None:
        start = self.index - 1 - (self._tag(-1) == "preposition")
        attached = tag_of(self.units, start - (word_of(self.units, start) == ",")) == "group"
        antecedent = self._antecedent(word) if attached else []
        if self._tag(1) == "verb" and word != "where":
            self._aside(antecedent if attached else self.clause.subjects)
        elif antecedent and (word != "that" or is_entity(antecedent[0], linked=False)):
            clause = self._aside([])
            if word == "where" or self._tag(-1) == "preposition":
                clause.setting = antecedent[0]
            else:
                clause.gap = antecedent
        else:
            self._begin(self._reported_mood() if self.clause.verbs or self.last else self.mood)

    def _antecedent(self, word: str = "") -> Group:
        clause, last = self.clause, self.last[-1:]
        if (
            last
            and last[0] in clause.objects
            and clause.verbs[0].base == "be"
            and last[0].kind == "term"
        ):
            return clause.subjects
        if last and (
            last[0].kind == "date" or (word == "who" and last[0].name.lower() in places.REGIONS)
        ):
            return clause.subjects
        return last

    def _reported_mood(self) -> Mood:
        """Of a clause inside another: "we confirmed that..." is a fact, "we hope that..." is not."""
        verb = self.clause.verbs[-1] if self.clause.verbs else None
        known = verb is not None and verb.base in verbs.FACTIVE and verb.mood == "fact"
        return self.clause.mood if known else "unsure"

    def _group(self, group: Group) -> None:
        preposition = self._near(-1) if self._tag(-1) == "preposition" else ""
        if preposition in ("without", "except") or self._tag(-1) == "not":
            for member in group:
                member.mood = "denied"
        subject = not preposition and self._is_subject()
        self._resolve(group, subject)
        clause = self.clause
        if subject:
            self._take_subject(group)
        elif group[0].determiner == "whose":
            self._aside(group)
        elif preposition and not (
            group[0].mood == "denied" and preposition in ("without", "except")
        ):
            clause.take_prepositional(preposition, group)
        elif self._near(-1) == "," and self._tag(-2) == "group":
            self._after_comma(group)
        elif self._tag(-1) in ("and", "not") or preposition:
            self._take_another(group)
        elif group[0].kind == "date" and clause.verbs and clause.verbs[0].base != "be":
            clause.take_prepositional("in" if group[0].name.isdigit() else "on", group)
        elif clause.verbs and (
            not clause.last
            or self._tag(-1) == "group"
            and group[0].kind == "name"
            and clause.last[0].kind == "number"
        ):
            clause.take_object(group)
        self.last = group

    def _resolve(self, group: Group, subject: bool) -> None:
        if group[0].determiner == "whose" and self.last:
            group[0].owner = self._antecedent()[0] if self._antecedent() else None
        if len(group) == 1 and group[0].name == "they" and len(self.referents.subjects) > 1:
            group[:] = self.referents.subjects
            return
        for member in group:
            self.referents.resolve(member, [] if subject else self.clause.subjects)
            self.ledger.add_inner(member, self.clause.mood)

    def _is_subject(self) -> bool:
        clause = self.clause
        if self.units[self.index][0].determiner == "whose":  # type: ignore[index]
            return False
        if not clause.subjects and not clause.verbs:
            return True
        skip = self._after_bracket(self.index + 1)
        if not self.main.subjects:
            return self._near(-1) == "," and (
                acts(self.units, skip)
                or (
                    word_of(self.units, skip) == ","
                    and tag_of(self.units, skip + 1) in ("verb", "relative")
                    and self._tag(2) != "group"
                    and not self._in_place()
                )
            )
        if not self.main.finite:
            return False
        if self._tag(-1) in ("and", ",", "group") and acts(self.units, skip):
            verb = self.units[skip]
            assert isinstance(verb, Verb)
            return verb.tensed or self._tag(-1) != "," or not self._in_place()
        return self._tag(-1) == "and" and self._opens_role_clause()

    def _in_place(self) -> bool:
        return (
            self.clause.preposition in ("in", "at", "near", "from")
            and bool(self.last)
            and self.last[0].kind == "name"
        )

    def _opens_role_clause(self) -> bool:
        """ "...and the mayor of Oslo is Berg"."""
        return (
            self._tag(1) == "preposition"
            and self._tag(2) == "group"
            and self._tag(3) == "verb"
            and getattr(self.units[self.index + 3], "tensed", False)
        )

    def _after_bracket(self, index: int) -> int:
        if tag_of(self.units, index) != "(":
            return index
        closings = (
            place for place in range(index, len(self.units)) if tag_of(self.units, place) == ")"
        )
        return next(closings, index - 1) + 1

    def _take_subject(self, group: Group) -> None:
        if not self.clause.subjects and not self.clause.verbs and self.clause is not self.main:
            self.clause.subjects.extend(group)
            return
        if self.main.subjects:
            embedded = self._tag(-1) == "group"
            same_doubt = self._tag(-1) == "and" and self.main.mood == "unsure"
            self._begin(
                self._reported_mood() if embedded else "unsure" if same_doubt else self.mood
            )
        elif self.main.verbs and _is_order(self.units):
            self.main = Clause(self.ledger, [], self.mood)
        self.main.subjects.extend(group)
        self.main = self.clause = Clause(self.ledger, self.main.subjects, self.main.mood)
        self.referents.note_subjects(group)

    def _after_comma(self, group: Group) -> None:
        """A wider place ("Oslo, Norway"), a description ("Ada, an engineer") or more of a list."""
        clause, last, first = self.clause, self.last[-1], group[0]
        if (
            first.kind == "term"
            and last.meant.kind == "name"
            and not (clause.verbs and is_entity(first) and first.determiner != "a")
        ):
            aside = self._aside(self._antecedent())
            aside.act(copula())
            aside.take_object(group)
        elif (
            first.kind == "name"
            and last.kind == "name"
            and (self._in_place() or first.name.lower() in places.REGIONS)
        ):
            self.ledger.add([last], "located in", group[:1], clause.mood)
            for verb in clause.verbs if clause.preposition in ("in", "at") else ():
                wording = "located in" if verb.base == "be" else f"{verb.word} in"
                self.ledger.add(
                    clause.subjects, wording, group, weaker(clause.mood, verb.mood), link=False
                )
        elif (
            first.kind == "name"
            and clause.verbs
            and clause.verbs[0].base == "be"
            and not clause.finite
            and self.main.subjects
            and self.main.subjects[0].owner
        ):
            self.ledger.add_role(
                group, self.main.subjects[0], self.main.subjects[0].owner, clause.mood
            )
        elif (
            first.kind == "name"
            and not clause.verbs
            and clause.subjects
            and clause.subjects[0].kind == "term"
            and (owner := clause.subjects[0].owner)
        ):
            self.ledger.add_role(group, clause.subjects[0], owner, clause.mood)
            clause.subjects[0].referent = first
        elif first.kind == "date" and clause.verbs:
            clause.take_prepositional("on", group)
        elif clause.verbs and first.kind != "number":
            self._take_another(group)

    def _take_another(self, group: Group) -> None:
        clause = self.clause
        if not clause.verbs:
            return
        if self._near(-1) == "but" and clause.verbs[-1].mood == "denied":
            clause.verbs[-1].mood = "fact"
        described = (
            clause.verbs[0].base == "be" and group[0].kind == "term" and not is_entity(group[0])
        )
        if (
            clause.preposition
            and not described
            and (not clause.objects or clause.verbs[0].base == "be")
        ):
            preposition = clause.preposition
            clause.last, clause.preposition = clause.objects, ""
            clause.take_prepositional(preposition, group)
        elif group[0].kind != "date":
            clause.take_object(group)

    def _verb(self, verb: Verb) -> None:
        before, previous = self._tag(-1), self.clause
        modifier = not verb.tensed and (
            verb.form == "ing" or (verb.form == "past" and self._tag(1) == "preposition")
        )
        if before == "and" and previous.verbs:
            if self._coordinate(verb):
                return
        elif before in ("preposition", "verb") and previous.verbs:
            self._depend(verb)
        elif before == "preposition":
            self._aside(previous.subjects).mood = (
                self.mood if verb.form == "ing" and self._near(-1) != "without" else "unsure"
            )
        elif modifier and self._is_participle(verb):
            verb.passive = verb.form == "past"
            self._aside(self._modified(verb))
        elif previous.verbs:
            self._resume()
        else:
            previous.finite = True
            if (
                previous.subjects
                and previous.subjects[0].kind == "term"
                and verb.base in verbs.UNCERTAIN
            ):
                pass
        self.clause.act(verb)
        if self.clause.gap and self._tag(1) not in ("group", "preposition"):
            self.clause.take_object(self.clause.gap)
        elif self.clause.gap and self._tag(1) == "preposition" and self._tag(2) != "group":
            self.clause.take_prepositional(self._near(1), self.clause.gap)
        elif self.clause.setting and self._tag(1) != "group" and verb.base != "be":
            self.clause.take_prepositional("in", [self.clause.setting])

    def _is_participle(self, verb: Verb) -> bool:
        """ "Atlas, built in 2020, is..." against "Atlas, which is old, closed in 2020"."""
        if verb.form == "ing" or self._near(1) == "by" or not self.main.subjects or self.depth:
            return True
        if self._tag(-1) == "relative":
            return False
        if self.main.finite:
            return bool(self.clause.verbs)
        return self.last_tensed > self.index and word_of(
            self.units, self._before_last_tensed()
        ) not in ("and", "but", "which", "who", "that")

    def _before_last_tensed(self) -> int:
        place = next(
            place
            for place in range(self.index + 1, len(self.units) + 1)
            if place == len(self.units) or getattr(self.units[place], "tensed", False)
        )
        return place - 1

    def _modified(self, verb: Verb) -> Group:
        clause = self.clause
        if self._tag(-1) == "group" and (clause.verbs or not clause.last):
            own = verb.form == "ing" and verb.base == "use"
            return clause.subjects if own else self._antecedent()
        if (
            clause.verbs
            and clause.verbs[0].base != "be"
            and clause.finite
            and not clause.verbs[0].passive
            and verb.passive
            and self._tag(-2) == "group"
            and verb.base not in verbs.HUMAN
        ):
            return self._antecedent()
        if (
            clause.verbs
            and clause.verbs[0].passive
            and verb.base in verbs.HUMAN
            and self.last
            and self.referents.is_person(self.last[-1].meant)
        ):
            return self.last[-1:]
        return clause.subjects

    def _coordinate(self, verb: Verb) -> bool:
        """Handles a verb after "and"; true if it shares the object of the one before."""
        clause, previous = self.clause, self.clause.verbs[-1]
        if not verb.tensed:
            if (
                previous.passive
                and verb.form == "past"
                and self._tag(1) in ("preposition", "and", ",")
            ):
                verb.passive, verb.in_past = True, previous.in_past
            if (
                verb.form == "base"
                or (verb.passive and previous.mood == "unsure")
                or verb.form == "ing"
            ):
                verb.mood = (
                    verb.mood if verb.mood != "fact" or self._near(-1) == "but" else previous.mood
                )
        if self._near(-1) in ("or", "nor"):
            denied = previous.mood == "denied" or self._near(-1) == "nor"
            verb.mood = "denied" if denied else "unsure"
        if self._tag(-2) == "verb" and previous.base != "be":
            previous.passive = previous.passive or (
                previous.form == "past" and self._near(1) == "by"
            )
            verb.passive = verb.passive or (previous.passive and verb.form == "past")
            clause.verbs = [*clause.verbs[-2:], verb]
            return True
        own_tense = verb.tensed or (
            verb.form == "past" and not verb.passive and self._tag(1) == "group"
        )
        if (
            self._near(-2) == ","
            and verb.form != "ing"
            and not verb.passive
            or (own_tense and not clause.finite)
            or (self._near(-2) == "," and verb.tensed)
        ):
            self.clause = self.main
            self.main.finite = True
        return False

    def _depend(self, verb: Verb) -> None:
        """ "Wants to call", "stopped calling", "by calling"."""
        clause, joint = self.clause, self._near(-1)
        governor = clause.verbs[-1]
        mood: Mood = "unsure"
        if joint == "without":
            mood = "denied"
        elif joint in ("by", "after", "before", "since"):
            mood = governor.mood if governor.mood == "fact" else "unsure"
        elif not clause.last and joint in ("", "to"):
            if governor.base in verbs.CONTINUING and governor.word != "going":
                mood = governor.mood
            elif governor.base in verbs.CEASING:
                mood = weaker(governor.mood, "denied")
        verb.mood = weaker(verb.mood, mood)
        if governor.tensed and joint == "" and verb.form == "present":
            verb.mood = "fact"
            self._resume()

    def _resume(self) -> None:
        """A verb with a tense and no subject of its own before it."""
        if not self.main.finite or self._tag(-1) == ",":
            self.main.finite = True
            self.clause = self.main
            return
        subjects = self.last if self._tag(-1) == "group" else []
        self._begin(self._reported_mood())
        self.main.subjects.extend(subjects)
        self.main.finite = True


def _is_order(units: list[Unit]) -> bool:
    """ "Use Redis" and "To use Redis" have no subject to find."""
    verb = next((unit for unit in units if isinstance(unit, Verb)), None)
    return verb is not None and (verb.form == "base" and (not verb.tensed or verb.mood == "denied"))


def _field(group: Group) -> Mention | None:
    """The role that a line such as "Owner: Ada" fills."""
    words = tuple(group[0].name.lower().split()) if len(group) == 1 else ()
    role = Mention(" ".join(words), "term", words)
    known = role.head in verbs.AGENTS or role.head in people.RELATIVES or role.head in nouns.FIELDS
    return role if known and len(words) <= 3 else None
