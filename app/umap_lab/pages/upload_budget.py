"""The memory that all uploads share. The more a browser takes, the more it must leave for the others."""

import gc
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

from umap_lab.core.types import InputError
from umap_lab.data.limits import MEGABYTE

BUDGET = 1750 * MEGABYTE  # For the files under way and the data read from them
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
    """Another upload of this size must still fit, and so must as much as this browser holds already."""
    charges = list(_charges.values())
    held = sum(each.size for each in charges if each.browser == new.browser)
    left = BUDGET - sum(each.size for each in charges) - new.size
    return left >= max(new.size, held)
