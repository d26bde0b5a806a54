"""The whole of the environment that Cognee is started with."""

import re
from urllib.parse import quote

from gateway.errors import SetupError
from gateway.launch_record import DIMENSIONS
from gateway.local import inherited, model_files
from gateway.local.credentials import Credentials
from gateway.local.files import Layout
from gateway.local.model_choice import ModelChoice
from gateway.local.runtime import Runtime

# `cognee.env` may change these.
_DEFAULTS = {
    "ENABLE_BACKEND_ACCESS_CONTROL": "true",  # keeps datasets apart
    "COGNEE_LOG_SEARCH_HISTORY": "false",
    "CACHING": "false",  # Cognee's session memory would keep questions and answers
    "COGNEE_LOG_FILE": "false",  # its output already goes to our private log
    "LOG_LEVEL": "WARNING",
    # A worker process for each dataset's vectors costs it seconds to start and 0.3 GB.
    "VECTOR_DB_SUBPROCESS_ENABLED": "false",
    # With no pool, each of a build's many transactions starts a thread and opens the database.
    "POOL_ARGS": '{"pool_size": 5, "max_overflow": -1}',
    "KUZU_NUM_THREADS": "1",  # a build's queries are many and small
    # Anyone on this machine can register with Cognee; it must not fetch URLs for them.
    "ALLOW_HTTP_REQUESTS": "false",
    "CORS_ALLOWED_ORIGINS": ",",  # an empty list; unset, it trusts http://localhost:3000
    "GRAPH_EXTRACTOR": "llm",  # `auto` installs PyTorch unasked when it sees no key
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "RUNTIME__DLTHUB_TELEMETRY": "false",
}
# What `up` promises.
_FIXED = {
    "REQUIRE_AUTHENTICATION": "true",
    "TELEMETRY_DISABLED": "1",
    # Cognee and LiteLLM would each search the folders above them for a .env.
    "PYTHON_DOTENV_DISABLED": "1",
    "LITELLM_MODE": "PRODUCTION",
}
# For a language model on Ollama's port. `cognee.env` may change these too.
_OLLAMA = {
    "LLM_TEMPERATURE": "0",  # Cognee would send none, which Ollama takes for 1
    # The size of a chunk. Ollama's default context of 4,096 tokens must also hold Cognee's
    # instructions and the reply, and Ollama cuts a longer prompt without an error.
    "EMBEDDING_MAX_COMPLETION_TOKENS": "512",
    "LLM_ENFORCES_SCHEMA": "true",  # read by cognee_tuning.py
    # For each call. A build sends many at once, and they wait their turn in Ollama.
    "REQUEST_TIMEOUT": "3600",
}
_OLLAMA_ENDPOINT = re.compile(r"https?://[^/]+:11434(/|$)", re.IGNORECASE)
_ADDRESS = ("HTTP_API_HOST", "HTTP_API_PORT")
_SECRETS = ("JWT", "RESET_PASSWORD_TOKEN", "VERIFICATION_TOKEN")


def check_overrides(choice: ModelChoice, layout: Layout) -> None:
    for name, value in choice.settings.items():
        if name in _ADDRESS:
            raise SetupError(f"Remove {name} from {layout.cognee_env}: G6_COGNEE_URL decides it.")
        if name == "DB_PASSWORD" and quote(value, safe="") != value:
            raise SetupError(
                "Cognee's migrations fail on a DB_PASSWORD with more than letters, digits and "
                "-._~ in it. Give the database a password of those alone."
            )
        if name in _FIXED and value.lower() not in (_FIXED[name].lower(), "true"):
            raise SetupError(
                f"Remove {name} from {layout.cognee_env}: `up` always sets it to {_FIXED[name]}. "
                "To run Cognee another way, start it yourself and use `g6-gateway serve`."
            )


def cognee_environment(
    choice: ModelChoice,
    layout: Layout,
    runtime: Runtime,
    credentials: Credentials,
    provider_port: int,
) -> dict[str, str]:
    environment = inherited.for_cognee() | _DEFAULTS
    environment |= {
        "HOME": str(layout.cognee),
        "DATA_ROOT_DIRECTORY": str(layout.cognee / "data"),
        "SYSTEM_ROOT_DIRECTORY": str(layout.cognee / "system"),
        "CACHE_ROOT_DIRECTORY": str(layout.cognee / "cache"),
        "COGNEE_LOGS_DIR": str(layout.log("cognee").parent),
        # Nor read the person's files. ACCEPT_LOCAL_FILE_PATH=false would stop uploads too.
        "COGNEE_ALLOWED_LOCAL_FILE_ROOTS": str(layout.cognee / "data"),
        "HF_HUB_CACHE": str(runtime.models),
        "TIKTOKEN_CACHE_DIR": str(runtime.tiktoken_cache),
    }
    environment |= {f"FASTAPI_USERS_{use}_SECRET": credentials.signing_secret for use in _SECRETS}
    endpoint = f"http://127.0.0.1:{provider_port}/v1"
    if not choice.own_llm:
        environment |= _bundled_llm(endpoint, credentials.models_key)
    elif "LLM_ENDPOINT" in choice.settings:
        environment["LLM_API_KEY"] = "none"  # Cognee wants one even for a server that does not
    if _OLLAMA_ENDPOINT.match(choice.settings.get("LLM_ENDPOINT", "")):
        environment |= _OLLAMA
    if not choice.own_embeddings:
        environment |= _bundled_embeddings(endpoint, credentials.models_key)
        if not choice.gliner:
            environment["HF_HUB_OFFLINE"] = "1"
    elif choice.settings.get("EMBEDDING_ENDPOINT") != choice.settings.get("LLM_ENDPOINT"):
        environment["EMBEDDING_API_KEY"] = "none"  # or Cognee sends one server's key to the other
    environment |= choice.settings | _FIXED
    # A proxy named in cognee.env is for the person's provider, never for this machine.
    direct = ("127.0.0.1", "localhost", "host.docker.internal", choice.settings.get("NO_PROXY"))
    return environment | {"NO_PROXY": ",".join(filter(None, direct))}


def _bundled_llm(endpoint: str, key: str) -> dict[str, str]:
    return {
        "LLM_PROVIDER": "custom",
        "LLM_MODEL": "openai/g6-rules",
        "LLM_ENDPOINT": endpoint,
        "LLM_API_KEY": key,
        "COGNEE_SKIP_CONNECTION_TEST": "true",  # the test asks for an answer in words
        "EARLY_CHUNK_INDEXING": "false",  # a second pass that only a slow model repays
    }


def _bundled_embeddings(endpoint: str, key: str) -> dict[str, str]:
    return {
        "EMBEDDING_PROVIDER": "openai_compatible",
        "EMBEDDING_MODEL": model_files.REPOSITORY,
        "EMBEDDING_DIMENSIONS": str(DIMENSIONS),
        "EMBEDDING_ENDPOINT": endpoint,
        "EMBEDDING_API_KEY": key,
        "EMBEDDING_ENCODING_FORMAT": "base64",
    }
