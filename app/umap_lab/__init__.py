"""UMAP Lab: an interactive course on how UMAP works."""
