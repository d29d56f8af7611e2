"""A table that opens on patches, and whose groups PCA piles up."""

import numpy as np
import pandas as pd


def groups_frame(rows=600):
    """Twenty rings in 30 columns, numbered in `label`."""
    random = np.random.default_rng(0)
    labels = np.arange(rows) % 20
    centres, across, along = random.normal(size=(3, 20, 30))[:, labels]
    angles = np.linspace(0, 2 * np.pi, rows, endpoint=False)[:, None]
    values = centres + 0.6 * (np.cos(angles) * across + np.sin(angles) * along)
    values += random.normal(0, 0.2, values.shape)
    return pd.DataFrame(values).add_prefix("m").assign(label=labels)
