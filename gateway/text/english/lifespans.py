"""Reads the brackets in "Ada Lovelace (London, 10 December 1815 - 27 November 1852)"."""

from gateway.text.dates import Day, readings
from gateway.text.english.entity_types import could_be_person
from gateway.text.english.mentions import Mention
from gateway.text.english.statements import Collector
from gateway.text.english.units import Unit, tag_of, word_of
from gateway.text.english.verb_groups import Verb
from gateway.text.extractor import Mood

# A shorter span is a term of office or the length of a project.
_SHORTEST_LIFE = 15


def read_lifespan(collector: Collector, person: Mention, units: list[Unit], mood: Mood) -> bool:
    """False, and nothing noted, if the brackets hold something else."""
    dashes = [index for index in range(len(units)) if tag_of(units, index) == "-"]
    born = isinstance(units[0], Verb) and units[0].base == "bear" if units else False
    if not (could_be_person(person) or collector.referents.is_person(person)) or not (
        dashes or (born and word_of(units, len(units) - 2) == ";")
    ):
        return False
    dash = dashes[-1] if dashes else len(units)
    start = max((index + 1 for index in range(dash) if word_of(units, index) == ";"), default=0)
    birth, death = _when_and_where(units[start:dash]), _when_and_where(units[dash + 1 :])
    days = [day for fact in (*birth, *death) for day in readings(fact.name)[:1]]
    if not days or not _is_life(days, person, collector):
        return False
    collector.referents.mark_person(person)
    for verb, facts in (("born", birth), ("died", death)):
        for fact in facts:
            exact = any(day.day for day in readings(fact.name))
            collector.add([person], f"{verb} {'on' if exact else 'in'}", [fact], mood)
    return True


def _is_life(days: list[Day], person: Mention, collector: Collector) -> bool:
    known = collector.referents.is_person(person)
    if known and person is collector.referents.topic:
        return True
    brief = len(days) > 1 and days[-1].year - days[0].year < _SHORTEST_LIFE
    return not brief and (known or any(day.day for day in days))


def _when_and_where(units: list[Unit]) -> list[Mention]:
    """The date, and a place that opens the part or follows the date."""
    facts: list[Mention] = []
    for index, unit in enumerate(units):
        if isinstance(unit, list):
            follows = bool(facts) and facts[-1].kind == "date"
            placed = follows or word_of(units, index - 1) == "in" or index == 0
            if unit[0].kind == "date" or (unit[0].kind == "name" and placed):
                facts.append(unit[0])
    return facts if any(fact.kind == "date" for fact in facts) else []
