"""The forms, lemmas and tags that an annotated corpus keeps beside the words that it counts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexperm.reading.layers import Layers


@dataclass(frozen=True, eq=False)
class Annotation:
    """One number for each token, which stands for all its layers."""

    tokens: NDArray[np.uint32]
    #: For each of `Layers.columns`, its value for each number.
    layers: Mapping[str, Sequence[str]]
    #: For "lemma" and "tag", the documents that were read without any.
    lacking: Mapping[str, Sequence[str]]
    #: The number of documents that were read with words.
    n_documents: int

    @classmethod
    def of(cls, tokens: NDArray[np.uint32], read: Layers) -> Annotation:
        """The annotation of a reading that is over."""
        return cls(tokens, read.columns(), read.lacking, read.n_documents)

    @property
    def tags(self) -> set[str]:
        """The tags of both kinds that the counted tokens have."""
        return {*self.layers["tag"], *self.layers["fine_tag"]} - {""}

    def has(self, layer: str) -> bool:
        """Whether any document has this layer."""
        return len(self.lacking.get(layer, ())) < self.n_documents
