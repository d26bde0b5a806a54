"""`status`."""

import typer

from gateway.cli.exits import Exit
from gateway.cli.options import AsJson
from gateway.cli.reporting import reported
from gateway.cli.terminal import Span, table

_SWITCH: dict[bool | None, Span] = {True: "on", False: ("off", "yellow"), None: "not known yet"}


@reported
def status(as_json: AsJson = False) -> None:
    """Say whether the gateway and Cognee answer."""
    from gateway.cli.remote import Remote

    with Remote() as remote:
        reply = remote.get("/v1/status")
    found = reply.result
    locked_out = found["sign_in"] and not found["token_accepted"]
    if as_json:
        reply.print()
    else:
        rows: list[tuple[str, Span]] = [
            ("Gateway", f"{found['gateway_version']} at {remote.where}"),
            ("Cognee", f"{found['version']} at {found['cognee_url']}, {found['health']}"),
            ("Sign-in", _SWITCH[found["sign_in"]]),
        ]
        if found["sign_in"]:
            fault = "missing" if found["token_accepted"] is None else "refused"
            rows.append(("Token", (fault, "red") if locked_out else "accepted"))
        rows.append(("Isolation", _SWITCH[found["dataset_isolation"]]))
        if models := found["models"]:
            rows += [("Extraction", models["extraction"]), ("Embeddings", models["embeddings"])]
        table(((name, "bold"), value) for name, value in rows)
        reply.warn()
    raise typer.Exit(Exit.FAILED if locked_out else Exit.OK)
