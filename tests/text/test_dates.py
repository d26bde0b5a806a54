import pytest

from gateway.text.dates import Day, is_date, readings


@pytest.mark.parametrize(
    "label",
    [
        "1999",
        "2024-03-04",
        "2024-03-04t10:30:00z",
        "4 March 2024",
        "march 4th, 2024",
        "4th of March",
        "Sept. 2024",
        "4/3/2024",
        "1990s",
        "2019–2021",
        "q3 2024",
        "tuesday",
    ],
)
def test_a_date_is_known_however_it_is_written(label):
    assert is_date(label)


@pytest.mark.parametrize(
    "label", ["", "may", "april", "8080", "1.2.3", "march madness", "gemini 4"]
)
def test_other_labels_are_not_dates(label):
    assert not is_date(label)


def test_an_ambiguous_date_has_both_readings():
    assert set(readings("4/3/2024")) == {Day(2024, 3, 4), Day(2024, 4, 3)}
    assert readings("March 4th, 2024") == readings("2024-03-04") == [Day(2024, 3, 4)]
