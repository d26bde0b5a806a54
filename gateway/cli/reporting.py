"""Turns a command's error into a message and an exit code."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec

import typer
from typer.core import TyperGroup

from gateway.cli.exits import Failure
from gateway.cli.terminal import print_json, safe, say
from gateway.errors import GatewayError

P = ParamSpec("P")


class Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except typer.TyperException as error:
            # A usage error quotes its argument, which a shell's `*` may have made of a file's name.
            error.message = "\n".join(map(safe, error.message.split("\n")))
            raise


def reported(command: Callable[P, None]) -> Callable[P, None]:
    @wraps(command)
    def run(*arguments: P.args, **options: P.kwargs) -> None:
        try:
            command(*arguments, **options)
        except GatewayError as error:
            failure = error if isinstance(error, Failure) else Failure(str(error))
            if options.get("as_json"):
                print_json(failure.document)
            else:
                complain(failure)
            raise typer.Exit(failure.status) from None

    return run


def complain(failure: Failure) -> None:
    say(("g6-gateway: ", "red"), str(failure), stderr=True)
    for line in failure.notes:
        say("  ", line, stderr=True)
