"""`add`. Its steps are in `adding/`."""

from pathlib import Path
from typing import Annotated

import typer

from gateway.cli.options import AsJson, Dataset
from gateway.cli.reporting import reported


@reported
def add(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PATH...", readable=False, help="Files, folders, or - for standard input."
        ),
    ],
    dataset: Dataset,
    send: Annotated[bool, typer.Option("--send", help="Really add.")] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Forget the older text of changed files.")
    ] = False,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="The source of standard input or one file.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Leave these out: '*.png'.")
    ] = None,
    hidden: Annotated[bool, typer.Option("--hidden", help="Take hidden files too.")] = False,
    no_wait: Annotated[
        bool, typer.Option("--no-wait", help="Return once the texts are queued.")
    ] = False,
    patience: Annotated[
        int,
        typer.Option(min=0, metavar="SECONDS", help="How long the gateway or Cognee may be away."),
    ] = 120,
    as_json: AsJson = False,
) -> None:
    """Add files and folders to a dataset.

    Reads text, Markdown, HTML, PDF and DOCX. Only new and changed files are sent, so run it again
    whenever they change. It is a dry run without --send.
    """
    from gateway.cli.adding.discovery import Filter
    from gateway.cli.adding.run import Order, run

    only = Filter(hidden, exclude or ())
    report = run(Order(paths, dataset, send, replace, source, only, not no_wait, patience))
    if as_json:
        report.print_json()
    else:
        report.show()
    raise typer.Exit(report.status)
