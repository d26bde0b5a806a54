"""`draw`: a graph as Mermaid, DOT, JSON, GraphML or SVG."""

import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from gateway.cli.exits import Exit, Failure
from gateway.cli.options import AsJson, GraphDataset, GraphUser
from gateway.cli.reporting import reported
from gateway.cli.terminal import count, note, safe, say, write

Format = Literal["mermaid", "dot", "json", "graphml", "svg"]

_BY_SUFFIX: dict[str, Format] = {
    ".mmd": "mermaid",
    ".mermaid": "mermaid",
    ".dot": "dot",
    ".gv": "dot",
    ".json": "json",
    ".graphml": "graphml",
    ".svg": "svg",
}
_LAYOUT_SECONDS = 120


@reported
def draw(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Where to write it; else standard output."),
    ] = None,
    dataset: GraphDataset = None,
    user: GraphUser = None,
    form: Annotated[
        Format | None, typer.Option("--format", help="In place of the file's extension.")
    ] = None,
    root: Annotated[
        str | None, typer.Option(metavar="ENTITY", help="Draw outwards from this entity.")
    ] = None,
    max_nodes: Annotated[int, typer.Option(min=1, help="The most entities to draw.")] = 50,
    as_json: AsJson = False,
) -> None:
    """Draw a graph as Mermaid, DOT, JSON, GraphML or SVG.

    The extension picks the format: .mmd, .dot, .json, .graphml or .svg. SVG needs Graphviz.
    """
    from gateway.cli.graphs import ask_graph, dataset_hint
    from gateway.cli.remote import Remote

    file = None if str(file) == "-" else file
    form = form or _format_of(file)
    with Remote() as remote:
        reply = ask_graph(
            remote,
            "visualize",
            dataset=dataset,
            user=user,
            root_entity=root,
            max_nodes=max_nodes,
            format="dot" if form == "svg" else form,
        )
        drawn = reply.result
        if not drawn["node_count"]:
            why = *reply.warnings, *dataset_hint(remote, reply)
            raise Failure("The graph is empty, so nothing was written.", Exit.NOT_FOUND, *why)
    if form == "svg":
        drawn.update(format=form, content=_svg(drawn["content"]))
    if file:
        _save(file, drawn["content"])
    if as_json:
        return reply.print()
    if file:
        size = f"{count(drawn['node_count'], 'node')} and {count(drawn['edge_count'], 'link')}"
        say(f"Wrote {size} to {file}.")
    else:
        write(re.sub(r"[^\t\n]+", lambda run: safe(run[0]), drawn["content"]))
    if drawn["truncated"]:
        note("This is a part of the graph; --max-nodes and --root choose which.")
    return reply.warn()


def _format_of(file: Path | None) -> Format:
    if file is None:
        return "mermaid"
    if form := _BY_SUFFIX.get(file.suffix.lower()):
        return form
    raise Failure(
        f"The name {file} gives no format. End it in {', '.join(_BY_SUFFIX)}, or add --format.",
        Exit.INVALID,
        "To draw a dataset of that name, write --dataset before it.",
    )


def _svg(source: str) -> str:
    import shutil
    import subprocess

    if (dot := shutil.which("dot")) is None:
        raise Failure("SVG needs Graphviz's `dot` on the PATH. Install it, or write .dot or .mmd.")
    try:
        done = subprocess.run(
            [dot, "-Tsvg"], input=source.encode(), capture_output=True, timeout=_LAYOUT_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"Graphviz took over {_LAYOUT_SECONDS} s; lower --max-nodes.") from None
    except OSError as error:
        raise Failure(f"Cannot run {dot}: {error.strerror}.") from None
    if done.returncode:
        raise Failure(f"Graphviz failed: {done.stderr.decode(errors='replace').strip()[:500]}")
    return done.stdout.decode(errors="replace").replace("\r\n", "\n")


def _save(file: Path, content: str) -> None:
    try:
        file.write_bytes(content.encode())
    except OSError as error:
        raise Failure(f"Cannot write {file}: {error.strerror}.") from None
