"""What the gateway adds to a plain search, beside a bare pass-through and nginx. Needs wrk."""

import json
import re
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks import harness
from benchmarks.harness import Row, Server

QUERY = {"query": "Who maintains the billing service?", "dataset": "notes"}
ROUNDS = 5
_NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http { access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  uwsgi_temp_path .; scgi_temp_path .; keepalive_requests 1000000;
  upstream cognee { server 127.0.0.1:%d; keepalive 64; }
  server { listen 127.0.0.1:%d; location / {
    proxy_pass http://cognee; proxy_http_version 1.1; proxy_set_header Connection ""; } } }"""


def rows() -> Iterator[Row]:
    with harness.scratch() as home, ExitStack() as stack:
        upstream = stack.enter_context(harness.module_server("benchmarks.instant_upstream"))
        servers = {
            "direct": upstream,
            "bare": stack.enter_context(
                harness.module_server("benchmarks.pass_through", upstream.url)
            ),
            "gateway": stack.enter_context(harness.gateway(home, upstream.url)),
        }
        if nginx := shutil.which("nginx"):
            port = harness.free_port()
            (home / "nginx.conf").write_text(_NGINX % (upstream.port, port))
            command = [nginx, "-p", str(home), "-c", "nginx.conf", "-e", "stderr"]
            servers["nginx"] = stack.enter_context(harness.server(command, port))
        yield _latency(servers)
        del servers["direct"]
        yield _throughput(servers, home)


def _path(name: str) -> str:
    return "/v1/search" if name == "gateway" else "/api/v1/search"


def _latency(servers: dict[str, Server]) -> Row:
    # Taking turns spreads any drift of the machine over all of them.
    rounds = [
        {
            name: harness.p50_ms(partial(s.client.send, "POST", _path(name), QUERY), 1000, 100)
            for name, s in servers.items()
        }
        for _ in range(ROUNDS)
    ]
    added = {name: statistics.median(r[name] - r["direct"] for r in rounds) for name in servers}
    limit = f" (nginx {added['nginx']:.2f} ms)" if "nginx" in added else ""
    return Row(
        "Plain search, latency added at 1 connection (p50)",
        f"{added['bare']:.2f} ms{limit}",
        f"{added['gateway']:.2f} ms",
        "no more",
        added["gateway"] <= added["bare"],
    )


def _throughput(servers: dict[str, Server], folder: Path) -> Row:
    work = "Plain search, requests a second at 32 connections"
    if not shutil.which("wrk"):
        return Row(work, "not measured: install wrk", "")
    script = folder / "search.lua"
    script.write_text(f'wrk.method = "POST"\nwrk.body = [[{json.dumps(QUERY)}]]\n')
    rounds = [
        {name: _wrk(script, s.url + _path(name)) for name, s in servers.items()} for _ in range(3)
    ]
    rate = {name: statistics.median(r[name] for r in rounds) for name in servers}
    limit = f" (nginx {rate['nginx']:,.0f})" if "nginx" in rate else ""
    ratio = rate["gateway"] / rate["bare"]
    return Row(
        work,
        f"{rate['bare']:,.0f}{limit}",
        f"{rate['gateway']:,.0f} ({ratio:.1f}×)",
        "3×",
        ratio >= 3,
    )


def _wrk(script: Path, url: str) -> float:
    command = ["wrk", "-t1", "-c32", "-d4s", "--timeout", "10s", "-s", str(script), url]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rate = re.search(r"Requests/sec:\s+([\d.]+)", report)
    if rate is None or "Non-2xx" in report or "Socket errors" in report:
        raise RuntimeError(report)
    return float(rate[1])


if __name__ == "__main__":
    harness.print_rows(rows())
