"""Function words, and the words that make a statement less than a fact."""

from gateway.text.lexicon.words import words

ARTICLES = words("a an the")
DEFINITE = words("the this these those our my your")
DETERMINERS = (ARTICLES | DEFINITE) | words("""
    each every some any all both several many much most few another other such no neither either
""")
POSSESSIVES = words("his her its their whose")
PERSONAL_PRONOUNS = words("he she him")
PRONOUNS = PERSONAL_PRONOUNS | words("""
    it they them i we you me us someone somebody something anyone anybody anything everyone
    everybody everything nobody nothing none himself herself itself themselves
""")
PREPOSITIONS = words("""
    about above across after against along alongside among around as at before behind below beneath
    beside besides between beyond by despite during except for from in inside into like near of off
    on onto outside over per since than through throughout to toward towards under unlike until upon
    versus via vs with within without
""")
LINKING_PREPOSITIONS = words("on upon to from with into of in")
PLACING_PREPOSITIONS = words("in inside into on onto to from off with by via for as")
COORDINATORS = words("and or nor but & plus including")
BE = words("is are was were be been being am")
HAVE = words("has have had having")
DO = words("do does did")
MODALS = words("can could may might must shall should will would ought")
# "May not call" leaves it open; "cannot call" and "must not call" deny it.
OPEN_MODALS = words("could may might would")
NEGATIONS = words("not never")
RELATIVES = words("who which that whom where")
CONDITIONS = words("if unless whether suppose supposing assuming imagine lest")
SUBORDINATORS = CONDITIONS | words("""
    because although though while whilst whereas when whenever so what why how
""")
HEDGES = words("""
    maybe perhaps possibly probably presumably allegedly reportedly supposedly apparently hopefully
    ideally hypothetically potentially likely unlikely seemingly purportedly todo tbd
""")
# Before a verb, these put it in the past or leave it barely true.
FAINT_ADVERBS = words("formerly previously once rarely seldom hardly scarcely barely almost nearly")
ADVERBS = (HEDGES | FAINT_ADVERBS) | words("""
    also always often sometimes usually still already just only even now then later earlier today
    yesterday tomorrow tonight again ever yet very too quite rather well soon here there however
    therefore thus hence meanwhile instead otherwise moreover furthermore nevertheless together
    alone anymore afterwards away back up down out please indeed anyway overnight ago twice else yes
    ok okay hi hello hey thanks etc e.g. i.e. c. ca. circa
""")
# Adverbs beside a verb, adjectives beside a noun: "first aired", "the first runway".
SOMETIMES_ADVERBS = words("first last best next long more less better early late")
NOT_ADVERBS = words("""
    family assembly supply anomaly monopoly ally rally reply apply rely fly july italy butterfly
    early daily weekly monthly quarterly yearly nightly hourly friendly elderly comply multiply
""")
# Ways to say one function word in several.
SET_PHRASES = {
    "no longer": "never",
    "not only": "also",
    "not just": "also",
    "as well as": "and",
    "along with": "and",
    "together with": "and",
    "instead of": "without",
    "rather than": "without",
    "other than": "without",
    "such as": "including",
    "everything but": "except",
    "anything but": "except",
    "because of": "because of",
    "due to": "because of",
    "in favour of": "for",
    "in favor of": "for",
    "on top of": "on",
    "in order to": "to",
    "prior to": "before",
    "according to": "reportedly",
    "in case": "if",
    "provided that": "if",
    "as long as": "if",
    "as soon as": "if",
    "make sure": "perhaps",
    "be sure": "perhaps",
    "in theory": "perhaps",
    "in turn": "also",
    "in fact": "also",
    "right now": "now",
    "of course": "also",
    "for example": "also",
    "no one": "nobody",
    "one of the": "a",
}
CONTRACTED = {"ca": "can", "wo": "will", "sha": "shall"}

# A full stop after these never ends a sentence...
TITLE_ABBREVIATIONS = words("""
    mr mrs ms dr prof st mt ft gen col lt sgt capt gov sen rev hon vs e.g i.e cf ca approx aka a.k.a
    fig vol
""")
# ...and after these it does only before a word that clearly starts one.
OTHER_ABBREVIATIONS = words("""
    inc ltd co corp jr sr bros dept univ ave rd etc no jan feb mar apr jun jul aug sep sept oct nov
    dec
""")
# Capitals that name a thing in an example far more often than they shorten a name.
PLACEHOLDERS = words("A B C D X Y Z")

NAME_PARTICLES = words("""
    de del della der den di da das dos du des la le van von zu al el bin ibn ben y e upon bint dei
""")
NUMBER_WORDS = words("""
    one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred
    thousand million billion dozen
""")
# They describe a thing without being part of its name: "the new token manager".
PASSING_ADJECTIVES = words("""
    own same whole entire current existing actual usual very famous popular large small big huge
    good bad great nice simple various different certain particular entirely only first last next
    more less new second third
""")

FUNCTION_WORDS = (
    DETERMINERS | POSSESSIVES | PRONOUNS | PREPOSITIONS | COORDINATORS | BE | HAVE | DO
    | MODALS | NEGATIONS | RELATIVES | SUBORDINATORS | ADVERBS
)  # fmt: skip
# These open a question even where its question mark was left off.
ASKING = words("does do did should could would")
# These set a scene; they do not tie the subject to what follows.
LOOSE_PREPOSITIONS = words("despite like per vs versus unlike than throughout")
# Contractions typed without their apostrophe.
UNMARKED_NEGATIONS = words("doesnt dont didnt isnt arent wasnt werent hasnt havent cant wont")
PARTICLES = words("up down out back")
