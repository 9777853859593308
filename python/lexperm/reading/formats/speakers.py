"""A conversation as one document for each speaker."""

from collections.abc import Iterable, Iterator, Mapping

from lexperm.reading.documents import Text


def by_speaker(
    name: str, turns: Iterable[tuple[str, str]], about: Mapping[str, Mapping[str, str]]
) -> Iterator[Text]:
    """Speakers come in the order in which they first speak. Each turn ends a sentence."""
    said: dict[str, list[str]] = {}
    for speaker, text in turns:
        said.setdefault(speaker, []).append(text)
    for speaker, texts in said.items():
        fields = {"speaker": speaker, **about.get(speaker, {})}
        yield Text(f"{name}:{speaker}", ["\n\n".join(filter(None, texts))], fields)
