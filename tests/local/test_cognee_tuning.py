import asyncio
import os
import subprocess
import time
from pathlib import Path

import pytest

from gateway.keyfile import parse_env
from gateway.local import cognee_tuning
from gateway.local.cognee_environment import cognee_environment
from gateway.local.cognee_tuning import GroupCommit, TimeSlices
from gateway.local.credentials import load_credentials
from gateway.local.files import Layout
from gateway.local.model_choice import ModelChoice
from gateway.local.runtime import Runtime
from tests.support import scripted_model
from tests.support.gateway import free_port
from tests.support.real_cognee import RUNTIME

TUNE = """
import asyncio, cognee, runpy, sys
runpy.run_path(sys.argv[1])["tuned"](None, bundled_extractor=False, bundled_embeddings=False)
"""
WHERE_COGNEE_CONNECTS = """
from cognee.infrastructure.databases.utils import resolve_dataset_database_connection_info
from cognee.modules.users.models import DatasetDatabase

record = DatasetDatabase(
    vector_dataset_database_handler="pgvector",
    vector_database_connection_info={"host": "127.0.0.1", "port": 5432},
    graph_dataset_database_handler="ladybug",
)
found = asyncio.run(resolve_dataset_database_connection_info(record))
print("{host}:{port}".format(**found.vector_database_connection_info))
"""
EXTRACT = """
from cognee.infrastructure.llm.extraction import extract_content_graph
from cognee.shared.data_models import KnowledgeGraph

asyncio.run(extract_content_graph("Ada maintains Atlas.", KnowledgeGraph))
"""
EMBEDDED_EDGES = """
import lancedb, sys

for row in lancedb.connect(sys.argv[1]).open_table("EdgeType_relationship_name").search().to_list():
    print(row["payload"]["text"])
"""


def submitted(sizes, *, fails=lambda group: False, cancel=None):
    """The groups that were written, and how each call ended."""
    commit, groups = GroupCommit(), []

    async def write(group):
        await asyncio.sleep(0)
        if fails(group):
            raise OSError
        groups.append(group)

    async def call(number, size):
        await asyncio.sleep(0)
        await commit.submit(write, [number], size=size)
        return any(number in group for group in groups)

    async def together():
        tasks = [asyncio.create_task(call(*one)) for one in enumerate(sizes)]
        if cancel is not None:
            for _ in range(2):
                await asyncio.sleep(0)
            tasks[cancel].cancel()
        return await asyncio.gather(*tasks, return_exceptions=True)

    return groups, asyncio.run(together())


def test_calls_that_wait_together_are_written_once_before_any_returns():
    assert submitted([1] * 4) == ([[0, 1, 2, 3]], [True] * 4)


def test_a_group_stays_small_but_one_large_call_is_written():
    groups, _ = submitted([60_000, 60_000, 30_000, 500_000])
    assert groups == [[0, 2], [1], [3]]


def test_a_failed_group_is_written_again_without_the_call_that_began_it():
    groups, (first, *rest) = submitted([1] * 3, fails=lambda group: 0 in group)
    assert isinstance(first, OSError) and (groups, rest) == ([[1, 2]], [True, True])


def test_cancelling_one_call_loses_no_other():
    groups, (first, *rest) = submitted([1] * 3, cancel=0)
    assert isinstance(first, asyncio.CancelledError) and (groups, rest) == ([[1, 2]], [True, True])


def in_tuned_cognee(script, home, settings, **variables):
    runtime = Runtime(RUNTIME)
    runtime.install(print, cognee=True, model=False)
    credentials = load_credentials(home / "secrets.json")
    environment = cognee_environment(ModelChoice(settings), Layout(home), runtime, credentials, 9)
    command = [runtime.python, "-Ic", TUNE + script, cognee_tuning.__file__]
    done = subprocess.run(command, env=environment | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.cognee
def test_a_dataset_follows_its_pgvector_server_to_a_new_address(tmp_path):
    moved = {"VECTOR_DB_PROVIDER": "pgvector", "VECTOR_DB_HOST": "postgres", "VECTOR_DB_PORT": "6"}
    assert in_tuned_cognee(WHERE_COGNEE_CONNECTS, tmp_path, moved).split()[-1] == "postgres:6"


@pytest.mark.cognee
def test_the_ollama_recipe_sends_a_temperature_and_a_schema(tmp_path, monkeypatch):
    asked, answer = [], scripted_model.answer
    monkeypatch.setattr(scripted_model, "answer", lambda one: asked.append(one) or answer(one))
    manual = (Path(__file__).parents[2] / "docs/models.md").read_text()
    recipe, _ = parse_env(manual.partition("### Ollama\n\n```ini")[2].partition("```")[0])
    port = free_port()
    with scripted_model.scripted_model(tmp_path, port):
        in_tuned_cognee(EXTRACT, tmp_path, recipe, LLM_ENDPOINT=f"http://127.0.0.1:{port}/v1")
    (request,) = asked
    assert (request["model"], request["temperature"]) == ("llama3.1:8b", 0)
    assert "source_node_id" in str(request["response_format"]["json_schema"])


@pytest.mark.cognee
def test_a_link_is_embedded_but_not_a_mention_or_a_type(real_cognee, direct):
    dataset = direct("embedded-edges")
    dataset.add("Ada Lovelace maintains the billing service.")
    dataset.build()
    if not (stores := list(real_cognee.home.rglob(f"{dataset.id}.lance.db"))):
        assert "G6_TEST_COGNEE_URL" in os.environ
        pytest.skip("that Cognee's files are not here")
    command = [Runtime(RUNTIME).python, "-Ic", EMBEDDED_EDGES, stores[0]]
    edges = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Ada Lovelace maintains billing service." in edges.splitlines()
    assert "mentions" not in edges and " is a " not in edges


def test_another_request_runs_between_two_chunks_of_a_step():
    order = []

    async def walk(chunk):
        until = time.thread_time() + 0.02
        while time.thread_time() < until:
            pass
        order.append(chunk)
        return chunk.upper()

    async def search():
        order.append("search")

    async def together():
        slices = TimeSlices()
        return await asyncio.gather(*(slices.run(walk, chunk) for chunk in "abc"), search())

    assert asyncio.run(together()) == ["A", "B", "C", None]
    assert order == ["a", "search", "b", "c"]
