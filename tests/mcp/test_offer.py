import re
from pathlib import Path

import pytest

from gateway.errors import SetupError
from gateway.mcp.offer import read_offer
from gateway.ops.catalog import OPERATIONS


def test_nothing_is_offered_by_default():
    assert read_offer("") == read_offer(" , ") == {}


def test_ctx_cognee_means_the_six():
    assert set(read_offer("ctx_cognee")) == {
        "status",
        "datasets",
        "add",
        "search",
        "graph",
        "forget",
    }


def test_the_four_groups_cover_every_operation():
    assert list(read_offer("ctx_cognee,ingestion,graph_tools,conversation")) == list(OPERATIONS)


@pytest.mark.parametrize("setting", ["search,status", " Search , status,", "status search"])
def test_operations_are_named_one_by_one_however_they_are_typed(setting):
    assert set(read_offer(setting)) == {"search", "status"}


def test_a_misspelt_name_is_an_error_that_gives_the_nearest():
    with pytest.raises(SetupError, match=r"G6_MCP_SENSITIVE names 'serch'.*Did you mean search\?"):
        read_offer("status,serch")


def test_the_manual_lists_each_groups_tools():
    page = (Path(__file__).parents[2] / "docs/mcp.md").read_text()
    for group in {"agent", *(operation.group for operation in OPERATIONS.values())}:
        [row] = re.findall(rf"^\| `{group}` \|(.*)", page, re.MULTILINE)
        assert set(re.findall(r"`(\w+)`", row)) == set(read_offer(group))
