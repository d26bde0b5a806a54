"""`ask`: the few stored passages that answer a question."""

from functools import partial, reduce
from heapq import merge
from operator import add
from typing import Annotated

from pydantic import Field

from gateway.computing import compute
from gateway.envelope import Answer, Origin, Shape
from gateway.graph import conflicts
from gateway.inputs import InDataset, Label, NotBlank
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.retrieval.excerpts import within
from gateway.retrieval.question import Question
from gateway.retrieval.schemas import AskLink, AskPassage

MAX_QUESTION = 2000


class AskInput(InDataset):
    dataset: Label | None = Field(
        default=None, description="The dataset's name. If none, all that the client may read."
    )
    question: Annotated[
        str, Field(max_length=MAX_QUESTION, description="In plain words."), NotBlank
    ]
    max_characters: int = Field(default=4000, ge=1, le=100_000, description="Of all the quotes.")


class AskResult(Shape):
    passages: list[AskPassage] = Field(description="Best first.")
    links: list[AskLink] = Field(description="About a name in the question, or in a `via`.")
    unmatched: list[str] = Field(description="The question's telling words that no text has.")
    truncated: bool = Field(description="Whether a passage was left out or cut, for want of room.")


async def ask(call: Call, request: AskInput) -> Answer[AskResult]:
    """Gives the stored passages that best answer a question, word for word and best first.

    It ranks passages by words and by meaning, and follows the names in the best ones into other
    texts. No model writes anything, and conversation memories are never searched.
    """
    retriever, budget = call.services.retriever, request.max_characters
    views = await call.graphs.all_for(request)
    question = await compute(Question, request.question)
    semantics = await call.services.semantic_ranker.find(
        call.cognee,
        call.report,
        partial(call.declaration, "ask", body=request.body_for_gate()),
        [view.dataset for view in views if view.dataset],
        request.question,
        is_english=question.is_english,
    )
    survey = None
    if len(views) > 1:
        look = partial(retriever.survey, question=question, semantics=semantics)
        survey = reduce(add, [await view.read(look) for view in views])
    retrieve = partial(
        retriever.retrieve, question=question, semantics=semantics, survey=survey, characters=budget
    )
    found = [await view.read(retrieve) for view in views]
    retriever.make_missing_vectors()

    ranked = merge(*(one.excerpts for one in found), key=lambda excerpt: -excerpt.score)
    excerpts, truncated = within(ranked, budget, question)
    result = AskResult(
        passages=[
            AskPassage(
                quote=one.quote,
                source=one.source,
                section=one.section or None,
                dataset=one.dataset,
                item_id=one.stored.item_id,
                via=one.via,
                conflicts=one.conflicts,
            )
            for one in excerpts
        ],
        links=[
            AskLink(**dict(link), passage=place)
            for place, excerpt in enumerate(excerpts)
            for link in excerpt.links
        ],
        unmatched=question.unmatched(found[0].counts.found(question) if found else ()),
        truncated=truncated or any(one.truncated for one in found),
    )
    searched = found[0].counts.snippets if found else 0
    missing = sum(one.missing_vectors for one in found)
    call.report.checked(
        "ranking",
        used=["words", *filter(None, [semantics.source])],
        words_only_because=semantics.why_not,
        datasets=len(views),
        passages=searched,
        vectors_missing=missing,
    )
    if question.is_cut:
        call.report.warn("The question is long, so only its last words were looked for.")
    if missing:
        call.report.warn(
            f"{missing} of {searched} passages have no vector yet, and were ranked by their words "
            "alone. The vectors are being made in the background."
        )
    # `unmatched` is the caller's own text, which a host should not take for the gateway's.
    origins: list[Origin] = ["retrieved"] if excerpts else ["declared"] * bool(result.unmatched)
    origins += ["retrieved"] * any(
        one["kind"] == "datasets_skipped" for one in call.report.evidence
    )
    origins += (o for one in found for o in one.origins if result.links or o == "declared")
    if marked := [conflict for one in excerpts for conflict in one.conflicts]:
        conflicts.warn(call.report, marked)
        origins.append("model_generated")
    return Answer(result, _reason(result, searched), origins)


def _reason(result: AskResult, searched: int) -> str:
    if not searched:
        return "There is no stored text to search; add some first."
    unmatched = " No text has the words in `unmatched`." if result.unmatched else ""
    if not result.passages:
        return f"No passage was found; that does not prove that a fact is absent.{unmatched}"
    if unmatched:
        return f"These passages match only a part of the question.{unmatched}"
    return "These are the passages nearest to the question; read them to see if they answer it."


OPERATION = Operation(
    id="ask",
    method="POST",
    path="/v1/ask",
    summary="Find the passages that answer a question",
    group="graph_tools",
    effect="read",
    input=AskInput,
    result=AskResult,
    run=ask,
    example={"question": "Who maintains the billing service?", "dataset": "notes"},
)
