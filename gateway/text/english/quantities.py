"""Counts and measurements: "has 3 replicas", "the height of the mast is 40 metres"."""

from gateway.text.english.mentions import Mention
from gateway.text.english.statements import Collector, role_words
from gateway.text.extractor import Mood
from gateway.text.lexicon.inflection import singular
from gateway.text.lexicon.words import nouns


def add_count(collector: Collector, owners: list[Mention], counted: Mention, mood: Mood) -> None:
    """ "Has 3 replicas" gives `has_replicas`."""
    if counted.count and singular(counted.words[0]) not in nouns.MEASURES:
        collector.add(owners, f"has {role_words(counted)}", [_value(counted.count)], mood)


def add_measure(
    collector: Collector, owners: list[Mention], role: Mention, amount: Mention, mood: Mood
) -> bool:
    """The value of a property such as "height"; false if `amount` is no number."""
    if amount.kind == "number":
        number, _, unit = amount.name.partition(" ")
    elif amount.count:
        number = amount.count
        unit = " ".join(amount.words)
    else:
        return False
    if number[0].isdigit():
        wording, value = f"has {role_words(role)}", [_value(number)]
        collector.add(owners, wording, value, mood, link=not unit)
        if unit:
            collector.add(owners, f"{wording} in {unit.lower()}", value, mood)
    return True


def _value(number: str) -> Mention:
    return Mention(number, "number", entity_type="number")
