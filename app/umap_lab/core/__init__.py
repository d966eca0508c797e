"""The mathematics. Read `plain.py` first: it is all of UMAP on one page. `embedding.py` runs the stages."""
