"""`status`: whether Cognee answers, and how it is set up."""

from pydantic import Field

from gateway import __version__
from gateway.cognee.failures import TokenRefused
from gateway.cognee.upstream import ISOLATION_OFF
from gateway.envelope import Answer, Shape
from gateway.inputs import Input
from gateway.launch_record import LaunchedModels
from gateway.ops.call import Call
from gateway.ops.operation import Operation


class StatusInput(Input):
    pass


class StatusResult(Shape):
    version: str = Field(description="Cognee's version.")
    health: str = Field(description="Cognee's word for its health. Its models are not checked.")
    sign_in: bool = Field(description="Whether Cognee asks for a credential.")
    token_accepted: bool | None = Field(description="Null with no token, or with sign-in off.")
    dataset_isolation: bool | None = Field(description="Null until a dataset exists to show it.")
    models: LaunchedModels | None = Field(
        description="Null unless `g6-gateway up` started this Cognee."
    )
    cognee_url: str
    gateway_version: str


async def status(call: Call, request: StatusInput) -> Answer[StatusResult]:
    """Whether Cognee answers, its version, and whether sign-in and dataset isolation are on."""
    services, cognee = call.services, call.cognee
    known = await cognee.known(fresh=True)
    sign_in = await cognee.sign_in_is_on()
    accepted = None
    if not sign_in:
        call.cognee.trace.sign_in = "sign_in_off"
        call.report.warn("Cognee's sign-in is off: any program on this machine can use it.")
    elif cognee.token:
        accepted = await _try_token(call)
    else:
        call.report.warn("Cognee wants a token and the key file has none; run `g6-gateway login`.")
    if known.isolation is False:
        call.report.warn(ISOLATION_OFF)
    result = StatusResult(
        version=known.health.version,
        health=known.health.health,
        sign_in=sign_in,
        token_accepted=accepted,
        dataset_isolation=known.isolation,
        models=services.models,
        cognee_url=call.cognee.url,
        gateway_version=__version__,
    )
    return Answer(result, "Cognee answers. Its model provider was not checked.")


async def _try_token(call: Call) -> bool:
    try:
        datasets = await call.services.directory.all(call.cognee, fresh=True)
    except TokenRefused as refusal:
        call.report.warn(refusal.reason)
        return False
    if datasets:
        await call.cognee.isolation(datasets[0], fresh=True)
    return True


OPERATION = Operation(
    id="status",
    method="GET",
    path="/v1/status",
    summary="Check Cognee",
    group="ctx_cognee",
    effect="read",
    input=StatusInput,
    result=StatusResult,
    run=status,
)
