"""Everyday English words that a question and its answer often use in place of each other."""

from collections import defaultdict
from functools import cache

from gateway.text.terms import index_terms

_ALIKE = """
    child children kid; mother mom mum; father dad; grandmother grandma; grandfather grandpa;
    spouse wife husband partner; sibling brother sister; friend buddy pal; colleague coworker;
    person people; man men; woman women; dog puppy pup; cat kitten; car vehicle; bike bicycle;
    home house apartment; city town; shop store; company business firm; job career profession;
    school college university education; class course lesson workshop; study learn; exam test;
    photo picture pic image; movie film; tv television; song tune; book novel; author writer;
    trip travel journey vacation holiday visit; buy purchase; start begin launch; finish complete;
    make create build; fix repair; choose pick decide; attend join participate; receive get;
    help support assist; recommend suggest advice tip; plan intend; goal aim dream; try attempt;
    enjoy love favorite favourite prefer; dislike hate; happy glad joy; sad upset; angry mad;
    afraid scared fear; worry anxious nervous stress; relax unwind; inspire motivate encourage;
    problem issue trouble challenge difficulty struggle; hard difficult tough; mistake error bug;
    ill sick illness disease; injury hurt; doctor physician; exercise workout gym; die death;
    marry marriage wedding; party celebrate; gift present; donate charity fundraiser; prize award;
    contest competition tournament; game match; money cash; price cost; meal dinner lunch;
    delete remove; change modify update; big large huge; small little tiny; fast quick
"""
# A question names the kind, and its answer one of them.
_KINDS = """
    family: mother mom father dad parent sister brother son daughter child kid wife husband aunt
        uncle cousin grandma grandpa;
    child children kid: son daughter baby;
    pet animal: dog puppy cat kitten bird fish rabbit hamster horse turtle snake;
    sport: football soccer basketball baseball tennis golf hockey rugby swim ski surf boxing;
    exercise: run jog swim yoga cycling weights training;
    hobby activity pastime: read write paint draw cook bake garden hike camp fish swim run dance
        sing photography yoga;
    outdoor: hike camp climb fish picnic park beach mountain nature;
    instrument: piano guitar violin drum flute cello trumpet saxophone;
    music: song band album concert singer jazz rock pop classical;
    art: paint draw sketch sculpture gallery;
    food meal dish eat: cook recipe pizza pasta soup salad chicken rice bread cheese fruit;
    dessert: cake pie cookie chocolate pudding;
    drink beverage: tea coffee juice beer wine milk;
    event: party festival concert conference parade ceremony wedding fair competition;
    health: sick ill injury pain doctor hospital allergy medicine;
    clothes clothing: shirt dress jacket coat shoes hat;
    color colour: red green blue yellow black white purple pink orange;
    language: english spanish french german italian portuguese russian chinese japanese arabic;
    country: america canada mexico brazil england ireland france spain italy germany india china
        japan australia
"""


def related_terms(term: str) -> frozenset[str]:
    return _related().get(term, frozenset())


@cache
def _related() -> dict[str, frozenset[str]]:
    related: defaultdict[str, set[str]] = defaultdict(set)
    entries = [(group, group) for group in _ALIKE.split(";")]
    entries += [entry.partition(":")[::2] for entry in _KINDS.split(";")]
    for asked, answers in entries:
        for term in index_terms(asked):
            related[term].update(index_terms(answers))
    return {term: frozenset(others - {term}) for term, others in related.items()}
