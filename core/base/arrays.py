"""The array types that stages hand to each other."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
# Row, point and node numbers. Half the memory of int64, and far above the limit on rows.
Indices: TypeAlias = NDArray[np.int32]
Counts: TypeAlias = NDArray[np.int64]
