"""What may have been meant otherwise than it was read. Real doubts are asked, and slight ones reported."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from unicodedata import normalize

import numpy as np

from umap_lab.core.types import InputError, Points
from umap_lab.data.choices import Choices, NeedsChoice
from umap_lab.data.dataset import Dataset, Measured
from umap_lab.data.notation import quoted
from umap_lab.data.table import headings


def in_order_of_rows(features: Measured, ids: list[str]) -> Measured:
    """Columns that are named after the rows compare them with each other, so they must line up with them."""
    shared = set(features.names) & set(ids)
    if len(shared) < 0.8 * max(len(ids), len(features.names)) or all(map(str.isdigit, shared)):
        return features
    if unpaired := set(features.names) ^ set(ids):
        cause = f"The table looks like distances, but {quoted(min(unpaired))} lacks its row or its column."
        raise NeedsChoice(cause, "distances")
    places = {name: place for place, name in enumerate(features.names)}
    return Measured(tuple(ids), features.values[:, [places[name] for name in ids]])


def holds_distances(points: Points, named_alike: bool, said: bool | None) -> bool:
    """Whether row i holds point i's distances. `named_alike` says that the headings are the rows' ids."""
    if said is not None or not isinstance(points, np.ndarray) or len(points) != points.shape[1]:
        return bool(said)
    if np.isnan(points).any():
        if named_alike:
            raise InputError("The table looks like distances, but some are missing. Give both halves of it.")
        return False
    diagonal = points.diagonal()
    symmetric = np.allclose(points, points.T, rtol=1e-4, atol=0)
    zero_diagonal = np.abs(diagonal).max() <= 1e-6 * np.abs(points).max()
    if symmetric and zero_diagonal and points.min() >= 0:
        return True
    if named_alike and zero_diagonal:
        raise NeedsChoice("The table looks like distances, but they are not the same both ways.", "distances")
    if named_alike and symmetric:
        raise NeedsChoice(
            "The table compares each row with each other, but its diagonal is not zero, so it may hold "
            "similarities. Turn those into distances, such as 1 − r, or have them read as plain features.",
            "distances",
        )
    return False


def ask_about_strangers(data: Dataset, picked: Collection[str], choices: Choices) -> None:
    """Stop at a table that is plausibly something else, where a wrong guess would give a wrong map."""
    if data.is_distances:
        return
    if choices.transpose is None and all(map(headings.COMPONENT.fullmatch, data.ids)):
        raise NeedsChoice(f"The rows are named like features, such as {quoted(data.ids[0])}.", "transpose")
    stems = [re.sub(r"\d+", "", name) for name in data.features]
    family, count = Counter(stems).most_common(1)[0]
    strangers = [name for name, stem in zip(data.features, stems, strict=True) if stem != family]
    strangers = [name for name in strangers if name not in picked]
    if count < 4 or len(strangers) > 5:
        return
    beside = f"Beside numbered features such as {quoted(data.features[stems.index(family)])}"
    if {name.lower() for name in strangers} & {"x", "y", "z"} == {"x", "y"} and choices.map is None:
        raise NeedsChoice(f"{beside}, “x” and “y” could be a map, or two more features.", "map", "features")
    for name in strangers:
        if name in _like_codes(data):
            cause = f"{beside}, {quoted(name)} could be codes of groups, or one more feature."
            raise NeedsChoice(cause, "label", "features", "ignore")


def _like_codes(data: Dataset) -> list[str]:
    """The features that hold only 0, 1, 2, … where nearly all others hold fractions."""
    if not isinstance(data.points, np.ndarray):
        return []
    whole = np.flatnonzero((data.points[:100] % 1 == 0).all(axis=0))
    if len(whole) > min(5, len(data.features) // 3):
        return []
    found = []
    for place in whole:
        values = np.unique(data.points[:, place])
        if values[0] in (-1, 0, 1) and (np.diff(values) == 1).all() and 1 < len(values) <= len(data) / 3:
            found.append(data.features[place])
    return found


def cautions(data: Dataset, id_heading: str) -> Iterator[str]:
    """What was read as written, but may not have been meant."""
    if isinstance(points := data.points, np.ndarray) and not data.is_distances:
        for place in np.flatnonzero(np.isin(points[0], (0, 1)) & (points[1] == points[0] + 1)):
            if (np.diff(points[:, place]) == 1).all():
                yield f"Feature {quoted(data.features[place])} counts the rows; ignore it if it is an id."
        for name in _like_codes(data):
            yield f"Feature {quoted(name)} holds a few whole numbers; make it the label if they name groups."
        totals = points[:-1].sum(axis=0)
        if points[:-1].size > 3 and totals.any() and np.allclose(points[-1], totals, rtol=1e-4, atol=0):
            yield "The last row is the sum of the others; delete it if it is a total."
    last_words = data.ids[-1].split()  # As in "Class average"
    if total := next(filter(headings.TOTAL.fullmatch, (*data.ids, *(data.classes or ()), *last_words)), None):
        yield f"A row marked {quoted(total)} is read as a point; delete it if it is a total."
    if headings.FEATURE_NAMES.fullmatch(id_heading):
        yield f"Each {quoted(id_heading)} is a point. If the columns are your points, swap rows and columns."
    spellings: dict[str, str] = {}
    for label in dict.fromkeys(data.classes or ()):
        like = spellings.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)
        if like != label:
            yield f"Labels {quoted(like)} and {quoted(label)} look alike but are kept apart."
            break
