import pytest

from gateway.text.terms import index_terms, query_terms


@pytest.mark.parametrize(
    ("stored", "asked"),
    [
        ("She was painting", "paints"),
        ("We bought it", "buy"),
        ("Ada’s desk", "ada"),
        ("Café Zürich", "cafe zurich"),
        ("ＡＰＩ", "api"),
        ("Я люблю собаку", "собаки"),
        ("我喜欢绿茶和咖啡", "绿茶"),
        ("我的猫很可爱", "猫"),
        ("用Python写的", "python"),
        ("데이터베이스를 설정", "데이터베이스"),
        ("ฉันชอบกาแฟ", "กาแฟ"),
        ("किताब पढ़ी", "किताब"),
        ("Launch day 🚀", "🚀"),
    ],
)
def test_a_word_is_found_in_another_form(stored, asked):
    assert set() < set(query_terms(asked)) <= set(index_terms(stored))


def test_common_words_count_only_when_there_are_no_others():
    assert query_terms("Where is the ledger?") == ["ledger"]
    assert query_terms("The Who") == ["the", "who"]
