"""The Bokeh plot behind every live drawing. The browser makes one for each view, then patches its data."""

from functools import cache
from typing import Any

import numpy as np
from bokeh.core.properties import field, value
from bokeh.embed import json_item
from bokeh.models import (
    BasicTicker,
    ColumnDataSource,
    Grid,
    HoverTool,
    ImageRGBA,
    LassoSelectTool,
    LinearAxis,
    MultiLine,
    PanTool,
    Plot,
    PointDrawTool,
    Range1d,
    Scatter,
    TapTool,
    Text,
    WheelZoomTool,
)
from bokeh.models.glyph import Glyph
from bokeh.models.renderers import GlyphRenderer

from umap_lab.data.dataset import SPRITES_PER_ROW
from umap_lab.figures.drawing import ACCENT, FAINT, GREY, INK, PALE, PAPER, SOURCE
from umap_lab.figures.layout import LETTER_WIDTH, Turn
from umap_lab.figures.palette import ON_DARK
from umap_lab.figures.svg import LONGEST_INSIDE, NAMED_DOT, SHAPES

FONT = "Inter, sans-serif"


@cache
def plot_item() -> dict[str, Any]:
    """What the browser makes each plot from: an empty plot, and the measures that it shares with SVG."""
    return {
        "item": json_item(_empty_plot()),
        "colors": {
            "ink": INK,
            "source": SOURCE,
            "grey": GREY,
            "faint": FAINT,
            "pale": PALE,
            "paper": PAPER,
            "accent": ACCENT,
        },
        "onDark": ON_DARK,
        "shapes": SHAPES,
        "turn": Turn()._asdict(),
        "letterWidth": LETTER_WIDTH,
        "namedDot": NAMED_DOT,
        "longestInside": LONGEST_INSIDE,
        "spritesPerRow": SPRITES_PER_ROW,
    }


def _empty_plot() -> Plot:
    """One layer for each part of a `Drawing`. assets/js/layers.js fills them."""
    plot = Plot(
        x_range=Range1d(),
        y_range=Range1d(),
        sizing_mode="stretch_both",
        toolbar_location=None,
        outline_line_color=None,
        background_fill_color=None,  # The script gives both the page's color.
        border_fill_color=None,
        min_border=0,
        lod_threshold=None,
        title=None,
    )
    _add_axis(plot, "below", 0)
    _add_axis(plot, "left", 1)

    cloud = _add_layer(plot, "cloud", ImageRGBA(origin="top_left"), "dw", "dh", "image")
    cloud.level = "image"
    # The browser makes its pictures as arrays of the same kind as this one.
    one_pixel = [np.zeros((1, 1), dtype=np.uint32)]
    cloud.data_source.update(data={"x": [0], "y": [0], "dw": [0], "dh": [0], "image": one_pixel})

    lines = MultiLine(xs="x", ys="y", line_color="color", line_width="width", line_dash=field("dash"))
    lines.line_join = "round"
    _add_layer(plot, "lines", lines, "color", "width", "dash")

    dots = Scatter(marker="marker", size="size", angle="angle")
    dots.update(fill_color="fill", line_color="edge", line_width="width")
    _add_layer(plot, "dots", dots, "fill", "edge", "width", "marker", "size", "angle")

    labels = Text(x_offset="dx", y_offset="dy", text_color="color", background_fill_color="backing")
    labels.update(text_font=value(FONT), text_font_size=field("size"), text_font_style="bold")
    labels.update(text_align="center", text_baseline="middle", padding=2, border_radius=3)
    _add_layer(plot, "labels", labels, "text", "color", "backing", "size", "dx", "dy")

    handles = _add_layer(plot, "handles", Scatter(size=44, fill_color=None, line_color=None))
    _add_tools(plot, handles)
    return plot


def _add_layer(plot: Plot, name: str, glyph: Glyph, *columns: str) -> "GlyphRenderer[Any]":
    source = ColumnDataSource({column: [] for column in ("x", "y", *columns)}, name=name)
    return plot.add_glyph(source, glyph, selection_glyph=None, nonselection_glyph=None)


def _add_tools(plot: Plot, handles: "GlyphRenderer[Any]") -> None:
    """To Bokeh a cloud is one picture, so most tools say where they act, and the script finds the points."""
    plot.add_tools(
        HoverTool(name="hover", renderers=[handles], tooltips=None),
        TapTool(name="tap", renderers=[]),
        WheelZoomTool(name="zoom", zoom_on_axis=False, speed=1 / 450),
        PanTool(name="pan"),
        LassoSelectTool(name="lasso", renderers=[], continuous=False),
        PointDrawTool(name="drag", renderers=[handles], add=False),
    )


def _add_axis(plot: Plot, side: Any, dimension: Any) -> None:
    ticker = BasicTicker(num_minor_ticks=0, desired_num_ticks=4)
    axis = LinearAxis(
        ticker=ticker,
        visible=False,
        axis_line_color=None,
        major_tick_line_color=None,
        major_tick_out=0,
        major_label_standoff=3,
        major_label_text_font=FONT,
        axis_label_standoff=2,
        axis_label_text_font=FONT,
        axis_label_text_font_style="normal",
    )
    plot.add_layout(axis, side)
    plot.add_layout(Grid(dimension=dimension, ticker=ticker, visible=False))
