"""The running gateway, over loopback or its Unix socket."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Self

import httpx

from gateway import errors
from gateway.cli.exits import Exit, Failure
from gateway.cli.terminal import print_json, warn
from gateway.keyfile import fits_a_header
from gateway.settings import Settings, load_settings

Json = dict[str, Any]

PAGE = 1000
_PROBE_SECONDS = 10
_ENVELOPE_FIELDS = {"code", "reason", "result", "warnings", "evidence"}
# What the command line calls the fields that a refusal may name.
_ARGUMENTS = {
    "`link_from`": "The first argument",
    "`link_to`": "The second argument",
    "`root_entity`": "--root",
    "`search_type`": "--type",
    "`mentions`: true": "--mentions",
    "`max_depth`": "--max-depth",
    "`limit`": "--limit",
    "`top_k`": "--top-k",
    "`max_nodes`": "--max-nodes",
    "result.candidates": "these",
    "; `corrections` says why": "",
    " Set `dataset` to one that the `datasets` evidence names.": "",
}
_SEE_CORRECTIONS = "; the `corrections` evidence has them."
_BY_CODE = {
    errors.NotFound.code: Exit.NOT_FOUND,
    errors.Ambiguous.code: Exit.INVALID,
    errors.Held.code: Exit.HELD,
    errors.CogneeMissing.code: Exit.UNREACHABLE,
    errors.CogneeTimeout.code: Exit.UNREACHABLE,
    errors.Unauthorized.code: Exit.DENIED,
    errors.Forbidden.code: Exit.DENIED,
}


@dataclass(frozen=True)
class Reply:
    envelope: Json
    status: int = 200
    retry_after: float = 1

    @property
    def result(self) -> Json:
        return self.envelope["result"] or {}

    @property
    def reason(self) -> str:
        return str(self.envelope["reason"])

    @property
    def warnings(self) -> list[str]:
        """A terminal shows no evidence, so the corrections are spelt out."""
        shaping = self.evidence("corrections")
        lines = list(map(_correction_line, shaping.get("applied", ())))
        if (more := shaping.get("count", 0) - len(lines)) > 0:
            lines.append(f"and {more:,} more")
        spelt_out = f": {'; '.join(lines)}."
        return [one.replace(_SEE_CORRECTIONS, spelt_out) for one in self.envelope["warnings"]]

    def evidence(self, kind: str) -> Json:
        return next((entry for entry in self.envelope["evidence"] if entry["kind"] == kind), {})

    def print(self) -> None:
        print_json(self.envelope)

    def warn(self, but_not: Collection[str] = ()) -> None:
        for warning in self.warnings:
            if warning not in but_not:
                warn(warning)


class Unreachable(Failure):
    def __init__(self, reason: str) -> None:
        super().__init__(reason, Exit.UNREACHABLE)


class Refused(Failure):
    def __init__(self, reply: Reply) -> None:
        self.reply, self.code = reply, str(reply.envelope["code"])
        status = Exit.INVALID if reply.status in (413, 422) else Exit.FAILED
        reason = in_our_terms(reply.reason)
        super().__init__(reason, _BY_CODE.get(self.code, status), *_notes(reply))
        self.document = reply.envelope


class Remote:
    """Sends a key or a text only after `/healthz`, asked with neither, answered as a gateway."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings = settings or load_settings()
        url, socket = f"http://127.0.0.1:{settings.gateway_port}", settings.gateway_uds
        self.where = str(socket or url)
        self._version: str | None = None
        self._headers = {"Content-Type": "application/json"}
        if key := settings.client_key and settings.client_key.get_secret_value().strip():
            if not fits_a_header(key):
                raise Failure("G6_CLIENT_KEY holds a character that no key has.", Exit.DENIED)
            self._headers["Authorization"] = f"Bearer {key}"
        self._http = httpx.Client(
            base_url=url,
            # There is no TLS on loopback, and loading its certificates slows every command.
            transport=httpx.HTTPTransport(uds=str(socket) if socket else None, verify=False),
            # A delete waits for any build of its dataset.
            timeout=settings.build_timeout + 10 * settings.cognee_timeout,
            trust_env=False,
            follow_redirects=False,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def version(self) -> str:
        if self._version is None:
            reply = self._send(self._http.build_request("GET", "/healthz", timeout=_PROBE_SECONDS))
            self._version = str(reply.result.get("gateway_version"))
        return self._version

    def get(self, path: str, /, **query: str | int | None) -> Reply:
        self.version()
        given = {name: _encodable(str(value)) for name, value in query.items() if value is not None}
        return self._send(
            self._http.build_request("GET", path, params=given, headers=self._headers)
        )

    def post(self, path: str, /, **fields: object) -> Reply:
        self.version()
        body = encode({name: value for name, value in fields.items() if value is not None})
        return self._send(
            self._http.build_request("POST", path, content=body, headers=self._headers)
        )

    def get_all(self, path: str, field: str, /, **query: str | None) -> Reply:
        """The first page's envelope, with the entries of every page under `field`."""
        first = page = self.get(path, limit=PAGE, **query)
        entries = first.result[field]
        while page.result[field] and len(entries) < page.result["total"]:
            page = self.get(path, limit=PAGE, offset=len(entries), **query)
            entries += page.result[field]
        if page is not first:
            first.envelope["reason"] = f"These are all {len(entries)} {field}, page by page."
        return first

    def _send(self, request: httpx.Request) -> Reply:
        try:
            response = self._http.send(request)
        except httpx.HTTPError as error:
            self._version = None
            raise Unreachable(self._silence(error, request)) from None
        try:
            envelope = response.json()
        except ValueError:
            envelope = None
        if not (isinstance(envelope, dict) and envelope.keys() >= _ENVELOPE_FIELDS):
            self._version = None
            raise Unreachable(
                f"What answers at {self.where} is not a g6-gateway. Check G6_GATEWAY_PORT."
            )
        wait = response.headers.get("Retry-After", "")
        reply = Reply(envelope, response.status_code, int(wait) if wait.isdecimal() else 1)
        if not response.is_success:
            raise Refused(reply)
        return reply

    def _silence(self, error: httpx.HTTPError, request: httpx.Request) -> str:
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
            return (
                f"No gateway answers at {self.where}. Start one with `g6-gateway up`, or set "
                "G6_GATEWAY_PORT or G6_GATEWAY_UDS."
            )
        doubt = " The request may have been carried out." if request.method == "POST" else ""
        if isinstance(error, httpx.TimeoutException):
            return f"The gateway at {self.where} did not answer in time.{doubt}"
        return f"The connection to {self.where} broke before the answer came.{doubt}"


def encode(value: object) -> bytes:
    return _encodable(json.dumps(value, ensure_ascii=False, separators=(",", ":"))).encode()


def candidate_line(candidate: Json) -> str:
    """One of several things of one name, with what tells it from the others."""
    kind = f" ({candidate['type']})" if candidate.get("type") else ""
    beside = ", ".join(candidate.get("neighbours", ()))
    return f"{candidate['id']}  {candidate['label']}{kind}{beside and f', linked to {beside}'}"


def _correction_line(record: Json) -> str:
    if "same_as" in record:
        return f"{record['name']} is {record['same_as']}"
    if "distinct_from" in record:
        return f"{record['name']} is not {record['distinct_from']}"
    hidden = record.get("name") or " ".join(
        (record["from_entity"], record["relationship"].replace("_", " "), record["to_entity"])
    )
    return f'"{hidden}" is retracted ({record["reason"]})'


def in_our_terms(reason: str) -> str:
    for field, word in _ARGUMENTS.items():
        reason = reason.replace(field, word)
    return reason


def _encodable(text: str) -> str:
    """Under an ASCII locale, Python keeps an argument's UTF-8 bytes as lone surrogates."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def _notes(reply: Reply) -> list[str]:
    """The parts of a refusal's result that a person needs."""
    result, notes = reply.result, []
    if nearest := result.get("nearest"):
        notes.append(f"Nearest: {', '.join(map(str, nearest))}")
    notes += map(candidate_line, result.get("candidates", ()))
    notes += map(_correction_line, result.get("corrections", ()))
    if said := result.get("upstream_error"):
        notes.append(f"Cognee said: {said}")
    if result.get("allow_with") and result.get("decision") == "block":
        notes += ["To allow it, gate.toml would need:", *result["allow_with"].split("\n")]
    if reply.envelope["code"] == errors.Unauthorized.code:
        notes.append("This command takes its key from G6_CLIENT_KEY.")
    return [*notes, *reply.warnings]
