"""The memory that all uploads share. No browser may hold more of it than it leaves free for the others."""

import gc
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

from umap_lab.core.types import InputError
from umap_lab.data.limits import MEGABYTE

BUDGET = 1750 * MEGABYTE  # For the files under way and the data read from them. Half takes the largest table.
NO_ROOM = (
    "The server has no room for this data beside the uploads that are open now. Close data that you no "
    "longer need, in your other tabs too, or choose a smaller file, or try again later."
)


class Charge(NamedTuple):
    browser: str
    size: int


_charges: WeakKeyDictionary[object, Charge] = WeakKeyDictionary()
_charging = Lock()


def charge(holder: object, browser: str, size: int) -> None:
    """Count so many bytes against this browser for as long as `holder` lives, or refuse them."""
    new = Charge(browser, size)
    with _charging:
        if not _leaves_room(new):
            gc.collect()  # Data that no page uses may still be waiting to be freed.
        if not _leaves_room(new):
            raise InputError(NO_ROOM)
        _charges[holder] = new


def _leaves_room(new: Charge) -> bool:
    charges = [*_charges.values(), new]
    held = sum(each.size for each in charges if each.browser == new.browser)
    free = BUDGET - sum(each.size for each in charges)
    return held <= free
