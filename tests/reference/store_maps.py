"""Store the maps of the built-in lessons' slow runs, so that they open at once on a cold server.

    python tests/reference/store_maps.py          fits what is missing, and removes what no lesson uses
    python tests/reference/store_maps.py --again  fits them all, after a change to the engine

A run keeps only its last frame, unless a step plays it or a run stands at an earlier iteration.
"""

import sys

from umap_lab.lab import needs, stored
from umap_lab.lab.editing import is_built_in
from umap_lab.lab.snapshot import Snapshot
from umap_lab.teaching.course import load_course

SLOW_FROM = {"umap": 1000, "tsne": 200}  # points


def is_slow(run):
    rows = len(run.prepared.fitted)
    return is_built_in(run.original, run["size"]) and needs.FRAMES(run) and rows >= SLOW_FROM[run["method"]]


def slow_runs():
    """For each file's name, its settings and whether every frame is wanted."""
    found = {}
    for lesson in load_course().values():
        played = {step.start for step in lesson.experiments.values() if "iterations" in step.controls}
        for name, run in lesson.runs.items():
            if is_slow(run):
                unfinished = run["iterations"] != run.allowed("iterations").values()[-1]
                _, wanted_before = found.get(stored.file_name(run), (run, False))
                found[stored.file_name(run)] = run, wanted_before or unfinished or name in played
    return found


def main():
    runs = slow_runs()
    stored.FOLDER.mkdir(exist_ok=True)
    for name in stored.stored_names() - runs.keys():
        (stored.FOLDER / name).unlink()
    for name, (run, every_frame) in runs.items():
        path = stored.FOLDER / name
        if (
            "--again" in sys.argv
            or not path.exists()
            or (len(stored.read_run(path).steps) > 1) != every_frame
        ):
            stored.write_run(path, Snapshot(run).fit(), every_frame)
            print("Stored", name)
    size = sum(path.stat().st_size for path in stored.FOLDER.glob("*.npz"))
    print(f"{len(runs)} maps take {size / 1e6:.2f} MB.")


if __name__ == "__main__":
    main()
