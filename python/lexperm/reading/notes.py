"""What a reader did that the user should know."""

from __future__ import annotations

from dataclasses import dataclass, field

from lexperm._base.wording import Note


@dataclass
class Notes:
    """Names grouped by what is to be said about them."""

    topics: dict[str, list[str]] = field(default_factory=dict)

    def add(self, topic: str, name: str) -> None:
        """Note one name under a topic such as "Skipped as hidden"."""
        self.topics.setdefault(topic, []).append(name)

    def merge(self, other: Notes) -> None:
        """Take over the notes from another part of the same reading."""
        for topic, names in other.topics.items():
            self.topics.setdefault(topic, []).extend(names)

    def join(self, main: Notes) -> None:
        """Hand these notes to `main`, and all later ones too."""
        main.merge(self)
        self.topics = main.topics

    def sentences(self) -> tuple[str, ...]:
        """One sentence for each topic."""
        return tuple(Note.of(topic, names) for topic, names in self.topics.items())
