"""Options that several commands share."""

from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
Dataset = Annotated[str, typer.Option("--dataset", "-d", metavar="NAME", help="The dataset.")]
OnlyDataset = Annotated[
    str | None, typer.Option("--dataset", "-d", metavar="NAME", help="Only this dataset.")
]
GraphDataset = Annotated[
    str | None,
    typer.Option("--dataset", "-d", metavar="NAME", help="The dataset.  [default: main]"),
]
GraphUser = Annotated[str | None, typer.Option(metavar="NAME", help="Or this user's own graph.")]
