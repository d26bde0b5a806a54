"""`doctor`. Its checks are in `checks/`."""

import typer

from gateway.cli.exits import Exit
from gateway.cli.options import AsJson
from gateway.cli.reporting import reported
from gateway.cli.terminal import passage, print_json

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red", "skipped": "dim"}


@reported
def doctor(as_json: AsJson = False) -> None:
    """Check the setup, and give the fix for each failure.

    It needs no running gateway and changes nothing. It exits 1 if a check fails.
    """
    import asyncio

    from gateway.cli.checks import files, home, servers, storage
    from gateway.settings import load_settings

    settings = load_settings()
    findings = [
        files.check_key_file(settings),
        *asyncio.run(servers.check_cognee(settings)),
        files.check_policy(settings),
        storage.check_disk(settings),
        storage.check_database(settings),
        home.check_home(settings),
        servers.check_gateway(settings),
    ]
    sound = all(finding.state != "failed" for finding in findings)
    if as_json:
        print_json({"ok": sound, "checks": [vars(finding) for finding in findings]})
    else:
        for finding in findings:
            state = f"{finding.state:9}", _STYLES[finding.state]
            passage(finding.detail, state, (f"{finding.check:11}", "bold"), hanging=True)
            if finding.fix:
                passage(finding.fix, (f"{'fix: ':>20}", "cyan"), hanging=True)
    raise typer.Exit(Exit.OK if sound else Exit.FAILED)
