"""Lemmas for plain text, from simplemma or from the user's own mappings and functions."""

from collections.abc import Callable, Mapping, Sequence

from lexperm._base.wording import plural

Lookup = Callable[[str], str | None]
Step = str | Mapping[str, str] | Lookup
Lemmatize = Step | Sequence[Step]


class Lemmatizer:
    """Asks each step in turn, so that `[{"her": "she"}, "en"]` corrects one entry of simplemma."""

    def __init__(self, lemmatize: Lemmatize | None, spell: Callable[[str], str]) -> None:
        self._spell = spell
        self._steps = steps(lemmatize)
        self._lookups = [self._lookup(step) for step in self._steps]

    def __call__(self, form: str) -> str:
        for lookup in self._lookups:
            if lemma := lookup(form):
                if not isinstance(lemma, str):
                    raise ValueError(f"lemmatize gave {lemma!r} for {form!r}, which is no string")
                return self._spell(lemma)
        return form

    def describe(self) -> str:
        """Where the lemmas come from, in words."""
        return ", then ".join(map(_describe, self._steps))

    def _lookup(self, step: Step) -> Lookup:
        if isinstance(step, str):
            return _simplemma(step)
        if isinstance(step, Mapping):
            return {self._spell(form): lemma for form, lemma in step.items()}.get
        if callable(step):
            return step
        raise ValueError(f"lemmatize takes a language code, a mapping or a function, not {step!r}")


def steps(lemmatize: Lemmatize | None) -> list[Step]:
    """The option as a list, however it was given."""
    if isinstance(lemmatize, Sequence) and not isinstance(lemmatize, str):
        return list(lemmatize)
    return [] if lemmatize is None else [lemmatize]


def name_of(function: object) -> str:
    """What to call a user's function in a message."""
    return getattr(function, "__qualname__", type(function).__name__)


def _describe(step: Step) -> str:
    if isinstance(step, str):
        from importlib.metadata import version

        return f"simplemma {version('simplemma')} ({step})"
    if isinstance(step, Mapping):
        return f"a list of {plural(len(step), 'form')}"
    return name_of(step)


def _simplemma(language: str) -> Lookup:
    try:
        from simplemma import Lemmatizer as Simplemma
    except ImportError:
        raise ValueError(f"lemmatize={language!r} needs simplemma: pip install simplemma") from None
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if language not in SUPPORTED_LANGUAGES:
        known = ", ".join(sorted(SUPPORTED_LANGUAGES))
        raise ValueError(f"lemmatize={language!r} is not one of simplemma's languages: {known}")
    # Each form is asked for once, so a cache would only take memory.
    simplemma = Simplemma(cache_max_size=0)
    return lambda form: simplemma.lemmatize(form, language) if form else None
