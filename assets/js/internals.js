// Every use of Bokeh's private names. pyproject.toml bounds its version for this.
export const { pull_session: pullSession } = Bokeh.require("client/connection");
export const { Document } = Bokeh.require("document");
export const { ndarray } = Bokeh.require("core/util/ndarray");

// Bokeh asks CSS for every color and font at every paint, and so has all styles worked out again. Ours are set in Python.
Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => "";
Object.defineProperty(Bokeh.require("models/plots/plot_canvas").PlotView.prototype, "base_font_size", { value: 14 });
