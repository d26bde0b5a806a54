"""`conversations_forget`: deletes an interaction, a memory or a whole user."""

from sqlite3 import Connection

from pydantic import Field

from gateway.conversation.deletion import Covered, Target
from gateway.conversation.inputs import ForUser
from gateway.datasets.deletion import NOT_CHECKED
from gateway.datasets.scope import MEMORY_DATASET
from gateway.envelope import ACCEPTED, DRY_RUN, FORGOTTEN, Answer, Shape
from gateway.errors import Invalid, Refusal
from gateway.gate.action import Action
from gateway.gate.judge import NO_TOKEN_WHY
from gateway.gate.schemas import GateWould
from gateway.inputs import DryRun, Label, Reason
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store.erasure import REWRITTEN, erase_deleted

_DELETED = "the rows, their index entries and their links were deleted in one transaction"
_UNLISTED = "Cognee's listing afterwards lacks the items"
_ELSEWHERE = "backups of the gateway's database, and disk blocks that it has freed"
_QUERIES = "the inputs that think sent to Cognee, which its search history can hold"


class ConversationForgetInput(ForUser):
    interaction_id: Label | None = Field(
        default=None, description="Only this interaction, with its links and its memory."
    )
    memory_id: Label | None = Field(default=None, description="Only this memory.")
    reason: Reason
    dry_run: DryRun = True

    @property
    def target(self) -> Target:
        return Target(self.user, self.interaction_id, self.memory_id)


class ConversationCounts(Shape):
    interactions: int
    memories: int
    entities: int = Field(description="Of the user's graph. One that another source gave stays.")
    links: int = Field(description="Of the user's graph. One that another source gave stays.")
    unqueued: int = Field(description="Memories taken out of the queue for Cognee.")
    cognee_items: int = Field(description="Items in Cognee.")


class ConversationReceipt(ConversationCounts):
    """What was deleted and checked. It is no proof of erasure."""

    cognee_pending: int = Field(
        description="Items not yet shown to be deleted in Cognee. The queue keeps trying."
    )
    checked: list[str]
    not_checked: list[str]


class ConversationForgetResult(Shape):
    receipt: ConversationReceipt | None = None
    would: ConversationCounts | None = None
    gate_would: GateWould = None


async def declare(call: Call, request: ConversationForgetInput) -> list[Action]:
    call.client.require_user(request.user)
    if request.interaction_id and request.memory_id:
        raise Invalid("Give `interaction_id` or `memory_id`, not both.")
    # The audit log outlives the user, so it never gets their name.
    target = "a whole user"
    if wanted := request.target.id:
        call.services.eraser.survey(call.services.database.connection, request.target)
        target = f"{'memory' if request.memory_id else 'interaction'} {wanted}"
    # Without a token nothing is sent, and what the gateway holds can still be deleted.
    sends = bool(call.cognee.token)
    checks, datasets = (_DELETED, REWRITTEN, _UNLISTED), (MEMORY_DATASET,)
    return [Action("forget", datasets, (), checks, sends, target=target, reason=request.reason)]


async def forget(call: Call, request: ConversationForgetInput) -> Answer[ConversationForgetResult]:
    """Deletes one interaction, one memory or, with neither id, all of a user.

    It is a dry run unless `dry_run` is false. It covers the full-text index, vectors, extracted
    links, queued jobs and Cognee's items. If some of Cognee's items are left, it answers 202 and
    the queue deletes them later; the same request, sent again, says whether any still are.
    """
    database, eraser, target = call.services.database, call.services.eraser, request.target
    if request.dry_run:
        would = await database.read(lambda db: _preview(call, db, target))
        result = ConversationForgetResult(would=would, gate_would=call.gate_would)
        reason = "Nothing was deleted; set `dry_run` to false to delete."
        return Answer(result, reason, code=DRY_RUN)

    def change(db: Connection) -> tuple[Covered, int]:
        return eraser.erase(db, target), len(eraser.owed(db, target))

    covered, items = await database.write(change)
    call.services.question_embedder.drop_cached_vectors()
    _warn_of_restored(call, covered)
    here = bool(covered.interactions or covered.memories or covered.facts)
    checked = [_DELETED, *await erase_deleted(call.services.database, call.report)] if here else []
    pending = await _in_cognee(call, target) if items else 0
    receipt = ConversationReceipt(
        **dict(_counts(covered, items - pending)),
        cognee_pending=pending,
        checked=checked + [_UNLISTED] * (items > pending),
        not_checked=[_ELSEWHERE, _QUERIES, *(NOT_CHECKED if items else ())],
    )
    result = ConversationForgetResult(receipt=receipt)
    if pending:
        reason = f"Deleted from the gateway, but not yet from Cognee: items left there, {pending}."
        return Answer(result, reason, code=ACCEPTED, applied="yes" if here else "unknown")
    reason = "Deleted. That is not erasure everywhere; see the receipt."
    return Answer(result, reason, code=FORGOTTEN, applied="yes")


def _preview(call: Call, db: Connection, target: Target) -> ConversationCounts:
    covered = call.services.eraser.survey(db, target)
    _warn_of_restored(call, covered)
    built = sum(memory.item_id is not None for memory in covered.memories)
    return _counts(covered, built + len(call.services.eraser.owed(db, target)))


def _warn_of_restored(call: Call, covered: Covered) -> None:
    for memory_id in covered.restored:
        call.report.warn(
            f"Without this memory, the one that it replaced is current again: {memory_id}. "
            "Forget that too if it is no longer true."
        )


def _counts(covered: Covered, items: int) -> ConversationCounts:
    distinct = {(fact.kind, fact.key, fact.relation, fact.target) for fact in covered.facts}
    return ConversationCounts(
        interactions=covered.interactions,
        memories=len(covered.memories),
        entities=sum(kind == "entity" for kind, *_ in distinct),
        links=sum(kind == "link" for kind, *_ in distinct),
        unqueued=covered.queued,
        cognee_items=items,
    )


async def _in_cognee(call: Call, target: Target) -> int:
    """Deletes what it can there, and gives how many items are left."""
    why = NO_TOKEN_WHY
    if call.permit and call.permit.allows("forget", MEMORY_DATASET):
        try:
            if nodes := await call.services.eraser.delete_in_cognee(
                call.cognee, call.permit, target
            ):
                call.report.warn(f"Cognee's graph still holds nodes of the deleted items: {nodes}.")
        except Refusal as refusal:
            why = refusal.reason
    if pending := len(call.services.eraser.owed(call.services.database.connection, target)):
        call.report.warn(f"The deletes in Cognee are on record, and the queue keeps trying. {why}")
        call.services.worker.wake(MEMORY_DATASET)
    return pending


OPERATION = Operation(
    id="conversations_forget",
    method="POST",
    path="/v1/conversations/forget",
    summary="Forget a turn, a memory or a user",
    group="conversation",
    effect="delete",
    input=ConversationForgetInput,
    result=ConversationForgetResult,
    run=forget,
    declare=declare,
    example={"user": "ada", "reason": "She asked to be forgotten.", "dry_run": False},
)
