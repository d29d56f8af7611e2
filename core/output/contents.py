"""What a set of rows holds, for a person to look at: some names, and an image."""

import base64
import io
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from mapperlab.core.analysis.contents.embeddings import embedding_coordinates
from mapperlab.core.analysis.contents.images import ROWS_AVERAGED, Images, find_images
from mapperlab.core.analysis.contents.texts import naming_columns, some_captions
from mapperlab.core.base.arrays import Floats, Indices, Mask
from mapperlab.core.base.parallel.job import checkpoint
from mapperlab.core.base.wording import counted
from mapperlab.core.data.names import expand_names
from mapperlab.core.data.table import Column
from mapperlab.core.output.pipeline import Pipeline

# The longest side that is sent, in pixels: of one image among many, and of one by itself.
SMALL, LARGE = 64, 192


def images_of(pipeline: Pipeline) -> Images | None:
    table, shape, columns = pipeline.table, pipeline.given.image, pipeline.given.columns or ()

    def find() -> Images | None:
        return find_images(table, shape, [table.position(n) for n in expand_names(table, columns)])

    return pipeline.stages.hold("images", {"image": shape, "columns": columns}, find)


def coordinates_of(pipeline: Pipeline) -> Mask:
    return pipeline.stages.hold("coordinates", {}, lambda: embedding_coordinates(pipeline.table))


def names_of(pipeline: Pipeline) -> list[Column]:
    return pipeline.stages.hold("naming columns", {}, lambda: naming_columns(pipeline.table))


def contents_of(
    pipeline: Pipeline, row_sets: Iterable[Indices], longest_side: int
) -> Iterator[dict[str, Any]]:
    """For each set, `names` lists a few rows. `image` is their mean, and `caption` says so."""
    table, columns, images = pipeline.table, names_of(pipeline), images_of(pipeline)
    for rows in row_sets:
        checkpoint()
        yield {
            "names": some_captions(table, columns, rows),
            "image": images and png_address(images.mean(table, rows), longest_side),
            "caption": images and _mean_caption(len(rows)),
        }


def _mean_caption(count: int) -> str:
    if count > ROWS_AVERAGED:
        return f"Mean of a sample of {ROWS_AVERAGED:,}"
    return f"Mean of {counted(count, 'image')}" if count > 1 else ""


def png_address(brightness: Floats, longest_side: int) -> str:
    """A `data:` address of an image that is height by width by colours, from 0 to 1."""
    from PIL import Image  # Most tables hold no images, and need not wait for it.

    levels = np.rint(brightness * 255).astype(np.uint8)
    image = Image.fromarray(levels[:, :, 0] if levels.shape[2] == 1 else levels)
    image.thumbnail((longest_side, longest_side))
    image.save(file := io.BytesIO(), "png")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
