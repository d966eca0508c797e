"""How a quantity is defined and looked up."""

import difflib
import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from umap_lab.core.types import Floats, Indices, InputError
from umap_lab.data.dataset import HAND_SIZED
from umap_lab.data.notation import fixed, listed, quoted, short, visible
from umap_lab.lab.expressions import Expression, Ref, Value, total
from umap_lab.lab.needs import Need, met, unmet
from umap_lab.lab.settings import SETTINGS
from umap_lab.lab.snapshot import Snapshot

# A derivation's parameter names say what it is about.
KINDS = {"i": "point", "j": "point", "f": "feature", "c": "class", "e": "class", "g": "measured"}
MOST_PARTS = 6  # of a long sum are written out
MOST_SEEN = 3  # examples on a card
SHOWS_AS_ZERO = 5e-7  # A card has six decimals.


@dataclass(frozen=True)
class Derivation:
    sentence: str
    expression: Expression | None = None  # None where the value is given, not computed
    formula: str = ""  # LaTeX
    see: Sequence[Value] = ()  # Values that decide this one without standing in its formula


@dataclass(frozen=True)
class Quantity:
    label: str  # with {} for each argument
    kinds: tuple[str, ...]
    value: Callable[..., Any]
    derive: Callable[..., Derivation]
    decimals: int | None  # None: as many as the value has
    picture: str  # the card's picture, in figures/pictures.py
    needs: tuple[Need, ...] = ()

    def format(self, value: float, decimals: int | None = None) -> str:
        decimals = self.decimals if decimals is None else decimals
        return short(value) if decimals is None else fixed(value, decimals)


QUANTITIES: dict[str, Quantity] = {}

# Whole arrays, which a lesson can call the same or changed
WHOLES: dict[str, tuple[str, Callable[[Snapshot], Any]]] = {
    "source_points": ("The data", lambda s: s.dataset.points),
    "neighbor_lists": ("Neighbor lists", lambda s: np.sort(s.graph.neighbors.indices)),
    "weights": ("All weights w", lambda s: s.union.toarray()),
    "map": ("Map positions", lambda s: s.positions),
}


def quantity(
    label: str,
    value: Callable[..., Any],
    picture: str,
    decimals: int | None = 6,
    needs: tuple[Need, ...] = (),
) -> Callable[[Callable[..., Derivation]], Callable[..., Value]]:
    """Define a quantity by its derivation. The name then stands for its value in other derivations."""

    def register(derivation: Callable[..., Derivation]) -> Callable[..., Value]:
        kinds = tuple(KINDS[name] for name in list(inspect.signature(derivation).parameters)[1:])
        name = derivation.__name__
        QUANTITIES[name] = Quantity(label, kinds, value, derivation, decimals, picture, needs)
        return lambda snapshot, *args, step=None: term(snapshot, Ref(name, tuple(map(int, args)), step))

    return register


def names_of(snapshot: Snapshot, kind: str) -> Sequence[str]:
    if kind == "class":
        return snapshot.class_names
    if kind == "measured":
        return snapshot.dataset.named_features.names
    return snapshot.ids if kind == "point" else snapshot.dataset.features


def label_of(snapshot: Snapshot, ref: Ref) -> str:
    entry = QUANTITIES[ref.name]
    names = (names_of(snapshot, kind)[n] for kind, n in zip(entry.kinds, ref.args, strict=True))
    return entry.label.format(*names) + ("" if ref.step is None else f" at iteration {ref.step}")


def look_up(snapshot: Snapshot, ref: Ref) -> tuple[str, float]:
    """A number's label and value."""
    return label_of(snapshot, ref), float(QUANTITIES[ref.name].value(snapshot.at_step(ref.step), *ref.args))


def term(snapshot: Snapshot, ref: Ref) -> Value:
    label, value = look_up(snapshot, ref)
    entry = QUANTITIES[ref.name]
    return Value(value, visible(value, entry.decimals) if entry.decimals else entry.format(value), label, ref)


def derive(snapshot: Snapshot, ref: Ref) -> Derivation:
    return QUANTITIES[ref.name].derive(snapshot.at_step(ref.step), *ref.args)


