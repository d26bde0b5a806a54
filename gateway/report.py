"""What a response says besides its result."""

import secrets


class Report:
    """Evidence and warnings gather here during a request, so that a refusal carries them too."""

    def __init__(self) -> None:
        self.request_id = secrets.token_hex(8)
        self.evidence: list[dict[str, object]] = []
        self.warnings: list[str] = []

    def checked(self, kind: str, **facts: object) -> None:
        self.evidence.append({"kind": kind, **facts})

    def clear(self) -> None:
        """For a read that starts again."""
        self.evidence.clear()
        self.warnings.clear()

    def warn(self, warning: str) -> None:
        """`warning` is in our own words: never a stored label or Cognee's text."""
        if warning not in self.warnings:
            self.warnings.append(warning)
