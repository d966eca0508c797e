"""The files that commands write."""

from collections.abc import Sequence
from pathlib import Path

from umap_lab.core.types import InputError


def check_output(output: Path, *inputs: Path) -> None:
    """Refuse before the work is done, and never write over what is being read."""
    if not output.parent.is_dir() or output.is_dir():
        raise InputError(f"{output} cannot be written: name a file in a folder that exists.")
    if any(output.resolve() == path.resolve() for path in inputs):
        raise InputError(f"{output} is in use by this command already. Name another file.")


def check_outputs(outputs: Sequence[Path | None], inputs: Sequence[Path | None]) -> None:
    """No file may be written over one that is read, or over another that is written."""
    in_use = [path for path in inputs if path]
    for output in filter(None, outputs):
        check_output(output, *in_use)
        in_use.append(output)
