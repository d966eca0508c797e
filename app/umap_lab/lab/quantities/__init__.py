"""Every named number: its label, value, format and derivation, each defined once.

Tables, cards, lesson text, claims, exercises and the command line all read these definitions. To add a
quantity, write one function under `@quantity` in any module of this package.
"""

from importlib import import_module
from pkgutil import iter_modules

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

__all__ = ["QUANTITIES", "WHOLES", "Derivation", "derive", "exists", "look_up", "resolve", "term"]

for module in iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")
