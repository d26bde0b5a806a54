"""A language model for a real Cognee, with fixed answers to the prompts that the tests cause.

It draws a link for each sentence of the form that the fake Cognee reads. Asked to review facts,
it takes the one that says "now" for current, and finds a conflict if none does.
"""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.fake_store import LINK

# A custom `graph_model`. Its root is a mere container, and its nodes have no lasting ids.
STAFF = {
    "title": "Staff",
    "type": "object",
    "properties": {"engineers": {"type": "array", "items": {"$ref": "#/$defs/Engineer"}}},
    "required": ["engineers"],
    "$defs": {
        "Engineer": {
            "title": "Engineer",
            "type": "object",
            "properties": {
                "name": {"type": "string"},
                "looks_after": {"type": "array", "items": {"$ref": "#/$defs/SoftwareSystem"}},
            },
            "required": ["name", "looks_after"],
        },
        "SoftwareSystem": {
            "title": "SoftwareSystem",
            "type": "object",
            "properties": {"title": {"type": "string"}},
            "required": ["title"],
        },
    },
}
FACT = re.compile(r"^\[(r\d+)\] (n\d+) --(\w+)--> n\d+ \| (.*?) \|", re.M)


def links(text):
    """Each sentence that gives a link, with the link's three parts."""
    sentences = (part.strip() for part in re.split(r"[.\n]", text))
    found = ((one, LINK.fullmatch(one.replace(" now", ""))) for one in sentences)
    return [(sentence, *link.groups()) for sentence, link in found if link]


def graph(text):
    names = dict.fromkeys(name for _, start, _, end in links(text) for name in (start, end))
    return {
        "nodes": [{"id": n, "name": n, "type": "Thing", "description": "A thing."} for n in names],
        "edges": [
            {
                "source_node_id": start,
                "target_node_id": end,
                "relationship_name": verb.replace(" ", "_"),
                "description": f"{sentence}.",
            }
            for sentence, start, verb, end in links(text)
        ],
    }


def staff(text):
    return {"engineers": [{"name": a, "looks_after": [{"title": b}]} for _, a, _, b in links(text)]}


def review(prompt):
    conflicts = []
    for section in prompt.split("\n\n"):
        subject, rivals = re.match(r"Subject \[(n\d+)\]", section), {}
        for label, start, relation, sentence in FACT.findall(section):
            if subject and start == subject[1]:
                rivals.setdefault(relation, {})[label] = sentence
        for relation, facts in ((r, facts) for r, facts in rivals.items() if len(facts) > 1):
            current = [label for label, sentence in facts.items() if " now " in sentence]
            others = [label for label in facts if label not in current]
            conflicts.append(
                {"about": subject[1], "attribute": relation, "kind": "time_varying"}
                | {"text": f"The texts differ: {' '.join(sorted(facts.values()))}"}
                | {"current": current, "superseded" if current else "conflicting": others}
            )
    return {"reviewed": re.findall(r"^Subject \[(n\d+)\]", prompt, re.M), "conflicts": conflicts}


def answer(request):
    text = next(one["content"] for one in request["messages"] if one["role"] == "user")
    if not request.get("response_format"):
        return "A written answer."
    asked = json.dumps(request)
    for word, write in (("source_node_id", graph), ("looks_after", staff), ("superseded", review)):
        if word in asked:
            return json.dumps(write(text))
    return json.dumps(dict.fromkeys(("summary", "description", "content"), "A written answer."))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", "content": answer(request)}
        reply = {"id": "scripted", "object": "chat.completion", "created": 0, "model": "scripted"}
        reply["choices"] = [{"index": 0, "message": message, "finish_reason": "stop"}]
        reply["usage"] = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def scripted_model(home, port=0):
    """Serves it, and names it in the home's cognee.env."""
    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (home / "cognee.env").write_text(
            "LLM_PROVIDER=custom\nLLM_MODEL=openai/gpt-4o-mini\n"
            f"LLM_ENDPOINT=http://127.0.0.1:{server.server_port}/v1\n"
        )
        (home / "cognee.env").chmod(0o600)
        try:
            yield
        finally:
            server.shutdown()
