"""Pictures as plain data, which the page draws with Bokeh and print draws as SVG."""
