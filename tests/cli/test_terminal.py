import os
import re
import subprocess
import sys

import pytest

from gateway import __version__

NASTY = "[red]x[/b] :smile: \x1b]0;t\x07\x9b2J\u202e\u2066\r\x7f"
CONTROLS = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u202e\u2066]")


def python(*arguments, env=None, **options):
    options.setdefault("stdout", subprocess.PIPE)
    return subprocess.run([sys.executable, *arguments], env=env, stderr=subprocess.PIPE, **options)


def test_stored_text_names_and_audit_fields_stay_text(g6, gateway, write):
    write(f"docs/{NASTY.replace('/', '')}.md", "Grace owns the ledger.")
    gateway.add(f"Ada maintains {NASTY}.", source=NASTY)
    gateway.write_policy('[[rule]]\noperation = "forget"\ndecision = "review"')
    gateway.post("/v1/forget", dataset="notes", source=NASTY, reason=NASTY, dry_run=False)
    g6("keys", "add", "odd", "--dataset", NASTY)
    key = g6("keys", "add", "all").stdout
    forget = ("forget", "-d", "notes", "--reason", "x", "--source")
    for command in (
        ("search", "Ada"),
        ("datasets", "notes"),
        ("add", "docs", "-d", "notes"),
        (*forget, NASTY),
        (*forget, NASTY[:-1]),
        ("approvals",),
        ("audit",),
        ("keys", "list"),
    ):
        shown = g6(*command, G6_CLIENT_KEY=key).output
        assert "[red]x[" in shown, command
        assert ":smile: \\x1b]0;t\\x07\\x9b2J\\u202e" in shown, command
        assert not CONTROLS.search(shown + g6(*command, "--json", G6_CLIENT_KEY=key).output)
    assert not CONTROLS.search(g6("status", NASTY).output)


def test_an_ascii_terminal_gets_escapes_and_no_traceback(gateway):
    gateway.add("Zoë maintains 請求.", source="é.md")
    env = gateway.environment | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = python("-m", "gateway", "search", "Zoë", env=env)
    assert (result.returncode, b"Zo\\xeb maintains" in result.stdout) == (0, True)


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_closed_pipe_ends_quietly(gateway, form):
    reader, writer = os.pipe()
    os.close(reader)
    result = python("-m", "gateway", "status", *form, env=gateway.environment, stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_help_imports_nothing_heavy():
    result = python("-X", "importtime", "-m", "gateway", "--help", text=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "gateway.cli.add" in imported
    assert imported.isdisjoint(
        {"aiohttp", "asyncio", "fastapi", "httpx", "mcp", "networkx", "numpy", "rich", "sqlite3"}
        | {"gateway.ops", "gateway.settings", "gateway.text"}
    )


def test_the_version_is_printed(g6):
    assert g6("--version").stdout == f"g6-gateway {__version__}\n"


def test_the_shell_completes_commands_and_options():
    def complete(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        env = os.environ | words | {"_G6_GATEWAY_COMPLETE": "complete_bash"}
        return python("-m", "gateway", env=env, text=True).stdout.split()

    assert complete("g6-gateway appr") == ["approvals", "approve"]
    assert complete("g6-gateway keys add --re") == ["--read-only"]
