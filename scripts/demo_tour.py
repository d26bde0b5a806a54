"""What scripts/demo runs: `g6-gateway up`, and beside it a client that uses only the REST API."""

import hashlib
import json
import logging
import os
import shlex
import signal
import socket
import sys
import threading
from pathlib import Path

import httpx
from pydantic import BaseModel, Field, JsonValue, ValidationError

from gateway.cli.terminal import safe
from gateway.cli.up import run_everything
from gateway.errors import GatewayError, SetupError
from gateway.local.progress import Progress
from gateway.settings import Settings, load_settings

NOTES = Path(__file__).with_name("demo_notes")
DATASET, START, END = "demo", "Priya Raman", "Nordlicht Hosting"
QUESTION = "Who operates the cluster that ledger-db runs on?"


class Grounding(BaseModel):
    status: str
    quote: str | None = None
    source: str | None = None
    section: str | None = None


class Step(BaseModel):
    start: str = Field(alias="from")
    relation: str
    to: str
    grounding: Grounding


class Passage(BaseModel):
    quote: str
    source: str | None
    via: str | None


class Item(BaseModel):
    sha256: str | None


class Result(BaseModel):
    items: list[Item] = []
    new_items: int | None = None
    chain: list[Step] | None = None
    passages: list[Passage] = []


class Envelope(BaseModel):
    code: str
    reason: str
    result: Result | None = None


def tour(url: str) -> None:
    ends: dict[str, JsonValue] = {"dataset": DATASET, "link_from": START, "link_to": END}
    asked: dict[str, JsonValue] = {"dataset": DATASET, "question": QUESTION, "max_characters": 250}
    key = os.environ.get("G6_CLIENT_KEY", "").strip()
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    with httpx.Client(base_url=url, headers=headers, timeout=None, trust_env=False) as client:
        with Progress() as progress:
            held = held_hashes(client)
            for note in sorted(NOTES.rglob("*.md")):
                text = note.read_text(encoding="utf-8").strip()
                source = note.relative_to(NOTES).as_posix()
                body = {"dataset": DATASET, "text": text, "source": source}
                is_new = hashlib.sha256(text.encode()).hexdigest() not in held
                added = is_new and post(client, "/v1/add", {**body, "dry_run": False}).new_items
                progress.say(f"{'Added' if added else 'Already there:'} {source}")
        chain = post(client, "/v1/graph", ends).chain
        passages = post(client, "/v1/ask", asked).passages
    if not chain:
        raise SetupError(f"The graph holds no chain from {START} to {END}.")

    print(f"\nNo note names both {START} and {END}. This joins them:\n")
    for step in chain:
        print(safe(f"  {step.start} --{step.relation}--> {step.to}"))
        quote, origin, status = step.grounding.quote, step.grounding.source, step.grounding.status
        under = f", under {step.grounding.section}" if step.grounding.section else ""
        if quote:
            print(safe(f'      "{" ".join(quote.split())}"'))
        print(safe(f"      ({status} in {origin}{under})" if quote else f"      ({status})"))
    print(f"\n{QUESTION}\n")
    for passage in passages:
        print(safe(f'  "{" ".join(passage.quote.split())}"'))
        print(safe(f"      ({passage.source}{f', via {passage.via}' if passage.via else ''})"))
    option = ' -H "Authorization: Bearer $G6_CLIENT_KEY"' if key else ""
    print("\nAsk again:\n")
    for route, fields in (("graph", ends), ("ask", asked)):
        print(f"  curl{option} {url}/v1/{route} -d {shlex.quote(json.dumps(fields))}\n")


def held_hashes(client: httpx.Client) -> set[str | None]:
    """Of the notes that an earlier run added. If this fails, the add that follows says why."""
    try:
        reply = client.get("/v1/datasets", params={"dataset": DATASET})
        result = Envelope.model_validate_json(reply.content).result
    except (httpx.HTTPError, ValidationError):
        return set()
    return {item.sha256 for item in (result.items if result else ())}


def post(client: httpx.Client, path: str, body: dict[str, JsonValue]) -> Result:
    try:
        reply = client.post(path, json=body)
        envelope = Envelope.model_validate_json(reply.content)
    except (httpx.HTTPError, ValidationError) as error:
        raise SetupError(f"POST {path} got no answer ({type(error).__name__}).") from None
    if reply.status_code == httpx.codes.UNAUTHORIZED:
        raise SetupError("This gateway has client keys. Put a valid one in G6_CLIENT_KEY.")
    if not reply.is_success or envelope.result is None:
        raise SetupError(f"POST {path} answered {envelope.code}: {envelope.reason}")
    return envelope.result


def is_serving(url: str) -> bool:
    try:
        return "G6-Trust" in httpx.get(f"{url}/healthz", timeout=2, trust_env=False).headers
    except httpx.HTTPError:
        return False


def with_free_cognee_port(settings: Settings) -> Settings:
    """Port 8000 is popular, and the demo need not care where Cognee listens."""
    if "cognee_url" in settings.model_fields_set:
        return settings
    try:
        socket.create_server(("127.0.0.1", httpx.URL(settings.cognee_url).port or 0)).close()
    except OSError:
        with socket.create_server(("127.0.0.1", 0)) as free:
            url = f"http://127.0.0.1:{free.getsockname()[1]}"
        return settings.model_copy(update={"cognee_url": url})
    return settings


def serve_and_tour(settings: Settings, url: str) -> None:
    failures: list[GatewayError] = []
    stopped = threading.Event()

    def guide() -> None:
        logging.disable(logging.INFO)  # the gateway's line for each request would crowd the tour
        try:
            tour(url)
            print(f"Still serving; the API is described at {url}/docs. Ctrl-C stops everything.")
        except GatewayError as error:
            if is_serving(url) and not stopped.is_set():  # else it is Ctrl-C that cut it short
                failures.append(error)
                os.kill(os.getpid(), signal.SIGTERM)
        finally:
            sys.stdout.flush()
            logging.disable(logging.NOTSET)

    run_everything(settings, on_ready=threading.Thread(target=guide, daemon=True).start)
    stopped.set()
    if failures:
        raise failures[0]


def main() -> None:
    settings = load_settings()
    url = f"http://127.0.0.1:{settings.gateway_port}"
    if is_serving(url):
        print(f"Using the gateway that is already running at {url}", file=sys.stderr)
        tour(url)
    else:
        serve_and_tour(with_free_cognee_port(settings), url)


if __name__ == "__main__":
    try:
        main()
    except GatewayError as error:
        sys.exit(f"demo: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
