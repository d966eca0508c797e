"""Data sets, settings, and the named quantities that follow from them."""
