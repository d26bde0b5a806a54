"""Reads `cognee.env` and decides which models are the person's and which are the bundled ones."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gateway.decoding import decode_text
from gateway.errors import SetupError
from gateway.keyfile import parse_env
from gateway.launch_record import LaunchedModels
from gateway.local import model_files

BUNDLED_EXTRACTOR = "g6-gateway rules (bundled)"

_NAME = re.compile(r"[A-Z_][A-Z0-9_]*")
_LLM = re.compile(r"LLM_(EXTRACTION_|SUMMARIZATION_|QUERY_)?(PROVIDER|MODEL|ENDPOINT|API_KEY)")
_EMBEDDING = re.compile(r"EMBEDDING_(PROVIDER|MODEL|ENDPOINT|API_BASE|API_KEY|DIMENSIONS)")
_KEYLESS_PROVIDERS = ("bedrock", "llama_cpp", "azure")


@dataclass(frozen=True)
class ModelChoice:
    """`settings` is all of `cognee.env`, with names in upper case."""

    settings: dict[str, str] = field(default_factory=dict, repr=False)

    @property
    def own_llm(self) -> bool:
        return any(map(_LLM.fullmatch, self.settings))

    @property
    def own_embeddings(self) -> bool:
        return any(map(_EMBEDDING.fullmatch, self.settings))

    @property
    def gliner(self) -> bool:
        return self.settings.get("GRAPH_EXTRACTOR", "").lower().startswith("gliner")

    @property
    def needs_provider(self) -> bool:
        return not (self.own_llm and self.own_embeddings)

    def describe(self) -> LaunchedModels:
        get = self.settings.get
        extraction = BUNDLED_EXTRACTOR
        if self.gliner:
            extraction = "Cognee's GLiNER extractor"
        elif self.own_llm:
            extraction = get("LLM_EXTRACTION_MODEL") or get("LLM_MODEL") or "Cognee's default LLM"
        embeddings = f"{model_files.REPOSITORY} (bundled)"
        if self.own_embeddings:
            embeddings = get("EMBEDDING_MODEL") or "Cognee's default embedding model"
        return LaunchedModels(
            extraction=extraction,
            embeddings=embeddings,
            bundled_extractor=not (self.gliner or self.own_llm),
            writes_answers=self.own_llm,
        )


def read_model_choice(path: Path, passed: Mapping[str, str] | None = None) -> ModelChoice:
    choice = ModelChoice({**_read_settings(path), **(passed or {})})
    if choice.own_llm:
        _check_llm(choice.settings, path)
    return choice


def _read_settings(path: Path) -> dict[str, str]:
    try:
        values, bad_lines = parse_env(decode_text(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise SetupError(f"Cannot read {path}: {error}.") from None
    # Messages give no values: any of them may be a key.
    if bad_lines:
        raise SetupError(f"Line {bad_lines[0]} of {path} is not NAME=value.")
    settings = {name.upper(): value.strip() for name, value in values.items() if value.strip()}
    for name, value in settings.items():
        if not _NAME.fullmatch(name):
            raise SetupError(f"{path} has a name with more than letters, digits and _: {name!a}.")
        if value[0] in "“”‘’„":
            raise SetupError(f"{name} in {path} is in curly quotes; use straight ones or none.")
    return settings


def _check_llm(settings: dict[str, str], path: Path) -> None:
    if "LLM_ENDPOINT" in settings and "LLM_MODEL" not in settings:
        raise SetupError(f"{path} sets LLM_ENDPOINT, so it needs LLM_MODEL too.")
    reachable = "LLM_API_KEY" in settings or "LLM_ENDPOINT" in settings
    if not reachable and settings.get("LLM_PROVIDER", "").lower() not in _KEYLESS_PROVIDERS:
        raise SetupError(
            f"{path} names a language model but has no LLM_API_KEY or LLM_ENDPOINT. "
            "Put it in that file: a key in the environment is never used."
        )
