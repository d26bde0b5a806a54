"""The `g6-gateway` command. Commands import what they need when they run, to keep --help quick."""

import sys

import typer

from gateway.cli import serve, service, up
from gateway.errors import GatewayError

app = typer.Typer(
    help="A local gateway to Cognee's graph memory.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@app.callback()
def _root() -> None:
    pass


app.command()(up.up)
app.command()(serve.serve)
app.command()(up.login)
app.add_typer(service.app, name="service")


def main() -> None:
    try:
        app(prog_name="g6-gateway")
    except GatewayError as error:
        print(f"g6-gateway: {error}", file=sys.stderr)
        sys.exit(1)
