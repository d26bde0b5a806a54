"""Adds two facts, chains them, and forgets them. Usage: python example.py [URL]"""

import sys

from g6_client import Client
from g6_client.api.ctx_cognee import add, forget, graph
from g6_client.models import AddInput, ForgetInput, GraphInput, Refusal

TEXT = "Ada Lovelace maintains the billing service. The billing service depends on the ledger."


def answer(reply):
    if isinstance(reply, Refusal):
        sys.exit(f"{reply.code}: {reply.reason}")
    return reply.result


with Client(sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8060") as client:
    body = AddInput(text=TEXT, dataset="example", dry_run=False)
    item = answer(add.sync(client=client, body=body)).item

    body = GraphInput(dataset="example", link_from="Ada Lovelace", link_to="ledger")
    for link in answer(graph.sync(client=client, body=body)).chain:
        print(f"{link.from_} {link.relation} {link.to}: {link.grounding.quote}")

    refusal = graph.sync(client=client, body=GraphInput(dataset="exampel"))
    if isinstance(refusal, Refusal):
        print(f"{refusal.code}: try {refusal.result.nearest[0]}")

    body = ForgetInput(dataset="example", item_id=item.id, reason="A trial.", dry_run=False)
    print(f"Deleted {len(answer(forget.sync(client=client, body=body)).receipt.items)} item")
