"""A seed's endless set of exercises. It runs through all the kinds, round after round."""

import unicodedata
from functools import lru_cache
from itertools import islice

from umap_lab.core.types import InputError
from umap_lab.practice.dice import Dice
from umap_lab.practice.exercise import Exercise
from umap_lab.practice.kinds import KINDS

LONGEST_SEED = 80
MOST_CASES = 2000  # A new kind whose slips always collide then fails its test, and does not hang it.


def read_seed(text: str) -> str:
    """The seed as it is shown: on one line, without stray spaces."""
    if not (seed := " ".join(text.split())):
        raise InputError("A seed needs at least one character. Type a name or a number.")
    if len(seed) > LONGEST_SEED:
        raise InputError(f"A seed has at most {LONGEST_SEED} characters, and this one has {len(seed):,}.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in seed):
        raise InputError("A seed must be plain text. Type a name or a number.")
    return seed


def folded(seed: str) -> str:
    """What a seed comes to, however it was typed."""
    return unicodedata.normalize("NFKC", read_seed(seed)).casefold()


def number_of(kind: str, round_: int) -> int:
    return round_ * len(KINDS) + list(KINDS).index(kind) + 1


def place_of(number: int) -> tuple[str, int]:
    """The kind and the round of the exercise with this number."""
    round_, position = divmod(number - 1, len(KINDS))
    return list(KINDS)[position], round_


def exercise(seed: str, kind: str, round_: int = 0) -> Exercise:
    return _generate(folded(seed), kind, round_)


@lru_cache(maxsize=512)
def _generate(folded_seed: str, kind: str, round_: int) -> Exercise:
    cases = KINDS[kind].cases(Dice(f"{kind} {round_} {folded_seed}"))
    return next(case for case in islice(cases, MOST_CASES) if case.well_posed)
