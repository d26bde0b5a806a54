"""What the launcher downloads: Cognee's environment and the embedding model. None of it is data."""

import hashlib
import importlib.util
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from uv import find_uv_bin

from gateway.local import inherited, model_files
from gateway.local.children import Child
from gateway.local.files import locked
from gateway.local.platforms import Platform

COGNEE_VERSION = "1.6.6"
REQUIREMENTS = Path(__file__).with_name("cognee-requirements.txt")

_RETRY = "Check the network and the free disk space, then run the command again; it resumes."


@dataclass(frozen=True)
class Runtime:
    folder: Path

    @property
    def python(self) -> Path:
        return self._environment / "bin" / "python"

    @property
    def models(self) -> Path:
        return self.folder / "models"

    @property
    def tiktoken_cache(self) -> Path:
        """LiteLLM ships the vocabularies that tiktoken would otherwise download."""
        packages = next(self._environment.glob("lib/python*/site-packages"))
        return packages / "litellm" / "litellm_core_utils" / "tokenizers"

    @property
    def _environment(self) -> Path:
        return self.folder / "cognee"

    @property
    def _stamp(self) -> Path:
        return self._environment / "installed"

    def install(self, say: Callable[[str], None], *, cognee: bool, model: bool) -> None:
        """Fetches what is wanted and missing. With nothing missing it needs no network."""
        has_model = model_files.present(self.models) and self._has_onnxruntime()
        if (not cognee or self._has_cognee()) and (not model or has_model):
            return
        if cognee and not self._has_cognee():
            Platform.current().check_cognee()
        if model and not self._has_onnxruntime():
            Platform.current().check_embeddings()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        busy = f"Another g6-gateway is still installing into {self.folder}."
        with locked(self.folder / "lock", patience=1800, busy=busy), ExitStack() as stack:
            download = None
            if model and not model_files.present(self.models):
                say(f"Downloading the embedding model {model_files.REPOSITORY} (24 MB, once)")
                command = [sys.executable, "-Pm", model_files.__name__, str(self.models)]
                download = stack.enter_context(self._run("The model's download", "model", command))
            if cognee and not self._has_cognee():
                say(f"Installing Cognee {COGNEE_VERSION} in {self._environment} (1.3 GB, once)")
                self._install_cognee()
            if model and not self._has_onnxruntime():
                say("Installing ONNX Runtime, which runs the embedding model (once)")
                self._install_onnxruntime()
            if download:
                download.finish(_RETRY)

    def _has_cognee(self) -> bool:
        # The interpreter is a link, which an upgrade of the system's Python can break.
        return self.python.exists() and self._stamp.exists() and self._stamp.read_text() == _pins()

    def _install_cognee(self) -> None:
        # Cognee does not run on 3.15; there uv finds or fetches an older interpreter.
        python = sys.executable if sys.version_info < (3, 15) else "3.13"
        self._stamp.unlink(missing_ok=True)
        for arguments in (
            ["venv", "--clear", "--no-project", "--python", python, str(self._environment)],
            ["pip", "install", "--python", str(self.python), "--requirement", str(REQUIREMENTS)],
        ):
            with self._run("Installing Cognee", "install", [find_uv_bin(), *arguments]) as step:
                step.finish(_RETRY)
        self._stamp.write_text(_pins())

    def _has_onnxruntime(self) -> bool:
        stamp = model_files.packages(self.models) / "installed"
        if stamp.exists() and stamp.read_text() == _pins():
            return True
        return importlib.util.find_spec("onnxruntime") is not None

    def _install_onnxruntime(self) -> None:
        # The release that Cognee has, so it is downloaded once. Running a model needs only NumPy.
        target = model_files.packages(self.models)
        command = [find_uv_bin(), "pip", "install", "--python", sys.executable, "--no-deps"]
        command += ["--target", str(target), "--constraint", str(REQUIREMENTS)]
        command += ["--reinstall", "onnxruntime"]
        with self._run("Installing ONNX Runtime", "onnxruntime", command) as step:
            step.finish(_RETRY)
        (target / "installed").write_text(_pins())

    def _run(self, name: str, log: str, command: list[str]) -> Child:
        environment = inherited.for_downloads()
        return Child(name, command, environment=environment, log=self.folder / f"{log}.log")


def _pins() -> str:
    return hashlib.sha256(REQUIREMENTS.read_bytes()).hexdigest()
