"""The Bokeh plot behind every live drawing. The browser makes one for each view, then patches its data."""

from functools import cache
from typing import Any

from bokeh.core.properties import field, value
from bokeh.embed import json_item
from bokeh.models import (
    BasicTicker,
    ColumnDataSource,
    Grid,
    ImageRGBA,
    LinearAxis,
    MultiLine,
    Plot,
    Range1d,
    Scatter,
    Text,
)

from umap_lab.figures.drawing import GREY

FONT = "Inter, sans-serif"


def _source(name: str, *columns: str) -> ColumnDataSource:
    return ColumnDataSource({column: [] for column in ("x", "y", *columns)}, name=name)


def _add_axis(plot: Plot, side: Any, dimension: Any) -> None:
    ticker = BasicTicker(num_minor_ticks=0, desired_num_ticks=4)
    axis = LinearAxis(
        ticker=ticker,
        axis_line_color=None,
        major_tick_line_color=None,
        major_tick_out=0,
        major_label_standoff=3,
        major_label_text_font=FONT,
        major_label_text_font_size="11px",
        major_label_text_color=GREY,
        axis_label_standoff=2,
        axis_label_text_font=FONT,
        axis_label_text_font_size="11px",
        axis_label_text_font_style="normal",
        axis_label_text_color=GREY,
    )
    plot.add_layout(axis, side)
    plot.add_layout(Grid(dimension=dimension, ticker=ticker, grid_line_color="#e8ebf0"))


@cache
def plot_item() -> dict[str, Any]:
    """One plot with a layer for each part of a `Drawing`. assets/js/plots.js fills the layers."""
    plot = Plot(
        x_range=Range1d(),
        y_range=Range1d(),
        sizing_mode="stretch_both",
        toolbar_location=None,
        outline_line_color=None,
        min_border=2,
        title=None,
    )
    _add_axis(plot, "below", 0)
    _add_axis(plot, "left", 1)
    plot.add_glyph(_source("cloud", "dw", "dh", "image"), ImageRGBA())
    plot.add_glyph(
        _source("lines", "color", "width", "dash"),
        MultiLine(
            xs="x", ys="y", line_color="color", line_width="width", line_dash=field("dash"), line_join="round"
        ),
    )
    plot.add_glyph(
        _source("dots", "fill", "edge", "width", "marker", "size", "angle"),
        Scatter(
            marker="marker",
            size="size",
            angle="angle",
            fill_color="fill",
            line_color="edge",
            line_width="width",
        ),
    )
    plot.add_glyph(
        _source("labels", "text", "color", "backing", "dx", "dy"),
        Text(
            x_offset="dx",
            y_offset="dy",
            text_color="color",
            background_fill_color="backing",
            padding=2,  # type: ignore[arg-type]
            text_font=value(FONT),
            text_font_size="12px",
            text_font_style="bold",
            text_align="center",
            text_baseline="middle",
        ),
    )
    return dict(json_item(plot))
