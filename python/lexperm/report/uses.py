"""Where and how the corpora use a result's leading words."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lexperm.analyses.concordance.lines import draw_matches, read_lines
from lexperm.corpora.queries import Index, Matches, Search
from lexperm.report import plain
from lexperm.results.features import leading_words
from lexperm.results.result import Result

WORDS = 200
_MOST_CORPORA = 4
_LINES = 20
"""For each word, shared among its corpora."""
_CONTEXT = 45
_FORMS = 50

Use = dict[str, Any]


def uses(result: Result, search: Search, words: Sequence[str]) -> dict[str, list[Use]]:
    """Each word's use in every corpus, or in those few of many where its rate is highest."""
    indexes, found = search.indexes, search.find(list(map(search.query, words)))
    counts = np.array([[len(matches.starts) for matches in own] for own in found])
    rates = counts / [[max(index.corpus.n_tokens, 1)] for index in indexes]
    is_shown = np.argsort(-rates, axis=0, kind="stable").argsort(axis=0) < _MOST_CORPORA
    lines = _LINES // min(len(indexes), _MOST_CORPORA)
    options = getattr(result, "options", None)
    seed, has_forms = getattr(options, "seed", 0), bool(getattr(options, "features", None))
    by_word: dict[str, list[Use]] = {plain(word): [] for word in words}
    for index, name, own, shown in zip(indexes, result.names, found, is_shown, strict=True):
        numbers = np.flatnonzero(shown).tolist()
        chosen = [own[number] for number in numbers]
        samples = _lines(index, [draw_matches(matches, lines, seed) for matches in chosen])
        for number, matches, sample in zip(numbers, chosen, samples, strict=True):
            use = {
                "name": plain(name),
                "spread": index.spread(matches.starts),
                "rates": [float(f"{rate:.3g}") for rate in index.rates(matches.starts).tolist()],
                "lines": sample,
            }
            if has_forms:
                use["words"] = plain(leading_words([index.tally(matches)], _FORMS), 2_000)
            by_word[plain(words[number])].append(use)
    return by_word


def on_uses(corpora: int) -> str:
    some = f", from the {_MOST_CORPORA} corpora that use it most" * (corpora > _MOST_CORPORA)
    return f"Click on an underlined word to see lines of text with it{some}."


def _lines(index: Index, samples: Sequence[Matches]) -> Iterator[list[list[str]]]:
    """The lines of each sample, from one reading of the texts."""
    if samples:
        starts, lengths = np.concatenate(samples, axis=1)
        lines = iter(read_lines(index, starts, lengths, _CONTEXT))
        for sample in samples:
            yield [[plain(text, 60) for text in next(lines)] for _ in sample.starts]
