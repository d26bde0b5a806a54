import pytest

from gateway.conversation.periods import periods
from gateway.text.dates import Day

WEDNESDAY_3_JANUARY_2024 = 1_704_283_200_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What happened on 9 March 2021?", [Day(2021, 3, 9)]),
        ("Plans in March, 2021", [Day(2021, 3)]),
        ("The trip in June", [Day(0, 6)]),
        ("Costs in 2021", [Day(2021)]),
        ("What did I say yesterday?", [Day(2024, 1, 2)]),
        ("And last month?", [Day(2023, 12)]),
        ("And last week?", [Day(2023, 12, day) for day in range(31, 24, -1)]),
        ("May I use port 2021?", []),
    ],
)
def test_periods_are_read_from_a_question(text, expected):
    assert periods(text, WEDNESDAY_3_JANUARY_2024) == expected