def resolve(snapshot: Snapshot, text: str) -> Ref:
    """Read a name as lesson files write it: `loss`, `rho(P1)` or `w(P1, P3)`."""
    match = re.fullmatch(r"\s*(\w+)\s*(?:\((.*)\))?\s*", text)
    name, inside = match.groups() if match else (text, "")
    if name not in QUANTITIES:
        close = difflib.get_close_matches(name, [*QUANTITIES, *WHOLES], n=1)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise InputError(f"Unknown quantity {quoted(text)}.{hint}")
    entry = QUANTITIES[name]
    if need := unmet(entry.needs, snapshot.settings):
        raise InputError(f"{quoted(text)} needs {need.words}.")
    arguments = [argument.strip() for argument in inside.split(",")] if inside else []
    if len(arguments) != len(entry.kinds):
        form = f"{name}({', '.join(entry.kinds)})".removesuffix("()")
        raise InputError(f"{quoted(text)} should be written {form}.")
    places = []
    for kind, argument in zip(entry.kinds, arguments, strict=True):
        known = names_of(snapshot, kind)
        if argument not in known:
            label = snapshot.dataset.label
            raise InputError(f"{label} has no {kind} {quoted(argument)}, as {quoted(text)} needs.")
        places.append(known.index(argument))
    return Ref(name, tuple(places))


def exists(snapshot: Snapshot, ref: Ref) -> bool:
    """Whether this snapshot has such a number."""
    entry = QUANTITIES.get(ref.name)
    return (
        entry is not None
        and met(entry.needs, snapshot.settings)
        and len(ref.args) == len(entry.kinds)
        and all(0 <= n < len(names_of(snapshot, kind)) for kind, n in zip(entry.kinds, ref.args, strict=True))
        and (ref.step is None or ref.step in snapshot.settings.allowed("iterations"))
    )


def given(value: float, label: str = "") -> Value:
    """A computed value that has no card of its own."""
    return Value(float(value), visible(float(value)), label)


def count(number: float, label: str = "") -> Value:
    """The same, for a whole number."""
    return Value(float(number), f"{number:,.0f}", label)


def few_listed(words: Sequence[str], among: int) -> str:
    """Like `listed`, for the first few among so many things."""
    more = [f"{among - len(words):,} more"] if among > len(words) else []
    return listed([*words, *more], len(words) + 1)


def points_listed(s: Snapshot, rows: Indices, most: int = 8) -> str:
    return few_listed([s.ids[row] for row in rows[:most]], len(rows))


def long_sum(
    part: Callable[[int], Expression], values: Floats, among: Sequence[int] | None = None
) -> Expression:
    """Σ part(n), where part(n) equals values[n]. Past a handful, the smallest parts are lumped together."""
    among = range(len(values)) if among is None else among
    if len(among) <= HAND_SIZED:
        return total(map(part, among))
    places = np.arange(len(among)) if isinstance(among, range) else np.array(among)
    by_size = places[np.argsort(-np.abs(values[places]), kind="stable")]
    shown, rest = by_size[:MOST_PARTS].tolist(), by_size[MOST_PARTS:]
    lump = given(values[rest].sum())
    return total([*map(part, shown), Value(lump.value, f"{lump.text} from {len(rest):,} more")])


def setting(snapshot: Snapshot, name: str) -> Value:
    return term(snapshot, Ref(name))


def _value_of(name: str, snapshot: Snapshot) -> float:
    return snapshot.settings[name]


def _chosen(name: str, snapshot: Snapshot) -> Derivation:
    return Derivation(f"{SETTINGS[name].label} is a setting, so it is chosen and not computed.")


NUMERIC_SETTINGS = (
    *("neighbors", "connectivity", "min_dist", "seed", "iterations", "exaggeration"),
    "principal_components",
    *("trials", "bandwidth", "perplexity", "pair_u", "pair_v", "pair_distance"),
)
QUANTITIES.update(
    (name, Quantity(SETTINGS[name].label, (), partial(_value_of, name), partial(_chosen, name), None, ""))
    for name in NUMERIC_SETTINGS
)
