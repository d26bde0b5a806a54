"""Decides which words of a sentence are its verbs: "the build calls" or "the API calls fail"."""

from dataclasses import dataclass

from gateway.text.english.tokens import AUXILIARIES, EDGE, Token, at
from gateway.text.lexicon import dictionary
from gateway.text.lexicon.inflection import KNOWN_VERBS, Form, inflected, singular
from gateway.text.lexicon.words import grammar, nouns, verbs
from gateway.text.vocabulary import TYPE_PREFIXES

_OBJECT_STARTS = frozenset({"determiner", "name", "literal", "possessive", "pronoun"})
_NOUN_ENDS = frozenset({"word", "name", "literal", ")", "date", "number"})
_NOUN_OPENERS = frozenset({"determiner", "possessive", "'s"})
_IN_A_PHRASE = _NOUN_ENDS | _NOUN_OPENERS
_CLAUSE_OPENERS = frozenset({";", ":", "subordinator", "relative", "other", "-"})
_CONTROLLING = verbs.UNCERTAIN | verbs.CONTINUING | verbs.CEASING | {"need", "use", "decide", "try"}
_THINGS = nouns.TECHNICAL | nouns.RUNNING
_SURE_VERBS = verbs.PLAIN | verbs.RELATIONAL
# In "manages billing" the second word is a thing.
_TAKING_A_GERUND = _CONTROLLING - {"use", "need", "manage"}


@dataclass(slots=True)
class _Clause:
    """What has been seen so far."""

    form: Form | None = None
    has_verb: bool = False
    plural: bool = False
    # An "and" has opened a phrase that may be a new subject.
    joined: bool = False


def mark_verbs(tokens: list[Token]) -> None:
    """Retags the verbs."""
    clause = _Clause()
    before = earlier = EDGE
    outer = False
    for index, token in enumerate(tokens):
        if token.low in ("neither", "once", "back"):
            _settle_ambiguous(token, before, at(tokens, index + 1))
        elif token.tag == "word":
            if _is_adverb(tokens, index, before):
                token.tag = "adverb"
            elif _is_verb(tokens, index, before, earlier, clause):
                token.tag = "verb"
        if token.tag == "(":
            outer = clause.has_verb
        elif token.tag == ")":
            clause.has_verb = outer
        elif token.tag == "verb" or token.tag in AUXILIARIES:
            clause.has_verb = True
            clause.form = inflected(token.low).form if token.tag == "verb" else clause.form
        elif token.tag in _CLAUSE_OPENERS:
            clause.has_verb = clause.plural = False
        elif token.tag == "and":
            clause.plural = not clause.has_verb
            clause.joined = at(tokens, index + 1).tag in _OBJECT_STARTS
        if token.tag not in ("adverb", "not"):
            before, earlier = token, before
    _mark_conjunctions(tokens)


def _mark_conjunctions(tokens: list[Token]) -> None:
    for index, token in enumerate(tokens):
        if token.low in ("as", "since") and _opens_a_clause(tokens, index):
            token.tag, token.low = "subordinator", "while"


def _opens_a_clause(tokens: list[Token], index: int) -> bool:
    """ "As Atlas uses Redis", but not "such as Atlas" or "as the owner"."""
    rest = (token for token in tokens[index + 1 :] if token.tag not in _IN_A_PHRASE)
    verb = next(rest, EDGE)
    if at(tokens, index - 1).tag not in ("and", ",", "other"):
        return False
    return verb.tag in AUXILIARIES or (verb.tag == "verb" and verb.low.endswith("s"))


def _settle_ambiguous(token: Token, before: Token, after: Token) -> None:
    if token.low == "back":
        token.tag = "verb" if before.low == "to" else token.tag
    elif token.low == "once":
        if after.tag in _OBJECT_STARTS and after.low not in ("a", "an"):
            token.tag, token.low = "subordinator", "when"
    elif (
        before.tag in _NOUN_ENDS and inflected(after.low).form == "present" and after.tag == "word"
    ):
        token.tag, token.low = "not", "not"


def _following(tokens: list[Token], index: int) -> Token:
    index += 1
    while at(tokens, index).tag == "adverb":
        index += 1
    return at(tokens, index)


def _is_adverb(tokens: list[Token], index: int, before: Token) -> bool:
    if tokens[index].low not in grammar.SOMETIMES_ADVERBS or before.tag in _NOUN_OPENERS:
        return False
    return inflected(at(tokens, index + 1).low).form == "past"


