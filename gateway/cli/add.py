"""`add`. Its steps are in `adding/`."""

from pathlib import Path
from typing import Annotated

import typer

from gateway.cli.options import AsJson, Dataset
from gateway.cli.reporting import reported
from gateway.cli.terminal import print_json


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
    prune: Annotated[
        bool,
        typer.Option("--prune", help="Match the folder: replace changed files, forget gone ones."),
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Do as --prune does after each change, until Ctrl-C.")
    ] = False,
    allow_empty: Annotated[
        bool, typer.Option("--allow-empty", help="Prune even a folder that has no files left.")
    ] = False,
    gitignore: Annotated[
        bool, typer.Option("--gitignore", help="Leave out what git ignores.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Add files and folders to a dataset.

    Reads text, PDF, Office files, HTML and mail. Only new and changed files are sent, so run it
    again whenever they change. It is a dry run without --send.
    """
    from gateway.cli.adding.discovery import Filter
    from gateway.cli.adding.run import Order, run

    prune = prune or watch
    order = Order(
        paths=paths,
        dataset=dataset,
        send=send,
        replace=replace or prune,
        source=source,
        only=Filter(hidden, exclude or (), gitignore, temporary=not prune),
        wait=not no_wait,
        patience=patience,
        prune=prune,
        allow_empty=allow_empty,
        watch=watch,
    )
    if watch:
        from gateway.cli.adding import watching

        return watching.watch(order, as_json=as_json)
    report = run(order)
    if as_json:
        print_json(report.document)
    else:
        report.show()
    raise typer.Exit(report.status)
