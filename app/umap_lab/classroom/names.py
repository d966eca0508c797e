"""The names and student ids that people type."""

import re
import unicodedata

from umap_lab.core.types import InputError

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


def file_name(words: str, ending: str) -> str:
    """A name for a download that any system takes."""
    stem = re.sub(r"\W+", "-", words.lower()).strip("-")
    return f"{stem}.{ending}"
