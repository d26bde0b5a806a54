"""Checks Cognee, directly, and the gateway if one is running."""

from collections.abc import AsyncIterator

from gateway import __version__
from gateway.cli.checks.finding import Finding
from gateway.cli.exits import Exit, Failure
from gateway.cli.remote import Remote
from gateway.cognee.address import local_address
from gateway.cognee.client import Cognee
from gateway.cognee.failures import START_COGNEE, TokenRefused
from gateway.cognee.replies import Health
from gateway.cognee.upstream import ISOLATION_OFF, Upstream
from gateway.errors import CogneeMissing, NotLocal, Refusal
from gateway.keyfile import read_key_file
from gateway.settings import Settings
from gateway.watched import Watched

_CHECKS = ("address", "Cognee", "sign-in", "token", "isolation")
_SIGN_IN_ON = "Restart Cognee with ENABLE_BACKEND_ACCESS_CONTROL=true, or use `g6-gateway up`."


async def check_cognee(settings: Settings) -> list[Finding]:
    """Each check needs the one before it, so those after a failure are skipped."""
    key_file = Watched(settings.key_file, read_key_file)
    upstream = Upstream(settings, key_file, lambda _: None)
    findings: list[Finding] = []
    try:
        async for finding in _ask(Cognee(upstream), settings):
            findings.append(finding)
    except Refusal as refusal:
        findings.append(_failed(_CHECKS[len(findings)], refusal))
    finally:
        await upstream.connection.close()
    why = f"Not checked, since the {findings[-1].check} check failed."
    return findings + [Finding(check, "skipped", why) for check in _CHECKS[len(findings) :]]


def check_gateway(settings: Settings) -> Finding:
    try:
        with Remote(settings) as remote:
            version = remote.version()
            remote.get("/v1/jobs", limit=1)  # needs the client key, and not Cognee
    except Failure as failure:
        if failure.status == Exit.DENIED:
            fix = "Set G6_CLIENT_KEY to a key from `g6-gateway keys add NAME`."
            return Finding("gateway", "failed", "G6_CLIENT_KEY is missing or not accepted.", fix)
        detail, _, fix = str(failure).partition(". ")
        return Finding("gateway", "warning", f"{detail.rstrip('.')}.", fix or "Restart it.")
    detail = f"{version} answers at {remote.where}."
    if version != __version__:
        return Finding("gateway", "warning", detail, f"Restart it to run {__version__}.")
    return Finding("gateway", "ok", detail)


async def _ask(cognee: Cognee, settings: Settings) -> AsyncIterator[Finding]:
    yield Finding("address", "ok", f"{local_address(settings.cognee_url).url} is this machine.")
    yield _version((await cognee.known()).health)
    if sign_in := await cognee.sign_in_is_on():
        yield Finding("sign-in", "ok", "Cognee asks for a credential.")
    else:
        detail = "It is off: any program on this machine can use Cognee, past the gate."
        yield Finding("sign-in", "warning", detail, _SIGN_IN_ON)
    datasets = await cognee.datasets()
    if sign_in:
        yield Finding("token", "ok", "Cognee accepts it.")
    else:
        yield Finding("token", "skipped", "With sign-in off, Cognee takes any token.")
    isolated = (await cognee.known()).isolation
    if datasets and isolated is None:
        isolated = await cognee.isolation(datasets[0])
    if isolated is None:
        why = "Cognee would not show it." if datasets else "It shows only once a dataset exists."
        yield Finding("isolation", "skipped", why)
    elif isolated:
        yield Finding("isolation", "ok", "Cognee keeps datasets apart.")
    else:
        yield Finding("isolation", "warning", ISOLATION_OFF, _SIGN_IN_ON)


def _version(health: Health) -> Finding:
    version = health.version
    if health.has_sessions:
        return Finding("Cognee", "ok", f"Version {version} answers. Its models were not checked.")
    detail = f"Version {version} is old: its completions may share history between callers."
    return Finding("Cognee", "warning", detail, "Upgrade Cognee to 1.6 or later.")


def _failed(check: str, refusal: Refusal) -> Finding:
    detail = refusal.reason
    fix = "Check that G6_COGNEE_URL is Cognee's address, and read Cognee's log."
    if isinstance(refusal, NotLocal):
        fix = "Set G6_COGNEE_URL to a local address, such as http://127.0.0.1:8000, or unset it."
    elif isinstance(refusal, CogneeMissing):
        detail, fix = detail.removesuffix(START_COGNEE).strip(), START_COGNEE
    elif isinstance(refusal, TokenRefused):
        detail = "Cognee refuses it." if "refused" in detail else "Cognee wants one."
        fix = "Run `g6-gateway login --replace`. Its API key lasts; a login token ends in an hour."
    elif said := refusal.result.get("upstream_error"):
        detail = detail.replace("; see result.upstream_error", f" ({said})")
    return Finding(check, "failed", detail, fix)
