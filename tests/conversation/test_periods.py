from datetime import UTC, datetime

import pytest

from gateway.conversation.periods import Tense, periods, tense_of
from gateway.text.dates import Day

WEDNESDAY_3_JANUARY_2024 = datetime(2024, 1, 3, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What happened on 9 March 2021?", [Day(2021, 3, 9)]),
        ("Plans in March, 2021", [Day(2021, 3)]),
        ("The trip in June", [Day(0, 6)]),
        ("Costs in 2021", [Day(2021)]),
        ("What did I say yesterday?", [Day(2024, 1, 2)]),
        ("What did I say today?", [Day(2024, 1, 3)]),
        ("What shall I cook today?", []),
        ("And last month?", [Day(2023, 12)]),
        ("And last week?", [Day(2023, 12, day) for day in range(31, 24, -1)]),
        ("And the day before yesterday?", [Day(2024, 1, 1)]),
        ("And three days ago?", [Day(2023, 12, 31)]),
        ("And 2 months ago?", [Day(2023, 11)]),
        ("And last Wednesday?", [Day(2023, 12, 27)]),
        ("And last weekend?", [Day(2023, 12, 31), Day(2023, 12, 30)]),
        ("What did I say on Monday?", [Day(2024, 1, 1)]),
        ("What did I say on Monday, 3 May 2021?", [Day(2021, 5, 3)]),
        ("What shall I do on Monday?", []),
        ("What did I say this week?", [Day(2024, 1, day) for day in (3, 2, 1)]),
        ("The last week of August 2023", [Day(2023, 8, day) for day in range(24, 32)]),
        ("May I use port 2021?", []),
    ],
)
def test_periods_are_read_from_a_question(text, expected):
    assert periods(text, WEDNESDAY_3_JANUARY_2024) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Where do I live?", Tense.PRESENT),
        ("Where did I say I live?", Tense.PRESENT),
        ("I was away for years. Which bank do I use?", Tense.PRESENT),
        ("Is my old car insured?", Tense.PRESENT),
        ("When did I move?", Tense.PAST),
        ("Where did I use to live?", Tense.EARLIER),
        ("Where did I live before Lisbon?", Tense.EARLIER),
        ("Who is my former boss?", Tense.EARLIER),
    ],
)
def test_the_time_that_a_question_asks_about(text, expected):
    assert tense_of(text) == expected
