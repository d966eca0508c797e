"""Run by the Python of an install outside the checkout: it has every file, and serves every page."""

import asyncio
from pathlib import Path

import umap_lab
from protocol import Client
from serving import Server

CHECKOUT, INSTALLED = Path(__file__).parents[1], Path(umap_lab.__file__).parent


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in paths}


async def visit(url):
    assert (await Client(url).open()).status.startswith("Clothes")
    learner = await Client(url).open("?lesson=eight-points")
    assert learner.status.endswith("Components 2 · Loss 19.979075")
    await learner.press("predict", choice=0)
    await learner.slide("neighbors", 5)
    assert learner.status.endswith("Components 1 · Loss 20.158362")
    assert (await Client(url).open("?data=penguins")).status.startswith("Penguins")
    assert "Exercise 1" in (await Client(url).open("?lesson=practice")).region("guide")


if __name__ == "__main__":
    assert not INSTALLED.is_relative_to(CHECKOUT)
    for source, target in {"app/umap_lab": ".", "assets": "assets", "lessons": "lessons"}.items():
        assert not (missing := files_in(CHECKOUT / source) - files_in(INSTALLED / target)), missing
    with Server() as server:
        asyncio.run(visit(server.url))
    print("The installed package serves the course.")
