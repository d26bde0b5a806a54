"""What `chain` and `draw` share: asking about a graph that may not be the one that was meant."""

from contextlib import suppress

from gateway.cli.exits import Exit, Failure
from gateway.cli.remote import Refused, Remote, Reply

_SHOWN_DATASETS = 10


def ask_graph(remote: Remote, route: str, **fields: object) -> Reply:
    try:
        return remote.post(f"/v1/graph/{route}", **fields)
    except Refused as refusal:
        if refusal.status == Exit.NOT_FOUND:
            refusal.notes += dataset_hint(remote, refusal.reply)
            if refusal.reply.evidence("graph_scope").get("why") == "no_cognee":
                refusal.status = Exit.UNREACHABLE  # the entity may well be in Cognee's part
        raise


def dataset_hint(remote: Remote, reply: Reply) -> tuple[str, ...]:
    if reply.evidence("graph_scope").get("why") == "no_dataset":
        with suppress(Failure):
            listed = remote.get("/v1/datasets", limit=_SHOWN_DATASETS).result["datasets"]
            if names := ", ".join(dataset["name"] for dataset in listed):
                return (f"Choose a dataset with --dataset: {names}",)
    return ()
