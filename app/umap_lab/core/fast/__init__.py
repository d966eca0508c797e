"""The accelerators. They add no idea to UMAP, and a student may skip them: `plain.py` is their slow twin."""
