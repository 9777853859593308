"""Finds the columns of an analysis by running it on a few invented texts.

So no analysis lists its columns. They must depend on its options and on the kind and number of its
sources, and never on what the texts hold.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lexperm.cli.options import texts_in
from lexperm.cli.reading import Corpora
from lexperm.corpora.corpus import Corpus

if TYPE_CHECKING:
    from lexperm.results.result import Result

_DOCUMENTS = 6
_TOKENS = 500
_MOST = {"n_resamples": 99, "splits": 1, "page_size": 250, "min_count": 2}
"""Larger values would take long, or leave nothing to test."""


def columns(
    body: Callable[..., Result], corpora: Corpora, values: dict[str, Any]
) -> list[str] | None:
    """The names of the columns, or None if the analysis cannot run on such texts."""
    cheap = {
        name: most if value == "auto" else min(value, most)
        for name, most in _MOST.items()
        if (value := values.get(name)) is not None
    }
    alone = dict.fromkeys(values.keys() & {"client", "names"})
    found = {name: ["a", "b"] for name in ("features", "variants") if values.get(name)}
    sides = range(min(corpora.number(), 3))
    try:
        rehearsal = replace(corpora, stand_ins=[_corpus(side, values) for side in sides])
        return list(body(rehearsal, **values | cheap | alone | found).columns)
    except ValueError:
        return None


def _corpus(side: int, values: dict[str, Any]) -> Corpus:
    """Texts that have whatever the options name, both as a word and as a column of metadata."""
    named = texts_in(values)
    words = ["a", "b", "c", *(re.sub(r"[*?]", "a", text) for text in named)]
    texts = [
        " ".join(
            words[place * (place + side + number) // 2 % len(words)] for place in range(_TOKENS)
        )
        + " ".join(["", *words] * 2)
        for number in range(_DOCUMENTS)
    ]
    metadata = {name: [number // 2 for number in range(_DOCUMENTS)] for name in named}
    if cluster := values.get("cluster"):
        metadata[cluster] = [side * _DOCUMENTS + number for number in range(_DOCUMENTS)]
    return Corpus.from_texts(
        texts, metadata=metadata, keep_numbers=True, keep_punctuation=True, threads=1
    )
