"""Turns a command's error into a message and an exit code."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import typer

from gateway.cli.exits import Failure
from gateway.cli.terminal import print_json, say
from gateway.errors import GatewayError

P = ParamSpec("P")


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
