from hypothesis import given, settings
from hypothesis import strategies as st

from gateway.text.names import fold

pieces = st.sampled_from(["Ada", "the", "u", "S", "Zoë", "_", " ", ". ", ", ", ".", ",", "'", "\n"])


@settings(deadline=None, max_examples=500, derandomize=True)
@given(st.lists(pieces, max_size=8).map("".join))
def test_plain_words_fold_as_they_do_beside_a_number(text):
    """A digit sends the text the slow way."""
    assert fold(text).split() == fold(f"{text} 1").split()[:-1]
