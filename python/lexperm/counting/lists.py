"""The counts of word lists, which hold only totals."""

from collections.abc import Sequence

import numpy as np

from lexperm._base.wording import plural
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.naming import ROLES
from lexperm.corpora.word_list import WordList
from lexperm.counting.counts import Counts, Side


class Lists(Counts):
    """Two word lists, or a list that is spelled to match a corpus."""

    def __init__(self, sources: Sequence[Corpus | WordList]) -> None:
        tokenizers = (source.tokenizer for source in sources if not isinstance(source, WordList))
        self.tokenizer = tokenizer = next(tokenizers, None)
        lists, sides = [], []
        for source in sources:
            if isinstance(source, WordList):
                lists.append(source.tokenized(tokenizer) if tokenizer else source.normalized())
                sides.append(Side(source.name, lists[-1].n_tokens))
            else:
                lists.append(WordList.of(source))
                sides.append(Side.of(source))
        notes = [note for listed in lists for note in listed.notes]
        known = lists[0].counts.keys() | lists[1].counts.keys()
        for role, listed in zip(ROLES, lists, strict=True):
            if listed.unlisted:
                notes.append(
                    f"The {role} list leaves out {plural(listed.unlisted, 'token')}, so the count "
                    "of a word that it lacks is unknown. Not tested for that reason: "
                    f"{plural(len(known - listed.counts.keys()), 'word')}."
                )
                known &= listed.counts.keys()
        self.words, self.sides, self.notes = list(known), sides, notes
        rows = [[listed.counts.get(word, 0) for word in self.words] for listed in lists]
        self.tokens = np.array(rows, np.int64)
