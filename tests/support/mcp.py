"""Calling tools over `/mcp` with no SDK, and putting a cut reply together."""

import json

ACCEPT = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
EVERYTHING = "agent,ctx_cognee,ingestion,graph_tools,conversation"


def send(gateway, method, params, headers=None):
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return gateway.http.post("/mcp", content=json.dumps(message), headers=ACCEPT | (headers or {}))


def call(gateway, name, arguments, headers=None):
    return send(gateway, "tools/call", {"name": name, "arguments": arguments}, headers)


def listed(gateway):
    return send(gateway, "tools/list", {}).json()["result"]["tools"]


class ToolReply(dict):
    def __init__(self, response):
        answer = response.json()["result"]
        self.text = answer["content"][0]["text"]
        super().__init__(answer["structuredContent"])
        assert json.loads(self.text) == self
        assert response.headers["G6-Request-Id"] == self["request_id"]
        self.result = self["result"]
        self.evidence = {entry["kind"]: entry for entry in self["evidence"]}
        self.cursor = self.evidence.get("reply_cut", {}).get("cursor")


def use(gateway, tool, /, headers=None, **arguments):
    return ToolReply(call(gateway, tool, arguments, headers))


def joined(before, after, unfinished):
    """`unfinished` has the paths that `before` left so, each as a tuple."""
    if not unfinished:
        return before
    if isinstance(before, str):
        return before + after
    if isinstance(before, list):
        inside = [() if path == ("",) else path for path in unfinished if path]
        if not inside:
            return before + after
        return [*before[:-1], joined(before[-1], after[0], inside), *after[1:]]
    return after | {
        name: joined(value, after.get(name), [p[1:] for p in unfinished if p[:1] == (name,)])
        for name, value in before.items()
    }
