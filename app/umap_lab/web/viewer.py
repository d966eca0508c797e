"""The open lab as a Panel object, for a notebook, a script or `panel serve`."""

from functools import cache, partial
from typing import Any
from weakref import WeakSet

import numpy as np
import panel as pn
import param

from umap_lab.core.distances import Metric
from umap_lab.core.types import InputError
from umap_lab.data.arrays import as_dataset
from umap_lab.lab.settings import Settings
from umap_lab.pages.open_lab import OpenLab
from umap_lab.pages.page import Outcome
from umap_lab.pages.visitor import Visitor
from umap_lab.web.component import Page
from umap_lab.web.session import Session


class Rows(param.List):  # type: ignore[type-arg]
    """Rows of a lab's data. Row numbers in any order, or a mask, become a sorted list."""

    def __set__(self, lab: Any, given: Any) -> None:
        super().__set__(lab, given if lab is None else _rows_in(given, len(lab.dataset)))


class Lab(pn.viewable.Viewer):
    """The open lab on your own data.

    Parameters
    ----------
    points : array, sparse matrix, DataFrame or AnnData
        One row for each point.
    positions : array of shape (n, 2), optional
        A map made elsewhere. Without one, the lab uses a map that it finds in `points`, or fits its own.
    metric : "euclidean", "manhattan", "cosine" or "precomputed", optional
        How distances in the data are measured, as in `assess`.
    height : int
        In pixels.

    Examples
    --------
    >>> lab = umap_lab.Lab(points, positions)
    >>> lab                    # in a notebook; in a script, lab.show() or lab.servable()
    >>> points[lab.selection]  # the rows inside the lasso
    """

    selection = Rows(doc="The selected rows, counted from 0. It can be read, set and watched.")

    def __init__(
        self,
        points: Any,
        positions: Any = None,
        *,
        metric: Metric | None = None,
        height: int = 720,
        **params: Any,
    ) -> None:
        self.dataset = as_dataset(points, positions, metric=metric)
        super().__init__(**params)
        self.height = height
        settings = Settings.of(self.dataset, method="given" if self.dataset.own_map else "umap")
        opened = OpenLab(current=settings, datasets=(self.dataset,), tool="ask")
        self._visitor = Visitor(Outcome(opened))
        self._sessions: WeakSet[Session] = WeakSet()  # One for each place where this lab is shown
        self._followed = self._visitor.page
        self._show_selection()

    def __panel__(self) -> Page:
        box = {"height": self.height, "sizing_mode": "stretch_width", "styles": {"overflow": "auto"}}
        page = Page(lambda visit: self._visitor, **box)
        page.after_frame = partial(self._follow, page.session)
        self._sessions.add(page.session)
        return page

    def show(self, title: str | None = "UMAP Lab", port: int = 0, **options: Any) -> Any:  # type: ignore[override]
        """Serve the lab to this machine alone, and open it in a browser. The options are `panel.serve`'s."""
        options = {"address": "localhost", "show": options.pop("open", True), **options}
        return pn.serve(lambda: self.__panel__(), title=title, port=port, **options)

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        _prepare_notebook()
        return super()._repr_mimebundle_(include, exclude)

    @property
    def _open_lab(self) -> OpenLab:
        assert isinstance(self._visitor.page, OpenLab)
        return self._visitor.page

    def _selected_on_page(self) -> list[int]:
        """The page counts only the rows that it has fitted, and may have moved on to other data."""
        settings = self._open_lab.settings
        if settings.original is not self.dataset or not settings["selection"]:
            return []
        fitted = settings.prepared.fitted
        return _rows_named({fitted.ids[row] for row in settings["selection"]}, self.dataset.ids)

    def _follow(self, acting: Session | None) -> None:
        """Tell Python, and the other places where this lab is shown, what has been done."""
        if self._visitor.page is self._followed:
            return
        before, self._followed = self._followed, self._visitor.page
        for session in set(self._sessions) - {acting}:
            session.refresh()
        if acting and _selection_of(before) != _selection_of(self._followed):
            self.selection = self._selected_on_page()

    @param.depends("selection", watch=True)
    def _show_selection(self) -> None:
        if self.selection == self._selected_on_page():
            return
        lab = self._open_lab
        if lab.settings.original is not self.dataset:
            lab = lab.changed({"data": self.dataset})
        ids = {self.dataset.ids[row] for row in self.selection}
        self._visitor.page = lab.changed({"selection": _rows_named(ids, lab.settings.prepared.fitted.ids)})
        self._follow(None)


@cache
def _prepare_notebook() -> None:
    """Put Panel's and Bokeh's scripts into the notebook itself, so that it needs no network."""
    pn.extension(inline=True)


def _selection_of(page: Any) -> object:
    return page.settings["selection"]


def _rows_named(wanted: set[str], ids: tuple[str, ...]) -> list[int]:
    return [row for row, name in enumerate(ids) if name in wanted]


def _rows_in(given: Any, count: int) -> list[int]:
    rows = np.asarray(given)
    if rows.dtype == bool and rows.shape == (count,):
        return np.flatnonzero(rows).tolist()
    whole = rows.ndim == 1 and (rows.size == 0 or rows.dtype.kind in "iu")
    if not whole or np.any((rows < 0) | (rows >= count)):
        raise InputError(f"A selection is a list of rows from 0 to {count - 1}, or a mask of {count} flags.")
    return np.unique(rows).astype(int).tolist()
