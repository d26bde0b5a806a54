"""Checks that the Cognee that `up` starts would use this home's files, and no other's."""

from gateway.cli.checks.finding import Finding
from gateway.errors import SetupError
from gateway.settings import Settings


def check_home(settings: Settings) -> Finding:
    if not (settings.home / "cognee").is_dir():
        return Finding("home", "ok", f"{settings.home} has no data of Cognee's.")
    from gateway.local.files import Layout  # like `up`, these do not load on Windows
    from gateway.local.model_choice import read_model_choice
    from gateway.local.relocation import CannotUseHome, find_move

    layout = Layout(settings.home)
    try:
        move = find_move(layout, read_model_choice(layout.cognee_env))
    except CannotUseHome as error:
        return Finding("home", "failed", error.cause, error.remedy)
    except (SetupError, OSError) as error:
        return Finding("home", "failed", str(error), "Mend that file; `up` cannot start before.")
    if move is None:
        return Finding(
            "home", "ok", "There is no sign that it was moved or copied since it last ran."
        )
    detail = f"It was moved or copied: Cognee's records still point into {move.places}."
    fix = "Run `g6-gateway up`, which points them here. Start no other Cognee on it before that."
    return Finding("home", "warning", detail, fix)
