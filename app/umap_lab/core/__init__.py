"""The mathematics of UMAP, on NumPy and SciPy alone. Read `graph.py` first, then `descent.py`."""
