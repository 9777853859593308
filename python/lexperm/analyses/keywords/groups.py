"""Which words differ among three or more corpora."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import format_table, paragraphs, plural, printable
from lexperm.analyses.keywords.comparison import Side
from lexperm.analyses.pipeline import Trial
from lexperm.corpora.corpus import Corpus, as_corpus
from lexperm.corpora.sources import read_all
from lexperm.counting.phrases import align
from lexperm.counting.units import ROLES
from lexperm.results import tabulation
from lexperm.results.cells import cells
from lexperm.results.notes import on_corpora, on_null, on_options
from lexperm.results.result import Columns, Result
from lexperm.stats import corrections
from lexperm.stats.approximations import ln_upper_chi_squared
from lexperm.stats.measures import Spread
from lexperm.stats.options import CorpusKeywords, Options
from lexperm.stats.pvalues import Floats

if TYPE_CHECKING:
    from lexperm.reading.files.listing import Source


@dataclass(frozen=True, eq=False, repr=False)
class GroupComparison(Result):
    """A row for each word in each group, with the strongest evidence first.

    The columns are those of a `Comparison`, with `group` as the target and all others as the
    reference. Columns that end in `_all` are about the word across all groups.
    """

    options: Options
    groups: tuple[Side, ...]
    corpora: tuple[Corpus, ...]
    notes: tuple[str, ...]

    @property
    def is_significant(self) -> NDArray[np.bool_]:
        """Which rows have an adjusted p of at most alpha."""
        return self.columns["p_adjusted"] <= self.options.alpha

    def summary(self, top: int = 10) -> str:
        columns, options = self.columns, self.options
        side = "reference" if options.alternative == "less" else "target"
        sizes, leaders = [], []
        for group in self.groups:
            own = columns["group"] == group.name
            found = columns["direction"][own & self.is_significant]
            counts = [group.tokens, group.documents, *((found == d).sum() for d in ROLES)]
            sizes.append([group.name, *(f"{count:,}" for count in counts)])
            if (rows := np.flatnonzero(own & (columns["direction"] == side))[:top]).size:
                heading = f"{'More' if side == 'target' else 'Less'} frequent in {group.name}"
                leaders.append(f"{printable(heading)}\n{self._leaders(rows)}")
        unit = f"page of {options.page_size:,}" if options.unit == "page" else "document"
        methods = " and ".join(sorted(set(columns["method"].tolist())))
        opening = [
            f"Test: each of {len(self.groups):,} groups against the rest, {options.alternative}, "
            f"for {plural(len(self) // len(self.groups), 'word')}; method: {methods}.",
            on_null(options, unit, "the group or the rest"),
            f"Significant at {options.alpha:g} with {corrections.NAMES[options.correction]} over "
            f"all {len(self):,} rows:",
        ]
        parts = [
            paragraphs(opening),
            format_table(["group", "tokens", "documents", "more frequent", "less frequent"], sizes),
            *leaders,
            paragraphs(f"Note: {note}" for note in self.notes),
        ]
        return "\n\n".join(filter(None, parts))

    def _leaders(self, rows: NDArray[np.intp]) -> str:
        headings = {"word": "word", "count_target": "group", "count_reference": "rest"}
        headings |= {
            "log_ratio": "log ratio",
            "g2_all": "G² of all",
            "p": "p",
            "p_adjusted": "adjusted",
        }
        if self.options.unit == "page" and not np.isnan(self.columns["p_documents"][rows]).all():
            headings["p_documents"] = "by document"
        table = {heading: cells(self.columns, name, rows) for name, heading in headings.items()}
        return format_table(list(table), zip(*table.values(), strict=True))


def compare_groups(
    corpora: Corpus | Source | Sequence[Corpus | Source] | Mapping[str, Corpus | Source],
    *,
    by: str | None = None,
    **options: Unpack[CorpusKeywords],
) -> GroupComparison:
    """Test each of three or more corpora against the rest, and give G² across all of them.

    `corpora` is a list, a dict of names, or one corpus to split `by` a metadata column. One
    correction covers every word in every group. The other options are those of `compare`.

        compare_groups(["austen/", "bronte/", "eliot/"])
        compare_groups(speeches, by="party", unit="document")
    """
    settings = Options(**options)
    groups = _read_groups(corpora, by, settings.threads)
    names = [group.name for group in groups]
    aligned = align(groups, settings)
    trials = [Trial.run(aligned, settings, target) for target in range(len(groups))]
    across = _across(trials, settings)
    tables = [
        trial.chosen.tabulate(
            replace(trial.tested, ln_adjusted=ln_adjusted),
            {"group": np.full(len(ln_adjusted), name, dtype=object), **across, **trial.further},
        )
        for name, trial, ln_adjusted in zip(names, trials, _adjust(trials, settings), strict=True)
    ]
    columns = {
        name: (np.ma.concatenate if hasattr(first, "mask") else np.concatenate)(
            [table[name] for table in tables]
        )
        for name, first in tables[0].items()
    }
    columns = {"word": columns["word"], "group": columns["group"]} | columns
    sides = tuple(
        Side.of(group, trial.units[0]) for group, trial in zip(groups, trials, strict=True)
    )
    notes = [*on_corpora(groups), *on_options(settings)]
    for note in dict.fromkeys(note for trial in trials for note in trial.tested.notes):
        whose = [name for name, own in zip(names, trials, strict=True) if note in own.tested.notes]
        notes.append(note if len(whose) == len(names) else f"For {', '.join(whose)}: {note}")
    table = tabulation.ranked(columns, settings.rank_by)
    return GroupComparison(table, settings, sides, tuple(groups), tuple(notes))


def _read_groups(corpora: Any, by: str | None, threads: int | None) -> list[Corpus]:
    if by is not None:
        if isinstance(corpora, Mapping) or (
            isinstance(corpora, Sequence) and any(isinstance(own, Corpus) for own in corpora)
        ):
            raise ValueError("by= splits one corpus, not several")
        corpora = as_corpus(corpora, threads=threads).split(by)
    elif isinstance(corpora, Corpus | str | PathLike):
        raise ValueError("give a list of corpora, or one corpus and a column to split it by=")
    sources = list(corpora.values() if isinstance(corpora, Mapping) else corpora)
    if len(sources) < 3:
        raise ValueError(
            f"compare_groups takes three or more groups, not {len(sources)}; compare takes two"
        )
    groups = read_all(sources, threads)
    names = list(map(str, corpora)) if isinstance(corpora, Mapping) else [g.name for g in groups]
    if "" in names or len(set(names)) < len(names):
        names = [f"{number} {name}".strip() for number, name in enumerate(names, 1)]
    return [replace(group, name=name) for group, name in zip(groups, names, strict=True)]


def _adjust(trials: Sequence[Trial], options: Options) -> Floats:
    """Each group's adjusted ln p, from one correction over all groups."""
    if options.correction == "westfall-young":
        # Each group has shuffles of its own, so Bonferroni's bound joins their corrections.
        within = np.array([trial.tested.ln_adjusted for trial in trials])
        return np.asarray(np.minimum(within + np.log(len(trials)), 0.0))
    ln_p = np.array([trial.tested.pvalues.ln_p for trial in trials])
    return corrections.adjust(ln_p.ravel(), options.correction).reshape(ln_p.shape)


def _across(trials: Sequence[Trial], options: Options) -> Columns:
    """The columns about each word in all groups at once."""
    counts = [trial.chosen.counts for trial in trials]
    spread = Spread(np.array([own.a for own in counts]), np.array([[own.n1] for own in counts]))
    g2 = spread.g2()
    columns = {"g2_all": g2}
    if options.method == "asymptotic":
        columns["log10_p_all"] = ln_upper_chi_squared(g2, len(trials) - 1) / np.log(10)
    for measure in tabulation.wanted_measures(options):
        if measure in ("log_likelihood", "bic", "ell"):
            columns[f"{measure}_all"] = getattr(spread, measure)()
    return columns
