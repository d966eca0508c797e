"""A class: its store, its pacing and its summaries."""
