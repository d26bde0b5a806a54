"""`keys`: client keys, kept in the database itself."""

from typing import TYPE_CHECKING, Annotated

import typer

from gateway.cli.exits import Exit, Failure
from gateway.cli.home import open_database
from gateway.cli.options import AsJson
from gateway.cli.reporting import reported
from gateway.cli.terminal import Span, note, print_json, safe, say, table, when, write

if TYPE_CHECKING:
    from gateway.gate.keys import Client

app = typer.Typer(help="Make, list and revoke client keys.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="What rules and the audit log call it.")]


@app.command()
@reported
def add(
    name: Name,
    read_only: Annotated[bool, typer.Option("--read-only", help="It may change nothing.")] = False,
    dataset: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Datasets it may use: 'team-*'.")
    ] = None,
    user: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Users whose history it may use.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a key and print it, once.

    From the first key on, every request needs one. --dataset and --user may be repeated; a key
    with either may touch only what they list.
    """
    from gateway.gate.keys import add_key, keys_required
    from gateway.settings import load_settings

    datasets, users = dataset or [], user or []
    if not all(pattern.strip() for pattern in (*datasets, *users)):
        raise Failure("A pattern is blank, and would match nothing.", Exit.INVALID)
    with open_database(load_settings(), create=True) as database, database.transaction() as db:
        first = not keys_required(db)
        key = add_key(db, name, read_only=read_only, datasets=datasets, users=users)
    if as_json:
        scope = {"read_only": read_only, "datasets": datasets, "users": users}
        return print_json({"name": name, "key": key, **scope})
    write(f"{key}\n")
    note("It is not shown again. Send it as `Authorization: Bearer KEY`, or set G6_CLIENT_KEY.")
    if first:
        note("This is the first key: from now on every request needs one.")
    return None


@app.command("list")
@reported
def list_(as_json: AsJson = False) -> None:
    """List the keys and what each may do."""
    from gateway.gate.keys import list_keys
    from gateway.settings import load_settings

    settings, clients = load_settings(), []
    if settings.database_file.exists():
        with open_database(settings) as database:
            clients = list_keys(database.connection)
    if as_json:
        print_json({"keys": [vars(client) for client in clients]})
    elif clients:
        table(map(_row, clients), ("NAME", "ACCESS", "DATASETS", "USERS", "CREATED", "STATE"))
    else:
        say("There are no keys, so any program on this machine may use the gateway.")


@app.command()
@reported
def revoke(name: Name, as_json: AsJson = False) -> None:
    """Stop a key from working, at once."""
    from gateway.gate.keys import list_keys, revoke_key
    from gateway.settings import load_settings

    with open_database(load_settings()) as database, database.transaction() as db:
        if not revoke_key(db, safe(name)):
            raise Failure(
                f"No active key is named {name}; `g6-gateway keys list` shows them.", Exit.NOT_FOUND
            )
        active = sum(client.revoked_at is None for client in list_keys(db))
    if as_json:
        return print_json({"revoked": name, "active_keys": active})
    say(f"Revoked {name}.")
    if not active:
        note("That was the last key. The gateway stays locked until you add another.")
    return None


def _row(client: "Client") -> list[Span]:
    unlisted = "none" if client.scoped else "all"
    return [
        client.name or "",
        "read-only" if client.read_only else "read-write",
        ", ".join(client.datasets) or unlisted,
        ", ".join(client.users) or unlisted,
        when(client.created_at),
        (f"revoked {when(client.revoked_at)}", "red") if client.revoked_at else "active",
    ]
