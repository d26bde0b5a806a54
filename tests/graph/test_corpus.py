import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gateway.graph.corpus import Corpus
from gateway.graph.grounding import Checker
from gateway.graph.word_index import has_phrase
from gateway.text.names import name_key
from tests.support.texts import checker_of, stored

NAMES = [
    "Ada Lovelace", "the billing service", "Zoë O'Brien", "U.S. Steel", "C++", "src/a.py",
    "node 12", "node 120", "the registries", "France", "3 May 2020", "auth_gateway", "v1.2.3",
    "北京", "支付服务", "東京タワー", "Redis 集群", "กรุงเทพ",
]  # fmt: skip
names = st.sampled_from(NAMES)
sentences = st.tuples(
    names,
    st.sampled_from([" owns ", " never owns ", " is owned by ", ", like ", " calls\r\n"]),
    names,
    st.sampled_from([". ", ".\n\n", "; ", ", and "]),
).map("".join)
texts = st.lists(sentences | st.text(max_size=8), min_size=1, max_size=4).map("".join)


@settings(deadline=None, max_examples=200, derandomize=True)
@given(st.lists(texts, max_size=5), names)
def test_the_word_index_misses_no_passage_that_has_a_name(written, name):
    corpus, key = Corpus(), name_key(name)
    for text in written:
        corpus.add(stored(text))
    having = {
        number
        for number in corpus.every_passage()
        if any(has_phrase(one.words, key) for one in corpus.passage(number)[1].sentences)
    }
    assert having <= set(corpus.passages_with(key))


def test_a_later_denial_counts_until_it_is_removed():
    corpus, denial = Corpus(), stored("Ada no longer owns the queue. It is old.\n\nVery old.")
    checker = Checker(corpus)
    corpus.add(stored("Ada owns the queue."))
    assert checker.check("Ada", "owns", "queue").status == "stated"
    corpus.add(denial)
    assert checker.check("Ada", "owns", "queue").status == "negated"
    corpus.remove([denial])
    assert checker.check("Ada", "owns", "queue").status == "stated"
    assert corpus.passages_with("old") == []


def test_names_in_hundreds_of_texts_still_find_the_one_denial():
    filler = [f"The cart service and the stock service share rack {n}." for n in range(300)]
    checker = checker_of(*filler, "The cart service never calls the stock service.")
    assert checker.check("cart service", "calls", "stock service").status == "negated"


def test_names_far_apart_in_one_text_are_not_mentioned_together():
    checker = checker_of(f"Ada left.\n\n{'It rained all day. ' * 200}\n\nAtlas is old.")
    assert checker.check("Ada", "owns", "Atlas").status == "not_found"


def test_a_phrase_with_a_single_letter_inside_is_found():
    corpus = Corpus()
    corpus.add(stored("they sell a vitamin b complex there"))
    assert corpus.passages_with(name_key("vitamin B complex")) == [0]


def test_a_pair_of_characters_is_listed_once_for_each_passage_that_has_it():
    corpus = Corpus()
    for text in "他住在北京。", "南京在北方。", "支付服务在北京运行，北京很大。":
        corpus.add(stored(text))
    assert list(corpus.words.having("北京")) == [0, 2]
    assert corpus.passages_with("支付服务") == [2]
    assert corpus.passages_with("上海") == []


@pytest.mark.parametrize("name", ["กรุงเทพ", "วิทยาลัย", "ភ្នំពេញ", "ວຽງຈັນ", "ရန်ကုန်", "ปู"])
def test_a_name_with_vowel_marks_is_found_inside_unspaced_text(name):
    corpus = Corpus()
    corpus.add(stored("ไปมา"), stored(f"ไป{name}มา"))
    assert corpus.passages_with(name_key(name)) == [1]


@pytest.mark.parametrize("name", ["哆啦A梦", "维生素C片", "阿Q正传"])
def test_a_name_with_one_latin_letter_is_found_inside_unspaced_text(name):
    corpus = Corpus()
    corpus.add(stored(f"我买了{name}很好"))
    assert corpus.words.candidates(name_key(name)) == {0}
