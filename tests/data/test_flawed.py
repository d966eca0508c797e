import pytest

from umap_lab.data.flawed import FLAWED
from umap_lab.lab.assessment import assess_map


@pytest.mark.parametrize(
    ("name", "backed"), [("apples", 3), ("tissue", 4), ("hormones", 0), ("survey", 0), ("soils", 1)]
)
def test_each_shipped_map_is_of_its_data_and_has_its_flaw(name, backed):
    data = FLAWED[name].make()
    found = assess_map(data, data.points, data.own_map.positions, 15, "euclidean", fits=[])
    assert found.scores["trustworthiness"] > 0.8
    assert len(found.islands) >= 3
    assert (found.islands["verdict"] == "backed").sum() == backed
