"""The Jinja templates in assets/templates."""

from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from umap_lab.data.notation import short
from umap_lab.figures.svg import swatch
from umap_lab.figures.typeset import formula
from umap_lab.teaching.glossary import GLOSSARY, term_button, with_terms
from umap_lab.teaching.prose import phrase, prose

ASSETS = Path(str(files("umap_lab.assets")))

environment = Environment(
    loader=FileSystemLoader(ASSETS / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.policies["json.dumps_kwargs"] = {}  # Bokeh's JSON must keep its order.
environment.filters.update(formula=formula, phrase=phrase, prose=prose, short=short, terms=with_terms)
environment.globals.update(glossary=GLOSSARY, swatch=swatch, term_button=term_button)


def render(template: str, **values: object) -> Markup:
    return Markup(environment.get_template(f"{template}.html").render(values))
