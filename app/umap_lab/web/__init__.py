"""The server and the page; the only Panel and Bokeh code."""
