"""The one comparison that word lists allow: the χ² test of G²."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from lexperm._base.wording import plural
from lexperm.analyses.keywords.comparison import Comparison, Side
from lexperm.analyses.pipeline import Chosen
from lexperm.corpora.scan import Scan
from lexperm.corpora.sources import read_all
from lexperm.corpora.word_list import WordList
from lexperm.counting.matrix import Margins
from lexperm.counting.units import ROLES
from lexperm.results import notes, tabulation
from lexperm.stats.options import Options

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus
    from lexperm.reading.files.listing import Source


def check_list_options(options: Options) -> None:
    """Refuse the options that need more than a word list holds."""
    if options.method != "asymptotic":
        raise ValueError(
            f"method={options.method!r} needs pages or documents, and a word list has only totals. "
            "The one test possible is method='asymptotic', the χ² test of G², whose p-values are "
            "usually far too small because words come in bursts"
        )
    if options.ngram > 1 or options.unit != "page" or "dp" in tabulation.wanted_measures(options):
        raise ValueError("phrases, documents and DP need the texts, and a word list has none")


def compare_lists(
    given: Sequence[Corpus | Scan | WordList | Source], options: Options
) -> Comparison:
    check_list_options(options)
    read = (own.read(options.threads) if isinstance(own, Scan) else own for own in given)
    sources = [
        own if isinstance(own, WordList) else read_all([own], options.threads)[0] for own in read
    ]
    corpus = next((own for own in sources if not isinstance(own, WordList)), None)
    lists, sides = [], []
    for own in sources:
        if isinstance(own, WordList):
            lists.append(own.normalized() if corpus is None else own.tokenized(corpus.tokenizer))
            sides.append(Side(own.name, lists[-1].n_tokens))
        else:
            lists.append(WordList.of(own))
            sides.append(Side.of(own))
    remarks = [note for own in lists for note in own.notes]
    known = lists[0].counts.keys() | lists[1].counts.keys()
    for role, own in zip(ROLES, lists, strict=True):
        if own.unlisted:
            remarks.append(
                f"The {role} list leaves out {plural(own.unlisted, 'token')}, so the count of a "
                f"word that it lacks is unknown. Not tested for that reason: "
                f"{plural(len(known - own.counts.keys()), 'word')}."
            )
            known &= own.counts.keys()
    words = list(known)
    a, b = (np.array([own.counts.get(word, 0) for word in words], np.int64) for own in lists)
    margins = Margins(a, b, np.sign(a), np.sign(b))
    chosen = Chosen.alphabetical(words, margins, [side.tokens for side in sides], options)
    table = chosen.tabulate(chosen.test_asymptotically(), {})
    remarks += notes.on_options(options)
    tokenizer = None if corpus is None else corpus.tokenizer
    return Comparison(
        table, options, sides[0], sides[1], options.unit, tuple(remarks), tokenizer=tokenizer
    )
