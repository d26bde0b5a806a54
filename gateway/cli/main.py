"""The `g6-gateway` command. Commands import what they need when they run, to keep --help quick."""

import sys
from typing import Annotated

import typer

from gateway import __version__
from gateway.cli import (
    add,
    approvals,
    ask,
    audit,
    chain,
    datasets,
    doctor,
    draw,
    forget,
    keys,
    login,
    mcp,
    query,
    reporting,
    search,
    serve,
    service,
    status,
    terminal,
    up,
)
from gateway.errors import GatewayError

app = typer.Typer(
    cls=reporting.Commands,
    help="A local gateway to Cognee's graph memory.",
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _print_version(asked: bool) -> None:
    if asked:
        terminal.write(f"g6-gateway {__version__}\n")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


app.command()(up.up)
app.command()(serve.serve)
app.command()(mcp.mcp)
app.command()(login.login)
app.command()(status.status)
app.command()(datasets.datasets)
app.command()(add.add)
app.command()(ask.ask)
app.command()(search.search)
app.command()(chain.chain)
app.command()(query.query)
app.command()(draw.draw)
app.command()(forget.forget)
app.command()(doctor.doctor)
app.command()(approvals.approvals)
app.command()(approvals.approve)
app.command()(audit.audit)
app.add_typer(keys.app, name="keys")
app.add_typer(service.app, name="service")


def main() -> None:
    terminal.tolerate_any_encoding()
    try:
        app(prog_name="g6-gateway")
    except GatewayError as error:
        print(f"g6-gateway: {error}", file=sys.stderr)
        sys.exit(1)
