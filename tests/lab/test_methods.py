"""Maps by other methods and by hand, and how two of them compare."""

import importlib.util
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

import umap_lab
from umap_lab.core.types import InputError
from umap_lab.data.dataset import Dataset, OwnMap, numbered
from umap_lab.lab import stored, what_if
from umap_lab.lab.changes import graph_changes, map_changes
from umap_lab.lab.diagnostics import diagnose, dominant_feature
from umap_lab.lab.expressions import Ref
from umap_lab.lab.printout import as_text
from umap_lab.lab.progress import runner
from umap_lab.lab.quantities import look_up
from umap_lab.lab.settings import Settings
from umap_lab.lab.snapshot import Snapshot

POINTS = np.random.default_rng(0).poisson(1.0, (40, 6)).astype(float)
DATA = Dataset("counts", "Counts", POINTS, numbered(40), numbered(6, "F"), ("a", "b", "", "a") * 10)


def snapshot(**changes):
    return Snapshot(Settings().edited_to_suit(changes))


@pytest.mark.parametrize("method", ["umap", "tsne", "pca"])
def test_the_page_and_embed_give_one_map(method):
    s = Snapshot(Settings.of(DATA, method=method))
    np.testing.assert_allclose(s.positions, umap_lab.embed(POINTS, method=method))


@pytest.mark.parametrize("method", ["umap", "tsne", "pca", "given"])
@pytest.mark.parametrize(
    "form",
    [
        {"points": csr_array(POINTS)},
        {"points": cdist(POINTS, POINTS), "features": DATA.ids, "is_distances": True},
    ],
    ids=["sparse", "distances"],
)
def test_any_form_of_the_data_gives_the_same_graph_and_a_report(method, form):
    data = replace(DATA, own_map=OwnMap("Mine", POINTS[:, :2]), **form)
    s = Snapshot(Settings.of(data, method=method))
    np.testing.assert_allclose(s.union.toarray(), Snapshot(Settings.of(DATA)).union.toarray(), atol=1e-6)
    assert "nan" not in as_text(s, with_derivations=True)


def test_all_principal_components_keep_every_distance_and_fewer_do_not():
    whole, turned, cut = (
        Snapshot(Settings.of(DATA, principal_components=n)).row(0).distance for n in (0, 6, 2)
    )
    np.testing.assert_allclose(turned, whole, atol=1e-9)
    assert (cut[1:] < whole[1:]).all()


def test_a_dragged_point_is_the_start_and_needs_no_fit():
    fitted = snapshot(iterations=200)
    s = Snapshot(fitted.dragged("map", 2, 5.0, -1.0))
    assert (s.settings["iterations"], s.positions[2].tolist()) == (0, [5, -1])
    np.testing.assert_array_equal(s.positions[3], fitted.positions[3])
    assert s.loss > fitted.loss
    assert "run" not in vars(s)
    assert s.loss == pytest.approx(s.run.losses[0])
    assert look_up(s, Ref("final_loss"))[1] < s.loss
    for row, x in ((8, 0), (0, np.nan), (0, 1e9)):
        with pytest.raises(InputError):
            s.dragged("map", row, x, 0)


def test_a_point_is_drawn_where_the_picture_shows_it():
    s = snapshot(data="two-rails", standardize="yes")
    added = s.drawn(*s.features[3].tolist()).dataset
    np.testing.assert_allclose(added.points[-1], added.points[3], atol=1e-3)
    many = what_if.add(s.settings, *map(tuple, np.random.default_rng(0).normal(size=(300, 2)).tolist()))
    assert len(Snapshot(s.settings.edited({"points": many})).graph.component) == 300 + len(s.ids)


def test_a_visit_moves_only_the_ends_of_its_edge():
    run = snapshot(solver="plain").run
    assert len(run.visits) == run.steps[-1]
    for before, after, visit in zip(run.maps, run.maps[1:], run.visits, strict=False):
        assert set(np.flatnonzero((before != after).any(axis=1))) <= set(visit.edge)
        np.testing.assert_allclose(visit.path[[0, -1]], [before[visit.edge[0]], after[visit.edge[0]]])


