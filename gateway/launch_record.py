"""What `g6-gateway up` started, left in `G6_HOME` for the gateway to report."""

from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

FILE_NAME = "launch.json"
DIMENSIONS = 384  # of the bundled embedding model's vectors


class LaunchedModels(BaseModel):
    """The models that `g6-gateway up` gave to Cognee."""

    extraction: str = Field(description="What draws the links.")
    embeddings: str = Field(description="The embedding model.")
    bundled_extractor: bool = Field(description="Whether the gateway's own rules draw the links.")
    writes_answers: bool = Field(description="Whether completion searches have a language model.")


class LaunchedEmbedder(BaseModel):
    """Where the bundled embedding model listens, on 127.0.0.1."""

    model: str  # with its revision, since vectors of two revisions do not match
    port: int
    key: str = Field(repr=False)


class LaunchRecord(BaseModel):
    cognee_url: str
    models: LaunchedModels
    embedder: LaunchedEmbedder | None = None


def read_launch_record(path: Path) -> LaunchRecord | None:
    try:
        return LaunchRecord.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return None
