"""Every named number: its label, value, format and derivation, each defined once.

Tables, cards, lesson text, claims, exercises and the command line all read these definitions. To add a
quantity, write one function under `@quantity` in the module for its stage.
"""

from umap_lab.lab.quantities import (
    calculator,
    fidelity,
    graph,
    instruments,
    layout,
    placement,
    source,
    summaries,
)
from umap_lab.lab.quantities.registry import (
    QUANTITIES,
    WHOLES,
    Derivation,
    derive,
    exists,
    look_up,
    resolve,
    term,
)

__all__ = [
    "QUANTITIES",
    "WHOLES",
    "Derivation",
    "calculator",
    "derive",
    "exists",
    "fidelity",
    "graph",
    "instruments",
    "layout",
    "look_up",
    "placement",
    "resolve",
    "source",
    "summaries",
    "term",
]
