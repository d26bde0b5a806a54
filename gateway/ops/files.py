"""`files`: reads a file as Markdown, and adds that text."""

from base64 import b64encode
from pathlib import PurePosixPath
from typing import Annotated, get_args

from pydantic import Field

from gateway.documents.files.formats import Format
from gateway.envelope import Answer, one_of
from gateway.errors import NoText
from gateway.gate.action import Action
from gateway.ingest.requests import Sending
from gateway.inputs import DryRun, IdempotencyKey, InDataset, Label, Upload, is_blank
from gateway.ops import add
from gateway.ops.call import Call
from gateway.ops.operation import Operation

_SUFFIXES = {"text/html": ".html", "application/xhtml+xml": ".html", "message/rfc822": ".eml"}


class FilesInput(Upload, InDataset):
    source: Label | None = Field(
        default=None, description="The file's name, for citations. It may also tell the format."
    )
    replace: bool = Field(default=False, description=Sending.model_fields["replace"].description)
    wait: bool = Field(default=True, description="If false, answer with a job once it is read.")
    idempotency_key: IdempotencyKey = None
    dry_run: DryRun = True

    # `declare` sets these, so that the text which the gate judged is the one that is added.
    _add: add.AddInput
    _format: Format

    def as_add(self, text: str) -> add.AddInput:
        fields = self.model_dump(exclude={"file", "content_type"})
        return add.AddInput.model_construct(text=text, **fields)

    def body_for_gate(self) -> str:
        return self._add.body_for_gate()


class FilesResult(add.AddResult):
    format: Annotated[str, one_of(*get_args(Format), about="What the file was read as.")]
    text: str | None = Field(default=None, description="In a dry run, what would be stored.")


async def declare(call: Call, request: FilesInput) -> list[Action]:
    # Whatever would refuse any text, such as the key's scope, refuses before the file is read.
    await add.declare(call, request.as_add("").model_copy(update={"dry_run": True}))
    by_type = _SUFFIXES.get((request.content_type or "").partition(";")[0].strip().lower())
    suffix = by_type or PurePosixPath(request.source or "").suffix
    request._format, converted = await call.services.conversions.convert(request.file, suffix)
    for warning in converted.warnings:
        call.report.warn(warning)
    if is_blank(converted.text):
        raise NoText("The file shows no text. Send its bytes as the body: `--data-binary @FILE`.")
    request._add = request.as_add(converted.text)
    return await add.declare(call, request._add)


async def files(call: Call, request: FilesInput) -> Answer[FilesResult]:
    """Reads a PDF, DOCX, XLSX, PPTX, HTML, mail or text file as Markdown, and adds that text.

    It is a dry run, which gives the text, unless `dry_run` is false. `warnings` names what could
    not be read. The file itself is not kept.
    """
    added = await add.add(call, request._add)
    text = request._add.text if request.dry_run else None
    result = FilesResult(**dict(added.result), format=request._format, text=text)
    return Answer(
        result,
        added.reason,
        added.provenance if text is None else ["declared"],
        added.code,
        added.applied,
    )


OPERATION = Operation(
    id="files",
    method="POST",
    path="/v1/files",
    summary="Add a file",
    group="ingestion",
    effect="write",
    input=FilesInput,
    result=FilesResult,
    run=files,
    declare=declare,
    example={
        "file": b64encode(b"<h1>Ledger</h1><p>The ledger uses <b>Postgres</b>.</p>").decode(),
        "dataset": "pages",
        "source": "ledger.html",
        "dry_run": False,
    },
)