def _is_verb(
    tokens: list[Token], index: int, before: Token, earlier: Token, clause: _Clause
) -> bool:
    word = tokens[index].low
    if word.startswith("self-"):
        return False
    if before.tag in _NOUN_OPENERS and before.low not in ("this", "both", "all", "each", "her"):
        return False
    after = _following(tokens, index)
    if (word in TYPE_PREFIXES and after.tag == ":") or (
        before.tag == ":" and earlier.low in TYPE_PREFIXES
    ):
        return False
    form = inflected(word).form
    if before.tag in AUXILIARIES:
        return _follows_auxiliary(word, form, before, after)
    if before.tag == "preposition":
        return _follows_preposition(word, form, before, earlier, after)
    if before.tag in ("pronoun", "relative") and before.low not in ("that", "where"):
        return word in KNOWN_VERBS or (form != "base" and not clause.has_verb)
    if before.tag == "verb":
        chained = form == "ing" and inflected(before.low).base in _TAKING_A_GERUND
        if form == "ing" and inflected(before.low).base not in verbs.RELATIONAL:
            chained |= dictionary.is_verb(word) and _opens_object(after)
        chained |= word == "using" or (before.low == "help" and word in verbs.PLAIN)
        return chained or (form == "present" and word in KNOWN_VERBS and _opens_object(after))
    if before.low == "that" and form == "base" and dictionary.is_plural(earlier.low):
        return word in KNOWN_VERBS and after.tag not in AUXILIARIES  # "services that talk to"
    if before.low == "that" and form == "present" and inflected(word).base in verbs.PLAIN:
        return True  # "a tool that provides hosted mail"
    if before.tag in _NOUN_ENDS:
        return _follows_noun(tokens, index, before, clause)
    return _opens_predicate(tokens, index, before, clause)


def _opens_object(token: Token) -> bool:
    return token.tag in _OBJECT_STARTS and token.text not in nouns.GENERIC_ACRONYMS


def _follows_auxiliary(word: str, form: Form, auxiliary: Token, after: Token) -> bool:
    if auxiliary.tag in ("modal", "do"):
        return form == "base"
    if form == "past" or (
        word in KNOWN_VERBS and word in ("run", "set", "put", "read", "broadcast")
    ):
        return (
            after.tag != "word"
            or after.low == "using"
            or (auxiliary.tag == "have" and word in KNOWN_VERBS)
        )
    return form == "ing" and auxiliary.tag == "be"


def _follows_preposition(
    word: str, form: Form, before: Token, earlier: Token, after: Token
) -> bool:
    if before.low == "to" and form == "base":
        controlled = earlier.tag == "verb" and inflected(earlier.low).base in _CONTROLLING
        is_linking = word in verbs.RELATIONAL and word not in nouns.TECHNICAL
        acts = after.tag == "word" and (is_linking or word == "help")
        is_plain = word in verbs.PLAIN or dictionary.classes(word).keys() == {"VERB"}
        # "A service to transfer files".
        is_a_purpose = earlier.low in nouns.TECHNICAL and dictionary.is_plural(after.low)
        acts |= is_a_purpose and word in KNOWN_VERBS
        return controlled or acts or is_plain or _opens_object(after)
    if form != "ing" or not dictionary.is_verb(word):
        return False
    timed = before.low in ("before", "after", "by", "without", "since")
    is_a_purpose = before.low == "for" and earlier.low in nouns.TECHNICAL and after.tag == "word"
    return _opens_object(after) or ((timed or is_a_purpose) and word in KNOWN_VERBS)


def _opens_predicate(tokens: list[Token], index: int, before: Token, clause: _Clause) -> bool:
    """After "and", a comma or nothing: a verb whose subject came earlier, or a new noun."""
    word, after = tokens[index].low, _following(tokens, index)
    base, form = inflected(word)
    known = word in KNOWN_VERBS or dictionary.is_only_verb(word)
    if after.tag in AUXILIARIES or after.low == "of":
        return base in ("consist", "die")
    if form == "ing" and before.tag == "," and clause.has_verb and dictionary.is_verb(word):
        # "It failed, breaking support", but not "covers tests, billing reports and logs".
        is_listed = any(token.tag in (",", "and") for token in tokens[index + 1 : index + 4])
        if not is_listed and (after.tag == "word" or _opens_object(after)):
            return True
    if before.tag == "subordinator" and after.tag == ",":
        return known  # "When run, it"
    if _opens_object(after):
        return known or (form != "base" and (after.tag == "determiner" or form == "past"))
    if after.tag in ("preposition", "date"):
        earlier = at(tokens, index - 2)
        listed = earlier.tag == "word" and singular(earlier.low) != earlier.low
        in_step = form == clause.form or (form == "present" and not listed)
        parallel = in_step and (base in verbs.RELATIONAL or base in verbs.PLAIN)
        opening = before.tag != "and" or not clause.has_verb or base in ("work", "report")
        return form == "past" or (known and (parallel or (opening and form != "base")))
    if not known or form == "base" or (form == "past" and _starts_series(tokens, index)):
        return known and form == "past"
    if after.tag == "word" and _best_in_run(tokens, index + 1, clause) >= 4:
        return False
    if form == "ing":
        return before.tag == "subordinator"
    adverbial = at(tokens, index - 1).tag in ("adverb", "not")
    parallel = form == clause.form or not clause.has_verb or before.tag == ","
    linking = base in verbs.RELATIONAL and after.tag in ("word", ":", "number")
    return adverbial or (parallel and (base in verbs.PLAIN or linking or form == "past"))


