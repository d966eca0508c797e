"""How an edit is checked, and what it changes besides the settings that it names.

An edit settles the data, then the method's kind, then each part in turn, because each of these limits the
next. The order of the settings within a part, or within the edit, makes no difference.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from umap_lab.core.distances import directions
from umap_lab.core.types import InputError
from umap_lab.data import catalogue
from umap_lab.data.dataset import Dataset
from umap_lab.data.notation import listed, quoted
from umap_lab.lab import needs, what_if
from umap_lab.lab.allowed import Allowed
from umap_lab.lab.limits import LIMITS
from umap_lab.lab.parts import METHODS, SETTINGS, Method, Role, Scratch, declared, has_control
from umap_lab.lab.placed import FORMS

if TYPE_CHECKING:
    from umap_lab.lab.settings import Settings

LAST = "last"  # as a number of iterations: the finished map
RELEASED_LARGE, RELEASED_EPOCHS = 4000, 400  # Old links to fits of more points count this many iterations.
RUN = (Role.SOURCE, Role.GRAPH, Role.MAP)
# Fewer points lower these. They come back with the points.
COMES_BACK = ("neighbors", "perplexity", "principal_components")

# Settings compare data by identity, so one name must give one object for as long as anyone holds it.
_in_use: WeakValueDictionary[tuple[str, int], Dataset] = WeakValueDictionary()


def built_in(name: str, size: int) -> Dataset:
    return _in_use.get((name, size)) or _in_use.setdefault((name, size), catalogue.built_in(name, size))


def is_built_in(dataset: Dataset, size: int) -> bool:
    return _in_use.get((dataset.name, size)) is dataset


def is_sized(dataset: Dataset, size: int) -> bool:
    return dataset.name in catalogue.SIZED and is_built_in(dataset, size)


def _as_released(settings: "Settings", iterations: str) -> str:
    """A large fit once took more iterations. A link from then opens equally far into today's fit."""
    allowed = settings.allowed("iterations")
    last = allowed.values()[-1]
    is_large = len(settings.prepared.fitted) > RELEASED_LARGE
    if is_large and re.fullmatch("[0-9]{3}", iterations) and last < int(iterations) <= RELEASED_EPOCHS:
        return str(allowed.nearest(int(iterations) * last // RELEASED_EPOCHS))
    return iterations


@dataclass(frozen=True)
class Edit:
    before: "Settings"
    changes: Mapping[str, Any]
    limits: Mapping[str, Allowed]  # A lesson's narrowing
    datasets: Collection[Dataset]  # Data beyond the built-in
    is_stored: bool = False  # Whether it comes whole from a link or a lesson file, which may be old

    def result(self) -> "Settings":
        self._check_names()
        new = self._with_method(self._with_data(self.before))
        new = self._settled(new, new.source.values.keys() - {"data", "size", "points"})
        new = self._without_stale(new)
        new = self._settled(new, new.method.values.keys() - {"iterations"})
        new = self._at_step(new)
        new = self._settled(new, new.view.values.keys())
        new = self._settled(new, new.scratch.values.keys() - new.method.values.keys())
        if new.source.metric == "cosine" and new.source != self.before.source:
            directions(new.prepared.features)
            if needs.NEW_POINTS(new):
                directions(new.prepared.new_features)
        return new

    def _check_names(self) -> None:
        if unknown := self.changes.keys() - SETTINGS.keys():
            known = [name for name, declaration in SETTINGS.items() if has_control(declaration)]
            raise InputError(f"There is no setting {quoted(min(unknown))}. Choose from {listed(known, 40)}.")

    def _with_data(self, new: "Settings") -> "Settings":
        old = new.source
        if "data" in self.changes or "size" in self.changes:
            size = self._read(new, "size") if "size" in self.changes else old.size
            data = self._dataset(size)
            if is_sized(data, size) and len(data) < size:  # The mammoth has only so many points.
                size = len(data)
                data = built_in(data.name, size)
            new = new.replaced(data=data, size=size)
        if new.original is not old.data:
            # What belongs to particular points, or to their labels, does not carry over.
            new = new.replaced(points=None, retired=0, supervision="none", principal_components=0)
            wanted = tuple(entry for entry in new.wanted if entry[0] != "principal_components")
            new = replace(new, earlier=(), wanted=wanted)
        if "points" in self.changes and (self.changes["points"] or new.source.points):
            highest = what_if.highest_number(new)
            new = new.replaced(points=self._read(new, "points"), retired=0)
            if highest > what_if.highest_number(new):
                new = new.replaced(retired=highest)
        return new

    def _dataset(self, size: int) -> Dataset:
        old, given = self.before.source, self.changes.get("data")
        if isinstance(given, Dataset):
            return given
        name = old.data.name if given is None else self._read(self.before, "data")
        known = {dataset.name: dataset for dataset in self.datasets}
        if given is not None and name in known:
            return known[name]
        if name == old.data.name and not is_sized(old.data, old.size):
            return old.data
        return built_in(name, size)

    def _with_method(self, new: "Settings") -> "Settings":
        """Another method keeps the graph's settings, and has its own as they were when it was last used."""
        key, old = self._value(new, "method"), new.method
        if key != old.key:
            fresh = METHODS[key]().replaced(new.suitable(key))
            method = next((earlier for earlier in new.earlier if earlier.key == key), fresh)
            method = method.replaced({name: old.values[name] for name in declared(Method)})
            hidden = method.values.keys() & new.scratch.values.keys()
            earlier = (old, *(earlier for earlier in new.earlier if earlier.key != key))
            scratch = new.scratch.replaced({name: declared(Scratch)[name].default for name in hidden})
            new = replace(new, method=method, scratch=scratch, earlier=earlier)
        if foreign := [name for name in self.changes if not new.has(name)]:
            raise InputError(f"{SETTINGS[min(foreign)].label} is not a setting of {new.method.title}.")
        return new

    def _without_stale(self, new: "Settings") -> "Settings":
        """Drop or set what only made sense before this edit. The edit itself may still name any of it."""
        old = self.before
        follows: dict[str, object] = {}
        other_data, other_source = new.original is not old.original, new.source is not old.source
        if other_data or (other_source and new.prepared.fitted.ids != old.prepared.fitted.ids):
            follows |= {"layout": None, "selection": (), "rival": ()}
        if other_data and not (needs.FEW_POINTS(old) and needs.FEW_POINTS(new)):
            follows["marks"] = "yes" if needs.FEW_POINTS(new) else "no"
        if "point" in self.changes:
            follows["marks"] = "yes"
        if "start" in self.changes:
            follows["layout"] = None
        if "pair_distance" in self.changes:
            follows["pair_q"] = None
        return new.replaced(**follows)

    def _at_step(self, new: "Settings") -> "Settings":
        if "iterations" in self.changes:
            return new.replaced(iterations=self._read(new, "iterations"))
        if new.values(*RUN) == self.before.values(*RUN):
            return new
        # A run starts afresh. With few points the start is instructive; with many it is a blur.
        by_hand = new["layout"] is not None and "layout" in self.changes
        from_the_start = by_hand or needs.FULL_PAIR(new) or needs.PLAIN(new)
        return new.replaced(iterations=0 if from_the_start else new.allowed("iterations").values()[-1])

    def _settled(self, new: "Settings", names: Iterable[str]) -> "Settings":
        """Apply the changes to these settings, and bring the others within their limits.

        One may limit another, as the convention limits k, so this repeats until nothing moves.
        """
        reaches_limits = any(new.role(name) in RUN for name in self.changes)
        affected = sorted(
            name for name in names if name in self.changes or (reaches_limits and name in LIMITS)
        )
        wishes = {
            name: dict(new.wanted).get(name, new[name])
            for name in affected
            if name in COMES_BACK and name not in self.changes and new.role(name) is not Role.VIEW
        }
        while True:
            values, refusals = {}, []
            for name in affected:
                try:
                    values[name] = self._value(new, name, wishes.get(name))
                except InputError as refusal:
                    refusals.append(refusal)
            if all(new[name] == value for name, value in values.items()):
                break
            new = new.replaced(**values)
        if refusals:
            raise refusals[0]
        wanted = [entry for entry in new.wanted if entry[0] not in affected]
        wanted += [(name, wish) for name, wish in wishes.items() if wish != new[name]]
        return new if set(wanted) == set(new.wanted) else replace(new, wanted=tuple(sorted(wanted)))

    def _value(self, new: "Settings", name: str, wish: float | None = None) -> Any:
        if name in self.changes:
            return self._read(new, name)
        return new.allowed(name).nearest(new[name] if wish is None else wish)

    def _read(self, new: "Settings", name: str) -> Any:
        given = self.changes[name]
        if name in FORMS:
            return FORMS[name].read(new, given)
        declaration, allowed = new.declared(name), new.allowed(name, self.datasets)
        if given is None:
            return None if new[name] is None else allowed.nearest(new[name])
        if given == "" and declaration.allow_None and name != "data":
            return None
        if name == "iterations" and given == LAST:
            return allowed.values()[-1]
        if name == "iterations" and self.is_stored and needs.SAMPLED(new):
            given = _as_released(new, str(given))
        if name in self.limits:
            given = self.limits[name].read(declaration.label, given)
        return allowed.read(declaration.label, given)
