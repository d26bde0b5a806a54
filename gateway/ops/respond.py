"""`respond`: keeps one turn of a conversation."""

import logging
import uuid
from sqlite3 import Connection
from typing import Literal

from pydantic import Field

from gateway.clock import now_ms
from gateway.computing import compute
from gateway.conversation.documents import turn_document
from gateway.conversation.inputs import Labels, Remembering, Replaces, Said, UsersTimeZone
from gateway.conversation.saving import ReadTurn, Saved, new_memory, require_previous
from gateway.conversation.schemas import MemoryStatus
from gateway.documents.extraction import extract
from gateway.envelope import Answer, Shape, Timestamp
from gateway.errors import Invalid, NotFound
from gateway.graph.fact_writer import extracted_facts
from gateway.inputs import Label
from gateway.ops.call import Call
from gateway.ops.operation import Operation
from gateway.store import interactions, users
from gateway.store.graph import Fact
from gateway.store.interactions import Interaction

log = logging.getLogger("gateway")

_EXTRACTED_CHARACTERS, _LOOK_BACK = 50_000, 2000
_SENTENCE_ENDS = (". ", "! ", "? ", "\n", "。", "！", "？")
_DAY_MS = 24 * 3600 * 1000
_LOOKS_LIKE_SECONDS = 10**10
_MEMORY_FIELDS = {"memory_type", "memory_content", "importance", "tags"}


class RespondInput(Remembering):
    input: Said = Field(description="What the user said.")
    output: Said = Field(description="What the agent answered.")
    intent: Literal["question", "request", "statement", "feedback", "greeting", "other"] | None = (
        Field(default=None, description="What the input was.")
    )
    sentiment: Literal["positive", "negative", "neutral", "mixed"] | None = Field(
        default=None, description="The input's tone."
    )
    topics: Labels = Field(default=[], description="As `think` gave them, or your own.")
    entities: Labels = Field(default=[], description="The names of what the turn was about.")
    previous_interaction_id: Label | None = Field(
        default=None, description="The same user's turn that this one follows."
    )
    timestamp: int | None = Field(
        default=None, gt=0, description="For importing history, in milliseconds since the epoch."
    )
    store_memory: bool = Field(default=False, description="Also keep a memory, and queue it.")
    memory_content: Said | None = Field(default=None, description="By default, the output.")
    replaces: Replaces = None
    timezone: UsersTimeZone = None


class StoredParts(Shape):
    """What is on disk in the gateway's database."""

    interaction: bool
    memory: bool


class RespondResult(Shape):
    interaction_id: str
    memory_id: str | None
    user: str
    timestamp: Timestamp
    stored: StoredParts
    memory_status: MemoryStatus | None


async def respond(call: Call, request: RespondInput) -> Answer[RespondResult]:
    """Keeps a turn, and a memory of it if asked. Call it after answering the user.

    Both are on disk before this answers. It never waits for Cognee: `memory_status` says whether
    the memory is queued for it, held by the gate, or built.
    """
    call.client.require_user(request.user)
    db = call.services.database.connection
    if before := await call.services.saver.earlier(call, request):
        return _answer(db, request, before)
    require_previous(db, users.find(db, request.user), request.previous_interaction_id)
    turn = _turn(call, request)
    memory = None
    if request.store_memory:
        memory = new_memory(request, request.memory_content or turn.output, turn.id, turn.timestamp)
    elif request.replaces:
        raise Invalid(
            "`replaces` needs a new memory; set `store_memory` to true. Nothing was stored.",
            problems=[{"field": "replaces", "problem": "`store_memory` is false"}],
        )
    elif request.model_dump(include=_MEMORY_FIELDS, exclude_defaults=True):
        call.report.warn(
            "No memory was stored: its fields were given, but `store_memory` is false."
        )
    read = await compute(_read, call, request.user, turn)
    saved = await call.services.saver.save(call, "respond", request, memory, read)
    return _answer(db, request, saved, None if saved.repeated else turn.timestamp)


def _turn(call: Call, request: RespondInput) -> Interaction:
    timestamp = request.timestamp or now_ms()
    if timestamp > now_ms() + _DAY_MS:
        raise Invalid(
            "`timestamp` is in the future; give milliseconds since the epoch.",
            problems=[{"field": "timestamp", "problem": "it is in the future"}],
        )
    if timestamp < _LOOKS_LIKE_SECONDS:
        call.report.warn("`timestamp` falls in 1970; it counts milliseconds, not seconds.")
    given = request.model_dump(
        include={"intent", "sentiment", "topics", "entities", "input", "output"}
    )
    return Interaction(str(uuid.uuid4()), timestamp, request.previous_interaction_id, **given)


def _read(call: Call, user: str, turn: Interaction) -> ReadTurn:
    words = turn_document(turn)
    if not call.services.settings.auto_extract:
        return ReadTurn(turn, words, [])
    facts: list[Fact] = []
    try:
        # Each side alone, or a pronoun in the output could be read as the input's last name.
        for side, speaker in ((turn.input, user), (turn.output, None)):
            text = _beginning(call, side)
            if (extraction := extract(text, speaker=speaker)).is_worth_keeping:
                facts += extracted_facts(turn.id, extraction, text)
    except Exception as error:  # the turn matters more than its links
        log.error(
            "request=%s extraction failed with %s", call.report.request_id, type(error).__name__
        )
        call.report.warn("The turn is stored, but no links could be extracted from it.")
        facts = []
    # A long turn's facts are written in steps, and a link must never be without its text.
    return ReadTurn(turn, words, sorted(facts, key=lambda fact: fact.kind != "text"))


def _beginning(call: Call, text: str) -> str:
    """Whole sentences, since half of one may say something else. With no stop, whole words."""
    if len(text) <= _EXTRACTED_CHARACTERS:
        return text
    start = text[:_EXTRACTED_CHARACTERS]
    ends = (max(map(start.rfind, marks)) + 1 for marks in (_SENTENCE_ENDS, " \t"))
    end = next((end for end in ends if end > len(start) - _LOOK_BACK), len(start))
    call.report.warn(f"Links were extracted from a text's first {end} characters only.")
    return start[:end]


def _answer(
    db: Connection, request: RespondInput, saved: Saved, timestamp: int | None = None
) -> Answer[RespondResult]:
    assert saved.interaction_id is not None
    if timestamp is None:
        user = users.find(db, request.user)
        timestamp = interactions.timestamp_of(db, user, saved.interaction_id) if user else None
        if timestamp is None:
            raise NotFound("What this Idempotency-Key stored has just been forgotten.")
    result = RespondResult(
        interaction_id=saved.interaction_id,
        memory_id=saved.memory_id,
        user=request.user,
        timestamp=timestamp,
        stored=StoredParts(interaction=True, memory=saved.memory_id is not None),
        memory_status=saved.status,
    )
    if saved.repeated:
        return Answer(result, "This Idempotency-Key stored this turn before; nothing was added.")
    if saved.status is None:
        return Answer(result, "The turn is on disk.", applied="yes")
    reason = f"The turn and its memory are on disk; for Cognee, the memory is {saved.status.state}."
    return Answer(result, reason, applied="yes")


OPERATION = Operation(
    id="respond",
    method="POST",
    path="/v1/respond",
    summary="Keep a turn",
    group="conversation",
    effect="write",
    input=RespondInput,
    result=RespondResult,
    run=respond,
    example={
        "user": "ada",
        "input": "Which database does the billing service use?",
        "output": "The billing service uses PostgreSQL.",
        "topics": ["billing service"],
        "store_memory": True,
        "memory_type": "fact",
    },
)
