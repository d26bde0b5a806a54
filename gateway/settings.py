"""Settings, read from `G6_*` environment variables."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from gateway.errors import SetupError

Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Count = Annotated[int, Field(gt=0)]

# An envelope, and what it says of being cut, must leave room for some of the result.
SMALLEST_MCP_REPLY = 5000


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="G6_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default=Path("~/.g6"), validate_default=True)
    runtime_dir: Path | None = None
    cognee_url: str = "http://127.0.0.1:8000"
    gateway_port: int = Field(default=8060, ge=1, le=65535)
    gateway_uds: Path | None = None  # where the command line finds `serve --uds`
    client_key: SecretStr | None = None  # the command line's own key
    cognee_timeout: Seconds = 30
    build_timeout: Seconds = 600
    compute_timeout: Seconds = 300
    file_timeout: Seconds = 120
    file_memory_mb: Count = 1024
    max_reply_mb: Count = 256
    cache_seconds: float = Field(default=2, ge=0, allow_inf_nan=False)
    cache_mb: Count = 1024
    queue_limit: Count = 50_000
    max_text_characters: Count = 4_000_000
    approval_seconds: Seconds = 900
    default_max_depth: int = Field(default=2, ge=0)
    auto_extract: bool = True
    think_timeout: Seconds = 2
    mcp_sensitive: str = ""
    mcp_reply_characters: int = Field(default=40_000, ge=SMALLEST_MCP_REPLY)

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @property
    def key_file(self) -> Path:
        return self.home / ".env"

    @property
    def gate_file(self) -> Path:
        return self.home / "gate.toml"

    @property
    def database_file(self) -> Path:
        return self.home / "gateway.db"

    @property
    def runtime(self) -> Path:
        """Where `up` installs Cognee and the embedding model. Homes may share one."""
        return (self.runtime_dir or self.home / "runtime").expanduser().absolute()

    def create_home(self) -> None:
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SetupError(f"Cannot create G6_HOME ({self.home}): {error.strerror}.") from error


def load_settings() -> Settings:
    """The environment's settings, or an error that names each bad variable."""
    try:
        return Settings()
    except ValidationError as error:
        problems = (f"G6_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise SetupError(f"A setting is not valid. {'; '.join(problems)}.") from None
