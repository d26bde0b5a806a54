"""The words and phrases that say that a thing is not so, or not yet, or no longer."""

from gateway.text.lexicon.words import grammar, phrases, words

# Before a noun: "the former owner".
FORMER = words("former previous ex would-be future proposed planned potential possible alleged")
# As a status.
NOT_CURRENT = FORMER | words("""
    rejected withdrawn abandoned declined superseded removed retired decommissioned cancelled
    canceled dropped resigned unused
""")
# At the start of a sentence.
NOT_NOW = phrases("""
    subject to, up to, pending, historically, next week, next month, next quarter, next year,
    for example, for instance
""")
# At the start of a remark on a thing.
REMARKS = (NOT_CURRENT | NOT_NOW | grammar.HEDGES | grammar.FAINT_ADVERBS) | phrases("""
    ?, until, no longer, not yet, not any, not anymore, not in use, not used, not needed,
    not required
""")
# Only in brackets after a name, since they have other meanings.
ASIDES = words("left until candidate nominated")
# At either end of a heading, under which sentences are plans or questions.
HEADINGS = phrases("""
    out of scope, ruled out, to have, coming soon, action items, next steps, future work
""") | words("""
    todo to-do proposal proposals proposed idea ideas wishlist questions alternatives options
    hypothesis hypotheses rejected myths myth question option plan plans goal goals rumour rumor
    roadmap non-goals rfc backlog considered planned removed risks nominations deprecated
""")
FORBIDDING = phrases("do not, don't, never, do nots, don'ts")
HEADING_OPENERS = (REMARKS - {"once"}) | FORBIDDING | phrases("not, missing, old, out of scope")
# Anywhere in a sentence of a report.
RULED_OUT = phrases("unaffected, unrelated, uninvolved, ruled out")
