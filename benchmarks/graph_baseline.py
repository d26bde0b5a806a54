"""What a caller does without the gateway: fetch Cognee's graph, and run networkx on it."""

import json

import networkx

from benchmarks.harness import Client


def chain_by_networkx(cognee: Client, path: str, start: str, end: str) -> list[str]:
    """Over entity links only, as the gateway's chains are, but with no sentences."""
    reply = json.loads(cognee.send("GET", path))
    labels = {node["id"]: node["label"] for node in reply["nodes"] if node["type"] == "Entity"}
    graph: networkx.Graph[str] = networkx.Graph()
    graph.add_edges_from(
        (labels[edge["source"]], labels[edge["target"]], {"relation": edge["label"]})
        for edge in reply["edges"]
        if edge["source"] in labels and edge["target"] in labels
    )
    return networkx.bidirectional_shortest_path(graph, start, end)
