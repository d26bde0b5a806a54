"""`datasets`."""

from typing import Annotated

import typer

from gateway.cli.options import AsJson
from gateway.cli.reporting import reported
from gateway.cli.terminal import count, note, say, table, when


@reported
def datasets(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="List this dataset's items.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the datasets, or one dataset's items."""
    from gateway.cli.remote import Remote

    field = "datasets" if name is None else "items"
    with Remote() as remote:
        reply = remote.get_all("/v1/datasets", field, dataset=name)
    if as_json:
        return reply.print()
    if not (listed := reply.result[field]):
        say(f"No {field} yet. `g6-gateway add PATH --dataset NAME --send` adds some.")
    elif name is None:
        columns = 4 if any(d.get("shared") for d in listed) else 3
        found = (
            (d["name"], when(d["created_at"]), d["id"], "yes" if d.get("shared") else "no")
            for d in listed
        )
        table((row[:columns] for row in found), ("NAME", "MADE", "ID", "SHARED")[:columns])
    else:
        rows = (
            (
                item["id"],
                when(item["created_at"]),
                "-" if item["size"] is None else f"{item['size']:,}",
                ", ".join(item["sources"]) or (f"none (named {item['name']})", "dim"),
            )
            for item in listed
        )
        table(rows, ("ID", "ADDED", "BYTES", "SOURCE"))
        note(count(len(listed), "item"))
    return reply.warn()
