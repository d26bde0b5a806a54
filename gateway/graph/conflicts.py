"""Which links and passages give a fact that Cognee has marked as superseded or conflicting."""

from collections.abc import Iterable

from gateway.cognee.conflicts import SUPERSEDED, DisputedFact
from gateway.graph import twins
from gateway.graph.corpus import StoredText
from gateway.graph.elements import Link
from gateway.graph.grounding import Support
from gateway.graph.index import Index
from gateway.graph.schemas import FactConflict
from gateway.report import Report

UNREAD = "Cognee has marked some facts as superseded or conflicting, but failed to say which."


def shown(fact: DisputedFact) -> FactConflict:
    return FactConflict(status=fact.status, fact=fact.text, rivals=list(fact.rivals))


def warn(report: Report, conflicts: Iterable[FactConflict]) -> None:
    for status in sorted({conflict.status for conflict in conflicts}, reverse=True):
        report.warn(
            "Some of this is out of date: Cognee has marked it as superseded. See `conflicts`."
            if status == SUPERSEDED
            else "Cognee has found that other texts contradict some of this. See `conflicts`."
        )


def of_link(index: Index, link: Link, quoted: Support | None) -> list[DisputedFact]:
    """`quoted` is the passage behind a step that is no link."""
    facts = index.disputed_between(link.start, link.end)
    return [fact for fact in facts if _gives(index, link, quoted, fact)]


def of_passage(index: Index, text: StoredText, start: int, end: int) -> list[DisputedFact]:
    chunks = {text.chunk_at(start), *(chunk for at, chunk in text.chunks if start < at < end)}
    facts = (fact for fact in index.disputed or () if not fact.chunk_ids.isdisjoint(chunks))
    return [fact for fact in facts if _may_stand_in(index, fact, text, range(start, end))]


def _gives(index: Index, link: Link, quoted: Support | None, fact: DisputedFact) -> bool:
    if fact.link is None or (start := index.with_id(fact.link[0])) is None:
        return False
    between = index.corrections.links_between(*index.ends_of(link))
    same = twins.saying(index, between, start, fact.link[1])
    if link in same:
        return True
    # The model may have worded it otherwise. If it drew no other link between the two, then
    # whatever joins them in that chunk is this fact.
    if link.drawn or link.facts or any(one.drawn and one not in same for one in between):
        return False
    support = quoted or index.support(link)
    return bool(support.found_in and support.found_in.chunk_at(support.start) in fact.chunk_ids)


def _may_stand_in(index: Index, fact: DisputedFact, text: StoredText, span: range) -> bool:
    """Cognee names only the chunk. Within it, a link stands where its disputed end is named."""
    if fact.link is None or (value := index.with_id(fact.value_id)) is None:
        return True
    corpus = index.corpus
    numbers = corpus.passages_with_any(corpus.known.same_as(value.name_key))
    ours = [corpus.passage(number)[1] for number in numbers if corpus.text_of(number) is text]
    return not ours or any(one.start < span.stop and span.start < one.end for one in ours)
