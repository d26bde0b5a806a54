import pytest

from gateway.text.asking import asks_for_direct_links, readings

QUESTIONS = {
    ("dependency", "in"): """
        What depends on Zed? | which services read data from Zed | Who uses Zed? | What runs on Zed?
        | Which hosts use Zed? | What is Zed used by? | List everything that relies on Zed.
        | How many of our jobs call Zed? | What are the services that need Zed? | dependents of Zed
        | services using Zed | What does Zed host? | Does anything depend on Zed?
        | What breaks if Zed goes down? | What would be affected if we shut down Zed?
        | If Zed fails, what stops working? | What happens if we take Zed offline?
        | What's the blast radius of Zed? | Who is affected by a Zed outage?
        | What depends on Zed, directly or indirectly?""",
    ("dependency", "out"): """
        What does Zed depend on? | On what does Zed rely? | Where does Zed store its data?
        | Where is Zed hosted? | What is used by Zed? | What are Zed's dependencies?
        | Zed dependencies | Tell me what Zed needs | Which servers host Zed?
        | What is upstream of Zed?""",
    ("ownership", "in"): """
        Who owns Zed? | Who is Zed owned by? | Who's responsible for Zed? | Which team runs Zed?
        | Who is the owner of Zed? | Who is Zed's maintainer? | Who looks after Zed?
        | Who is on call for Zed?""",
    ("ownership", "out"): "What does Zed own? | Which services are maintained by Zed?",
    ("cause", "in"): "What caused Zed? | Why did Zed happen? | What was the root cause of Zed?",
    ("cause", "out"): "What did Zed lead to? | What was caused by Zed?",
    ("part", "in"): "What is part of Zed? | What does Zed contain? | Who are the members of Zed?",
    ("part", "out"): "What is Zed a part of?",
    ("replacement", "in"): "What replaced Zed? | What was Zed superseded by?",
    ("replacement", "out"): "What did Zed replace? | What has Zed replaced?",
}


def about_zed(question):
    return next(((kind, way) for name, kind, way in readings(question) if name == "Zed"), None)


@pytest.mark.parametrize(("asked", "questions"), QUESTIONS.items())
def test_a_clear_question_gives_its_kind_and_direction(asked, questions):
    assert [one.strip() for one in questions.split("|") if about_zed(one) != asked] == []


@pytest.mark.parametrize(
    "question",
    [
        "Zed",
        "?",
        "Show me everything related to Zed.",
        "What is Zed?",
        "Does Ada depend on Zed?",
        "Ada depends on Zed",
        "What doesn't depend on Zed?",
        "What will not break if Zed goes down?",
        "Who maintains the service that runs in Zed?",
        "What uses the services hosted in Zed?",
        "Who is the owner of the database of Zed?",
        "What does Zed depend on, and who owns it?",
        "Who owns the database of Zed?",
        "When did we replace Zed?",
        "What affects Zed?",
        "What breaks Zed?",
        "What could break Zed?",
        "What can take down Zed?",
        "What is Zed affected by?",
    ],
)
def test_any_other_gives_none(question):
    assert about_zed(question) is None


def test_directly_means_one_link_unless_indirectly_follows():
    assert asks_for_direct_links("What directly depends on Zed?")
    assert not asks_for_direct_links("What depends on Zed directly or indirectly?")
