"""`add`: stores one text and builds the graph from it."""

from pydantic import Field

from gateway.datasets.schemas import ItemRef
from gateway.envelope import ADDED, DRY_RUN, Answer, Shape
from gateway.errors import NoTarget, UpstreamError
from gateway.gate.action import Action
from gateway.gate.schemas import GateWould, WouldSend, would_send
from gateway.ingest.outcome import load_replaced
from gateway.ingest.queue import Submission
from gateway.ingest.requests import Sending, accepted
from gateway.ingest.schemas import Job, ReplacedItem, item_of, show_replaced
from gateway.ingest.waiting import wait_for_outcome
from gateway.inputs import Label, Text
from gateway.ops.call import Call
from gateway.ops.operation import Operation


class AddInput(Sending):
    text: Text = Field(description="The text to store.")
    source: Label | None = Field(default=None, description="Where it came from, for citations.")
    wait: bool = Field(default=True, description="If false, answer at once with a job.")

    def submission(self, dataset: str) -> Submission:
        if self.replace and self.source is None:
            raise NoTarget("`replace` needs a `source`, to know which older items to forget.")
        return Submission(
            "wait" if self.wait else "job",
            "add",
            dataset,
            [(self.text, self.source)],
            self.replace,
            idempotency_key=self.idempotency_key,
        )


class AddResult(Shape):
    item: ItemRef | None = None
    new_items: int | None = Field(default=None, description="0 if the dataset held the text.")
    cognify: list[str] | None = Field(default=None, description="The build's run statuses.")
    replaced: list[ReplacedItem] | None = None
    job: Job | None = Field(default=None, description="Given if `wait` is false.")
    would: WouldSend | None = None
    gate_would: GateWould = None


async def declare(call: Call, request: AddInput) -> list[Action]:
    if refusal := call.services.queue.too_long(len(request.text)):
        raise refusal
    return await request.actions(call, call.datasets, call.services.queue)


async def add(call: Call, request: AddInput) -> Answer[AddResult]:
    """Stores a text in a dataset, which is created if need be, and builds its graph.

    It is a dry run unless `dry_run` is false. The text counts as added only when Cognee reports
    a finished upload and build, and then lists the item.
    """
    if request.dry_run:
        dataset = await call.datasets.name_of(request)
        result = AddResult(
            would=would_send(call.cognee.url, dataset, request.text), gate_would=call.gate_would
        )
        return Answer(result, "Nothing was sent; set `dry_run` to false to add.", code=DRY_RUN)
    try:
        dataset = await call.datasets.key_to_write(request, needs_cognee=request.wait)
    except UpstreamError as error:
        raise error.after("The text was not sent.", "no") from None
    job = await call.services.queue.submit(call.client, request.submission(dataset), call.verdict)
    call.services.worker.wake(dataset)
    if not request.wait:
        return accepted(
            call.services.database.connection,
            job,
            lambda shown: AddResult(job=shown),
            is_retry=call.verdict is None,
        )

    job, outcome = await wait_for_outcome(call.services.database, call.services.worker, job)
    call.cognee.trace.sign_in = outcome.sign_in or call.cognee.trace.sign_in
    call.cognee.trace.seconds += outcome.upstream_seconds
    if not outcome.added:
        raise outcome.refusal()
    call.report.checked("items", before=outcome.items_before, after=outcome.items_after)
    if outcome.build_failed:
        call.report.warn(
            "The build failed on another item; Cognee reports this one as built, by its id."
        )
    replaced = load_replaced(job)
    if failure := next((entry.failure for entry in replaced if entry.failure), None):
        refusal = failure.refusal().after("The new text was added before that.", "yes")
        refusal.result["item"] = item_of(outcome)
        raise refusal
    result = AddResult(
        item=item_of(outcome),
        new_items=int(outcome.new),
        cognify=outcome.cognify,
        replaced=show_replaced(job),
    )
    return Answer(
        result, outcome.reason, ["retrieved"], ADDED, "yes" if replaced else outcome.applied
    )


OPERATION = Operation(
    id="add",
    method="POST",
    path="/v1/add",
    summary="Add a text",
    group="ctx_cognee",
    effect="write",
    input=AddInput,
    result=AddResult,
    run=add,
    declare=declare,
    example={
        "text": "Ada Lovelace maintains the billing service.",
        "dataset": "notes",
        "source": "team.md",
        "dry_run": False,
    },
)
