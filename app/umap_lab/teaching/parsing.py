"""Reads a lesson's text into its keys. Mistakes are put in words for an author who knows no TOML."""

import re
import tomllib
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from umap_lab.core.types import InputError
from umap_lab.data.catalogue import TypedData
from umap_lab.teaching import lesson
from umap_lab.teaching.lesson import LessonFile, Step
from umap_lab.teaching.mistakes import Mistakes, closest

Path = tuple[int | str, ...]  # The keys and list positions that lead to a value

MOST_ROUNDS = 5  # of mending the mistakes found, to reach those behind them
TABLES: dict[str, type[BaseModel]] = {
    **dict.fromkeys(("steps", "experiments", "transfer", "free"), Step),
    **dict.fromkeys(("predictions", "explanations"), lesson.Choice),
    **dict.fromkeys(("pick", "lasso"), lesson.Target),
    "forecast": lesson.Forecast,
    "slips": lesson.Slip,
    "buttons": lesson.Button,
    "beside": lesson.Beside,
    "meter": lesson.Meter,
    "image": lesson.Image,
    "Span": lesson.Span,
    "TypedData": TypedData,
    "TableFile": lesson.TableFile,
}
WORDS = {
    "missing": "This is missing",
    "string_pattern_mismatch": "An id has letters, digits and hyphens only",
    "string_type": "This should be text in quotes",
    "list_type": "This should be a list in [brackets], or stand under a heading in [[double brackets]]",
    "model_type": "This should stand under a heading in [single brackets]",
    "dict_type": "This should be a table, like { name = value }",
    "tuple_type": 'A claim is written like ["after.edges", ">", "before.edges"]',
}
SYNTAX_ADVICE = {
    r"=[\s\[]*[“”‘’]|[“”‘’][\s\]]*$": 'Use straight quotes ("), not curly ones.',
    r"\\\w": "Put text with a backslash between three single quotes ('''), not double ones.",
    r"=\s*(True|False|TRUE|FALSE)\s*$": "Write true and false in lower case.",
    r'^[\w\s]+=\s*"[^"]+"[^"#]+"': "Put text that holds quotes between three single quotes (''').",
    r"""=\s*(?!true|false)[^\W\d]""": "Text needs quotes around it.",
}
# Pydantic names each type that it tried as a step of the path.
TYPE_NAME = re.compile(r"\[|^(Span|TypedData|TableFile|str|float|int|bool)$")
REQUIRED_TEXTS = ("id", "title", "start", "text", "feedback", "label", "alt")
STAND_IN = "missing"  # for one of those, once its absence is noted


def read_toml(content: bytes) -> dict[str, Any]:
    try:
        text = content.decode("utf-8-sig")
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise InputError("The file is not UTF-8 text. Save it with that encoding.") from None
    except RecursionError:
        raise InputError("The file cannot be read as TOML: its brackets are nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1] if number else ""
        advice = next((words for pattern, words in SYNTAX_ADVICE.items() if re.search(pattern, line)), "")
        raise InputError(f"The file cannot be read as TOML: {error}. {advice}".strip()) from None


def read_keys(table: dict[str, Any], mistakes: Mistakes) -> LessonFile | None:
    """The file's keys. Those that are wrong are noted, and mended in `table` so that checking can go on."""
    for round_number in range(MOST_ROUNDS):
        try:
            return LessonFile.model_validate(table)
        except ValidationError as error:
            problems = _telling(error.errors())
        if round_number == 0:  # What later rounds find follows from the mending.
            for path, problem in problems.items():
                with mistakes.at(_place(path)):
                    mistakes.add(_words(problem))
        # From the end, so that taking an entry out of a list moves none that is still to come
        for path, problem in reversed(problems.items()):
            _mend(table, path, problem)
    return None


def _telling(errors: list[ErrorDetails]) -> dict[Path, ErrorDetails]:
    """One problem for each place, without those that merely echo another."""
    meant = {(*_path(error)[:-1], _meant(error)) for error in errors if _is_stray(error)}
    problems: dict[Path, ErrorDetails] = {}
    for error in errors:
        is_misspelled = error["type"] == "missing" and _path(error) in meant
        if not is_misspelled and not _is_worse_fit(error, errors):
            problems.setdefault(_path(error), error)
    # A value that fits none of its forms is named by the form in which it got furthest.
    parents = {path[:-1] for path in problems}
    return {path: error for path, error in problems.items() if path not in parents}


def _is_worse_fit(error: ErrorDetails, errors: list[ErrorDetails]) -> bool:
    """A [data] table is checked against both of its forms; the one that fits worse only adds noise."""
    table, form = error["loc"][:2], error["loc"][2:3]
    if table[:1] != ("data",) or form not in (("TypedData",), ("TableFile",)):
        return False
    typed, filed = (
        sum(other["loc"][:3] == (*table, name) for other in errors) for name in ("TypedData", "TableFile")
    )
    return form == (("TypedData",) if typed > filed else ("TableFile",))


def _path(error: ErrorDetails) -> Path:
    return tuple(key for key in error["loc"] if not TYPE_NAME.search(str(key)))


def _place(path: Path) -> str:
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".")


def _is_stray(error: ErrorDetails) -> bool:
    place = error["loc"]
    below_heading = error["type"] == "dict_type" and len(place) == 2 and place[1] in LessonFile.model_fields
    return error["type"] == "extra_forbidden" or below_heading


def _tables(error: ErrorDetails) -> list[type[BaseModel]]:
    """The kinds of table that the key stands in, from the outermost."""
    words = re.findall(r"\w+", " ".join(map(str, error["loc"][:-1])))
    return [LessonFile, *(TABLES[word] for word in words if word in TABLES)]


def _meant(error: ErrorDetails) -> str | None:
    known = [field.alias or name for name, field in _tables(error)[-1].model_fields.items()]
    return closest(str(error["loc"][-1]), known)


def _words(error: ErrorDetails) -> str:
    if not _is_stray(error):
        return f"{WORDS.get(error['type'], error['msg'].removeprefix('Value error, '))}."
    # In TOML a key belongs to the heading above it, so a key typed too low lands in the wrong table.
    *path, key = error["loc"]
    if Step in _tables(error) and key in Step.model_fields:
        return "Unknown key. Move it up, above the step's choices and other headings."
    if not path and key in ("predictions", "explanations"):
        return f"Unknown key. Write its heading as [[steps.{key}]]."
    if key in LessonFile.model_fields:
        return "Unknown key. Move it to the top of the file, above the first heading."
    return f"Unknown key. Did you mean {_meant(error)}?" if _meant(error) else "Unknown key."


def _mend(table: dict[str, Any], path: Path, error: ErrorDetails) -> None:
    """Rename a misspelled key, fill in a missing text, and take out whatever else is wrong."""
    holder: Any = None
    value: Any = table
    key: int | str = ""
    for next_key in path:
        try:
            holder, value, key = value, value[next_key], next_key
        except (LookupError, TypeError):
            if isinstance(value, dict) and next_key in REQUIRED_TEXTS:
                value[next_key] = STAND_IN
                return
            break
    if holder is not None:
        del holder[key]
        if _is_stray(error) and (meant := _meant(error)):
            holder.setdefault(meant, value)
