from hypothesis import given, settings
from hypothesis import strategies as st

from gateway.graph.library import Library, StoredText
from gateway.text.grounding import Passage, ground

NAMES = [
    "Ada Lovelace", "the billing service", "Zoë O'Brien", "U.S. Steel", "C++", "src/a.py",
    "node 12", "node 120", "the registries", "France", "3 May 2020", "auth_gateway", "v1.2.3",
]  # fmt: skip
names = st.sampled_from(NAMES)
sentences = st.tuples(
    names,
    st.sampled_from([" owns ", " never owns ", " is owned by ", ", like ", " calls\r\n"]),
    names,
    st.sampled_from([". ", ".\n\n", "; ", ", and "]),
).map("".join)
texts = st.lists(sentences | st.text(max_size=8), min_size=1, max_size=4).map("".join)


def library_of(*texts):
    library = Library()
    return library, [library.add(StoredText(text)) for text in texts]


@settings(deadline=None, max_examples=200, derandomize=True)
@given(st.lists(texts, max_size=5), names, names)
def test_it_agrees_with_reading_every_text_and_quotes_verbatim(stored, start, end):
    support = library_of(*stored)[0].check(start, "owns", end)
    everything = ground(start, "owns", end, [Passage(text) for text in stored])
    assert (support.status, support.quote) == (everything.status, everything.quote)
    assert support.quote is None or support.quote in support.found_in.text


def test_a_later_denial_counts_until_it_is_removed():
    library, _ = library_of("Ada owns the queue.")
    assert library.check("Ada", "owns", "queue").status == "stated"
    denial = library.add(StoredText("Ada no longer owns the queue."))
    assert library.check("Ada", "owns", "queue").status == "negated"
    library.remove(denial)
    assert library.check("Ada", "owns", "queue").status == "stated"


def test_names_in_hundreds_of_texts_still_find_the_one_denial():
    filler = [f"The cart service and the stock service share rack {n}." for n in range(300)]
    library, _ = library_of(*filler, "The cart service never calls the stock service.")
    assert library.check("cart service", "calls", "stock service").status == "negated"
