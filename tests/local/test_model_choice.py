import pytest

from gateway.errors import SetupError
from gateway.local.model_choice import read_model_choice

OLLAMA = "LLM_PROVIDER=ollama\nLLM_MODEL=llama3.1:8b\nLLM_ENDPOINT=http://127.0.0.1:11434\n"


def choice(tmp_path, text, encoding="utf-8"):
    (tmp_path / "cognee.env").write_bytes(text.encode(encoding))
    return read_model_choice(tmp_path / "cognee.env")


def test_with_no_file_the_bundled_models_are_used(tmp_path):
    models = read_model_choice(tmp_path / "cognee.env").describe()
    assert models.bundled_extractor and not models.writes_answers
    assert "MiniLM" in models.embeddings


def test_a_language_model_replaces_the_extractor_and_keeps_the_embeddings(tmp_path):
    models = choice(tmp_path, OLLAMA).describe()
    assert models.extraction == "llama3.1:8b" and "bundled" in models.embeddings
    assert models.writes_answers and not models.bundled_extractor


def test_gliner_draws_links_and_writes_no_answers(tmp_path):
    models = choice(tmp_path, "GRAPH_EXTRACTOR=gliner_demo").describe()
    assert not models.bundled_extractor and not models.writes_answers


def test_blank_values_and_tuning_choose_no_model(tmp_path):
    assert not choice(tmp_path, "LLM_API_KEY=\nLLM_TEMPERATURE=0").own_llm


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (OLLAMA.replace("\n", "\r\n"), "utf-8-sig"),
        (OLLAMA, "utf-16"),
        ("# modèle\n" + OLLAMA, "cp1252"),
        (
            OLLAMA.replace("LLM_", "export LLM_").replace("=", ' = "').replace("\n", '" # x\n'),
            "utf-8",
        ),
        (OLLAMA.lower(), "utf-8"),
    ],
)
def test_the_file_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    assert choice(tmp_path, text, encoding) == choice(tmp_path, OLLAMA)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A=1\n\nLLM_API_KEY sk-secret\n", "Line 3"),
        ("LLM_API_KEY=“sk-secret”", "curly quotes"),
        ("LLM_MODEL=openai/gpt-4o", "no LLM_API_KEY"),
        ("LLM_ENDPOINT=http://127.0.0.1:9/v1\nLLM_API_KEY=sk-secret", "needs LLM_MODEL"),
    ],
)
def test_a_mistake_is_named_and_no_value_is_echoed(tmp_path, text, cause):
    with pytest.raises(SetupError, match=cause) as failure:
        choice(tmp_path, text)
    assert "sk-secret" not in str(failure.value)
