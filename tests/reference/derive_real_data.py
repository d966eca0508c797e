"""Write the clothes, the blood cells and the mammoth in assets/data/. Needs Pillow and anndata.

Usage: derive_real_data.py FASHION_MNIST_FOLDER 10x_pbmc68k_reduced.h5ad mammoth.csv
assets/data/README.md says where each comes from.
"""

import gzip
import sys
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
from PIL import Image

from umap_lab.data.dataset import SPRITES_PER_ROW

DATA = Path(__file__).parents[2] / "assets" / "data"
KINDS = ["T-shirt", "Trousers", "Pullover", "Dress", "Coat", "Sandal", "Shirt", "Sneaker", "Bag", "Boot"]


def clothes(folder):
    """The first 3,000 pictures of the test set, exactly, and a lossy sheet of them for the page to draw."""
    images = gzip.decompress((folder / "t10k-images-idx3-ubyte.gz").read_bytes())
    labels = gzip.decompress((folder / "t10k-labels-idx1-ubyte.gz").read_bytes())
    pixels = np.frombuffer(images, np.uint8, offset=16).reshape(-1, 784)[:3000]
    kinds = np.array(KINDS)[np.frombuffer(labels, np.uint8, offset=8)[:3000]]
    np.savez_compressed(DATA / "clothes.npz", pixels=pixels, kinds=kinds)
    tiles = pixels.reshape(-1, SPRITES_PER_ROW, 28, 28)
    sheet = np.vstack([np.hstack(row) for row in tiles])
    Image.fromarray(sheet).save(DATA / "clothes.webp", quality=75, method=6)


def blood_cells(file):
    """The genes come from `raw`, where a gene that was not found is still zero."""
    cells = anndata.read_h5ad(file)
    np.savez_compressed(
        DATA / "blood-cells.npz",
        components=cells.obsm["X_pca"],
        map=cells.obsm["X_umap"],
        genes=cells.raw.var_names.to_numpy(str),
        expression=cells.raw.X.toarray(),
        **{name: cells.obs[name].to_numpy(str) for name in ("bulk_labels", "louvain", "phase")},
        **{name: cells.obs[name].to_numpy(float) for name in ("n_counts", "n_genes", "percent_mito")},
    )


def mammoth(file):
    """The parts are model-labelled: flat cuts, placed by a language model from three views of the points."""
    bones = pd.read_csv(file).set_axis(["length", "height", "width"], axis=1)
    side = np.where(bones.width > 77, "Left", "Right").astype(object)
    is_tail = (bones.length > 500) & bones.width.between(65, 90) & (bones.height > -50)
    cuts = [
        (bones.length < 195, "Tusks"),
        ((bones.height < -14) & (bones.length < 400), side + " front leg"),
        ((bones.height < 15) & (bones.length > 440) & ~is_tail, side + " hind leg"),
        (bones.length < 258, "Skull"),
        (bones.length < 335, "Shoulders"),
        (bones.length > 462, "Hips and tail"),
    ]
    conditions, parts = zip(*cuts, strict=True)
    bones.insert(0, "part", np.select(conditions, parts, "Ribs"))
    bones.to_csv(DATA / "mammoth.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    for derive, source in zip((clothes, blood_cells, mammoth), sys.argv[1:], strict=True):
        derive(Path(source))
