"""Pages without a server."""

import re

from umap_lab.pages.page import Visit
from umap_lab.pages.site import Site
from umap_lab.teaching.course import load_course

SITE = Site(load_course())


def visit(query="", stored=None):
    return SITE.open(Visit(query, stored or {}))


def do(visitor, action, /, **arguments):
    return visitor.act(action, arguments)


def text(visitor, region):
    return " ".join(re.sub(r"<[^>]*>", " ", visitor.render().regions.get(region, "")).split())
