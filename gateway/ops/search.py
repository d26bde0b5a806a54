"""`search`: the nearest stored passages, or a model's answer."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from gateway.cognee.failures import NothingBuilt, TokenRefused, UnknownId
from gateway.cognee.replies import Dataset
from gateway.cognee.search import (
    COMPLETION_TYPES,
    PLAIN_TYPES,
    RETRIEVED_TYPES,
    DatasetHits,
    type_to_send,
)
from gateway.cognee.upstream import ISOLATION_OFF
from gateway.datasets.scope import (
    is_visible,
)
from gateway.envelope import DRY_RUN, Answer, Origin, Shape, one_of
from gateway.errors import CogneeMissing, Forbidden, NoModel, SearchTypeRefused, UpstreamError
from gateway.gate.action import Action
from gateway.gate.policy import Policy
from gateway.gate.schemas import GateWould, WouldSend, would_send
from gateway.graph import conflicts
from gateway.inputs import DryRun, InDataset, NotBlank
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.retrieval.hits import SearchHit, attribute_hits, count_wordless

MAX_TOP_K = 100
SEARCH_TYPES = (*PLAIN_TYPES, *COMPLETION_TYPES)
# With isolation off, other datasets' hits take up places and are then dropped.
_OVERFETCH = 10


class SearchInput(InDataset):
    query: Annotated[str, Field(max_length=100_000, description="What to look for."), NotBlank]
    search_type: Annotated[str, one_of(*SEARCH_TYPES, about="Completions use the model.")] = (
        "CHUNKS"
    )
    top_k: int = Field(default=10, ge=1, le=MAX_TOP_K, description="The most hits to give.")
    dry_run: DryRun = True

    @property
    def type(self) -> str:
        if (name := self.search_type.upper()) not in SEARCH_TYPES:
            raise SearchTypeRefused(f"`search_type` must be one of {', '.join(SEARCH_TYPES)}.")
        return name


class SearchResult(Shape):
    hits: list[SearchHit] | None = Field(default=None, description="Null in a dry run.")
    would: WouldSend | None = None
    gate_would: GateWould = None


async def declare(call: Call, request: SearchInput) -> list[Action]:
    if request.type in PLAIN_TYPES:
        return []
    if (models := call.services.models) and not models.writes_answers:
        raise NoModel(
            "The bundled models write no answers. Use CHUNKS, or name a language model in "
            "$G6_HOME/cognee.env (LLM_PROVIDER, LLM_MODEL, LLM_ENDPOINT, LLM_API_KEY) and run "
            "`g6-gateway up` again."
        )
    names = await call.datasets.names_for_gate(request, or_all=True)
    if request.names_a_dataset and await _shares_one_graph(call):
        names += tuple(dataset.name for dataset in await call.datasets.visible())
    checks = ("the reply has the shape of a search result",)
    return [Action("search", names, (request.query,), checks)]


async def _shares_one_graph(call: Call) -> bool:
    """If so, the model may be shown any dataset's text, and every dataset's rules apply."""
    policy = call.services.gate.policy.current()
    if not isinstance(policy, Policy) or not policy.rule:
        return False  # the answer would change nothing, so Cognee is not asked
    try:
        datasets = await call.services.directory.all(call.cognee)
        return bool(datasets) and await call.cognee.isolation(datasets[0]) is False
    except (CogneeMissing, TokenRefused):
        return False  # nothing can be sent either


async def search(call: Call, request: SearchInput) -> Answer[SearchResult]:
    """Searches one dataset, or all of them.

    `CHUNKS`, `CHUNKS_LEXICAL` and `SUMMARIES` use no language model and run at once. A completion
    passes the gate, and is a dry run unless `dry_run` is false.
    """
    kind = request.type
    if kind not in PLAIN_TYPES and request.dry_run:
        named = await call.datasets.names_for_gate(request) if request.names_a_dataset else ()
        would = would_send(call.cognee.url, named[0] if named else request.dataset, request.query)
        result = SearchResult(would=would, gate_would=call.gate_would)
        return Answer(result, "Nothing was sent; set `dry_run` to false to ask.", code=DRY_RUN)

    datasets = await _datasets(call, request)
    ask = _retrieve if kind in PLAIN_TYPES else _complete
    try:
        found = await ask(call, request, datasets)
    except UnknownId:
        call.services.directory.drop()  # it was deleted since it was listed
        raise
    if any(part.failed for part in found):
        call.report.warn("A dataset has nothing built, or could not be searched, and gave no hits.")
    origin: Origin = "retrieved" if kind in RETRIEVED_TYPES else "model_generated"
    if kind == "SUMMARIES":
        origin = call.services.drawn_by()  # a summary is written from the links of its chunk
    db = call.services.database.connection
    hits = await attribute_hits(db, call.cognee, call.report, kind, origin, datasets, found)
    hits = hits[: request.top_k]
    call.report.checked("search", search_type=kind, datasets=len(datasets), hits=len(hits))
    if kind == "CHUNKS_LEXICAL" and (wordless := count_wordless(request.query, hits)):
        call.report.warn(
            f"Hits that share no word with the query: {wordless} of {len(hits)}. This search "
            "needs whole words, with spaces between them. Try `ask`, which reads any script."
        )
    if not hits:
        return Answer(SearchResult(hits=[]), "No hits; that does not prove that a fact is absent.")
    reason = (
        "These hits are the nearest, not proven matches."
        if kind in PLAIN_TYPES
        else "A model wrote this from the nearest passages; it is not a proven match."
    )
    marked = [conflict for hit in hits for conflict in hit.conflicts]
    conflicts.warn(call.report, marked)
    return Answer(
        SearchResult(hits=hits), reason, [origin, "model_generated"] if marked else [origin]
    )


async def _datasets(call: Call, request: SearchInput) -> list[Dataset]:
    if request.names_a_dataset:
        return [await call.datasets.resolve(request)]
    datasets = await call.datasets.visible()
    for dataset in datasets:
        call.datasets.warn_if_partial(dataset.key)
    return datasets


async def _retrieve(
    call: Call, request: SearchInput, datasets: Sequence[Dataset]
) -> list[DatasetHits]:
    known = await call.cognee.known()
    widened = known.isolation is False
    top_k = request.top_k * (_OVERFETCH if widened else 1)
    try:
        found = await call.cognee.search(datasets, request.type, request.query, top_k)
    except NothingBuilt:
        if len(datasets) == 1:
            return [DatasetHits(datasets[0].id, [], failed=True)]
        # Older servers fail the whole search for one dataset with nothing built.
        return [part for d in datasets for part in await _retrieve(call, request, [d])]
    if known.isolation is False and not widened:
        return await _retrieve(call, request, datasets)
    return found


async def _complete(
    call: Call, request: SearchInput, datasets: Sequence[Dataset]
) -> list[DatasetHits]:
    """One call a dataset, so that one with nothing built never makes another's repeat."""
    if datasets:
        await _refuse_if_it_could_leak(call, datasets[0])
    health = (await call.cognee.known()).health
    if (kind := type_to_send(request.type, health)) != request.type:
        call.report.warn(f"Cognee has deprecated {request.type}, so this ran as {kind}.")
    if not health.has_sessions:
        call.report.warn(
            "This Cognee may be too old to keep one caller's questions from the next's."
        )
    found: list[DatasetHits] = []
    for dataset in datasets:
        try:
            found += await call.cognee.search(
                [dataset], kind, request.query, request.top_k, permit=call.permit
            )
        except NothingBuilt:
            found.append(DatasetHits(dataset.id, [], failed=True))
        except UpstreamError as error:
            if not (error.delivered or found):
                raise
            raise error.after("The query was sent, and was not sent again.", "no") from None
        if found and found[-1].dataset_id is None:
            call.report.warn(f"{ISOLATION_OFF} The answer may draw on any of them.")
            break
    return found


async def _refuse_if_it_could_leak(call: Call, dataset: Dataset) -> None:
    """Without isolation an answer draws on every dataset, so the caller must be free to see all."""
    everything = await call.services.directory.all(call.cognee)
    sees_all = not call.client.scoped and all(
        is_visible(call.client, other.name) for other in everything
    )
    if not sees_all and not await call.cognee.isolation(dataset, fresh=True):
        raise Forbidden(
            "Cognee does not show that it keeps datasets apart, so an answer could draw on ones "
            "that this caller may not read. Use CHUNKS."
        )


OPERATION = Operation(
    id="search",
    method="POST",
    path="/v1/search",
    summary="Search stored texts",
    group="ctx_cognee",
    effect="read",
    input=SearchInput,
    result=SearchResult,
    run=search,
    declare=declare,
    example={"query": "Who maintains the billing service?", "dataset": "notes"},
)
