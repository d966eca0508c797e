"""The graph, curve, loss and descent against published figures, references and their own laws."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group

from umap_lab.core.curve import fit_curve
from umap_lab.core.descent import Objective, descend
from umap_lab.core.graph import build_graph, fuzzy_union
from umap_lab.core.loss import pair_loss
from umap_lab.core.types import InputError
from umap_lab.data.catalogue import SMALL_SETS
from umap_lab.lab.printout import as_json
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot
from umap_lab.lab.status import shown

REFERENCE = Path(__file__).parents[1] / "reference"
EIGHT = json.loads((REFERENCE / "eight-points.json").read_text())
AWKWARD = json.loads((REFERENCE / "awkward-inputs.json").read_text())


def snapshot(data, neighbors, min_dist=0.2, iterations=0):
    return Snapshot(
        Settings().edited(
            {"data": data, "neighbors": neighbors, "min_dist": min_dist, "iterations": iterations}
        )
    )


@pytest.mark.parametrize(
    ("settings", "figures"),
    [
        (("two-groups", 3, 0.2, 0), {"loss": "19.979075", "edges": "12", "components": "2", "a": "1.262058"}),
        (
            ("two-groups", 3, 0.2, 0),
            {"mean_edge_distance": "1.182331", "closest_pair": "0.223607", "b": "1.003005"},
        ),
        (("two-groups", 6, 0.2, 0), {"edges": "27", "components": "1"}),
        (("two-groups", 3, 0, 200), {"mean_edge_distance": "0.305577"}),
        (("two-groups", 3, 0.8, 200), {"mean_edge_distance": "0.935293", "closest_pair": "0.311727"}),
        (("bridge", 4, 0.2, 0), {"loss": "16.826963"}),
        (("bridge", 4, 0.2, 200), {"loss": "1.335431"}),
    ],
)
def test_published_figures(settings, figures):
    assert {name: shown(snapshot(*settings), name) for name in figures} == figures


def test_the_published_table_of_p1():
    s = snapshot("two-groups", 3)
    assert [shown(s, name, 0) for name in ("rho", "sigma", "row_sum")] == ["1.529706", "1.103985", "1.584963"]
    cells = (("distance", 0), ("u", 0), ("u", 1), ("w", 0), ("q", 0))
    assert [
        " ".join(shown(s, name, *((j, 0) if back else (0, j))) for name, back in cells) for j in range(8)
    ] == [
        "0.000000 0.000000 0.000000 0.000000 0.000000",
        "1.529706 1.000000 1.000000 1.000000 0.328138",
        "2.515949 0.409283 0.363126 0.623787 0.278334",
        "3.449638 0.175680 0.003768 0.178786 0.497768",
        "6.403124 0.000000 0.000000 0.000000 0.225066",
        "7.725930 0.000000 0.000000 0.000000 0.517310",
        "7.455200 0.000000 0.000000 0.000000 0.599659",
        "8.668333 0.000000 0.000000 0.000000 0.330891",
    ]


def assert_same_graph(found, expected):
    for name in ("rho", "sigma", "directed", "union", "edges", "components"):
        np.testing.assert_allclose(found[name], expected[name], atol=1e-6, err_msg=name)


@pytest.mark.parametrize("case", EIGHT, ids=lambda case: f"{case['data']}-{case['neighbors']}")
def test_reference_runs(case):
    for fit in case["fits"]:
        for step, expected in fit["checkpoints"].items():
            found = as_json(snapshot(case["data"], case["neighbors"], fit["min_dist"], int(step)))
            assert_same_graph(found, case)
            for name, value in {**expected, "a": fit["a"], "b": fit["b"]}.items():
                np.testing.assert_allclose(found[name], value, atol=1e-5, err_msg=name)


@pytest.mark.parametrize("name", AWKWARD)
def test_each_awkward_input_is_built_in_and_opens_with_its_graph(name):
    case = AWKWARD[name]
    opened = (Settings().edited_to_suit({"data": data}) for data in SMALL_SETS)
    [settings] = [
        s
        for s in opened
        if (s.dataset.points.tolist(), s["neighbors"]) == (case["points"], case["neighbors"])
    ]
    assert_same_graph(as_json(Snapshot(settings)), case)


def test_worked_figures():
    graph = build_graph(np.array([[0], [45.2], [52.1], [58.3]]), 3)
    assert graph.calibration.sigma[0] == pytest.approx(7.636, abs=5e-4)
    assert fuzzy_union(0.28, 0.9) == pytest.approx(0.928)
    losses = pair_loss(np.array(0.928), np.array([0.1 / 0.9, 0.95 / 0.05]))
    assert losses == pytest.approx([0.004779, 2.524951], abs=5e-7)
    assert fit_curve(0.001).q(np.array(100.0)) == pytest.approx(0.01336, abs=5e-6)
    assert [fit_curve(m).q(np.array(0.64)) for m in (0.8, 0)] == pytest.approx([0.90, 0.42], abs=5e-3)


@st.composite
def graphs(draw):
    """Points, k, a convention, and a generator for anything more."""
    rng, n = np.random.default_rng(draw(st.integers(0, 10**6))), draw(st.integers(4, 14))
    points = rng.normal(size=(n, draw(st.integers(2, 5))))
    return points, draw(st.integers(2, n - 1)), draw(st.sampled_from(["paper", "umap-learn"])), rng


@given(graphs())
def test_the_union_is_symmetric_and_rows_sum_to_their_target(case):
    graph = build_graph(*case[:3])
    directed, union = graph.directed.toarray(), graph.union.toarray()
    assert (union == union.T).all() and not union.diagonal().any()
    assert (directed <= union + 1e-15).all() and union.max() <= 1
    solved = ~graph.calibration.floored
    np.testing.assert_allclose(directed.sum(axis=1)[solved], np.log2(case[1]), atol=2e-10, rtol=0)
    assert (directed.sum(axis=1)[~solved] >= np.log2(case[1])).all()


@given(graphs(), st.sampled_from([1e-100, 0.1, 5, 1e100]))
def test_scaling_shifting_and_rotating_leave_the_weights(case, factor):
    points, k, convention, rng = case
    union = build_graph(points, k, convention).union.toarray()
    rotation = ortho_group.rvs(points.shape[1], random_state=rng)
    for moved, tolerance in ((points * factor, 1e-8), (points @ rotation, 1e-8), (points + 1e8, 1e-4)):
        np.testing.assert_allclose(build_graph(moved, k, convention).union.toarray(), union, atol=tolerance)


@pytest.mark.parametrize("factor", [1e-100, 0.1, 0.7, 1e100])
@pytest.mark.parametrize("name", AWKWARD)
def test_rounding_breaks_no_tie(name, factor):
    case = AWKWARD[name]
    graph = build_graph(np.array(case["points"]) * factor, case["neighbors"], case["convention"])
    np.testing.assert_allclose(graph.union.toarray(), case["union"], atol=1e-6)


@given(graphs(), st.floats(0, 1))
def test_the_gradient_matches_finite_differences(case, min_dist):
    objective = Objective(build_graph(*case[:3]).union.toarray(), fit_curve(min_dist))
    positions = case[3].normal(size=(len(case[0]), 2))
    nudges = 1e-6 * np.eye(positions.size).reshape(-1, *positions.shape)
    slopes = (objective.loss(positions + nudges) - objective.loss(positions - nudges)) / 2e-6
    np.testing.assert_allclose(objective.gradient(positions).ravel(), slopes, rtol=1e-4, atol=1e-5)


@given(graphs(), st.floats(0, 1), st.booleans())
def test_the_loss_never_rises_even_from_coincident_points(case, min_dist, coincide):
    objective = Objective(build_graph(*case[:3]).union.toarray(), fit_curve(min_dist))
    start = case[3].normal(size=(len(case[0]), 2))
    start[1] = start[0] if coincide else start[1]
    steps = list(descend(objective, start, 40))
    losses = np.array([step.loss for step in steps])
    assert np.isfinite(losses).all() and (np.diff(losses) <= 0).all() and -1e-9 < losses[-1] < losses[0]
    np.testing.assert_allclose(steps[-1].positions.mean(axis=0), 0, atol=1e-9)


@pytest.mark.parametrize(
    ("points", "k", "cause"),
    [
        ([[0], [np.nan], [2]], 2, "Row 2, feature 1 is nan"),
        ([[0], [1], [np.inf]], 2, "Row 3, feature 1 is inf"),
        ([[0], [1]], 2, "at least 3 points"),
        ([[1], [1], [1]], 2, "identical"),
        ([[0], [1], [3]], 1, "from 2 to 2"),
        ([[0], [1], [3]], 3, "from 2 to 2"),
    ],
)
def test_refusals_name_the_cause(points, k, cause):
    with pytest.raises(InputError, match=cause):
        build_graph(np.array(points, dtype=float), k)


@pytest.mark.parametrize("min_dist", [-0.1, 1.1, np.nan])
def test_min_dist_stays_within_the_spread(min_dist):
    with pytest.raises(InputError, match="from 0 to 1"):
        fit_curve(min_dist)
