"""Every analysis of Koplenig (2019) on two folders of texts.

    python examples/koplenig.py austen/ shakespeare/ --lemmatize en

As in the paper, p is one-sided in the direction of the observed difference, pages have 250
tokens, the level is 0.01, and nothing is corrected.
"""

import argparse

import numpy as np

import lexperm as lp
from lexperm._base.wording import format_p

ALPHA = 0.01
METHODS = {
    "t": {"method": "t"},
    "Welch": {"method": "welch"},
    "1,000": {"method": "sample", "n_resamples": 1_000},
    "100,000": {"method": "sample", "n_resamples": 100_000},
    "exact": {"method": "exact"},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs=2, metavar="FOLDER")
    parser.add_argument("--lemmatize", metavar="LANGUAGE", help="needs simplemma")
    parser.add_argument("--words", default="she,woman,brother", metavar="A,B")
    arguments = parser.parse_args()
    a, b = (lp.Corpus.read(path, lemmatize=arguments.lemmatize) for path in arguments.folders)
    words = [a.tokenizer.normalize(word) for word in arguments.words.split(",")]

    small_examples()
    richness(a, b)
    word_frequencies(a, b, words)
    page_sizes(a, b, words)


def small_examples():
    heading("The small examples (sections 4 and 6)")
    for x, y in [([70, 74, 72], [67, 69, 71]), ([2] * 5, [1] * 5), ([1, 1, 1, 1, 6], [1] * 5)]:
        print(x, "against", f"{y}:", lp.permutation_test(x, y, alternative="greater"))
    printed = np.arange(3117) < 2, np.zeros(3654, bool)
    print_tests({"'printed', on the paper's pages": printed})


def richness(a, b):
    heading("Type-token ratio (sections 3 and 5)")
    result = lp.richness(a, b)
    print(result, end="\n\n")
    x, y = result.values_target, result.values_reference
    dealt = np.split(np.random.default_rng(0).permutation(np.concatenate([x, y])), [len(x)])
    print_tests({"type-token ratio": (x, y), "the same pages, dealt at random": dealt})
    mock = one_sided(*dealt, **METHODS["1,000"])
    print(
        "95% interval of the last row's p from 1,000: {:.4f} to {:.4f}".format(
            *mock.pvalue_interval()
        )
    )


def word_frequencies(a, b, words):
    heading("Word frequencies (Tables 1 and 3)")
    print_tests({word: (page_counts(a, word), page_counts(b, word)) for word in words})

    heading("The t-test against 1,000 shuffles, and against the exact test (Table 4)")
    # A one-sided p in the observed direction is half of the two-sided one.
    options = {"correction": "none", "alpha": 2 * ALPHA}
    t = lp.compare(a, b, method="t", **options)
    for name in ("1,000", "exact"):
        print(lp.agreement(t, lp.compare(a, b, **METHODS[name], **options)).summary(0), end="\n\n")


def page_sizes(a, b, words):
    heading("Other page sizes (Table 5); p is two-sided, at twice the level")
    print(lp.sensitivity(a, b, words=words, correction="none", alpha=2 * ALPHA))


def page_counts(corpus, word):
    is_word = np.array([own == word for own in corpus.vocabulary])[corpus.tokens]
    return is_word[: len(is_word) // 250 * 250].reshape(-1, 250).sum(1)


def one_sided(x, y, **options):
    alternative = "greater" if x.mean() >= y.mean() else "less"
    return lp.permutation_test(x, y, alternative=alternative, **options)


def print_tests(samples):
    """A row for each pair of samples: their means, Pearson's r, and p by every method."""
    print(f"{'':32}" + "".join(f"{name:>11}" for name in ["first", "second", "r", *METHODS]))
    for name, (x, y) in samples.items():
        tests = [one_sided(x, y, **options) for options in METHODS.values()]
        cells = [f"{figure:.4f}" for figure in (x.mean(), y.mean(), tests[0].r)]
        cells += ["≤" * test.at_floor + format_p(test.log10_pvalue) for test in tests]
        print(f"{name:32}" + "".join(f"{cell:>11}" for cell in cells))


def heading(text):
    print(f"\n== {text}\n")


if __name__ == "__main__":
    main()
