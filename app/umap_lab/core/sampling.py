"""Moved to `fast/sampling.py`."""

from umap_lab.core.fast.sampling import NEGATIVE_SAMPLES, epochs_for, sampled_fit

__all__ = ["NEGATIVE_SAMPLES", "epochs_for", "sampled_fit"]
