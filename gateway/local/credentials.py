"""The secrets that the launcher generates once and keeps."""

import secrets
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from gateway.errors import SetupError
from gateway.local.private_file import write_private


class Credentials(BaseModel):
    email: str = "g6-gateway@example.com"
    password: str = Field(repr=False)
    signing_secret: str = Field(repr=False)
    models_key: str = Field(repr=False)
    api_key: str | None = Field(default=None, repr=False)

    def save(self, path: Path) -> None:
        write_private(path, self.model_dump_json(indent=2).encode())


def load_credentials(path: Path) -> Credentials:
    """The saved secrets, generated if there are none yet."""
    if not path.exists():
        password, signing, models = (secrets.token_hex(32) for _ in range(3))
        Credentials(password=password, signing_secret=signing, models_key=models).save(path)
    try:
        return Credentials.model_validate_json(path.read_bytes())
    except ValidationError:
        # New secrets would mean a new account, which cannot see the old one's datasets.
        raise SetupError(
            f"{path} is damaged. It holds the password of the account that owns your datasets: "
            "restore it from a backup, or remove it to have new secrets made."
        ) from None
