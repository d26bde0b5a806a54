import pytest

from gateway.text.lexicon.words.kinds import WORDINGS
from gateway.text.relation_kinds import meaning_of

LABELS = {
    ("dependency", False): """depends_on dependsOn requires references calls uses reads_data_from
        runs_in stores_items_in_shopping_cart_in will_be_deployed_inside connects_to hosted_by
        powered_by is_served_by has_dependency dependencies has_upstream accessed_through
        lint_check_uses uses_identity_provider runs_image""",
    ("dependency", True): """used_by is_required_by depended_on_by hosts runs used_in provider_for
        dependency_of has_dependents imported_into provides_storage_for""",
    ("ownership", False): "owns maintains responsible_for primary_maintainer_of head_of leads",
    ("ownership", True): "owned_by maintained_by owner has_owner has_owner_slack looked_after_by",
    ("cause", False): "causes triggers led_to resulted_in caused_downtime_for",
    ("cause", True): "caused_by triggered_by due_to crashed_because_of has_root_cause root_cause",
    ("part", False): "part_of belongs_to member_of is_a_component_of",
    ("part", True): "contains has_part consists_of made_up_of",
    ("replacement", False): "replaces supersedes successor_of",
    ("replacement", True): "superseded_by will_be_replaced_with deprecated_in_favour_of precedes",
    ("other", False): """related_to connected_to published born_in lists implements does_not_use
        no_longer_depends_on uses_length_of can_be_accessed_by_member_of led_the_way_past of by _
        依赖""",
}


@pytest.mark.parametrize(("meaning", "labels"), LABELS.items())
def test_a_label_has_its_kind_and_direction_however_it_is_worded(meaning, labels):
    assert [label for label in labels.split() if meaning_of(label) != meaning] == []


def test_no_listed_wording_hides_another():
    for kind, wordings in WORDINGS.items():
        for wording in wordings:
            assert meaning_of(wording.lstrip("~")) == (kind, wording[0] == "~"), wording


def test_what_people_run_is_theirs():
    assert meaning_of("run_by", by_people=True) == ("ownership", True)
    assert meaning_of("runs_on", by_people=True) == ("dependency", False)
