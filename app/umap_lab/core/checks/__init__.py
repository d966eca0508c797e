"""Questions to ask of any map: which features are behind it, whether its islands are real, and what stays."""
