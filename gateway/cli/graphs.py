"""What the graph commands share: asking about a graph that may not be the one that was meant."""

from contextlib import suppress

from gateway.cli.exits import Exit, Failure
from gateway.cli.remote import Refused, Remote, Reply

_SHOWN_DATASETS = 10


def ask_graph(remote: Remote, route: str, **fields: object) -> Reply:
    try:
        return remote.post(f"/v1/graph/{route}", **fields)
    except Refused as refusal:
        refusal.notes += dataset_hint(remote, refusal.reply)
        if refusal.status == Exit.NOT_FOUND and lacks_cognee(refusal.reply):
            refusal.status = Exit.UNREACHABLE
        raise


def lacks_cognee(reply: Reply) -> bool:
    """If so, what was not found may well be in Cognee's part."""
    return reply.evidence("graph_scope").get("why") == "no_cognee"


def dataset_hint(remote: Remote, reply: Reply) -> tuple[str, ...]:
    names = reply.evidence("datasets").get("names", [])
    if not names and reply.evidence("graph_scope").get("why") == "no_dataset":
        with suppress(Failure):
            listed = remote.get("/v1/datasets", limit=_SHOWN_DATASETS).result["datasets"]
            names = [dataset["name"] for dataset in listed]
    shown = ", ".join(names[:_SHOWN_DATASETS])
    return (f"Choose a dataset with --dataset: {shown}",) if names else ()
