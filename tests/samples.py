"""Small results for the tests of everything that shows or saves one."""

from dataclasses import replace

import numpy as np

import lexperm as lp

MARKUP = [
    "=1+1",
    "+SUM(A1)",
    "-2+3",
    "@cell",
    "</script><script>document.title='ran'</script>",
    "<img src=x onerror=\"document.title='ran'\">",
    "<r><t>rich</t></r>",
    "<!--",
    "$x^2$",
    "$\\frac$",
    "\\input{x}%_#&~",
    "[link](page)",
    "*a*|`b`",
    '"quoted", twice;',
    "\x1b[31mred",
    "two\nlines\r\tend",
]
LOOK_MISSING = ["null", "nan", "NA", "none", "true", "007", "1e5"]
FOREIGN = ["größe", "κόσμος", "книга"]
WORD_LIST = lp.WordList({"sea": 3, "land": 50, "the": 70})


def texts(seed, favourite, documents=8, length=400):
    """Random sentences, in which one word is far more frequent than the others."""
    generator = np.random.default_rng(seed)
    words = [a + b + c for a in "bcd" for b in "aeiou" for c in "mnp"] + ["the", "other"]
    words += [favourite] * 6
    return [
        " ".join(
            " ".join(generator.choice(words, 10)).capitalize() + "." for _ in range(length // 10)
        )
        for _ in range(documents)
    ]


def corpora():
    return lp.Corpus.from_texts(texts(1, "sea")), lp.Corpus.from_texts(texts(2, "land"))


def comparison(**options):
    return lp.compare(*corpora(), **({"page_size": 50} | options))


def comparison_of(words):
    """Each word on every page of the target, and nowhere in the reference."""
    target = lp.Corpus.from_tokens([[*words, "both"] * 5] * 6)
    reference = lp.Corpus.from_tokens([(["plain"] * len(words) + ["both"]) * 5] * 6)
    return lp.compare(target, reference, page_size=len(words) + 1)


def with_a_hero():
    """The word with the smallest p is in only two documents, and so is not confirmed."""
    target = texts(3, "hero", 2, 8000) + texts(1, "sea", 16)
    reference = texts(4, "the", 2, 8000) + texts(2, "land", 16)
    return lp.compare(*map(lp.Corpus.from_texts, (target, reference)), page_size=50)


def far_tail():
    """A word whose two-sided p is 2 / C(2000, 1000), which is 9.8e-601."""
    is_target = np.arange(2000) < 1000
    counts = np.column_stack([is_target, np.ones(2000)]).astype(int)
    return lp.compare_counts(counts, is_target, ["far", "flat"], sizes=10)


def write_folders(root):
    for name, own in [("sailors", texts(1, "sea")), ("farmers", texts(2, "land"))]:
        (root / name).mkdir()
        for number, text in enumerate(own):
            (root / name / f"{number}.txt").write_text(text)
    return str(root / "sailors"), str(root / "farmers")


def every_kind():
    """A function that makes each kind of result, by a name for it."""
    return {
        "comparison": comparison,
        "sampled": lambda: comparison(method="sample", n_resamples=99, measures=["odds_ratio"]),
        "asymptotic": lambda: comparison(method="asymptotic"),
        "one-sided t": lambda: comparison(method="t", alternative="greater"),
        "counts": far_tail,
        "calibration": lambda: lp.calibrate(corpora()[0], splits=2, page_size=50),
        "phrases": lambda: comparison(ngram=2, min_count=8),
        "word list": lambda: lp.compare(corpora()[0], WORD_LIST, method="asymptotic"),
        "groups": lambda: lp.compare_groups(
            [*corpora(), lp.Corpus.from_texts(texts(3, "air"))], page_size=50
        ),
        "features": lambda: comparison(features={"Water": ["sea", "lake"], "B words": "b*"}),
        "alternation": lambda: lp.alternation(*corpora(), ["sea", "land", "the"]),
        "compared collocates": lambda: lp.compare_collocates(*corpora(), "the"),
        "agreement": lambda: lp.agreement(comparison(), comparison(method="t")),
        "richness": lambda: lp.richness(*corpora(), page_size=50),
        "own measure": lambda: lp.richness(*corpora(), measure=len, unit="document"),
        "richness of groups": lambda: lp.richness(
            [*corpora(), lp.Corpus.from_texts(texts(3, "air"))], page_size=50
        ),
        "distance": lambda: lp.distance(*corpora()),
        "distances": lambda: lp.distance([*corpora(), lp.Corpus.from_texts(texts(3, "air"))]),
        "productivity": lambda: lp.productivity(*corpora(), "b*", stretch=20),
        "sensitivity": lambda: lp.sensitivity(*corpora(), page_sizes=[20, 50]),
        "collocations": lambda: lp.collocations(corpora()[0], min_count=4),
        "collocates": lambda: lp.collocates(corpora()[0], "sea"),
        "concordance": lambda: comparison().concordance("sea", sample=3),
        "no lines": lambda: comparison().concordance("absent"),
    }


def with_long_names():
    """The same for each analysis, of corpora whose names and words try the layout."""
    names = [f"{n} корпус художественной прозы второй половины XIX века" for n in "АБВ"]
    words = ["donaudampfschifffahrtsgesellschaftskapitän", "достопримечательность", "θάλασσα"]
    column = "the year in which the first edition was printed"
    groups = [
        replace(lp.Corpus.from_texts(texts(seed, word), metadata={column: [*range(8)]}), name=name)
        for seed, (word, name) in enumerate(zip(words, names, strict=True))
    ]
    a, b, _ = groups

    def pair(**options):
        return lp.compare(a, b, page_size=50, **options)

    return {
        "compare": pair,
        "groups": lambda: lp.compare_groups(groups, page_size=50),
        "compared collocates": lambda: lp.compare_collocates(a, b, "the"),
        "trend": lambda: lp.trend(a, column, n_resamples=99),
        "richness trend": lambda: lp.richness_trend(a, column, page_size=50),
        "alternation": lambda: lp.alternation(a, b, [*words[:2], "the"]),
        "alternation trend": lambda: lp.alternation_trend(a, column, [words[0], "the"]),
        "distance": lambda: lp.distance(a, b, n_resamples=99),
        "distances": lambda: lp.distance(groups, n_resamples=99),
        "productivity": lambda: lp.productivity(a, b, "b*", stretch=20, n_resamples=99),
        "richness": lambda: lp.richness(a, b, page_size=50),
        "richness of groups": lambda: lp.richness(groups, page_size=50),
        "sensitivity": lambda: lp.sensitivity(a, b, page_sizes=[20, 50]),
        "collocations": lambda: lp.collocations(a, min_count=4),
        "collocates": lambda: lp.collocates(a, words[0]),
        "frequencies": lambda: lp.frequencies(a),
        "concordance": lambda: pair().concordance(words[0], sample=20),
        "calibration": lambda: lp.calibrate(a, splits=2, page_size=50),
        "agreement": lambda: lp.agreement(pair(), pair(method="t", alternative="greater")),
    }
