"""Bounds on what a class takes in."""

import unicodedata
from collections.abc import Hashable
from threading import Lock
from time import monotonic

from umap_lab.core.types import InputError

MOST_STUDENTS = 1000
LONGEST_NAME = 60
LONGEST_ID = 60


def checked_name(text: str) -> str:
    """A student's or a class's name, on one line."""
    name = " ".join(text.split())
    if len(name) > LONGEST_NAME:
        raise InputError(f"A name can have up to {LONGEST_NAME} characters.")
    categories = {unicodedata.category(character) for character in name}
    if categories & {"Cc", "Cs"}:
        raise InputError("A name cannot hold control characters.")
    if not any(category[0] in "LNPS" for category in categories):
        raise InputError("Type a name.")
    return unicodedata.normalize("NFC", name)


def checked_id(text: str) -> str:
    """A student id as the school gave it: a number, a login name or an email address."""
    school_id = unicodedata.normalize("NFKC", " ".join(text.split()))
    if not any(character.isalnum() for character in school_id):
        raise InputError("Type your student id.")
    if len(school_id) > LONGEST_ID or not school_id.isprintable():
        raise InputError(f"A student id is plain text of up to {LONGEST_ID} characters.")
    return school_id


def id_key(school_id: str) -> str:
    """What an id comes to, however it was typed. Spreadsheets drop leading zeros, so those do not count."""
    folded = "".join(unicodedata.normalize("NFKC", school_id).casefold().split())
    return folded.lstrip("0") or folded


class RateLimit:
    """For each key: `burst` events at once, then one every `seconds`."""

    def __init__(self, burst: int, seconds: float, refusal: str) -> None:
        self.burst, self.seconds, self.refusal = burst, seconds, refusal
        self._rested_at: dict[Hashable, float] = {}
        self._lock = Lock()

    def spend(self, key: Hashable = None) -> None:
        with self._lock:
            now = monotonic()
            rested_at = max(self._rested_at.get(key, now), now)
            if rested_at - now > (self.burst - 1) * self.seconds:
                raise InputError(self.refusal)
            self._rested_at[key] = rested_at + self.seconds

    def refund(self, key: Hashable = None) -> None:
        with self._lock:
            self._rested_at[key] -= self.seconds
