"""Everything that decided a result, as plain data."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import Field, fields, is_dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import numpy as np

from lexperm import _core
from lexperm.corpora import spool
from lexperm.corpora.corpus import Corpus
from lexperm.text.lemmas import name_of
from lexperm.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from lexperm.results.result import Result


NO_SETTING = {"setting": False}
"""Marks a field of a result as data, which its settings leave out."""


def settings(result: Result) -> dict[str, Any]:
    return {"lexperm": _core.__version__, "result": type(result).__name__, **plain(result)}


def plain(value: Any) -> Any:
    """A value as JSON can hold it. Arrays are data and not settings, so they are left out."""
    match value:
        case None | bool() | str():
            return value
        case Integral():
            return int(value)
        case Real():
            return float(value) if np.isfinite(float(value)) else None
        case Corpus():
            return _corpus(value)
        case Tokenizer():
            return _changed(value)
        case Mapping():
            return {
                str(key): plain(item)
                for key, item in value.items()
                if not isinstance(item, np.ndarray)
            }
        case set() | frozenset():
            return sorted(map(plain, value))
        case Iterable():
            return [plain(item) for item in value]
    if is_dataclass(value):
        names = [item.name for item in fields(value) if _is_setting(item)]
        return plain({name: getattr(value, name) for name in names})
    return name_of(value) if callable(value) else str(value)


def _is_setting(item: Field[Any]) -> bool:
    return not item.name.startswith("_") and item.metadata.get("setting", True)


def _corpus(corpus: Corpus) -> dict[str, Any]:
    """What identifies a corpus without giving away where its owner keeps it."""
    digest = hashlib.sha256("\0".join(corpus.vocabulary).encode(errors="surrogatepass"))
    for array in (corpus.offsets, corpus.tokens):
        for part in spool.in_turn(array):
            digest.update(np.ascontiguousarray(part).data)
    return {
        "name": corpus.name,
        "tokens": corpus.n_tokens,
        "documents": corpus.n_documents,
        "sha256": digest.hexdigest(),
        "read": _changed(corpus._catalog.reading) | _changed(corpus.tokenizer),
    }


def _changed(options: Any) -> dict[str, Any]:
    """The keywords of `Corpus.read` that give these options."""
    given, defaults = (
        {item.name: plain(getattr(each, item.name)) for item in fields(each)}
        for each in (options, type(options)())
    )
    return {
        name: value for name, value in given.items() if name != "origin" and value != defaults[name]
    }
