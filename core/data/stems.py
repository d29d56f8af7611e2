"""What a family of numbered columns holds, going by the stem of their names, such as `pixel#`."""

import re

_NUMBER = re.compile(r"[\d_. -]*\d[\d_. -]*")
_PREFIX = r"(.*[_. ])?"
_VECTOR = rf"{_PREFIX}(emb|embed|embedding|latent|vec|vector)s?#"
_COORDINATE = rf"{_VECTOR}|(x_)?(pixel|px|pc|pca|dim|component|umap|tsne|coord)#"

# The parts of one vector, which the columns beside them only describe.
VECTOR_STEM = re.compile(_VECTOR)
# Columns that share a unit.
COORDINATE_STEM = re.compile(_COORDINATE)
# Columns that one instrument or program wrote.
ASSAY_STEM = re.compile(rf"{_COORDINATE}|(gene|otu|cg|feat|feature|band|nm)?#(nm)?")
# Columns whose axes are arbitrary.
EMBEDDING_STEM = re.compile(rf"{_PREFIX}(emb|embed|embedding|umap|t-?sne)s?#")
# A few columns so named may be a force, the sides of a box or the covariates of a genetic study.
LIKELY_EMBEDDING_STEM = re.compile(rf"{_VECTOR}|{_PREFIX}(dim|dimension|pca)#")


def name_stem(name: str) -> str:
    """What `pixel_0_1` and `pixel_7_7` have in common: `pixel#`."""
    return _NUMBER.sub("#", name).lower()
