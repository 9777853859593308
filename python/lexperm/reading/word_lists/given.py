"""Stop lists and lemma lists that the user gives as files."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lexperm.reading.files.file import File
from lexperm.reading.files.listing import Listing, one_file
from lexperm.reading.notes import Notes
from lexperm.text.lemmas import steps


@dataclass
class Lists:
    """The options of a reading, with each file's words in the place of its path."""

    options: dict[str, Any]
    files: list[File] = field(default_factory=list)
    notes: Notes = field(default_factory=Notes)

    @classmethod
    def read(cls, options: Mapping[str, Any], lemma_list: object) -> Lists:
        """Read the files that `stop_words` and `lemma_list` name."""
        lists = cls(dict(options))
        if isinstance(path := options.get("stop_words"), str | os.PathLike):
            lists.options["stop_words"] = lists._read("stop_words", path)
        if lemma_list is not None:
            others = steps(options.get("lemmatize"))
            lists.options["lemmatize"] = [lists._read("lemma_list", lemma_list), *others]
        return lists

    def set_apart(self, listing: Listing) -> Listing:
        """The listing, in which these files are neither texts nor metadata."""
        for file in self.files:
            listing.take_out(file)
        listing.lists += self.files
        listing.notes.merge(self.notes)
        return listing

    def _read(self, option: str, path: object) -> object:
        from lexperm.reading.word_lists import stop_words_and_lemmas as readers

        if not isinstance(path, str | os.PathLike):
            raise ValueError(f"{option} must be the path of a file, not {path!r:.60}")
        given, notes = os.fspath(path), Notes()
        try:
            self.files.append(one_file(given))
        except FileNotFoundError:
            kinds = "a list of words or a file" if option == "stop_words" else "a file"
            raise ValueError(f"{option} must be {kinds}, and there is no file {given!r}") from None
        read = readers.read_stop_words if option == "stop_words" else readers.read_lemma_list
        entries = read(given, notes)
        # Notes go into saved results, which do not say where their owner keeps things.
        for topic, names in notes.topics.items():
            self.notes.topics[topic.replace(given, Path(given).name)] = names
        return entries