@pytest.mark.parametrize("method", ["umap", "tsne"])
def test_a_fit_reports_its_frames_as_it_goes(method):
    frames = []
    token = runner.set(lambda stage, rows, job: job(progress=lambda done, *frame: frames.extend(frame)))
    try:
        run = Snapshot(Settings.of(DATA, method=method)).fit()
    finally:
        runner.reset(token)
    np.testing.assert_array_equal(frames[-1], run.maps[-1])


def test_two_seeds_share_a_graph_but_not_a_map():
    first, second = (snapshot(data="blobs", seed=seed) for seed in (0, 1))
    assert graph_changes(first, second).changed_pairs == graph_changes(first, second).changed_points == 0
    assert map_changes(first, second).kept.mean() < 0.9
    assert "are the same, apart from" in map_changes(first, first).sentence


def test_other_data_with_the_same_ids_is_not_compared():
    bridge, groups = snapshot(data="bridge"), snapshot(data="two-groups")
    assert bridge.ids == groups.ids
    assert graph_changes(bridge, groups) is map_changes(bridge, groups) is None


def test_graphs_are_compared_by_id_when_points_have_gone():
    before = snapshot(data="bridge")
    after = Snapshot(before.settings.edited({"points": what_if.remove(before.dataset, "P2")}))
    old, new = (
        {frozenset((s.ids[i], s.ids[j])): w for i, j, w in zip(*s.edges, strict=True)}
        for s in (before, after)
    )
    changed = {
        pair: old.get(pair, 0) for pair in old | new if abs(old.get(pair, 0) - new.get(pair, 0)) > 5e-7
    }
    assert {frozenset((i, j)): w for i, j, w in graph_changes(before, after).weights} == changed


def test_a_dominant_feature_is_found_without_a_graph():
    s = snapshot(data="penguins")
    assert "mass" in dominant_feature(s).evidence
    assert "graph" not in vars(s)
    assert dominant_feature(s) in diagnose(s)
    assert dominant_feature(snapshot(data="penguins", standardize="yes")) is None


def test_a_stored_map_opens_without_a_fit(tmp_path, monkeypatch):
    settings = snapshot(data="blobs", seed=77).settings
    run = Snapshot(settings).fit()
    stored.write_run(tmp_path / stored.file_name(settings), run, every_frame=True)
    monkeypatch.setattr(stored, "FOLDER", tmp_path)
    monkeypatch.setattr(stored, "stored_names", lambda: {stored.file_name(settings)})
    monkeypatch.delattr(Snapshot, "fit")
    s = Snapshot(settings)
    np.testing.assert_allclose(s.positions, run.maps[-1], rtol=1e-6)
    np.testing.assert_allclose(s.run.maps, run.maps, atol=np.abs(run.maps).max() / 1000)
    assert s.loss == run.losses[-1]


def test_the_lessons_stored_maps_are_the_engines():
    spec = importlib.util.spec_from_file_location(
        "store_maps", Path(__file__).parents[1] / "reference/store_maps.py"
    )
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    runs = script.slow_runs()
    assert stored.stored_names() == runs.keys(), "Run tests/reference/store_maps.py."
    # Fitting them all is slow, so the smallest of each method stands for the rest.
    by_size = sorted((run for run, _ in runs.values()), key=lambda run: -len(run.dataset))
    for settings in {run["method"]: run for run in by_size}.values():
        kept, fresh = stored.stored_run(settings), Snapshot(settings).fit()
        # Another processor rounds differently, which moves single points but not the loss or the size.
        assert kept.steps[-1] == fresh.steps[-1]
        assert kept.losses[-1] == pytest.approx(fresh.losses[-1], rel=0.03)
        assert kept.maps[-1].std() == pytest.approx(fresh.maps[-1].std(), rel=0.1)
