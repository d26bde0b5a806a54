import pytest

from gateway.errors import SetupError
from gateway.local import inherited
from gateway.local.cognee_environment import check_overrides, cognee_environment
from gateway.local.credentials import load_credentials
from gateway.local.files import Layout
from gateway.local.model_choice import ModelChoice
from gateway.local.runtime import COGNEE_VERSION, REQUIREMENTS, Runtime


def environment(home, **settings):
    (home / "cognee/lib/python3.11/site-packages").mkdir(parents=True, exist_ok=True)
    credentials = load_credentials(home / "secrets.json")
    return cognee_environment(ModelChoice(settings), Layout(home), Runtime(home), credentials, 9)


def test_a_key_in_the_environment_reaches_no_child(tmp_path, monkeypatch):
    for name in ("LLM_API_KEY", "OPENAI_API_KEY", "HF_TOKEN", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "stray")
    for given in (environment(tmp_path), inherited.for_own_modules(), inherited.for_downloads()):
        assert "stray" not in given.values()


def test_children_may_keep_bytecode_since_uv_compiles_none(monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    for environment in (inherited.for_cognee(), inherited.for_own_modules()):
        assert "PYTHONDONTWRITEBYTECODE" not in environment


def test_only_downloads_use_the_persons_proxy_and_mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:9")
    monkeypatch.setenv("PIP_INDEX_URL", "http://127.0.0.1:9/simple")
    monkeypatch.delenv("UV_DEFAULT_INDEX", raising=False)
    monkeypatch.delenv("UV_INDEX_URL", raising=False)
    downloads = inherited.for_downloads()
    assert downloads["https_proxy"] == "http://127.0.0.1:9"
    assert downloads["UV_DEFAULT_INDEX"] == "http://127.0.0.1:9/simple"
    assert "https_proxy" not in environment(tmp_path)


def test_the_persons_model_inherits_nothing_from_the_bundled_one(tmp_path):
    given = environment(tmp_path, LLM_API_KEY="theirs")
    assert "LLM_ENDPOINT" not in given and "LLM_MODEL" not in given
    assert given["EMBEDDING_ENDPOINT"] == "http://127.0.0.1:9/v1"
    assert given["EMBEDDING_API_KEY"] != "theirs"


def test_one_servers_key_is_not_lent_to_another(tmp_path):
    given = environment(tmp_path, LLM_API_KEY="theirs", EMBEDDING_ENDPOINT="http://127.0.0.1:9")
    assert given["EMBEDDING_API_KEY"] == "none"


@pytest.mark.parametrize("host", ["127.0.0.1", "[::1]", "host.docker.internal"])
def test_ollama_gets_a_temperature_and_chunks_that_fit_its_context(tmp_path, host):
    ollama = {"LLM_ENDPOINT": f"http://{host}:11434/v1", "EMBEDDING_MODEL": "nomic-embed-text"}
    given = environment(tmp_path, **ollama)
    assert (given["LLM_TEMPERATURE"], given["EMBEDDING_MAX_COMPLETION_TOKENS"]) == ("0", "512")
    assert environment(tmp_path, **ollama, LLM_TEMPERATURE="0.3")["LLM_TEMPERATURE"] == "0.3"


@pytest.mark.parametrize("endpoint", ["https://models.example.com/v1", "http://a:4000/b:11434/"])
def test_other_servers_get_no_temperature_since_some_models_refuse_one(tmp_path, endpoint):
    assert "LLM_TEMPERATURE" not in environment(tmp_path, LLM_ENDPOINT=endpoint)


def test_the_persons_proxy_is_not_used_for_this_machine_or_a_containers_host(tmp_path):
    direct = environment(tmp_path, NO_PROXY="theirs")["NO_PROXY"].split(",")
    assert {"127.0.0.1", "host.docker.internal", "theirs"} <= set(direct)


def test_secrets_are_generated_for_each_home_and_kept(tmp_path):
    first, again, other = (
        environment(tmp_path / home)["FASTAPI_USERS_JWT_SECRET"] for home in "aab"
    )
    assert first == again != other


@pytest.mark.parametrize(
    "setting", [{"REQUIRE_AUTHENTICATION": "false"}, {"HTTP_API_HOST": "0.0.0.0"}]
)
def test_what_up_promises_cannot_be_undone(tmp_path, setting):
    with pytest.raises(SetupError, match=f"Remove {next(iter(setting))}"):
        check_overrides(ModelChoice(setting), Layout(tmp_path))


def test_a_database_password_that_cognee_trips_on_is_explained(tmp_path):
    with pytest.raises(SetupError, match="letters, digits"):
        check_overrides(ModelChoice({"DB_PASSWORD": "p@ss"}), Layout(tmp_path))


def test_the_pins_hold_the_stated_version_and_no_address():
    pins = REQUIREMENTS.read_text()
    assert f"\ncognee=={COGNEE_VERSION}\n" in pins and "://" not in pins
