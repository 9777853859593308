"""The table of scores that the tests of two corpora and of several share."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from lexperm._base.wording import capitalized, score
from lexperm.analyses.richness.options import RichnessOptions
from lexperm.corpora.corpus import Corpus
from lexperm.results import fields
from lexperm.results.display import Display, all_rows
from lexperm.stats.pvalues import Floats

_FIGURES: dict[str, Callable[[Floats], float]] = {
    "Mean": np.mean,
    "Median": np.median,
    "Lowest": np.min,
    "Highest": np.max,
}


def of_scores(
    title: str, values: Mapping[str, Floats], corpora: Sequence[Corpus], options: RichnessOptions
) -> Display:
    """A row for each corpus, from the scores of its pages or documents by its name."""
    scores, measure = list(values.values()), capitalized(options.formula.title)
    meaning = f"The table gives {options.described}."
    columns = [
        fields.of_texts("Corpus", list(values)),
        fields.of_numbers("Tokens", [corpus.n_tokens for corpus in corpora]),
        fields.of_numbers(f"{options.unit.capitalize()}s", list(map(len, scores))),
        *(
            fields.of_numbers(
                name, [figure(own) for own in scores], score, group=measure, meaning=meaning
            )
            for name, figure in _FIGURES.items()
        ),
    ]
    return Display(title, columns, all_rows(len(scores)))
