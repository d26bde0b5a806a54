"""Turns chosen snippets into the quotes of an answer, within its budget of characters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from gateway.dataset_keys import name_in
from gateway.graph import conflicts, correction_effects
from gateway.graph.corpus import StoredText
from gateway.graph.elements import Link
from gateway.graph.presenter import Presenter
from gateway.graph.schemas import FactConflict, GraphEdge
from gateway.retrieval.question import Question, terms_of
from gateway.retrieval.snippets import are_neighbours

if TYPE_CHECKING:  # they bring in NumPy, which start-up does not wait for
    from gateway.retrieval.ranking import Choice
    from gateway.retrieval.snippet_index import SnippetIndex

# With less room than this left, looking for a snippet that fits is not worth the time.
_SHORTEST_QUOTE = 40
_MOST_SKIPPED = 3
_MOST_LINKS = 20


@dataclass(slots=True)
class Excerpt:
    stored: StoredText
    start: int
    end: int
    section: str
    score: float
    via: str | None
    led_from: tuple[StoredText, int] | None  # a place in the quote that has that name
    dataset: str = ""
    source: str | None = None
    links: list[GraphEdge] = field(default_factory=list)
    conflicts: list[FactConflict] = field(default_factory=list)

    @classmethod
    def of(cls, index: "SnippetIndex", choice: "Choice") -> Self:
        stored, snippet = index.text_of(choice.number), index.snippets[choice.number]
        via = led_from = None
        if choice.via:
            via, origin = choice.via
            led_from = index.text_of(origin), index.snippets[origin].start
        return cls(stored, snippet.start, snippet.end, snippet.section, choice.score, via, led_from)

    def has(self, stored: StoredText, place: int) -> bool:
        return stored is self.stored and self.start <= place < self.end

    @property
    def quote(self) -> str:
        return self.stored.text[self.start : self.end]

    def __len__(self) -> int:
        return self.end - self.start


def within(
    excerpts: Iterable[Excerpt], characters: int, question: Question
) -> tuple[list[Excerpt], bool]:
    """The first that fit, and whether any was left out or cut. Neighbours become one quote."""
    kept: list[Excerpt] = []
    skipped = 0
    for excerpt in excerpts:
        room = characters - sum(map(len, kept))
        near = [one for one in kept if _touch(one, excerpt)]
        start, end = (
            min(one.start for one in (excerpt, *near)),
            max(one.end for one in (excerpt, *near)),
        )
        if end - start - sum(map(len, near)) > room:
            skipped += 1
            if not kept:
                excerpt.via = None
                return [_cut(excerpt, room, question)], True
            if room < _SHORTEST_QUOTE or skipped > _MOST_SKIPPED:
                break
        elif near:
            near[0].start, near[0].end = start, end
            kept = [one for one in kept if not any(one is other for other in near[1:])]
        else:
            if excerpt.led_from and not any(one.has(*excerpt.led_from) for one in kept):
                excerpt.via = None  # what led here was left out
            kept.append(excerpt)
    return kept, skipped > 0


def cite(presenter: Presenter, excerpts: list[Excerpt], names: set[str]) -> None:
    """Fills in where each is from, and the links that it states about one of these names."""
    seen: set[Link] = set()
    for excerpt in excerpts:
        stored = excerpt.stored
        excerpt.dataset = name_in(presenter.index.owner.name)
        excerpt.source = presenter.source_of(stored)
        disputed = conflicts.of_passage(presenter.index, stored, excerpt.start, excerpt.end)
        excerpt.conflicts = list(map(conflicts.shown, disputed))
        for link in _links_in(presenter, excerpt, names):
            if link not in seen and len(seen) < _MOST_LINKS:
                seen.add(link)
                if presenter.index.support(link).status == "stated":
                    excerpt.links.append(presenter.edge(link))
    presenter.report_caveats()


def _links_in(presenter: Presenter, excerpt: Excerpt, names: set[str]) -> Iterator[Link]:
    index = presenter.index
    reading, known = excerpt.stored.reading, index.corpus.known
    for said in reading.statements:
        if (
            said.relation
            and said.mood == "fact"
            and excerpt.start <= said.start < said.end <= excerpt.end
        ):
            keys = [known.meant(reading.names[at]) for at in (said.subject, said.target)]
            start, end = map(index.entity, keys)
            is_wanted = any(not names.isdisjoint(known.same_as(key)) for key in keys)
            link = index.link(start, said.relation, end) if start and end else None
            if link is None:
                # The passage still says it, so its reader should know that it was retracted.
                presenter.shaped_by(correction_effects.on_claim(index, *keys))
            elif is_wanted:
                presenter.shaped_by(correction_effects.on_names(index, index.ends_of(link)))
                yield link


def _touch(one: Excerpt, other: Excerpt) -> bool:
    first, second = sorted((one, other), key=lambda excerpt: excerpt.start)
    same_place = one.stored is other.stored and one.section == other.section
    return same_place and are_neighbours(one.stored.text, first.end, second.start)


def _cut(excerpt: Excerpt, characters: int, question: Question) -> Excerpt:
    """From the sentence with most of the question's words, to a space if there is one."""
    passages, asked = excerpt.stored.reading.passages, set(question.terms)
    inside = (s for p in passages for s in p.sentences if excerpt.start <= s.start < excerpt.end)
    best = max(
        inside, key=lambda s: len(asked.intersection(terms_of(s.words.split()))), default=None
    )
    excerpt.start = best.start if best else excerpt.start
    if len(excerpt) > characters:
        space = excerpt.quote.rfind(" ", characters // 2, characters + 1)
        excerpt.end = excerpt.start + (space if space > 0 else characters)
    excerpt.links = []
    return excerpt
