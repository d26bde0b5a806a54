"""`check`: what a text, or a graph's stored texts, say about a claim."""

from pydantic import Field

from gateway.computing import compute
from gateway.envelope import Answer, Shape
from gateway.errors import Invalid
from gateway.graph.grounding import check_against
from gateway.graph.inputs import LongText, ReadingGraph
from gateway.graph.presenter import Presenter
from gateway.graph.schemas import FactConflict, Grounding, conflicts_field
from gateway.inputs import Label
from gateway.ops.call import Call
from gateway.ops.operation import Operation

_REASONS = {
    "stated": "A sentence states it. That is what the text says, not what is true.",
    "co_mentioned": "A passage names both ends, but the relation's wording was not found.",
    "not_found": "No passage was found that names both ends; that does not make it false.",
    "negated": "The sentence that words it denies it.",
}


class CheckInput(ReadingGraph):
    from_: Label = Field(alias="from", description="The claim's subject.")
    relation: Label = Field(description="In any wording: `depends_on`, `is owned by`.")
    to: Label = Field(description="The claim's object.")
    text: LongText | None = Field(default=None, description="Check this, not the stored texts.")


class CheckResult(Shape):
    grounding: Grounding
    conflicts: list[FactConflict] = conflicts_field()


async def check(call: Call, request: CheckInput) -> Answer[CheckResult]:
    """Checks any claim against a text, or against a graph's stored texts, as chains are checked.

    The claim need not be a link of the graph. Fixed rules decide, never a model.
    """
    claim = request.meant(request.from_), request.relation, request.meant(request.to)
    if request.text is not None:
        if request.names_a_dataset or request.user:
            raise Invalid("Give `text`, a dataset or `user`: only one of them.")
        found = await compute(check_against, request.text, *claim, characters=len(request.text))
        grounding = Grounding(status=found.status, quote=found.quote, section=found.section)
        result = CheckResult(grounding=grounding)
        return Answer(result, _REASONS[found.status], ["retrieved"] if found.quote else [])

    def answer(presenter: Presenter) -> Answer[CheckResult]:
        grounding = presenter.grounding(presenter.index.checker.check(*claim))
        marked = presenter.note_claim(*claim)
        call.report.checked("passages", stored=len(presenter.index.corpus))
        return presenter.answer(
            CheckResult(grounding=grounding, conflicts=marked), _REASONS[grounding.status]
        )

    return await call.graphs.read(request, answer)


OPERATION = Operation(
    id="check",
    method="POST",
    path="/v1/check",
    summary="Check a claim against the text",
    group="graph_tools",
    effect="read",
    input=CheckInput,
    result=CheckResult,
    run=check,
    example={
        "from": "Ada Lovelace",
        "relation": "maintains",
        "to": "billing service",
        "text": "The billing service is maintained by Ada Lovelace.",
    },
)
