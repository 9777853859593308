"""The tables and sentences that the tests of two corpora and of several share."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from lexperm._base.wording import capitalized, score
from lexperm.analyses.richness.interval import FEWEST_TEXTS
from lexperm.analyses.richness.options import RichnessOptions
from lexperm.corpora.corpus import Corpus
from lexperm.results import fields
from lexperm.results.columns import Table
from lexperm.results.display import Display, Field, all_rows
from lexperm.stats.pvalues import Floats

ON_INTERVAL = "The interval allows for the variation between texts, and is approximate."
_FIGURES: dict[str, Callable[[Floats], float]] = {
    "Mean": np.mean,
    "Median": np.median,
    "Lowest": np.min,
    "Highest": np.max,
}


def of_difference(columns: Table, meaning: str = "") -> list[Field]:
    """The difference in means, and its interval if any row has one."""
    found = [fields.of_numbers("Difference", columns["difference"], score, meaning=meaning)]
    if fields.is_blank(columns, "difference_low"):
        return found
    low, high = (
        fields.of_numbers("", columns[f"difference_{end}"], score) for end in ("low", "high")
    )
    meaning = ON_INTERVAL
    if np.isnan(columns["difference_low"]).any():
        meaning += f" It is blank where a corpus has fewer than {FEWEST_TEXTS} texts."
    return [*found, fields.interval(low, high, meaning=meaning)]


def interval_sentence(columns: Table, options: RichnessOptions) -> str:
    """What a methods paragraph says of the interval."""
    return (
        "The 95% interval of a difference was the wider of Welch's and Student's, with variances "
        f"from a jackknife that left out one {options.cluster or 'document'} at a time. It is "
        "approximate."
    ) * (not fields.is_blank(columns, "difference_low"))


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