def _follows_noun(tokens: list[Token], index: int, before: Token, clause: _Clause) -> bool:
    score = _score(tokens, index, before, clause)
    if score < (3 - clause.joined if clause.has_verb else 1):
        return False
    return score >= _best_in_run(tokens, index + 1, clause)


def _best_in_run(tokens: list[Token], start: int, clause: _Clause) -> int:
    """The strongest rival among the next few words of the same noun phrase."""
    best = 0
    for index in range(start, start + 4):
        token = at(tokens, index)
        if token.tag != "word":
            return max(best, 4) if token.tag in AUXILIARIES and not clause.has_verb else best
        score = _score(tokens, index, tokens[index - 1], clause)
        # "Uses data stored in S3": a participle leaves the earlier verb standing.
        reduced = inflected(token.low).form == "past" and at(tokens, index + 1).tag == "preposition"
        best = max(best, min(score, 3) if reduced and index > start else score)
    return best


def _score(tokens: list[Token], index: int, before: Token, clause: _Clause) -> int:
    """How much a word that follows a noun looks like a verb."""
    word, after = tokens[index].low, _following(tokens, index)
    base, form = inflected(word)
    if after.tag in AUXILIARIES or (
        at(tokens, index + 1).low == "of" and base not in ("consist", "die", "make", "compose")
    ):
        return 0
    if form == "base" and not _may_be_bare(word, before, clause):
        return 0
    if word not in KNOWN_VERBS:
        return _guess(word, form, before, after)
    if form == "ing":
        return (
            3 if _opens_object(after) or (after.tag == "preposition" and base in _SURE_VERBS) else 0
        )
    reports = after.low == "that" and at(tokens, index + 2).tag in _OBJECT_STARTS
    if at(tokens, index - 1).tag in ("adverb", "not") or (reports and base in verbs.FACTIVE):
        return 6
    sure = 3 if base in verbs.PLAIN or form == "past" else 0
    if form == "past" and clause.has_verb and after.tag in ("word", "and", ",", "other"):
        return 4 if _starts_series(tokens, index) else 1
    return sure + _fit(base, before, after, clause)


def _starts_series(tokens: list[Token], index: int) -> bool:
    """ "Written, produced and directed"."""
    joined = at(tokens, index + 1).tag in ("and", ",")
    return joined and inflected(at(tokens, index + 2).low).form == "past"


def _fit(base: str, before: Token, after: Token, clause: _Clause) -> int:
    """How well the neighbours suit a verb."""
    linking = int(base in verbs.RELATIONAL)
    named = int(before.tag in ("name", "literal") or before.low in nouns.TECHNICAL)
    if _opens_object(after):
        return 3 + linking + named
    if after.tag in ("preposition", "word", "number", "date", ":"):
        return 1 + linking + named * (not clause.has_verb or linking)
    return int(after.tag in ("and", ",", "relative") and not clause.has_verb) * (linking + named)


def _may_be_bare(word: str, before: Token, clause: _Clause) -> bool:
    """A verb without an ending needs a plural subject."""
    if word in ("put", "set", "cut", "hit", "read", "split", "broadcast", "run"):
        return True
    return clause.plural or singular(before.low) != before.low or before.low in nouns.GROUPS


def _guess(word: str, form: Form, before: Token, after: Token) -> int:
    if dictionary.classes(word) and not dictionary.is_verb(word):
        return 0
    if form == "present" and dictionary.is_only_verb(word):
        return 4
    if form == "past":
        return 3 if _opens_object(after) or after.tag in ("preposition", "date") else 0
    if form == "ing":
        return 3 if after.tag == "determiner" and dictionary.is_verb(word) else 0
    if form != "present" or singular(word) in _THINGS:
        return 0
    named = before.tag in ("name", "literal") or before.low in nouns.TECHNICAL
    if _opens_object(after):
        return 3 if after.tag == "determiner" and named else 2
    return int(named and after.tag in ("preposition", "word"))
