"""What each command, and the Python call, takes from a new process.

python tests/benchmarks/commands.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from measuring import show, timed

from serving import COMMAND, Server

TABLES = {"small.csv": (300, 10), "medium.csv": (3000, 50), "large.csv": (20_000, 270)}
PROGRAMS = [
    "pass",
    "import umap_lab",
    *(f"from umap_lab import {name}" for name in ("embed", "assess", "Lab")),
]
COMMANDS = [
    "--help",
    "inspect",
    "inspect bridge --iterations 200 --point P3",
    "inspect small.csv --iterations 200 --json",
    *(f"embed {data} -o map.csv" for data in ("digits", *TABLES)),
    *(f"embed digits --method {method} -o map.csv" for method in ("tsne", "pca")),
    *(f"report {data} -o report.html" for data in ("digits", "medium.csv")),
    *(f"worksheet --seed Ada --count {count} -o sheet.html --key key.html" for count in (12, 120)),
    "check",
]


def median_of_three(what, work):
    seconds = []
    for _ in range(3):
        with timed(seconds):
            work()
    show(what, f"{np.median(seconds):.2f} s")


def time_command(what, words, folder):
    median_of_three(what, lambda: subprocess.run(words, cwd=folder, check=True, capture_output=True))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name, shape in TABLES.items():
            np.savetxt(Path(folder, name), np.random.default_rng(shape).normal(size=shape), "%.6f", ",")
        for program in PROGRAMS:
            time_command(f"python -c '{program}'", [sys.executable, "-c", program], folder)
        for line in COMMANDS:
            time_command(line, [COMMAND, *line.split()], folder)
    median_of_three("serve, until it is ready", lambda: Server().kill())
