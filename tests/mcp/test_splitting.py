from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gateway.mcp.splitting import split, written
from tests.support.mcp import joined

ROOM = 3000
NAMES = st.text("abc", min_size=1, max_size=3)
LONG = st.builds(str.__mul__, st.text('a"\n\0鍵😀', max_size=3), st.sampled_from([1, 60, 2500]))
VALUES = st.recursive(
    st.none() | st.integers() | LONG,
    lambda inner: (
        st.builds(
            list.__mul__,
            st.lists(inner.filter(lambda value: not isinstance(value, list)), max_size=3),
            st.integers(1, 4),
        )
        | st.dictionaries(NAMES, inner, max_size=4)
    ),
    max_leaves=8,
)


def check(value):
    parts = list(split(value, ROOM))
    assert max(len(written(part.value)) for part in parts) <= ROOM
    whole = parts[0].value
    for before, part in pairwise(parts):
        whole = joined(whole, part.value, before.unfinished)
    assert whole == value
    return [part.value for part in parts]


@settings(deadline=None, derandomize=True, database=None)
@given(VALUES)
def test_the_parts_fit_and_make_up_the_whole(value):
    check({"result": value})


@pytest.mark.parametrize("entry", [7, "x" * 9000, list(range(2000))])
def test_a_table_is_split_between_its_keys(entry):
    assert len(check({"sources": {f"{'path/' * 20}{n}": entry for n in range(40)}})) > 1


def test_entries_stay_whole_and_labels_are_repeated():
    rows = [{"text": "x" * 2000} for _ in range(3)]
    parts = check({"id": "abc", "total": 6, "recent": rows, "related": rows})
    assert [part["recent"] + part["related"] for part in parts] == [rows[:1]] * 6
    assert {(part["id"], part["total"]) for part in parts} == {("abc", 6)}


def test_a_short_list_comes_whole_in_the_first_part_beside_some_of_a_long_entry():
    first, *_ = check({"hits": [{"text": "x" * 9000}], "warnings": ["Mind this."]})
    assert first["warnings"] == ["Mind this."]
    assert len(first["hits"][0]["text"]) > ROOM * 0.9
