"""Names that the whole project shares."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


class InputError(ValueError):
    """A user's mistake. The message names the cause and is fit to show as it is."""
