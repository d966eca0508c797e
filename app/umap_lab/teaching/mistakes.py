"""Mistakes in a lesson file, put in words for an author who knows neither TOML nor Python."""

import difflib
import re
from tomllib import TOMLDecodeError

from pydantic import BaseModel, ValidationError

from umap_lab.data.catalogue import TypedData
from umap_lab.teaching.lesson import (
    Choice,
    Experiment,
    Forecast,
    FreeExploration,
    LessonFile,
    Slip,
    Span,
    TableFile,
)

TABLES: dict[str, type[BaseModel]] = {
    "experiments": Experiment,
    "transfer": Experiment,
    "free": FreeExploration,
    "predictions": Choice,
    "explanations": Choice,
    "forecast": Forecast,
    "slips": Slip,
    "Span": Span,
    "TypedData": TypedData,
    "TableFile": TableFile,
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
TABLE_KEYS = {
    "id": "id_column",
    "label": "label_column",
    "ignore": "ignore",
    "feature": "feature_columns",
    "drop-missing": "drop_missing = true",
    "decimal": "decimal",
    "header": "header = true",
    "no-header": "header = false",
}


def explain_syntax(error: TOMLDecodeError, text: str) -> str:
    number = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(number[1]) - 1] if number else ""
    advice = next((words for pattern, words in SYNTAX_ADVICE.items() if re.search(pattern, line)), "")
    return f"The file cannot be read as TOML: {error}. {advice}".strip()


def explain_keys(error: ValidationError) -> str:
    """The likeliest cause, at its place. A stray key also leaves one missing, so stray keys go first."""
    problems = error.errors()
    # A [data] table is checked against both of its forms; the one that fits worse only adds noise.
    forms = [sum(form in problem["loc"] for problem in problems) for form in ("TypedData", "TableFile")]
    worse = "TypedData" if forms[0] > forms[1] else "TableFile"
    problems = [problem for problem in problems if worse not in problem["loc"]] or problems
    problem = min(problems, key=lambda problem: not _is_stray(problem["type"], problem["loc"]))
    keys = [
        key
        for key in problem["loc"]
        if not re.search(r"\[|^(Span|TypedData|TableFile|str|float|int)$", str(key))
    ]
    place = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")
    if _is_stray(problem["type"], problem["loc"]):
        return f"{place}: Unknown key. {_advice(*map(str, problem['loc']))}".strip()
    return f"{place}: {WORDS.get(problem['type'], problem['msg'].removeprefix('Value error, '))}."


def in_lesson_keys(message: str) -> str:
    """The table reader names the command line's options; a lesson has keys for them."""
    return re.sub(r"(?<!\w)--([a-z-]+)", lambda option: TABLE_KEYS.get(option[1], option[0]), message)


def _is_stray(kind: str, place: tuple[int | str, ...]) -> bool:
    below_heading = kind == "dict_type" and len(place) == 2 and place[1] in LessonFile.model_fields
    return kind == "extra_forbidden" or below_heading


def _advice(*place: str) -> str:
    """In TOML a key belongs to the heading above it, so a key typed too low lands in the wrong table."""
    *path, key = place
    tables = [TABLES[word] for word in re.findall(r"\w+", " ".join(path)) if word in TABLES] or [LessonFile]
    if Experiment in tables and key in Experiment.model_fields:
        return "Move it up, above the experiment's choices."
    if not path and key in ("predictions", "explanations"):
        return f"Write its heading as [[experiments.{key}]]."
    if key in LessonFile.model_fields:
        return "Move it to the top of the file, above the first heading."
    known = [field.alias or name for name, field in tables[-1].model_fields.items()]
    return "".join(f"Did you mean {close}?" for close in difflib.get_close_matches(key, known, n=1))
