"""What the benchmarks share. Importing it puts the test support modules within reach."""

import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1]))


def show(what, figure, target=""):
    print(f"{what:<66} {figure:>30}  {target and f'(target {target})'}", flush=True)


def spread(seconds):
    median, high = 1000 * np.percentile(seconds, [50, 95])
    return f"median {median:.1f}, p95 {high:.1f} ms"


@contextmanager
def timed(into):
    began = time.perf_counter()
    yield
    into.append(time.perf_counter() - began)


def run_parts(parts):
    """The parts named on the command line, or all."""
    named = {part.__name__: part for part in parts}
    if unknown := set(sys.argv[1:]) - set(named):
        sys.exit(f"No part {min(unknown)}. Choose from {', '.join(named)}.")
    return [named[name] for name in sys.argv[1:] or named]
