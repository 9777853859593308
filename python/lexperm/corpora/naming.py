"""What messages and results call the corpora."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePath
from typing import Protocol

from lexperm.corpora.corpus import Corpus

ROLES = ("target", "reference")


class Named(Protocol):
    @property
    def name(self) -> str: ...


def roles(corpora: Sequence[Named]) -> Sequence[str]:
    """What a message calls each corpus."""
    if len(corpora) <= len(ROLES):
        return ROLES if len(corpora) > 1 else ["given"]
    return [repr(corpus.name) if corpus.name else f"#{n}" for n, corpus in enumerate(corpora, 1)]


def distinct_names(names: Sequence[str]) -> list[str]:
    """The corpora's names as they are, unless one is missing or two are the same."""
    if len(names) == 1:
        return [names[0] or "the corpus"]
    if len(names) == 2:
        pairs = zip(names, ROLES, strict=True)
        return [name if name and names[0] != names[1] else f"the {role}" for name, role in pairs]
    if "" in names or len(set(names)) < len(names):
        return [f"{number} {name}".strip() for number, name in enumerate(names, 1)]
    return list(names)


def with_names(corpora: Sequence[Corpus], names: Sequence[str]) -> list[Corpus]:
    return [replace(corpus, name=name) for corpus, name in zip(corpora, names, strict=True)]


def told_apart(corpora: list[Corpus]) -> list[Corpus]:
    """Parts of several folders that one condition chose are also named for their folders.

    A folder further up is never named, because names go into files that are published.
    """
    alike: dict[str, list[int]] = {}
    for place, corpus in enumerate(corpora):
        alike.setdefault(corpus.name, []).append(place)
    for name, places in alike.items():
        folders = [_folder_of(corpora[place]) for place in places]
        if name and all(folders) and len(set(folders)) == len(folders) > 1:
            for place, folder in zip(places, folders, strict=True):
                own = folder if folder.startswith(name) else f"{folder}, {name}"
                corpora[place] = replace(corpora[place], name=own)
    return corpora


def _folder_of(corpus: Corpus) -> str:
    """The name of the one folder or file that a corpus was read from, up to any wildcard."""
    paths = corpus.inputs.searched or corpus.inputs.files
    parts = PurePath(paths[0]).parts[1:] if len(paths) == 1 else ()
    return ["", *takewhile(lambda part: not {"*", "?"} & set(part), parts)][-1]
