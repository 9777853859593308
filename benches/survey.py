"""Times every feature through Python and the command line, on text that nothing was tuned to.

No analysis can beat reading its input, so the gaps are ranked by their multiple of that time.
"""

import argparse
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import common
import numpy as np
from common import report, seconds
from scipy import stats

import lexperm as lp
from lexperm.counting.units import TooShortError

COMMAND = Path(sys.executable).with_name("lexperm")
# The documents and their mean length in the target, the same in the reference, and the vocabulary.
INPUTS = {
    "tiny": ((5, 400), (5, 400), 2_000),
    "usual": ((50, 10_000), (50, 10_000), 40_000),
    "10x": ((500, 10_000), (500, 10_000), 200_000),
    "100x": ((2_500, 20_000), (2_500, 20_000), 1_000_000),
    "unequal": ((4, 3_000), (250, 20_000), 150_000),
    "short": ((25_000, 30), (25_000, 30), 50_000),
}
# Each feature's command and its options, which have the same names in Python.
FEATURES = {
    "pages": ("compare", {}),
    "pages of 100": ("compare", {"page_size": 100}),
    "pages of 10,000": ("compare", {"page_size": 10_000}),
    "sampled pages": ("compare", {"method": "sample", "n_resamples": 10_000}),
    "Westfall-Young": ("compare", {"correction": "westfall-young", "n_resamples": 10_000}),
    "t-test": ("compare", {"method": "t"}),
    "asymptotic, LRC": ("compare", {"method": "asymptotic", "rank_by": "lrc"}),
    "documents": ("compare", {"unit": "document"}),
    "documents, G²": ("compare", {"unit": "document", "statistic": "g2"}),
    "documents, rank": ("compare", {"unit": "document", "statistic": "rank"}),
    "documents, presence": ("compare", {"unit": "document", "statistic": "presence"}),
    "trigrams": ("compare", {"ngram": 3}),
    "richness": ("richness", {}),
    "richness, MTLD": ("richness", {"measure": "mtld"}),
    "sensitivity": ("sensitivity", {}),
    "collocations": ("collocations", {}),
    "collocates": ("collocates", {}),
    "concordance": ("concordance", {}),
    "calibrate": ("calibrate", {"splits": 2}),
    "report": ("compare", {}),
}
OF_ONE_CORPUS = {"collocations": [], "calibrate": [], "collocates": ["bz"], "concordance": ["bz"]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help=f"of {', '.join(INPUTS)}")
    parser.add_argument("--only", nargs="*", default=FEATURES, metavar="FEATURE")
    arguments = parser.parse_args()
    common.describe_machine()
    gaps = []
    with tempfile.TemporaryDirectory() as scratch:
        if not arguments.inputs:
            small_things(Path(scratch))
        for name in arguments.inputs or INPUTS:
            gaps += survey(name, Path(scratch) / name, arguments.only)
    print("\nThe widest gaps, in Python, as multiples of the reading")
    for gap, name, feature in sorted(gaps, reverse=True)[:12]:
        print(f"{gap:8.1f}  {feature}, {name}")


def write_input(name, root):
    """Zipfian text in which each document has a topic, and one side favours some words."""
    *sides, vocabulary = INPUTS[name]
    rng, words = np.random.default_rng(1), np.array(common.zipf_words(vocabulary), dtype=object)
    for side, (documents, length) in enumerate(sides):
        (root / str(side)).mkdir(parents=True)
        for number, tokens in enumerate(rng.integers(length // 2, length * 3 // 2, documents)):
            ranks, source = common.zipf_ranks(rng, tokens, vocabulary), rng.random(tokens)
            topic = rng.integers(100, vocabulary, 1 + tokens // 200)
            ranks = np.where(source < 0.05, rng.choice(topic, tokens), ranks)
            ranks = np.where(source > 0.99, (ranks * 2 + side) % vocabulary, ranks)
            ends = np.where(rng.random(tokens) < 0.06, "! ", " ")
            (root / str(side) / f"{number}.txt").write_text("".join(words[ranks] + ends))
    return [root / "0", root / "1"]


def survey(name, root, features):
    folders, repeats = write_input(name, root), 1 if "x" in name else 2
    reading = seconds(lambda: [lp.Corpus.read(path) for path in folders], repeats)
    corpora = [lp.Corpus.read(path) for path in folders]
    print(f"\n{name}: {sum(own.n_tokens for own in corpora):,} tokens, read in {reading:.3f} s")
    print(f"{'':24}{'Python':>10}{'command':>10}")
    for feature in features:
        command, options = FEATURES[feature]
        words = OF_ONE_CORPUS.get(command)
        given, paths = ((own if words is None else [own[1], *words]) for own in (corpora, folders))
        output = root / ("report.html" if feature == "report" else "table.csv")
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]

        def analyse(command=command, given=given, options=options, output=output):
            result = getattr(lp, command)(*given, **options)
            return result.save(output) if output.suffix == ".html" else getattr(result, "table", 0)

        try:
            python = seconds(analyse, repeats)
        except TooShortError:
            print(f"{feature:24}{'too short':>10}")
            continue
        process = seconds(runner(COMMAND, command, *paths, *flags, "-o", output), 1)
        print(f"{feature:24}{python:10.3f}{process:10.2f}", flush=True)
        # A tiny input is read in less time than anyone notices.
        yield python / max(reading, 0.05), name, feature


def runner(*command):
    return lambda: subprocess.run(command, check=True, capture_output=True)


def small_things(root):
    numpy = seconds(runner(sys.executable, "-c", "import numpy"), 10)
    for name, command in [
        ("import lexperm", runner(sys.executable, "-c", "import lexperm")),
        ("lexperm --help", runner(COMMAND, "--help")),
    ]:
        report(f"{name}, against import numpy", seconds(command, 10), numpy, 0.5)

    rng = np.random.default_rng(0)
    for n in (3, 5, 10, 30):
        for kind, (x, y) in [("integers", rng.poisson(20, (2, n))), ("reals", rng.random((2, n)))]:
            small_test(f"{n} against {n} {kind}", x, y)

    command = [COMMAND, "compare", *write_input("usual", root / "signal"), "--method=sample"]
    with subprocess.Popen([*command, f"--n-resamples={10**10}"], stderr=subprocess.PIPE) as process:
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        report("from Ctrl-C to the end of the process (target 0.5 s)", seconds(process.wait, 1))


def small_test(name, x, y):
    def theirs():
        return stats.permutation_test(
            (x, y), lambda x, y, axis: x.mean(axis) - y.mean(axis), vectorized=True, rng=0
        )

    def ours():
        return lp.permutation_test(x, y, n_resamples=9999, threads=1)

    assert abs(ours().pvalue - theirs().pvalue) < 0.04
    report(f"permutation_test of {name}, against SciPy", seconds(ours, 50), seconds(theirs, 20), 10)


if __name__ == "__main__":
    main()
